//! Height maps: grey PNG images, and raw 16-bit samples. The first row is at z = 0.

use std::path::Path;

use super::error::{LoadError, LoadErrorKind};
use super::format::Format;
use super::limits::check;
use super::loader::Loader;
use crate::height::{Grid, HeightError, HeightField};

impl From<HeightError> for LoadError {
    fn from(error: HeightError) -> Self {
        Self::new(LoadErrorKind::OutOfRange, error.to_string())
    }
}

impl Loader<'_> {
    /// Puts a height map's samples this far apart, instead of 1.
    #[must_use]
    pub fn cell_size(mut self, side: f32) -> Self {
        self.cell_size = Some(side);
        self
    }

    /// Makes one unit of a height map's samples this high, instead of 1.
    #[must_use]
    pub fn height_scale(mut self, height: f32) -> Self {
        self.height_scale = Some(height);
        self
    }

    /// Says how many samples each row of a raw height map has. Otherwise it must be square.
    #[must_use]
    pub fn columns(mut self, columns: usize) -> Self {
        self.columns = Some(columns);
        self
    }

    /// Loads the PNG or `.r16` height map at `path`.
    ///
    /// # Errors
    /// If it cannot be read, is damaged, has a wrong size, is in colour or exceeds a limit.
    pub fn open_heights(&self, path: impl AsRef<Path>) -> Result<HeightField, LoadError> {
        self.clone().path(path.as_ref()).parse_heights(&self.read(path)?)
    }

    /// Loads a height map's contents. Raw samples need a [`path`](Self::path) or a
    /// [`format`](Self::format) to be recognised.
    ///
    /// # Errors
    /// As for [`open_heights`](Self::open_heights).
    pub fn parse_heights(&self, bytes: &[u8]) -> Result<HeightField, LoadError> {
        let loaded = self.format_of(bytes).and_then(|format| self.load_heights(format, bytes));
        let report = |_: &_| self.progress.into_iter().for_each(|progress| progress(1.0));
        loaded.inspect(report).map_err(|error| self.with_path(error))
    }

    pub(super) fn load_heights(
        &self,
        format: Format,
        bytes: &[u8],
    ) -> Result<HeightField, LoadError> {
        match format {
            Format::R16 => self.raw(bytes),
            #[cfg(feature = "png")]
            Format::Png => self.png(bytes),
            #[cfg(not(feature = "png"))]
            Format::Png => Err(LoadError::unsupported("reading PNG needs hitscan's `png` feature")),
            _ => Err(LoadError::unsupported(format!(
                "this is a {format} file, not a PNG or .r16 height map"
            ))),
        }
    }

    /// The grid of a map of this size, if that can be loaded.
    fn grid(&self, columns: usize, rows: usize) -> Result<Grid, LoadError> {
        if columns < 2 || rows < 2 {
            let cause = format!(
                "a height map needs at least 2 x 2 samples, but this has {columns} x {rows}"
            );
            return Err(LoadError::new(LoadErrorKind::Empty, cause));
        }
        let grid = Grid::new(columns, rows)
            .with_cell_size(self.cell_size.unwrap_or(1.0))
            .with_height_scale(self.height_scale.unwrap_or(1.0));
        grid.check()?;
        let bytes = 2 * (columns * rows) as u64 + 64 * grid.storage_for::<u16>() as u64;
        check("grid_bytes", bytes, self.limits.grid_bytes).map(|()| grid)
    }

    fn raw(&self, bytes: &[u8]) -> Result<HeightField, LoadError> {
        let [columns, rows] = self.raw_size(bytes)?;
        let samples = bytes.as_chunks().0.iter().map(|&sample| u16::from_le_bytes(sample));
        Ok(HeightField::collect(self.grid(columns, rows)?, samples)?)
    }

    #[cfg(feature = "png")]
    fn png(&self, bytes: &[u8]) -> Result<HeightField, LoadError> {
        let damaged =
            |error| LoadError::damaged(format!("the PNG image is damaged or cut short: {error}"));
        let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
        // A palette, a transparent shade and fewer than 8 bits all become plain channels.
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().map_err(damaged)?;
        let (columns, rows) = (reader.info().width as usize, reader.info().height as usize);
        let (grid, size) =
            (self.grid(columns, rows)?, reader.output_buffer_size().unwrap_or(usize::MAX));
        check("bytes", (size as u64).saturating_add(bytes.len() as u64), self.limits.bytes)?;
        let mut image = vec![0; size];
        let frame = reader.next_frame(&mut image).map_err(damaged)?;

        let (width, channels) = (frame.bit_depth as usize / 8, frame.color_type.samples());
        let pixels = image[..frame.buffer_size()].chunks_exact(width * channels);
        for (at, pixel) in pixels.clone().enumerate().take_while(|_| channels > 1) {
            let (shades, alpha) = pixel.split_at(width * if channels < 3 { 1 } else { 3 });
            let fault = match shades.chunks(width).all(|shade| *shade == pixel[..width]) {
                false => "is in colour",
                true if alpha.iter().any(|&byte| byte != u8::MAX) => "has transparency",
                true => continue,
            };
            let (column, row) = (at % columns, at / columns);
            return Err(LoadError::unsupported(format!(
                "the image {fault} at column {column}, row {row}: save the height map as 8- or 16-bit greyscale"
            )));
        }
        let shade = |pixel: &[u8]| {
            if width == 1 { pixel[0].into() } else { u16::from_be_bytes([pixel[0], pixel[1]]) }
        };
        Ok(HeightField::collect(grid, pixels.map(shade))?)
    }
}

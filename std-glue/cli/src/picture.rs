//! An RGB picture, and saving it as a PNG.

use std::io::{self, Write};
use std::path::Path;

use crate::error::{Error, Result};

/// Red, green and blue in sRGB.
pub type Pixel = [u8; 3];

pub struct Picture {
    pub width: u32,
    pub height: u32,
    /// Row by row from the top left.
    pub pixels: Vec<Pixel>,
}

impl Picture {
    /// A black picture that is to be saved at `path`. It is made before the work, so that a wrong
    /// name or a lack of memory shows at once.
    pub fn for_file(path: &Path, [width, height]: [u32; 2]) -> Result<Self> {
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
            return Err(Error::in_file(path, "the name of a picture must end in .png"));
        }
        let (mut pixels, count) = (Vec::new(), width as usize * height as usize);
        if pixels.try_reserve_exact(count).is_err() {
            let megabytes = (count * size_of::<Pixel>()).div_ceil(1_000_000);
            let cause = format!("no memory for {megabytes} MB of pixels; give a smaller --size");
            return Err(Error::in_file(path, cause));
        }
        pixels.resize(count, [0; 3]);
        Ok(Self { width, height, pixels })
    }

    /// The width over the height.
    pub fn aspect(&self) -> f64 {
        f64::from(self.width) / f64::from(self.height)
    }

    /// Paints as much of a rectangle as lies in the picture.
    pub fn fill(&mut self, [left, top]: [u32; 2], [width, height]: [u32; 2], color: Pixel) {
        for y in top..(top + height).min(self.height) {
            for x in left..(left + width).min(self.width) {
                self.pixels[(y * self.width + x) as usize] = color;
            }
        }
    }

    /// The place in `pixels` of a point, from (0, 0) at the top left to (1, 1), if it is in view.
    pub fn index_at(&self, x: f64, y: f64) -> Option<usize> {
        let cell = |share: f64, cells: u32| {
            (0.0..1.0).contains(&share).then(|| (share * f64::from(cells)) as usize)
        };
        Some(cell(y, self.height)? * self.width as usize + cell(x, self.width)?)
    }

    pub fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header().map_err(into_io)?;
        // As a stream, since the encoder would otherwise hold the whole file.
        let mut stream = writer.stream_writer_with_size(1 << 16).map_err(into_io)?;
        stream.write_all(self.pixels.as_flattened())?;
        stream.finish().map_err(into_io)?;
        writer.finish().map_err(into_io)
    }
}

fn into_io(error: png::EncodingError) -> io::Error {
    match error {
        png::EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    }
}

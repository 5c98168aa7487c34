//! An RGB picture, and saving it as a PNG.

use std::io;
use std::path::Path;

use crate::error::{Error, Result};
use crate::output;

/// Red, green and blue in sRGB.
pub type Pixel = [u8; 3];

pub struct Picture {
    pub width: u32,
    pub height: u32,
    /// Row by row from the top left.
    pub pixels: Vec<Pixel>,
}

impl Picture {
    /// Refuses a name that promises another format than [`save`](Self::save) writes.
    pub fn check_name(path: &Path) -> Result {
        match path.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("png") => Ok(()),
            _ => Err(Error::in_file(path, "the name of a picture must end in .png")),
        }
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

    pub fn save(&self, path: &Path) -> Result {
        output::replace_file(path, |out| {
            let mut encoder = png::Encoder::new(out, self.width, self.height);
            encoder.set_color(png::ColorType::Rgb);
            let mut writer = encoder.write_header().map_err(into_io)?;
            writer.write_image_data(self.pixels.as_flattened()).map_err(into_io)?;
            writer.finish().map_err(into_io)
        })
    }
}

fn into_io(error: png::EncodingError) -> io::Error {
    match error {
        png::EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    }
}

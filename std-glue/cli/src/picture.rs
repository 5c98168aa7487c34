//! An RGB picture, and saving it as a PNG.

use std::io;
use std::path::Path;

use crate::error::Result;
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

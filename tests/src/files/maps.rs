//! Height maps as PNG images.

use hitscan::load::{Format, Limits, LoadError, Loader};
use png::{BitDepth, ColorType};

/// The samples of each of [`grey_images`], in two rows.
pub const SHADES: [u8; 6] = [9, 200, 200, 9, 9, 9];

/// An image. The palette, if it needs one, is two greys and a red.
///
/// # Panics
/// If the pixels do not fit the size.
pub fn png(color: ColorType, depth: BitDepth, [width, height]: [u32; 2], pixels: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == ColorType::Indexed {
        encoder.set_palette(&[9, 9, 9, 200, 200, 200, 255, 0, 0][..]);
    }
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    file
}

/// [`SHADES`] in each way that grey is saved.
pub fn grey_images() -> [Vec<u8>; 7] {
    let eight = |color, pixels: &[u8]| png(color, BitDepth::Eight, [3, 2], pixels);
    let sixteen = |color, pixels: &[u8]| png(color, BitDepth::Sixteen, [3, 2], pixels);
    [
        eight(ColorType::Grayscale, &SHADES),
        eight(ColorType::GrayscaleAlpha, SHADES.map(|shade| [shade, 255]).as_flattened()),
        eight(ColorType::Rgba, SHADES.map(|shade| [shade, shade, shade, 255]).as_flattened()),
        eight(ColorType::Indexed, &[0, 1, 1, 0, 0, 0]),
        png(ColorType::Indexed, BitDepth::One, [3, 2], &[0b0110_0000, 0]),
        sixteen(ColorType::Grayscale, SHADES.map(|shade| [0, shade]).as_flattened()),
        sixteen(ColorType::Rgb, SHADES.map(|shade| [[0, shade]; 3]).as_flattened().as_flattened()),
    ]
}

/// Loads bytes that may be anything as a height map.
///
/// # Panics
/// Unless they give an error of one line, or ground that is as high as its last sample says.
pub fn load_untrusted(format: Format, bytes: &[u8]) -> Result<(), LoadError> {
    let mut limits = Limits::default();
    (limits.bytes, limits.grid_bytes) = (1 << 24, 1 << 20);
    let field = Loader::new().format(format).limits(limits).parse_heights(bytes);
    let field =
        field.inspect_err(|error| assert!(!error.to_string().contains(char::is_control)))?;
    let [x, z] = [field.grid().columns(), field.grid().rows()].map(|count| count as f32 - 1.0);
    assert_eq!(field.height_at(x, z), Some(field.samples()[field.samples().len() - 1].into()));
    Ok(())
}

//! Pictures of colliders, made by casting a ray through each pixel.

mod camera;
mod heat;
mod shade;
pub mod text;

use rayon::prelude::*;

pub use self::camera::Camera;
pub use self::heat::heat;
pub use self::shade::{background, pixel, shade, tint};
use crate::picture::Picture;
use crate::progress;
use crate::vector::Vector;

/// A picture of what `color` gives for each point of it, from (0, 0) at the top left to (1, 1).
/// Four points to a pixel smooth the edges.
pub fn picture(size: [u32; 2], color: impl Fn(f64, f64) -> Vector + Sync) -> Picture {
    /// A turned grid, which does better than an upright one on edges that are nearly level.
    const SAMPLES: [[f64; 2]; 4] = [[0.375, 0.125], [0.875, 0.375], [0.625, 0.875], [0.125, 0.625]];
    let [width, height] = size.map(f64::from);
    let pixels = each_pixel(size, |x, y| {
        let colors = SAMPLES.map(|[dx, dy]| color((x + dx) / width, (y + dy) / height));
        pixel(colors.into_iter().fold(Vector::default(), |sum, color| sum + color * 0.25))
    });
    Picture { width: size[0], height: size[1], pixels }
}

/// What `value` gives for the column and row of each pixel, row by row, on every core.
fn each_pixel<T: Clone + Default + Send>(
    [width, height]: [u32; 2],
    value: impl Fn(f64, f64) -> T + Sync,
) -> Vec<T> {
    let bar = progress::bar("rendering", height.into());
    let mut values = vec![T::default(); width as usize * height as usize];
    values.par_chunks_mut(width as usize).enumerate().for_each(|(y, row)| {
        for (x, pixel) in row.iter_mut().enumerate() {
            *pixel = value(x as f64, y as f64);
        }
        bar.inc(1);
    });
    values
}

//! Fills the pixels of a picture, on every core.

use hitscan_kernels::Vec3;
use rayon::prelude::*;

use super::shade::pixel;
use crate::picture::{Picture, Pixel};
use crate::progress;

/// Paints what `color` gives for each point, from (0, 0) at the top left to (1, 1).
/// Four samples to a pixel smooth the edges.
pub fn paint(picture: &mut Picture, color: &(dyn Fn(f64, f64) -> Vec3<f64> + Sync)) {
    /// A rotated grid, which does better than an upright one on edges that are nearly level.
    const SAMPLES: [[f64; 2]; 4] = [[0.375, 0.125], [0.875, 0.375], [0.625, 0.875], [0.125, 0.625]];
    let [width, height] = [picture.width, picture.height].map(f64::from);
    each_pixel(picture, &|x, y| {
        let colors = SAMPLES.map(|[dx, dy]| color((x + dx) / width, (y + dy) / height));
        pixel(colors.into_iter().fold(Vec3::default(), |sum, color| sum + color * 0.25))
    });
}

/// Sets each pixel to what `value` gives for its column and row.
pub fn each_pixel(picture: &mut Picture, value: &(dyn Fn(f64, f64) -> Pixel + Sync)) {
    let bar = progress::bar("rendering", picture.height.into());
    picture.pixels.par_chunks_mut(picture.width as usize).enumerate().for_each(|(y, row)| {
        for (x, pixel) in row.iter_mut().enumerate() {
            *pixel = value(x as f64, y as f64);
        }
        bar.inc(1);
    });
}

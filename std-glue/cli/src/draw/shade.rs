//! Light and colour. Colours are linear until [`pixel`] encodes them.

use hitscan::{Collider, Hit, Ray};
use hitscan_kernels::Vec3;

use super::camera::{Camera, unit};
use crate::picture::Pixel;

/// The share of light that reaches the camera from a hit: a sun over the viewer's left shoulder,
/// which casts shadows, and a softer light from the camera, which leaves no face black.
pub fn shade(world: &impl Collider, camera: &Camera, hit: &Hit) -> f64 {
    let [right, up, ahead] = camera.axes();
    let sun = unit(up * 0.75 - right * 0.5 - ahead * 0.45);
    let normal = Vec3::from(hit.normal).widen();
    let is_lit = normal.dot(sun) > 0.0
        && !world.blocks(Ray::new(hit.point, sun.narrow().to_array()).leaving_surface());
    let sunlight = if is_lit { 0.62 * normal.dot(sun) } else { 0.0 };
    0.09 + 0.04 * normal.dot(up) + 0.27 * normal.dot(ahead).powi(2) + sunlight
}

/// A pale colour that differs from those of nearby numbers.
pub fn tint(number: u32) -> Vec3<f64> {
    // Steps of the golden angle round the colour wheel never come back to a used hue.
    let hue = 0.8 + 2.399_963 * f64::from(number);
    [0.0, 2.094, 4.189].map(|primary: f64| 0.66 + 0.24 * (hue - primary).cos()).into()
}

/// What a ray that misses sees, `y` of the way down the picture.
pub fn background(y: f64) -> Vec3<f64> {
    lerp(Vec3::new(0.022, 0.028, 0.048), Vec3::new(0.004, 0.005, 0.009), y)
}

/// The colour or point that is `share` of the way from `from` to `to`.
pub fn lerp(from: Vec3<f64>, to: Vec3<f64>, share: f64) -> Vec3<f64> {
    from + (to - from) * share
}

/// A linear colour in sRGB.
pub fn pixel(color: Vec3<f64>) -> Pixel {
    color.to_array().map(|linear| {
        let encoded = if linear < 0.003_130_8 {
            12.92 * linear
        } else {
            1.055 * linear.powf(1.0 / 2.4) - 0.055
        };
        (255.0 * encoded).round() as u8
    })
}

//! A picture of a collider, drawn with rays, and of balls in front of it.

use std::error::Error;
use std::fs::File;

use hitscan::{Collider, Hit, Ray};

const WIDTH: usize = 1100;
const HEIGHT: usize = 680;
const PIXELS_A_METRE: f32 = 50.0;
/// The view's right, down and forward directions.
const VIEW: [[f32; 3]; 3] = [[0.96, 0.0, 0.28], [-0.224, -0.6, 0.768], [0.168, -0.8, -0.576]];
/// How far the eye is behind the origin.
const EYE: f32 = 50.0;
const SUN: [f32; 3] = [-0.48, 0.8, 0.36];

/// Colours, and how far from the eye each was seen.
pub struct Picture {
    pixels: Vec<[u8; 3]>,
    depths: Vec<f32>,
}

fn dot(a: [f32; 3], b: [f32; 3]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// Where a pixel is in the view, in metres from the middle.
fn place(pixel: usize) -> [f32; 2] {
    let (x, y) = ((pixel % WIDTH) as f32, (pixel / WIDTH) as f32);
    [x - WIDTH as f32 / 2.0, y - HEIGHT as f32 / 2.0].map(|offset| offset / PIXELS_A_METRE)
}

fn shaded(color: [u8; 3], light: f32) -> [u8; 3] {
    color.map(|channel| (f32::from(channel) * (0.45 + 0.55 * light.max(0.0))) as u8)
}

fn look(level: &impl Collider, color: impl Fn(&Hit) -> [u8; 3], pixel: usize) -> ([u8; 3], f32) {
    let ([right, down, forward], [x, y]) = (VIEW, place(pixel));
    let origin = [0, 1, 2].map(|i| right[i] * x + down[i] * y - forward[i] * EYE);
    let Some(hit) = level.cast_ray(Ray::new(origin, forward)) else {
        return ([255; 3], f32::INFINITY);
    };
    let in_shadow = level.blocks(Ray::new(hit.point, SUN).leaving_surface());
    let light = dot(hit.normal, SUN) * if in_shadow { 0.4 } else { 1.0 };
    (shaded(color(&hit), light), hit.t)
}

impl Picture {
    pub fn of(level: &impl Collider, color: impl Fn(&Hit) -> [u8; 3]) -> Picture {
        let (pixels, depths) = (0..WIDTH * HEIGHT).map(|pixel| look(level, &color, pixel)).unzip();
        Picture { pixels, depths }
    }

    pub fn ball(&mut self, center: [f32; 3], radius: f32, color: [u8; 3]) {
        let [x, y, z] = VIEW.map(|axis| dot(center, axis));
        let row = |y: f32| ((y * PIXELS_A_METRE + HEIGHT as f32 / 2.0) as usize).min(HEIGHT - 1);
        for pixel in row(y - radius) * WIDTH..(row(y + radius) + 1) * WIDTH {
            let [u, v] = place(pixel);
            // NaN beside the ball, which fails the comparison.
            let bulge = (radius * radius - (u - x).powi(2) - (v - y).powi(2)).sqrt();
            if EYE + z - bulge < self.depths[pixel] {
                self.depths[pixel] = EYE + z - bulge;
                self.pixels[pixel] = shaded(color, bulge / radius);
            }
        }
    }

    pub fn save(&self, path: &str) -> Result<(), Box<dyn Error>> {
        let file = File::create(path).map_err(|error| format!("{path}: {error}"))?;
        let mut encoder = png::Encoder::new(file, WIDTH as u32, HEIGHT as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }
}

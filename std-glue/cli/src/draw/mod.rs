//! Pictures of colliders, made by casting a ray through each pixel.

mod camera;
mod heat;
mod pixels;
mod shade;
pub mod text;

pub use self::camera::{Camera, unit};
pub use self::heat::heat;
pub use self::pixels::paint;
pub use self::shade::{background, lerp, pixel, shade, tint};

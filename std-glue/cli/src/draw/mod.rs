//! Pictures of colliders, made by casting a ray through each pixel.

mod camera;
mod heat;
mod pixels;
mod shade;
pub mod text;

pub use self::camera::Camera;
pub use self::heat::heat;
pub use self::pixels::paint;
pub use self::shade::{background, pixel, shade, tint};

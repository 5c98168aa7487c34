//! The hill, and what starts on it.

use glam::{Quat, Vec3};
use hitscan::hull::HullError;

use super::solver::Body;

/// How long the bodies need to come to rest.
pub const FRAMES: usize = 600;
/// The fall for each metre along x.
pub const SLOPE: f32 = 0.5;
/// Where the slope has eased off to level ground, which ends at a bank.
pub const FOOT: f32 = 1.0;
const BANK: f32 = 4.0;
/// The side of the squares that the ground is cut into.
const CELL: f32 = 0.25;

pub fn height(x: f32) -> f32 {
    let easing = (FOOT - x).clamp(0.0, 3.0);
    SLOPE * (easing * easing / 6.0 + (FOOT - x - 3.0).max(0.0)) + 4.0 * (x - BANK).clamp(0.0, CELL)
}

pub fn triangles() -> Vec<[[f32; 3]; 3]> {
    let post = |i: i32, j: i32| [i as f32 * CELL, height(i as f32 * CELL), j as f32 * CELL];
    let square = |i, j| {
        let [a, b, c, d] = [post(i, j), post(i, j + 1), post(i + 1, j + 1), post(i + 1, j)];
        [[a, b, c], [a, c, d]]
    };
    (-36..28).flat_map(|i| (-18..18).flat_map(move |j| square(i, j))).collect()
}

/// Boxes and rocks by turns, in three rows just above the slope.
pub fn bodies() -> Result<Vec<Body>, HullError> {
    let body = |i: usize| {
        let (x, z) = (-8.0 + 1.5 * (i / 4) as f32, -2.4 + 1.6 * (i % 4) as f32);
        let center = Vec3::new(x, height(x) + 0.7, z);
        let rotation = Quat::from_rotation_z(-SLOPE.atan()) * Quat::from_rotation_y(i as f32);
        if (i + i / 4).is_multiple_of(2) {
            return Body::cuboid([0.5, 0.3, 0.35], center, rotation);
        }
        let corner = |k: usize| {
            let direction = Vec3::from([1.3, 2.9, 4.7].map(|it| (it * (k * k + i) as f32).sin()));
            (direction.normalize() * Vec3::new(0.65, 0.45, 0.55)).into()
        };
        Body::rock(&(1..17).map(corner).collect::<Vec<_>>(), center, rotation)
    };
    (0..12).map(body).collect()
}

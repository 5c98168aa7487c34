//! The shapes that queries are made of.

mod aabb;
mod ray;
mod shapes;

pub use aabb::Aabb;
pub use ray::Ray;
pub use shapes::{Capsule, OrientedBox, Plane, Sphere};

/// The greatest magnitude of a stored coordinate: 2⁴⁰.
pub const MAX_COORDINATE: f32 = (1u64 << 40) as f32;

/// Whether every component's magnitude is at most `bound`, which a NaN's never is.
#[inline(always)]
pub(crate) fn within([x, y, z]: [f32; 3], bound: f32) -> bool {
    (x.abs() <= bound) & (y.abs() <= bound) & (z.abs() <= bound)
}

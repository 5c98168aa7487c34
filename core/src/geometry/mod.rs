//! Numbers and shapes: boxes, rays, volumes and transforms.

mod aabb;
mod affine;
mod face;
mod feature;
mod frame;
mod matrix;
mod motion;
mod orientation;
mod range;
mod ray;
mod shapes;
mod transform;
mod transform64;

pub use aabb::Aabb;
pub(crate) use affine::Affine;
pub(crate) use face::{Face, Side};
pub use feature::Feature;
pub(crate) use frame::{Frame, RANGE};
pub(crate) use matrix::{Matrix, unit_result};
pub use motion::Motion;
pub(crate) use motion::MotionBounds;
pub(crate) use motion::rotation;
pub(crate) use orientation::{area_normal, determinant, orient2d, orient3d, signed_volume};
pub use range::MAX_COORDINATE;
pub(crate) use range::{MAX_REACH, within};
pub use ray::Ray;
pub use shapes::{Capsule, OrientedBox, Plane, Sphere};
pub(crate) use shapes::{UNTURNED, axes_of};
pub use transform::{Transform, TransformError};
pub use transform64::Transform64;

//! What the queries of a box or a hull share.

use super::query::{LARGEST, in_range};
use crate::contact::{Core, Cuboid, Polytope, Vector};
use crate::geometry::Frame;
use hitscan_kernels::{ConvexKernel, HullKernel, Vec3};

/// The kernel of a `shape` that moves by `motion` in each whole `t`, from `t_min` on. `None` if it can
/// touch nothing.
pub(super) fn kernel_of<'a, const SWEEP: bool>(
    shape: &Polytope<'a>,
    motion: Vector,
    t_min: f32,
) -> Option<ConvexKernel<'a, SWEEP>> {
    let Cuboid { center, axes: [x, y, z], half_size } = shape.bounds;
    let is_valid = in_range(center)
        & in_range(center + motion * f64::from(t_min))
        & in_range(x + y + z)
        & in_range(half_size)
        & (half_size.abs() == half_size)
        & (0.0..=LARGEST).contains(&shape.radius);
    // The kernel starts from the nearest `f32`, so its shape must be larger by the difference.
    let drift = |point: Vector| (point - point.narrow().widen()).largest_magnitude();
    let hull = match shape.core {
        Core::Hull(hull) => Some(HullKernel {
            planes: hull.planes,
            corners: hull.corners,
            origin: shape.origin.narrow(),
            axes: shape.axes.0.map(Vec3::narrow),
            scale: shape.scale as f32,
        }),
        _ => None,
    };
    let radius = shape.radius + 2.0 * (drift(center) + drift(shape.origin));
    let frame = ([x.narrow(), y.narrow(), z.narrow()], half_size.narrow());
    is_valid.then(|| {
        ConvexKernel::new((center.narrow(), motion.narrow(), t_min), frame, radius as f32, hull)
    })
}

/// `shape` within a frame that multiplies all its lengths by `scale`.
pub(super) fn moved_in<'a>(shape: &Polytope<'a>, frame: &Frame, scale: f64) -> Polytope<'a> {
    shape.mapped(|point| frame.point_in(point), |vector| frame.vector_in(vector), scale)
}

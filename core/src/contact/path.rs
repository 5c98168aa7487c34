//! The straight path of a sphere or capsule, and its first touch with an edge.

use super::{Round, THINNEST, TOUCHING, Vector, perpendiculars};
use hitscan_kernels::{Ahead, Gauge, Real, Vec3};

/// A centre that moves in a straight line, carrying a capsule's axis or nothing.
#[derive(Clone, Copy, Debug)]
pub struct Path<const CAPSULE: bool> {
    pub(crate) start: Vector,
    /// A frame whose last axis is the direction of travel.
    pub(crate) axes: [Vector; 3],
    /// Zero for a sphere.
    pub(crate) half_axis: Vector,
}

/// Where a sweep touches an edge.
#[derive(Clone, Copy)]
pub(super) struct EdgeTouch {
    pub(super) distance: f64,
    /// How far along the edge, from 0 to 1.
    pub(super) along: f64,
    /// From the shape's axis to the touch, in the path's frame.
    pub(super) offset: Vector,
}

impl<const CAPSULE: bool> Path<CAPSULE> {
    /// From `start` along the unit vector `direction`.
    #[inline(always)]
    pub(crate) fn new(start: Vector, direction: Vector, half_axis: Vector) -> Self {
        let [mut x, mut y] = perpendiculars(direction);
        // With the capsule's axis in the plane y = 0, the kernel's boxes fit it closely.
        if CAPSULE
            && let Some(turn) = Vec3::new(half_axis.dot(x), half_axis.dot(y), 0.0).normalized()
        {
            (x, y) = (x * turn.x + y * turn.y, y * turn.x - x * turn.y);
        }
        Path { start, axes: [x, y, direction], half_axis }
    }

    /// The unit vector of travel.
    #[inline(always)]
    pub(crate) fn direction(&self) -> Vector {
        self.axes[2]
    }

    /// The shape before it moves.
    #[inline(always)]
    pub(crate) fn at_start(&self, radius: f64) -> Round<CAPSULE> {
        Round { center: self.start, half_axis: self.half_axis, radius }
    }

    #[inline]
    fn turned(&self, vector: Vector) -> Vector {
        Vec3::new(vector.dot(self.axes[0]), vector.dot(self.axes[1]), vector.dot(self.axes[2]))
    }

    /// The first touch with the edge between two points, given that they do not touch at the start.
    #[inline]
    pub(super) fn touch_edge(
        &self,
        [from, to]: [&Vector; 2],
        radius: f64,
        size: f64,
    ) -> Option<EdgeTouch> {
        let gauge = Ahead { radius, least_tilt_squared: 1.0 / (1u128 << 70) as f32 };
        let half_axis = if CAPSULE { self.turned(self.half_axis) } else { self.half_axis };
        let (along, point) = gauge.on_edge::<CAPSULE>(
            self.turned(*from - self.start),
            self.turned(*to - *from),
            half_axis,
        );
        let reach = (radius + size * TOUCHING).larger(size * THINNEST);
        if (Ahead { radius: reach, ..gauge }).lead_squared(point) < 0.0 {
            return None;
        }
        let lead = gauge.lead_squared(point).larger(0.0).square_root();
        let distance = point.z - lead;
        (distance >= 0.0).then_some(EdgeTouch {
            distance,
            along,
            offset: Vec3 { z: lead, ..point },
        })
    }

    /// The normal of a touch with this offset, unless the shape is too thin to have one.
    #[inline]
    pub(super) fn normal(&self, offset: &Vector, radius: f64, size: f64) -> Option<Vector> {
        let [x, y, z] = &self.axes;
        (radius > size * THINNEST)
            .then(|| (*x * offset.x + *y * offset.y + *z * offset.z) * (-1.0 / radius))
    }
}

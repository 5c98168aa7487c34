//! The straight path of a sphere or capsule, and its first touch with an edge.

use super::point::Contact;
use super::shapes::{Path, Round};
use super::vector::{THINNEST, TOUCHING, Vector, is_thin, perpendiculars};
use hitscan_kernels::{Ahead, Gauge, Real, Vec3};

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
    #[cfg_attr(optimized, inline(always))]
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
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn direction(&self) -> Vector {
        self.axes[2]
    }

    /// The shape before it moves.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn at_start(&self, radius: f64) -> Round<CAPSULE> {
        Round { center: self.start, half_axis: self.half_axis, radius }
    }

    #[inline]
    fn vector_in(&self, vector: Vector) -> Vector {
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
        let half_axis = if CAPSULE { self.vector_in(self.half_axis) } else { self.half_axis };
        let (start, edge) = (self.vector_in(*from - self.start), self.vector_in(*to - *from));
        let (mut along, mut point) = gauge.on_edge::<CAPSULE>(start, edge, half_axis);
        let reach = (radius + size * TOUCHING).larger(size * THINNEST);
        if (Ahead { radius: reach, ..gauge }).lead_squared(point) < 0.0 {
            return None;
        }
        if CAPSULE && gauge.lead_squared(point) <= radius * size * TOUCHING {
            (along, point) = first_graze(gauge, reach, [start, edge, half_axis], (along, point));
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
        (!is_thin(radius, size)).then(|| Vec3::combination(&self.axes, *offset) * (-1.0 / radius))
    }

    /// The normal where a capsule with no radius touches a primitive, whose `separation` is given,
    /// after `distance`. At the touch their nearest points coincide, so it is the direction between
    /// them a moment earlier.
    #[cold]
    #[inline(never)]
    pub(super) fn axis_normal(
        &self,
        separation: impl Fn(&Round<CAPSULE>) -> Contact,
        distance: f64,
        size: f64,
    ) -> Vector {
        let center = self.start + self.direction() * (distance - size * (4.0 * THINNEST));
        let normal = separation(&Round { center, ..self.at_start(0.0) }).normal;
        if normal.dot(self.direction()) > THINNEST { -normal } else { normal }
    }
}

/// The earliest point of a graze, given any one of its points, as from [`Gauge::on_edge`].
///
/// If the edge, the axis and the path are parallel to one plane, a graze runs along a whole line of
/// the parallelogram that the edge and the axis span, and `on_edge` divides zero by zero. That line
/// starts on a side or at a corner, so this tries each one that comes within `reach` of the path.
#[cold]
#[inline(never)]
fn first_graze(
    gauge: Ahead<f64>,
    reach: f64,
    [start, edge, half_axis]: [Vector; 3],
    mut first: (f64, Vector),
) -> (f64, Vector) {
    let travel = |point: Vector| point.z - gauge.lead_squared(point).larger(0.0).square_root();
    for (along, end) in [(0.0, half_axis), (1.0, -half_axis)] {
        let vertex = start + edge * along;
        for (along, point) in [
            gauge.on_segment(start + end, edge),
            (along, gauge.on_segment(vertex - half_axis, half_axis + half_axis).1),
            (along, vertex - half_axis),
            (along, vertex + half_axis),
        ] {
            let is_reached = Ahead { radius: reach, ..gauge }.lead_squared(point) >= 0.0;
            if is_reached && travel(point) < travel(first.1) {
                first = (along, point);
            }
        }
    }
    first
}

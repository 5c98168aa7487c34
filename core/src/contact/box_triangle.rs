//! A box against a triangle, by their 13 separating axes: several times as fast as GJK.

use super::gjk;
use super::point::Contact;
use super::polygon::Polygon;
use super::polytope::Polytope;
use super::vector::{TOUCHING, Vector, ZERO, highest};
use hitscan_kernels::{Real, Slab, Vec3, box_axes, triangle_axes};

/// A triangle and a box, set up for the separating-axis test in the box's frame.
pub(super) struct BoxTriangle<'p, 'a> {
    triangle: &'p [Vector; 3],
    /// Its core is a box, and so is the same as its bounds.
    shape: &'p Polytope<'a>,
    /// The triangle in the box's frame.
    corners: [Vector; 3],
    tolerance: f64,
}

/// The best of the axes so far.
#[derive(Clone, Copy)]
struct Best {
    /// The score being maximised: a gap, or a time of entry.
    value: f64,
    /// It points from the triangle to the box.
    axis: Vector,
    /// 0 for the triangle's normal, 1 + 3 i + j across its edge i and the box's axis j, and from 10 on
    /// for the box's own.
    number: usize,
}

impl<'p, 'a> BoxTriangle<'p, 'a> {
    #[inline]
    pub fn new(triangle: &'p [Vector; 3], shape: &'p Polytope<'a>) -> Self {
        let local = |corner: usize| shape.axes.transpose_times(triangle[corner] - shape.origin);
        let corners = [local(0), local(1), local(2)];
        let tolerance = (Polygon(corners).reach_from(&ZERO) + shape.size()) * TOUCHING;
        BoxTriangle { triangle, shape, corners, tolerance }
    }

    /// The axis with the greatest value, of those that `value` gives for its two directions.
    #[cfg_attr(optimized, inline(always))]
    fn best(
        &self,
        half_size: Vector,
        motion: Vector,
        margin: f64,
        mut value: impl FnMut(&Slab<f64>) -> (f64, bool),
    ) -> Best {
        let (mut best, mut number) = (Best { value: f64::NEG_INFINITY, axis: ZERO, number: 0 }, 0);
        let mut visit = |slab: Slab<f64>| {
            let (value, is_above) = value(&slab);
            if value > best.value + margin {
                best = Best { value, axis: if is_above { slab.axis } else { -slab.axis }, number };
            }
            number += 1;
        };
        let [a, b, c] = self.corners;
        triangle_axes(self.corners, (b - a).cross(c - b), half_size, motion, &mut visit);
        box_axes(self.corners, half_size, motion, &mut visit);
        Best { axis: best.axis.normalized().unwrap_or(ZERO), ..best }
    }

    /// [`gjk::separation`].
    pub fn separation(&self, within: f64) -> Option<Contact> {
        let best = self.best(self.shape.bounds.half_size, ZERO, self.tolerance, |slab| {
            let length = slab.axis.length();
            let gap = if length > 0.0 { slab.low.larger(-slab.high) / length } else { f64::NAN };
            (gap, -slab.high >= slab.low)
        });
        let (gap, radius) = (best.value, self.shape.radius);
        if gap > within + radius + self.tolerance {
            return None;
        }
        let point = match self.touching_point(&best, best.axis * -gap) {
            Some(point) => point,
            // The axes give too small a distance between two corners, or a corner and an edge.
            None if gap > self.tolerance => {
                let found =
                    gjk::separation(&Polytope::triangle(*self.triangle), self.shape, within)?;
                let (least, _) = Contact::split_gap(gap - radius, self.tolerance / TOUCHING);
                return Some(Contact { distance: found.distance.larger(least), ..found });
            }
            None => self.search_for_point(&best, best.axis * -gap),
        };
        Some(Contact::within(gap - radius, self.tolerance, point, self.shape.axes.times(best.axis)))
    }

    /// [`gjk::first_touch`], for a box with no radius.
    pub fn first_touch(&self, direction: Vector, limit: f64) -> Option<Contact> {
        // A slightly larger box decides whether they touch, so that a graze counts at any angle.
        let (motion, mut leaves) = (self.shape.axes.transpose_times(direction), f64::INFINITY);
        let grown = self.shape.bounds.half_size + Vec3::splat(self.tolerance);
        let best = self.best(grown, motion, 0.0, |slab| {
            let inverse = 1.0 / slab.speed;
            let (first, second) = (slab.low * inverse, slab.high * inverse);
            leaves = first.larger(second).smaller(leaves);
            (first.smaller(second), slab.speed < 0.0)
        });
        if best.value.larger(0.0) > leaves.smaller(limit) {
            return None;
        } else if best.value <= 0.0 {
            return self.separation(f64::INFINITY).map(|start| Contact { distance: 0.0, ..start });
        }
        let [a, b, c] = self.corners.map(|corner| corner.dot(best.axis));
        let reach = a.larger(b).larger(c) + best.axis.abs().dot(self.shape.bounds.half_size);
        let distance = (reach / best.axis.dot(motion)).smaller(leaves).larger(best.value);
        let offset = motion * distance;
        let point = self
            .touching_point(&best, offset)
            .unwrap_or_else(|| self.search_for_point(&best, offset));
        Some(Contact::after(distance, point, self.shape.axes.times(best.axis)))
    }

    /// The point of the triangle that the best axis suggests, if the box touches it once it has moved
    /// by `offset` in its own frame. Where faces or edges are parallel, it may not.
    #[inline]
    fn touching_point(&self, best: &Best, offset: Vector) -> Option<Vector> {
        let (half_size, corners) = (self.shape.bounds.half_size, &self.corners);
        let lowest = |half: f64, rise: f64| if rise == 0.0 { 0.0 } else { -half.copysign(rise) };
        let (half, rise) = (half_size, best.axis);
        let foot = offset
            + Vec3::new(lowest(half.x, rise.x), lowest(half.y, rise.y), lowest(half.z, rise.z));
        let (from, to, along) = match best.number {
            0 => {
                let [a, b, c] = *corners;
                Polygon(corners).locate(&foot, &(b - a).cross(c - b)).ok()?;
                let has_face = Polygon(corners).front().is_some();
                return has_face.then(|| self.shape.origin + self.shape.axes.times(foot));
            }
            number @ 1..10 => {
                let (from, to) = ((number - 1) / 3, number.div_ceil(3) % 3);
                let mut flat = (corners[to] - corners[from]).to_array();
                flat[(number - 1) % 3] = 0.0;
                let flat = Vec3::from(flat);
                let along = (foot - corners[from]).dot(flat) / flat.length_squared();
                (from, to, along.larger(0.0).smaller(1.0))
            }
            _ => {
                let top = highest(corners.iter().map(|corner| corner.dot(best.axis)));
                (top, top, 0.0)
            }
        };
        let between = |corners: &[Vector; 3]| corners[from] + (corners[to] - corners[from]) * along;
        let gaps = (between(corners) - offset).abs() - half_size;
        (gaps.x.larger(gaps.y).larger(gaps.z) <= 16.0 * self.tolerance)
            .then(|| between(self.triangle))
    }

    #[cold]
    fn search_for_point(&self, best: &Best, offset: Vector) -> Vector {
        let (triangle, axes) = (&Polytope::triangle(*self.triangle), &self.shape.axes);
        gjk::touching_point(triangle, self.shape, axes.times(offset), axes.times(best.axis))
    }
}

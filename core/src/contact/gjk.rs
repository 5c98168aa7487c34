//! The distance between two polytopes by Gilbert, Johnson and Keerthi (1988), and the sweep of one at
//! the other by van den Bergen (2004).
//!
//! A sweep advances only as far as a plane that separates the two, and misses only if such a plane is
//! never crossed. So rounding, and the cap on the steps, can make it early but never late.

use super::depth::least_overlap;
use super::point::Contact;
use super::polytope::{Core, Polytope};
use super::simplex::Simplex;
use super::vector::{AXES, FARTHEST, Vector, ZERO};
use hitscan_kernels::Real;

/// The most steps of one search. A few dozen are the most that have been seen.
const STEPS: usize = 96;

/// A search of the difference of two cores, for its nearest point to where the shape has moved.
struct Search<'p, 'a> {
    primitive: &'p Polytope<'a>,
    shape: &'p Polytope<'a>,
    simplex: Simplex,
    /// From the primitive's nearest point so far, which is `point`, to the shape's.
    step: Vector,
    point: Vector,
    /// The length of `step`.
    apart: f64,
    /// The widest gap along any direction that was searched.
    widest: f64,
    /// The last direction that was searched.
    normal: Vector,
}

impl<'p, 'a> Search<'p, 'a> {
    #[inline]
    fn along(primitive: &'p Polytope<'a>, shape: &'p Polytope<'a>, normal: Vector) -> Self {
        let (simplex, apart, widest) = (Simplex::default(), f64::INFINITY, f64::NEG_INFINITY);
        Search { primitive, shape, simplex, step: ZERO, point: ZERO, apart, widest, normal }
    }

    /// Starts along a triangle's normal, or else from centre to centre.
    #[inline]
    fn new(primitive: &'p Polytope<'a>, shape: &'p Polytope<'a>) -> Self {
        let mut guess = shape.bounds.center - primitive.bounds.center;
        if let Core::Triangle([a, b, c]) = primitive.core {
            let front = (b - a).cross(c - b);
            let is_behind = front.dot(shape.bounds.center - primitive.origin - a) < 0.0;
            guess = if is_behind { -front } else { front };
        }
        Self::along(primitive, shape, guess.normalized().unwrap_or(AXES[2]))
    }

    /// Adds the farthest point along the normal. Returns the gap along the normal once the shape has
    /// moved by `offset`, and whether the point was new.
    #[cfg_attr(for_speed, inline(always))]
    fn probe(&mut self, offset: Vector) -> (f64, bool) {
        let (source, lowest) =
            (self.primitive.support(self.normal), self.shape.support(-self.normal));
        let is_new = self.simplex.add(source - lowest, source);
        if let (Core::Triangle(corners), f64::INFINITY) = (&self.primitive.core, self.apart) {
            // All of it faces that corner, which is often the answer.
            for corner in corners.map(|corner| self.primitive.origin + corner) {
                self.simplex.add(corner - lowest, corner);
            }
        }
        let gap = (offset - (source - lowest)).dot(self.normal);
        self.widest = gap.larger(self.widest);
        (gap, is_new)
    }

    /// Finds the nearest point anew, and turns to it unless that is within `tolerance`.
    #[cfg_attr(for_speed, inline(always))]
    fn settle(&mut self, offset: Vector, tolerance: f64) {
        (self.step, self.point) = self.simplex.reduce(offset);
        self.apart = self.step.length();
        if self.apart > tolerance {
            self.normal = self.step * (1.0 / self.apart);
        }
    }

    /// Finds the nearest points, unless they prove to be more than `within` apart.
    fn converge(&mut self, offset: Vector, within: f64, tolerance: f64) {
        for _ in 0..STEPS {
            if self.apart <= tolerance {
                return;
            }
            let ((gap, is_new), before) = (self.probe(offset), self.apart);
            if gap > within + tolerance || !is_new || before - gap <= tolerance {
                return;
            }
            self.settle(offset, tolerance);
            if self.apart > before + tolerance {
                return;
            }
        }
    }

    /// Goes on to the [`separation`].
    fn separation(&mut self, within: f64, tolerance: f64) -> Option<Contact> {
        let radii = self.primitive.radius + self.shape.radius;
        self.converge(ZERO, within + radii, tolerance);
        let Search { primitive, shape, mut apart, mut point, mut normal, widest, .. } = *self;
        if widest > within + radii + tolerance {
            return None;
        }
        // Among slivers the simplex is less sure than the planes. It can come out too near, or stall a
        // little short of an overlap.
        apart = apart.larger(widest);
        if apart <= tolerance || widest <= 0.0 {
            let overlap;
            (overlap, normal) = least_overlap(primitive, shape, point, tolerance);
            if overlap > tolerance {
                point = touching_point(primitive, shape, normal * overlap, normal);
            }
            apart = if overlap > 0.0 || apart > tolerance { 0.0 - overlap } else { 0.0 };
        }
        Some(Contact::within(apart - radii, tolerance, point + normal * primitive.radius, normal))
    }
}

/// The point of the core of `primitive` that is nearest to that of `shape`, which is just outside it
/// along `normal` once it has moved by `offset`.
pub(super) fn touching_point(
    primitive: &Polytope,
    shape: &Polytope,
    offset: Vector,
    normal: Vector,
) -> Vector {
    let mut search = Search::along(primitive, shape, normal);
    search.converge(offset, f64::INFINITY, primitive.tolerance(shape));
    search.point
}

/// Where `shape` is nearest to `primitive`, or deepest in it. A gap beyond `within` may be left out.
pub(super) fn separation(primitive: &Polytope, shape: &Polytope, within: f64) -> Option<Contact> {
    Search::new(primitive, shape).separation(within, primitive.tolerance(shape))
}

/// Where `shape` first touches `primitive` as it moves along the unit vector `direction`. A start in
/// contact gives the [`separation`]. A touch beyond the length `limit` may be left out.
pub(super) fn first_touch(
    primitive: &Polytope,
    shape: &Polytope,
    direction: Vector,
    limit: f64,
) -> Option<Contact> {
    let (tolerance, radii) = (primitive.tolerance(shape), primitive.radius + shape.radius);
    let mut search = Search::new(primitive, shape);
    let (mut travelled, mut plane) = (0.0, None);
    for _ in 0..STEPS {
        let (gap, is_new) = search.probe(direction * travelled);
        if gap - radii > tolerance {
            let closing = -search.normal.dot(direction);
            travelled += (gap - radii) / closing;
            if !(closing > 0.0 && travelled <= limit && travelled <= FARTHEST) {
                return None;
            }
            plane = Some(search.normal);
        } else if !is_new {
            break;
        }
        search.settle(direction * travelled, tolerance);
        if search.apart <= radii + tolerance {
            break;
        }
    }
    let Some(plane) = plane else {
        let start = search.separation(f64::INFINITY, tolerance)?;
        return Some(Contact { distance: 0.0, ..start });
    };
    // A radius gives the nearest points a direction of their own, which is better than the plane's.
    let normal = if radii > 4096.0 * tolerance { search.normal } else { plane };
    let point = search.point + normal * primitive.radius;
    Some(Contact::after(travelled, point, normal))
}

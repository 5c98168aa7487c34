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

/// The state of GJK: it searches the Minkowski difference of two cores for the point nearest to the
/// shape's offset.
struct Gjk<'p, 'a> {
    primitive: &'p Polytope<'a>,
    shape: &'p Polytope<'a>,
    simplex: Simplex,
    /// From the primitive's nearest point so far, which is `point`, to the shape's.
    step: Vector,
    point: Vector,
    /// The length of `step`.
    apart: f64,
    /// The widest gap along any direction that was searched, which the distance cannot be below.
    lower_bound: f64,
    /// The last direction that was searched.
    normal: Vector,
}

impl<'p, 'a> Gjk<'p, 'a> {
    #[inline]
    fn along(primitive: &'p Polytope<'a>, shape: &'p Polytope<'a>, normal: Vector) -> Self {
        let (simplex, apart, lower_bound) = (Simplex::default(), f64::INFINITY, f64::NEG_INFINITY);
        Gjk { primitive, shape, simplex, step: ZERO, point: ZERO, apart, lower_bound, normal }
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

    /// Adds the support point along the normal. Returns the gap along the normal once the shape has
    /// moved by `offset`, and whether the point was new.
    #[cfg_attr(for_speed, inline(always))]
    fn add_support(&mut self, offset: Vector) -> (f64, bool) {
        let (source, lowest) =
            (self.primitive.support(self.normal), self.shape.support(-self.normal));
        let is_new = self.simplex.add(source - lowest, source);
        if let (Core::Triangle(corners), f64::INFINITY) = (&self.primitive.core, self.apart) {
            // The first step adds the whole triangle against the shape's support point, which is often
            // the answer.
            for corner in corners.map(|corner| self.primitive.origin + corner) {
                self.simplex.add(corner - lowest, corner);
            }
        }
        let gap = (offset - (source - lowest)).dot(self.normal);
        self.lower_bound = gap.larger(self.lower_bound);
        (gap, is_new)
    }

    /// Reduces the simplex to its nearest point, and aims the normal at that unless it is within
    /// `tolerance`.
    #[cfg_attr(for_speed, inline(always))]
    fn update_nearest(&mut self, offset: Vector, tolerance: f64) {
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
            let ((gap, is_new), before) = (self.add_support(offset), self.apart);
            if gap > within + tolerance || !is_new || before - gap <= tolerance {
                return;
            }
            self.update_nearest(offset, tolerance);
            if self.apart > before + tolerance {
                return;
            }
        }
    }

    /// Goes on to the [`separation`].
    fn separation(&mut self, within: f64, tolerance: f64) -> Option<Contact> {
        let radii = self.primitive.radius + self.shape.radius;
        self.converge(ZERO, within + radii, tolerance);
        let Gjk { primitive, shape, mut apart, mut point, mut normal, lower_bound, .. } = *self;
        if lower_bound > within + radii + tolerance {
            return None;
        }
        // On sliver triangles the simplex is less accurate than the separating planes. It can come out
        // too near, or stall a little short of an overlap.
        apart = apart.larger(lower_bound);
        if apart <= tolerance || lower_bound <= 0.0 {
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
    let mut search = Gjk::along(primitive, shape, normal);
    search.converge(offset, f64::INFINITY, primitive.tolerance(shape));
    search.point
}

/// Where `shape` is nearest to `primitive`, or deepest in it. A gap beyond `within` may be left out.
pub(super) fn separation(primitive: &Polytope, shape: &Polytope, within: f64) -> Option<Contact> {
    Gjk::new(primitive, shape).separation(within, primitive.tolerance(shape))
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
    let mut search = Gjk::new(primitive, shape);
    let (mut travelled, mut plane) = (0.0, None);
    for _ in 0..STEPS {
        let (gap, is_new) = search.add_support(direction * travelled);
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
        search.update_nearest(direction * travelled, tolerance);
        if search.apart <= radii + tolerance {
            break;
        }
    }
    let Some(plane) = plane else {
        let start = search.separation(f64::INFINITY, tolerance)?;
        return Some(Contact { distance: 0.0, ..start });
    };
    // With a radius the cores stay apart, and the direction between their nearest points is more
    // accurate than the last separating plane's normal.
    let normal = if radii > 4096.0 * tolerance { search.normal } else { plane };
    let point = search.point + normal * primitive.radius;
    Some(Contact::after(travelled, point, normal))
}

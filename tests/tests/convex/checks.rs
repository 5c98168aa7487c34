//! What must hold of a result between a shape and one convex piece of a collider.

use crate::shape::{Form, Shape};
use hitscan::convex::{MAX_POINTS, Manifold, ManifoldPoint};
use hitscan::{Hit, Ray};
use hitscan_tests::oracle::ACCURACY;
use hitscan_tests::polytope::Polytope;
use hitscan_tests::{V, wide};

/// A shape and a piece, which is all that a failure needs to be reproduced.
#[derive(Debug)]
pub struct Pair<'a> {
    pub shape: &'a Shape,
    pub piece: &'a Polytope,
    /// The documented bound on rounding.
    pub tolerance: f64,
}

/// How far a path has gone by `t`.
pub fn travel(path: Ray, t: f32) -> V {
    wide(path.direction()) * f64::from(t)
}

/// All that a shape covers from the start of a path until `t`.
pub fn swept(shape: &Shape, path: Ray, t: f32) -> Polytope {
    let start = travel(path, path.t_min());
    shape.polytope().moved(start).swept(travel(path, t) - start)
}

/// Whether a point is within `tolerance` of the surface.
pub fn is_on(polytope: &Polytope, point: V, tolerance: f64) -> bool {
    Polytope::point(point).gap(polytope).abs() <= tolerance
}

/// Whether a point is on the surface, if a radius is laid off along `normal` and in no other direction.
pub fn is_contact(polytope: &Polytope, point: V, normal: V, tolerance: f64) -> bool {
    let mut core = polytope.clone();
    core.radius = 0.0;
    is_on(polytope, point, tolerance) || is_on(&core, point - normal * polytope.radius, tolerance)
}

impl<'a> Pair<'a> {
    pub fn new(shape: &'a Shape, piece: &'a Polytope) -> Self {
        Pair { shape, piece, tolerance: ACCURACY * (shape.magnitude() + piece.magnitude()) }
    }

    /// Whether `volume` touches the piece, unless that is within rounding.
    pub fn touches(&self, volume: &Polytope) -> Option<bool> {
        let gap = volume.gap_up_to(self.piece, self.tolerance);
        (gap.abs() > self.tolerance).then_some(gap < 0.0)
    }

    /// The first contact on a path from the shape's origin.
    pub fn check_impact(&self, path: Ray, hit: &Hit) {
        let check = |holds: bool, what: &str| assert!(holds, "{what}: {self:?} {path:?} {hit:?}");
        check(path.t_min() <= hit.t && hit.t <= path.t_max(), "t is outside the interval");
        if hit.t > path.t_min() {
            check(hit.depth == 0.0, "a depth after the start");
            check(self.touches(&swept(self.shape, path, hit.t)) != Some(true), "t is late");
            let closing = wide(hit.normal).dot(wide(path.direction()).normalize());
            check(closing <= 1e-6, "the normal is along the motion");
        }
        let there = self.shape.polytope().moved(travel(path, hit.t));
        self.check_contact(&there, hit, &path);
    }

    pub fn check_overlap(&self, hit: &Hit) {
        assert_eq!(hit.t, 0.0, "{self:?}");
        self.check_contact(&self.shape.polytope(), hit, &"at rest");
    }

    /// A gap or a depth, with its point on each of the two.
    pub fn check_distance(&self, hit: &Hit) {
        let (shape, gap) = (self.shape.polytope(), f64::from(hit.t - hit.depth));
        assert!(hit.t >= 0.0 && hit.t.min(hit.depth) == 0.0, "{self:?} {hit:?}");
        self.check_gap(&shape, hit, gap, &"a distance");
        // Where a capsule's axis passes through a piece, the point is that of the crossing.
        let is_pierced = matches!(self.shape.form, Form::Capsule(_, radius) if hit.depth > radius);
        let is_right =
            is_pierced || is_on(&shape, wide(hit.point_on_shape()), 2.0 * self.tolerance);
        assert!(is_right, "the point on the shape is off it: {self:?} {hit:?}");
    }

    fn check_contact(&self, shape: &Polytope, hit: &Hit, query: &dyn std::fmt::Debug) {
        let (point, depth) = (wide(hit.point), f64::from(hit.depth));
        self.check_gap(shape, hit, -depth, query);
        let is_shared = [point, point - wide(hit.normal) * depth]
            .into_iter()
            .any(|point| Polytope::point(point).gap(shape) <= 2.0 * self.tolerance);
        assert!(is_shared, "the point is away from the shape: {self:?} {query:?} {hit:?}");
    }

    fn check_gap(&self, shape: &Polytope, hit: &Hit, gap: f64, query: &dyn std::fmt::Debug) {
        let (expected, normal) = (shape.gap(self.piece), wide(hit.normal));
        let check = |holds: bool, what: &str| {
            assert!(holds, "{what}: {self:?} {query:?} {hit:?}, where the gap is {expected}");
        };
        check((gap - expected).abs() <= self.tolerance, "wrong t or depth");
        check((normal.length() - 1.0).abs() < 1e-6, "the normal is not a unit vector");
        check(
            (shape.overlap_along(self.piece, normal) + gap).abs() <= 2.0 * self.tolerance,
            "the normal is not the way out",
        );
        check(is_on(self.piece, wide(hit.point), self.tolerance), "the point is off the surface");
        let numbers = [[hit.t, hit.depth, 0.0], hit.point, hit.normal, hit.face_normal];
        check(numbers.as_flattened().iter().all(|x| x.to_bits() != (-0.0f32).to_bits()), "a −0");
    }

    /// A manifold's point lies on the piece, and its depth leads from there to the shape's surface.
    pub fn check_point(&self, manifold: &Manifold, point: &ManifoldPoint, margin: f32) {
        let check = |holds: bool, what: &str| {
            assert!(holds, "{what}: {self:?} margin {margin} {point:?} of {manifold:?}");
        };
        let (on_piece, depth) = (wide(point.point), f64::from(point.depth));
        let (normal, tolerance) = (wide(manifold.normal), 2.0 * self.tolerance);
        check(is_contact(self.piece, on_piece, normal, tolerance), "the point is off the surface");
        check(depth >= -f64::from(margin) - self.tolerance, "the point is beyond the margin");
        let (shape, on_shape) = (self.shape.polytope(), on_piece - normal * depth);
        check(
            is_contact(&shape, on_shape, -normal, 2.0 * tolerance),
            "the depth leads off the shape",
        );
    }
}

/// The depth of a manifold's deepest point.
pub fn depth_of(manifold: &Manifold) -> f32 {
    manifold.points().iter().map(|point| point.depth).fold(f32::MIN, f32::max)
}

pub fn ids_of(manifold: &Manifold) -> Vec<u64> {
    let mut ids: Vec<_> = manifold.points().iter().map(|point| point.id).collect();
    ids.sort_unstable();
    ids
}

/// What holds of any manifold, whatever it is on.
pub fn check_form(manifold: &Manifold, shape: &Shape) {
    let check = |holds: bool, what: &str| assert!(holds, "{what}: {shape:?} {manifold:?}");
    check((wide(manifold.normal).length() - 1.0).abs() < 1e-6, "the normal is not a unit vector");
    check((1..=MAX_POINTS).contains(&manifold.points().len()), "too few or too many points");
    check(ids_of(manifold).is_sorted_by(|a, b| a < b), "two points share an id");
}

//! Manifold reduction: chooses a manifold's four points from any number, whatever order they come in.

use super::candidate::PieceContact;
use super::clip::{Patch, Point};
use super::manifold::{MAX_POINTS, Manifold, ManifoldPoint};
use super::piece::mix;
use crate::contact::{Vector, highest, widen};
use core::array::from_fn;
use hitscan_kernels::Real;

/// Eight directions across the normal, none of them perpendicular to a side of a box, along which
/// points would tie.
const DIRECTIONS: [[f64; 2]; 8] = {
    let (near, far) = (0.375, 0.927);
    [
        [far, near],
        [near, far],
        [-near, far],
        [-far, near],
        [-far, -near],
        [-near, -far],
        [near, -far],
        [far, -near],
    ]
};

/// The weight of a point's height along the normal, against 1 for its distance along a direction. On
/// rough ground the points kept are then those that the shape meets as it tips by a few degrees.
const HEIGHT_WEIGHT: f64 = 8.0;

/// How many scores a point has: one for each direction, and then its depth.
const CRITERIA: usize = DIRECTIONS.len() + 1;

/// The outermost point so far in each direction, and then the deepest.
pub(super) struct Extremes<'a> {
    pub patch: &'a Patch<'a>,
    scores: [f64; CRITERIA],
    /// Each with its primitive.
    points: [(Point, u32); CRITERIA],
}

impl<'a> Extremes<'a> {
    #[inline]
    pub fn new(patch: &'a Patch<'a>) -> Self {
        Extremes { patch, scores: [f64::NEG_INFINITY; _], points: Default::default() }
    }

    /// Keeps a point if it has the best score by any criterion, and `is_valid` agrees.
    #[inline]
    pub fn add(&mut self, point: &Point, primitive: u32, is_valid: impl FnOnce() -> bool) {
        // Where a corner of the shape coincides with an edge or a corner of a piece, the shape's corner
        // wins, since its id persists as the shape slides.
        let corner_bias = if point.is_corner { self.patch.query.rounding } else { 0.0 };
        let base = point.at.z * HEIGHT_WEIGHT + corner_bias * (HEIGHT_WEIGHT + 2.0);
        let scores: [f64; CRITERIA] = from_fn(|at| match DIRECTIONS.get(at) {
            Some([x, y]) => base + point.at.x * x + point.at.y * y,
            None => point.depth,
        });
        let mut improved = (0..CRITERIA)
            .fold(0u32, |bits, at| bits | u32::from(scores[at] >= self.scores[at]) << at);
        if improved == 0 || !is_valid() {
            return;
        }
        let tie = |(it, primitive): &(Point, u32)| (it.id, *primitive, it.at.to_array(), it.depth);
        while improved != 0 {
            let (at, new) = (improved.trailing_zeros() as usize, (*point, primitive));
            improved &= improved - 1;
            if scores[at] > self.scores[at] || tie(&new) < tie(&self.points[at]) {
                (self.scores[at], self.points[at]) = (scores[at], new);
            }
        }
    }

    /// Adds the contact's own point if clipping found none as deep, as between two corners.
    pub fn include(&mut self, contact: &PieceContact, primitive: u32) {
        let (patch, depth) = (self.patch, -f64::from(contact.gap));
        if self.scores[CRITERIA - 1] < depth - patch.query.rounding - depth.abs() / 64.0 {
            let (at, id) = (patch.to_local(widen(contact.point)), patch.plain_id());
            self.add(&Point { at, depth, id, is_corner: false }, primitive, || true);
        }
    }

    /// Gives `manifold` the deepest point, the farthest from it, and the two that then add most area.
    /// There must be a point.
    pub fn write(&self, manifold: &mut Manifold) {
        let (Extremes { patch, points, scores }, rounding) = (self, self.patch.query.rounding);
        let least = scores[CRITERIA - 1] - rounding;
        let deepest = points.iter().find(|(point, _)| point.depth >= least);
        let (mut chosen, mut len) = ([deepest.unwrap_or(&points[0]); MAX_POINTS], 1);
        let length = |step: Vector| (step.x * step.x + step.y * step.y).square_root();
        while len < MAX_POINTS {
            let [a, b, c] = [chosen[0].0.at, chosen[1].0.at, chosen[2].0.at];
            let areas =
                |at: Vector| [(a, b), (b, c), (c, a)].map(|(p, q)| (p - at).cross(q - at).z);
            let gain = |at: Vector| match (len, areas(at)) {
                (1, _) => length(at - a),
                (2, [area, ..]) => area.abs(),
                (_, [u, v, w]) => u.abs() + v.abs() + w.abs() - (u + v + w).abs(),
            };
            let best = &points[highest(points.iter().map(|(point, _)| gain(point.at)))];
            if gain(best.0.at) <= 4.0 * rounding * if len == 1 { 1.0 } else { length(a - b) } {
                break;
            }
            (chosen[len], len) = (best, len + 1);
        }
        let reach = |point: &Point| point.at.x * DIRECTIONS[0][0] + point.at.y * DIRECTIONS[0][1];
        for (written, (point, primitive)) in manifold.points.iter_mut().zip(&chosen[..len]) {
            // Two points on one edge of the shape share an id, so their order along the edge is added
            // to it.
            let others = chosen[..len].iter().map(|(other, _)| other);
            let place = others.filter(|it| it.id == point.id && reach(it) < reach(point)).count();
            *written = ManifoldPoint {
                point: (patch.query.shape.origin + patch.frame.times(point.at)).to_result(),
                depth: point.depth as f32 + 0.0,
                id: mix(point.id.wrapping_add(place as u64), [manifold.instance, manifold.part]),
                primitive: *primitive,
            };
        }
        manifold.len = len as u8;
    }
}

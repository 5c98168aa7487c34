//! Chooses a manifold's four points from any number, whatever order they come in.

use super::clip::{Patch, Point};
use super::manifold::{Manifold, ManifoldPoint};
use super::touch::mix;
use crate::contact::{Vector, highest};
use hitscan_kernels::Real;

/// Eight directions across the normal, none of them square to a side of a box, where points would tie.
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

/// How much a point's height counts beside its reach. On rough ground the points kept are then those
/// that the shape meets as it tips by a few degrees.
const RISE: f64 = 8.0;

/// A point with its primitive, and its score in one respect.
#[derive(Clone, Copy)]
struct Kept {
    score: f64,
    point: Point,
    primitive: u32,
}

/// The outermost point so far in each direction, and then the deepest.
pub(super) struct Extremes {
    kept: [Option<Kept>; DIRECTIONS.len() + 1],
    /// Points nearer to each other than this are the same, and depths too.
    tolerance: f64,
}

impl Extremes {
    pub fn new(tolerance: f64) -> Self {
        Extremes { kept: [None; _], tolerance }
    }

    pub fn add(&mut self, point: &Point, primitive: u32) {
        // Where a corner of the shape is also on an edge or a corner of a piece, its own id lasts longest.
        let favour = if point.is_corner { self.tolerance } else { 0.0 };
        let base = point.at.z * RISE + favour * (RISE + 2.0);
        for (at, kept) in self.kept.iter_mut().enumerate() {
            let reach = DIRECTIONS.get(at).map(|[x, y]| base + point.at.x * x + point.at.y * y);
            let score = reach.unwrap_or(point.depth);
            let beats = |other: &Kept| {
                score > other.score
                    || score == other.score
                        && (point.id, primitive, point.at.to_array(), point.depth)
                            < (
                                other.point.id,
                                other.primitive,
                                other.point.at.to_array(),
                                other.point.depth,
                            )
            };
            if kept.as_ref().is_none_or(beats) {
                *kept = Some(Kept { score, point: *point, primitive });
            }
        }
    }

    /// The depth of the deepest point.
    pub fn depth(&self) -> f64 {
        self.kept[DIRECTIONS.len()].map_or(f64::NEG_INFINITY, |deepest| deepest.point.depth)
    }

    /// Gives `manifold` the deepest point, the farthest from it, and the two that then add most area.
    pub fn write(&self, patch: &Patch, manifold: &mut Manifold) {
        let Some(deepest) = self.kept[DIRECTIONS.len()] else { return };
        let kept = self.kept.map(|kept| kept.unwrap_or(deepest));
        let is_deepest = |kept: &&Kept| kept.point.depth >= deepest.point.depth - self.tolerance;
        let (mut chosen, mut len) = ([*kept.iter().find(is_deepest).unwrap_or(&deepest); 4], 1);
        while len < chosen.len() {
            let gain = |new: &Kept| {
                let [a, b, c] = [0, 1, 2].map(|at| chosen[at].point.at - new.point.at);
                let length = |a: Vector| (a.x * a.x + a.y * a.y).square_root();
                let areas = [a.cross(b).z, b.cross(c).z, c.cross(a).z];
                match len {
                    _ if chosen[..len].iter().any(|old| old.point.id == new.point.id) => 0.0,
                    1 => length(a),
                    2 => areas[0].abs() / length(a - b),
                    _ => {
                        let whole = areas[0].abs() + areas[1].abs() + areas[2].abs();
                        (whole - (areas[0] + areas[1] + areas[2]).abs()) / length(a - b)
                    }
                }
            };
            let gains = kept.each_ref().map(gain);
            let best = highest(gains.into_iter());
            if gains[best] <= 4.0 * self.tolerance {
                break;
            }
            (chosen[len], len) = (kept[best], len + 1);
        }
        for (written, Kept { point, primitive, .. }) in
            manifold.points.iter_mut().zip(&chosen[..len])
        {
            *written = ManifoldPoint {
                point: (patch.origin + patch.frame.times(point.at)).to_result(),
                depth: point.depth as f32 + 0.0,
                id: mix(point.id, [manifold.instance, manifold.part]),
                primitive: *primitive,
            };
        }
        manifold.len = len as u8;
    }
}

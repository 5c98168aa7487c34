//! All that lies near a character, from one query.
//!
//! The distance between two convex things is a convex function of where one of them is, so it never
//! falls below its tangent plane. A step that stays in front of a contact's plane therefore misses its
//! primitive, and most of a move needs no sweep.

use super::hit::{gap_of, is_before, is_triangle};
use super::shape::Shape;
use super::world::World;
use crate::contact::{Vector, ZERO, widen};
use crate::search::{Callback, Flow, Hit, SLIDING};
use hitscan_kernels::Real;

const MAX_CONTACTS: usize = 16;

/// The nearest contacts of a shape at `center`, deepest first.
pub(super) struct Nearby {
    center: Vector,
    /// Every primitive whose gap is less than this is listed.
    pub(super) reach: f64,
    hits: [Hit; MAX_CONTACTS],
    len: usize,
}

/// What the gathered contacts prove about a step, without a sweep.
pub(super) enum Prediction<'a> {
    Clear,
    /// The shape already touches this contact, and the step leads into it.
    Blocked(&'a Hit),
    Unknown,
}

impl Nearby {
    /// Empty, with a reach that proves no step clear.
    pub(super) fn new() -> Nearby {
        let hits = [Hit::default(); MAX_CONTACTS];
        Nearby { center: ZERO, reach: f64::NEG_INFINITY, hits, len: 0 }
    }

    pub(super) fn gather(&mut self, world: &World, shape: &Shape, center: Vector, reach: f64) {
        let (hits, mut len) = (&mut self.hits, 0);
        let keep = |hit: &Hit| {
            if world.rank(hit).is_some() {
                let mut place = len;
                while place > 0 && is_before(hit, &hits[place - 1]) {
                    place -= 1;
                }
                if place < MAX_CONTACTS {
                    len = (len + 1).min(MAX_CONTACTS);
                    hits.copy_within(place..len - 1, place + 1);
                    hits[place] = *hit;
                }
            }
            if len == MAX_CONTACTS { Flow::Clip(hits[len - 1].t) } else { Flow::Continue }
        };
        world.near(shape, center, reach as f32, &mut Callback::new(keep));
        let reach = if len == MAX_CONTACTS { gap_of(&self.hits[len - 1]) } else { reach };
        (self.center, self.reach, self.len) = (center, reach, len);
    }

    pub(super) fn hits(&self) -> &[Hit] {
        &self.hits[..self.len]
    }

    /// The contacts whose gap is no more than `gap`.
    pub(super) fn within(&self, gap: f64) -> impl Iterator<Item = &Hit> + Clone {
        self.hits().iter().take_while(move |hit| gap_of(hit) <= gap)
    }

    /// The depth of the deepest contact, or zero.
    pub(super) fn depth(&self) -> f64 {
        self.hits().first().map_or(0.0, |hit| hit.depth.into())
    }

    /// Tests a step of `shape` from `from` against the contacts' planes. A gap up to `tolerance` counts
    /// as contact, and a penetration up to `slack` is ignored.
    pub(super) fn predict(
        &self,
        shape: &Shape,
        from: Vector,
        step: Vector,
        [tolerance, slack]: [f64; 2],
    ) -> Prediction<'_> {
        let (offset, sliding) = (from - self.center, step.length() * SLIDING);
        let farthest = offset.length_squared().larger((offset + step).length_squared());
        let mut is_clear = self.reach > 0.0 && farthest < self.reach * self.reach;
        let mut blocker: Option<(f64, &Hit)> = None;
        let misses = |normal: Vector, gap: f64, clearance: f64| {
            let (start, change) = (gap + normal.dot(offset), normal.dot(step));
            start >= -slack && (change >= -sliding || start + change >= clearance)
        };
        for hit in self.hits() {
            let (normal, gap) = (widen(hit.normal), gap_of(hit));
            if hit.hollow {
                return Prediction::Unknown;
            }
            // A triangle also lies within its face's plane. That rules out the other triangles of a
            // flat floor, whose contact normals lean.
            let misses_face = || {
                let face = widen(hit.face_normal);
                let height = face.dot(self.center - widen(hit.point));
                let face = if height < 0.0 { -face } else { face };
                misses(face, height.abs() - shape.reach(face), slack)
            };
            if misses(normal, gap, 0.0) || is_triangle(hit) && misses_face() {
                continue;
            }
            is_clear = false;
            let change = normal.dot(step);
            if offset == ZERO
                && gap <= tolerance
                && change < blocker.map_or(-sliding, |(most, _)| most)
                && !self
                    .within(tolerance + slack)
                    .any(|other| is_seam(hit, other, tolerance + slack))
            {
                blocker = Some((change, hit));
            }
        }
        match blocker {
            Some((_, hit)) => Prediction::Blocked(hit),
            None if is_clear => Prediction::Clear,
            None => Prediction::Unknown,
        }
    }
}

/// Whether `hit` may be an inner edge of the surface that `other` is on: it has another normal, but does
/// not stand out of that surface by more than `slack`.
pub(super) fn is_seam(hit: &Hit, other: &Hit, slack: f64) -> bool {
    let normal = widen(other.normal);
    (widen(hit.normal) - normal).largest_magnitude() > SLIDING
        && normal.dot(widen(hit.point) - widen(other.point)) <= slack
}

//! The half-spaces that a move has run into, and the best step that they allow.
//!
//! The step is the one nearest to the goal, so it never turns back against the motion, and in a
//! crease or a corner it comes to rest instead of bouncing from one side to the other.

use crate::contact::{Vector, ZERO};
use crate::search::SLIDING;

/// The most planes at once.
const MAX_PLANES: usize = 24;

/// The steps whose component along the unit vector `normal` is at least `least`. `kind` is the caller's
/// tag.
#[derive(Clone, Copy, Default)]
pub(super) struct Plane<K> {
    pub(super) normal: Vector,
    pub(super) least: f64,
    pub(super) kind: K,
}

impl<K> Plane<K> {
    /// How much farther along the normal a step has to go.
    pub(super) fn shortfall(&self, step: Vector) -> f64 {
        self.least - self.normal.dot(step)
    }

    /// A step that a sweep would take for sliding is allowed, or rounding would make a crease of
    /// two planes that are parallel.
    fn forbids(&self, step: Vector) -> bool {
        let shortfall = self.shortfall(step);
        shortfall > 0.0 && shortfall > step.length() * (SLIDING / 2.0)
    }
}

/// A short list of planes.
#[derive(Default)]
pub(super) struct Planes<K> {
    planes: [Plane<K>; MAX_PLANES],
    len: usize,
}

impl<K: Copy> Planes<K> {
    /// Adds a plane, if there is room.
    pub(super) fn push(&mut self, normal: Vector, least: f64, kind: K) {
        if let Some(place) = self.planes.get_mut(self.len) {
            (*place, self.len) = (Plane { normal, least, kind }, self.len + 1);
        }
    }

    pub(super) fn all(&self) -> &[Plane<K>] {
        &self.planes[..self.len]
    }

    pub(super) fn all_mut(&mut self) -> &mut [Plane<K>] {
        &mut self.planes[..self.len]
    }

    /// The allowed step nearest to `goal`, or `None` if there is none.
    pub(super) fn nearest(&self, goal: Vector) -> Option<Vector> {
        self.nearest_with(goal, &|plane| Some(plane.least))
    }

    /// The same, with each plane moved to where `least` says, or else left out.
    ///
    /// If the best step so far breaks the next plane, the new best lies on that plane, which leaves
    /// the same problem with one dimension fewer (Seidel's method).
    pub(super) fn nearest_with(
        &self,
        goal: Vector,
        least: &dyn Fn(&Plane<K>) -> Option<f64>,
    ) -> Option<Vector> {
        let before = |end: usize| {
            let planes = self.planes[..end].iter().enumerate();
            planes.filter_map(|(i, plane)| Some((i, Plane { least: least(plane)?, ..*plane })))
        };
        let mut step = goal;
        for (i, first) in before(self.len) {
            if !first.forbids(step) {
                continue;
            }
            let on_first = goal + first.normal * first.shortfall(goal);
            step = on_first;
            for (j, second) in before(i) {
                if !second.forbids(step) {
                    continue;
                }
                let crease = first.normal.cross(second.normal);
                step = towards(&second, on_first, crease.cross(first.normal))?;
                for (_, third) in before(j) {
                    if third.forbids(step) {
                        step = towards(&third, step, crease.normalized().unwrap_or(ZERO))?;
                    }
                }
                if before(j).any(|(_, third)| {
                    third.shortfall(step) > goal.length().max(step.length()) * SLIDING
                }) {
                    return None;
                }
            }
        }
        Some(step)
    }
}

/// Where the line from `from` along `direction` meets a plane, unless they are all but parallel.
fn towards<K>(plane: &Plane<K>, from: Vector, direction: Vector) -> Option<Vector> {
    let closing = plane.normal.dot(direction);
    (closing.abs() > SLIDING * SLIDING)
        .then(|| from + direction * (plane.shortfall(from) / closing))
}

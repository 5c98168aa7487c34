//! Sorts the contacts of a shape into manifolds, deepest first.
//!
//! The deepest contact that has no manifold yet starts one. That takes in each piece which has nearly the
//! same normal, or which lies wholly behind its plane: the shape cannot reach such a piece without
//! crossing the plane, so it needs no normal of its own. That alone removes most ghosts.
//!
//! Each manifold takes a pass over what is left, and every choice is the best in a total order. So the
//! answer does not depend on the tree, nor on whether the pieces fit in the cache.

use super::clip::{Patch, Point};
use super::ghost::{Surroundings, Verdict};
use super::manifold::{Manifold, tell_apart};
use super::reduce::Extremes;
use super::touch::{Touch, World, for_each_touch, height, rounding, widen};
use crate::contact::{Core, Polytope, Vector};
use crate::search::Written;

/// The cosine of 3°. Normals that are nearer than that share a manifold.
const ALIKE: f64 = 0.998_63;

/// How many triangles are kept from one pass to the next. With more, the collider is searched again.
const CACHED: usize = if cfg!(microcontroller) { 8 } else { 160 };

/// A contact, and its verdict once that has been needed.
#[derive(Clone, Copy)]
struct Candidate {
    touch: Touch,
    verdict: Option<Verdict>,
}

/// The contact that starts a manifold.
#[derive(Clone, Copy)]
struct Leader {
    touch: Touch,
    manifold: Manifold,
    /// Whether the normal is the contact's own.
    is_real: bool,
}

/// Writes the manifolds of `shape` that fit in `buffer`.
pub(crate) fn manifolds(
    world: World,
    shape: &Polytope,
    margin: f32,
    buffer: &mut [Manifold],
) -> Written {
    let mut search = Search { world, shape, margin, is_buried: false };
    let (written, is_touching) = search.run(buffer);
    // A shape that is deep among solids may touch nothing but seams, and must still be pushed somehow.
    search.is_buried = is_touching && written == Written::default();
    let written = if search.is_buried { search.run(buffer).0 } else { written };
    tell_apart(&mut buffer[..written.count]);
    written
}

struct Search<'a> {
    world: World<'a>,
    shape: &'a Polytope<'a>,
    margin: f32,
    /// Whether every contact counts as real.
    is_buried: bool,
}

impl Search<'_> {
    /// What was written, and whether anything touches at all.
    fn run(&self, buffer: &mut [Manifold]) -> (Written, bool) {
        let mut cache = [const { None::<(Candidate, [Vector; 3])> }; CACHED];
        let (mut count, mut cached, mut is_all_cached, mut is_touching) = (0, 0, false, false);
        let mut leader: Option<Leader> = None;
        loop {
            let mut pass = Pass::new(self, &buffer[..count]);
            if is_all_cached {
                for at in 0..core::mem::take(&mut cached) {
                    if let Some((mut candidate, corners)) = cache[at]
                        && pass.is_left_over(
                            &mut candidate,
                            &Polytope::triangle(corners),
                            count - 1,
                        )
                    {
                        (cache[cached], cached) = (Some((candidate, corners)), cached + 1);
                    }
                }
            } else {
                (cached, is_all_cached) = (0, true);
                for_each_touch(self.world, self.shape, self.margin, &mut |&touch, piece| {
                    is_touching |= touch.gap <= 0.0;
                    let mut candidate = Candidate { touch, verdict: None };
                    if !pass.is_left_over(&mut candidate, piece, 0) {
                        return;
                    }
                    if let (Core::Triangle(corners), Some(place)) =
                        (piece.core, cache.get_mut(cached))
                    {
                        (*place, cached) = (Some((candidate, corners)), cached + 1);
                    } else {
                        is_all_cached = false;
                        pass.consider(&mut candidate, piece);
                    }
                });
            }
            pass.consider_in_order(&mut cache[..cached]);

            let next = pass.next;
            if let (Some((patch, extremes)), Some(leader)) = (&mut pass.newest, &leader) {
                if leader.is_real {
                    self.add_own_point(&leader.touch, patch, extremes);
                }
                let mut manifold = leader.manifold;
                extremes.write(patch, &mut manifold);
                buffer[count - 1] = manifold;
            }
            match (next, buffer.get_mut(count)) {
                (Some(next), Some(place)) => {
                    (*place, leader, count) = (next.manifold, Some(next), count + 1)
                }
                _ => return (Written { count, more: next.is_some() }, is_touching),
            }
        }
    }

    /// Where no faces lie over each other, as between two corners, the contact's own point serves.
    fn add_own_point(&self, touch: &Touch, patch: &Patch, extremes: &mut Extremes) {
        let depth = -f64::from(touch.gap);
        let tolerance = rounding(self.shape) + depth.abs() / 64.0;
        if extremes.depth() < depth - tolerance {
            let at = patch.to_local(widen(touch.point));
            extremes
                .add(&Point { at, depth, is_corner: false, id: patch.plain_id() }, touch.primitive);
        }
    }

    /// Shows `visit` the points over one piece that are within the margin.
    fn points(
        &self,
        patch: &Patch,
        touch: &Touch,
        piece: &Polytope,
        visit: &mut dyn FnMut(&Point),
    ) {
        let tolerance = rounding(piece) / 8.0;
        // The far side of a thin shape may lie behind a piece that it does not touch.
        let deepest = if touch.gap > 0.0 { tolerance } else { f64::INFINITY };
        patch.clip(piece, touch.name, &mut |point| {
            if (-f64::from(self.margin) - tolerance..=deepest).contains(&point.depth) {
                visit(point);
            }
        });
    }

    fn verdict(&self, candidate: &mut Candidate, piece: &Polytope) -> Verdict {
        let (world, shape, touch) = (self.world, self.shape, &candidate.touch);
        *candidate.verdict.get_or_insert_with(|| match self.is_buried {
            true => Verdict::Real(touch.normal),
            false => Surroundings { world, shape, touch, piece }.verdict(),
        })
    }

    #[inline]
    fn is_behind(&self, piece: &Polytope, manifold: &Manifold) -> bool {
        height(piece, widen(manifold.normal), self.shape.origin)
            <= f64::from(manifold.height) + rounding(piece) + rounding(self.shape)
    }

    /// Whether a contact belongs to `manifold`.
    #[inline]
    fn belongs(&self, candidate: &mut Candidate, piece: &Polytope, manifold: &Manifold) -> bool {
        let normal = widen(manifold.normal);
        let is_alike = |other: Vector| other.dot(normal) >= ALIKE;
        candidate.touch.body == [manifold.instance, manifold.part]
            && (is_alike(widen(candidate.touch.normal))
                || self.is_behind(piece, manifold)
                || piece.face_towards(normal).is_some_and(|(_, face)| is_alike(face))
                    && matches!(self.verdict(candidate, piece), Verdict::Ghost(face) if is_alike(widen(face))))
    }
}

/// One pass: it collects the points of the newest manifold, and finds the contact to start the next.
struct Pass<'a> {
    search: &'a Search<'a>,
    manifolds: &'a [Manifold],
    newest: Option<(Patch<'a>, Extremes)>,
    next: Option<Leader>,
}

impl<'a> Pass<'a> {
    fn new(search: &'a Search<'a>, manifolds: &'a [Manifold]) -> Self {
        let newest = manifolds.last().map(|newest| {
            (Patch::new(search.shape, widen(newest.normal)), Extremes::new(rounding(search.shape)))
        });
        Pass { search, manifolds, newest, next: None }
    }

    /// Whether a contact belongs to none of the manifolds `from` one on. If it belongs to the newest, that gets its points.
    fn is_left_over(&mut self, candidate: &mut Candidate, piece: &Polytope, from: usize) -> bool {
        let (search, manifolds) = (self.search, self.manifolds);
        let owner =
            (from..manifolds.len()).find(|&at| search.belongs(candidate, piece, &manifolds[at]));
        if let Some((patch, extremes)) = &mut self.newest
            && owner == Some(manifolds.len() - 1)
        {
            let touch = &candidate.touch;
            search.points(patch, touch, piece, &mut |point| extremes.add(point, touch.primitive));
        }
        owner.is_none()
    }

    /// Takes a contact to start the next manifold, if it is the deepest so far that can.
    fn consider(&mut self, candidate: &mut Candidate, piece: &Polytope) {
        let (search, touch) = (self.search, candidate.touch);
        if self.next.is_some_and(|next| next.touch.order(&touch).is_le()) {
            return;
        }
        // Behind the plane of another instance or part, it needs a manifold, but no other normal.
        let verdict = match self.manifolds.iter().find(|other| search.is_behind(piece, other)) {
            Some(other) => Verdict::Ghost(other.normal),
            None => search.verdict(candidate, piece),
        };
        let (Verdict::Real(normal) | Verdict::Ghost(normal)) = verdict else { return };
        let is_real = matches!(verdict, Verdict::Real(_));
        let mut has_points = is_real;
        if !is_real {
            search.points(&Patch::new(search.shape, widen(normal)), &touch, piece, &mut |_| {
                has_points = true
            });
        }
        if has_points {
            let (height, [instance, part]) =
                (height(piece, widen(normal), search.shape.origin) as f32, touch.body);
            let manifold = Manifold { normal, instance, part, height, ..Manifold::default() };
            self.next = Some(Leader { touch, manifold, is_real });
        }
    }

    /// Considers the cached contacts, deepest first, which spares most of them a verdict.
    fn consider_in_order(&mut self, cache: &mut [Option<(Candidate, [Vector; 3])>]) {
        let mut last: Option<Touch> = None;
        loop {
            let rest = cache.iter_mut().flatten();
            let rest =
                rest.filter(|(other, _)| last.is_none_or(|last| last.order(&other.touch).is_lt()));
            let Some((candidate, corners)) = rest.min_by(|a, b| a.0.touch.order(&b.0.touch)) else {
                return;
            };
            self.consider(candidate, &Polytope::triangle(*corners));
            if self.next.is_some_and(|next| next.touch.order(&candidate.touch).is_le()) {
                return;
            }
            last = Some(candidate.touch);
        }
    }
}

//! Sorts the pieces near a shape into manifolds.
//!
//! The deepest contact that has no manifold yet starts one. That takes in each piece whose face has
//! nearly the same normal, or which lies wholly behind its plane: the shape cannot reach such a piece
//! without crossing the plane, so it needs no normal of its own, and no exact test. That alone removes
//! most ghosts.
//!
//! Each manifold takes a pass over what is left, and every choice is the best in a total order, among
//! pieces that truly touch. So the answer depends neither on the tree and the backend, nor on whether
//! the pieces fit in the cache.

use super::candidate::{Candidate, PieceContact, QueryShape, Rank};
use super::clip::Patch;
use super::ghost::{ContactNormal, GhostTest};
use super::manifold::{Manifold, arrange};
use super::piece::{ConvexPiece, World, for_each_piece};
use super::reduce::Extremes;
use crate::contact::{Polytope, Vector, widen};
use crate::search::Written;
use hitscan_kernels::{Real, Vec3};

/// The cosine of 3°. Faces whose normals are nearer than that share a manifold.
const SAME_NORMAL_COSINE: f32 = 0.998_63;

/// A shape is at rest on a surface if it has sunk in by no more than this fraction of its size.
const RESTING: f64 = 1.0 / 32.0;

/// How many triangles are kept from one pass to the next. With more, the collider is searched again.
const CACHED: usize = if cfg!(microcontroller) { 8 } else { 128 };

type Cached = Option<(Candidate, [Vector; 3])>;

/// The contact that starts a manifold.
#[derive(Clone, Copy)]
struct Seed {
    rank: Rank,
    /// The new manifold, which has no points yet.
    manifold: Manifold,
    /// The contact itself, if the normal is its own.
    contact: Option<PieceContact>,
}

/// Writes the manifolds of `shape` that fit in `buffer`. Neighbours are sought in `unculled`, which is
/// `world` with its back faces.
pub(crate) fn manifolds(
    [world, unculled]: [World; 2],
    shape: &Polytope,
    margin: f32,
    buffer: &mut [Manifold],
) -> Written {
    let query = QueryShape::new(shape, margin);
    let mut search = Search { world, unculled, query, is_buried: false };
    let (written, is_near) = if margin >= 0.0 { search.run(buffer) } else { Default::default() };
    // A shape that is deep among solids may touch nothing but seams, and must still be pushed somehow.
    search.is_buried = is_near && written == Written::default();
    let written = if search.is_buried { search.run(buffer).0 } else { written };
    arrange(&mut buffer[..written.count]);
    written
}

struct Search<'a> {
    world: World<'a>,
    unculled: World<'a>,
    query: QueryShape<'a>,
    /// Whether every contact counts as real.
    is_buried: bool,
}

impl Search<'_> {
    /// What was written, and whether anything is within the margin at all.
    fn run(&self, buffer: &mut [Manifold]) -> (Written, bool) {
        // A repeated constant would be copied whole into every place.
        let cache: &mut [Cached; CACHED] = &mut core::array::from_fn(|_| None);
        let mut pass = Pass {
            search: self,
            manifolds: &[],
            points: None,
            last: None,
            next: None,
            is_near: false,
        };
        let mut cached = pass.search_collider(cache);
        let (mut next, is_near, mut count) = (pass.next, pass.is_near, 0);
        while let Some(Seed { rank, mut manifold, contact }) = next
            && count < buffer.len()
        {
            buffer[count] = manifold;
            let patch = &Patch::new(&self.query, widen(manifold.normal));
            let mut extremes = Extremes::new(patch);
            let (manifolds, points, last) = (&buffer[..=count], Some(&mut extremes), Some(rank));
            let mut pass = Pass { search: self, manifolds, points, last, next: None, is_near };
            cached = match cached {
                Some(len) => Some(pass.search_cache(&mut cache[..len])),
                None => pass.search_collider(cache),
            };
            next = pass.next;
            contact.inspect(|contact| extremes.include(contact, rank.1.primitive));
            extremes.write(&mut manifold);
            (buffer[count], count) = (manifold, count + 1);
        }
        (Written { count, more: next.is_some() }, is_near)
    }

    /// Whether a piece is behind the plane of `manifold`. The plane is raised by any depth beyond what
    /// is usual at rest, so a deep shape ignores low bumps: it must first be pushed out along that
    /// normal.
    #[inline]
    fn is_behind(&self, candidate: &Candidate, piece: ConvexPiece, manifold: &Manifold) -> bool {
        let shape = self.query.shape;
        let excess = (f64::from(manifold.depth) - shape.size() * RESTING).larger(0.0);
        piece.height(widen(manifold.normal), shape.origin)
            <= f64::from(manifold.height) + f64::from(candidate.rounding) + excess
    }

    #[inline]
    fn belongs(&self, candidate: &Candidate, piece: ConvexPiece, manifold: &Manifold) -> bool {
        // A face that is much deeper is on another level, as the top of a kerb is.
        let deepest = 2.0 * manifold.depth.larger(0.0) + candidate.rounding;
        candidate.id.body == [manifold.instance, manifold.part]
            && (is_same_normal(candidate.face, manifold.normal) && -candidate.face_gap <= deepest
                || self.is_behind(candidate, piece, manifold))
    }
}

#[inline]
fn is_same_normal(first: [f32; 3], second: [f32; 3]) -> bool {
    Vec3::from(first).dot(second.into()) >= SAME_NORMAL_COSINE
}

/// One pass: it collects the points of the newest manifold, and finds the contact to start the next.
struct Pass<'p, 'a> {
    search: &'p Search<'a>,
    manifolds: &'p [Manifold],
    points: Option<&'p mut Extremes<'a>>,
    /// The contact that started the newest. No contact that ranks before it can start another.
    last: Option<Rank>,
    next: Option<Seed>,
    is_near: bool,
}

impl Pass<'_, '_> {
    /// Returns how many pieces are left over, if they are all in the cache.
    fn search_collider(&mut self, cache: &mut [Cached]) -> Option<usize> {
        let Search { world, query, .. } = self.search;
        let (mut len, mut is_all_cached) = (0, true);
        let reach = (query.margin + 4.0 * query.slack) as f32;
        for_each_piece(*world, query.shape, reach, &mut |id, piece| {
            let mut candidate = Candidate::new(query, id, piece);
            if !self.is_left_over(&mut candidate, piece, 0) {
                return;
            }
            candidate.tighten(query, piece);
            let ConvexPiece::Triangle(corners) = piece else {
                is_all_cached = false;
                return self.consider(&mut candidate, piece);
            };
            if len == cache.len() {
                self.consider_in_order(cache);
                (len, is_all_cached) = (0, false);
            }
            (cache[len], len) = (Some((candidate, *corners)), len + 1);
        });
        self.consider_in_order(&mut cache[..len]);
        is_all_cached.then_some(len)
    }

    /// Returns how many pieces are still left over, and moves them to the front.
    fn search_cache(&mut self, cache: &mut [Cached]) -> usize {
        let (newest, mut len, mut at) = (self.manifolds.len() - 1, cache.len(), 0);
        while let Some(Some((candidate, corners))) = cache[..len].get_mut(at) {
            if self.is_left_over(candidate, ConvexPiece::Triangle(corners), newest) {
                at += 1;
            } else {
                len -= 1;
                cache[at] = cache[len];
            }
        }
        self.consider_in_order(&mut cache[..len]);
        len
    }

    /// Whether a piece belongs to none of the manifolds `from` one on. If it belongs to the newest, that
    /// gets its points.
    #[inline]
    fn is_left_over(&mut self, candidate: &mut Candidate, piece: ConvexPiece, from: usize) -> bool {
        let (search, id) = (self.search, candidate.id);
        let mut manifolds = self.manifolds[from..].iter();
        if !manifolds.any(|manifold| search.belongs(candidate, piece, manifold)) {
            return true;
        }
        if let (0, Some(extremes)) = (manifolds.len(), &mut self.points) {
            let (query, mut touches) = (&search.query, None);
            extremes.patch.clip(piece, id.hash, &mut |point| {
                // A point that is any deeper may be on a piece that the shape has passed by.
                let is_near = point.depth <= query.margin + query.slack;
                let test = || {
                    query.holds_corner_of(piece) || candidate.exact_contact(query, piece).is_some()
                };
                extremes.add(point, id.primitive, || is_near || *touches.get_or_insert_with(test));
            });
        }
        false
    }

    #[inline]
    fn is_outranked(&self, candidate: &Candidate) -> bool {
        self.next.as_ref().is_some_and(|next| next.rank <= candidate.rank())
    }

    /// Considers cached pieces deepest first, which spares most of them any test.
    fn consider_in_order(&mut self, cache: &mut [Cached]) {
        loop {
            let rest = cache.iter_mut().flatten().filter(|(candidate, _)| !candidate.is_considered);
            let first = rest.reduce(|a, b| if b.0.rank() < a.0.rank() { b } else { a });
            let Some((candidate, corners)) = first.filter(|(it, _)| !self.is_outranked(it)) else {
                return;
            };
            let (piece, bound) = (ConvexPiece::Triangle(corners), candidate.gap);
            // If the test lowers its rank, it waits its turn again.
            if candidate.exact_contact(&self.search.query, piece).is_none()
                || candidate.gap == bound
            {
                self.consider(candidate, piece);
            }
        }
    }

    /// Takes a piece to start the next manifold, if it is the deepest so far that can.
    fn consider(&mut self, candidate: &mut Candidate, piece: ConvexPiece) {
        candidate.is_considered = true;
        if !self.is_outranked(candidate)
            && let Some(contact) = candidate.exact_contact(&self.search.query, piece)
            && !self.is_outranked(candidate)
            && self.last.is_none_or(|last| last < candidate.rank())
        {
            self.is_near = true;
            self.next = self.seed(candidate, piece, contact).or(self.next);
        }
    }

    /// The manifold that a contact would start.
    fn seed(
        &self,
        candidate: &Candidate,
        piece: ConvexPiece,
        contact: PieceContact,
    ) -> Option<Seed> {
        let (search @ Search { query, .. }, [instance, part]) = (self.search, candidate.id.body);
        // Behind the plane of another instance or part, it needs a manifold, but no other normal.
        let plane = self.manifolds.iter().find(|other| search.is_behind(candidate, piece, other));
        let choice = match plane {
            Some(other) => ContactNormal::Ghost(other.normal),
            None if search.is_buried => ContactNormal::Real(contact.normal),
            None => {
                GhostTest { world: search.unculled, query, contact: &contact, piece }.classify()
            }
        };
        let (normal, depth, contact) = match choice {
            ContactNormal::Real(normal) => (normal, -contact.gap, Some(contact)),
            ContactNormal::Ghost(normal) => {
                match self.ghost_depth(candidate, piece, normal, contact) {
                    Some(depth) => (normal, depth, None),
                    None if self.manifolds.is_empty() => {
                        let contact = query.piercing(piece)?;
                        (contact.normal, -contact.gap, Some(contact))
                    }
                    None => return None,
                }
            }
            ContactNormal::Hidden => return None,
        };
        let (height, depth) = match plane {
            Some(other) => (other.height, other.depth),
            None => (piece.height(widen(normal), query.shape.origin) as f32, depth),
        };
        let manifold = Manifold { normal, instance, part, height, depth, ..Manifold::default() };
        Some(Seed { rank: candidate.rank(), manifold, contact })
    }

    /// The depth of a ghost contact along its new normal, or `None` if it should start no manifold.
    fn ghost_depth(
        &self,
        candidate: &Candidate,
        piece: ConvexPiece,
        normal: [f32; 3],
        contact: PieceContact,
    ) -> Option<f32> {
        let (query, Candidate { id, rounding, .. }) = (&self.search.query, candidate);
        let mut of_body = self.manifolds.iter().filter(|it| [it.instance, it.part] == id.body);
        if of_body.any(|other| is_same_normal(other.normal, normal)) {
            return None;
        }
        let mut depth = f32::NEG_INFINITY;
        let patch = Patch::new(query, widen(normal));
        patch.clip(piece, id.hash, &mut |point| depth = depth.larger(point.depth as f32));
        // Along its own normal the contact is no deeper than the earlier ones, so the new normal must
        // not make it much deeper than they are.
        let deepest = match self.manifolds.first() {
            _ if contact.gap > *rounding => *rounding,
            Some(first) => 2.0 * first.depth.larger(0.0) + (query.shape.size() * RESTING) as f32,
            None => f32::INFINITY,
        };
        (depth > f32::NEG_INFINITY && depth <= deepest + rounding).then_some(depth)
    }
}

//! From two bodies to pairs of their pieces, and from those to pairs of primitives.
//!
//! Nothing here decides an answer. It only leaves out pairs that the exact tests would turn away.

use super::pair::Candidate;
use super::placed::Body;
use crate::contact::{PairPrimitive, Vector};
use crate::geometry::Affine;
use crate::search::{Contents, DONE, Piece};
use crate::tree::{Measure, PairBoxes, PairVisitor, Spans, Stats, Subtree, walk_pair};
use core::cell::Cell;
use core::hint::select_unpredictable;
use hitscan_kernels::{Backend, Block, Job, Vec3};

/// What a query does with the pairs that a walk finds.
pub(super) trait PairTest {
    /// The greatest `t` still wanted, which only ever falls. Below zero, the walk ends.
    fn limit(&self) -> f32;

    /// Whether to ask [`wants`](Self::wants), until the next test.
    fn filters_subtrees(&self) -> bool {
        false
    }

    /// Whether to go on into two subtrees that are within the limit.
    fn wants(&mut self, _pieces: [&Piece; 2], _subtrees: &[Subtree; 2]) -> bool {
        true
    }

    /// Tests two primitives. If they are the best so far, it may give the normal between them.
    fn test(&mut self, candidates: [&Candidate; 2]) -> Option<Vector>;
}

/// Shows `visit` each pair of pieces that may be within `limit`, if every gap is less by `slack`.
pub(super) fn for_each_piece_pair(
    [a, b]: [&Body; 2],
    (measure, slack): (Measure, f32),
    limit: &Cell<f32>,
    visit: &dyn Fn([&Piece; 2]),
) {
    let against_b = |own: &Piece| for_each_piece_near(own, b, (measure, slack), limit, visit);
    a.pieces_near((b.bounds, &b.frame), (measure, slack + b.slack), &|| limit.get(), &against_b);
}

/// The same for one piece and a body. If `own` is a [bare box](Contents::BoundsOnly), nothing is visited,
/// and the result is whether any leaf of the body is within `limit` of it.
pub(super) fn for_each_piece_near(
    own: &Piece,
    body: &Body,
    (measure, slack): (Measure, f32),
    limit: &Cell<f32>,
    visit: &dyn Fn([&Piece; 2]),
) -> bool {
    let (is_bounds_only, is_near) =
        (|piece: &Piece| matches!(piece.contents, Contents::BoundsOnly), Cell::new(false));
    let visit = |other: &Piece| {
        let mut any = AnyLeafPair(limit.get());
        if is_bounds_only(own) || is_bounds_only(other) {
            Walk::at_start([own, other], measure, slack, &mut any);
        } else {
            visit([own, other]);
        }
        is_near.set(is_near.get() || any.0 == DONE && !is_bounds_only(other));
        any.0 == DONE
    };
    let limit = || if is_near.get() { DONE } else { limit.get() };
    body.pieces_near(
        (own.tree.root.bounds, own.to_world),
        (measure.swapped(), slack + own.slack),
        &limit,
        &visit,
    );
    is_near.get()
}

/// Ends at the first two leaves that are within its limit.
struct AnyLeafPair(f32);

impl PairTest for AnyLeafPair {
    fn limit(&self) -> f32 {
        self.0
    }

    fn filters_subtrees(&self) -> bool {
        true
    }

    fn wants(&mut self, _: [&Piece; 2], [a, b]: &[Subtree; 2]) -> bool {
        if a.child.is_leaf() && b.child.is_leaf() {
            self.0 = DONE;
        }
        self.0 != DONE
    }

    fn test(&mut self, _: [&Candidate; 2]) -> Option<Vector> {
        None
    }
}

/// The walk of two pieces, which is compiled once for each backend.
pub(super) struct Walk<'a> {
    pieces: [&'a Piece<'a>; 2],
    boxes: PairBoxes,
    test: &'a mut dyn PairTest,
    /// The test's limit in the measure of `boxes`.
    distance: f32,
    filters_subtrees: bool,
    /// The next separating axis for `boxes`. It waits until these two leaves are done, since their
    /// spans are along the old one.
    normal: Option<Vector>,
}

impl<'a> Walk<'a> {
    /// Gives `test` the pairs of primitives that may be within its limit.
    pub fn at_start(
        pieces: [&'a Piece<'a>; 2],
        measure: Measure,
        slack: f32,
        test: &'a mut dyn PairTest,
    ) {
        Self::in_frames(pieces, pieces.map(|piece| piece.to_world), measure, slack, test);
    }

    /// The same with the pieces placed by `frames`.
    pub fn in_frames(
        pieces @ [a, b]: [&'a Piece<'a>; 2],
        frames: [&Affine; 2],
        measure: Measure,
        slack: f32,
        test: &'a mut dyn PairTest,
    ) {
        let mut boxes = PairBoxes::new(frames, measure, slack + a.slack + b.slack);
        if let Measure::Gap = measure {
            let center = |side: usize| {
                frames[side].point(Vec3::from(pieces[side].tree.root.bounds.center()).widen())
            };
            boxes.aim((center(0) - center(1)).normalized().unwrap_or(Vec3::new(0.0, 0.0, 1.0)));
        }
        let walk =
            &mut Walk { pieces, boxes, test, distance: 0.0, filters_subtrees: false, normal: None };
        walk.update();
        walk.dispatch(a.options.isa);
    }

    fn update(&mut self) {
        (self.distance, self.filters_subtrees) =
            (self.boxes.distance(self.test.limit()), self.test.filters_subtrees());
    }

    /// Up to eight of a leaf's primitives from the one at `first` on, and how many it has from there.
    #[cfg_attr(optimized, inline(always))]
    fn load<'r, B: Backend>(
        &self,
        backend: B,
        side: usize,
        (leaf, first): (&Subtree, usize),
        buffer: &'r mut Block,
        spans: &mut Spans,
    ) -> (Run<'r>, usize)
    where
        'a: 'r,
    {
        let Contents::Triangles(triangles) = self.pieces[side].contents else {
            self.boxes.box_spans(side, &leaf.bounds, spans);
            return (Run::Solid(leaf.child.value()), 1);
        };
        let (block, left) = triangles.run(leaf.child.value(), first, buffer);
        self.boxes.spans(backend, side, block, &leaf.bounds, spans);
        (Run::Triangles(block), left)
    }

    /// Tests some pairs of two runs, the nearest first. Pair 8 i + j is lane i of the first and j of the second.
    #[inline(never)]
    fn test_lanes(&mut self, [own, other]: [Run; 2], mut pairs: u64, distances: &[[f32; 8]; 8]) {
        while pairs != 0 {
            let distance = |pair: u32| distances.as_flattened()[pair as usize % 64];
            let (mut nearest, mut rest) = (pairs.trailing_zeros(), pairs);
            while rest != 0 && distance(nearest) > 0.0 {
                let pair = rest.trailing_zeros();
                nearest = select_unpredictable(distance(pair) < distance(nearest), pair, nearest);
                rest &= rest - 1;
            }
            if distance(nearest) > self.distance {
                return;
            }
            pairs &= !(1 << nearest);
            if let Some(a) = &own.candidate(self.pieces[0], nearest as usize / 8)
                && let Some(b) = &other.candidate(self.pieces[1], nearest as usize % 8)
            {
                Stats(a.piece.options.counters).primitives(1);
                self.normal = self.test.test([a, b]).or(self.normal);
                self.update();
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Run<'a> {
    Triangles(&'a Block),
    Solid(u32),
}

impl Run<'_> {
    #[cfg_attr(for_speed, inline(always))]
    fn candidate<'a>(self, piece: &'a Piece<'a>, lane: usize) -> Option<Candidate<'a>> {
        match (self, piece.contents) {
            (Run::Triangles(block), Contents::Triangles(triangles)) => {
                let (id, [a, b, c]) = (block.ids[lane % Block::LANES], block.triangle(lane));
                let corners = [Vec3::from(a).widen(), Vec3::from(b).widen(), Vec3::from(c).widen()];
                let is_met = triangles.admits(id, piece.options.mask);
                is_met.then_some(Candidate {
                    piece,
                    id,
                    primitive: PairPrimitive::Triangle(corners, false),
                })
            }
            (Run::Solid(id), Contents::Solids(solids)) => {
                Some(Candidate { piece, id, primitive: solids.primitive(id, piece.options.mask)? })
            }
            _ => None,
        }
    }
}

impl Job for &mut Walk<'_> {
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) {
        let [a, b] = self.pieces;
        let (buffers, spans, distances) =
            ([Block::ZERO; 2], Default::default(), Default::default());
        let visitor = &mut Visitor { walk: self, buffers, spans, distances };
        walk_pair(backend, &[a.tree, b.tree], Stats(a.options.counters), visitor);
    }
}

/// A walk, with room for two leaves.
struct Visitor<'w, 'a> {
    walk: &'w mut Walk<'a>,
    buffers: [Block; 2],
    spans: [Spans; 2],
    distances: [[f32; 8]; 8],
}

impl PairVisitor for Visitor<'_, '_> {
    #[cfg_attr(optimized, inline(always))]
    fn boxes(&self) -> &PairBoxes {
        &self.walk.boxes
    }

    #[cfg_attr(optimized, inline(always))]
    fn distance(&self) -> f32 {
        self.walk.distance
    }

    #[cfg_attr(optimized, inline(always))]
    fn wants(&mut self, subtrees: &[Subtree; 2]) -> bool {
        let walk = &mut *self.walk;
        if !walk.filters_subtrees || walk.test.wants(walk.pieces, subtrees) {
            return true;
        }
        walk.update();
        false
    }

    #[cfg_attr(optimized, inline(always))]
    fn across<B: Backend>(
        &mut self,
        backend: B,
        side: usize,
        subtree: &Subtree,
    ) -> Option<[f32; 2]> {
        let boxes = &self.walk.boxes;
        match self.walk.pieces[side].contents {
            Contents::Triangles(triangles) if subtree.child.is_leaf() && boxes.is_aimed() => {
                let run = triangles.run(subtree.child.value(), 0, &mut self.buffers[side]);
                if run.1 > Block::LANES {
                    None
                } else {
                    Some(boxes.across(backend, side, run, &subtree.bounds))
                }
            }
            _ => None,
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn leaves<B: Backend>(&mut self, backend: B, [a, b]: &[Subtree; 2]) {
        if let (Some(own), Some(other)) = (self.across(backend, 0, a), self.across(backend, 1, b))
            && self.walk.boxes.are_apart([own, other], self.walk.distance)
        {
            return;
        }
        let Visitor { walk, buffers: [own_buffer, other_buffer], spans, distances } = self;
        let mut firsts = [0; 2];
        loop {
            let (own, own_left) = walk.load(backend, 0, (a, firsts[0]), own_buffer, &mut spans[0]);
            let (other, other_left) =
                walk.load(backend, 1, (b, firsts[1]), other_buffer, &mut spans[1]);
            let are_triangles = matches!((own, other), (Run::Triangles(_), Run::Triangles(_)));
            let (count, mut pairs) = (other_left.min(Block::LANES), 0);
            for (lane, distances) in distances.iter_mut().enumerate().take(own_left) {
                let near =
                    walk.boxes.near(backend, spans, (lane, count), are_triangles, walk.distance);
                pairs |= u64::from(near.slots) << (8 * lane);
                *distances = near.distances;
            }
            if pairs != 0 {
                walk.test_lanes([own, other], pairs, distances);
            }
            firsts = match [own_left > Block::LANES, other_left > Block::LANES] {
                [_, true] => [firsts[0], firsts[1] + Block::LANES],
                [true, _] => [firsts[0] + Block::LANES, 0],
                _ => break,
            };
        }
        if let Some(normal) = walk.normal.take() {
            walk.boxes.aim(normal);
        }
    }
}

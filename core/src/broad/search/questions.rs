//! The four things that a tree can be asked. Each starts a traversal, and settles its candidates.

use core::ops::ControlFlow::Continue;
use core::ops::Range;

use hitscan_kernels::Job;

use super::pairs::Trees;
use super::probes::{ProbeSearch, Probes};
use super::queues::unpack;
use super::{Flow, Plan, Traversal};
use crate::broad::ray::Beam;
use crate::broad::shape::touches;
use crate::broad::{Id, Ray64, TreeRef, Volume};

/// What a [`Query`](crate::broad::Query) asks. It cannot be implemented outside this crate.
pub trait Question: Copy {
    /// One result.
    type Item: Copy;

    /// Into how many pieces the work can be cut.
    #[doc(hidden)]
    fn parts(self) -> usize;

    /// Offers the candidates of some of those pieces, in order.
    #[doc(hidden)]
    fn answer(
        self,
        parts: Range<usize>,
        plan: &mut Plan,
        offer: &mut impl FnMut(Self::Item) -> Flow,
    ) -> Flow;
}

/// Offers the pairs of a batch that pass `touch`. The answers are gathered as bits first, since a
/// branch on each could not be predicted.
#[inline(always)]
fn settle(
    batch: &[u64],
    touch: impl Fn(usize, usize) -> bool,
    mut offer: impl FnMut(usize, usize) -> Flow,
) -> Flow {
    for pairs in batch.chunks(u64::BITS as usize) {
        let mut touching = 0u64;
        for &pair in pairs.iter().rev() {
            let (first, second) = unpack(pair);
            touching = 2 * touching + u64::from(touch(first, second));
        }
        while touching != 0 {
            let (first, second) = unpack(pairs[touching.trailing_zeros() as usize]);
            offer(first, second)?;
            touching &= touching - 1;
        }
    }
    Continue(())
}

/// The question of [`TreeRef::pairs`].
#[derive(Clone, Copy, Debug)]
pub struct Within<'a, V, I, N: Volume>(pub(in crate::broad) TreeRef<'a, V, I, N>);

impl<'a, V: Volume, I: Id, N: Volume> Within<'a, V, I, N> {
    fn trees(self) -> Trees<'a, N> {
        Trees { first: self.0.tiers(), second: self.0.tiers(), same: true }
    }
}

impl<V: Volume, I: Id, N: Volume> Question for Within<'_, V, I, N> {
    type Item = (I, I);

    fn parts(self) -> usize {
        self.trees().parts()
    }

    fn answer(
        self,
        parts: Range<usize>,
        plan: &mut Plan,
        offer: &mut impl FnMut((I, I)) -> Flow,
    ) -> Flow {
        self.trees().search(parts, plan, &mut |batch| {
            let leaves = self.0.leaves;
            let touch = |a: usize, b: usize| touches(leaves[a].volume, leaves[b].volume);
            settle(batch, touch, |a, b| {
                let (a, b) = (leaves[a].id, leaves[b].id);
                offer((a.min(b), a.max(b)))
            })
        })
    }
}

/// The question of [`TreeRef::pairs_with`].
#[derive(Clone, Copy, Debug)]
pub struct Between<'a, V, I, W, J, N: Volume>(
    pub(in crate::broad) TreeRef<'a, V, I, N>,
    pub(in crate::broad) TreeRef<'a, W, J, N>,
);

impl<'a, V: Volume, I: Id, W: Volume, J: Id, N: Volume> Between<'a, V, I, W, J, N> {
    /// The trees with the lower start first, and whether that swaps them.
    fn trees(self) -> (Trees<'a, N>, bool) {
        let (ours, theirs) = (self.0.tiers(), self.1.tiers());
        let swapped = (theirs.start, self.1.len()) < (ours.start, self.0.len());
        let (first, second) = if swapped { (theirs, ours) } else { (ours, theirs) };
        (Trees { first, second, same: false }, swapped)
    }
}

impl<V: Volume, I: Id, W: Volume, J: Id, N: Volume> Question for Between<'_, V, I, W, J, N> {
    type Item = (I, J);

    fn parts(self) -> usize {
        self.trees().0.parts()
    }

    fn answer(
        self,
        parts: Range<usize>,
        plan: &mut Plan,
        offer: &mut impl FnMut((I, J)) -> Flow,
    ) -> Flow {
        let (trees, swapped) = self.trees();
        trees.search(parts, plan, &mut |batch| {
            if swapped {
                batch.iter_mut().for_each(|pair| *pair = pair.rotate_left(32));
            }
            let (ours, theirs) = (self.0.leaves, self.1.leaves);
            let touch = |a: usize, b: usize| touches(ours[a].volume, theirs[b].volume);
            settle(batch, touch, |a, b| offer((ours[a].id, theirs[b].id)))
        })
    }
}

/// The question of [`TreeRef::crossed_by`].
#[derive(Clone, Copy, Debug)]
pub struct Crossed<'a, V, I, N: Volume, R>(
    pub(in crate::broad) TreeRef<'a, V, I, N>,
    pub(in crate::broad) &'a [R],
);

/// How many rays descend together.
const BUNDLE: usize = if cfg!(target_pointer_width = "64") { 32 } else { 2 };

impl<V: Volume, I: Id, N: Volume, R: Copy + Into<Ray64>> Question for Crossed<'_, V, I, N, R> {
    type Item = (I, usize);

    fn parts(self) -> usize {
        self.1.len().div_ceil(BUNDLE)
    }

    fn answer(
        self,
        parts: Range<usize>,
        plan: &mut Plan,
        offer: &mut impl FnMut((I, usize)) -> Flow,
    ) -> Flow {
        let Plan { traversal, isa, checks } = plan;
        let (leaves, max_queues) = (self.0.leaves, traversal.queues());
        let mut beams = [None; BUNDLE];
        traversal.with_scratch(&mut |scratch| {
            for (part, rays) in self.1.chunks(BUNDLE).enumerate().take(parts.end).skip(parts.start)
            {
                let beams = &mut beams[..rays.len()];
                beams.iter_mut().zip(rays).for_each(|(beam, &ray)| *beam = Beam::new(ray.into()));
                let meets = |ray: usize, leaf: usize| {
                    beams[ray].as_ref().is_some_and(|beam| beam.meets(leaves[leaf].volume.shape()))
                };
                let sink = &mut |batch: &mut [u64]| {
                    settle(batch, meets, |ray, leaf| offer((leaves[leaf].id, part * BUNDLE + ray)))
                };
                let probes = Probes { tree: self.0.tiers(), probes: beams };
                ProbeSearch { probes, max_queues, scratch, sink, checks }.dispatch(*isa)?;
            }
            Continue(())
        })
    }
}

/// The question of [`TreeRef::touching`].
#[derive(Clone, Copy, Debug)]
pub struct Touching<'a, V, I, N: Volume, W>(
    pub(in crate::broad) TreeRef<'a, V, I, N>,
    pub(in crate::broad) W,
);

impl<V: Volume, I: Id, N: Volume, W: Volume> Question for Touching<'_, V, I, N, W> {
    type Item = I;

    fn parts(self) -> usize {
        1
    }

    fn answer(self, _: Range<usize>, plan: &mut Plan, offer: &mut impl FnMut(I) -> Flow) -> Flow {
        let (leaves, shape) = (self.0.leaves, self.1.shape());
        if !self.1.is_sound() {
            return Continue(());
        }
        let Plan { traversal, isa, checks } = plan;
        if let Traversal::DepthFirst = traversal {
            // One volume would not fill the queues, so they are not worth clearing.
            *traversal = Traversal::LeafAgainstTree;
        }
        let max_queues = traversal.queues();
        let probes = Probes { tree: self.0.tiers(), probes: &[N::enclosing(shape)] };
        let touch = |_, leaf: usize| touches(self.1, leaves[leaf].volume);
        let sink = &mut |batch: &mut [u64]| settle(batch, touch, |_, leaf| offer(leaves[leaf].id));
        traversal.with_scratch(&mut |scratch| {
            ProbeSearch { probes, max_queues, scratch, sink, checks }.dispatch(*isa)
        })
    }
}

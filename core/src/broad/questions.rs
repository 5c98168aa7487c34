//! The four queries of a tree. Each runs a search, passes its batches of candidates through the
//! exact test, and turns the indices that are left into ids. This is all that a user's crate compiles.

use core::ops::ControlFlow::Continue;
use core::ops::Range;

use super::leaf::{Leaf, Leaves, unpack};
use super::query::{Query, Question};
use super::ray::Ray64;
use super::traversal::{Context, Flow, PACKET};
use super::view::TreeRef;
use super::volume::{Id, Trees, Volume};

impl<'a, V: Volume, I: Id, N: Volume> TreeRef<'a, V, I, N> {
    /// Every two leaves that touch: each pair of ids once, with the smaller first.
    pub fn pairs(self) -> Query<'a, Within<'a, V, I, N>> {
        Query::new(Within(self))
    }

    /// Every leaf here with every leaf of `other` that it touches, as their ids in that order. The
    /// trees may differ in all but their kind of node.
    pub fn pairs_with<W: Volume, J: Id>(
        self,
        other: impl Into<TreeRef<'a, W, J, N>>,
    ) -> Query<'a, Between<'a, V, I, W, J, N>> {
        Query::new(Between(self, other.into()))
    }

    /// Every leaf with every ray that has a point in it, as the leaf's id and the ray's place in
    /// `rays`. These are [`Ray`](crate::Ray)s or [`Ray64`]s; a ray that starts in a leaf counts.
    pub fn crossed_by<R: Copy + Into<Ray64>>(
        self,
        rays: &'a [R],
    ) -> Query<'a, Crossed<'a, V, I, N, R>> {
        Query::new(Crossed(self, rays))
    }

    /// The id of every leaf that touches a box or sphere. One with a
    /// [`Flaw`](crate::broad::Flaw) touches none.
    pub fn touching<W: Volume>(self, volume: W) -> Query<'a, Touching<'a, V, I, N, W>> {
        Query::new(Touching(self, volume))
    }
}

/// The question of [`TreeRef::pairs`].
#[derive(Clone, Copy, Debug)]
pub struct Within<'a, V, I, N: Volume>(TreeRef<'a, V, I, N>);

impl<V: Volume, I: Id, N: Volume> Question for Within<'_, V, I, N> {
    type Item = (I, I);
    type Volumes = (V, V);

    fn tasks(self) -> usize {
        self.0.tiers().tasks()
    }

    fn run(
        self,
        tasks: Range<usize>,
        context: &mut Context,
        mut each: impl FnMut((I, I), (V, V)) -> Flow,
    ) -> Flow {
        let trees = Trees { first: self.0.tiers(), second: self.0.tiers(), same: true };
        N::search_pairs(&trees, tasks, context, &mut |batch| {
            let leaves = self.0.leaves;
            for &pair in V::retain_touching(&I::erase(leaves), &I::erase(leaves), batch) {
                let (a, b) = unpack(pair);
                let (a, b) = (&leaves[a], &leaves[b]);
                let volumes =
                    if a.id <= b.id { (a.volume, b.volume) } else { (b.volume, a.volume) };
                each((a.id.min(b.id), a.id.max(b.id)), volumes)?;
            }
            Continue(())
        })
    }
}

/// The question of [`TreeRef::pairs_with`].
#[derive(Clone, Copy, Debug)]
pub struct Between<'a, V, I, W, J, N: Volume>(TreeRef<'a, V, I, N>, TreeRef<'a, W, J, N>);

impl<'a, V: Volume, I: Id, W: Volume, J: Id, N: Volume> Between<'a, V, I, W, J, N> {
    /// The two trees, the one with the lower start tier first, and whether that swaps them.
    fn trees(self) -> (Trees<'a, N>, bool) {
        let (ours, theirs) = (self.0.tiers(), self.1.tiers());
        let swapped = (theirs.start, self.1.len()) < (ours.start, self.0.len());
        let (first, second) = if swapped { (theirs, ours) } else { (ours, theirs) };
        (Trees { first, second, same: false }, swapped)
    }
}

impl<V: Volume, I: Id, W: Volume, J: Id, N: Volume> Question for Between<'_, V, I, W, J, N> {
    type Item = (I, J);
    type Volumes = (V, W);

    fn tasks(self) -> usize {
        self.trees().0.first.tasks()
    }

    fn run(
        self,
        tasks: Range<usize>,
        context: &mut Context,
        mut each: impl FnMut((I, J), (V, W)) -> Flow,
    ) -> Flow {
        let (trees, swapped) = self.trees();
        N::search_pairs(&trees, tasks, context, &mut |batch| {
            if swapped {
                batch.iter_mut().for_each(|pair| *pair = pair.rotate_left(32));
            }
            let (ours, theirs) = (self.0.leaves, self.1.leaves);
            for &pair in V::retain_touching(&I::erase(ours), &J::erase(theirs), batch) {
                let (a, b) = unpack(pair);
                each((ours[a].id, theirs[b].id), (ours[a].volume, theirs[b].volume))?;
            }
            Continue(())
        })
    }
}

/// The question of [`TreeRef::crossed_by`].
#[derive(Clone, Copy, Debug)]
pub struct Crossed<'a, V, I, N: Volume, R>(TreeRef<'a, V, I, N>, &'a [R]);

impl<V: Volume, I: Id, N: Volume, R: Copy + Into<Ray64>> Question for Crossed<'_, V, I, N, R> {
    type Item = (I, usize);
    type Volumes = (V, R);

    fn tasks(self) -> usize {
        self.1.len().div_ceil(PACKET)
    }

    fn run(
        self,
        tasks: Range<usize>,
        context: &mut Context,
        mut each: impl FnMut((I, usize), (V, R)) -> Flow,
    ) -> Flow {
        let indices = tasks.start * PACKET..self.1.len().min(tasks.end * PACKET);
        let ray = |index: usize| self.1[index].into();
        N::search_rays(&self.0.tiers(), indices, &ray, context, &mut |first, packet, batch| {
            let leaves = self.0.leaves;
            for &pair in V::retain_crossed(packet, &I::erase(leaves), batch) {
                let (ray, leaf) = unpack(pair);
                each((leaves[leaf].id, first + ray), (leaves[leaf].volume, self.1[first + ray]))?;
            }
            Continue(())
        })
    }
}

/// The question of [`TreeRef::touching`].
#[derive(Clone, Copy, Debug)]
pub struct Touching<'a, V, I, N: Volume, W>(TreeRef<'a, V, I, N>, W);

impl<V: Volume, I: Id, N: Volume, W: Volume> Question for Touching<'_, V, I, N, W> {
    type Item = I;
    type Volumes = (V, W);

    fn tasks(self) -> usize {
        1
    }

    #[inline]
    fn run(
        self,
        _: Range<usize>,
        context: &mut Context,
        mut each: impl FnMut(I, (V, W)) -> Flow,
    ) -> Flow {
        if !self.1.is_sound() {
            return Continue(());
        }
        let (probe, leaves) = ([Leaf { volume: self.1, id: 0 }], self.0.leaves);
        N::search_shape(&self.0.tiers(), &self.1.shape(), context, &mut |batch| {
            for &pair in W::retain_touching(&Leaves::U32(&probe), &I::erase(leaves), batch) {
                let Leaf { volume, id } = leaves[unpack(pair).1];
                each(id, (volume, self.1))?;
            }
            Continue(())
        })
    }
}

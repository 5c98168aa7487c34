//! A built tree, borrowed: its levels, its nodes and its queries.

use super::levels::{LANES, Layout, height, nodes_at_height, tier_of_height};
use super::search::Tiers;
use super::{
    Between, BroadError, Crossed, Group, Id, Leaf, Level, Query, Ray64, Touching, Volume, Within,
};
use crate::Aabb;

/// A built broad-phase tree with leaves `V`, ids `I` and nodes `N`, and the level at which its
/// queries start.
#[derive(Clone, Copy, Debug)]
pub struct TreeRef<'a, V, I = u32, N: Volume = Aabb> {
    pub(super) leaves: &'a [Leaf<V, I>],
    groups: &'a [Group<N>],
    layout: &'a Layout,
    start_height: u32,
}

impl<'a, V: Volume, I: Id, N: Volume> TreeRef<'a, V, I, N> {
    pub(super) fn new(
        leaves: &'a [Leaf<V, I>],
        groups: &'a [Group<N>],
        layout: &'a Layout,
    ) -> Self {
        Self { leaves: &leaves[..layout.leaves], groups, layout, start_height: layout.built_height }
    }

    pub(super) fn tiers(self) -> Tiers<'a, N> {
        Tiers { groups: self.groups, layout: self.layout, start: tier_of_height(self.start_height) }
    }

    /// How many leaves it has.
    pub fn len(self) -> usize {
        self.leaves.len()
    }

    /// Whether it has no leaves.
    pub fn is_empty(self) -> bool {
        self.leaves.is_empty()
    }

    /// Each leaf's volume and id, in Morton order.
    pub fn leaves(self) -> impl ExactSizeIterator<Item = (V, I)> + 'a {
        self.leaves.iter().map(|leaf| (leaf.volume, leaf.id))
    }

    /// The level of the leaves: ⌈log₂ n⌉ + 1 for n of them, and 1 for none.
    pub fn levels(self) -> u32 {
        height(self.len()) + 1
    }

    /// The built level nearest the root.
    pub fn built_level(self) -> u32 {
        self.levels() - self.layout.built_height
    }

    /// The level at which queries start: by default [`Self::built_level`], which is the fastest.
    pub fn start_level(self) -> u32 {
        self.levels() - self.start_height
    }

    /// The same tree, with queries that start by testing every node of `level`. A level that is not
    /// stored is entered through the nearest stored one below it.
    ///
    /// # Errors
    /// If that level is not built.
    pub fn starting_at(self, level: impl Into<Level>) -> Result<Self, BroadError> {
        Ok(Self { start_height: self.height_of(level.into())?, ..self })
    }

    /// The real nodes of a level, from left to right. The level k above the leaves has ⌈n / 2ᵏ⌉,
    /// and node i of it holds the 2ᵏ leaves from 2ᵏ·i on.
    ///
    /// # Errors
    /// If that level is not built.
    pub fn nodes(
        self,
        level: impl Into<Level>,
    ) -> Result<impl ExactSizeIterator<Item = N> + 'a, BroadError> {
        let height = self.height_of(level.into())?;
        let groups = self.tiers().tier(tier_of_height(height));
        let width = 1 << (height % 3);
        Ok((0..nodes_at_height(self.len(), height)).map(move |index| {
            let (group, first) = (&groups[index * width / LANES], index * width % LANES);
            let mut rows = N::ZERO_ROWS;
            for lane in 0..LANES {
                let node = if lane < width { N::get(&group.0, first + lane) } else { N::NOTHING };
                node.set(&mut rows, lane);
            }
            N::merge(&rows)
        }))
    }

    fn height_of(self, level: Level) -> Result<u32, BroadError> {
        let (level, built, levels) = (level.number(self.len())?, self.built_level(), self.levels());
        match (built..=levels).contains(&level) {
            true => Ok(levels - level),
            false => Err(BroadError::LevelNotBuilt { level, built, levels }),
        }
    }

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

    /// The id of every leaf that touches a box or sphere. One with a [`Flaw`](super::Flaw) touches none.
    pub fn touching<W: Volume>(self, volume: W) -> Query<'a, Touching<'a, V, I, N, W>> {
        Query::new(Touching(self, volume))
    }
}

//! A built tree, borrowed: its levels and its nodes.

use super::error::BroadError;
use super::layout::{LANES, Layout, height, nodes_at_height, tier_of_height};
use super::leaf::Leaf;
use super::options::Level;
use super::volume::{Group, Id, Tiers, Volume};
use crate::geometry::Aabb;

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
                let node = if lane < width { N::get(&group.0, first + lane) } else { N::UNUSED };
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
}

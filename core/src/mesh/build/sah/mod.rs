//! The first pass: a binary tree by the surface area heuristic.
//!
//! Many items are split between [`bins`], as in Wald (2007). The last [`few`] levels, which hold most
//! of the forks, try every split of items that are sorted once. Both weigh a [`plane`] in the same
//! way. A subtree depends on its own items alone, so threads cannot change the tree.

mod bins;
mod few;
mod plane;

use super::MIN_LEAF;
use super::item::{Item, Span};
use crate::tree::{Branch, Fork, MAX_HEIGHT};
use crate::workers::Crew;

/// Sorts `items`, of which there are some, into leaves of up to `max_leaf`, a power of two.
pub(super) fn build(items: &mut [Item], forks: &mut [Fork], max_leaf: usize, crew: Crew) -> Branch {
    let forks = forks.get_mut(1..).unwrap_or_default();
    branch(items, &mut Room { forks, first: 0, max_leaf }, MAX_HEIGHT, crew)
}

/// Where a subtree goes.
struct Room<'a> {
    /// The forks that can split its items: those after number `first / MIN_LEAF`.
    forks: &'a mut [Fork],
    /// The number of its first item.
    first: usize,
    max_leaf: usize,
}

impl Room<'_> {
    /// The leaf over `items`, which start `offset` items into the subtree.
    #[inline(always)]
    fn leaf<'a>(&self, offset: usize, items: impl ExactSizeIterator<Item = &'a Item>) -> Branch {
        let (index, len) = ((self.first + offset) as u32, items.len() as u32);
        let bounds = items.fold(Span::EMPTY, |bounds, item| bounds.union(item.0));
        Branch { bounds: bounds.to_aabb(), index, items: len }
    }

    /// Writes the fork whose second side starts `middle` items into the subtree.
    #[inline(always)]
    fn fork(&mut self, middle: usize, sides: [Branch; 2]) -> Branch {
        self.forks[self.place(middle)] = Fork::new(sides);
        let index = ((self.first + middle) / MIN_LEAF) as u32;
        Branch { bounds: sides[0].bounds.union(sides[1].bounds), index, items: 0 }
    }

    /// The rooms on either side of that fork.
    #[inline(always)]
    fn split(&mut self, middle: usize) -> [Room<'_>; 2] {
        let Room { first, max_leaf, .. } = *self;
        let (low, high) = self.forks.split_at_mut(self.place(middle));
        [
            Room { forks: low, first, max_leaf },
            Room { forks: &mut high[1..], first: first + middle, max_leaf },
        ]
    }

    #[inline(always)]
    fn place(&self, middle: usize) -> usize {
        (self.first + middle) / MIN_LEAF - self.first / MIN_LEAF - 1
    }
}

/// The subtree over `items`, at most `height` forks high.
fn branch(items: &mut [Item], room: &mut Room, height: usize, crew: Crew) -> Branch {
    if items.len() <= room.max_leaf {
        return room.leaf(0, items.iter());
    }
    // Even if each fork peels off the least leaf, it must stay within the height.
    if items.len() <= few::MOST && items.len() / MIN_LEAF <= height {
        return few::branch(items, room);
    }
    let crew = crew.for_items(items.len());
    let middle = bins::split(items, room.max_leaf, height, crew);
    let ((low, high), [mut below, mut above]) = (items.split_at_mut(middle), room.split(middle));
    let sides = crew.join(
        || branch(low, &mut below, height - 1, crew),
        || branch(high, &mut above, height - 1, crew),
    );
    room.fork(middle, sides)
}

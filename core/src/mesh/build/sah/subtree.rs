//! Where the nodes of a subtree go. Each has a place of its own, so threads never share one.

use crate::mesh::build::item::{Item, Span};
use crate::mesh::build::sorted::MIN_LEAF;
use crate::tree::{BinaryNode, Branch};

/// Where a subtree goes.
pub(super) struct Destination<'a> {
    /// The binary nodes that can split its items: those after number `first / MIN_LEAF`.
    pub binary_nodes: &'a mut [BinaryNode],
    /// The number of its first item.
    pub first: usize,
    pub max_leaf: usize,
}

impl Destination<'_> {
    /// The leaf over `items`, which start `offset` items into the subtree.
    #[cfg_attr(optimized, inline(always))]
    pub fn leaf<'a>(
        &self,
        offset: usize,
        items: impl ExactSizeIterator<Item = &'a Item>,
    ) -> Branch {
        let (index, len) = ((self.first + offset) as u32, items.len() as u32);
        let bounds = items.fold(Span::EMPTY, |bounds, item| bounds.union(item.0));
        Branch { bounds: bounds.to_aabb(), index, items: len }
    }

    /// Writes the binary node whose second side starts `middle` items into the subtree.
    #[cfg_attr(optimized, inline(always))]
    pub fn binary_node(&mut self, middle: usize, sides: [Branch; 2]) -> Branch {
        self.binary_nodes[self.place(middle)] = BinaryNode::new(sides);
        let index = ((self.first + middle) / MIN_LEAF) as u32;
        Branch { bounds: sides[0].bounds.union(sides[1].bounds), index, items: 0 }
    }

    /// Where the subtrees on either side of that binary node go.
    #[cfg_attr(optimized, inline(always))]
    pub fn split(&mut self, middle: usize) -> [Destination<'_>; 2] {
        let Destination { first, max_leaf, .. } = *self;
        let (low, high) = self.binary_nodes.split_at_mut(self.place(middle));
        [
            Destination { binary_nodes: low, first, max_leaf },
            Destination { binary_nodes: &mut high[1..], first: first + middle, max_leaf },
        ]
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn place(&self, middle: usize) -> usize {
        (self.first + middle) / MIN_LEAF - self.first / MIN_LEAF - 1
    }
}

//! The one voxel traversal: depth first, through the children that a visitor chooses, in its order.

use super::block::{Block, CellBox};
use super::tree::{Link, Material, Slot, Tree};
use core::ops::ControlFlow;

/// A query, as the walker sees it.
pub(super) trait CellVisitor {
    /// Which of a block's occupied children may matter, numbered in any way that suits.
    fn enter(&mut self, block: Block, slot: Slot) -> u64;

    /// Takes at least one child out of `pending`, which is not empty, and gives the true number of
    /// the one to visit.
    fn next(&mut self, block: Block, pending: &mut u64) -> Option<u32>;

    /// Looks at a solid cell.
    fn cell(&mut self, cell: [i32; 3], material: Material) -> ControlFlow<()>;
}

/// A block some of whose children are yet to be visited.
#[derive(Clone, Copy, Default)]
struct StackEntry {
    pending: u64,
    link: Link,
    block: Block,
}

/// One frame for each level.
const STACK_LEN: usize = super::block::TOP_LEVEL as usize;

/// Leads `visitor` to the solid cells that it asks for. It may leave out any that are not in `region`.
#[cfg_attr(optimized, inline(always))]
pub(super) fn walk(tree: &Tree, region: CellBox, visitor: &mut impl CellVisitor) {
    let region = region.intersection(tree.root.bounds);
    if region.is_empty() {
        return;
    }
    // Down to the block that holds the whole region, there is nothing to choose.
    let (mut slot, top) = (tree.root.slot, Block::around(region));
    for level in (top.level + 1..tree.root.block.level + 1).rev() {
        let index = Block { level, ..tree.root.block }.index_of(region.min);
        if slot.occupied() >> index & 1 == 0 {
            return;
        }
        slot = tree.child(slot.link(), index);
    }

    let mut stack = [StackEntry::default(); STACK_LEN];
    let (mut block, mut depth) = (top, 0);
    loop {
        let mut entry =
            StackEntry { pending: visitor.enter(block, slot), link: slot.link(), block };
        let index = loop {
            if entry.pending == 0 {
                if depth == 0 {
                    return;
                }
                depth -= 1;
                entry = stack[depth];
            }
            let Some(index) = visitor.next(entry.block, &mut entry.pending) else { continue };
            block = entry.block.child(index);
            if block.level > 0 {
                break index;
            }
            if visitor.cell(block.min, tree.material(entry.link, index)).is_break() {
                return;
            }
        };
        stack[depth] = entry;
        depth += usize::from(entry.pending != 0);
        slot = tree.child(entry.link, index);
    }
}

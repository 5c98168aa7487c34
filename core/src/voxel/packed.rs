//! A tree with no gaps, its bricks and pages numbered depth first: the form that is baked.
//!
//! In that order a link can have only one value, so one pass with two counters proves that nothing
//! is out of range, shared or part of a cycle.

use super::block::{Block, CellBox, TOP_LEVEL, set_bits};
use super::lattice::Lattice;
use super::storage::PoolSize;
use super::tree::{Brick, MaterialPage, Root, Slot, Tree};
use super::view::GridRef;

impl Tree<'_> {
    /// Writes as much of the packed tree as fits in `bricks` and `pages`. Returns its root and its
    /// full size.
    pub(crate) fn pack(
        &self,
        bricks: &mut [Brick],
        pages: &mut [MaterialPage],
    ) -> (Root, PoolSize) {
        let mut packer = Packer { tree: *self, bricks, pages, size: PoolSize::default() };
        let slot = packer.pack(self.root.slot, self.root.block.level);
        (Root { slot, ..*self.root }, packer.size)
    }
}

struct Packer<'a> {
    tree: Tree<'a>,
    bricks: &'a mut [Brick],
    pages: &'a mut [MaterialPage],
    size: PoolSize,
}

impl Packer<'_> {
    fn pack(&mut self, slot: Slot, level: u32) -> Slot {
        let Some(old) = slot.link().index() else { return slot };
        let new = next_index(&mut self.size, level);
        if level == 1 {
            if let Some(page) = self.pages.get_mut(new) {
                *page = self.tree.pages[old];
            }
        } else {
            for (index, &child) in self.tree.bricks[old].0.iter().enumerate() {
                let child = self.pack(child, level - 1);
                if let Some(brick) = self.bricks.get_mut(new) {
                    brick.0[index] = child;
                }
            }
        }
        Slot::owning(slot.occupied(), new)
    }
}

/// The index of the next page or brick, whichever a block of this level owns.
fn next_index(size: &mut PoolSize, level: u32) -> usize {
    let count = if level == 1 { &mut size.pages } else { &mut size.bricks };
    *count += 1;
    *count - 1
}

impl<'a> GridRef<'a> {
    /// Checks a packed tree from outside, or says what is wrong with it.
    pub(crate) fn from_packed(
        [origin, sides]: [[f32; 3]; 2],
        tree: Tree<'a>,
    ) -> Result<Self, &'static str> {
        let Ok(lattice) = Lattice::with_sides(origin, sides) else {
            return Err("the grid's origin or cell size is out of range");
        };
        let Root { slot, block, bounds } = *tree.root;
        let whole = Block::holding([0; 3], TOP_LEVEL).cells();
        if !((1..=TOP_LEVEL).contains(&block.level)
            && whole.contains(block.min)
            && Block::holding(block.min, block.level) == block)
        {
            return Err("the grid's root is not a block of the tree");
        }
        let mut size = PoolSize::default();
        check(&tree, slot, block.level, &mut size)?;
        if size != PoolSize::new(tree.bricks.len(), tree.pages.len()) {
            return Err("the grid has bricks or material pages that nothing uses");
        }
        if bounds != tree.solid_cells()
            || !(bounds.is_empty() || CellBox::EVERY_CELL.encloses(bounds))
        {
            return Err("the grid's bounds are not those of its cells, or are out of range");
        }
        Ok(Self::new(lattice, tree))
    }
}

fn check(tree: &Tree, slot: Slot, level: u32, size: &mut PoolSize) -> Result<(), &'static str> {
    let occupied = slot.occupied();
    let Some(index) = slot.link().index().filter(|_| occupied != 0) else {
        let sound =
            if occupied == 0 { Slot::EMPTY } else { Slot::plain(occupied, slot.link().material()) };
        return match slot == sound && (level == 1 || occupied == 0 || slot.is_filled()) {
            true => Ok(()),
            false => {
                Err("a block of the grid has no storage, but is neither empty nor of one material")
            }
        };
    };
    let count = if level == 1 { tree.pages.len() } else { tree.bricks.len() };
    if index != next_index(size, level) || index >= count {
        return Err("the grid's bricks or material pages are missing or out of order");
    }
    if level == 1 {
        return Ok(());
    }
    let children = &tree.bricks[index].0;
    if (0..64).any(|index| (children[index] != Slot::EMPTY) != (occupied >> index & 1 != 0)) {
        return Err("a block of the grid disagrees with its children about which are empty");
    }
    set_bits(occupied).try_for_each(|index| check(tree, children[index as usize], level - 1, size))
}

//! Questions about many cells at once: how many, how many open faces, and what they are made of.

use super::block::{Block, CellBox, LAYERS_BEFORE, set_bits};
use super::lattice::Lattice;
use super::tree::{Material, Root, Slot, Tree};

/// Exact figures for the contents of a grid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Census {
    /// How many cells are solid.
    pub voxels: u64,
    /// How many faces lie between a solid cell and an empty one.
    pub faces: u64,
    /// The area of those faces, in the world.
    pub area: f64,
    /// The least box that holds every solid cell. It is empty if the grid is.
    pub cells: CellBox,
}

impl Tree<'_> {
    /// The cost follows the surface, not the volume.
    pub fn census(&self, lattice: &Lattice) -> Census {
        let (root, level) = (self.root.slot, self.root.block.level);
        let mut census = Census { voxels: 0, faces: 0, area: 0.0, cells: self.solid_cells() };
        self.each_leaf(root, self.root.block, &mut |slot, block| {
            census.voxels += u64::from(slot.occupied().count_ones()) << (6 * (block.level - 1));
        });
        let size = lattice.cell_size().map(f64::from);
        for axis in 0..3 {
            let faces = self.faces_within(root, level, axis)
                + self.faces_between(Slot::EMPTY, root, level, axis)
                + self.faces_between(root, Slot::EMPTY, level, axis);
            census.faces += faces;
            census.area += faces as f64 * size[(axis + 1) % 3] * size[(axis + 2) % 3];
        }
        census
    }

    /// The least box that holds every solid cell.
    pub fn solid_cells(&self) -> CellBox {
        let mut cells = CellBox::EMPTY;
        self.each_leaf(self.root.slot, self.root.block, &mut |slot, block| {
            if slot.is_filled() {
                cells = cells.union(block.cells());
            } else {
                let beyond = slot.occupied() & !block.children_in(cells);
                cells = set_bits(beyond)
                    .map(|index| block.child(index).cells())
                    .fold(cells, CellBox::union);
            }
        });
        cells
    }

    /// Visits the contents as cubes of one material that do not overlap.
    pub fn each_cube(&self, visit: &mut dyn FnMut(CellBox, Material)) {
        self.each_leaf(self.root.slot, self.root.block, &mut |slot, block| {
            if slot.is_filled() {
                return visit(block.cells(), slot.link().material());
            }
            for index in set_bits(slot.occupied()) {
                visit(block.child(index).cells(), self.material(slot.link(), index));
            }
        });
    }

    /// Visits the blocks that own no brick.
    fn each_leaf(&self, slot: Slot, block: Block, visit: &mut dyn FnMut(Slot, Block)) {
        if block.level == 1 || slot.is_filled() {
            return visit(slot, block);
        }
        for index in set_bits(slot.occupied()) {
            self.each_leaf(self.child(slot.link(), index), block.child(index), visit);
        }
    }

    fn child_or_empty(&self, slot: Slot, index: u32) -> Slot {
        if slot == Slot::EMPTY { slot } else { self.child(slot.link(), index) }
    }

    /// The open faces across `axis` in the interior of a block.
    fn faces_within(&self, slot: Slot, level: u32, axis: usize) -> u64 {
        let (step, before_last) = (1 << (2 * axis), LAYERS_BEFORE[axis][3]);
        let occupied = slot.occupied();
        if level == 1 || slot.is_filled() {
            return ((occupied ^ occupied >> step) & before_last).count_ones().into();
        }
        let child = |index| self.child_or_empty(slot, index);
        let within =
            set_bits(occupied).map(|index| self.faces_within(child(index), level - 1, axis));
        let between = set_bits((occupied | occupied >> step) & before_last)
            .map(|index| self.faces_between(child(index), child(index + step), level - 1, axis));
        within.sum::<u64>() + between.sum::<u64>()
    }

    /// The open faces where a block meets the next one along `axis`.
    fn faces_between(&self, low: Slot, high: Slot, level: u32, axis: usize) -> u64 {
        let (across, first) = (3 << (2 * axis), LAYERS_BEFORE[axis][1]);
        let (below, above) = (low.occupied() >> across & first, high.occupied() & first);
        if level == 1 || (low.link().index().is_none() && high.link().index().is_none()) {
            return u64::from((below ^ above).count_ones()) << (4 * (level - 1));
        }
        set_bits(below | above)
            .map(|index| {
                let low = self.child_or_empty(low, index + across);
                self.faces_between(low, self.child_or_empty(high, index), level - 1, axis)
            })
            .sum()
    }

    /// The content that all of `cells` have, unless they differ.
    pub fn common_content(&self, cells: CellBox) -> Option<Option<Material>> {
        let content = self.get(cells.min);
        let Root { slot, block, .. } = *self.root;
        let beyond_agrees = content.is_none() || block.cells().encloses(cells);
        (beyond_agrees && self.all_are(content, cells, slot, block)).then_some(content)
    }

    fn all_are(&self, content: Option<Material>, cells: CellBox, slot: Slot, block: Block) -> bool {
        let (asked, link) = (block.children_in(cells), slot.link());
        if slot == Slot::filled(content) {
            return true;
        }
        (content.is_none() || asked & !slot.occupied() == 0)
            && set_bits(asked & slot.occupied()).all(|index| match block.level {
                1 => content == Some(self.material(link, index)),
                _ => self.all_are(content, cells, self.child(link, index), block.child(index)),
            })
    }
}

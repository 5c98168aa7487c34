//! Painting a region of the tree.
//!
//! An edit that might not fit runs twice through the same code: as a dry run that only counts the
//! storage it would use, and then, if there is room, for real. It descends only along the edge of the
//! brush.

use super::block::{Block, CellBox, per_axis, set_bits};
use super::error::VoxelError;
use super::pool::{FreeList, Pool};
use super::storage::{PoolSize, Storage};
use super::tree::{Brick, Material, MaterialPage, Root, Slot, Tree};

/// What an edit does to a block.
#[derive(Clone, Copy)]
pub(crate) enum Coverage {
    Untouched,
    /// Every cell gets this content.
    Whole(Option<Material>),
    /// Some cells get this content, and the others stay. For a single cell, it is the same as `Whole`.
    Partly(Option<Material>),
    /// The cells may get different contents. Never returned for a single cell.
    Varied,
}

/// An edit. It changes no cell outside `region`, and is asked only about blocks that reach into it.
#[derive(Clone, Copy)]
pub(super) struct Brush<'a> {
    pub region: CellBox,
    pub cover: &'a dyn Fn(Block) -> Coverage,
}

/// All of a grid that edits change, besides its storage.
#[derive(Clone, Copy, Debug)]
pub(super) struct State {
    pub root: Root,
    bricks: FreeList,
    pages: FreeList,
}

impl State {
    pub const EMPTY: Self =
        Self { root: Root::EMPTY, bricks: FreeList::EMPTY, pages: FreeList::EMPTY };

    pub fn used(&self) -> PoolSize {
        PoolSize::new(self.bricks.live, self.pages.live)
    }

    /// Overwrites `storage` with a copy of a tree, or leaves it alone.
    pub fn copy_of(tree: &Tree, storage: &mut dyn Storage) -> Result<Self, VoxelError> {
        reserve(storage, tree.pack(&mut [], &mut []).1)?;
        let (bricks, pages) = storage.pools_mut();
        let (root, size) = tree.pack(bricks, pages);
        Ok(Self {
            root,
            bricks: FreeList::packed(size.bricks),
            pages: FreeList::packed(size.pages),
        })
    }

    /// Applies a brush, or changes no cell.
    pub fn edit(&mut self, storage: &mut dyn Storage, brush: Brush) -> Result<(), VoxelError> {
        if brush.region.is_empty() {
            return Ok(());
        }
        for cell in [brush.region.min, brush.region.max] {
            if !CellBox::EVERY_CELL.contains(cell) {
                return Err(VoxelError::OutOfRange { cell });
            }
        }
        let outcome = self.raise_root(storage, brush.region).and_then(|()| {
            if !self.has_room_for_anything_in(brush.region, storage) {
                let (_, needed) = self.paint(storage, brush, true);
                reserve(storage, needed)?;
            }
            let (painted, needed) = self.paint(storage, brush, false);
            *self = painted;
            // Only a brush that changes its answers between the two runs can run out of room now.
            check(needed, pool_size(storage))
        });
        self.lower_root(storage);
        outcome
    }

    fn has_room_for_anything_in(&self, region: CellBox, storage: &dyn Storage) -> bool {
        let most = PoolSize::for_any_contents(per_axis(|axis| {
            region.max[axis].abs_diff(region.min[axis]) + 1
        }));
        let size = pool_size(storage);
        most.fits(PoolSize::new(size.bricks - self.bricks.live, size.pages - self.pages.live))
    }

    /// The state after painting, and the most storage in use along the way.
    fn paint(&self, storage: &mut dyn Storage, brush: Brush, dry_run: bool) -> (Self, PoolSize) {
        /// How far beyond the capacity a dry run goes on counting, to say what is needed.
        const EXCESS: usize = 1 << 14;
        let capacity = capacity(storage);
        let (bricks, pages) = storage.pools_mut();
        let mut painter = Painter {
            brush,
            bricks: Pool::new(bricks, self.bricks, dry_run),
            pages: Pool::new(pages, self.pages, dry_run),
            bounds: self.root.bounds,
            give_up_at: PoolSize::new(capacity.bricks + EXCESS, capacity.pages + EXCESS),
        };
        let slot = painter.paint(self.root.slot, self.root.block);
        let root = Root { slot, block: self.root.block, bounds: painter.bounds };
        (
            Self { root, bricks: painter.bricks.free_list, pages: painter.pages.free_list },
            painter.peak(),
        )
    }

    /// Puts bricks above the root until it holds `region`.
    fn raise_root(&mut self, storage: &mut dyn Storage, region: CellBox) -> Result<(), VoxelError> {
        if self.root.slot == Slot::EMPTY {
            self.root.block = Block::around(region);
            return Ok(());
        }
        let levels =
            Block::around(region.union(self.root.block.cells())).level - self.root.block.level;
        if levels == 0 {
            return Ok(());
        }
        reserve(storage, PoolSize::new(self.bricks.live + levels as usize, self.pages.live))?;
        let mut bricks = Pool::new(storage.pools_mut().0, self.bricks, false);
        for _ in 0..levels {
            let Root { slot, block, .. } = self.root;
            let Some(brick) = bricks.take() else { break };
            let parent = Block::holding(block.min, block.level + 1);
            let index = parent.index_of(block.min);
            bricks.update(brick, |brick| {
                *brick = Brick::EMPTY;
                brick.0[index as usize] = slot;
            });
            self.root = Root { slot: Slot::owning(1 << index, brick), block: parent, ..self.root };
        }
        self.bricks = bricks.free_list;
        Ok(())
    }

    /// Frees the bricks at the top that have a single child.
    fn lower_root(&mut self, storage: &mut dyn Storage) {
        let mut bricks = Pool::new(storage.pools_mut().0, self.bricks, false);
        let Root { slot, block, bounds } = &mut self.root;
        while block.level > 1 && slot.occupied().is_power_of_two() {
            let Some(brick) = slot.link().index() else { break };
            let index = slot.occupied().trailing_zeros();
            (*slot, *block) = (bricks.get(brick).0[index as usize], block.child(index));
            bricks.free(brick);
        }
        *bounds = bounds.intersection(block.cells());
        self.bricks = bricks.free_list;
        if self.root.slot == Slot::EMPTY {
            self.root = Root::EMPTY;
        }
    }
}

fn pool_size(storage: &dyn Storage) -> PoolSize {
    let (bricks, pages) = storage.pools();
    PoolSize::new(bricks.len(), pages.len())
}

fn capacity(storage: &dyn Storage) -> PoolSize {
    let PoolSize { bricks, pages } = storage.capacity();
    PoolSize::new(bricks.min(Slot::MOST_INDICES), pages.min(Slot::MOST_INDICES))
}

fn check(needed: PoolSize, capacity: PoolSize) -> Result<(), VoxelError> {
    if needed.fits(capacity) { Ok(()) } else { Err(VoxelError::Full { needed, capacity }) }
}

fn reserve(storage: &mut dyn Storage, needed: PoolSize) -> Result<(), VoxelError> {
    check(needed, capacity(storage))?;
    storage.grow(needed);
    check(needed, pool_size(storage))
}

/// One run of a brush over the tree.
struct Painter<'a> {
    brush: Brush<'a>,
    bricks: Pool<'a, Brick>,
    pages: Pool<'a, MaterialPage>,
    bounds: CellBox,
    give_up_at: PoolSize,
}

impl Painter<'_> {
    fn peak(&self) -> PoolSize {
        PoolSize::new(self.bricks.peak, self.pages.peak)
    }

    /// Paints a block, and returns its new slot.
    fn paint(&mut self, slot: Slot, block: Block) -> Slot {
        match (self.brush.cover)(block) {
            Coverage::Untouched => slot,
            Coverage::Whole(content) | Coverage::Partly(content)
                if slot == Slot::filled(content) =>
            {
                slot
            }
            Coverage::Whole(content) if self.brush.region.encloses(block.cells()) => {
                self.release(slot, block.level);
                self.grow_bounds(content, block);
                Slot::filled(content)
            }
            _ if !self.peak().fits(self.give_up_at) => slot,
            _ if block.level == 1 => self.paint_cells(slot, block),
            _ => self.paint_children(slot, block),
        }
    }

    fn paint_children(&mut self, slot: Slot, block: Block) -> Slot {
        // A dry run writes nothing, so children are read only from a brick that was there before.
        let old_child = |bricks: &Pool<Brick>, index: u32| {
            slot.link().index().map_or(slot, |brick| bricks.get(brick).0[index as usize])
        };
        let touched = block.children_in(self.brush.region);
        let (mut brick, mut occupied) = (slot.link().index(), slot.occupied());
        let (mut first, mut alike) = (None, true);
        for index in set_bits(touched) {
            let before = old_child(&self.bricks, index);
            let after = self.paint(before, block.child(index));
            alike &= *first.get_or_insert(after) == after;
            if after == before {
                continue;
            }
            brick = brick.or_else(|| {
                let new = self.bricks.take()?;
                self.bricks.update(new, |new| new.0.fill(slot));
                Some(new)
            });
            let Some(brick) = brick else {
                self.release(after, block.level - 1);
                return slot;
            };
            self.bricks.update(brick, |brick| brick.0[index as usize] = after);
            occupied = occupied & !(1 << index) | u64::from(after != Slot::EMPTY) << index;
        }
        let (Some(brick), Some(first)) = (brick, first) else { return slot };
        let filled = alike
            && first.is_filled()
            && set_bits(!touched).all(|index| old_child(&self.bricks, index) == first);
        if occupied == 0 || filled {
            self.bricks.free(brick);
            return first;
        }
        Slot::owning(occupied, brick)
    }

    fn paint_cells(&mut self, slot: Slot, block: Block) -> Slot {
        let page = slot.link().index();
        let mut materials =
            page.map_or([slot.link().material(); 64], |page| self.pages.get(page).0);
        let mut occupied = slot.occupied();
        for index in set_bits(block.children_in(self.brush.region)) {
            let cell = block.child(index);
            if let Coverage::Whole(content) | Coverage::Partly(content) = (self.brush.cover)(cell) {
                materials[index as usize] = content.unwrap_or(0);
                occupied = occupied & !(1 << index) | u64::from(content.is_some()) << index;
                self.grow_bounds(content, cell);
            }
        }
        let mut solid = set_bits(occupied).map(|index| materials[index as usize]);
        let first = solid.next().unwrap_or(0);
        if solid.all(|material| material == first) {
            self.release(slot, 1);
            return Slot::plain(occupied, first);
        }
        let Some(page) = page.or_else(|| self.pages.take()) else { return slot };
        set_bits(!occupied).for_each(|index| materials[index as usize] = 0);
        self.pages.update(page, |page| page.0 = materials);
        Slot::owning(occupied, page)
    }

    fn grow_bounds(&mut self, content: Option<Material>, block: Block) {
        if content.is_some() {
            self.bounds = self.bounds.union(block.cells());
        }
    }

    /// Frees all that a block owns.
    fn release(&mut self, slot: Slot, level: u32) {
        let Some(owned) = slot.link().index() else { return };
        if level == 1 {
            return self.pages.free(owned);
        }
        for index in set_bits(slot.occupied()) {
            self.release(self.bricks.get(owned).0[index as usize], level - 1);
        }
        self.bricks.free(owned);
    }
}

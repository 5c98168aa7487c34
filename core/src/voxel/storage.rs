//! Where a grid keeps its bricks and material pages.

use super::tree::{Brick, MaterialPage};

/// A number of bricks and of material pages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PoolSize {
    /// Bricks, which hold occupancy.
    pub bricks: usize,
    /// Material pages.
    pub pages: usize,
}

impl PoolSize {
    /// So many bricks and pages.
    pub const fn new(bricks: usize, pages: usize) -> Self {
        Self { bricks, pages }
    }

    /// Enough for any contents of a box with this many cells on each axis, wherever it lies.
    ///
    /// Real worlds need far less, as only surfaces and changes of material take room.
    pub const fn for_any_contents(cells: [u32; 3]) -> Self {
        /// The most blocks of a level that the box can touch.
        const fn blocks(cells: [u32; 3], level: u32) -> usize {
            let (mut count, mut axis) = (1_usize, 0);
            while axis < 3 {
                let along = cells[axis].saturating_sub(1).div_ceil(1 << (2 * level));
                count = count.saturating_mul(along as usize + 1);
                axis += 1;
            }
            count
        }
        let (mut bricks, mut level) = (0_usize, 2);
        while level <= super::block::TOP_LEVEL {
            bricks = bricks.saturating_add(blocks(cells, level));
            level += 1;
        }
        Self { bricks, pages: blocks(cells, 1) }
    }

    /// The memory that they take.
    pub const fn size_in_bytes(self) -> usize {
        let bricks = self.bricks.saturating_mul(size_of::<Brick>());
        bricks.saturating_add(self.pages.saturating_mul(size_of::<MaterialPage>()))
    }

    pub(super) fn fits(self, capacity: Self) -> bool {
        self.bricks <= capacity.bricks && self.pages <= capacity.pages
    }
}

/// Memory for a [`StoredGrid`](super::StoredGrid). It must keep what is written to it, and never shrink.
pub trait Storage {
    /// All the bricks and pages, used or not.
    fn pools(&self) -> (&[Brick], &[MaterialPage]);

    /// The same, for writing.
    fn pools_mut(&mut self) -> (&mut [Brick], &mut [MaterialPage]);

    /// The most that [`grow`](Self::grow) could provide.
    fn capacity(&self) -> PoolSize {
        let (bricks, pages) = self.pools();
        PoolSize::new(bricks.len(), pages.len())
    }

    /// Makes the pools at least this large, if it can. Fixed storage does nothing.
    fn grow(&mut self, _size: PoolSize) {}
}

/// Storage that the caller lends.
#[derive(Debug)]
pub struct Slices<'a> {
    bricks: &'a mut [Brick],
    pages: &'a mut [MaterialPage],
}

impl<'a> Slices<'a> {
    /// [`PoolSize::for_any_contents`] says how many of each are enough.
    pub const fn new(bricks: &'a mut [Brick], pages: &'a mut [MaterialPage]) -> Self {
        Self { bricks, pages }
    }
}

impl Storage for Slices<'_> {
    #[inline]
    fn pools(&self) -> (&[Brick], &[MaterialPage]) {
        (self.bricks, self.pages)
    }

    fn pools_mut(&mut self) -> (&mut [Brick], &mut [MaterialPage]) {
        (self.bricks, self.pages)
    }
}

/// Storage of a fixed size, held inline so that a grid can be a `static`.
#[derive(Clone, Debug)]
pub struct Fixed<const BRICKS: usize, const PAGES: usize> {
    bricks: [Brick; BRICKS],
    pages: [MaterialPage; PAGES],
}

impl<const BRICKS: usize, const PAGES: usize> Fixed<BRICKS, PAGES> {
    /// Unused storage.
    pub const fn new() -> Self {
        Self { bricks: [Brick::EMPTY; BRICKS], pages: [MaterialPage::EMPTY; PAGES] }
    }
}

impl<const BRICKS: usize, const PAGES: usize> Default for Fixed<BRICKS, PAGES> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const BRICKS: usize, const PAGES: usize> Storage for Fixed<BRICKS, PAGES> {
    #[inline]
    fn pools(&self) -> (&[Brick], &[MaterialPage]) {
        (&self.bricks, &self.pages)
    }

    fn pools_mut(&mut self) -> (&mut [Brick], &mut [MaterialPage]) {
        (&mut self.bricks, &mut self.pages)
    }
}

//! Storage for a grid on the heap.

use std::fmt;

use hitscan_core::voxel::{Brick, MaterialPage, PoolSize, Storage};

/// Storage that grows on demand, up to a limit. Running out of memory is an error from the edit.
#[derive(Clone)]
pub struct Heap {
    bricks: Vec<Brick>,
    pages: Vec<MaterialPage>,
    limit: PoolSize,
}

impl Heap {
    /// Empty storage that will never hold more than `limit`.
    pub fn up_to(limit: PoolSize) -> Self {
        Self { bricks: Vec::new(), pages: Vec::new(), limit }
    }
}

/// Up to 3 GiB of bricks and 2 GiB of material pages.
impl Default for Heap {
    fn default() -> Self {
        Self::up_to(PoolSize::new(1 << 22, 1 << 24))
    }
}

impl Storage for Heap {
    #[inline]
    fn pools(&self) -> (&[Brick], &[MaterialPage]) {
        (&self.bricks, &self.pages)
    }

    fn pools_mut(&mut self) -> (&mut [Brick], &mut [MaterialPage]) {
        (&mut self.bricks, &mut self.pages)
    }

    fn capacity(&self) -> PoolSize {
        self.limit
    }

    fn grow(&mut self, size: PoolSize) {
        grow(&mut self.bricks, size.bricks, self.limit.bricks, Brick::EMPTY);
        grow(&mut self.pages, size.pages, self.limit.pages, MaterialPage::EMPTY);
    }
}

/// Grows by half at least, or not at all: each growth copies every item, so small steps near the
/// end of memory would take quadratic time.
fn grow<T: Copy>(items: &mut Vec<T>, needed: usize, limit: usize, empty: T) {
    let length = (items.len() + items.len() / 2).min(limit).max(needed);
    let mut larger = Vec::new();
    if needed > items.len() && larger.try_reserve_exact(length).is_ok() {
        crate::memory::ask_for_huge_pages(larger.spare_capacity_mut());
        larger.extend_from_slice(items);
        larger.resize(length, empty);
        *items = larger;
    }
}

impl fmt::Debug for Heap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = PoolSize::new(self.bricks.len(), self.pages.len());
        f.debug_struct("Heap").field("size", &size).field("limit", &self.limit).finish()
    }
}

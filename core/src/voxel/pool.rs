//! Handing out bricks or pages from a slice, and taking them back for reuse.

use bytemuck::Pod;

/// The bookkeeping of one pool. Freed items form a list, linked through their first four bytes.
#[derive(Clone, Copy, Debug)]
pub(super) struct FreeList {
    /// Items in use.
    pub live: usize,
    /// Items from here on have never been used, so `fresh - live` are on the list.
    fresh: usize,
    last_freed: u32,
}

impl FreeList {
    pub const EMPTY: Self = Self { live: 0, fresh: 0, last_freed: 0 };

    /// The first `count` items are in use.
    pub fn packed(count: usize) -> Self {
        Self { live: count, fresh: count, last_freed: 0 }
    }
}

/// A pool during an edit. A dry run keeps count and leaves the items alone.
pub(super) struct Pool<'a, T> {
    items: &'a mut [T],
    pub free_list: FreeList,
    dry_run: bool,
    /// The most items that were, or would have been, in use at once.
    pub peak: usize,
}

impl<'a, T: Pod> Pool<'a, T> {
    pub fn new(items: &'a mut [T], free_list: FreeList, dry_run: bool) -> Self {
        Self { items, free_list, dry_run, peak: free_list.live }
    }

    pub fn get(&self, index: usize) -> &T {
        &self.items[index]
    }

    /// Changes an item, unless this is a dry run.
    pub fn update(&mut self, index: usize, change: impl FnOnce(&mut T)) {
        if !self.dry_run {
            change(&mut self.items[index]);
        }
    }

    /// The index of an item that nothing uses. Its contents are stale.
    pub fn take(&mut self) -> Option<usize> {
        let free_list = &mut self.free_list;
        self.peak = self.peak.max(free_list.live + 1);
        let index = if self.dry_run {
            0
        } else if free_list.live < free_list.fresh {
            let index = free_list.last_freed as usize;
            free_list.last_freed = *next_freed(&mut self.items[index]);
            index
        } else if free_list.fresh < self.items.len() {
            free_list.fresh += 1;
            free_list.fresh - 1
        } else {
            return None;
        };
        free_list.live += 1;
        Some(index)
    }

    pub fn free(&mut self, index: usize) {
        let next = core::mem::replace(&mut self.free_list.last_freed, index as u32);
        self.update(index, |item| *next_freed(item) = next);
        self.free_list.live -= 1;
    }
}

fn next_freed<T: Pod>(item: &mut T) -> &mut u32 {
    &mut bytemuck::cast_slice_mut(core::slice::from_mut(item))[0]
}

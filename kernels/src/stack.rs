//! The explicit stack of a traversal.

use crate::Child;
use core::mem::MaybeUninit;

/// The most entries that wait on a stack. Builders and validators hold every tree to this: the sum
/// of (children − 1) over the nodes of any path from the root does not exceed it.
pub const STACK_ENTRIES: usize = 64;

/// A batch marks the bottom with an entry, and a kernel writes a whole vector above the top before
/// the nearest child is taken off again.
const SLOTS: usize = 1 + STACK_ENTRIES + if cfg!(microcontroller) { 0 } else { 8 };

/// How many slots keep their distance. The others are never culled, which only costs time, and a
/// tree that fits a microcontroller seldom needs them.
const MEASURED: usize = if cfg!(microcontroller) { 8 } else { SLOTS };

/// Children that wait to be visited, each with the distance at which the query enters its box.
///
/// The first `len` slots of each row, as far as it goes, are initialised. Clearing the rest would cost every query.
#[derive(Debug)]
pub struct Stack {
    pub(crate) children: [MaybeUninit<Child>; SLOTS],
    pub(crate) distances: [MaybeUninit<f32>; MEASURED],
    pub(crate) len: usize,
}

impl Stack {
    /// An empty stack.
    #[cfg_attr(optimized, inline(always))]
    #[expect(clippy::new_without_default)]
    pub const fn new() -> Stack {
        Stack {
            children: [const { MaybeUninit::uninit() }; SLOTS],
            distances: [const { MaybeUninit::uninit() }; MEASURED],
            len: 0,
        }
    }

    /// How many entries wait.
    #[cfg_attr(optimized, inline(always))]
    pub fn depth(&self) -> usize {
        self.len
    }

    /// Drops every entry.
    #[cfg_attr(optimized, inline(always))]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds an entry on top.
    #[cfg_attr(for_speed, inline(always))]
    pub fn push(&mut self, child: Child, distance: f32) {
        self.children[self.len].write(child);
        if let Some(slot) = self.distances.get_mut(self.len) {
            slot.write(distance);
        }
        self.len += 1;
    }

    /// Adds an entry if it is `wanted`, with no branch. There is room for it anyway.
    #[cfg_attr(optimized, inline(always))]
    pub fn push_if(&mut self, wanted: bool, child: Child, distance: f32) {
        self.push(child, distance);
        self.len -= usize::from(!wanted);
    }

    /// Drops the top entry, if there is one and it is `unwanted`, with no branch.
    #[cfg_attr(optimized, inline(always))]
    pub fn pop_if(&mut self, unwanted: bool) {
        self.len = self.len.saturating_sub(unwanted.into());
    }

    /// The top entry, or else `other`, with no branch.
    #[cfg_attr(optimized, inline(always))]
    pub fn top_or(&self, other: Child) -> Child {
        let top = self.children.as_ptr().wrapping_add(self.len).wrapping_sub(1).cast::<Child>();
        // SAFETY: `top` is read only if it is a slot below `len`, which exists and is initialised.
        unsafe { *core::hint::select_unpredictable(self.len == 0, &raw const other, top) }
    }

    /// Takes the top entry off.
    #[cfg_attr(optimized, inline(always))]
    pub fn pop(&mut self) -> Option<Child> {
        self.len = self.len.checked_sub(1)?;
        // SAFETY: the slot was below `len`, so it exists and is initialised.
        Some(unsafe { self.children.get_unchecked(self.len).assume_init() })
    }

    /// Drops the entries beyond `limit` and keeps the order of the rest, one entry at a time.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn cull(&mut self, limit: f32) {
        let mut kept = 0;
        for i in 0..self.len {
            let is_measured = |slot| MEASURED == SLOTS || slot < MEASURED;
            // SAFETY: `kept <= i < len`, so both slots exist and are initialised in each row that
            // reaches them.
            unsafe {
                let distance = if is_measured(i) {
                    self.distances.get_unchecked(i).assume_init()
                } else {
                    0.0
                };
                if is_measured(kept) {
                    self.distances.get_unchecked_mut(kept).write(distance);
                }
                *self.children.get_unchecked_mut(kept) = *self.children.get_unchecked(i);
                kept += usize::from(distance <= limit);
            }
        }
        self.len = kept;
    }
}

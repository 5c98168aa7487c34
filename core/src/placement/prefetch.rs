//! In a large scene a query's time goes on cache misses, at the lowest nodes and at the instances. Fetching
//! every child that it enters, as soon as it knows them, lets those overlap.

use super::scene_tree::SMALL;
use crate::memory::Line;
use crate::tree::BoxTest;
use core::hint::select_unpredictable;
use core::num::NonZero;
use hitscan_kernels::{Backend, Entered, Node};

/// Where a scene's nodes and slots begin, and the size of a slot.
#[derive(Clone, Copy)]
pub(crate) struct Addresses {
    nodes: usize,
    slots: usize,
    size: NonZero<usize>,
    /// Whether the query also reads where each instance starts.
    pub has_starts: bool,
}

impl Addresses {
    /// `None` for a small scene. Queries read each slot from `offset` on.
    #[cfg_attr(optimized, inline(always))]
    pub fn of<S>(lines: &[Line], slots: &[S], offset: usize) -> Option<Self> {
        let size = NonZero::new(size_of::<S>()).filter(|_| slots.len() > SMALL)?;
        Some(Self {
            nodes: lines.as_ptr().addr(),
            slots: slots.as_ptr().addr() + offset,
            size,
            has_starts: false,
        })
    }
}

/// A test of boxes that fetches what lies below those that it enters.
pub(super) struct Prefetching<'a, T>(pub T, pub Option<&'a Addresses>);

impl<T: BoxTest> BoxTest for Prefetching<'_, T> {
    #[cfg_attr(optimized, inline(always))]
    fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        distance: f32,
    ) -> Entered<W> {
        let entered = self.0.enter(backend, node, distance);
        if let Some(&Addresses { nodes, slots, size, has_starts }) = self.1 {
            let mut left = entered.slots;
            while left != 0 {
                let child = node.children[left.trailing_zeros() as usize % W];
                left &= left - 1;
                let (first, size) = select_unpredictable(
                    child.is_leaf(),
                    (slots, size.get()),
                    (nodes, size_of::<Node<W>>()),
                );
                let start = core::ptr::without_provenance::<u8>(
                    first.wrapping_add(size.wrapping_mul(child.value() as usize)),
                );
                // A query reads no more cache lines of a slot than of a node.
                for line in 0..4 {
                    backend.prefetch(start.wrapping_add(64 * line));
                }
                if has_starts {
                    backend.prefetch(start.wrapping_sub(64));
                    backend.prefetch(start.wrapping_add(64 * 4));
                }
            }
        }
        entered
    }

    #[cfg_attr(optimized, inline(always))]
    fn distance(&self, t: f32) -> f32 {
        self.0.distance(t)
    }

    #[cfg_attr(optimized, inline(always))]
    fn is_slab_test(&self) -> bool {
        self.0.is_slab_test()
    }
}

//! Indexed triangles over shared vertices, and gathering them into a [`Block`].

use crate::{Backend, Block, Lanes};
use bytemuck::{Pod, Zeroable};

/// A triangle as three indices into a [`Pool`].
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(8))]
pub struct Triple {
    /// In the caller's order.
    pub corners: [u16; 3],
    /// The low half of the caller's index of the triangle.
    pub id: u16,
}

/// Vertices of three floats each. At least one more float follows, so that each is a single load.
#[derive(Clone, Copy, Debug)]
pub struct Pool<'a> {
    /// Longer than `3 * len`, unless `len` is zero.
    floats: &'a [f32],
    len: usize,
}

impl<'a> Pool<'a> {
    /// The vertices in all but the last of `floats`.
    #[cfg_attr(optimized, inline(always))]
    pub fn new(floats: &'a [f32]) -> Self {
        Pool { floats, len: floats.len().saturating_sub(1) / 3 }
    }

    /// The vertices from number `base` on, if there are any.
    #[cfg_attr(optimized, inline(always))]
    pub fn starting_at(self, base: usize) -> Option<Self> {
        if base < self.len {
            Some(Pool { floats: &self.floats[3 * base..], len: self.len - base })
        } else {
            None
        }
    }

    /// Whether there is such a vertex.
    #[cfg_attr(optimized, inline(always))]
    pub fn has(self, index: u16) -> bool {
        usize::from(index) < self.len
    }

    /// A vertex, and whichever float follows it.
    #[cfg_attr(optimized, inline(always))]
    pub fn point(self, index: u16) -> &'a [f32; 4] {
        assert!(self.has(index));
        // SAFETY: `index < len`, so the four floats end no later than number `3 * len`, which exists.
        unsafe { &*self.floats.as_ptr().add(3 * usize::from(index)).cast() }
    }

    /// Writes the corners of the first `count` triples to `block`, and of as many more as fill the
    /// backend's lanes. `count` is from 1 to 8.
    #[cfg_attr(optimized, inline(always))]
    pub fn gather<B: Backend>(
        self,
        backend: B,
        triples: &[Triple; Block::LANES],
        count: usize,
        block: &mut Block,
    ) {
        let mut first = 0;
        while first == 0 || first < count.min(Block::LANES) {
            self.gather_corner(backend, triples, 0, first, block);
            self.gather_corner(backend, triples, 1, first, block);
            self.gather_corner(backend, triples, 2, first, block);
            first += B::Lanes::WIDTH;
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn gather_corner<B: Backend>(
        self,
        backend: B,
        triples: &[Triple; Block::LANES],
        corner: usize,
        first: usize,
        block: &mut Block,
    ) {
        let points = backend.transpose(
            #[cfg_attr(optimized, inline(always))]
            |lane| self.point(triples[first + lane].corners[corner]),
        );
        let [x, y, z] = &mut block.rows;
        points.x.store(&mut x[corner], first);
        points.y.store(&mut y[corner], first);
        points.z.store(&mut z[corner], first);
    }
}

//! The wide node of every explicit tree.

use bytemuck::{Pod, Zeroable};

/// What a slot of a node leads to: another node, a leaf or nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Child(pub u32);

impl Child {
    const LEAF: u32 = 1 << 31;

    /// An unused slot.
    pub const NONE: Child = Child(u32::MAX);

    /// The greatest node index or leaf value.
    pub const MAX: u32 = Self::LEAF - 2;

    /// The node at `index`.
    #[cfg_attr(optimized, inline(always))]
    pub const fn node(index: u32) -> Child {
        Child(index)
    }

    /// A leaf. What `value` means is up to the tree's owner.
    #[cfg_attr(optimized, inline(always))]
    pub const fn leaf(value: u32) -> Child {
        Child(value | Self::LEAF)
    }

    /// Whether this is a leaf, given that it is not [`Child::NONE`].
    #[cfg_attr(optimized, inline(always))]
    pub const fn is_leaf(self) -> bool {
        self.0 & Self::LEAF != 0
    }

    /// A node's index. For a leaf it lies beyond any tree, so one bounds check tells them apart.
    #[cfg_attr(optimized, inline(always))]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// A leaf's value.
    #[cfg_attr(optimized, inline(always))]
    pub const fn value(self) -> u32 {
        self.0 & !Self::LEAF
    }
}

/// `W` child boxes, where `W` is 4 or 8, stored one row per plane so that one load tests them all.
///
/// An unused slot holds an inverted, infinite box, which no query can enter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(64))]
pub struct Node<const W: usize> {
    /// For each axis, the low planes and then the high ones.
    pub planes: [[[f32; W]; 2]; 3],
    /// What each slot leads to.
    pub children: [Child; W],
    /// One word a slot for the tree's owner, such as the combined masks or the least id below it.
    pub spare: [u32; W],
}
const _: () = assert!(size_of::<Node<8>>() == 256, "four cache lines");
const _: () = assert!(size_of::<Node<4>>() == 128, "two cache lines");

// SAFETY: every field is an array of 32-bit numbers, for which any bits are valid.
unsafe impl<const W: usize> Zeroable for Node<W> {}
// SAFETY: as above, and the eight rows of 32 bytes fill the size asserted, leaving no padding.
unsafe impl Pod for Node<8> {}
// SAFETY: likewise, with rows of 16 bytes.
unsafe impl Pod for Node<4> {}

impl<const W: usize> Node<W> {
    /// A node with every slot unused.
    pub const EMPTY: Self = {
        assert!(W == 4 || W == 8);
        Node {
            planes: [[[f32::INFINITY; W], [f32::NEG_INFINITY; W]]; 3],
            children: [Child::NONE; W],
            spare: [0; W],
        }
    };

    /// The low and high corners of a slot's box.
    #[inline]
    pub fn corners(&self, slot: usize) -> [[f32; 3]; 2] {
        let [x, y, z] = &self.planes;
        [[x[0][slot], y[0][slot], z[0][slot]], [x[1][slot], y[1][slot], z[1][slot]]]
    }

    /// Sets the low and high corners of a slot's box.
    #[inline]
    pub fn set_corners(&mut self, slot: usize, [low, high]: [[f32; 3]; 2]) {
        for (axis, rows) in self.planes.iter_mut().enumerate() {
            rows[0][slot] = low[axis];
            rows[1][slot] = high[axis];
        }
    }
}

//! The stored tree, and looking up one cell in it.
//!
//! Every block has 64 children, and one [`Slot`] says all that a query needs to know about it.
//! The tree is a function of the cells alone, whatever edits led to them: a block that is empty,
//! or solid with one material, owns no storage, and the root is the smallest block that will do.

use super::block::{Block, CellBox};
use bytemuck::{Pod, Zeroable};

/// What a solid cell is made of. Its meaning is the caller's.
pub type Material = u16;

/// The contents of one block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Slot {
    /// A bit for each child that holds a solid cell. It is in halves to keep the slot at 12 bytes.
    occupied: [u32; 2],
    /// The material of every solid cell in the block; or [`Self::OWNS`] plus the index of a
    /// [`MaterialPage`] at level 1, and of a [`Brick`] above.
    link: u32,
}

impl Slot {
    pub const EMPTY: Self = Self { occupied: [0; 2], link: 0 };
    const OWNS: u32 = 1 << 31;
    /// How many bricks or pages a link can tell apart.
    pub const MOST_INDICES: usize = (Self::OWNS - 1) as usize;

    /// A block whose solid cells are all of one material. Above level 1, `occupied` is all ones.
    #[inline]
    pub fn plain(occupied: u64, material: Material) -> Self {
        Self::new(occupied, material.into())
    }

    pub fn filled(content: Option<Material>) -> Self {
        content.map_or(Self::EMPTY, |material| Self::plain(u64::MAX, material))
    }

    pub fn owning(occupied: u64, index: usize) -> Self {
        Self::new(occupied, Self::OWNS | index as u32)
    }

    #[inline]
    fn new(occupied: u64, link: u32) -> Self {
        Self { occupied: bytemuck::cast(occupied), link }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn occupied(self) -> u64 {
        bytemuck::cast(self.occupied)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn link(self) -> Link {
        Link(self.link)
    }

    /// Whether the block is solid throughout, with one material.
    pub fn is_filled(self) -> bool {
        self.occupied() == u64::MAX && self.link().index().is_none()
    }
}

/// Where the children of a block are to be found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Link(u32);

impl Link {
    /// The brick or page that the block owns, if any.
    #[cfg_attr(optimized, inline(always))]
    pub fn index(self) -> Option<usize> {
        (self.0 & Slot::OWNS != 0).then_some((self.0 & !Slot::OWNS) as usize)
    }

    /// The one material of a block that owns nothing.
    #[cfg_attr(optimized, inline(always))]
    pub fn material(self) -> Material {
        self.0 as Material
    }
}

/// The unit in which a grid stores occupancy: 4×4×4 blocks of 64 bits each.
///
/// At the foot of the tree that is 16×16×16 cells. Only space that holds a surface needs bricks.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Brick(pub(super) [Slot; 64]);
const _: () = assert!(size_of::<Brick>() == 768, "twelve cache lines");

impl Brick {
    /// A brick to fill storage with.
    pub const EMPTY: Self = Self([Slot::EMPTY; 64]);
    pub(super) const SOLID: Self = Self([Slot { occupied: [u32::MAX; 2], link: 0 }; 64]);
}

/// The materials of 4×4×4 cells, needed only where their solid ones differ.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct MaterialPage(pub(super) [Material; 64]);
const _: () = assert!(size_of::<MaterialPage>() == 128, "two cache lines");

impl MaterialPage {
    /// A page to fill storage with.
    pub const EMPTY: Self = Self([0; 64]);
}

/// The top of a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Root {
    pub slot: Slot,
    pub block: Block,
    /// Holds every solid cell. Clearing cells may leave it larger than need be.
    pub bounds: CellBox,
}

impl Root {
    pub const EMPTY: Self =
        Self { slot: Slot::EMPTY, block: Block { min: [0; 3], level: 1 }, bounds: CellBox::EMPTY };
}

/// A borrowed tree, all of whose links are in range.
#[derive(Clone, Copy)]
pub(crate) struct Tree<'a> {
    pub root: &'a Root,
    pub bricks: &'a [Brick],
    pub pages: &'a [MaterialPage],
}

impl Tree<'_> {
    /// An occupied child of a block above level 1.
    #[cfg_attr(optimized, inline(always))]
    pub fn child(&self, parent: Link, index: u32) -> Slot {
        match parent.index() {
            Some(brick) => self.bricks[brick].0[index as usize & 63],
            None => Slot::plain(u64::MAX, parent.material()),
        }
    }

    /// The material of an occupied child of a block at level 1.
    #[cfg_attr(optimized, inline(always))]
    pub fn material(&self, parent: Link, index: u32) -> Material {
        match parent.index() {
            Some(page) => self.pages[page].0[index as usize & 63],
            None => parent.material(),
        }
    }

    /// The material of a block above level 0, if it is solid throughout with that one.
    pub fn uniform_material(&self, wanted: Block) -> Option<Material> {
        let Root { mut slot, mut block, .. } = *self.root;
        if !block.cells().encloses(wanted.cells()) {
            return None;
        }
        while !slot.is_filled() {
            let index = block.index_of(wanted.min);
            if block.level == wanted.level || slot.occupied() >> index & 1 == 0 {
                return None;
            }
            (slot, block) = (self.child(slot.link(), index), block.child(index));
        }
        Some(slot.link().material())
    }

    pub fn get(&self, cell: [i32; 3]) -> Option<Material> {
        if !self.root.bounds.contains(cell) {
            return None;
        }
        let Root { mut slot, mut block, .. } = *self.root;
        loop {
            let index = block.index_of(cell);
            if slot.occupied() >> index & 1 == 0 {
                return None;
            }
            if block.level == 1 {
                return Some(self.material(slot.link(), index));
            }
            slot = self.child(slot.link(), index);
            // Blocks are nested, so the root's corner serves every level.
            block.level -= 1;
        }
    }
}

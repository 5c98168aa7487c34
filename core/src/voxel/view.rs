//! The borrowed form of a grid, on which queries run.

use super::block::CellBox;
use super::census::Census;
use super::lattice::Lattice;
use super::tree::{Material, Slot, Tree};
use core::fmt;

/// A borrowed grid, with the materials that its queries see.
#[derive(Clone, Copy)]
pub struct GridRef<'a> {
    pub(crate) lattice: Lattice,
    pub(crate) tree: Tree<'a>,
    ignored: &'a [Material],
    masks: &'a [u32],
}

impl<'a> GridRef<'a> {
    #[inline]
    pub(super) fn new(lattice: Lattice, tree: Tree<'a>) -> Self {
        Self { lattice, tree, ignored: &[], masks: &[] }
    }

    /// The same grid, in which queries take cells of these few materials for empty.
    #[inline]
    #[must_use]
    pub fn ignoring(self, materials: &'a [Material]) -> Self {
        Self { ignored: materials, ..self }
    }

    /// The same grid, in which a cell has the mask `masks[material]`. A query takes it for empty
    /// unless that shares a bit with [its own](crate::Query::mask). Materials beyond the end of the
    /// table have every bit set.
    #[inline]
    #[must_use]
    pub fn with_masks(self, masks: &'a [u32]) -> Self {
        Self { masks, ..self }
    }

    /// Where its cells lie.
    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// The material of a cell, ignored or not, or `None` if it is empty.
    pub fn get(&self, cell: impl Into<[i32; 3]>) -> Option<Material> {
        self.tree.get(cell.into())
    }

    /// Whether no cell is solid.
    pub fn is_empty(&self) -> bool {
        self.tree.root.slot == Slot::EMPTY
    }

    /// Counts the solid cells and their open faces, of every material, and finds their exact bounds.
    /// The time that it takes follows the surface.
    pub fn census(&self) -> Census {
        self.tree.census(&self.lattice)
    }

    /// Lists all the contents, as cubes of one material that do not overlap, in no promised order.
    pub fn for_each_cube(&self, mut visit: impl FnMut(CellBox, Material)) {
        self.tree.each_cube(&mut visit);
    }

    /// Whether a query with this mask sees a material.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn admits(&self, material: Material, mask: u32) -> bool {
        let own = self.masks.get(usize::from(material)).copied().unwrap_or(u32::MAX);
        // `contains` is a call, around which a ray's steps would have to save their registers.
        own & mask != 0 && self.ignored.iter().all(|&ignored| ignored != material)
    }

    /// Whether a query with this mask certainly sees every material.
    pub(super) fn admits_all(&self, mask: u32) -> bool {
        mask != 0 && self.masks.is_empty() && self.ignored.is_empty()
    }

    /// Whether a query with this mask sees a cell.
    pub(super) fn is_solid(&self, cell: [i32; 3], mask: u32) -> bool {
        self.tree.get(cell).is_some_and(|material| self.admits(material, mask))
    }
}

impl fmt::Debug for GridRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("GridRef");
        fields
            .field("lattice", &self.lattice)
            .field("cells", &self.tree.root.bounds)
            .finish_non_exhaustive()
    }
}

//! A grid that can be edited, in any storage.

use super::block::{Block, CellBox, per_axis};
use super::edit::{Brush, Coverage, State};
use super::error::VoxelError;
use super::lattice::Lattice;
use super::sphere_brush::SphereBrush;
use super::storage::{Fixed, PoolSize, Storage};
use super::tree::{Material, Tree};
use super::view::GridRef;
use crate::geometry::Sphere;
use core::fmt;

/// A sparse grid of cells, each empty or solid with a [`Material`].
///
/// An edit takes time in proportion to its own surface and to the storage that it frees, whatever
/// the size of the world. It happens wholly or, on an error, not at all.
#[derive(Clone)]
pub struct StoredGrid<S> {
    lattice: Lattice,
    state: State,
    storage: S,
}

impl<S: Storage> StoredGrid<S> {
    /// An empty grid.
    pub fn new(lattice: Lattice) -> Self
    where
        S: Default,
    {
        Self::new_in(lattice, S::default())
    }

    /// An empty grid in `storage`, whose present contents do not matter.
    pub const fn new_in(lattice: Lattice, storage: S) -> Self {
        Self { lattice, state: State::EMPTY, storage }
    }

    /// Where its cells lie.
    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// The material of a cell, or `None` if it is empty.
    pub fn get(&self, cell: impl Into<[i32; 3]>) -> Option<Material> {
        self.as_view().get(cell)
    }

    /// Whether no cell is solid.
    pub fn is_empty(&self) -> bool {
        self.as_view().is_empty()
    }

    /// How much of its storage is in use. This depends on the cells alone, not on past edits.
    pub fn used(&self) -> PoolSize {
        self.state.used()
    }

    /// The memory that the bricks and pages in use take.
    pub fn size_in_bytes(&self) -> usize {
        self.used().size_in_bytes()
    }

    /// Makes a cell solid.
    pub fn set(&mut self, cell: impl Into<[i32; 3]>, material: Material) -> Result<(), VoxelError> {
        let cell = cell.into();
        self.fill_box(CellBox::new(cell, cell), material)
    }

    /// Empties a cell. Like any edit this can need room, as when it is the first hole in solid rock.
    pub fn clear(&mut self, cell: impl Into<[i32; 3]>) -> Result<(), VoxelError> {
        let cell = cell.into();
        self.clear_box(CellBox::new(cell, cell))
    }

    /// Makes a box of cells solid.
    pub fn fill_box(&mut self, cells: CellBox, material: Material) -> Result<(), VoxelError> {
        self.edit(cells, &|_| Coverage::Whole(Some(material)))
    }

    /// Empties a box of cells.
    pub fn clear_box(&mut self, cells: CellBox) -> Result<(), VoxelError> {
        self.edit(cells.intersection(self.state.root.bounds), &|_| Coverage::Whole(None))
    }

    /// Makes solid the cells whose centres are in or on a sphere, which is given in the world.
    pub fn fill_sphere(&mut self, sphere: Sphere, material: Material) -> Result<(), VoxelError> {
        let brush = SphereBrush::new(self.lattice, sphere)?;
        self.edit(brush.region(), &|block| brush.cover(block, Some(material)))
    }

    /// Empties the cells whose centres are in or on a sphere, which is given in the world.
    pub fn clear_sphere(&mut self, sphere: Sphere) -> Result<(), VoxelError> {
        let brush = SphereBrush::new(self.lattice, sphere)?;
        self.edit(brush.region().intersection(self.state.root.bounds), &|block| {
            brush.cover(block, None)
        })
    }

    /// Gives every cell in a box the content that a function returns for it.
    ///
    /// The function may be asked twice about a cell. If it then answers differently and the grid
    /// runs out of room, the error comes with the edit partly made.
    pub fn fill_with(
        &mut self,
        cells: CellBox,
        content: impl Fn([i32; 3]) -> Option<Material>,
    ) -> Result<(), VoxelError> {
        self.edit(cells, &|block| match block.level {
            0 => Coverage::Whole(content(block.min)),
            _ => Coverage::Varied,
        })
    }

    /// Copies the solid cells of another grid, moved by `offset` cells, over this one's.
    pub fn stamp(
        &mut self,
        source: GridRef,
        offset: impl Into<[i32; 3]>,
    ) -> Result<(), VoxelError> {
        if source.is_empty() {
            return Ok(());
        }
        let (offset, bounds) = (offset.into(), source.tree.root.bounds);
        let moved = |cell: [i32; 3]| per_axis(|axis| cell[axis].saturating_add(offset[axis]));
        self.edit(CellBox::new(moved(bounds.min), moved(bounds.max)), &|block| {
            let min = per_axis(|axis| block.min[axis] - offset[axis]);
            match source.tree.common_content(Block { min, ..block }.cells()) {
                Some(None) => Coverage::Untouched,
                Some(solid) => Coverage::Whole(solid),
                None => Coverage::Varied,
            }
        })
    }

    /// Becomes a copy of another grid, lattice and all. This is how a baked grid is made editable.
    pub fn copy_from(&mut self, source: GridRef) -> Result<(), VoxelError> {
        self.state = State::copy_of(&source.tree, &mut self.storage)?;
        self.lattice = source.lattice();
        Ok(())
    }

    /// Empties every cell, at once.
    pub fn clear_all(&mut self) {
        self.state = State::EMPTY;
    }

    #[inline]
    pub(crate) fn as_view(&self) -> GridRef<'_> {
        let (bricks, pages) = self.storage.pools();
        GridRef::new(self.lattice, Tree { root: &self.state.root, bricks, pages })
    }

    pub(crate) fn edit(
        &mut self,
        region: CellBox,
        cover: &dyn Fn(Block) -> Coverage,
    ) -> Result<(), VoxelError> {
        self.state.edit(&mut self.storage, Brush { region, cover })
    }
}

impl<S> fmt::Debug for StoredGrid<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("StoredGrid");
        fields
            .field("lattice", &self.lattice)
            .field("used", &self.state.used())
            .finish_non_exhaustive()
    }
}

/// A grid that holds its own storage, so that it can be a `static`.
pub type FixedGrid<const BRICKS: usize, const PAGES: usize> = StoredGrid<Fixed<BRICKS, PAGES>>;

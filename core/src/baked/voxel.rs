//! A baked voxel grid: where its cells lie, and its packed tree.

use super::error::BakedError;
use super::file::File;
use super::frame::{Kind, Tag};
use super::write::{Contents, Writer};
use crate::collider::Collider;
use crate::voxel::{GridRef, Lattice, Root, Storage, StoredGrid, Tree, VoxelError};

const LATTICE: Tag = *b"LATT";
const BRICKS: Tag = *b"BRIK";
const PAGES: Tag = *b"PAGE";
const ROOT: Tag = *b"ROOT";

/// The cells are baked, and not the view's choice of materials.
impl Contents for GridRef<'_> {
    const KIND: Kind = Kind::VoxelGrid;

    fn write(&self, writer: &mut Writer<'_>) {
        let (root, size) = self.tree.pack(&mut [], &mut []);
        writer.value(LATTICE, &[self.lattice.origin(), self.lattice.cell_size()]);
        writer.fill(BRICKS, size.bricks, |bricks| _ = self.tree.pack(bricks, &mut []));
        writer.fill(PAGES, size.pages, |pages| _ = self.tree.pack(&mut [], pages));
        // Exact bounds, so that the bytes do not depend on what was once there and has been cleared.
        writer.value(ROOT, &Root { bounds: self.tree.solid_cells(), ..root });
    }
}

impl<S: Storage> Contents for StoredGrid<S> {
    const KIND: Kind = Kind::VoxelGrid;

    fn write(&self, writer: &mut Writer<'_>) {
        self.view().write(writer);
    }
}

impl<S: Storage + Default> StoredGrid<S> {
    /// A copy of a baked grid, which can be edited. The bytes must be aligned as for
    /// [`GridRef::from_bytes`], which copies nothing.
    ///
    /// # Errors
    /// If the bytes are misaligned or damaged, hold something else, or do not fit in the storage.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BakedError> {
        Self::from_file(&File::open(bytes)?)
    }

    /// As [`from_bytes`](Self::from_bytes), for a file that is open already.
    ///
    /// # Errors
    /// If it holds something else, or a grid that is invalid or does not fit in the storage.
    #[doc(hidden)]
    pub fn from_file(file: &File<'_>) -> Result<Self, BakedError> {
        let mut grid = Self::new(Lattice::UNIT);
        let Err(VoxelError::Full { needed, capacity }) = grid.copy_from(file.voxel_grid()?) else {
            return Ok(grid);
        };
        let (what, needed, capacity) = match needed.bricks > capacity.bricks {
            true => ("bricks", needed.bricks, capacity.bricks),
            false => ("material pages", needed.pages, capacity.pages),
        };
        Err(BakedError::Full { what, needed, capacity })
    }
}

impl<'a> File<'a> {
    /// Validates the voxel grid that it holds, and returns a view of it.
    ///
    /// # Errors
    /// If it holds something else, or the grid is invalid.
    pub fn voxel_grid(&self) -> Result<GridRef<'a>, BakedError> {
        let mut reader = self.read(Kind::VoxelGrid)?;
        let lattice = *reader.value(LATTICE)?;
        let tree = Tree {
            bricks: reader.values(BRICKS)?,
            pages: reader.values(PAGES)?,
            root: reader.value(ROOT)?,
        };
        let grid = GridRef::from_packed(lattice, tree).map_err(|cause| reader.fault(cause))?;
        reader.finish().map(|()| grid)
    }
}

impl<'a> GridRef<'a> {
    /// Checks a baked grid, which is then queried in place. The bytes must be aligned to 64, as
    /// those of [`include_baked!`](crate::include_baked) and of a mapped file are.
    ///
    /// # Errors
    /// If the bytes are misaligned or damaged, or hold something else.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, BakedError> {
        File::open(bytes)?.voxel_grid()
    }
}

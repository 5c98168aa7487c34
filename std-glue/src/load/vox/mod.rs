//! MagicaVoxel `.vox`: small dense models, placed by an optional scene graph, into one grid.

mod chunks;
mod graph;
mod size;
mod transform;

use std::path::Path;

use hitscan_core::voxel::{Brick, Lattice, MaterialPage, PoolSize, VoxelError};

use super::context::Context;
use super::error::{LoadError, LoadErrorKind, Location};
use super::limits::check;
use super::loader::Loader;
use crate::voxel::{Heap, VoxelGrid};

/// The contents of a MagicaVoxel file. Z is up, and a cell is one unit across.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VoxelAsset {
    /// Every visible model, placed, as in the first frame of any animation. A cell's material is
    /// its colour index, from 1 to 255. Where models overlap, the one that the editor shows wins.
    pub grid: VoxelGrid,
    /// The red, green, blue and alpha of each material, if the file has a palette of its own.
    pub palette: Option<Box<[[u8; 4]; 256]>>,
    /// The number that the editor shows for each material. It differs from the material only where
    /// colours have been moved about in the palette.
    pub editor_indices: Box<[u8; 256]>,
}

impl Loader<'_> {
    /// Loads the MagicaVoxel file at `path`.
    pub fn open_voxels(&self, path: impl AsRef<Path>) -> Result<VoxelAsset, LoadError> {
        self.clone().path(path.as_ref()).parse_voxels(&self.read(path)?)
    }

    /// Loads the contents of a MagicaVoxel file.
    pub fn parse_voxels(&self, bytes: &[u8]) -> Result<VoxelAsset, LoadError> {
        self.load_voxels(bytes).map_err(|error| self.with_path(error))
    }

    fn load_voxels(&self, bytes: &[u8]) -> Result<VoxelAsset, LoadError> {
        check("bytes", bytes.len() as u64, self.limits.bytes)?;
        let mut context = Context::new(self.limits, self.progress);
        let file = chunks::File::read(bytes)?;
        let grid = place(&file, &mut context)?;
        context.finish();
        let mut editor_indices = Box::new(std::array::from_fn(|material| material as u8));
        for (slot, &material) in (1..=255).zip(file.index_map) {
            editor_indices[usize::from(material)] = slot;
        }
        Ok(VoxelAsset { grid, palette: file.palette, editor_indices })
    }
}

fn place(file: &chunks::File, context: &mut Context) -> Result<VoxelGrid, LoadError> {
    let limits = context.limits;
    let instances = graph::instances(file, &limits)?;
    let total = instances.iter().map(|instance| instance.model.voxels.len() as u64).sum();
    check("voxels", total, limits.voxels)?;
    size::check_grid(&instances, total, limits.grid_bytes)?;

    let room = usize::try_from(limits.grid_bytes).unwrap_or(usize::MAX);
    let room = PoolSize::new(room / size_of::<Brick>(), room / size_of::<MaterialPage>());
    let mut grid = VoxelGrid::new_in(Lattice::UNIT, Heap::up_to(room));
    let mut done = 0;
    for instance in &instances {
        for (cell, colour) in instance.voxels() {
            if let Err(error) = grid.set(cell, colour.into()) {
                let kind = match error {
                    VoxelError::Full { needed, .. } => {
                        check("grid_bytes", needed.size_in_bytes() as u64, limits.grid_bytes)?;
                        LoadErrorKind::Io(std::io::ErrorKind::OutOfMemory)
                    }
                    _ => LoadErrorKind::Unsupported,
                };
                return Err(
                    LoadError::new(kind, error.to_string()).at(Location::Offset(instance.offset))
                );
            }
            done += 1;
            context.advance([0.0, 1.0], done, total as usize);
        }
        check("grid_bytes", grid.size_in_bytes() as u64, limits.grid_bytes)?;
    }
    if grid.is_empty() {
        return Err(LoadError::new(LoadErrorKind::Empty, "the file has no visible voxels"));
    }
    Ok(grid)
}

//! MagicaVoxel `.vox`: small dense models, placed by an optional scene graph, into one grid.

mod chunks;
mod graph;
mod transform;

use std::collections::HashMap;
use std::path::Path;

use hitscan_core::voxel::{Brick, Lattice, MaterialPage, PoolSize, VoxelError};

use self::graph::Instance;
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
    check_bricks(&instances, total, limits.grid_bytes)?;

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

/// Refuses voxels so scattered that their bricks alone exceed `limit`, before any is allocated.
fn check_bricks(instances: &[Instance], voxels: u64, limit: u64) -> Result<(), LoadError> {
    // A block of 16 or 64 cells a side needs a brick, unless it is empty, full or above the root.
    const BRICK: u64 = size_of::<Brick>() as u64;
    let without_bricks = voxels / 16_u64.pow(3) + voxels / 64_u64.pow(3) + 1;
    if voxels.saturating_mul(2 * BRICK) <= limit {
        return Ok(());
    }
    // For each larger block, a bit for each smaller one that has a voxel.
    let mut occupied: HashMap<[i32; 3], u64> = HashMap::new();
    let (mut blocks, mut last) = (0_u64, None);
    for (cell, _) in instances.iter().flat_map(Instance::voxels) {
        let block = cell.map(|coordinate| coordinate >> 4);
        if last.replace(block) != Some(block) {
            let mask = occupied.entry(block.map(|coordinate| coordinate >> 2)).or_default();
            let bit = 1 << block.iter().fold(0, |index, coordinate| index << 2 | coordinate & 3);
            blocks += u64::from(*mask == 0) + u64::from(*mask & bit == 0);
            *mask |= bit;
            check("grid_bytes", blocks.saturating_sub(without_bricks) * BRICK, limit)?;
        }
    }
    Ok(())
}

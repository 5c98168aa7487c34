//! Refuses a scene whose grid would be too large, before any of the grid is allocated.

use std::collections::HashMap;

use hitscan_core::voxel::{Brick, MaterialPage};

use super::graph::Instance;
use crate::load::error::LoadError;
use crate::load::limits::check;

/// Fails if the bricks alone, or the material pages alone, exceed `limit` bytes.
pub(super) fn check_grid(instances: &[Instance], voxels: u64, limit: u64) -> Result<(), LoadError> {
    check_pages(instances, voxels, limit)?;
    check_bricks(instances, voxels, limit)
}

/// Counts pages as if no instances overlapped. That may be too many, so a grid that is quick to
/// build is left to be measured as it is built.
fn check_pages(instances: &[Instance], voxels: u64, limit: u64) -> Result<(), LoadError> {
    const PAGE: u64 = size_of::<MaterialPage>() as u64;
    const QUICK_TO_BUILD: u64 = 64 << 20;
    let threshold = limit.max(QUICK_TO_BUILD);
    if (voxels / 2).saturating_mul(PAGE) <= threshold {
        return Ok(());
    }
    let (mut known, mut bytes) = (HashMap::new(), 0);
    for instance in instances {
        // The count depends on the model, and on how it lies across blocks of 4 cells a side.
        let Instance { model, transform, .. } = instance;
        let key = (model.offset, transform.rows, transform.shift.map(|shift| shift & 3));
        bytes += PAGE * *known.entry(key).or_insert_with(|| mixed_blocks(instance));
        if bytes > threshold {
            return check("grid_bytes", bytes, limit);
        }
    }
    Ok(())
}

/// The blocks of 4 cells a side that have more than one colour, each of which needs a page.
fn mixed_blocks(instance: &Instance) -> u64 {
    let mut blocks = HashMap::new();
    for (cell, colour) in instance.voxels() {
        let (first, is_mixed) = blocks.entry(cell.map(|x| x >> 2)).or_insert((colour, false));
        *is_mixed |= *first != colour;
    }
    blocks.values().filter(|(_, is_mixed)| *is_mixed).count() as u64
}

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

//! Reading many triangles at a time.
//!
//! The builder is compiled once for all sources, but a virtual call for each triangle would keep its
//! cache misses from overlapping. So these two loops alone are compiled for each source.

use super::item::Item;
use crate::geometry::MAX_COORDINATE;
use crate::mesh::source::checked_corners;
use crate::mesh::{BuildError, TriangleSource};
use hitscan_kernels::Block;

/// A source of triangles, as the builder holds it.
pub trait Reader: TriangleSource {
    /// Fills `items` with the triangles from number `first` on.
    fn read_items(&self, first: usize, items: &mut [Item]) -> Result<(), BuildError>;

    /// Gives every lane of each block the corners of the triangle that its id names.
    fn read_blocks(&self, blocks: &mut [Block]) -> Result<(), BuildError>;
}

impl<S: TriangleSource> Reader for S {
    fn read_items(&self, first: usize, items: &mut [Item]) -> Result<(), BuildError> {
        for (id, item) in (first..).zip(items) {
            *item = Item::new(id as u32, checked_corners(self, id)?);
        }
        Ok(())
    }

    fn read_blocks(&self, blocks: &mut [Block]) -> Result<(), BuildError> {
        // A batch is checked once it has left the store buffer, and before it leaves the cache.
        for batch in blocks.chunks_mut(16) {
            for block in &mut *batch {
                for (lane, id) in block.ids.into_iter().enumerate() {
                    block.set(lane, id, self.corners(id as usize)?);
                }
            }
            for block in batch {
                if !normalize(block) {
                    for (lane, id) in block.ids.into_iter().enumerate() {
                        block.set(lane, id, checked_corners(self, id as usize)?);
                    }
                }
            }
        }
        Ok(())
    }
}

/// Does what [`checked_corners`] does to a whole block, and returns whether it is sound.
#[inline]
fn normalize(block: &mut Block) -> bool {
    let mut sound = true;
    for value in block.rows.as_flattened_mut().as_flattened_mut() {
        sound &= value.abs() <= MAX_COORDINATE;
        *value += 0.0;
    }
    sound
}

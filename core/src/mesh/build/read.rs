//! Reading many triangles at a time.
//!
//! The builder is compiled once for all sources, but a virtual call for each triangle would keep its
//! cache misses from overlapping. So these loops alone are compiled for each source.

use super::item::Item;
use crate::geometry::{Aabb, MAX_COORDINATE};
use crate::mesh::error::BuildError;
use crate::mesh::source::{TriangleSource, checked_corners};
use bytemuck::cast_slice_mut;
use hitscan_kernels::{Block, Real};

/// Triangles are read this many at a time, and checked once they have left the store buffer and
/// before they leave the cache.
const RUN: usize = 128;

/// A source of triangles, as the builder holds it.
pub trait Reader: TriangleSource {
    /// Fills `items` with the triangles from number `first` on.
    fn read_items(&self, first: usize, items: &mut [Item]) -> Result<(), BuildError>;

    /// Sets each of `boxes` around the triangle of its number.
    fn read_boxes(&self, boxes: &mut [Aabb]) -> Result<(), BuildError>;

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

    fn read_boxes(&self, boxes: &mut [Aabb]) -> Result<(), BuildError> {
        for (first, boxes) in (0..).step_by(RUN).zip(boxes.chunks_mut(RUN)) {
            // A NaN in either of the first two corners is lost in a box, but not in a sum.
            let mut sum = [0.0; 3];
            for (id, bounds) in (first..).zip(&mut *boxes) {
                let [a, b, c] = match self.corners(id) {
                    Ok(corners) => corners,
                    Err(error) => return check(self, first..id).and(Err(error)),
                };
                for axis in 0..3 {
                    bounds.min[axis] = a[axis].smaller(b[axis]).smaller(c[axis]);
                    bounds.max[axis] = a[axis].larger(b[axis]).larger(c[axis]);
                    sum[axis] += a[axis] + b[axis];
                }
            }
            if !normalize(cast_slice_mut(boxes)) || sum.iter().any(|sum| sum.is_nan()) {
                check(self, first..first + boxes.len())?;
            }
        }
        Ok(())
    }

    fn read_blocks(&self, blocks: &mut [Block]) -> Result<(), BuildError> {
        for blocks in blocks.chunks_mut(RUN / Block::LANES) {
            // This compiles to reading just the indices, so that dozens are fetched at once.
            for block in &*blocks {
                for &id in &block.ids {
                    self.corners(id as usize)?;
                }
            }
            for block in &mut *blocks {
                for lane in 0..Block::LANES {
                    let id = block.ids[lane];
                    block.set(lane, id, self.corners(id as usize)?);
                }
            }
            for block in blocks {
                if !normalize(block.rows.as_flattened_mut().as_flattened_mut()) {
                    check(self, block.ids.into_iter().map(|id| id as usize))?;
                }
            }
        }
        Ok(())
    }
}

/// Turns each −0 into 0, and returns whether all the coordinates are in range.
#[cfg_attr(optimized, inline(always))]
fn normalize(coordinates: &mut [f32]) -> bool {
    let mut valid = true;
    for coordinate in coordinates {
        *coordinate += 0.0;
        valid &= coordinate.abs() <= MAX_COORDINATE;
    }
    valid
}

/// Names the first of `triangles` that is bad.
#[cold]
fn check(
    source: &dyn TriangleSource,
    mut triangles: impl Iterator<Item = usize>,
) -> Result<(), BuildError> {
    triangles.try_for_each(|triangle| checked_corners(source, triangle).map(drop))
}

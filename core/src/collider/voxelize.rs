//! Cells from a mesh, or from anything else that can be queried.

use super::verbs::Collider;
use crate::geometry::{Aabb, Sphere};
use crate::voxel::{Coverage, Material, Storage, StoredGrid, VoxelError};
use hitscan_kernels::Vec3;

impl<S: Storage> StoredGrid<S> {
    /// Makes solid every cell that a mesh, or any other collider, touches, if only at a corner.
    pub fn fill_surface(
        &mut self,
        surface: &impl Collider,
        material: Material,
    ) -> Result<(), VoxelError> {
        self.voxelize(surface, material, false)
    }

    /// Makes solid every cell that a closed mesh touches or
    /// [encloses](Collider::contains_point).
    pub fn fill_volume(
        &mut self,
        volume: &impl Collider,
        material: Material,
    ) -> Result<(), VoxelError> {
        self.voxelize(volume, material, true)
    }

    fn voxelize(
        &mut self,
        source: &impl Collider,
        material: Material,
        filled: bool,
    ) -> Result<(), VoxelError> {
        let lattice = self.lattice();
        self.edit(lattice.cells_around(source.bounds()), &|block| {
            let bounds = lattice.bounds(block.cells());
            if source.overlaps(bounds) {
                let is_whole = block.level > 0 && is_buried(source, bounds);
                if is_whole {
                    Coverage::Whole(Some(material))
                } else {
                    Coverage::Partly(Some(material))
                }
            } else if filled && source.contains_point(bounds.center()) {
                // No surface passes through the block, so it is all inside or all outside, and one
                // point decides.
                Coverage::Whole(Some(material))
            } else {
                Coverage::Untouched
            }
        })
    }
}

/// Whether all of a box is certainly within one solid, whose inside touches every cell in it.
fn is_buried(source: &impl Collider, bounds: Aabb) -> bool {
    let half_diagonal = 0.5 * Vec3::from(bounds.size()).widen().length();
    let deepest = source.deepest_overlap(Sphere::new(bounds.center(), 0.0));
    deepest.is_some_and(|hit| f64::from(hit.depth) > half_diagonal)
}

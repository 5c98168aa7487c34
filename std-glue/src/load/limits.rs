//! Bounds on what a file may ask of the loader.

use hitscan_core::Collider;
use hitscan_core::mesh::Layout;
use hitscan_core::scene::Part;

use super::error::LoadError;
use crate::mesh::Mesh;
use crate::scene::Shape;

/// Bounds on a load's time and memory. The defaults lie far above real models; lower them for
/// files from strangers.
///
/// Only `bytes` bounds the memory that a baked file takes, and the counts are checked once it is
/// read. `polygon_corners`, `depth` and `voxels` do not apply to it, and a set of solids has no
/// other limit.
///
/// ```
/// use hitscan::load::{Limits, Loader};
///
/// let mut limits = Limits::default();
/// limits.triangles = 1_000_000;
/// let loader = Loader::new().limits(limits);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes in the file and those it refers to, with all that is decompressed from them: 8 GiB by default.
    pub bytes: u64,
    /// Triangles stored, counting a shared mesh once: 100 million by default.
    pub triangles: u32,
    /// Triangles placed, counting a shared mesh for each part that uses it: 250 million by default.
    pub placed_triangles: u32,
    /// Corners of one polygon: 65,536 by default.
    pub polygon_corners: u32,
    /// Parts, after instancing: 1 million by default.
    pub parts: u32,
    /// Parts along a path from a root: 10,000 by default.
    pub depth: u32,
    /// Voxels placed, counting a shared model for each of its instances: 250 million by default.
    pub voxels: u64,
    /// Bytes of the grid that holds those voxels, or of a height field: 2 GiB by default.
    pub grid_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            bytes: 8 << 30,
            triangles: 100_000_000,
            placed_triangles: 250_000_000,
            polygon_corners: 65_536,
            parts: 1_000_000,
            depth: 10_000,
            voxels: 250_000_000,
            grid_bytes: 2 << 30,
        }
    }
}

impl Limits {
    /// Checks the counts of what a baked file held.
    pub(super) fn check_baked(&self, shape: &Shape) -> Result<(), LoadError> {
        let lone = [Part::new().mesh(0)];
        match shape {
            Shape::Mesh(mesh) => self.check_model(&lone, std::slice::from_ref(&**mesh)),
            Shape::CompactMesh(mesh) => self.check_model(&lone, std::slice::from_ref(&**mesh)),
            Shape::Pose(pose) => self.check_model(pose.model().parts(), pose.model().meshes()),
            Shape::CompactPose(pose) => {
                self.check_model(pose.model().parts(), pose.model().meshes())
            }
            Shape::Solids(_) | Shape::Primitive(_) | Shape::Hull(_) => Ok(()),
            // Its voxels are not counted, as a few bytes rightly hold a solid block of billions.
            Shape::Voxels(grid) => {
                check("grid_bytes", grid.size_in_bytes() as u64, self.grid_bytes)
            }
            Shape::Heights(field) => {
                check("grid_bytes", field.size_in_bytes() as u64, self.grid_bytes)
            }
            Shape::FloatHeights(field) => {
                check("grid_bytes", field.size_in_bytes() as u64, self.grid_bytes)
            }
        }
    }

    fn check_model<L: Layout>(&self, parts: &[Part], meshes: &[Mesh<L>]) -> Result<(), LoadError> {
        let triangles = |mesh: &Mesh<L>| mesh.view().triangle_count() as u64;
        check("parts", parts.len() as u64, self.parts)?;
        check("triangles", meshes.iter().map(triangles).sum(), self.triangles)?;
        let placed = parts.iter().filter_map(|part| meshes.get(part.mesh_at(0)? as usize));
        check("placed_triangles", placed.map(triangles).sum(), self.placed_triangles)
    }
}

/// Fails if `amount` exceeds `limit`, the field of [`Limits`] called `name`.
pub(crate) fn check(
    name: &'static str,
    amount: u64,
    limit: impl Into<u64>,
) -> Result<(), LoadError> {
    let limit = limit.into();
    if amount <= limit { Ok(()) } else { Err(exceeded(name, amount, limit)) }
}

pub(super) fn exceeded(name: &'static str, amount: u64, limit: u64) -> LoadError {
    let cause = format!(
        "the limit `{name}` is {limit}, but the model needs at least {amount}; \
         raise it if the file is sound"
    );
    LoadError::over_limit(name, cause)
}

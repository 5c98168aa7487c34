//! A triangle mesh as plain arrays.

use std::ops::Range;

use hitscan_core::Aabb;
use hitscan_kernels::Vec3;

use super::placement::widen;

/// Indexed triangles and what the file says about each. No tree has been built over them.
///
/// As loaded, every vertex is finite and used, and no two are at the same position. The methods
/// panic if an index has since been changed to one that is out of range.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MeshData {
    /// Positions, in order of first use.
    pub vertices: Vec<[f32; 3]>,
    /// Indices into `vertices`, in the file's order. A polygon of n corners gives n - 2.
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle, an index into [`Asset::materials`](super::Asset::materials). Empty if the
    /// file has none.
    pub materials: Vec<u32>,
    /// For each triangle, the polygon that it came from. Empty if that is always its own index.
    pub polygons: Vec<u32>,
    /// For each triangle, the texture coordinates of its corners as the file gives them, or zeros.
    /// Empty if it gives none.
    pub uvs: Vec<[[f32; 2]; 3]>,
    /// Named runs of triangles, which may overlap.
    pub groups: Vec<Group>,
}

/// A named run of a mesh's triangles: an OBJ object or group, an STL solid, a glTF mesh, or a part
/// of a flattened asset.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group {
    /// The name, which need not be unique.
    pub name: String,
    /// Indices into [`MeshData::triangles`].
    pub triangles: Range<u32>,
}

impl MeshData {
    /// Each triangle as three positions.
    pub fn soup(&self) -> impl ExactSizeIterator<Item = [[f32; 3]; 3]> + Clone {
        self.triangles.iter().map(|triangle| triangle.map(|index| self.vertices[index as usize]))
    }

    /// The box round the vertices, which is empty if there are none.
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.vertices.iter().copied())
    }

    /// The sum of the triangles' areas.
    pub fn area(&self) -> f64 {
        self.soup().map(area_normal).fold(0.0, |sum, normal| sum + normal.length()) / 2.0
    }

    /// The volume inside a closed mesh, which is negative if its triangles face inward.
    pub fn volume(&self) -> f64 {
        // Measuring from a vertex keeps the terms small for a mesh far from the origin.
        let apex = self.vertices.first().copied().unwrap_or_default();
        self.soup().fold(0.0, |sum, triangle| sum + cone_volume(apex, triangle)) / 6.0
    }

    /// The polygon that a triangle came from.
    pub fn polygon(&self, triangle: usize) -> u32 {
        self.polygons.get(triangle).copied().unwrap_or(triangle as u32)
    }
}

/// A triangle's normal, as long as twice its area.
pub(super) fn area_normal(triangle: [[f32; 3]; 3]) -> Vec3<f64> {
    let [a, b, c] = triangle.map(widen);
    (b - a).cross(c - a)
}

/// Six times the signed volume of the tetrahedron that a triangle makes with `apex`.
pub(super) fn cone_volume(apex: [f32; 3], triangle: [[f32; 3]; 3]) -> f64 {
    (widen(triangle[0]) - widen(apex)).dot(area_normal(triangle))
}

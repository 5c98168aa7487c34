//! Finds what is worth mending in a mesh before it is used for collision.

use super::MeshData;
use super::mesh_data::area_normal;

/// The faults of a mesh. Edges are told apart by their vertices' indices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Survey {
    /// Edges that one triangle uses: the rims of holes, through which queries pass.
    pub open_edges: usize,
    /// Edges that more than two triangles use.
    pub nonmanifold_edges: usize,
    /// Edges that two triangles run along in the same direction, so that one faces the wrong way.
    pub inconsistent_edges: usize,
    /// Triangles whose corners lie on one line.
    pub zero_area_triangles: usize,
}

impl Survey {
    /// Whether every edge is used twice, once in each direction.
    pub fn is_closed(&self) -> bool {
        self.open_edges + self.nonmanifold_edges + self.inconsistent_edges == 0
    }
}

impl MeshData {
    /// Counts the mesh's faults.
    pub fn survey(&self) -> Survey {
        let zero_area_triangles = self.soup().filter(|&t| area_normal(t) == [0.0; 3]).count();
        let mut survey = Survey { zero_area_triangles, ..Survey::default() };
        // A triangle with a repeated vertex is a line or a point: it neither opens nor seals.
        let proper = self.triangles.iter().filter(|[a, b, c]| a != b && b != c && c != a);
        let mut edges: Vec<[u32; 2]> = Vec::with_capacity(3 * self.triangles.len());
        edges.extend(proper.flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]));
        let undirected = |&[a, b]: &[u32; 2]| u64::from(a.min(b)) << 32 | u64::from(a.max(b));
        edges.sort_unstable_by_key(undirected);
        for uses in edges.chunk_by(|a, b| undirected(a) == undirected(b)) {
            match uses {
                [_] => survey.open_edges += 1,
                [first, second] => survey.inconsistent_edges += usize::from(first == second),
                _ => survey.nonmanifold_edges += 1,
            }
        }
        survey
    }
}

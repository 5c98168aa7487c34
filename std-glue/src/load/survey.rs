//! Finds what is worth mending in a mesh before it is used for collision.

use std::collections::HashMap;

use super::mesh_data::area_normal;
use super::placement::widen;
use super::{Asset, MeshData};

/// The faults of a mesh or an asset.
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
    /// Counts the mesh's faults. Edges are told apart by the indices of their vertices.
    pub fn survey(&self) -> Survey {
        let mut tally = Tally::default();
        for (index, &corners) in self.triangles.iter().enumerate() {
            tally.add(self, index, corners);
        }
        tally.finish()
    }
}

impl Asset {
    /// Counts the faults of all that collides by default, in world space.
    ///
    /// Two parts share a vertex only if they put it at the very same place before rounding to f32,
    /// so this may find gaps that the survey of [`flatten`](Self::flatten) does not.
    pub fn survey(&self) -> Survey {
        if let Some(mesh) = self.single_mesh() {
            return mesh.survey();
        }
        let mut tally = Tally::default();
        let mut merged = HashMap::new();
        for piece in self.pieces() {
            let merge = |&vertex| {
                let bits = piece.placement.point(widen(vertex)).map(|x| (x + 0.0).to_bits());
                let next = merged.len() as u32;
                *merged.entry(bits).or_insert(next)
            };
            let vertices: Vec<u32> = piece.mesh.vertices.iter().map(merge).collect();
            for index in piece.triangles() {
                let corners = piece.orient(piece.mesh.triangles[index]);
                tally.add(piece.mesh, index, corners.map(|vertex| vertices[vertex as usize]));
            }
        }
        tally.finish()
    }
}

#[derive(Default)]
struct Tally {
    edges: Vec<[u32; 2]>,
    zero_area_triangles: usize,
}

impl Tally {
    /// Adds a triangle of `mesh`, whose vertices are known by the numbers `[a, b, c]`.
    fn add(&mut self, mesh: &MeshData, index: usize, [a, b, c]: [u32; 3]) {
        let positions = mesh.triangles[index].map(|vertex| mesh.vertices[vertex as usize]);
        self.zero_area_triangles += usize::from(area_normal(positions) == [0.0; 3]);
        // Where a larger polygon repeats a corner, the edge there and back is of our own making.
        let has_sibling = [index.wrapping_sub(1), index + 1]
            .iter()
            .any(|&other| mesh.polygons.get(other) == Some(&mesh.polygon(index)));
        if !(has_sibling && (a == b || b == c || c == a)) {
            self.edges.extend([[a, b], [b, c], [c, a]].into_iter().filter(|[from, to]| from != to));
        }
    }

    fn finish(mut self) -> Survey {
        let mut survey =
            Survey { zero_area_triangles: self.zero_area_triangles, ..Survey::default() };
        let undirected = |&[a, b]: &[u32; 2]| u64::from(a.min(b)) << 32 | u64::from(a.max(b));
        self.edges.sort_unstable_by_key(undirected);
        for uses in self.edges.chunk_by(|a, b| undirected(a) == undirected(b)) {
            match uses {
                [_] => survey.open_edges += 1,
                [first, second] => survey.inconsistent_edges += usize::from(first == second),
                _ => survey.nonmanifold_edges += 1,
            }
        }
        survey
    }
}

//! Finds what is worth mending in a mesh before it is used for collision.

use std::collections::HashMap;

use hitscan_kernels::Vec3;

use super::asset::Asset;
use super::mesh_data::{MeshData, area_normal};
use super::placement::widen;

/// The most triangles that instancing may add for instances to be joined to their neighbours.
const MOST_INSTANCED: usize = 250_000;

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

    fn add(&mut self, other: &Self) {
        self.open_edges += other.open_edges;
        self.nonmanifold_edges += other.nonmanifold_edges;
        self.inconsistent_edges += other.inconsistent_edges;
        self.zero_area_triangles += other.zero_area_triangles;
    }
}

impl MeshData {
    /// Counts the mesh's faults. Edges are told apart by the indices of their vertices.
    pub fn survey(&self) -> Survey {
        survey(self, 0..self.triangles.len())
    }
}

impl Asset {
    /// Counts the faults of all that collides by default, in world space.
    ///
    /// Two parts share a vertex only if they put it at the very same place before rounding to f32,
    /// so this may find gaps that the survey of [`flatten`](Self::flatten) does not. If instancing
    /// adds more than 250,000 triangles, each shared mesh is surveyed once, on its own, and its
    /// faults are counted for each part that uses it.
    pub fn survey(&self) -> Survey {
        if let Some(mesh) = self.single_mesh() {
            return mesh.survey();
        }
        let mut uses = vec![0; self.meshes.len()];
        let mut instanced = 0;
        for piece in self.pieces() {
            instanced += uses[piece.mesh_index].min(1) * piece.mesh.triangles.len();
            uses[piece.mesh_index] += 1;
        }
        let (mut joined, mut merged) = (Edges::default(), HashMap::new());
        let (mut sum, mut surveys) = (Survey::default(), HashMap::new());
        for piece in self.pieces() {
            let mesh = piece.mesh;
            if instanced > MOST_INSTANCED && uses[piece.mesh_index] > 1 {
                let key = (piece.mesh_index, piece.part.collide_invisible);
                sum.add(surveys.entry(key).or_insert_with(|| survey(mesh, piece.triangles())));
                continue;
            }
            let merge = |&vertex| {
                let point = piece.placement.point(widen(vertex));
                let bits = point.to_array().map(|x| (x + 0.0).to_bits());
                let next = merged.len() as u32;
                *merged.entry(bits).or_insert(next)
            };
            let vertices: Vec<u32> = mesh.vertices.iter().map(merge).collect();
            for index in piece.triangles() {
                let corners = piece.orient(mesh.triangles[index]);
                joined.add(mesh, index, corners.map(|vertex| vertices[vertex as usize]));
            }
        }
        sum.add(&joined.finish());
        sum
    }
}

fn survey(mesh: &MeshData, triangles: impl Iterator<Item = usize>) -> Survey {
    let mut edges = Edges::default();
    triangles.for_each(|index| edges.add(mesh, index, mesh.triangles[index]));
    edges.finish()
}

/// The directed edges of the triangles seen so far.
#[derive(Default)]
struct Edges {
    edges: Vec<[u32; 2]>,
    zero_area_triangles: usize,
}

impl Edges {
    /// Adds a triangle of `mesh`, whose vertices are known by the numbers `[a, b, c]`.
    fn add(&mut self, mesh: &MeshData, index: usize, [a, b, c]: [u32; 3]) {
        let positions = mesh.triangles[index].map(|vertex| mesh.vertices[vertex as usize]);
        self.zero_area_triangles += usize::from(area_normal(positions) == Vec3::splat(0.0));
        // Where a larger polygon repeats a corner, the edge there and back comes from triangulation.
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

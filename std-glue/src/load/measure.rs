//! The size of an asset in world space, found without a copy of each instance.

use hitscan_core::Aabb;
use hitscan_kernels::Vec3;

use super::asset::Asset;
use super::flatten::Piece;
use super::mesh_data::{area_normal, cone_volume};
use super::placement::{Placement, widen};

/// The size of all that collides by default in an [`Asset`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measures {
    /// The triangles, counting a shared mesh for each part that uses it.
    pub triangles: usize,
    /// The box round them, which is empty if there are none.
    pub bounds: Aabb,
    /// The sum of their areas.
    pub area: f64,
    /// The volume inside them if they are closed, which is negative if they face inward.
    pub volume: f64,
}

impl Asset {
    /// The size of what [`flatten`](Self::flatten) gives, without making that copy.
    pub fn measure(&self) -> Measures {
        let key = |piece: &Piece| (piece.mesh_index, piece.part.collide_invisible);
        let mut pieces: Vec<Piece> = self.pieces().collect();
        pieces.sort_by_key(key);
        let (mut triangles, mut area, mut volume) = (0, 0.0, 0.0);
        let (mut corners, mut apex) = (Vec::new(), None);
        for instances in pieces.chunk_by(|a, b| key(a) == key(b)) {
            let Some(mesh) = Summary::new(&instances[0]) else { continue };
            for Piece { placement, .. } in instances {
                let cofactors = placement.cofactors();
                let first = placement.point(mesh.vertices[0]);
                let offset = first - *apex.get_or_insert(first);
                let determinant = placement.determinant();
                let moved = offset.dot(cofactors.vector(mesh.normal_sum));
                volume += determinant.abs() * mesh.volume + determinant.signum() * moved;
                for &normal in &mesh.normals {
                    area += cofactors.vector(normal).length();
                }
                triangles += mesh.normals.len();
                corners.extend(mesh.bounds(placement));
            }
        }
        Measures {
            triangles,
            bounds: Aabb::around(corners),
            area: area / 2.0,
            volume: volume / 6.0,
        }
    }
}

/// What the instances of a mesh share, of the triangles that collide.
struct Summary {
    vertices: Vec<Vec3<f64>>,
    /// Each as long as twice its triangle's area.
    normals: Vec<Vec3<f64>>,
    normal_sum: Vec3<f64>,
    /// Six times the volume of the cones from the first vertex.
    volume: f64,
}

impl Summary {
    fn new(piece: &Piece) -> Option<Self> {
        let mesh = piece.mesh;
        let mut is_used = vec![false; mesh.vertices.len()];
        for index in piece.triangles() {
            mesh.triangles[index].iter().for_each(|&vertex| is_used[vertex as usize] = true);
        }
        let used = mesh.vertices.iter().zip(is_used).filter(|(_, is_used)| *is_used);
        let vertices: Vec<Vec3<f64>> = used.map(|(&vertex, _)| widen(vertex)).collect();
        let apex = (*vertices.first()?).narrow().to_array();
        let (mut normals, mut normal_sum, mut volume) = (Vec::new(), Vec3::splat(0.0), 0.0);
        for index in piece.triangles() {
            let corners = mesh.triangles[index].map(|vertex| mesh.vertices[vertex as usize]);
            let normal = area_normal(corners);
            normals.push(normal);
            normal_sum = normal_sum + normal;
            volume += cone_volume(apex, corners);
        }
        Some(Self { vertices, normals, normal_sum, volume })
    }

    /// The lowest and highest corners of the box round an instance.
    fn bounds(&self, placement: &Placement) -> [[f32; 3]; 2] {
        let (mut min, mut max) = (Vec3::splat(f64::INFINITY), Vec3::splat(f64::NEG_INFINITY));
        for &vertex in &self.vertices {
            let Vec3 { x, y, z } = placement.point(vertex);
            min = Vec3::new(min.x.min(x), min.y.min(y), min.z.min(z));
            max = Vec3::new(max.x.max(x), max.y.max(y), max.z.max(z));
        }
        [min.narrow().to_array(), max.narrow().to_array()]
    }
}

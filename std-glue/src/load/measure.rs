//! The size of an asset in world space, found without a copy of each instance.

use hitscan_core::Aabb;

use super::asset::Asset;
use super::mesh_data::{area_normal, cone_volume};
use super::placement::{dot, narrow, widen};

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
    /// What [`flatten`](Self::flatten) would measure, in the memory of one mesh's vertices.
    pub fn measure(&self) -> Measures {
        let (mut triangles, mut area, mut volume) = (0, 0.0, 0.0);
        let (mut min, mut max) = ([f32::INFINITY; 3], [f32::NEG_INFINITY; 3]);
        let (mut placed, mut apex) = (Vec::new(), None);
        for piece in self.pieces() {
            let place = |&vertex| narrow(piece.placement.point(widen(vertex)));
            placed.clear();
            placed.extend(piece.mesh.vertices.iter().map(place));
            for index in piece.triangles() {
                let corners = piece.orient(piece.mesh.triangles[index]).map(|i| placed[i as usize]);
                for corner in corners {
                    min = [0, 1, 2].map(|axis| min[axis].min(corner[axis]));
                    max = [0, 1, 2].map(|axis| max[axis].max(corner[axis]));
                }
                let normal = area_normal(corners);
                triangles += 1;
                area += dot(normal, normal).sqrt();
                volume += cone_volume(*apex.get_or_insert(corners[0]), corners);
            }
        }
        let bounds = Aabb::around(apex.into_iter().flat_map(|_| [min, max]));
        Measures { triangles, bounds, area: area / 2.0, volume: volume / 6.0 }
    }
}

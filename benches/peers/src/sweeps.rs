//! parry's closest points. Jolt's sweeps are in the crate beside this one.

use crate::models::Model;
use parry3d::math::Vector;
use parry3d::query::PointQuery;
use parry3d::shape::TriMesh;

/// A parry `TriMesh`.
pub struct Parry(pub(crate) TriMesh);

impl Parry {
    /// Builds it.
    #[inline(never)]
    pub fn new(model: &Model) -> Parry {
        let vertices = model.vertices.iter().map(|&vertex| Vector::from(vertex)).collect();
        Parry(TriMesh::new(vertices, model.triangles.clone()).expect("the model is sound"))
    }

    /// The distance from each point to its closest point on the mesh.
    #[inline(never)]
    pub fn distances(&self, points: &[[f32; 3]], distances: &mut [f32]) {
        for (&point, distance) in points.iter().zip(distances) {
            let point = Vector::from(point);
            *distance = self.0.project_local_point(point, false).point.distance(point);
        }
    }
}

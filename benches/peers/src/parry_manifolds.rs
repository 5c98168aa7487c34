//! parry's contact manifolds between a mesh and a convex shape.

use crate::sweeps::Parry;
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::query::{ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher};
use parry3d::shape::SharedShape;

/// A parry `Cuboid` or `ConvexPolyhedron`.
pub struct Convex(SharedShape);

impl Convex {
    /// A box.
    #[inline(never)]
    pub fn cuboid([x, y, z]: [f32; 3]) -> Convex {
        Convex(SharedShape::cuboid(x, y, z))
    }

    /// The hull of these points.
    #[inline(never)]
    pub fn hull(points: &[[f32; 3]]) -> Convex {
        let points: Vec<_> = points.iter().map(|&point| Vector::from(point)).collect();
        Convex(SharedShape::convex_hull(&points).expect("parry accepts the hull"))
    }

    /// Finds the manifolds at each origin and rotation, and writes the greatest depth, or minus
    /// infinity. parry gives one for each triangle and does not merge them.
    #[inline(never)]
    pub fn manifolds(
        &self,
        mesh: &Parry,
        margin: f32,
        poses: &[([f32; 3], [f32; 4])],
        depths: &mut [f32],
    ) {
        let (mut manifolds, mut workspace) = (Vec::<ContactManifold<(), ()>>::new(), None);
        for (&(origin, rotation), depth) in poses.iter().zip(depths) {
            let pose = Pose::from_parts(origin.into(), Rotation::from_array(rotation));
            DefaultQueryDispatcher
                .contact_manifolds(&pose, &mesh.0, &*self.0, margin, &mut manifolds, &mut workspace)
                .expect("parry has manifolds for these shapes");
            let points = manifolds.iter().flat_map(|manifold| &manifold.points);
            *depth = points.map(|point| -point.dist).fold(f32::NEG_INFINITY, f32::max);
        }
    }
}

//! parry's `Bvh` over instances of one shape that come, move and go.

use jolt_broad_peer::{Place, Segment};
use parry3d::bounding_volume::Aabb;
use parry3d::math::{Pose, Rotation};
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use parry3d::query::Ray;
use parry3d::shape::SharedShape;

/// How a frame keeps the tree good.
#[derive(Clone, Copy, PartialEq)]
pub enum Upkeep {
    /// A leaf that leaves its fattened box is reinserted.
    Reinsert,
    /// Leaves change in place, and then the tree is refitted and a part of it optimised.
    Refit,
}

/// The instances and their tree.
pub struct World {
    shape: SharedShape,
    poses: Vec<Pose>,
    tree: Bvh,
    workspace: BvhWorkspace,
    upkeep: Upkeep,
}

fn pose(place: &Place) -> Pose {
    Pose::from_parts(place.position.into(), Rotation::from_array(place.rotation))
}

impl World {
    /// Instances of the triangles or, if there are none, of a box.
    pub fn new(
        triangles: &[[[f32; 3]; 3]],
        [x, y, z]: [f32; 3],
        places: &[Place],
        upkeep: Upkeep,
    ) -> World {
        let shape = if triangles.is_empty() {
            SharedShape::cuboid(x, y, z)
        } else {
            let corners = triangles.as_flattened().iter().map(|&corner| corner.into()).collect();
            let indices = (0..triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]);
            SharedShape::trimesh(corners, indices.collect()).expect("the mesh is sound")
        };
        let poses: Vec<_> = places.iter().map(pose).collect();
        let boxes: Vec<Aabb> = poses.iter().map(|pose| shape.compute_aabb(pose)).collect();
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
        World { shape, poses, tree, workspace: BvhWorkspace::default(), upkeep }
    }

    /// One frame: moves some, and removes others to insert new ones with their numbers.
    #[inline(never)]
    pub fn update(&mut self, moved: &[Place], replaced: &[Place]) {
        /// Lets a moving leaf stay where it is for several frames.
        const MARGIN: f32 = 0.25;

        replaced.iter().for_each(|place| self.tree.remove(place.number));
        for (places, margin) in [(moved, MARGIN), (replaced, 0.0)] {
            for place in places {
                self.poses[place.number as usize] = pose(place);
                let bounds = self.shape.compute_aabb(&pose(place));
                _ = match self.upkeep {
                    Upkeep::Reinsert => self.tree.reinsert_or_update_with_change_detection(
                        bounds,
                        place.number,
                        margin,
                    ),
                    Upkeep::Refit => {
                        self.tree.insert_or_update_partially(bounds, place.number, margin)
                    }
                };
            }
        }
        if self.upkeep == Upkeep::Refit {
            self.tree.refit(&mut self.workspace);
            self.tree.optimize_incremental(&mut self.workspace);
        }
    }

    /// Writes the fraction of each segment at its first hit, or infinity for a miss.
    #[inline(never)]
    pub fn cast(&self, segments: &[Segment], fractions: &mut [f32]) {
        for (&[origin, motion], fraction) in segments.iter().zip(fractions) {
            let ray = Ray::new(origin.into(), motion.into());
            let hit = self.tree.cast_ray(&ray, 1.0, |leaf, best| {
                let hit = self.shape.cast_ray_and_get_normal(
                    &self.poses[leaf as usize],
                    &ray,
                    best,
                    true,
                );
                std::hint::black_box(hit).map(|hit| hit.time_of_impact)
            });
            *fraction = hit.map_or(f32::INFINITY, |hit| hit.1);
        }
    }
}

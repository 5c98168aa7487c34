//! parry's queries between two meshes, and a fleet whose parts are meshes.

use crate::models::Model;
use crate::sweeps::Parry;
use hitscan::Transform;
use parry3d::bounding_volume::Aabb;
use parry3d::math::{Matrix, Pose, Rotation, Vector};
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use parry3d::query::{ContactManifold, ContactManifoldsWorkspace, DefaultQueryDispatcher};
use parry3d::query::{PersistentQueryDispatcher, QueryDispatcher, ShapeCastOptions};
use std::collections::HashMap;

const SUPPORTED: &str = "parry has this query for two meshes";

fn pose(origin: [f32; 3], rotation: [f32; 4]) -> Pose {
    Pose::from_parts(origin.into(), Rotation::from_array(rotation))
}

fn rigid(transform: &Transform) -> Pose {
    let [x, y, z, origin] = transform.columns();
    let turn = Rotation::from_mat3(&Matrix::from_cols_array_2d(&[x, y, z]));
    Pose::from_parts(origin.into(), turn.normalize())
}

impl Parry {
    /// Whether its surface meets that of `other`.
    #[inline(never)]
    pub fn touches(&self, other: &Parry, origin: [f32; 3], rotation: [f32; 4]) -> bool {
        let found =
            DefaultQueryDispatcher.intersection_test(&pose(origin, rotation), &self.0, &other.0);
        found.expect(SUPPORTED).intersecting
    }

    /// The distance between the surfaces, without their closest points.
    #[inline(never)]
    pub fn distance(&self, other: &Parry, origin: [f32; 3], rotation: [f32; 4]) -> f32 {
        let found = DefaultQueryDispatcher.distance(&pose(origin, rotation), &self.0, &other.0);
        found.expect(SUPPORTED).distance
    }

    /// The share of its `motion` that `other` completes before they touch, or infinity.
    #[inline(never)]
    pub fn time_of_impact(
        &self,
        other: &Parry,
        origin: [f32; 3],
        rotation: [f32; 4],
        motion: [f32; 3],
    ) -> f32 {
        let (from, by) = (pose(origin, rotation), Vector::from(motion));
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let hit = DefaultQueryDispatcher.cast_shapes(&from, by, &self.0, &other.0, options);
        hit.expect(SUPPORTED).map_or(f32::INFINITY, |hit| hit.time_of_impact)
    }
}

/// What parry keeps between frames for two parts whose boxes overlap.
#[derive(Default)]
struct Pair {
    manifolds: Vec<ContactManifold<(), ()>>,
    workspace: Option<ContactManifoldsWorkspace>,
}

/// Ships as a physics engine would hold them in parry, whose compounds cannot hold meshes: each part
/// is a collider in one tree.
pub struct Fleet {
    /// The ship that each part belongs to, and its mesh.
    parts: Vec<(u32, Parry)>,
    poses: Vec<Pose>,
    bvh: Bvh,
    workspace: BvhWorkspace,
    pairs: HashMap<(u32, u32), Pair>,
    /// The ships that touched in the last step, the smaller number first, once for each two parts.
    pub touching: Vec<(u32, u32)>,
    /// How many contact points they had.
    pub points: usize,
}

impl Fleet {
    /// From each part's ship and mesh.
    #[inline(never)]
    pub fn new(parts: &[(u32, &Model)]) -> Fleet {
        let parts: Vec<_> = parts.iter().map(|&(ship, model)| (ship, Parry::new(model))).collect();
        let boxes: Vec<Aabb> = parts.iter().map(|(_, mesh)| mesh.0.local_aabb()).collect();
        Fleet {
            poses: vec![Pose::IDENTITY; parts.len()],
            parts,
            bvh: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes),
            workspace: BvhWorkspace::default(),
            pairs: HashMap::new(),
            touching: Vec::new(),
            points: 0,
        }
    }

    /// Moves each part to its place in the world, and finds every contact between ships.
    #[inline(never)]
    pub fn step(&mut self, places: &[Transform]) {
        for (index, place) in places.iter().enumerate() {
            self.poses[index] = rigid(place);
            let bounds = self.parts[index].1.0.aabb(&self.poses[index]);
            self.bvh.insert_or_update_partially(bounds, index as u32, 0.0);
        }
        self.bvh.refit(&mut self.workspace);
        self.bvh.optimize_incremental(&mut self.workspace);
        self.touching.clear();
        self.points = 0;
        let mut earlier = std::mem::take(&mut self.pairs);
        self.bvh.traverse_bvtt_single_tree::<false>(&mut self.workspace, &mut |a, b| {
            let (a, b) = (a.min(b), a.max(b));
            let [(ship_a, mesh_a), (ship_b, mesh_b)] =
                [a, b].map(|part| &self.parts[part as usize]);
            if ship_a == ship_b {
                return;
            }
            let relative = self.poses[a as usize].inv_mul(&self.poses[b as usize]);
            let mut pair = earlier.remove(&(a, b)).unwrap_or_default();
            DefaultQueryDispatcher
                .contact_manifolds(
                    &relative,
                    &mesh_a.0,
                    &mesh_b.0,
                    0.0,
                    &mut pair.manifolds,
                    &mut pair.workspace,
                )
                .expect(SUPPORTED);
            let points = pair.manifolds.iter().flat_map(|manifold| &manifold.points);
            let count = points.filter(|point| point.dist <= 0.0).count();
            if count > 0 {
                self.touching.push((*ship_a, *ship_b));
                self.points += count;
            }
            self.pairs.insert((a, b), pair);
        });
    }
}

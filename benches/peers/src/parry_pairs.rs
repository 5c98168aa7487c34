//! parry's `Bvh` as a broad phase.

use hitscan::Sphere;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};

/// A tree that is rebuilt in place, with all of its buffers kept between steps.
pub struct ParryPairs {
    strategy: BvhBuildStrategy,
    bvh: Bvh,
    workspace: BvhWorkspace,
    /// The pairs that the last step found, the smaller index first.
    pub pairs: Vec<(u32, u32)>,
}

fn bounds(sphere: &Sphere) -> Aabb {
    let hitscan::Aabb { min, max } = hitscan_tests::particles::bounds(sphere);
    Aabb::new(min.into(), max.into())
}

impl ParryPairs {
    /// One for each way to build: binned SAH, then PLOC.
    #[inline(never)]
    pub fn both(spheres: &[Sphere]) -> [ParryPairs; 2] {
        [BvhBuildStrategy::Binned, BvhBuildStrategy::Ploc].map(|strategy| ParryPairs {
            strategy,
            bvh: Bvh::from_iter(strategy, spheres.iter().map(bounds).enumerate()),
            workspace: BvhWorkspace::default(),
            pairs: Vec::new(),
        })
    }

    /// Rebuilds over the moved spheres, and finds those that touch.
    #[inline(never)]
    pub fn step(&mut self, spheres: &[Sphere]) {
        for (index, sphere) in spheres.iter().enumerate() {
            self.bvh.insert_or_update_partially(bounds(sphere), index as u32, 0.0);
        }
        self.bvh.rebuild(&mut self.workspace, self.strategy);
        // Its PLOC tree needs this for its leaf counts, and both search faster in the order it leaves.
        self.bvh.refit(&mut self.workspace);
        self.pairs.clear();
        self.bvh.traverse_bvtt_single_tree::<false>(&mut self.workspace, &mut |a, b| {
            let (p, q) = (spheres[a as usize], spheres[b as usize]);
            let gap = glam::Vec3::from(p.center).as_dvec3() - glam::Vec3::from(q.center).as_dvec3();
            if gap.length_squared() <= (f64::from(p.radius) + f64::from(q.radius)).powi(2) {
                self.pairs.push((a.min(b), a.max(b)));
            }
        });
    }
}

//! The same game on parry. That has no scene or character, so the first is a `Bvh` over shapes, and the
//! second stops at what it meets.

#[path = "../../world.rs"]
mod world;

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::{IVector, Pose, Rotation, Vector};
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use parry3d::query::{Ray, ShapeCastOptions, cast_shapes, contact, intersection_test};
use parry3d::shape::{Ball, Capsule, Cuboid, Shape, SharedShape};
use std::error::Error;
use world::{FRAMES, SHIPS, Stopwatch};

struct Scene {
    bodies: Vec<(Pose, SharedShape)>,
    tree: Bvh,
}

impl Scene {
    fn commit(&mut self) {
        let boxes = self.bodies.iter().map(|(pose, shape)| shape.compute_aabb(pose));
        self.tree = Bvh::from_iter(BvhBuildStrategy::Ploc, boxes.enumerate());
    }

    fn cast_ray(&self, ray: &Ray, skipped: Option<u32>) -> Option<f32> {
        let cast = |body: u32, limit| {
            let (pose, shape) = self.bodies.get(body as usize).filter(|_| Some(body) != skipped)?;
            shape.cast_ray_and_get_normal(pose, ray, limit, true).map(|hit| hit.time_of_impact)
        };
        self.tree.cast_ray(ray, f32::MAX, cast).map(|(_, t)| t)
    }

    fn near<'a>(&'a self, bounds: &'a Aabb) -> impl Iterator<Item = &'a (Pose, SharedShape)> {
        self.tree.intersect_aabb(bounds).map(|body| &self.bodies[body as usize])
    }

    fn cast_shape(&self, shape: &dyn Shape, path: &Ray, limit: f32) -> Option<f32> {
        let (from, to) =
            (Pose::from_translation(path.origin), Pose::from_translation(path.point_at(limit)));
        let (bounds, options) = (
            shape.compute_swept_aabb(&from, &to),
            ShapeCastOptions::with_max_time_of_impact(limit),
        );
        let hits = self.near(&bounds).filter_map(|(pose, body)| {
            cast_shapes(&from, path.dir, shape, pose, Vector::ZERO, &**body, options).ok()?
        });
        hits.map(|hit| hit.time_of_impact).reduce(f32::min)
    }

    fn overlaps(&self, shape: &dyn Shape, at: &Pose) -> bool {
        self.near(&shape.compute_aabb(at)).any(|(pose, body)| {
            intersection_test(at, shape, pose, &**body).is_ok_and(|found| found.intersecting)
        })
    }
}

fn mesh(side: f32) -> Result<SharedShape, Box<dyn Error>> {
    let (vertices, triangles) = world::ground(side);
    Ok(SharedShape::trimesh(vertices.into_iter().map(Vector::from).collect(), triangles)?)
}

fn level() -> Result<Scene, Box<dyn Error>> {
    let rock = |i| (Pose::from_translation(world::orbit(i, 0).into()), SharedShape::ball(1.0));
    let wall: Vec<_> = (0..252).map(|i| IVector::new(20 + i % 2, i / 2 % 6, i / 12 - 10)).collect();
    let mut bodies = vec![
        (Pose::IDENTITY, mesh(200.0)?),
        (Pose::translation(0.0, -7.0, 0.0), SharedShape::compound((0..50).map(rock).collect())),
        (Pose::IDENTITY, SharedShape::voxels(Vector::ONE, &wall)),
    ];
    let parts = [(Pose::IDENTITY, mesh(6.0)?), (Pose::IDENTITY, mesh(2.0)?)];
    bodies.extend(parts.iter().cycle().take(2 * SHIPS).cloned());
    Ok(Scene { bodies, tree: Bvh::new() })
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut scene = level()?;
    let (player, mut position) = (Capsule::new_y(0.5, 0.4), Vector::new(0.0, 6.0, 0.0));
    let (mut stopwatch, mut struck, mut events) = (Stopwatch::NEW, 0, 0);

    for frame in 0..FRAMES {
        for (index, parts) in scene.bodies[3..].chunks_mut(2).enumerate() {
            parts[0].0 = Pose::from_translation(world::orbit(index, frame).into());
            parts[1].0 =
                parts[0].0 * Pose::from_parts(Vector::Y, Rotation::from_rotation_y(frame as f32));
        }
        scene.commit();

        let shots: Vec<_> = world::shots(frame)
            .into_iter()
            .map(|(from, aim)| Ray::new(from.into(), aim.into()))
            .collect();
        stopwatch.time(|| {
            for shot in &shots {
                struck += usize::from(scene.cast_ray(shot, None).is_some());
            }
        });

        let (shot, at) = (&shots[0], Pose::from_translation(position));
        let around = player.aabb(&at).loosened(10.0);
        let seen = [
            scene.cast_ray(shot, Some(3)).is_some(),
            scene.cast_shape(&Ball::new(0.5), shot, 100.0).is_some(),
            scene.cast_shape(&Capsule::new_y(1.0, 0.5), shot, 100.0).is_some(),
            scene.overlaps(&Ball::new(3.0), &at),
            scene.overlaps(&Cuboid::new(Vector::splat(2.0)), &at),
            scene.near(&around).any(|(pose, body)| {
                matches!(contact(&at, &player, pose, &**body, 0.0), Ok(Some(_)))
            }),
            scene
                .near(&around)
                .any(|(pose, body)| body.distance_to_point(pose, position, true) <= 10.0),
            scene.near(&around).any(|(pose, body)| body.contains_point(pose, position)),
        ];
        let step = Ray::new(position, Vector::new(0.1, -0.2, 0.0));
        position = step.point_at(scene.cast_shape(&player, &step, 1.0).unwrap_or(1.0));

        let landed =
            shots.iter().filter_map(|shot| Some(shot.point_at(scene.cast_ray(shot, None)?)));
        let sparks = landed.map(|point| Aabb::from_half_extents(point, Vector::ONE));
        Bvh::from_iter(BvhBuildStrategy::Ploc, sparks.enumerate())
            .traverse_bvtt_single_tree::<false>(&mut BvhWorkspace::default(), &mut |_, _| {
                events += 1
            });
        events += seen.iter().filter(|&&seen| seen).count();
    }
    println!("{struck} hits, {events} events, player at {position:?}");
    println!("{:.0} ns a ray", stopwatch.nanoseconds_a_shot());
    Ok(())
}

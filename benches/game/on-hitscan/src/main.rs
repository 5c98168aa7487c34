//! Ships circle over a level, shots fall on both, and a player walks among rocks and voxels.

#[path = "../../world.rs"]
mod world;

use hitscan::broad::{Found, Tree};
use hitscan::scene::{Handle, Part};
use hitscan::slide::{Character, Walk};
use hitscan::solid::Solid;
use hitscan::voxel::{CellBox, Lattice};
use hitscan::{
    Aabb, Capsule, Collider, Hit, Mesh, Model, Pose, Ray, Scene, Shape, SolidSet, Sphere, Sweep,
    Transform, VoxelGrid,
};
use std::error::Error;
use world::{FRAMES, SHIPS, Stopwatch};

fn mesh(side: f32) -> Result<Mesh, Box<dyn Error>> {
    let (vertices, triangles) = world::ground(side);
    Ok(Mesh::build(&vertices, &triangles)?)
}

fn level() -> Result<(Scene<Shape>, Vec<Handle>), Box<dyn Error>> {
    let rocks: Vec<Solid> = (0..50).map(|i| Sphere::new(world::orbit(i, 0), 1.0).into()).collect();
    let mut wall = VoxelGrid::new(Lattice::UNIT);
    wall.fill_box(CellBox::new([20, 0, -10], [21, 5, 10]), 1)?;
    let parts = vec![Part::new().mesh(0), Part::new().child_of(0).at([0.0, 1.0, 0.0]).mesh(1)];
    let ship = Pose::new(Model::new(parts, vec![mesh(6.0)?, mesh(2.0)?])?)?;

    let mut scene = Scene::<Shape>::new();
    let mut edit = scene.edit();
    edit.insert(mesh(200.0)?.into(), Transform::IDENTITY)?;
    edit.insert(SolidSet::build(&rocks)?.into(), Transform::from_translation([0.0, -7.0, 0.0]))?;
    edit.insert(wall.into(), Transform::IDENTITY)?;
    let ships = (0..SHIPS).map(|_| edit.insert(ship.clone().into(), Transform::IDENTITY));
    let ships = ships.collect::<Result<_, _>>()?;
    edit.commit()?;
    Ok((scene, ships))
}

fn main() -> Result<(), Box<dyn Error>> {
    let (mut scene, ships) = level()?;
    let player = Character::capsule([0.0, 0.5, 0.0], 0.4).walking(Walk::new([0.0, 1.0, 0.0]));
    let (mut position, mut contacts) = ([0.0, 6.0, 0.0], [Hit::default(); 8]);
    let (mut stopwatch, mut struck, mut events) = (Stopwatch::NEW, 0, 0);
    let mut pairs = Found::new();

    for frame in 0..FRAMES {
        let mut edit = scene.edit();
        for (index, &ship) in ships.iter().enumerate() {
            edit.set_transform(ship, Transform::from_translation(world::orbit(index, frame)))?;
            if let Some(mut parts) = edit.get_mut(ship)?.edit_parts() {
                parts.set_rotation(1, Transform::from_axis_angle([0.0, 1.0, 0.0], frame as f32))?;
                parts.commit()?;
            }
        }
        edit.commit()?;

        let shots: Vec<_> =
            world::shots(frame).into_iter().map(|(from, aim)| Ray::new(from, aim)).collect();
        stopwatch.time(|| {
            for &shot in &shots {
                struck += usize::from(scene.cast_ray(shot).is_some());
            }
        });

        let (shot, mut landed) = (shots[0], vec![None; shots.len()]);
        scene.cast_rays(&shots, &mut landed)?;
        let others = scene.query().filter(|hit| hit.instance != ships[0].index());
        let seen = [
            scene.blocks(Ray::between(position, world::orbit(0, frame))),
            others.cast_ray(shot).is_some_and(|hit| scene.material(&hit).is_none()),
            scene.crossings(shot, &mut contacts).count > 1,
            scene.cast_sphere(shot, 0.5).is_some(),
            scene.cast_capsule(shot, [0.0, 1.0, 0.0], 0.5).is_some(),
            scene.blocks_sweep(Sweep::sphere(shot, 2.0)),
            scene.overlaps(Sphere::new(position, 3.0)),
            scene.overlaps(Aabb::new(position, position).grown(2.0)),
            scene.deepest_overlap(Capsule::new(position, [0.0; 3], 1.0)).is_some(),
            scene.closest_point(position, 10.0).is_some(),
            scene.contains_point(position),
        ];
        position =
            scene.move_and_slide(&player, position, [0.1, -0.2, 0.0], &mut contacts)?.position;

        let sparks: Vec<_> =
            landed.iter().flatten().map(|hit| Sphere::new(hit.point, 1.0)).collect();
        pairs.fill(Tree::build(&sparks)?.pairs());
        events += pairs.len() + seen.iter().filter(|&&seen| seen).count();
    }
    println!("{struck} hits, {events} events, player at {position:?}");
    println!("{:.0} ns a ray", stopwatch.nanoseconds_a_shot());
    Ok(())
}

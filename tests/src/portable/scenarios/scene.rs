//! Queries of a scene that moves: posed models, one of them mirrored and one sheared.

use super::super::{Digest, Rng};
use super::mesh::{ground, ray};
use hitscan_core::mesh::Builder;
use hitscan_core::scene::{
    InstanceSlot, ModelRef, Part, PartSlot, PartState, Selection, Slices, Slot, StoredPose,
    StoredScene, tree_lines_for,
};
use hitscan_core::{Collider, Isa, Line, Transform};

const PARTS: usize = 4;

pub(super) fn moving(isa: Isa, memory: &mut [Line]) -> Digest {
    let (mesh, memory) = ground(Builder::new(), memory);
    let small = Transform::from_scale([0.4; 3]).translated([3.0, 3.0, 2.0]);
    let parts: [Part; PARTS] = [
        Part::new().mesh(0),
        Part::new().child_of(0).placed(small).mesh(0),
        Part::new().child_of(1).placed(small).mesh(0),
        Part::new().at([0.0, 0.0, 1.0]).mesh(0).shield(),
    ];
    let meshes = [mesh.view()];
    let model = ModelRef::new(&parts, &meshes, &[]).expect("the parts are sound");
    let placements = [
        Transform::from_scale([-1.0, 1.0, 1.0]).translated([12.0, 0.0, 0.0]),
        Transform::from_columns([[1.0, 0.2, 0.0], [0.0, 0.7, 0.1], [0.0, 0.0, 1.5], [0.0; 3]]),
    ];

    let mut trees = memory.chunks_mut(tree_lines_for(PARTS));
    let mut tree = || trees.next().expect("there is room");
    let mut part_slots = [const { [PartSlot::EMPTY; PARTS] }; 2];
    let mut instance_slots = [InstanceSlot::EMPTY; 2];
    let mut scene = StoredScene::new_in(Slices::new(&mut instance_slots, tree()));
    let mut poses =
        part_slots.iter_mut().map(|slots| StoredPose::new_in(model, Slices::new(slots, tree())));
    let ships = placements.map(|placement| {
        let pose = poses.next().and_then(Result::ok).expect("there is room");
        scene.edit().insert(pose, placement).expect("there is room")
    });

    let (mut rng, mut digest) = (Rng::new(1), Digest::default());
    let both = Selection::new().hull_and_shield();
    for state in [PartState::On, PartState::Off, PartState::OffWithDescendants] {
        let mut edit = scene.edit();
        for ship in ships {
            let mut parts = edit.get_mut(ship).expect("it is there").edit();
            let turn = Transform::from_axis_angle(rng.direction(), rng.range(0.0, 1.0));
            let posed = parts.set_rotation(1, turn).and(parts.set_state(1, state));
            posed.and(parts.commit()).expect("the pose is sound");
        }
        edit.commit().expect("the scene is sound");

        let world = scene.select(&both).query().isa(isa);
        for _ in 0..30 {
            let ray = ray(&mut rng);
            digest.hit(world.cast_ray(ray).as_ref());
            digest.hit(world.cast_sphere(ray, 0.25).as_ref());
            digest.hit(world.closest_point(ray.at(0.5), 3.0).as_ref());
        }
    }
    digest
}

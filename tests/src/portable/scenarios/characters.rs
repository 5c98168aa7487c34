//! Characters among solids that move: a crowd, and one that is no part of the scene.

use super::super::{Digest, Rng};
use hitscan_core::scene::{InstanceSlot, Slices, Slot, StoredScene};
use hitscan_core::slide::{Character, Collision, Member, Moved, Walk};
use hitscan_core::solid::Solid;
use hitscan_core::{Aabb, Collider, Isa, Line, Plane, Primitive, Transform};

fn digest_move(digest: &mut Digest, moved: &Moved) {
    digest.floats([moved.position, moved.velocity, moved.ground_velocity].as_flattened());
    digest.floats(&[moved.ground_turn]);
    digest.word(moved.state as u32);
    digest.hit(moved.ground.as_ref());
    digest.hit(moved.crushed.as_ref());
}

pub(super) fn crowd(isa: Isa, memory: &mut [Line]) -> Digest {
    let mut slots = [InstanceSlot::EMPTY; 8];
    let mut scene = StoredScene::new_in(Slices::new(&mut slots, memory));
    let mut add = |solid: Solid<'static>, position: [f32; 3]| {
        let solid = Primitive::new(solid).expect("it is sound");
        scene.edit().insert(solid, Transform::from_translation(position)).expect("there is room")
    };
    let slab = |half: [f32; 3]| Aabb::new(half.map(|x| -x), half).into();
    add(Plane::new([0.0; 3], [0.1, 1.0, 0.0]).into(), [0.0; 3]);
    add(slab([1.0, 0.25, 3.0]), [2.0, 0.0, 0.0]);
    let deck = add(slab([1.0, 0.1, 1.0]), [-1.0, 0.3, 0.0]);
    let press = add(slab([3.0, 0.1, 3.0]), [0.0, 2.6, 0.0]);
    let walk = Walk::new([0.0, 1.0, 0.0]).step_height(0.3).snap_distance(0.3);
    let person = Character::capsule([0.0, 0.5, 0.0], 0.4).walking(walk);
    let crate_ = Character::oriented_box([0.4; 3], [0.0, 0.2, 0.0, 1.0]).walking(walk);
    let mut members = [(person, -1.0), (person, 0.0), (crate_, 0.5)]
        .map(|(character, x)| Member::new(add(character.to_solid(), [x, 1.4, x]), character));

    let (mut rng, mut digest, mut position) = (Rng::new(3), Digest::default(), [-1.5, 1.4, 0.5]);
    let mut wish = || [rng.range(-0.1, 0.2), -0.1, rng.range(-0.2, 0.2)];
    for frame in 1..=20u8 {
        let (time, mut edit) = (f32::from(frame) / 20.0, scene.edit());
        edit.begin_step();
        let turned =
            Transform::from_axis_angle([0.0, 1.0, 0.0], time).translated([time - 1.0, 0.3, 0.0]);
        let lowered = Transform::from_translation([0.0, 2.6 - 0.6 * time, 0.0]);
        let moved = edit.move_to(deck, turned).and(edit.move_to(press, lowered));
        moved.and(edit.commit()).expect("the motions are sound");

        members.iter_mut().for_each(|member| member.motion = wish());
        let note = |_, contact: &Collision| digest.floats(&contact.push);
        scene.move_crowd(&mut members, note).expect("the numbers are sound");
        members.iter().for_each(|member| digest_move(&mut digest, &member.moved));
        let moved = scene.query().isa(isa).move_character(&person, position, wish(), &mut []);
        let moved = moved.expect("the numbers are sound");
        position = moved.position;
        digest_move(&mut digest, &moved);
    }
    digest
}

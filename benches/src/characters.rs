//! Twenty people who wander through a yard for a second: alone, as boxes, and as a crowd.

use crate::Job;
use hitscan::slide::{Character, Member, Walk};
use hitscan::{Collider, Mesh, Primitive, Scene, Shape, Transform};
use hitscan_tests::Rng;
use hitscan_tests::wander::{self, FRAME, HALF_AXIS, RADIUS, STEP, Wanderer};
use std::hint::black_box;

const PEOPLE: usize = 20;
const FRAMES: usize = 60;

fn yard() -> (Mesh, Vec<[f32; 3]>) {
    let triangles = wander::yard();
    let mesh = Mesh::from_soup(&triangles).expect("the yard is sound");
    let places = wander::places(&triangles, &mesh, PEOPLE, &mut Rng::new(1));
    (mesh, places)
}

fn alone(name: &str, character: Character) -> Vec<Job> {
    Job::on_each_isa(name, move |isa| {
        let (mesh, places) = yard();
        Box::new(move || {
            for (seed, mut position) in (0..).zip(places.iter().copied()) {
                let (mut mind, mut is_on_ground) = (Wanderer::new(seed), false);
                for _ in 0..FRAMES {
                    let motion = mind.velocity(is_on_ground).map(|x| x * FRAME);
                    let moved =
                        mesh.query().isa(isa).move_and_slide(&character, position, motion, &mut []);
                    let moved = black_box(moved).expect("the numbers are sound");
                    (position, is_on_ground) = (moved.position, moved.ground.is_some());
                }
            }
        })
    })
}

pub(crate) fn jobs() -> Vec<Job> {
    let crowd = Job::new("characters/crowd", || {
        let ((mesh, places), person, mut scene) = (yard(), wander::person(), Scene::<Shape>::new());
        let body = Primitive::new(person.to_solid()).expect("the capsule is sound");
        let mut insert =
            |shape| scene.edit().insert(shape, Transform::IDENTITY).expect("it is in range");
        insert(mesh.into());
        let mut members = [(); PEOPLE].map(|()| Member::new(insert(body.into()), person));
        Box::new(move || {
            let mut minds: [_; PEOPLE] = std::array::from_fn(|seed| Wanderer::new(seed as u64));
            for (member, &place) in members.iter().zip(&places) {
                let place = Transform::from_translation(place);
                scene.edit().set_transform(member.handle, place).expect("it is in range");
            }
            for _ in 0..FRAMES {
                scene.edit().begin_step();
                for (member, mind) in members.iter_mut().zip(&mut minds) {
                    member.motion = mind.velocity(member.moved.ground.is_some()).map(|x| x * FRAME);
                }
                scene
                    .move_crowd(black_box(&mut members), |_, _| {})
                    .expect("the numbers are sound");
            }
        })
    });
    let walk = Walk::new([0.0, 1.0, 0.0]).step_height(STEP).snap_distance(STEP);
    let cuboid =
        Character::oriented_box([RADIUS, HALF_AXIS + RADIUS, RADIUS], [0.0, 0.0, 0.0, 1.0]);
    let jobs = [
        alone("characters/capsule", wander::person()),
        alone("characters/box", cuboid.walking(walk)),
    ];
    jobs.into_iter().flatten().chain([crowd]).collect()
}

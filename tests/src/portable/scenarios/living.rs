//! A scene far from the origin whose boxes come, go, slide and turn: casts through its steps, and its
//! contact events.

use super::super::{Digest, Rng};
use hitscan_core::scene::{
    ContactEvent, FixedContacts, InstanceOptions, InstanceSlot, Slices, Slot, StoredScene,
};
use hitscan_core::{Collider, Isa, Line, OrientedBox, Primitive, Ray, Transform};

const COUNT: usize = 16;
const SITE: [f64; 3] = [1e9, -0.1, 3e5];

pub(super) fn steps(isa: Isa, memory: &mut [Line]) -> Digest {
    let (mut rng, mut digest) = (Rng::new(1), Digest::default());
    let block = Primitive::new(OrientedBox::new([0.0; 3], [1.0, 0.7, 0.5])).expect("it is sound");
    let mut slots = [InstanceSlot::EMPTY; COUNT];
    let mut scene = StoredScene::new_in(Slices::new(&mut slots, memory));
    let mut handles = [(); COUNT].map(|()| {
        let at = Transform::from_translation(rng.point(4.0)).at(SITE);
        scene.edit().insert_with(&block, at, InstanceOptions::new()).expect("there is room")
    });
    let (mut contacts, mut events) =
        (FixedContacts::<32>::between(1, 1), [ContactEvent::default(); 32]);

    for step in 0..8 {
        let mut edit = scene.edit();
        edit.begin_step();
        let turn = Transform::from_axis_angle(rng.direction(), rng.range(0.0, 1.0));
        let slid = edit.transform64(handles[1]).expect("it is there").relative_to(SITE);
        let moved = edit.move_to(handles[0], turn.translated(rng.point(3.0)).at(SITE));
        moved
            .and(edit.move_to(handles[1], slid.translated(rng.point(2.0)).at(SITE)))
            .expect("it is sound");
        edit.remove(handles[2 + step]).expect("it is there");
        let at = turn.translated(rng.point(4.0)).at(SITE);
        handles[2 + step] =
            edit.insert_with(&block, at, InstanceOptions::new()).expect("there is room");
        edit.commit().expect("the scene is sound");

        let here = scene.relative_to(SITE);
        for handle in &handles[..4] {
            let aim = here.at_time(0.5).transform(*handle).expect("it is there").translation();
            let shot = Ray::between(rng.point(6.0), aim);
            digest.hit(here.through_step().query().isa(isa).cast_ray(shot).as_ref());
            digest.hit(here.at_time(0.4).query().isa(isa).cast_sphere(shot, 0.25).as_ref());
            digest.floats(&here.velocity_at(*handle, 0, aim).expect("it is there"));
        }
        let count = contacts.update(&scene, &mut events).expect("there is room").len();
        digest.word(count as u32);
        contacts
            .iter()
            .flat_map(|contact| contact.instances)
            .for_each(|it| digest.word(it.index()));
    }
    digest
}

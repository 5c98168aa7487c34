//! Contact events.

use std::collections::BTreeSet;

use hitscan::scene::{
    ContactError, ContactEvent, Contacts, FixedContacts, Handle, InstanceOptions,
};
use hitscan::{Mesh, OrientedBox, Primitive, Scene, Sphere, Transform};
use hitscan_tests::shapes::{cube, cuboid};
use hitscan_tests::{Rng, allocations, wide};

use crate::{at, mesh};

const TRIGGER: InstanceOptions = InstanceOptions::new().mask(1);
const CRATE: InstanceOptions = InstanceOptions::new().mask(2);
const SCENERY: InstanceOptions = InstanceOptions::new().mask(4);

/// Whether it began, and the pair.
fn plain(event: &ContactEvent) -> (bool, [Handle; 2]) {
    match event {
        ContactEvent::Began(contact) => (true, contact.instances),
        ContactEvent::Ended(contact) => (false, contact.instances),
        _ => unreachable!("there is no other kind"),
    }
}

#[test]
fn case_57_resting_boxes_begin_once_and_end_when_removed() {
    let (room, cube, rng) = (mesh(&cuboid([5.0; 3])), mesh(&cube()), &mut Rng::new(57));
    let mut scene: Scene<&Mesh> = Scene::new();
    let mut edit = scene.edit();
    let trigger = edit.insert_with(&room, at([0.0; 3]), TRIGGER.user_data(10)).unwrap();
    // One is wholly inside, and the other just touches from outside.
    let resting = [(0.0, 11), (6.0, 12)].map(|(x, data)| {
        edit.insert_with(&cube, at([x, 0.0, 0.0]), CRATE.user_data(data)).unwrap()
    });
    let mut others = [(); 30].map(|()| edit.insert_with(&cube, at([0.0; 3]), SCENERY).unwrap());
    edit.commit().unwrap();

    let (mut contacts, mut events) = (Contacts::between(1, 2), [ContactEvent::default(); 4]);
    let first = contacts.update(&scene, &mut events).unwrap();
    assert!(first.iter().map(plain).eq(resting.map(|it| (true, [trigger, it]))));
    let frames = || {
        for frame in 0..1000 {
            let mut edit = scene.edit();
            let other = &mut others[rng.below(30)];
            edit.remove(*other).unwrap();
            let (options, x) = if frame % 2 == 0 { (SCENERY, 0.0) } else { (CRATE, 12.0) };
            *other = edit
                .insert_with(&cube, at(rng.point(5.0)).translated([x, 0.0, 0.0]), options)
                .unwrap();
            edit.get_mut(resting[frame % 2]).unwrap();
            edit.commit().unwrap();
            assert_eq!(contacts.update(&scene, &mut events), Ok(&[][..]));
        }
    };
    assert_eq!(allocations::during(frames), 0);

    // Its slot is taken at once by another that is in the same place.
    scene.edit().remove(resting[0]).unwrap();
    let heir = scene.edit().insert_with(&cube, at([0.0; 3]), CRATE).unwrap();
    let [ContactEvent::Ended(ended), ContactEvent::Began(began)] =
        contacts.update(&scene, &mut events).unwrap()
    else {
        panic!("{events:?}");
    };
    assert_eq!((ended.instances, ended.user_data), ([trigger, resting[0]], [10, 11]));
    assert_eq!(began.instances, [trigger, heir]);
}

#[test]
fn events_are_the_changes_among_all_pairs_and_a_full_buffer_loses_none() {
    let ball = |radius| Primitive::new(Sphere::new([0.0; 3], radius)).unwrap();
    for site in [[0.0; 3], [1e9, 0.0, -1e10]] {
        let (rng, mut scene) = (&mut Rng::new(1), Scene::new());
        let mut balls: Vec<(Handle, [f32; 3], f32, u32)> = Vec::new();
        let (mut contacts, mut before) = (Contacts::between(1, 2), BTreeSet::new());
        let mut refused = 0;
        for _ in 0..400 {
            let mut edit = scene.edit();
            for _ in 0..rng.below(6) {
                let (chosen, center, mask) = (rng.below(40), rng.point(4.0), rng.below(4) as u32);
                match (rng.below(4), balls.get_mut(chosen)) {
                    (0, Some(_)) => _ = edit.remove(balls.swap_remove(chosen).0).unwrap(),
                    (1, Some(it)) => (edit.set_mask(it.0, mask).unwrap(), it.3 = mask).0,
                    (_, Some(it)) => {
                        (edit.move_to(it.0, at(center).at(site)).unwrap(), it.1 = center).0
                    }
                    (_, None) => {
                        let (radius, options) =
                            (rng.range(0.2, 2.0), InstanceOptions::new().mask(mask));
                        let handle = edit.insert_with(ball(radius), at(center).at(site), options);
                        balls.push((handle.unwrap(), center, radius, mask));
                    }
                }
            }
            edit.commit().unwrap();

            let mut now = BTreeSet::new();
            for (a, b) in balls.iter().flat_map(|a| balls.iter().map(move |b| (a, b))) {
                let is_chosen = |a: u32, b: u32| a & 1 != 0 && b & 2 != 0;
                if is_chosen(a.3, b.3)
                    && (a.0 < b.0 || !is_chosen(b.3, a.3))
                    && wide(a.1).distance(wide(b.1)) <= f64::from(a.2 + b.2)
                {
                    now.insert([a.0, b.0]);
                }
            }
            let expected: Vec<_> =
                now.symmetric_difference(&before).map(|pair| (now.contains(pair), *pair)).collect();
            match contacts.update(&scene, &mut vec![ContactEvent::default(); rng.below(40)]) {
                Ok(events) => {
                    assert_eq!(events.iter().map(plain).collect::<Vec<_>>(), expected);
                    before = now;
                }
                Err(ContactError::Events { needed, .. }) => {
                    assert_eq!(needed, expected.len());
                    refused += 1;
                }
                Err(error) => panic!("{error}"),
            }
            assert!(contacts.iter().map(|contact| contact.instances).eq(before.iter().copied()));
        }
        assert!(refused > 5 && before.len() > 5);
    }
}

fn block(half: f32) -> Primitive<'static> {
    Primitive::new(OrientedBox::new([0.0; 3], [half; 3])).unwrap()
}

#[test]
fn margin_keeps_a_contact_that_trembles_and_begins_none() {
    let mut scene = Scene::new();
    scene.edit().insert_with(block(1.0), Transform::IDENTITY, TRIGGER).unwrap();
    let moved = scene.edit().insert_with(block(1.0), at([9.0; 3]), CRATE).unwrap();
    let (mut contacts, mut events) =
        (Contacts::between(1, 2).with_margin(0.1), [ContactEvent::default()]);
    let changes = [2.05, 2.0, 2.05, 1.99, 2.09, 2.11, 2.05].map(|x| {
        scene.edit().set_transform(moved, at([x, 0.0, 0.0])).unwrap();
        contacts.update(&scene, &mut events).unwrap().first().map(|event| plain(event).0)
    });
    assert_eq!(changes, [None, Some(true), None, None, None, Some(false), None]);
}

#[test]
fn too_many_pairs_are_an_error_that_changes_nothing() {
    let mut scene = Scene::new();
    let all = [(); 4].map(|()| scene.edit().insert(block(1.0), Transform::IDENTITY).unwrap());
    let (mut contacts, mut events) =
        (FixedContacts::<3>::between(1, 1), [ContactEvent::default(); 9]);
    let refused = contacts.update(&scene, &mut events);
    assert!(
        matches!(refused, Err(ContactError::Pairs { needed: 6, capacity: 3, .. })),
        "{refused:?}"
    );
    scene.edit().remove(all[1]).unwrap();
    assert_eq!(contacts.update(&scene, &mut events).map(<[_]>::len), Ok(3));

    // A leaked edit hides every instance until the next commit.
    std::mem::forget(scene.edit());
    assert_eq!(contacts.update(&scene, &mut events).map(<[_]>::len), Ok(3));
    scene.edit().commit().unwrap();
    assert_eq!(contacts.update(&scene, &mut events).map(<[_]>::len), Ok(3));
    assert_eq!(contacts.iter().len(), 3);
}

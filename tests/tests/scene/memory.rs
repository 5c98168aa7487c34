//! Storage of a fixed size, and frames that allocate nothing.

use std::sync::Mutex;

use hitscan::scene::{
    Fixed, InstanceSlot, ModelError, ModelRef, Part, PartSlot, SceneError, Slices, Slot,
    tree_lines_for,
};
use hitscan::{Collider, Line, Mesh, Model, Ray, Transform, fixed_pose, fixed_scene};
use hitscan_core::scene::{StoredPose, StoredScene};
use hitscan_tests::allocations;
use hitscan_tests::shapes::{DOWN, T};

use crate::{at, mesh, scene_of};

fn row(count: usize) -> Vec<Part> {
    let part = |i| Part::new().at([8.0 * i as f32, 0.0, 0.0]).mesh(0);
    (0..count).map(|i| if i % 3 == 1 { part(i).shield() } else { part(i) }).collect()
}

#[test]
fn frame_of_moving_parts_allocates_nothing() {
    let model = Model::new(row(200), vec![mesh(&[T])]).unwrap();
    let mut scene = scene_of([(hitscan::Pose::new(model).unwrap(), Transform::IDENTITY)]);
    let (ship, down) = (scene.handle(0).unwrap(), Ray::new([1.0, 1.0, 5.0], DOWN));
    let frame = || {
        let mut edit = scene.edit();
        let mut parts = edit.get_mut(ship).unwrap().edit();
        (0..200).for_each(|part| parts.set_translation(part, [0.0, 0.0, 1.0]).unwrap());
        parts.commit().unwrap();
        let pose = edit.remove(ship).unwrap();
        edit.insert(pose, at([0.0, 0.0, 1.0])).unwrap();
        edit.commit().unwrap();
        assert_eq!(scene.cast_ray(down).map(|hit| hit.t), Some(3.0));
        assert_eq!(scene.cast_sphere(down, 1.0).map(|hit| hit.t), Some(2.0));
        scene.for_each_touching_pair(|_, _| unreachable!("there is one instance"));
    };
    assert_eq!(allocations::during(frame), 0);
}

#[test]
fn storage_of_just_the_stated_size_serves_any_count() {
    let meshes = [mesh(&[T])];
    for count in 0..80 {
        let parts = row(count);
        let model = ModelRef::new(&parts, &meshes, &[]).unwrap();
        let mut slots = vec![PartSlot::EMPTY; count];
        let mut lines = vec![Line::ZERO; tree_lines_for(count)];
        let allocated = allocations::during(|| {
            let pose = StoredPose::new_in(model, Slices::new(&mut slots, &mut lines)).unwrap();
            for (i, part) in parts.iter().enumerate() {
                let down = Ray::new([8.0 * i as f32 + 1.0, 1.0, 5.0], DOWN);
                assert_eq!(pose.blocks(down), !part.is_shield());
            }
        });
        assert_eq!(allocated, 0);
    }
}

#[test]
fn too_little_room_is_an_error_that_says_how_much_is_needed() {
    let (parts, meshes) = (row(5), [mesh(&[T])]);
    let pose = <fixed_pose!(_, 4)>::new(ModelRef::new(&parts, &meshes, &[]).unwrap());
    assert!(matches!(pose, Err(ModelError::Full { needed: 5, capacity: 4, .. })));

    // Here it is the tree that has too little.
    let (mut slots, mut lines) = ([InstanceSlot::EMPTY; 50], [Line::ZERO; tree_lines_for(20)]);
    let mut scene = StoredScene::new_in(Slices::new(&mut slots, &mut lines));
    let mut edit = scene.edit();
    let error = (0..50).find_map(|_| edit.insert(&meshes[0], Transform::IDENTITY).err());
    assert!(matches!(error, Some(SceneError::Full { needed: 21, capacity: 20, .. })), "{error:?}");
    edit.commit().unwrap();
    assert_eq!(scene.len(), 20);
}

#[test]
fn fixed_scene_can_be_a_static() {
    static SCENE: Mutex<fixed_scene!(Mesh, 1)> = Mutex::new(StoredScene::new_in(Fixed::new()));
    let mut scene = SCENE.lock().unwrap();
    scene.edit().insert(mesh(&[T]), at([0.0, 0.0, 2.0])).unwrap();
    assert_eq!(scene.cast_ray(Ray::new([1.0, 1.0, 5.0], DOWN)).map(|hit| hit.t), Some(3.0));
    assert!(matches!(scene.edit().insert(mesh(&[T]), at([0.0; 3])), Err(SceneError::Full { .. })));
}

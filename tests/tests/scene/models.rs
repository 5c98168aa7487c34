//! Making and posing models, rightly and wrongly.

use hitscan::scene::{ModelError, ModelRef, Part, PartState, TransformError};
use hitscan::{Collider, Model, Pose, Ray, Transform};
use hitscan_tests::shapes::{DOWN, T};

use crate::{assert_near, mesh};

fn model(parts: &[Part]) -> Result<Model, ModelError> {
    Model::new(parts.to_vec(), vec![mesh(&[T])])
}

#[test]
fn bad_part_is_an_error_that_names_it() {
    let flat = Transform::from_scale([1.0, 0.0, 1.0]);
    let cases = [
        (Part::new().child_of(1), "part 1 hangs from part 1"),
        (Part::new().child_of(9), "part 1 hangs from part 9"),
        (Part::new().mesh(1), "part 1 uses mesh 1, but the model has 1"),
        (Part::new().coarser(3, 5), "part 1 uses mesh 5"),
        (Part::new().coarser(8, 0), "part 1 has a level of detail above 7"),
        (Part::new().wreck_of(1), "part 1 is the wreck of part 1"),
        (Part::new().wreck_of(2), "part 1 is the wreck of part 2"),
        (Part::new().placed(flat), "part 1: the transform cannot be inverted"),
        (Part::new().at([f32::NAN; 3]), "part 1: the transform holds a NaN"),
    ];
    for (part, message) in cases {
        let error = model(&[Part::new().mesh(0), part]).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    assert_eq!(
        ModelRef::new(&[], &[mesh(&[T])], &[2, 1]).err(),
        Some(ModelError::UnsortedMaterials)
    );
    let pose = Pose::new(model(&[]).unwrap()).unwrap();
    assert!(matches!(ModelRef::new(&[], &[pose], &[]), Err(ModelError::Nested { mesh: 0, .. })));
}

#[test]
fn model_with_no_parts_or_no_triangles_is_empty() {
    let hollow = Model::new(vec![Part::new(), Part::new().mesh(0)], vec![mesh(&[])]);
    for model in [model(&[]), hollow] {
        let pose = Pose::new(model.unwrap()).unwrap();
        assert!(pose.bounds().is_empty() && !pose.collides(0));
        assert_eq!(pose.closest_point([0.0; 3], f32::INFINITY), None);
    }
}

#[test]
fn part_turns_about_its_pivot_slides_in_its_parent_and_carries_its_children() {
    let turret = Part::new().child_of(0).at([10.0, 0.0, 0.0]);
    let gun = Part::new().child_of(1).at([5.0, 0.0, 1.0]).mesh(0);
    let mut pose = Pose::new(model(&[Part::new(), turret, gun]).unwrap()).unwrap();
    let mut edit = pose.edit();
    edit.set_translation(1, [1.0, 0.0, 2.0]).unwrap();
    edit.set_rotation(1, Transform::from_quaternion([0.0, 0.0, 1.0, 1.0])).unwrap();
    edit.commit().unwrap();
    // A quarter turn takes the gun's +x to +y.
    assert_near(pose.part_to_model(2).unwrap().point([1.0, 0.0, 0.0]), [11.0, 6.0, 3.0]);
    let hit = pose.cast_ray(Ray::new([10.0, 6.0, 9.0], DOWN)).unwrap();
    assert_eq!((hit.t, hit.part), (6.0, 2));
}

#[test]
fn bad_motion_is_an_error_and_leaves_the_other_parts_sound() {
    let parts =
        [Part::new().mesh(0), Part::new().at([0.0, 0.0, 1.0]), Part::new().child_of(1).mesh(0)];
    let mut pose = Pose::new(model(&parts).unwrap()).unwrap();
    let part_hit = |pose: &Pose| pose.cast_ray(Ray::new([1.0, 1.0, 5.0], DOWN)).map(|hit| hit.part);

    let mut edit = pose.edit();
    assert!(matches!(
        edit.set_state(3, PartState::Off),
        Err(ModelError::NoSuchPart { parts: 3, .. })
    ));
    assert!(edit.set_translation(1, [f32::INFINITY; 3]).is_err());
    edit.commit().unwrap();
    assert_eq!(part_hit(&pose), Some(2));

    pose.edit().set_transform(1, Transform::from_scale([0.0; 3])).unwrap();
    let error = pose.edit().commit();
    let flat = TransformError::NotInvertible;
    assert!(matches!(error, Err(ModelError::Transform { part: 2, cause, .. }) if cause == flat));
    assert_eq!(part_hit(&pose), Some(0));

    let mut edit = pose.edit();
    edit.set_transform(1, parts[1].rest_transform()).unwrap();
    edit.commit().unwrap();
    assert_eq!(part_hit(&pose), Some(2));
}

#[test]
fn chain_of_any_depth_is_posed_without_recursion() {
    const LINKS: u32 = 50_000;
    let link = |i: u32| Part::new().child_of(i - 1).at([8.0, 0.0, 0.0]).mesh(0);
    let parts: Vec<_> = [Part::new()].into_iter().chain((1..=LINKS).map(link)).collect();
    let pose = Pose::new(model(&parts).unwrap()).unwrap();
    let hit = pose.cast_ray(Ray::new([8.0 * LINKS as f32 + 1.0, 1.0, 5.0], DOWN));
    assert_eq!(hit.map(|hit| hit.part), Some(LINKS));
}

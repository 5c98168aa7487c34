//! Compact meshes in models and scenes, and the choice of layout at run time.

use crate::{COMPACT, built, rays_at};
use hitscan::load::Loader;
use hitscan::mesh::{Attributes, Builder, Layout};
use hitscan::scene::{Part, Selection};
use hitscan::{Collider, Model, Pose, Scene, Shape, Transform};
use hitscan_tests::files::Surface;
use hitscan_tests::{Digest, shapes};

/// A ball with a smaller, sheared one on it, within a shield.
fn ship<L: Layout>(builder: Builder<L>) -> Model<L> {
    let mut ball = built(builder, &shapes::blob(2, 1));
    let materials = Vec::from_iter((0..ball.triangle_count() as u32).map(|index| index % 5));
    ball.set_attributes(Attributes::new().with_materials(&materials)).unwrap();
    let sheared = [[0.5, 0.1, 0.0], [0.0, 0.3, 0.0], [0.0, 0.0, -0.4], [0.0, 1.0, 0.0]];
    let parts = vec![
        Part::new().mesh(0),
        Part::new().child_of(0).placed(Transform::from_columns(sheared)).mesh(0),
        Part::new().placed(Transform::from_scale([1.5; 3])).mesh(1).shield(),
    ];
    let model = Model::new(parts, vec![ball, built(builder, &shapes::cube())]).unwrap();
    model.with_invisible_materials(vec![3]).with_part_names(vec!["hull".into()])
}

/// Of rays and spheres in a scene of these shapes, and how many of them hit.
fn digest(shapes: [Shape; 2]) -> (Digest, usize) {
    let mut scene = Scene::new();
    let places = [Transform::from_scale([1.0, -0.7, 1.0]), Transform::from_translation([1.0; 3])];
    for (shape, place) in shapes.into_iter().zip(places) {
        scene.edit().insert(shape, place).unwrap();
    }
    let (mut digest, mut hits) = (Digest::default(), 0);
    for selection in [Selection::new(), Selection::new().hull_and_shield()] {
        let scene = scene.select(&selection);
        for ray in rays_at(&shapes::cuboid([2.0; 3]), 100) {
            for hit in [scene.cast_ray(ray), scene.cast_sphere(ray, 0.1)] {
                digest.hit(hit.as_ref());
                digest.word(hit.and_then(|hit| scene.material(&hit)).unwrap_or(9));
                hits += usize::from(hit.is_some());
            }
        }
    }
    (digest, hits)
}

#[test]
fn a_scene_answers_alike_in_either_layout_or_both() {
    let (rock, fast) = (shapes::blob(2, 2), Builder::new());
    let fast: [Shape; 2] = [Pose::new(ship(fast)).unwrap().into(), built(fast, &rock).into()];
    let compact: [Shape; 2] =
        [Pose::new(ship(COMPACT)).unwrap().into(), built(COMPACT, &rock).into()];
    let reopened =
        compact.each_ref().map(|shape| Shape::from_bytes(&shape.bake().unwrap()).unwrap());
    assert!(matches!(reopened, [Shape::CompactPose(_), Shape::CompactMesh(_)]));
    let mixed = [compact[0].clone(), fast[1].clone()];

    let expected = digest(fast);
    assert!(expected.1 > 300);
    assert_eq!([compact, reopened, mixed].map(digest), [expected; 3]);
}

#[test]
fn a_model_goes_from_one_layout_to_the_other_without_loss() {
    let (fast, compact) = (ship(Builder::new()), ship(COMPACT));
    assert!(fast.rebuilt(COMPACT).unwrap().bake().unwrap()[..] == compact.bake().unwrap()[..]);
    assert!(
        compact.rebuilt(Builder::new()).unwrap().bake().unwrap()[..] == fast.bake().unwrap()[..]
    );
}

#[test]
fn the_loader_builds_and_unbakes_compact_meshes() {
    let ground = Surface::ground(6, 5);
    let shape = Loader::new().compact().parse_shape(ground.obj().as_bytes()).unwrap();
    let Shape::CompactMesh(mesh) = &shape else { panic!("{shape:?}") };
    crate::holds(mesh.view(), &Vec::from_iter(ground.soup()));
    let unbaked = Loader::new().parse(&shape.bake().unwrap()).unwrap().flatten();
    let corners = |triangle: &[u32; 3]| triangle.map(|index| unbaked.vertices[index as usize]);
    assert!(unbaked.triangles.iter().map(corners).eq(ground.soup()));
}

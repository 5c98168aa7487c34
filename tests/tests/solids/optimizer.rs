//! From a hierarchy to a set.

use crate::ask::Ask;
use crate::oracle::{Hull, Obstacle};
use crate::{DOWN, SQUARE, UP, assert_near, ground};
use hitscan::scene::TransformError;
use hitscan::solid::{Flaw, Form, Node, OptimizeError, Optimizer, Solid};
use hitscan::{Axis, Capsule, Collider, Hit, OrientedBox, Plane, Ray, SolidSet, Sphere, Transform};
use hitscan_tests::heap::{self, KINDS, Piece};
use hitscan_tests::{Rng, fleet, wide};
use std::cell::RefCell;
use std::ops::ControlFlow;

const BALL: Sphere = Sphere { center: [0.0; 3], radius: 1.0 };

/// A floor at z = 0, a ball at (10, 0, 3), and a sign at z = 5 over (11, 11) that is only drawn.
pub fn level() -> Node {
    let up = |z: f32| Transform::from_translation([0.0, 0.0, z]);
    let ball = Node::new("ball").with_transform(up(3.0)).with_solid(Solid::from(BALL).with_id(70));
    let ball =
        ball.with_tag("material", "clay").with_tag("bounces", "").with_tag("material", "rubber");
    let sign = Node::new("sign").with_transform(up(5.0).translated([0.0, 10.0, 0.0])).with_mask(6);
    let room = Node::new("зал").with_transform(Transform::from_translation([10.0, 0.0, 0.0]));
    let room = room.with_tag("zone", "east").with_child(ball);
    let room = room.with_child(sign.with_visible([[SQUARE[0], SQUARE[1], SQUARE[3]]]));
    Node::new("level").with_tag("material", "stone").with_solid(ground()).with_child(room)
}

pub fn drop_on(set: &SolidSet, x: f32, y: f32) -> Hit {
    Ask::Ray(Ray::new([x, y, 9.0], DOWN)).on(set).unwrap()
}

#[test]
fn hit_leads_back_to_its_node() {
    let set = SolidSet::optimize(&level()).unwrap();
    let hit = drop_on(&set, 10.0, 0.0);
    let ball = set.label(&hit).unwrap();
    assert_eq!((hit.t, hit.primitive, hit.part, ball.name()), (5.0, 70, 2, Some("ball")));
    assert_eq!(ball.tags().collect::<Vec<_>>(), [("material", "rubber"), ("bounces", "")]);
    assert_eq!((ball.tag("zone"), ball.inherited_tag("zone")), (None, Some("east")));
    assert_eq!((ball.inherited_tag("material"), ball.inherited_tag("x")), (Some("rubber"), None));
    assert_eq!(ball.parent().unwrap().name(), Some("зал"));

    let floor = set.label(&drop_on(&set, 11.0, 11.0)).unwrap();
    assert_eq!((floor.name(), floor.tag("material")), (Some("level"), Some("stone")));
    assert!(floor.parent().is_none());
}

#[test]
fn names_and_tags_can_each_be_left_out() {
    for (names, tags) in [(true, false), (false, true), (false, false)] {
        let set = Optimizer::new().keep_names(names).keep_tags(tags).optimize(&level()).unwrap();
        let hit = drop_on(&set, 10.0, 0.0);
        assert_eq!(hit.part, 2);
        assert_eq!(set.label(&hit).and_then(|label| label.name()), names.then_some("ball"));
        assert_eq!(
            set.label(&hit).and_then(|label| label.tag("material")),
            tags.then_some("rubber")
        );
    }
}

#[test]
fn visible_geometry_collides_on_request_where_it_is_drawn() {
    let set =
        Optimizer::new().collide_visible(true).ignore_axis(Axis::Z).optimize(&level()).unwrap();
    let hit = drop_on(&set, 11.0, 11.0);
    assert_eq!((hit.t, hit.primitive, set.label(&hit).unwrap().name()), (4.0, 2, Some("sign")));
    assert_eq!(set.view().solids().map(|solid| solid.mask).collect::<Vec<_>>(), [!0, !0, 6]);
}

#[test]
fn ignored_axis_reaches_the_builder() {
    let pieces = heap::scattered(200, heap::cube(200), 1);
    let root = pieces.iter().fold(Node::new(""), |node, piece| node.with_solid(piece.solid()));
    let bare = Optimizer::new().keep_names(false).keep_tags(false);
    let builder = hitscan::solid::Builder::new().ignore_axis(Axis::Y);
    let expected = SolidSet::build_with(builder, &heap::solids(&pieces)).unwrap().bake().unwrap();
    assert!(*bare.ignore_axis(Axis::Y).optimize(&root).unwrap().bake().unwrap() == *expected);
    assert!(*bare.optimize(&root).unwrap().bake().unwrap() != *expected);
}

#[test]
fn loaded_model_becomes_nodes_with_visible_geometry() {
    let asset = hitscan::load::parse(&hitscan_tests::files::samples(hitscan::load::Format::Pof)[0])
        .unwrap();
    let set = Optimizer::new().collide_visible(true).optimize(&asset.to_node()).unwrap();
    let mut placed: Vec<_> = set.view().solids().map(|solid| format!("{:?}", solid.form)).collect();
    let triangle = |corners: [[f32; 3]; 3]| Form::Triangle(corners.map(|p| p.map(|x| x + 0.0)));
    let mut expected: Vec<_> =
        asset.flatten().soup().map(|t| format!("{:?}", triangle(t))).collect();
    placed.sort();
    expected.sort();
    assert!(placed.len() > 1 && asset.parts.len() > 1);
    assert_eq!(placed, expected);
    assert_eq!(set.labels().node_count(), asset.parts.len() + 1);
}

#[test]
fn every_solid_keeps_its_shape_under_turns_mirrors_and_even_scales() {
    let rng = &mut Rng::new(2);
    for kind in (0..KINDS).cycle().take(KINDS * 30) {
        let piece = Piece::of_kind(kind, rng.point(2.0), 3.0, rng);
        let scales = [(); 2].map(|()| rng.range(0.5, 2.0) * [1.0, -1.0][rng.below(2)]);
        let [outer, inner] = scales
            .map(|s| fleet::turn(rng).translated(rng.point(9.0)) * Transform::from_scale([s; 3]));
        let node = Node::new("").with_transform(inner).with_solid(piece.solid());
        let set =
            SolidSet::optimize(&Node::new("").with_transform(outer).with_child(node)).unwrap();
        let before = crate::set_of(&[piece.solid()]);
        for point in [(); 5].map(|()| rng.point(3.0)) {
            let gap = Obstacle::new(piece.solid().form).gap(&Hull::ball(wide(point), 0.0));
            let hit = Ask::Nearest(outer.point(inner.point(point))).on(&set).unwrap();
            let error = f64::from(hit.t - hit.depth) - gap * f64::from(scales[0] * scales[1]).abs();
            assert!(error.abs() < 1e-4, "{piece:?}: {error}");
            assert_eq!(hit.front_face, Ask::Nearest(point).on(&before).unwrap().front_face);
        }
    }
}

#[test]
fn boxes_planes_and_polygons_take_uneven_scales() {
    let stretched = |solid: Solid| {
        let node = Node::new("").with_transform(Transform::from_scale([2.0, 1.0, 3.0]));
        SolidSet::optimize(&node.with_solid(solid)).unwrap()
    };
    let cube = stretched(OrientedBox::new(UP, [1.0; 3]).into());
    assert_eq!(cube.bounds(), hitscan::Aabb::new([-2.0, -1.0, 0.0], [2.0, 1.0, 6.0]));
    assert_eq!(drop_on(&stretched(Solid::polygon(&SQUARE)), 8.0, 4.0).t, 9.0);
    // x + z = 1 becomes x / 2 + z / 3 = 1.
    let hit = drop_on(&stretched(Plane::new(UP, [1.0, 0.0, 1.0]).into()), 2.0, 0.0);
    assert_near(hit.point, [2.0, 0.0, 0.0], 1e-6);
    assert_near(hit.normal, [3.0, 0.0, 2.0].map(|x| x / 13f32.sqrt()), 1e-6);
}

#[test]
fn transform_that_a_solid_cannot_take_names_its_node() {
    let [x, y, z, _] = Transform::from_axis_angle(UP, 0.5).columns();
    let squash = Transform::from_scale([1.0, 0.5, 1.0]);
    let cases: [(Solid, Transform, TransformError); 6] = [
        (BALL.into(), squash, TransformError::NotUniform),
        (Solid::inverse_sphere(UP, 1.0), squash, TransformError::NotUniform),
        (Capsule::new(UP, DOWN, 1.0).into(), squash, TransformError::NotUniform),
        (
            OrientedBox::new(UP, [1.0; 3]).with_axes([x, y, z]).into(),
            squash,
            TransformError::NotUniform,
        ),
        (ground(), Transform::from_scale([1.0, 1.0, 0.0]), TransformError::NotInvertible),
        (BALL.into(), Transform::from_translation([f32::NAN; 3]), TransformError::NotFinite),
    ];
    for (solid, transform, expected) in cases {
        let egg = Node::new("egg").with_solid(solid);
        let root = level().with_child(Node::new("").with_transform(transform).with_child(egg));
        let error = Optimizer::new().keep_names(false).optimize(&root).unwrap_err();
        assert!(error.to_string().starts_with("node \"level/#4/egg\", solid 0: "), "{error}");
        assert!(
            matches!(error, OptimizeError::Transform { node: 5, cause, .. } if cause == expected)
        );
    }
}

#[test]
fn squash_that_a_child_undoes_is_no_error() {
    let egg = Node::new("").with_transform(Transform::from_scale([1.0, 4.0, 1.0])).with_solid(BALL);
    let root = Node::new("").with_transform(Transform::from_scale([2.0, 0.5, 2.0])).with_child(egg);
    assert_eq!(drop_on(&SolidSet::optimize(&root).unwrap(), 0.0, 0.0).t, 7.0);
}

#[test]
fn unsound_solid_names_its_node() {
    let crooked = OrientedBox::new(UP, [1.0; 3]).with_axes([[2.0, 0.0, 0.0], [0.0, 1.0, 0.0], UP]);
    let node = Node::new("crate").with_transform(Transform::from_translation(UP));
    let error = SolidSet::optimize(&level().with_child(node.with_solid(BALL).with_solid(crooked)));
    let Err(OptimizeError::BadSolid { node, path, solid, flaw, .. }) = error else {
        panic!("{error:?}")
    };
    assert_eq!((node, &*path, solid, flaw), (4, "level/crate", 1, Flaw::Axes));
}

#[test]
fn progress_rises_to_one_and_can_cancel_at_any_call_before() {
    let root = Node::new("").with_children((0..1000).map(|_| Node::new("").with_solid(BALL)));
    let run = |stop_at: usize| {
        let seen = RefCell::new(Vec::new());
        let progress = |done| {
            seen.borrow_mut().push(done);
            if seen.borrow().len() == stop_at {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let outcome = Optimizer::new().progress(&progress).optimize(&root);
        (outcome.map(|set| set.solid_count()), seen.take())
    };
    let (outcome, seen) = run(0);
    assert_eq!((outcome, seen[0], seen[seen.len() - 1]), (Ok(1000), 0.0, 1.0));
    assert!(seen.is_sorted_by(|a, b| a < b) && (50..200).contains(&seen.len()));
    for stop_at in [1, 40, seen.len() - 2, seen.len() - 1] {
        assert_eq!(run(stop_at), (Err(OptimizeError::Cancelled), seen[..stop_at].to_vec()));
    }
}

#[test]
fn very_deep_hierarchy_needs_no_deep_stack() {
    let step = Transform::from_translation([0.001, 0.0, 0.0]);
    let above = |node, _| Node::new("").with_transform(step).with_child(node);
    let set =
        SolidSet::optimize(&(0..100_000).fold(Node::new("").with_solid(BALL), above)).unwrap();
    assert_near(set.bounds().center(), [100.0, 0.0, 0.0], 1e-5);
}

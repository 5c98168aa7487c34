//! Cases whose answers are known from geometry.

use crate::{FAR, UP, at, mesh, pairs};
use hitscan::body::{self, Body};
use hitscan::scene::{Part, Selection};
use hitscan::solid::Solid;
use hitscan::{Collider, Counters, Model, Motion, Plane, Pose, Ray, SolidSet, Sphere, Transform};
use hitscan_tests::shapes::{self, DOWN, T, blob, cube, cuboid, moved};

#[test]
fn crossed_bars_are_nearest_where_neither_has_a_vertex() {
    let (along_x, along_y) = (mesh(&cuboid([5.0, 0.1, 0.1])), mesh(&cuboid([0.1, 5.0, 0.1])));
    let (upper, lower) = (at(&along_y, [0.0, 0.0, 0.3]), Body::from(&along_x));
    let gap = (f64::from(0.3f32) - 2.0 * f64::from(0.1f32)) as f32;
    let hit = body::closest(&upper, &lower, FAR).unwrap();
    assert_eq!((hit.t, hit.b.normal, hit.b.point[2]), (gap, UP, 0.1));
    assert_eq!(body::distance(&upper, &lower, gap), Some(gap));
    assert_eq!(body::distance(&upper, &lower, gap.next_down()), None);

    let fall = Ray::new([0.0; 3], DOWN);
    let hit = body::cast(&upper, fall.up_to(gap), &lower).unwrap();
    assert_eq!((hit.t, hit.b.normal, hit.a.point[2], hit.b.point[2]), (gap, UP, 0.1, 0.1));
    assert_eq!(body::cast(&upper, fall.up_to(gap.next_down()), &lower), None);
    assert_eq!(body::cast(&upper, fall.starting_at(0.25), &lower).unwrap().t, 0.25);
    assert_eq!(body::cast(&upper, fall.starting_at(0.75), &lower), None);
    assert_eq!(body::cast(&upper, Ray::new([0.0, 0.0, 8.0], DOWN), &lower).unwrap().t, 8.1);
}

#[test]
fn cubes_that_share_a_face_a_corner_or_everything_touch() {
    let (cube, hair) = (mesh(&cube()), 1.0 / (1 << 20) as f32);
    for (offset, gap) in
        [([2.0, 0.0, 0.0], 0.0), ([2.0; 3], 0.0), ([2.0 + hair, 0.0, 0.0], hair), ([0.0; 3], 0.0)]
    {
        let (a, b) = (Body::from(&cube), at(&cube, offset));
        assert_eq!((body::touches(&a, &b), body::distance(&a, &b, FAR)), (gap == 0.0, Some(gap)));
        assert_eq!(pairs(&a, &b).is_empty(), gap > 0.0);
    }
    let corner = body::closest(&Body::from(&cube), &at(&cube, [2.0; 3]), 0.0).unwrap();
    assert_eq!((corner.a.point, corner.b.point, corner.depth), ([1.0; 3], [1.0; 3], 0.0));
}

#[test]
fn a_cube_within_another_is_apart_as_a_surface_and_overlaps_as_a_solid() {
    let cube = mesh(&cube());
    let (outer, inner) =
        (Body::from(&cube), Body::new(&cube, Transform::from_scale([0.25; 3])).unwrap());
    assert_eq!(
        (body::touches(&outer, &inner), body::distance(&outer, &inner, FAR)),
        (false, Some(0.75))
    );
    assert!(body::overlaps(&outer, &inner) && body::overlaps(&inner, &outer));
    assert!(body::encloses(&outer, &inner) && !body::encloses(&inner, &outer));
    assert!(
        !body::encloses(&outer, &outer) && !body::overlaps(&outer, &at(&cube, [2.5, 0.0, 0.0]))
    );
}

#[test]
fn each_island_of_a_mesh_is_inside_or_not_by_itself() {
    let (shell, small) = (mesh(&blob(3, 1)), cuboid([0.02; 3]));
    let island = |offset| small.iter().map(move |&triangle| moved(triangle, offset));
    for place in 0..4 {
        let mut offsets = vec![[1.3, 1.3, 1.3], [-1.3, 1.3, -1.3], [9.0, 0.0, 0.0]];
        offsets.insert(place, [0.1, 0.0, 0.0]);
        let islands = mesh(&Vec::from_iter(offsets.into_iter().flat_map(island)));
        let (shell, all) = (Body::from(&shell), Body::from(&islands));
        assert!(
            !body::touches(&shell, &all)
                && body::overlaps(&shell, &all)
                && !body::encloses(&shell, &all)
        );
        let is_inner = |hit: &hitscan::Hit| hit.primitive as usize / 12 == place;
        assert!(body::encloses(&shell, &Body::from(&islands.query().filter(is_inner))));
        assert!(!body::overlaps(
            &shell,
            &Body::from(&islands.query().filter(|hit| !is_inner(hit)))
        ));
    }
}

#[test]
fn a_bar_that_turns_past_a_thin_post_is_stopped_in_time() {
    let (bar, post) = (mesh(&cuboid([5.0, 0.01, 0.01])), mesh(&cuboid([0.01, 0.01, 1.0])));
    let turn =
        Motion::between(Transform::IDENTITY, Transform::from_axis_angle(UP, 170f32.to_radians()));
    let (bar, post) = (Body::moving(&bar, turn).unwrap(), at(&post, [0.0, 4.0, 0.0]));
    // The bar's side comes to the post's corner at (0.01, 3.99).
    let truth = (3.99f64.atan2(0.01) - (0.01 / 3.99f64.hypot(0.01)).asin()) / 170f64.to_radians();
    for tolerance in [0.1, 1e-3, 0.0] {
        let t = f64::from(body::time_of_impact(&bar, &post, tolerance).unwrap().t);
        let early = (truth - t) * 3.99 * 170f64.to_radians();
        assert!((0.0..=1.01 * f64::from(tolerance.max(2e-5))).contains(&early), "{early}");
    }
}

#[test]
fn the_segment_runs_where_two_triangles_cross() {
    let (floor, fin) =
        (mesh(&[T]), mesh(&[[[1.0, -1.0, -1.0], [1.0, 1.0, -1.0], [1.0, 1.0, 3.0]]]));
    let [hit] = pairs(&Body::from(&fin), &Body::from(&floor))[..] else { panic!() };
    assert_eq!((hit.a.face_normal, hit.b.face_normal), ([1.0, 0.0, 0.0], UP));
    assert_eq!(hit.segment, Some([[1.0, 0.0, 0.0], [1.0, 1.0, 0.0]]));
    assert_eq!((hit.a.point, hit.b.barycentrics), ([1.0, 0.5, 0.0], [0.625, 0.25, 0.125]));
}

#[test]
fn a_mesh_crosses_itself_only_beyond_what_neighbours_share() {
    let count = |triangles: &[_]| {
        let mut count = 0;
        body::for_each_self_intersection(&mesh(triangles), |hit| {
            assert!(hit.a.primitive < hit.b.primitive);
            count += 1;
        });
        count
    };
    assert_eq!([count(&cube()), count(&blob(3, 1)), count(&shapes::grid(5))], [0; 3]);
    let [a, b, c] = T;
    for (other, crosses) in [
        ([a, [1.0, 1.0, 1.0], [1.0, 1.0, -1.0]], 1),
        ([a, [-1.0, 1.0, 1.0], [-1.0, 1.0, -1.0]], 0),
        ([a, [2.0, 1.0, 0.0], [1.0, 2.0, 0.0]], 1),
        ([b, a, [1.0, 9.0, 0.0]], 1),
        ([b, a, [1.0, 9.0, 1e-30]], 0),
        ([b, a, [1.0, -9.0, 0.0]], 0),
        ([c, b, a], 1),
        ([a, a, b], 0),
    ] {
        assert_eq!([count(&[T, other]), count(&[other, T])], [crosses; 2], "{other:?}");
    }
    let [first, second] =
        [blob(2, 1), Vec::from_iter(blob(2, 2).into_iter().map(|it| moved(it, [0.7; 3])))];
    let between = pairs(&Body::from(&mesh(&first)), &Body::from(&mesh(&second))).len();
    assert!(between > 10 && count(&[first, second].concat()) == between);
}

#[test]
fn planes_and_inverse_spheres_meet_a_mesh() {
    let (ball, cube) = (mesh(&blob(4, 1)), mesh(&cube()));
    let ground = SolidSet::build(&[Plane::new([7.0, 7.0, -3.0], UP).into()]).unwrap();
    let bottom = ball.bounds().min[2];
    let counters = Counters::new();
    let counted = ball.query().count(&counters);
    let (ball, ground) = (Body::from(&counted), Body::from(&ground));
    assert_eq!(body::distance(&ball, &ground, FAR), Some(3.0 + bottom));
    assert_eq!(
        body::cast(&ball, Ray::new([0.0; 3], [1e6, 0.0, -1.0]), &ground).unwrap().t,
        3.0 + bottom
    );
    assert!(counters.primitives() < 300, "{counters:?}");
    assert!(body::touches(&ground, &at(&cube, [1e6, 0.0, -1e9])));

    let dome = SolidSet::build(&[Solid::inverse_sphere([0.0; 3], 3.0)]).unwrap();
    let (dome, cube) = (Body::from(&dome), Body::from(&cube));
    assert_eq!(body::distance(&dome, &cube, FAR), Some((3.0 - 3f64.sqrt()) as f32));
    assert_eq!(
        body::cast(&cube, Ray::new([0.0; 3], UP), &dome).unwrap().t,
        (7f64.sqrt() - 1.0) as f32
    );
}

#[test]
fn a_selection_chooses_what_of_a_ship_is_met() {
    let parts = vec![
        Part::new().mesh(0),
        Part::new().at([0.0, 0.0, 3.0]).mesh(1),
        Part::new().at([0.0, 0.0, 5.0]).mesh(0).shield(),
    ];
    let fin =
        mesh(&[[[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, -1.0, 1.0]], [[-1.0, 1.0, 0.0]; 3]]);
    let ship = Pose::new(Model::new(parts, vec![mesh(&cube()), fin]).unwrap()).unwrap();
    let ball = SolidSet::build(&[Sphere::new([0.0, 0.0, 10.0], 1.0).into()]).unwrap();
    let all = Selection::new();
    for (selection, part, gap) in [
        (all, 1, 38f32.sqrt() - 1.0),
        (all.hull_and_shield(), 2, 3.0),
        (all.skip_parts(&[1]), 0, 8.0),
        (all.part_boxes(), 1, 5.0),
        (all.only_part(0).bounding_sphere(), 0, 9.0 - 3f32.sqrt()),
    ] {
        let hit =
            body::closest(&Body::from(&ship.select(&selection)), &Body::from(&ball), FAR).unwrap();
        assert!(hit.a.part == part && (hit.t - gap).abs() < 1e-4, "{selection:?} {hit:?}");
    }
}

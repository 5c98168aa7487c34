//! Answers that follow from geometry.

use crate::ask::{Ask, with};
use crate::{DOWN, SQUARE, UP, assert_near, ground, set_of};
use hitscan::solid::{MAX_CORNERS, Solid};
use hitscan::{Aabb, Capsule, Collider, Feature, Hit, OrientedBox, Ray, Sphere};
use hitscan_tests::heap::{KINDS, Piece};
use hitscan_tests::{Rng, narrow, shapes, wide};

const X: [f32; 3] = [1.0, 0.0, 0.0];

fn cast(solids: &[Solid], ray: Ray) -> Option<Hit> {
    Ask::Ray(ray).on(&set_of(solids))
}

#[test]
fn ray_that_starts_inside_hits_at_once_unless_back_faces_are_culled() {
    let balls = [Sphere::new([0.0; 3], 2.0).into(), Sphere::new([9.0, 0.0, 0.0], 1.0).into()];
    let ray = Ray::new(X, X);
    let hit = cast(&balls, ray).unwrap();
    assert_eq!((hit.t, hit.point, hit.feature, hit.front_face), (0.0, X, Feature::Inside, false));
    let culled = with(&set_of(&balls), |query| query.cull_back_faces().cast_ray(ray)).unwrap();
    assert_eq!((culled.t, culled.primitive, culled.normal), (7.0, 1, [-1.0, 0.0, 0.0]));
    assert_eq!(cast(&balls, ray.starting_at(1.5)).unwrap().t, 7.0);
}

#[test]
fn polygon_names_its_own_edges_and_corners_and_not_those_of_its_fan() {
    let square = [Solid::polygon(&SQUARE)];
    let features = [
        ([2.0, 2.0], Feature::Face),
        ([2.0, 0.0], Feature::Edge(0)),
        ([4.0, 2.0], Feature::Edge(1)),
        ([2.0, 4.0], Feature::Edge(2)),
        ([0.0, 2.0], Feature::Edge(3)),
        ([0.0, 0.0], Feature::Vertex(0)),
        ([4.0, 4.0], Feature::Vertex(2)),
        ([0.0, 4.0], Feature::Vertex(3)),
    ];
    for ([x, y], feature) in features {
        let ray = Ray::new([x, y, 5.0], DOWN);
        for ask in [Ask::Ray(ray), Ask::SweptSphere(ray, 1.0), Ask::Nearest([x, y, 5.0])] {
            let hit = ask.on(&set_of(&square)).unwrap();
            assert_eq!((hit.feature, hit.point, hit.normal), (feature, [x, y, 0.0], UP), "{ask:?}");
            assert_eq!(with(&set_of(&square), |query| ask.all(&query)).len(), 1);
        }
    }
}

#[test]
fn flat_solids_have_a_back() {
    let triangle = Solid::triangle([SQUARE[0], SQUARE[1], SQUARE[3]]);
    for solid in [triangle, Solid::polygon(&SQUARE)] {
        let (set, ray) = (set_of(&[solid]), Ray::new([1.0, 2.0, -5.0], UP));
        for ask in [Ask::Ray(ray), Ask::SweptSphere(ray, 0.5)] {
            let hit = ask.on(&set).unwrap();
            assert_eq!((hit.normal, hit.face_normal, hit.front_face), (DOWN, UP, false));
            assert_eq!(
                hit.barycentrics,
                if solid == triangle { [0.25, 0.25, 0.5] } else { [0.0; 3] }
            );
            assert_eq!(with(&set, |query| ask.best(&query.cull_back_faces())), None);
        }
    }
}

#[test]
fn nothing_passes_between_triangles_and_polygons_that_share_edges() {
    let rng = &mut Rng::new(1);
    let ball = shapes::blob(2, 1);
    let turn = hitscan_tests::fleet::turn(rng).translated([0.1, 0.2, 0.3]);
    let cube: Vec<_> = (0..6)
        .map(|face| {
            [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[u, v]| {
                let mut corner = [if face < 3 { 1.0 } else { -1.0 }, u, v];
                corner.rotate_right(face % 3);
                turn.point(corner)
            })
        })
        .collect();
    let closed: [Vec<&[[f32; 3]]>; 2] =
        [ball.iter().map(|face| &face[..]).collect(), cube.iter().map(|face| &face[..]).collect()];
    for faces in closed {
        let solid = |(i, face): (usize, &&'_ [[f32; 3]])| match face[..] {
            [a, b, c] if i % 2 == 0 => Some(Solid::triangle([a, b, c])),
            _ => None,
        };
        let solids =
            faces.iter().enumerate().map(|face| solid(face).unwrap_or(Solid::polygon(face.1)));
        let set = set_of(&solids.collect::<Vec<_>>());
        for round in 0..3000 {
            let face = faces[rng.below(faces.len())];
            let [from, to] = [(); 2].map(|()| wide(face[rng.below(face.len())]));
            let (origin, target) = (rng.point(0.2), from.lerp(to, rng.range(0.0, 1.0).into()));
            let ray = Ray::new(origin, narrow(target - wide(origin)));
            let ask = if round % 2 == 0 { Ask::Ray(ray) } else { Ask::SweptSphere(ray, 0.0) };
            assert!(ask.on(&set).is_some(), "{ask:?}");
        }
    }
}

#[test]
fn polygon_of_the_most_corners_is_whole() {
    let angle = |i: usize| i as f32 * std::f32::consts::TAU / MAX_CORNERS as f32;
    let disc: Vec<_> = (0..MAX_CORNERS).map(|i| [angle(i).cos(), angle(i).sin(), 0.0]).collect();
    let set = set_of(&[Solid::polygon(&disc), Sphere::new([9.0; 3], 1.0).into()]);
    for (i, corner) in disc.iter().enumerate() {
        let hit = Ask::Nearest(corner.map(|x| 2.0 * x)).on(&set).unwrap();
        assert_eq!((hit.feature, hit.point), (Feature::Vertex(i as u8), *corner));
    }
    // The way off the disc is along its normal, however narrow the triangle that is pierced.
    let pin = Capsule::new([0.1, 0.1, -0.3], [0.1, 0.1, 2.0], 0.1);
    let hit = Ask::Capsule(pin).on(&set).unwrap();
    assert_eq!((hit.normal, hit.depth), (UP, 0.4));
    assert_eq!(Ask::Nearest([9.0; 3]).on(&set).unwrap().primitive, 1);
}

#[test]
fn capsule_leaves_an_inverse_sphere_without_its_other_end_going_in() {
    let dome = set_of(&[Solid::inverse_sphere([0.0; 3], 6.0)]);
    let hit = Ask::Capsule(Capsule::new([-4.0, 0.0, 5.0], [4.0, 0.0, 5.0], 1.0)).on(&dome).unwrap();
    assert_near(hit.normal, DOWN, 1e-6);
    assert_eq!(hit.depth, 2.0);
}

#[test]
fn skip_option_leaves_a_floor_and_still_stops_at_a_wall() {
    let wall: Solid = Aabb::new([3.0, -9.0, 0.0], [4.0, 9.0, 9.0]).into();
    let slab: Solid = Aabb::new([-9.0, -9.0, -1.0], [0.0, 9.0, 0.0]).into();
    let floor = SQUARE.map(|[x, y, z]| [x - 3.0, y - 1.0, z]);
    for floor in [ground(), slab, Solid::polygon(&floor)] {
        for height in [0.5, 0.25] {
            let path = Ray::new([-2.0, 0.0, height], X).up_to(9.0);
            let set = set_of(&[floor, wall]);
            let stuck = Ask::SweptSphere(path, 0.5).on(&set).unwrap();
            assert_eq!((stuck.t, stuck.depth, stuck.normal), (0.0, 0.5 - height, UP));
            let hit = Ask::SweptSphere(path.leaving_surface(), 0.5).on(&set).unwrap();
            assert_eq!((hit.t, hit.primitive, hit.normal), (4.5, 1, [-1.0, 0.0, 0.0]));
        }
    }
}

#[test]
fn sweep_that_leaves_an_inverse_sphere_meets_its_far_side() {
    let dome = set_of(&[Solid::inverse_sphere([0.0; 3], 10.0)]);
    // Touching, sunk, and with its centre in the wall: it gets as deep again on the other side.
    for start in [9.0, 9.5, 10.5] {
        let path = Ray::new([-start, 0.0, 0.0], X).up_to(50.0).leaving_surface();
        let hit = Ask::SweptSphere(path, 1.0).on(&dome).unwrap();
        assert!((hit.t - 2.0 * start).abs() < 1e-4, "{hit:?}");
        assert_eq!(Ask::SweptSphere(path.up_to(17.0), 1.0).on(&dome), None);
    }
}

#[test]
fn plane_is_exact_far_from_its_point_and_makes_the_bounds_endless() {
    let set = set_of(&[ground(), Sphere::new([0.0, 0.0, 5.0], 1.0).into()]);
    let hit = Ask::Ray(Ray::new([3e12, -1e9, 1e-3], DOWN)).on(&set).unwrap();
    assert_eq!((hit.t, hit.point), (1e-3, [3e12, -1e9, 0.0]));
    assert_eq!(Ask::Ray(Ray::new(UP, X)).on(&set), None);
    assert_eq!(Ask::Ray(Ray::new(UP, [3e38, 0.0, -1e-10])).on(&set), None);
    assert_eq!(set.bounds(), Aabb::new([f32::NEG_INFINITY; 3], [f32::INFINITY; 3]));
    assert_eq!(set.view().finite_bounds(), Aabb::new([-1.0, -1.0, 4.0], [1.0, 1.0, 6.0]));
}

#[test]
fn endless_box_keeps_its_finite_side_among_endless_solids() {
    let set = set_of(&[ground(), Sphere::new([0.0, 0.0, 5.0], 1.0).into()]);
    let above = |z: f32| Aabb::new([f32::NEG_INFINITY, f32::NEG_INFINITY, z], [f32::INFINITY; 3]);
    for (z, expected) in [(-0.01, 2), (0.01, 1), (5.99, 1), (6.01, 0)] {
        let found = with(&set, |query| query.overlap_hits(above(z), &mut [Hit::default(); 2]));
        assert_eq!(found.count, expected, "above {z}");
    }
}

#[test]
fn left_handed_box_is_the_same_box() {
    let right = OrientedBox::new([1.0, 2.0, 3.0], [1.0, 2.0, 3.0]);
    let left = right.with_axes([X, [0.0, 1.0, 0.0], DOWN]);
    let set = set_of(&[left.into()]);
    assert_eq!(set.view().solids().collect::<Vec<_>>(), [Solid::from(left).with_id(0)]);
    let ray = Ray::new([1.0, 1.0, 9.0], DOWN);
    assert_eq!(Ask::Ray(ray).on(&set), cast(&[right.into()], ray));
}

#[test]
fn predicate_and_crossings_see_each_solid_once() {
    let row: Vec<Solid> =
        (0..9).map(|i| Sphere::new([3.0 * i as f32, 0.0, 0.0], 1.0).into()).collect();
    let ray = Ray::new([-5.0, 0.0, 0.0], X);
    with(&set_of(&row), |query| {
        let hit = query.filter(|hit| hit.primitive > 4).cast_ray(ray).unwrap();
        assert_eq!((hit.primitive, hit.t), (5, 19.0));
        let mut hits = [Hit::default(); 3];
        assert!(query.crossings(ray, &mut hits).more);
        assert_eq!(hits.map(|hit| hit.t), [4.0, 7.0, 10.0]);
    });
}

#[test]
fn absurd_queries_give_nothing_or_finite_hits() {
    let rng = &mut Rng::new(2);
    let values =
        [f32::NAN, f32::INFINITY, -3e38, 1e19, 4e18, -1e9, 1e-44, -0.0, 0.0, 1.0, 1.0, -2.0];
    let mut hits = 0;
    for kind in (0..KINDS).cycle().take(KINDS * 20) {
        let set = set_of(&[Piece::of_kind(kind, [0.0; 3], [0.5, 3.0][kind % 2], rng).solid()]);
        for _ in 0..60 {
            let [a, b, c] = [(); 3].map(|()| [(); 3].map(|()| values[rng.below(values.len())]));
            let path = Ray::new(a, b).starting_at(if rng.below(3) == 0 { c[1] } else { 0.0 });
            let asks = [
                Ask::Ray(path),
                Ask::Ray(path.leaving_surface()),
                Ask::SweptSphere(path, c[0]),
                Ask::SweptCapsule(path.leaving_surface(), c, 1.0),
                Ask::Nearest(a),
                Ask::Capsule(Capsule::new(a, b, c[0])),
                Ask::Box(OrientedBox::new(a, c)),
            ];
            for (ask, hit) in asks.into_iter().filter_map(|ask| Some((ask, ask.on(&set)?))) {
                let numbers = [hit.point, hit.normal, hit.face_normal, [hit.t, hit.depth, 0.0]];
                let is_plain = |x: &f32| x.is_finite() && x.to_bits() != (-0.0f32).to_bits();
                assert!(numbers.as_flattened().iter().all(is_plain), "{kind} {ask:?}: {hit:?}");
                assert!(!a.iter().any(|x| x.is_nan()));
                hits += 1;
            }
        }
    }
    assert!(hits > 1000, "{hits}");
}

#[test]
fn a_capsule_that_grazes_the_edge_of_a_box_at_t_max_hits_it() {
    let set = set_of(&[OrientedBox::new([0.0; 3], [3.0, 1.0, 1.0]).into()]);
    for half_axis in [[1.0, 1.0, 0.0], [-1.0, -1.0, 0.0], [-1.0, 1.0, 0.0], [1.0, -1.0, 0.0]] {
        let path = Ray::new([0.0, -4.0, 2.0], [0.0, 1.0, 0.0]);
        let cast = |t_max| Ask::SweptCapsule(path.up_to(t_max), half_axis, 1.0).on(&set);
        let leading_end = [half_axis[0] * half_axis[1], -1.0, 1.0];
        assert_eq!(cast(2.0).map(|hit| (hit.t, hit.point)), Some((2.0, leading_end)));
        assert_eq!(cast(1.99), None);
    }
}

#[test]
fn a_ray_along_a_capsule_of_no_radius_meets_the_nearer_end() {
    let (near, far) = ([1.0, 2.0, 3.0], [2.0, 4.0, 6.0]);
    for capsule in [Capsule::new(near, far, 0.0), Capsule::new(far, near, 0.0)] {
        let hit = Ask::Ray(Ray::new([0.0; 3], near)).on(&set_of(&[capsule.into()])).unwrap();
        assert_eq!((hit.t, hit.point), (1.0, near));
    }
}

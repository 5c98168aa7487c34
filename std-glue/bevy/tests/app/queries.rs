//! Each verb of the system parameter, with and without a filter.

use crate::game::*;
use bevy::prelude::*;
use bevy_hitscan::prelude::*;
use hitscan::slide::{Character, Walk};

const RED: Layers = Layers::layer(29);

#[test]
fn every_verb_names_the_entity_that_its_filter_leaves() {
    let mut game = Game::new();
    let cube = Collider::cuboid(2.0, 2.0, 2.0);
    let near = game.spawn((cube.clone(), at(0.0, 0.0, 0.0)));
    let far = game.spawn((cube.clone(), at(10.0, 0.0, 0.0), RED));
    game.spawn((cube, at(-3.0, 0.0, 0.0), Sensor::default(), RED));
    game.update();

    let (hitscan, is_far) = (game.hitscan(), |it| it == far);
    let (start, skipped) = (Vec3::X * -6.0, [near]);
    let ray = Ray3d::new(start, Dir3::X);
    let cases = [
        (ANY, near, -1.0),
        (ANY.layers(RED), far, 9.0),
        (ANY.excluding(&skipped), far, 9.0),
        (ANY.matching(&is_far), far, 9.0),
    ];
    for (ref filter, entity, face) in cases {
        let named = |hit: Option<EntityHit>| hit.map(|hit| (hit.entity, hit.point.x, hit.normal));
        let (expected, gap) = (Some((entity, face, Vec3::NEG_X)), face - start.x);
        assert_eq!(named(hitscan.cast_ray(ray, filter)), expected);
        assert_eq!(named(hitscan.crossings(ray, filter).first().copied()), expected);
        assert!(
            hitscan.blocks(ray.up_to(gap), filter) && !hitscan.blocks(ray.up_to(gap - 0.1), filter)
        );
        let segment = Segment3d::new(start, start + Vec3::X * gap * 2.0);
        assert_eq!(hitscan.cast_ray(segment, filter).unwrap().t, 0.5);
        let mut seen = Vec::new();
        hitscan.for_each_hit(ray.up_to(gap), filter, |hit| seen.push(hit.entity));
        assert_eq!(seen, [entity]);

        let sweep = Sweep::sphere(ray.into_ray(), 0.5);
        assert_eq!(named(hitscan.cast_sweep(sweep, filter)), expected);
        assert_eq!(named(hitscan.sweep_hits(sweep, filter).first().copied()), expected);
        assert!(hitscan.blocks_sweep(sweep, filter));

        let (ball, apart) =
            (hitscan::Sphere::new(start, gap + 0.25), hitscan::Sphere::new(start, 0.5));
        assert!(hitscan.overlaps(ball, filter) && !hitscan.overlaps(apart, filter));
        assert_eq!(named(hitscan.deepest_overlap(ball, filter)), expected);
        assert_eq!(named(hitscan.overlap_hits(ball, filter).pop()), expected);
        let [(touched, manifold)] = hitscan.manifolds(ball, 0.0, filter)[..] else { panic!() };
        assert_eq!((touched, manifold.points()[0].depth), (entity, 0.25));

        assert_eq!(named(hitscan.closest_point(start, 99.0, filter)), expected);
        assert_eq!(hitscan.closest_to(apart, 99.0, filter).unwrap().t, gap - 0.5);
        let inside = Vec3::X * (face + 0.5);
        assert_eq!(hitscan.contains_point(Vec3::ZERO, filter), entity == near);
        assert_eq!(hitscan.signed_distance(inside, 9.0, filter), Some(-0.5));
        assert_eq!(hitscan.winding_number(inside, filter), 1.0);

        let moved = hitscan.move_and_slide(&Character::sphere(0.5), start, Vec3::X * 30.0, filter);
        assert_near(moved.unwrap().position[0], face - 0.5, 0.01);
    }

    assert_eq!(hitscan.cast_ray(ray, &ANY.with_sensors()).unwrap().point.x, -4.0);
    assert_eq!(hitscan.cast_ray(ray, &ANY.with_sensors().layers(!RED)).unwrap().entity, near);
    assert_eq!(hitscan.cast_ray(ray, &ANY.layers(Layers::NONE)), None);
    let [a, b] = [near, far].map(|it| hitscan.body(it).unwrap());
    assert_eq!(hitscan::body::distance(&a, &b, 99.0), Some(8.0));
}

#[test]
fn a_list_holds_every_hit_however_many() {
    let mut game = Game::new();
    let balls: Vec<_> =
        (0..100).map(|y| game.spawn((Collider::sphere(0.25), at(0.0, -y as f32, 0.0)))).collect();
    game.update();
    let hits = game.hitscan().sweep_hits(Sweep::sphere(down(0.0, 0.0).into_ray(), 0.1), &ANY);
    assert!(hits.iter().map(|hit| hit.entity).eq(balls));
}

#[test]
fn there_is_room_to_stand_up_only_beside_a_low_roof() {
    let mut game = Game::new();
    game.spawn(Collider::half_space(Dir3::Y));
    game.spawn((Collider::cuboid(2.0, 1.0, 2.0), at(0.0, 1.7, 0.0)));
    game.update();
    let [low, tall] =
        [0.1, 0.5].map(|y| Character::capsule(Vec3::Y * y, 0.4).walking(Walk::new(Vec3::Y)));
    let mut stand =
        |x| game.hitscan().change_shape(&low, &tall, Vec3::new(x, 0.51, 0.0), &ANY).unwrap();
    assert_eq!(stand(0.0), None);
    assert_near(stand(5.0).map(|it| it.y), 0.91, 0.01);
}

#[test]
fn a_shot_through_the_step_meets_what_crosses_its_path() {
    let mut game = Game::new();
    let ship = game.spawn((Collider::cuboid(2.0, 2.0, 2.0), Kinematic, at(0.0, -10.0, 0.0)));
    game.update();
    game.transform(ship).translation.y = 10.0;
    game.world_mut().run_schedule(FixedPostUpdate);

    let (hitscan, shot) =
        (game.hitscan(), Segment3d::new(vec3(-10.0, 0.5, 0.0), vec3(10.0, 0.5, 0.0)));
    assert!(!hitscan.blocks(shot, &ANY));
    assert_near(hitscan.cast_ray(shot, &ANY.at_time(0.5)).map(|hit| hit.t), 0.45, 1e-6);
    let hit = hitscan.cast_through_step(Sweep::sphere(shot.into_ray(), 0.0), &ANY);
    assert_near(hit.filter(|hit| hit.entity == ship).map(|hit| hit.t), 0.475, 1e-6);
}

//! The character controller, over many steps.

use crate::game::*;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_hitscan::prelude::*;

/// Moves an entity at a velocity, and turns it about Y at a rate.
#[derive(Component)]
struct Drift(Vec3, f32);

fn drift(mut drifters: Query<(&mut Transform, &Drift)>, time: Res<Time>) {
    for (mut transform, Drift(velocity, spin)) in &mut drifters {
        transform.translation += velocity * time.delta_secs();
        transform.rotate_y(spin * time.delta_secs());
    }
}

fn with_floor() -> Game {
    let mut game = Game::with(|app| _ = app.add_systems(FixedUpdate, drift));
    game.spawn(Collider::half_space(Dir3::Y));
    game
}

/// One who stands with their feet at a point.
fn person(x: f32, y: f32, z: f32) -> impl Bundle {
    (CharacterController::default(), at(x, y + 0.905, z))
}

fn controller(game: &mut Game, entity: Entity) -> Mut<'_, CharacterController> {
    game.world_mut().get_mut(entity).unwrap()
}

/// Walks along X for a second.
fn walk(game: &mut Game, entity: Entity, speed: f32) {
    for _ in 0..STEPS_A_SECOND {
        controller(game, entity).velocity.x = speed;
        game.update();
    }
}

#[test]
fn it_lands_climbs_a_step_and_stops_at_a_wall_near_or_far_from_the_origin() {
    for x in [0.0, 10_000.0] {
        let mut game = with_floor();
        let step = game.spawn((Collider::cuboid(8.0, 0.5, 8.0), at(x + 6.0, 0.0, 0.0)));
        let wall = game.spawn((Collider::cuboid(1.0, 9.0, 9.0), at(x + 5.5, 0.0, 0.0)));
        let player = game.spawn(person(x, 2.0, 0.0));
        game.run(STEPS_A_SECOND);
        assert_near(game.position(player).y, 0.9, 0.01);
        // Each step of this is under half of what an `f32` can tell apart out there.
        walk(&mut game, player, 0.02);
        assert_near(game.position(player).x, x + 0.02, 0.002);
        walk(&mut game, player, 8.0);
        assert!(game.position(player).abs_diff_eq(vec3(x + 4.6, 1.15, 0.0), 0.01));

        let state = game.get::<CharacterState>(player);
        assert_eq!(state.ground.map(|hit| hit.entity), Some(step));
        let bump = state.collisions.iter().find(|it| it.hit.entity == wall).unwrap();
        assert_near(bump.push.x, 8.0, 0.01);
    }
}

#[test]
fn a_jump_is_as_high_as_gravity_allows_and_a_teleport_passes_walls() {
    let mut game = with_floor();
    game.spawn((Collider::cuboid(1.0, 9.0, 9.0), at(5.0, 0.0, 0.0)));
    let player = game.spawn(person(0.0, 0.0, 0.0));
    game.run(5);
    controller(&mut game, player).velocity.y = 5.0;
    let mut highest = 0.0f32;
    for _ in 0..2 * STEPS_A_SECOND {
        game.update();
        highest = highest.max(game.position(player).y - 0.9);
    }
    assert_near(highest, 25.0 / (2.0 * 9.81), 0.05);
    assert!(game.get::<CharacterState>(player).is_grounded());

    game.transform(player).translation.x = 10.0;
    game.update();
    assert_near(game.position(player).x, 10.0, 1e-4);
    assert_eq!(game.top(10.0, 0.0).unwrap().entity, player);
}

#[test]
fn a_platform_carries_it_at_any_frame_rate_and_a_jump_keeps_its_speed() {
    for steps_a_frame in [[1, 1], [0, 1], [4, 0]] {
        let mut game = with_floor();
        let lift =
            game.spawn((Kinematic, at(0.0, 5.0, 0.0), children![Collider::cuboid(4.0, 1.0, 4.0)]));
        let player = game.spawn(person(0.0, 5.5, 0.0));
        game.run(5);
        game.entity(lift).insert(Drift(vec3(3.0, -1.0, 0.0), 0.0));
        for steps in steps_a_frame.repeat(20) {
            game.insert_resource(TimeUpdateStrategy::FixedTimesteps(steps));
            game.update();
            assert!((game.position(player) - game.position(lift)).abs_diff_eq(Vec3::Y * 1.4, 0.01));
        }
        assert!(game.position(player).x > 0.9);
        assert!(
            game.get::<CharacterState>(player)
                .ground_velocity
                .abs_diff_eq(vec3(3.0, -1.0, 0.0), 0.01)
        );

        game.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        controller(&mut game, player).velocity.y = 5.0;
        game.run(20);
        assert!(!game.get::<CharacterState>(player).is_grounded());
        assert_near(game.position(player).x, game.position(lift).x, 0.01);
    }
}

#[test]
fn a_platform_that_moves_between_steps_carries_it_only_if_it_is_kinematic() {
    let mut game = Game::with(|app| _ = app.add_systems(Update, drift));
    let deck = |z| (Collider::cuboid(9.0, 1.0, 4.0), at(0.0, -0.5, z));
    let decks = [game.spawn((deck(0.0), Kinematic)), game.spawn(deck(10.0))];
    let riders = [0.0, 10.0].map(|z| game.spawn(person(0.0, 0.0, z)));
    game.run(5);
    decks.into_iter().for_each(|it| _ = game.entity(it).insert(Drift(Vec3::X * 2.0, 0.0)));
    game.run(STEPS_A_SECOND);
    decks.into_iter().for_each(|it| _ = game.entity(it).remove::<Drift>());
    game.run(5);
    assert_near(game.position(riders[0]).x, 2.0, 0.01);
    assert_near(game.position(riders[1]).x, 0.0, 0.01);
}

#[test]
fn a_turntable_takes_it_round_and_turns_it() {
    let mut game = with_floor();
    let table = game.spawn((
        Collider::cuboid(1.0, 1.0, 1.0),
        Kinematic,
        at(0.0, 0.0, 0.0).with_scale(vec3(8.0, 1.0, 8.0)),
    ));
    let player = game.spawn(person(2.0, 0.5, 0.0));
    game.run(5);
    game.entity(table).insert(Drift(Vec3::ZERO, std::f32::consts::FRAC_PI_2));
    game.run(STEPS_A_SECOND);
    assert!(game.position(player).abs_diff_eq(vec3(0.0, 1.4, -2.0), 0.01));
    assert!(game.transform(player).forward().abs_diff_eq(Vec3::NEG_X, 0.01));
}

#[test]
fn a_press_is_reported_as_crushing_it() {
    let mut game = with_floor();
    let press = game.spawn((
        Collider::cuboid(9.0, 1.0, 9.0),
        Kinematic,
        at(0.0, 2.5, 0.0),
        Drift(Vec3::NEG_Y, 0.0),
    ));
    let player = game.spawn(person(0.0, 0.0, 0.0));
    game.run(STEPS_A_SECOND / 2);
    assert_eq!(game.get::<CharacterState>(player).crushed.map(|hit| hit.entity), Some(press));
}

#[test]
fn other_characters_block_it_but_not_its_own_parts_sensors_or_other_layers() {
    const GLASS: Layers = Layers::layer(1);
    let mut game = with_floor();
    let player = game.spawn(person(0.0, 0.0, 0.0));
    let head = game.spawn((Collider::sphere(0.5), at(0.2, 0.8, 0.0), ChildOf(player)));
    game.spawn((Collider::cuboid(0.1, 9.0, 9.0), at(1.0, 0.0, 0.0), GLASS));
    game.spawn((Collider::cuboid(0.1, 9.0, 9.0), at(2.0, 0.0, 0.0), Sensor::default()));
    let other = game.spawn(person(4.0, 0.0, 0.0));
    controller(&mut game, player).blocked_by = !GLASS;
    walk(&mut game, player, 5.0);
    assert_near(game.position(player).x, 3.2, 0.02);
    assert_near(game.position(other).x, 4.0, 0.001);
    assert_eq!(game.top(3.4, 0.0).unwrap().entity, head);
    assert_near(
        game.hitscan().cast_ray(down(3.4, 0.0), &ANY.excluding(&[player])).unwrap().point.y,
        0.0,
        1e-4,
    );
}

#[test]
fn its_shape_and_place_come_through_its_parent() {
    let mut game = with_floor();
    let parent = game.spawn(
        at(5.0, 5.0, 0.0).with_scale(Vec3::splat(2.0)).with_rotation(Quat::from_rotation_y(1.0)),
    );
    let cube = game.spawn((
        CharacterController::default(),
        Collider::cuboid(1.0, 1.0, 1.0),
        ChildOf(parent),
    ));
    let drone =
        game.spawn((CharacterController::flying(), Collider::sphere(0.5), at(-9.0, 5.0, 0.0)));
    game.run(STEPS_A_SECOND);
    walk(&mut game, cube, 2.0);
    assert!(game.position(cube).abs_diff_eq(vec3(7.0, 1.0, 0.0), 0.01));
    assert_eq!(game.position(drone), vec3(-9.0, 5.0, 0.0));
}

#[test]
fn one_that_cannot_move_is_warned_of_once_and_stops_no_other() {
    let mut game = with_floor();
    let wild = game.spawn((Name::new("wild"), person(0.0, 0.0, 5.0)));
    game.spawn((
        Name::new("egg"),
        CharacterController::default(),
        at(0.0, 5.0, 9.0).with_scale(vec3(1.0, 2.0, 1.0)),
    ));
    let player = game.spawn(person(0.0, 0.0, 0.0));
    controller(&mut game, wild).velocity.x = f32::NAN;
    walk(&mut game, player, 1.0);
    assert_near(game.position(player).x, 1.0, 0.001);
    assert_warned_once("\"wild\"", "NaN");
    assert_warned_once("\"egg\"", "evenly scaled");
}

#[test]
fn a_step_that_takes_no_time_leaves_its_velocity() {
    let mut game = with_floor();
    let player = game.spawn(person(0.0, 0.0, 0.0));
    controller(&mut game, player).velocity = Vec3::X;
    game.insert_resource(Time::<()>::default());
    game.world_mut().run_schedule(FixedPostUpdate);
    assert_eq!(controller(&mut game, player).velocity, Vec3::X);
}

#[test]
fn it_can_be_held_until_the_level_is_ready() {
    let is_ready = |level: Single<Entity, With<Mesh3d>>, it: Hitscan| it.is_ready(*level);
    let mut game = Game::new();
    game.configure_sets(FixedPostUpdate, HitscanSystems::Characters.run_if(is_ready));
    let mesh = game.meshes().reserve_handle();
    let level = game.spawn((Mesh3d(mesh.clone()), Collider::Meshes));
    let player = game.spawn(person(0.0, 1.0, 0.0));
    game.run(STEPS_A_SECOND);
    game.meshes().insert(&mesh, Plane3d::default().into()).unwrap();
    game.until(|game| game.get::<CharacterState>(player).is_grounded());
    assert_eq!(game.get::<CharacterState>(player).ground.unwrap().owner, level);
}

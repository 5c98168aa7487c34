//! The scene follows the entities.

use crate::game::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_hitscan::prelude::*;
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2};

#[test]
fn plain_shapes_need_no_assets_and_are_there_in_the_first_update() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, HitscanPlugin))
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn((Collider::half_space(Dir3::Y), at(0.0, -1.0, 0.0)));
            commands.spawn((Collider::sphere(2.0), at(10.0, 0.0, 0.0)));
            commands.spawn((Collider::capsule(1.0, 4.0), at(20.0, 0.0, 0.0)));
            commands.spawn((Collider::cuboid(1.0, 8.0, 1.0), at(30.0, 0.0, 0.0)));
        })
        .add_systems(Update, |hitscan: Hitscan, mut exit: MessageWriter<AppExit>| {
            let tops = [0.0, 10.0, 20.0, 30.0].map(|x| hitscan.cast_ray(down(x, 0.0), &ANY));
            assert_eq!(tops.map(|hit| hit.unwrap().point.y), [-1.0, 2.0, 3.0, 4.0]);
            exit.write(AppExit::Success);
        })
        .update();
    assert!(app.should_exit().is_some());
}

#[test]
fn a_collider_follows_its_component() {
    let mut game = Game::new();
    let ball = game.spawn(Collider::sphere(1.0));
    game.update();
    *game.entity(ball).get_mut::<Collider>().unwrap() = Collider::cuboid(1.0, 6.0, 1.0);
    game.update();
    assert_eq!(game.height(0.0, 0.0), Some(3.0));

    let plate = hitscan::Mesh::from_soup(&[[[-1.0, 7.0, -1.0], [0.0, 7.0, 1.0], [1.0, 7.0, -1.0]]]);
    game.entity(ball).remove::<Collider>().insert(Collider::custom(plate.unwrap()));
    game.update();
    assert_eq!(game.height(0.0, 0.0), Some(7.0));

    game.entity(ball).remove::<Collider>();
    game.update();
    assert!(game.hitscan().scene().is_empty());
}

#[test]
fn uneven_scale_and_shear_go_into_convex_shapes() {
    let mut game = Game::new();
    let tall = Vec3::new(1.0, 3.0, 2.0);
    let slab = game.spawn((Collider::cuboid(2.0, 2.0, 2.0), at(0.0, 0.0, 0.0).with_scale(tall)));
    game.spawn((Collider::sphere(1.0), at(10.0, 0.0, 0.0).with_scale(tall)));
    game.spawn((Collider::capsule(1.0, 2.0), at(20.0, 0.0, 0.0).with_scale(-tall)));
    let parent = game.spawn(at(30.0, 0.0, 0.0).with_scale(tall));
    let turned = Transform::from_rotation(Quat::from_rotation_z(FRAC_PI_4));
    game.spawn((Collider::cuboid(2.0, 2.0, 2.0), turned, ChildOf(parent)));
    let slope = Collider::half_space(Dir3::from_xyz(1.0, 1.0, 0.0).unwrap());
    game.spawn((slope, at(-10.0, 0.0, 0.0).with_scale(tall)));
    game.update();

    assert_near(game.height(0.9, 1.9), 3.0, 1e-4);
    assert_near(game.height(20.0, 0.0), 6.0, 1e-4);
    assert_near(game.height(30.5, 0.0), 3.0 * (SQRT_2 - 0.5), 1e-4);
    assert_near(game.height(-12.0, 0.0), 6.0, 1e-4);
    for step in 0..50 {
        let on_ball = (game.top(10.0 + step as f32 * 0.015, step as f32 * 0.02).unwrap().point
            - Vec3::X * 10.0)
            / tall;
        assert!((0.98..1.0001).contains(&on_ball.length()), "{on_ball}");
    }

    game.transform(slab).rotate_x(FRAC_PI_2);
    game.update();
    assert_near(game.height(0.0, 2.9), 2.0, 1e-4);
    game.transform(slab).scale = Vec3::splat(5.0);
    game.update();
    assert_near(game.height(0.0, 4.9), 5.0, 1e-4);
}

#[test]
fn a_bad_shape_or_transform_warns_once_and_can_be_corrected() {
    let mut game = Game::new();
    game.spawn((Name::new("hollow"), Collider::sphere(-1.0)));
    let solids = hitscan::SolidSet::build(&[hitscan::Sphere::new(Vec3::ZERO, 1.0).into()]).unwrap();
    game.spawn((
        Name::new("squashed"),
        Collider::custom(solids),
        Transform::from_scale(vec3(1.0, 2.0, 1.0)),
    ));
    let flat = game.spawn((Name::new("flattened"), Collider::sphere(1.0)));
    let lost = game.spawn((Name::new("lost"), Collider::sphere(1.0), Kinematic));
    game.update();
    for _ in 0..3 {
        game.transform(flat).scale.y = 0.0;
        game.transform(lost).translation.x = f32::NAN;
        game.update();
    }
    assert!(game.hitscan().scene().is_empty());
    assert_warned_once("hollow", "negative");
    assert_warned_once("squashed", "unevenly");
    assert_warned_once("flattened", "is a scale zero?");
    assert_warned_once("\"lost\"", "NaN");

    game.transform(flat).scale.y = 1.0;
    game.update();
    assert_eq!(game.height(0.0, 0.0), Some(1.0));
}

#[test]
fn a_collider_whose_parents_form_a_loop_warns_and_returns_when_it_is_cut() {
    let mut game = Game::new();
    let parent = game.spawn(Transform::default());
    let child = game.spawn((Name::new("looped"), Collider::sphere(1.0), ChildOf(parent)));
    let bare = game.spawn(Transform::default());
    let bare_child = game.spawn((Transform::default(), ChildOf(bare)));
    game.update();
    game.entity(parent).insert(ChildOf(child));
    game.entity(bare).insert(ChildOf(bare_child));
    game.update();
    game.update();
    assert!(game.hitscan().scene().is_empty());
    assert_warned_once("looped", "ancestors loop");

    game.entity(parent).remove::<ChildOf>();
    game.update();
    assert_eq!(game.height(0.0, 0.0), Some(1.0));
}

#[test]
fn a_games_own_disabling_component_takes_a_collider_out() {
    #[derive(Component)]
    struct Pooled;

    let mut game = Game::with(|app| app.world_mut().register_disabling_component::<Pooled>());
    let mesh = game.meshes().add(Cuboid::from_length(2.0));
    let model = game.spawn((Collider::Meshes, children![Mesh3d(mesh)]));
    game.until_ready(model);
    game.entity(model).insert(Pooled);
    game.update();
    assert_eq!(game.height(0.0, 0.0), None);
    game.entity(model).remove::<Pooled>();
    game.update();
    assert_eq!(game.height(0.0, 0.0), Some(1.0));
}

/// Frames of no, one and several fixed steps, each after random changes to a forest of balls.
#[test]
fn the_scene_holds_just_the_enabled_colliders_after_any_changes() {
    let (mut game, mut balls, mut seed) = (Game::new(), Vec::<Entity>::new(), 1u64);
    let mut random = |below: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % below
    };
    let mut checked = 0;
    for _ in 0..150 {
        for _ in 0..4 {
            balls.retain(|&ball| game.world().get_entity(ball).is_ok());
            let place = Transform::from_translation([0; 3].map(|_| random(40) as f32).into())
                .with_rotation(Quat::from_rotation_y(random(7) as f32))
                .with_scale(Vec3::splat([0.5, 1.0, 2.0][random(3)]));
            if balls.len() < 12 {
                balls.push(game.spawn((Collider::sphere(1.0), place)));
            }
            // A parent is older than its child, so there is no cycle.
            let index = random(balls.len());
            let mut ball = game.entity(balls[index]);
            match random(9) {
                0 => ball.despawn(),
                1 | 2 if index > 0 => _ = ball.insert(ChildOf(balls[random(index)])),
                3 => _ = ball.remove::<ChildOf>(),
                4 => _ = ball.insert(Kinematic),
                5 => _ = ball.insert(Layers::layer(random(2) as u32)),
                6 => _ = ball.remove::<(Layers, Kinematic)>(),
                _ => _ = ball.insert(place),
            }
        }
        let roots = balls
            .iter()
            .filter(|&&it| game.world().get_entity(it).is_ok_and(|it| !it.contains::<ChildOf>()));
        let disabled = roots.copied().nth(random(12));
        disabled.map(|root| game.entity(root).insert_recursive::<Children>(Disabled).id());
        game.insert_resource(TimeUpdateStrategy::FixedTimesteps(random(3) as u32));
        game.update();

        let mut query =
            game.world_mut().query_filtered::<(Entity, &GlobalTransform), With<Collider>>();
        let enabled: Vec<_> = query.iter(game.world()).map(|(ball, at)| (ball, *at)).collect();
        assert_eq!(game.hitscan().scene().len(), enabled.len());
        for (ball, global) in enabled {
            let parent = |&it: &Entity| game.world().get::<ChildOf>(it).map(ChildOf::parent);
            let mut lineage = std::iter::successors(Some(ball), parent);
            let layers =
                lineage.find_map(|it| game.world().get(it).copied()).unwrap_or(Layers::DEFAULT);
            let (is_it, above) = (|it| it == ball, global.translation() + Vec3::Y * 1000.0);
            let find = |game: &mut Game, layers| {
                game.hitscan().closest_point(above, 2000.0, &ANY.layers(layers).matching(&is_it))
            };
            assert_near(find(&mut game, layers).map(|hit| hit.t), 1000.0 - global.scale().y, 0.01);
            assert_eq!(find(&mut game, !layers), None);
            checked += 1;
        }
        disabled.map(|root| game.entity(root).remove_recursive::<Children, Disabled>().id());
    }
    assert!(checked > 500);
}

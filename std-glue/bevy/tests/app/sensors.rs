//! Trigger events.

use crate::game::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_hitscan::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Heard {
    Entered(Entity, Entity),
    Exited(Entity, Entity),
}
use Heard::{Entered, Exited};

#[derive(Resource, Default)]
struct Observed(Vec<Heard>);

fn game() -> Game {
    Game::with(|app| {
        app.init_resource::<Observed>()
            .add_observer(|on: On<SensorEntered>, mut all: ResMut<Observed>| {
                all.0.push(Entered(on.sensor, on.other))
            })
            .add_observer(|on: On<SensorExited>, mut all: ResMut<Observed>| {
                all.0.push(Exited(on.sensor, on.other))
            });
    })
}

/// The events of some frames, which observers and readers of messages must both get.
fn events(game: &mut Game, frames: usize) -> Vec<Heard> {
    let mut messages = Vec::new();
    for _ in 0..frames {
        game.update();
        let world = game.world_mut();
        messages.extend(
            world
                .resource_mut::<Messages<SensorExited>>()
                .drain()
                .map(|it| Exited(it.sensor, it.other)),
        );
        messages.extend(
            world
                .resource_mut::<Messages<SensorEntered>>()
                .drain()
                .map(|it| Entered(it.sensor, it.other)),
        );
    }
    assert_eq!(std::mem::take(&mut game.world_mut().resource_mut::<Observed>().0), messages);
    messages
}

#[test]
fn a_character_enters_and_leaves_in_the_step_that_takes_it_there() {
    let mut game = game();
    let zone = game.spawn((Collider::cuboid(2.0, 2.0, 2.0), Sensor::default(), at(3.0, 0.0, 0.0)));
    let controller =
        CharacterController { velocity: Vec3::X * 64.0, ..CharacterController::flying() };
    let drone = game.spawn((controller, Collider::sphere(0.25)));
    let aura = game.spawn((Collider::sphere(0.5), Sensor::default(), ChildOf(drone)));
    let coin = game.spawn((Collider::sphere(0.1), at(7.0, 0.5, 0.0)));
    assert_eq!(events(&mut game, 1), []);
    assert_eq!(events(&mut game, 1), [Entered(zone, drone)]);
    assert!(game.hitscan().inside(zone).eq([drone]));
    assert_eq!(events(&mut game, 2), []);
    assert_eq!(events(&mut game, 1), [Exited(zone, drone)]);
    assert_eq!(events(&mut game, 2), [Entered(aura, coin)]);
}

#[test]
fn whatever_ends_a_contact_is_reported() {
    const GHOSTS: Layers = Layers::layer(2);
    let endings: [fn(&mut Game, Entity, Entity); 7] = [
        |game, _, ball| game.entity(ball).despawn(),
        |game, zone, _| game.entity(zone).despawn(),
        |game, _, ball| _ = game.entity(ball).insert(Disabled),
        |game, _, ball| _ = game.entity(ball).insert(GHOSTS),
        |game, zone, _| _ = game.entity(zone).insert(Layers::NONE),
        |game, zone, _| _ = game.entity(zone).remove::<Sensor>(),
        |game, zone, _| game.entity(zone).get_mut::<Sensor>().unwrap().detects = GHOSTS,
    ];
    let mut game = game();
    for (place, end) in endings.into_iter().enumerate() {
        let place = at(place as f32 * 10.0, 0.0, 0.0);
        let zone = game.spawn((Collider::sphere(2.0), Sensor { detects: !GHOSTS }, place));
        let ball = game.spawn((Collider::sphere(1.0), place));
        assert_eq!(events(&mut game, 2), [Entered(zone, ball)]);
        end(&mut game, zone, ball);
        assert_eq!(events(&mut game, 2), [Exited(zone, ball)]);
    }
}

#[test]
fn a_model_enters_once_and_stays_while_its_meshes_are_built_again() {
    let mut game = game();
    let mesh = game.meshes().add(Cuboid::from_length(1.0));
    let zone = game.spawn((Collider::sphere(9.0), Sensor::default()));
    let model =
        game.spawn((Collider::Meshes, children![Mesh3d(mesh.clone()), Mesh3d(mesh.clone())]));
    game.until_ready(model);
    assert_eq!(events(&mut game, 1), [Entered(zone, model)]);
    game.meshes().insert(&mesh, Cuboid::from_length(4.0).into()).unwrap();
    game.until(|game| game.height(0.0, 0.0) == Some(2.0));
    assert_eq!(events(&mut game, 2), []);
}

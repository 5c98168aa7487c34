//! The picking backend, given a pointer's ray.

use crate::game::*;
use bevy::camera::visibility::RenderLayers;
use bevy::picking::backend::PointerHits;
use bevy::picking::backend::ray::{RayId, RayMap};
use bevy::picking::pointer::PointerId;
use bevy::prelude::*;
use bevy_hitscan::prelude::*;

#[test]
fn a_pointer_picks_what_is_shown_down_to_the_first_that_blocks() {
    let mut game = Game::with(|app| {
        app.add_plugins(HitscanPickingPlugin)
            .init_resource::<RayMap>()
            .add_message::<PointerHits>();
    });
    let camera = game.spawn(Camera { order: 3, ..default() });
    let id = RayId::new(camera, PointerId::Mouse);
    game.world_mut().resource_mut::<RayMap>().map.insert(id, down(0.0, 0.0));

    let ball = |y| (Collider::sphere(1.0), at(0.0, y, 0.0));
    // The camera is inside the first.
    game.spawn(ball(100.0));
    game.spawn((ball(90.0), InheritedVisibility::HIDDEN));
    game.spawn((ball(80.0), RenderLayers::layer(1)));
    game.spawn((ball(70.0), Sensor::default()));
    let mesh = game.meshes().add(Cuboid::from_length(2.0));
    let model = game.spawn((
        Collider::Meshes,
        Pickable::IGNORE,
        at(0.0, 60.0, 0.0),
        children![Mesh3d(mesh)],
    ));
    let pane = game.spawn((ball(50.0), Pickable { should_block_lower: false, is_hoverable: true }));
    let rock = game.spawn((ball(40.0), InheritedVisibility::VISIBLE));
    let button = game.spawn((ball(30.0), Pickable::default(), Layers::layer(1)));
    game.until_ready(model);

    let mut picks = |layers, require_pickable| {
        game.insert_resource(HitscanPickingSettings { layers, require_pickable });
        game.update();
        let hits = game.world_mut().resource_mut::<Messages<PointerHits>>().drain().last().unwrap();
        assert_eq!((hits.pointer, hits.order), (PointerId::Mouse, 3.0));
        for (_, hit) in &hits.picks {
            assert_eq!((hit.camera, hit.normal), (camera, Some(Vec3::Y)));
            assert_eq!(hit.position, Some(Vec3::Y * (100.0 - hit.depth)));
        }
        hits.picks.iter().map(|(entity, hit)| (*entity, hit.depth)).collect::<Vec<_>>()
    };
    assert_eq!(picks(Layers::ALL, false), [(pane, 49.0), (rock, 59.0)]);
    assert_eq!(picks(Layers::ALL, true), [(pane, 49.0), (button, 69.0)]);
    assert_eq!(picks(Layers::layer(1), false), [(button, 69.0)]);
}

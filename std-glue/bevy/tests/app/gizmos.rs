//! The lines that show the colliders.

use crate::game::*;
use bevy::prelude::*;
use bevy_gizmos::config::GizmoConfigStore;
use bevy_gizmos::{GizmoAsset, GizmoPlugin};
use bevy_hitscan::prelude::*;

fn drawn(game: &Game) -> Vec<Vec3> {
    let buffers =
        game.world().resource::<Assets<GizmoAsset>>().iter().map(|(_, it)| it.buffer().buffer());
    let points = buffers.flat_map(|it| it.list_positions.iter().chain(it.strip_positions));
    // A NaN ends a strip.
    points.copied().filter(|point| !point.is_nan()).collect()
}

#[test]
fn every_line_ends_on_its_colliders_surface() {
    let mut game = Game::with(|app| _ = app.add_plugins((GizmoPlugin, HitscanGizmosPlugin)));
    let mesh = game.meshes().add(Tetrahedron::default());
    let place =
        at(1.0, 2.0, 3.0).with_rotation(Quat::from_rotation_x(1.0)).with_scale(Vec3::splat(2.0));
    let entity = game.spawn(place);
    for collider in [
        Collider::sphere(1.0),
        Collider::capsule(1.0, 2.0),
        Collider::cuboid(1.0, 2.0, 3.0),
        Collider::half_space(Dir3::Y),
        Collider::Mesh(mesh.clone()),
        Collider::Hull(mesh),
    ] {
        game.entity(entity).insert(collider);
        game.until_ready(entity);
        let points = drawn(&game);
        assert!(points.len() >= 12);
        for point in points {
            assert_near(game.hitscan().signed_distance(point, 9.0, &ANY), 0.0, 1e-4);
        }
    }
    game.world_mut().resource_mut::<GizmoConfigStore>().config_mut::<ColliderGizmos>().0.enabled =
        false;
    game.run(2);
    assert_eq!(drawn(&game), []);
}

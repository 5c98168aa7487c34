//! A small game: `cargo run --release --example playground --features playground [FILE.glb]`.
//!
//! W and S walk, A and D turn, Space jumps, F shoots and G shows the colliders. A click removes a red
//! target too. A glTF file, if one is named, is added to the level.
//!
//! Only this file needs the renderer.

mod level;
mod player;

use bevy::asset::UnapprovedPathMode;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_hitscan::prelude::*;
use level::Paint;
use player::Player;

fn main() -> AppExit {
    // The file that is named may be anywhere.
    let assets = AssetPlugin { unapproved_path_mode: UnapprovedPathMode::Allow, ..default() };
    App::new()
        .add_plugins((
            DefaultPlugins.set(assets),
            HitscanPlugin,
            HitscanPickingPlugin,
            HitscanGizmosPlugin,
        ))
        .add_plugins((level::plugin, player::plugin))
        .insert_gizmo_config(ColliderGizmos::default(), GizmoConfig { enabled: false, ..default() })
        .add_systems(Startup, (spawn_view, spawn_file))
        .add_systems(Update, (paint, follow_player, toggle_gizmos))
        .run()
}

fn spawn_view(mut commands: Commands) {
    commands.spawn((Camera3d::default(), Tonemapping::None));
    let sun = DirectionalLight { illuminance: 3000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::default().looking_to(vec3(-1.0, -3.0, -2.0), Vec3::Y)));
}

fn spawn_file(mut commands: Commands, server: Res<AssetServer>) -> Result {
    if let Some(path) = std::env::args_os().nth(1) {
        let scene = server.load(GltfAssetLabel::Scene(0).from_asset(std::path::absolute(path)?));
        commands.spawn((WorldAssetRoot(scene), Collider::Meshes));
    }
    Ok(())
}

fn paint(
    painted: Query<(Entity, &Paint), Changed<Paint>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    for (entity, paint) in &painted {
        commands.entity(entity).try_insert(MeshMaterial3d(materials.add(paint.0)));
    }
}

fn follow_player(
    player: Single<(&Transform, &CharacterState), With<Player>>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Player>)>,
    time: Res<Time<Fixed>>,
) {
    let (transform, state) = *player;
    let center = transform.translation - state.motion * (1.0 - time.overstep_fraction());
    let eye = center + transform.back() * 10.0 + Vec3::Y * 5.0;
    **camera = Transform::from_translation(eye).looking_at(center + Vec3::Y, Vec3::Y);
}

fn toggle_gizmos(keys: Res<ButtonInput<KeyCode>>, mut store: ResMut<GizmoConfigStore>) {
    store.config_mut::<ColliderGizmos>().0.enabled ^= keys.just_pressed(KeyCode::KeyG);
}

//! A player who walks, jumps and shoots.

use super::level::{PLAYERS, Paint, Target};
use bevy::prelude::*;
use bevy_hitscan::prelude::*;

const START: Transform = Transform::from_xyz(0.0, 1.0, 6.0);

#[derive(Component)]
pub struct Player;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(FixedUpdate, walk).add_systems(Update, shoot);
}

fn spawn(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>) {
    let body = (Mesh3d(meshes.add(Capsule3d::new(0.4, 1.0))), Paint(Color::srgb(0.2, 0.4, 0.9)));
    let gun = (Mesh3d(meshes.add(Cuboid::new(0.15, 0.15, 0.9))), Paint(Color::WHITE));
    let gun = (gun, Transform::from_xyz(0.45, 0.1, -0.3));
    commands.spawn((Player, CharacterController::default(), PLAYERS, START, body, children![gun]));
}

fn walk(
    player: Single<(&mut CharacterController, &CharacterState, &mut Transform), With<Player>>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let (mut controller, state, mut transform) = player.into_inner();
    let axis = |more, less| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    transform.rotate_y(axis(KeyCode::KeyA, KeyCode::KeyD) * 2.5 * time.delta_secs());
    if state.is_grounded() {
        let jump = if keys.pressed(KeyCode::Space) { Vec3::Y * 5.0 } else { Vec3::ZERO };
        controller.velocity = transform.forward() * axis(KeyCode::KeyW, KeyCode::KeyS) * 5.0 + jump;
    }
    if transform.translation.y < -20.0 {
        (*transform, controller.velocity) = (START, Vec3::ZERO);
    }
}

fn shoot(
    player: Single<(Entity, &Transform), With<Player>>,
    targets: Query<(), With<Target>>,
    keys: Res<ButtonInput<KeyCode>>,
    hitscan: Hitscan,
    mut commands: Commands,
) {
    let (player, transform) = *player;
    let shot = Ray3d::new(transform.translation, transform.forward());
    if keys.just_pressed(KeyCode::KeyF)
        && let Some(hit) = hitscan.cast_ray(shot, &HitFilter::new().excluding(&[player]))
        && targets.contains(hit.entity)
    {
        commands.entity(hit.entity).despawn();
    }
}

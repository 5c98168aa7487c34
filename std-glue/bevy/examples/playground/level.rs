//! Stairs up to a pad that lights, a lift, a turntable, a ramp, a ring and some targets.

use bevy::prelude::*;
use bevy_hitscan::prelude::*;

pub const PLAYERS: Layers = Layers::layer(1);
pub const LIT: Color = Color::srgb(0.1, 0.9, 0.2);
const UNLIT: Color = Color::srgb(0.2, 0.3, 0.2);
const STONE: Color = Color::srgb(0.6, 0.6, 0.65);
const MACHINE: Color = Color::srgb(0.9, 0.55, 0.1);

/// The colour in which to draw an entity's mesh.
#[derive(Component)]
pub struct Paint(pub Color);

/// It can be shot, or clicked away.
#[derive(Component)]
pub struct Target;

#[derive(Component)]
struct Lift;

#[derive(Component)]
struct Turntable;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(FixedUpdate, run_machines);
}

fn spawn(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>) {
    let cube = meshes.add(Cuboid::default());
    let block = |center: Vec3, size: Vec3, color| {
        let transform = Transform::from_translation(center).with_scale(size);
        (Mesh3d(cube.clone()), Collider::cuboid(1.0, 1.0, 1.0), transform, Paint(color))
    };
    commands.spawn(block(
        vec3(0.0, -0.5, 0.0),
        vec3(40.0, 1.0, 40.0),
        Color::srgb(0.25, 0.3, 0.35),
    ));
    for step in 1..=8 {
        let (height, z) = (step as f32 * 0.25, -step as f32 * 0.5);
        commands.spawn(block(vec3(0.0, height / 2.0, z), vec3(3.0, height, 0.5), STONE));
    }
    commands.spawn(block(vec3(0.0, 1.0, -6.25), vec3(6.0, 2.0, 4.0), STONE));
    commands.spawn(block(vec3(0.0, 2.0, -8.5), vec3(6.0, 4.0, 0.5), STONE));
    let mut ramp = block(vec3(-5.8, 0.9, -6.25), vec3(6.0, 0.2, 3.0), STONE);
    ramp.2.rotate_z(0.34);
    commands.spawn(ramp);

    commands.spawn((block(vec3(4.6, 0.0, -6.25), vec3(3.0, 0.2, 3.0), MACHINE), Kinematic, Lift));
    commands.spawn((
        block(vec3(6.0, 0.1, 0.0), vec3(4.0, 0.2, 4.0), MACHINE),
        Kinematic,
        Turntable,
    ));

    commands
        .spawn((
            block(vec3(0.0, 2.0, -7.0), vec3(2.5, 0.2, 2.5), UNLIT),
            Sensor { detects: PLAYERS },
        ))
        .observe(|on: On<SensorEntered>, mut commands: Commands| {
            commands.entity(on.sensor).insert(Paint(LIT));
        })
        .observe(|on: On<SensorExited>, mut commands: Commands| {
            commands.entity(on.sensor).insert(Paint(UNLIT));
        });

    let ring = Mesh3d(meshes.add(Torus::new(1.2, 2.0)));
    commands.spawn((ring, Collider::Meshes, Transform::from_xyz(-6.0, 0.2, 0.0), Paint(STONE)));

    let ball = meshes.add(Sphere::new(0.4));
    for x in [-3.0, 0.0, 3.0] {
        let (transform, paint) =
            (Transform::from_xyz(x, 1.0, 2.0), Paint(Color::srgb(0.9, 0.1, 0.1)));
        commands
            .spawn((Target, Mesh3d(ball.clone()), Collider::sphere(0.4), transform, paint))
            .observe(|on: On<Pointer<Click>>, mut commands: Commands| {
                commands.entity(on.entity).despawn()
            });
    }
}

fn run_machines(
    mut lift: Single<&mut Transform, With<Lift>>,
    mut turntable: Single<&mut Transform, (With<Turntable>, Without<Lift>)>,
    time: Res<Time>,
) {
    lift.translation.y = 1.0 - ops::cos(time.elapsed_secs());
    turntable.rotation = Quat::from_rotation_y(time.elapsed_secs() / 2.0);
}

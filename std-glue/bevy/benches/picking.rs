//! Picking among 1,000 entities, beside Bevy's own mesh picking: `cargo bench`.
//!
//! Both answer the same rays in one world, where every entity is in view, and must pick the same entities.
//! `cast` is `MeshRayCast` against `Hitscan`, and `backend` is a run of each plugin's system for one pointer.
//! The scene has to be kept current, which `MeshRayCast` does not need, so that is timed too.

use bevy::camera::primitives::MeshAabb;
use bevy::ecs::system::SystemState;
use bevy::picking::backend::PointerHits;
use bevy::picking::backend::ray::{RayId, RayMap};
use bevy::picking::pointer::PointerId;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_hitscan::prelude::*;
use std::hint::black_box;
use std::time::Instant;

const SIDE: usize = 10;
const RAYS_A_SIDE: usize = 20;
const ROUNDS: usize = 5;

fn main() {
    let meshes: [Mesh; 3] = [
        Cuboid::default().into(),
        Torus::new(0.3, 0.7).into(),
        Sphere::new(0.7).mesh().ico(30).expect("it has few enough vertices"),
    ];
    println!("triangles  job                Bevy µs  hitscan µs   ratio");
    for mesh in meshes {
        let triangles = mesh.indices().map_or(0, |indices| indices.len() / 3);
        let row = |job: &str, [theirs, ours]: [f64; 2]| {
            println!("{triangles:9}  {job:16} {theirs:9.2} {ours:11.2} {:7.1}", theirs / ours);
        };
        let (mut app, entities) = grid(mesh);
        row("cast", casts(app.world_mut()));
        row("backend", backends(app.world_mut()));
        for moved in [0, 10, entities.len()] {
            let cost = upkeep(&mut app, &entities[..moved]);
            println!("{triangles:9}  upkeep, {moved:4} move {:21.2}", cost);
        }
    }
}

/// The least time, in microseconds, that `work` takes for each of `count` things.
fn time(count: usize, mut work: impl FnMut()) -> f64 {
    let round = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64() * 1e6 / count as f64
    };
    (0..ROUNDS).map(round).fold(f64::INFINITY, f64::min)
}

/// When the plugin's systems began in this frame, and how many seconds they have taken in all.
#[derive(Resource)]
struct Clock(Instant, f64);

fn grid(mesh: Mesh) -> (App, Vec<Entity>) {
    let mut app = App::new();
    let start = |mut clock: ResMut<Clock>| clock.0 = Instant::now();
    let stop = |mut clock: ResMut<Clock>| clock.1 += clock.0.elapsed().as_secs_f64();
    let start_frame = start.after(TransformSystems::Propagate).before(HitscanSystems::Sync);
    app.add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default(), HitscanPlugin))
        .init_asset::<Mesh>()
        .init_resource::<RayMap>()
        .add_message::<PointerHits>()
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .insert_resource(Clock(Instant::now(), 0.0))
        .add_systems(PostUpdate, (start_frame, stop.after(HitscanSystems::Sync)))
        .add_systems(
            FixedPostUpdate,
            (start.before(HitscanSystems::Sync), stop.after(HitscanSystems::Sensors)),
        );

    let world = app.world_mut();
    let bounds = mesh.compute_aabb().expect("it has positions");
    let mesh = Mesh3d(world.resource_mut::<Assets<Mesh>>().add(mesh));
    let spawn = |index: usize| {
        let cell = [index % SIDE, index / SIDE % SIDE, index / SIDE / SIDE].map(|it| it as f32);
        let angle = index as f32;
        let transform = Transform::from_translation((Vec3::from(cell) - 4.5) * 3.0)
            .with_rotation(Quat::from_euler(EulerRot::XYZ, angle, angle * 2.0, angle * 3.0));
        let shown = (InheritedVisibility::VISIBLE, ViewVisibility::VISIBLE);
        world.spawn((mesh.clone(), Collider::Meshes, transform, bounds, shown)).id()
    };
    let entities: Vec<_> = (0..SIDE.pow(3)).map(spawn).collect();
    let mut hitscan = SystemState::<Hitscan>::new(app.world_mut());
    while !hitscan.get(app.world()).unwrap().is_ready(entities[0]) {
        app.update();
    }
    (app, entities)
}

/// From a camera outside the grid, through points all over its middle.
fn rays() -> Vec<Ray3d> {
    let eye = vec3(7.0, 11.0, 40.0);
    let ray = |index: usize| {
        let [x, y] =
            [index % RAYS_A_SIDE, index / RAYS_A_SIDE].map(|it| it as f32 / RAYS_A_SIDE as f32);
        Ray3d::new(eye, Dir3::new(vec3(x - 0.5, y - 0.5, 0.0) * 28.0 - eye).unwrap())
    };
    (0..RAYS_A_SIDE.pow(2)).map(ray).collect()
}

fn casts(world: &mut World) -> [f64; 2] {
    let (rays, settings, filter) =
        (rays(), MeshRayCastSettings::default(), HitFilter::new().cull_back_faces());
    let mut state = SystemState::<(MeshRayCast, Hitscan)>::new(world);
    let (mut bevy, hitscan) = state.get_mut(world).unwrap();
    let mut theirs = |ray: &Ray3d| bevy.cast_ray(*ray, &settings).first().map(|hit| hit.0);
    let ours = |ray: &Ray3d| hitscan.cast_ray(*ray, &filter).map(|hit| hit.entity);
    assert!(rays.iter().map(&mut theirs).eq(rays.iter().map(ours)), "the two disagree");
    assert!(rays.iter().filter_map(ours).count() > rays.len() / 4, "too few rays hit");
    [
        time(rays.len(), || rays.iter().for_each(|ray| _ = black_box(theirs(ray)))),
        time(rays.len(), || rays.iter().for_each(|ray| _ = black_box(ours(ray)))),
    ]
}

fn backends(world: &mut World) -> [f64; 2] {
    let (rays, id) = (rays(), RayId::new(world.spawn(Camera::default()).id(), PointerId::Mouse));
    world.init_resource::<MeshPickingSettings>();
    world.init_resource::<HitscanPickingSettings>();
    let plugins: [&dyn Plugin; 2] = [&MeshPickingPlugin, &HitscanPickingPlugin];
    let [theirs, ours] = plugins.map(|plugin| {
        let mut app = App::empty();
        app.init_resource::<AppTypeRegistry>();
        plugin.build(&mut app);
        let mut schedule = app.world_mut().resource_mut::<Schedules>().remove(PreUpdate).unwrap();
        // Waking another thread would take longer than either system.
        schedule.set_executor(bevy::ecs::schedule::SingleThreadedExecutor::new());
        let mut picked = Vec::new();
        let micros = time(rays.len(), || {
            for &ray in &rays {
                world.resource_mut::<RayMap>().map.insert(id, ray);
                schedule.run(world);
            }
            let mut hits = world.resource_mut::<Messages<PointerHits>>();
            picked = hits.drain().map(|hits| hits.picks[0].0).collect();
        });
        (micros, picked)
    });
    assert!(theirs.1 == ours.1 && !ours.1.is_empty(), "the two disagree");
    [theirs.0, ours.0]
}

/// The microseconds of the plugin's systems in a frame with one fixed step, in which these entities move.
fn upkeep(app: &mut App, moved: &[Entity]) -> f64 {
    const FRAMES: usize = 50;
    let round = |_| {
        app.world_mut().resource_mut::<Clock>().1 = 0.0;
        for _ in 0..FRAMES {
            for &entity in moved {
                app.world_mut().get_mut::<Transform>(entity).unwrap().translation.x += 0.01;
            }
            app.update();
        }
        app.world().resource::<Clock>().1 * 1e6 / FRAMES as f64
    };
    (0..ROUNDS).map(round).fold(f64::INFINITY, f64::min)
}

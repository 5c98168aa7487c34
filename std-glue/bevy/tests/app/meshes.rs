//! Colliders from mesh assets and from scenes.

use crate::game::*;
use bevy::asset::{AssetLoader, LoadContext, RenderAssetUsages, io::Reader};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::tasks::AsyncComputeTaskPool;
use bevy::world_serialization::WorldSerializationPlugin;
use bevy_hitscan::prelude::*;
use std::path::Path;
use std::sync::{Arc, Barrier};

fn mesh_of(topology: PrimitiveTopology, positions: &[[f32; 3]]) -> Mesh {
    Mesh::new(topology, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions.to_vec())
}

/// A level triangle over the origin.
fn plate(y: f32) -> Mesh {
    mesh_of(PrimitiveTopology::TriangleList, &[[-1.0, y, -1.0], [0.0, y, 1.0], [1.0, y, -1.0]])
}

/// Loads a file that holds the height of a plate.
#[derive(TypePath)]
struct PlateLoader;

impl AssetLoader for PlateLoader {
    type Asset = Mesh;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        file: &mut dyn Reader,
        _: &(),
        _: &mut LoadContext<'_>,
    ) -> std::io::Result<Mesh> {
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).await?;
        Ok(plate(String::from_utf8_lossy(&bytes).parse().unwrap()))
    }
}

#[test]
fn frames_go_on_while_a_mesh_waits_to_be_built() {
    let mut game = Game::new();
    let pool = AsyncComputeTaskPool::get();
    let barrier = Arc::new(Barrier::new(pool.thread_num() + 1));
    for _ in 0..pool.thread_num() {
        let barrier = barrier.clone();
        pool.spawn(async move { [barrier.wait(), barrier.wait()] }).detach();
    }
    barrier.wait();
    let mesh = game.meshes().add(plate(1.0));
    let floor = game.spawn(Collider::Mesh(mesh));
    game.run(5);
    let while_busy = (game.hitscan().is_ready(floor), game.height(0.0, 0.0));
    barrier.wait();
    assert_eq!(while_busy, (false, None));
    game.until_ready(floor);
    assert_eq!(game.height(0.0, 0.0), Some(1.0));
}

#[test]
fn entities_share_one_build_which_lasts_as_long_as_the_asset() {
    let mut game = Game::new();
    let mesh = game.meshes().add(plate(1.0));
    let first = game.spawn(Collider::Mesh(mesh.clone()));
    game.until_ready(first);
    let built = match game.hitscan().scene().iter().next() {
        Some((_, hitscan::Shape::Mesh(built))) => Arc::downgrade(built),
        other => panic!("{other:?}"),
    };
    game.entity(first).despawn();
    game.run(2);

    let place = |x| at(x, 0.0, 0.0).with_scale(Vec3::new(1.0, x, 1.0));
    let others = [3.0, 6.0].map(|x| game.spawn((Mesh3d(mesh.clone()), Collider::Meshes, place(x))));
    game.update();
    assert_eq!([game.height(3.0, 0.0), game.height(6.0, 0.0)], [Some(3.0), Some(6.0)]);
    for (_, shape) in game.hitscan().scene().iter() {
        assert!(matches!(shape, hitscan::Shape::Mesh(own) if Arc::as_ptr(own) == built.as_ptr()));
    }

    others.into_iter().for_each(|it| game.entity(it).despawn());
    drop(mesh);
    game.until(|_| built.strong_count() == 0);
}

#[test]
fn a_file_that_is_reloaded_changes_the_collider_with_no_gap() {
    let mut game = Game::with(|app| _ = app.register_asset_loader(PlateLoader));
    let (path, server) = ("deck.plate", game.world().resource::<AssetServer>().clone());
    game.files.insert_asset_text(Path::new(path), "1");
    let deck = game.spawn(Collider::Mesh(server.load(path)));
    game.until_ready(deck);

    let save = |game: &mut Game, text| {
        game.files.insert_asset_text(Path::new(path), text);
        server.reload(path);
    };
    save(&mut game, "2");
    game.until(|game| game.height(0.0, 0.0).expect("the old mesh serves") == 2.0);
    save(&mut game, "NaN");
    game.until(|game| game.height(0.0, 0.0).is_none());
    assert_warned_once("\"deck.plate\"", "triangle 0");
    save(&mut game, "3");
    game.until(|game| game.height(0.0, 0.0) == Some(3.0));
}

#[test]
fn a_mesh_that_changes_in_every_frame_is_still_built_and_ends_as_its_last_version() {
    let mut game = Game::new();
    let mesh = game.meshes().add(plate(0.0));
    game.spawn(Collider::Mesh(mesh.clone()));
    let mut y = 0.0;
    game.until(|game| {
        y -= 1.0;
        game.meshes().insert(&mesh, plate(y)).unwrap();
        game.height(0.0, 0.0).is_some_and(|height| height < -3.0)
    });
    game.until(|game| game.height(0.0, 0.0).map(f32::round) == Some(y));
    game.meshes().remove(&mesh);
    game.update();
    assert_eq!(game.height(0.0, 0.0), None);
}

#[test]
fn a_mesh_that_cannot_be_built_gives_one_warning_that_names_it() {
    let mut game = Game::new();
    let mut taken = plate(0.0);
    taken.take_gpu_data().unwrap();
    let cases = [
        ("wire", mesh_of(PrimitiveTopology::LineList, &[[0.0; 3]; 6]), "LineList"),
        ("ragged", mesh_of(PrimitiveTopology::TriangleList, &[[0.0; 3]; 4]), "4 corners"),
        ("overrun", plate(0.0).with_inserted_indices(Indices::U16(vec![0, 1, 9])), "9"),
        ("endless", plate(f32::INFINITY), "triangle 0"),
        ("bare", plate(0.0).with_removed_attribute(Mesh::ATTRIBUTE_POSITION), "no positions"),
        ("taken", taken, "MAIN_WORLD"),
    ];
    for (name, mesh, cause) in cases {
        let mesh = game.meshes().add(mesh);
        let entity = game.spawn((Name::new(name), Collider::Mesh(mesh.clone())));
        game.until_ready(entity);
        game.spawn((Name::new(name), Collider::Mesh(mesh.clone())));
        game.run(2);
        assert_warned_once(&format!("{} of {name:?}", mesh.id()), cause);
        assert_eq!(warnings_of(&format!("{name:?}")).len(), 1);
    }
    assert!(game.hitscan().scene().is_empty());
}

#[test]
fn strips_face_one_way_and_a_hull_fills_a_hole() {
    let mut game = Game::new();
    let corners: Vec<_> = (0..8).map(|at| [(at / 2) as f32, 0.0, (at % 2) as f32]).collect();
    let strips = mesh_of(PrimitiveTopology::TriangleStrip, &corners)
        .with_inserted_indices(Indices::U16(vec![0, 1, 2, 3, u16::MAX, 4, 5, 6, 7]));
    let (strips, ring) = (game.meshes().add(strips), game.meshes().add(Torus::new(1.0, 2.0)));
    let entities = [
        game.spawn(Collider::Mesh(strips)),
        game.spawn((Collider::Mesh(ring.clone()), at(10.0, 0.0, 0.0))),
        game.spawn((Collider::Hull(ring.clone()), at(20.0, 0.0, 0.0))),
        game.spawn((
            Collider::Hulls,
            Mesh3d(ring),
            at(30.0, 0.0, 0.0).with_scale(Vec3::new(1.0, 4.0, 1.0)),
        )),
    ];
    entities.into_iter().for_each(|it| game.until_ready(it));
    let fronts =
        [0.2, 0.8, 1.5, 2.2, 2.8].map(|x| game.top(x, 0.5).map(|hit| hit.details.front_face));
    assert_eq!(fronts, [Some(true), Some(true), None, Some(true), Some(true)]);
    assert_eq!(game.height(10.0, 0.0), None);
    assert_near(game.height(20.0, 0.0), 0.5, 1e-4);
    assert_near(game.height(30.0, 0.0), 2.0, 1e-4);
}

/// A glTF file loads as such an asset: nodes, with their meshes on children.
#[test]
fn a_scene_collides_once_it_has_spawned_and_follows_its_asset() {
    let mut game = Game::with(|app| {
        app.add_plugins(WorldSerializationPlugin)
            .register_type::<Mesh3d>()
            .register_type::<Transform>()
            .register_type::<GlobalTransform>()
            .register_type::<bevy::transform::components::TransformTreeChanged>()
            .register_type::<ChildOf>()
            .register_type::<Children>();
    });
    let mesh = game.meshes().add(plate(0.0));
    let level = |y| {
        let mut world = World::new();
        world.spawn((at(0.0, y, 0.0), children![Mesh3d(mesh.clone())]));
        world.spawn((at(5.0, 9.0, 0.0), Layers::layer(3), children![Mesh3d(mesh.clone())]));
        let own = Collider::sphere(1.0);
        world.spawn((
            at(10.0, 0.0, 0.0),
            own,
            children![(Mesh3d(mesh.clone()), at(0.0, 5.0, 0.0))],
        ));
        WorldAsset::new(world)
    };
    let scene = game.world().resource::<Assets<WorldAsset>>().reserve_handle();
    let root = game.spawn((WorldAssetRoot(scene.clone()), Collider::Meshes, at(0.0, 10.0, 0.0)));
    game.run(2);
    assert!(!game.hitscan().is_ready(root));

    game.world_mut().resource_mut::<Assets<WorldAsset>>().insert(&scene, level(1.0)).unwrap();
    game.until_ready(root);
    let hit = game.top(0.0, 0.0).unwrap();
    assert_eq!((hit.point.y, hit.owner, &game.get::<Mesh3d>(hit.entity).0), (11.0, root, &mesh));
    assert!(game.hitscan().blocks(down(5.0, 0.0), &ANY.layers(Layers::layer(3))));
    assert!(!game.hitscan().blocks(down(0.0, 0.0), &ANY.excluding(&[root])));
    assert_eq!(game.height(10.0, 0.0), Some(11.0));

    // Bevy ignores a change that comes right after a load.
    game.run(10);
    game.world_mut().resource_mut::<Assets<WorldAsset>>().insert(&scene, level(-2.0)).unwrap();
    game.until(|game| game.height(0.0, 0.0) == Some(8.0));
    assert_eq!(game.hitscan().scene().len(), 3);
    game.entity(root).despawn();
    game.update();
    assert!(game.hitscan().scene().is_empty());
}

//! The terrain object, under cameras, edits and budgets.

use crate::seams::fine_beside_coarse;
use crate::support::*;
use crate::topology::Welded;
use hitscan::contour::*;
use hitscan::{Collider, Mesh, Plane, Ray, Sphere, Transform};
use hitscan_tests::{Rng, narrow, shapes, wide};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

const RADIUS: f32 = 80.0;

fn planet_terrain(field: impl Field + Send + Sync + 'static) -> Terrain {
    let mut terrain = Terrain::new(field, grid(5, 8));
    terrain.set_detail(Detail::new().range(0.5)).unwrap();
    terrain.set_camera([0.0, RADIUS, 0.0]).unwrap();
    terrain
}

fn shown(terrain: &Terrain) -> BTreeMap<Piece, OwnedPieceMesh> {
    terrain.meshes().map(|(piece, mesh)| (piece, mesh.clone())).collect()
}

fn weld(terrain: &Terrain) -> Welded {
    Welded::of(terrain.meshes().map(|(_, mesh)| mesh))
}

/// What meshing the terrain's chunks from nothing gives.
fn fresh(terrain: &Terrain, field: &dyn Field) -> BTreeMap<Piece, OwnedPieceMesh> {
    let edits: Vec<Edit> = terrain.edits().copied().collect();
    let pieces = mesh_pieces(terrain.octree().unwrap(), field, &edits);
    pieces.into_iter().filter(|(_, mesh)| !mesh.triangles.is_empty()).collect()
}

/// Does to a renderer's `copy` what `changes` say, after which it must be the terrain.
fn mirror(copy: &mut BTreeMap<Piece, OwnedPieceMesh>, terrain: &Terrain, changes: &Changes) {
    changes.removed.iter().for_each(|piece| assert!(copy.remove(piece).is_some()));
    for &piece in &changes.added {
        assert!(copy.insert(piece, terrain.mesh(piece).unwrap().clone()).is_none());
    }
    assert!(copy.iter().map(|(&piece, mesh)| (piece, mesh)).eq(terrain.meshes()));
    assert_eq!(terrain.scene().len(), copy.len());
}

/// Casts rays from `inside` at every `stride`th vertex and edge midpoint.
fn assert_no_leak(world: &impl Collider, surface: &Welded, place: Transform, stride: usize) {
    let inside = place.point([0.0; 3]);
    for [a, b, _] in surface.corners().step_by(stride) {
        for target in [a, narrow(wide(a).midpoint(wide(b)))].map(|target| place.point(target)) {
            let ray = Ray::new(inside, narrow(wide(target) - wide(inside)));
            assert!(world.cast_ray(ray).is_some(), "{ray:?} escapes");
        }
    }
}

#[test]
fn no_ray_escapes_a_sphere_across_two_levels() {
    let welded = mesh_tree(&fine_beside_coarse(), &Sphere::new([0.0; 3], 10.3), &[]);
    let mesh = Mesh::build(&welded.positions, &welded.triangles).unwrap();
    assert_no_leak(&mesh, &welded, Transform::IDENTITY, 1);
}

#[test]
fn planet_stays_closed_under_random_cameras_and_edits_and_equals_a_fresh_build() {
    for seed in 0..2 {
        let (mut rng, field) = (Rng::new(seed), planet(seed as u32, RADIUS));
        let (mut terrain, mut copy) = (planet_terrain(field), BTreeMap::new());
        let place =
            Transform::from_axis_angle(rng.direction(), seed as f32).translated(rng.point(500.0));
        for round in 0..4 {
            let camera = rng.direction().map(|c| c * RADIUS);
            let camera = camera.map(|c| c * (1.0 - value_at(&field, camera) / RADIUS));
            terrain.set_camera(camera).unwrap();
            for size in [1.0, 4.0, 12.0] {
                let center = narrow(wide(camera) + wide(rng.point(size)));
                terrain.apply(random_edit(&mut rng, center, size));
            }
            let changes = terrain.update().unwrap();
            mirror(&mut copy, &terrain, &changes);
            if round == 0 {
                terrain.set_transform(place).unwrap();
            }

            let levels = terrain.meshes().map(|(piece, _)| terrain.grid().level(piece.chunk()));
            assert!(levels.collect::<BTreeSet<_>>().len() >= 4);
            let welded = weld(&terrain);
            welded.assert_closed();
            assert_no_leak(&terrain, &welded, place, 5);
        }
        assert!(copy == fresh(&terrain, &field));
    }
}

#[test]
fn terrain_is_whole_after_every_update_however_small_the_budget() {
    let (mut rng, field) = (Rng::new(5), planet(5, RADIUS));
    let (mut terrain, mut copy) = (planet_terrain(field), BTreeMap::new());
    let (mut moves, mut octree) = (0, None);
    for frame in 0.. {
        // For a while neither the camera nor the brush rests.
        let camera = narrow(wide([frame as f32, RADIUS, 0.0]).normalize() * f64::from(RADIUS));
        if frame < 90 {
            terrain.set_camera(camera).unwrap();
            match frame % 9 {
                0 | 1 | 5 => terrain.apply(random_edit(&mut rng, camera, 4.0)),
                7 => assert!(terrain.undo().is_some()),
                _ => {}
            }
        }
        let changes = terrain.update_within(Budget::new().pieces(16)).unwrap();
        mirror(&mut copy, &terrain, &changes);
        if !changes.added.is_empty() {
            weld(&terrain).assert_closed();
        }
        moves += usize::from(frame < 90 && terrain.octree() != octree.as_ref());
        octree = terrain.octree().cloned();
        if frame >= 90 && changes.waiting == 0 {
            break;
        }
    }
    assert!(moves >= 3, "the levels followed the camera {moves} times");
    assert_eq!(terrain.edits().count(), 20);
    assert!(copy == fresh(&terrain, &field));
}

#[test]
fn old_pieces_stay_until_the_last_new_one_is_ready() {
    let mut terrain = Terrain::new(Plane::new([0.3; 3], [0.1, 1.0, 0.0]), grid(3, 8));
    terrain.update().unwrap();
    for (budget, x) in
        [(Budget::new().pieces(0), 30.0), (Budget::new().time(Duration::ZERO), -30.0)]
    {
        let before = shown(&terrain);
        terrain.set_camera([x, 0.0, 0.0]).unwrap();
        let mut changes = terrain.update_within(budget).unwrap();
        assert!(changes.waiting > 10);
        while changes.waiting > 0 {
            assert!(changes.added.is_empty() && changes.removed.is_empty());
            assert_eq!(terrain.scene().len(), before.len());
            let waiting = changes.waiting;
            changes = terrain.update_within(budget).unwrap();
            assert!(changes.meshed > 0 && changes.waiting == waiting - changes.meshed);
        }
        assert!(shown(&terrain) != before);
    }
}

#[test]
fn meshes_changes_and_hits_are_the_same_for_any_number_of_threads() {
    let run = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut terrain = planet_terrain(planet(2, RADIUS));
            let first = terrain.update().unwrap();
            terrain.apply(Edit::subtract(Sphere::new([0.0, RADIUS, 0.0], 9.0)).unwrap());
            let changes = [
                first,
                terrain.update_within(Budget::new().pieces(5)).unwrap(),
                terrain.update().unwrap(),
            ];
            (changes, shown(&terrain), terrain.cast_ray(Ray::new([0.0; 3], [0.0, 1.0, 0.0])))
        })
    };
    let one = run(1);
    assert!(one == run(2) && one == run(7));
}

#[test]
fn edit_samples_only_where_it_is_and_undo_restores_every_bit() {
    let field = Arc::new(Counted::new(Sphere::new([0.0; 3], RADIUS), true));
    let mut terrain = planet_terrain(field.clone());
    terrain.update().unwrap();
    let (before, whole) = (shown(&terrain), field.take());
    assert_eq!((terrain.update().unwrap(), field.take()), (Changes::default(), 0));

    let edit = Edit::add(Sphere::new([4.0, RADIUS, 4.0], 1.5), 6).unwrap();
    terrain.apply(edit);
    let changes = terrain.update().unwrap();
    assert_eq!(changes.meshed, terrain.octree().unwrap().pieces_touched_by(&edit).count());
    assert!(changes.added.iter().all(|piece| edit.touches(terrain.grid(), piece)));
    assert!(field.take() * 10 < whole);

    let hit = terrain.cast_ray(Ray::new([4.1, 99.0, 4.2], [0.0, -1.0, 0.0])).unwrap();
    assert!((hit.point[1] - RADIUS - 1.5).abs() < 0.2, "{hit:?}");
    assert_eq!(terrain.material(&hit), Some(6));
    let mesh = terrain.mesh(terrain.piece(&hit).unwrap()).unwrap();
    let corner = mesh.vertices[mesh.triangles[hit.primitive as usize][0] as usize];
    assert!(distance(corner.position, hit.point) < 1.8);

    assert_eq!((terrain.undo(), terrain.undo()), (Some(edit), None));
    terrain.update().unwrap();
    assert!(shown(&terrain) == before);
}

#[test]
fn nan_is_an_error_with_its_position_that_leaves_the_terrain_whole() {
    // Only the finest level has a sample there.
    let bad = [-21.0, 1.0, -21.0];
    let field = FromFn::new(move |point| if point == bad { f32::NAN } else { point[1] - 0.5 });
    let mut terrain = Terrain::new(field, grid(3, 8));
    terrain.set_detail(Detail::new().range(0.0).hysteresis(0.0)).unwrap();
    terrain.set_camera([20.0; 3]).unwrap();
    let (changes, mut copy) = (terrain.update().unwrap(), BTreeMap::new());
    mirror(&mut copy, &terrain, &changes);

    terrain.set_camera(bad).unwrap();
    terrain.apply(Edit::subtract(Sphere::new([20.0, 0.0, 20.0], 5.0)).unwrap());
    for _ in 0..2 {
        assert_eq!(terrain.update().unwrap_err().to_string(), "the field is NaN at (-21, 1, -21)");
        assert!(terrain.blocks(Ray::new(bad, [0.0, -1.0, 0.0])));
    }
    terrain.set_camera([20.0; 3]).unwrap();
    let changes = terrain.update().unwrap();
    assert!(!changes.added.is_empty());
    mirror(&mut copy, &terrain, &changes);
}

#[test]
fn undo_gets_past_an_edit_that_lays_a_nan_bare() {
    let rock =
        FromFn::new(|point| if point == [9.0, -20.0, 9.0] { f32::NAN } else { point[1] - 0.5 });
    let mut terrain = Terrain::new(rock.max_slope(1.0), grid(1, 32));
    terrain.update().unwrap();
    let before = shown(&terrain);
    terrain.apply(Edit::subtract(Sphere::new([9.0, -18.0, 9.0], 2.0)).unwrap());
    assert!(matches!(terrain.update(), Err(ContourError::NotANumber { .. })));
    terrain.undo();
    assert_eq!(terrain.update().unwrap().waiting, 0);
    assert!(shown(&terrain) == before);
}

#[test]
fn bad_settings_change_nothing_and_the_callers_instances_stay() {
    let mut terrain = Terrain::new(Plane::new([0.5; 3], [0.0, 1.0, 0.0]), grid(2, 8));
    assert!(terrain.set_camera([f32::INFINITY; 3]).is_err());
    assert!(terrain.set_detail(Detail::new().levels(0)).is_err());
    assert!(terrain.set_transform(Transform::from_scale([1.0, 0.0, 1.0])).is_err());
    assert!(terrain.set_transform(Transform::from_scale([1e11; 3])).is_err());

    let cube = Mesh::from_soup(&shapes::cube()).unwrap();
    let cube =
        terrain.edit_scene().insert(cube.into(), Transform::from_translation([0.0, 3.0, 0.0]));
    for camera in [[0.0; 3], [900.0; 3]] {
        terrain.set_camera(camera).unwrap();
        terrain.update().unwrap();
        let down = |x| terrain.cast_ray(Ray::new([x, 9.0, 0.0], [0.0, -1.0, 0.0])).unwrap();
        assert_eq!((down(0.0).t, terrain.piece(&down(0.0))), (5.0, None));
        assert_eq!(terrain.scene().handle(down(0.0).instance), cube.ok());
        assert!((down(5.0).t - 8.5).abs() < 1e-3 && terrain.piece(&down(5.0)).is_some());
    }
}

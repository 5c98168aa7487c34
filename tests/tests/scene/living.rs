//! Scenes that are edited for a long time: their answers, and the state of their trees.

use hitscan::scene::{Handle, InstanceOptions, InstanceSlot, Selection, Slices, Slot, Storage};
use hitscan::scene::{SceneRef, StoredScene, tree_lines_for};
use hitscan::{Aabb, Collider, Counters, Hit, Line, Mesh, Ray, Scene, Transform};
use hitscan_tests::shapes::{DOWN, T, blob, cube, cuboid};
use hitscan_tests::{Digest, Rng, allocations, fleet};

use crate::world::random_transform;
use crate::{at, mesh, scene_of};

/// What the list that stands for a scene holds.
#[derive(Clone, Copy)]
struct Listed<'a> {
    handle: Handle,
    mesh: &'a Mesh,
    place: Transform,
    mask: u32,
}

/// Makes one random edit of both. `growth` is the chance in 8 that an instance comes rather than goes.
fn edit_both<'a>(
    edit: &mut hitscan::scene::SceneEdit<&'a Mesh, impl Storage<InstanceSlot<&'a Mesh>>>,
    list: &mut Vec<Listed<'a>>,
    (meshes, growth, most): (&'a [Mesh], usize, usize),
    rng: &mut Rng,
) {
    let anywhere = |rng: &mut Rng| match (rng.below(200), rng.below(5)) {
        (0, _) => Transform::from_scale([90.0, 90.0, 0.1]).translated(rng.point(20.0)),
        (1, _) => at(rng.point(1e6)),
        (_, kind) => random_transform(rng, kind, 20.0),
    };
    let (chosen, mesh) = (rng.below(list.len()), &meshes[rng.below(meshes.len())]);
    let has_room = list.len() < most;
    match (rng.below(10), list.get_mut(chosen)) {
        (0..=2, Some(it)) => {
            it.place = it.place.translated(rng.point(0.7));
            edit.set_transform(it.handle, it.place).unwrap();
        }
        (3, Some(it)) => {
            it.place = anywhere(rng);
            edit.set_transform(it.handle, it.place).unwrap();
        }
        (4, Some(it)) if chosen % 2 == 0 => {
            it.mask = 1 + rng.below(7) as u32;
            edit.set_mask(it.handle, it.mask).unwrap();
        }
        (4, Some(it)) => (*edit.get_mut(it.handle).unwrap(), it.mesh) = (mesh, mesh),
        (_, Some(it)) if rng.below(8) >= growth => {
            edit.remove(it.handle).unwrap();
            list.swap_remove(chosen);
        }
        _ if has_room => {
            let (place, mask) = (anywhere(rng), [u32::MAX, 1, 2][rng.below(3)]);
            let handle = edit.insert_with(mesh, place, InstanceOptions::new().mask(mask)).unwrap();
            list.push(Listed { handle, mesh, place, mask });
        }
        _ => {}
    }
}

/// The scene of a list, with the same numbers, built in one commit.
fn afresh<'a>(list: &[Listed<'a>], filler: &'a Mesh) -> Scene<&'a Mesh> {
    let slots = list.iter().map(|it| it.handle.index() as usize + 1).max().unwrap_or(0);
    let mut by_slot = vec![None; slots];
    list.iter().for_each(|it| by_slot[it.handle.index() as usize] = Some(it));
    let mut scene = Scene::new();
    let mut edit = scene.edit();
    for it in by_slot {
        let (mesh, place) = it.map_or((filler, Transform::IDENTITY), |it| (it.mesh, it.place));
        let handle = edit.insert(mesh, place).unwrap();
        edit.set_mask(handle, it.map_or(0, |it| it.mask)).unwrap();
    }
    let gaps: Vec<_> =
        (0..slots as u32).filter(|&slot| list.iter().all(|it| it.handle.index() != slot)).collect();
    edit.retain(|handle, _| !gaps.contains(&handle.index()));
    edit.commit().unwrap();
    scene
}

/// The bits of a few queries of every kind.
fn answers(scene: SceneRef<&Mesh>, seed: u64) -> Digest {
    let (rng, mut digest, counters) = (&mut Rng::new(seed), Digest::default(), Counters::new());
    digest.floats([scene.bounds().min, scene.bounds().max].as_flattened());
    for mask in [u32::MAX, u32::MAX, 1, 4] {
        let world = scene.query().mask(mask).count(&counters);
        let (ray, mut hits) = (Ray::new(rng.point(20.0), rng.direction()), [Hit::default(); 6]);
        digest.hit(world.cast_ray(ray).as_ref());
        digest.hit(world.cast_sphere(ray, 0.5).as_ref());
        digest.hit(world.closest_point(ray.origin(), f32::INFINITY).as_ref());
        digest.word(world.contains_point(ray.origin()).into());
        world.crossings(ray, &mut hits);
        hits.iter().for_each(|hit| digest.hit(Some(hit)));
        world.overlap_hits(Aabb::new(ray.origin(), [f32::INFINITY; 3]), &mut hits);
        hits.iter().for_each(|hit| digest.hit(Some(hit)));
    }
    assert!(counters.deepest_stack() <= 64);
    digest
}

/// An open mesh, two closed ones and an empty one.
fn meshes() -> [Mesh; 4] {
    [mesh(&[T]), mesh(&cube()), mesh(&blob(1, 1)), mesh(&[])]
}

#[test]
fn case_55_edits_down_to_empty_and_back_leave_the_bits_of_a_fresh_scene() {
    let (meshes, rng) = (meshes(), &mut Rng::new(55));
    let (mut scene, mut list) = (Scene::new(), Vec::new());
    let (mut edits, mut growth, mut times_empty) = (0, 7, 0);
    while edits < 100_000 {
        let mut edit = scene.edit();
        for _ in 0..[1, 1, 3, 3, 20, 20, 20, 200][rng.below(8)] {
            edit_both(&mut edit, &mut list, (&meshes, growth, 1500), rng);
            edits += 1;
            if list.is_empty() {
                break;
            }
        }
        edit.commit().unwrap();
        growth = if list.is_empty() {
            7
        } else if list.len() == 1500 {
            1
        } else {
            growth
        };
        times_empty += usize::from(list.is_empty());
        if list.len() < 3 || rng.below(60) == 0 {
            let fresh = afresh(&list, &meshes[0]);
            assert_eq!(answers(scene.view(), edits), answers(fresh.view(), edits), "at {edits}");
        }
    }
    assert!(times_empty > 3);
}

#[test]
fn instance_that_creeps_through_a_still_scene_is_met_at_every_corner() {
    let (triangles, rng) = (blob(1, 1), &mut Rng::new(2));
    let (rock, small) = (mesh(&triangles), mesh(&cuboid([0.2; 3])));
    for round in 0..48 {
        let (site, sweeps) = ([[0.0; 3], [8192.0, 0.0, 0.0], [1e6; 3]][round % 3], round % 2 == 1);
        let mut scene = scene_of((0..32).map(|i| (&rock, at([i as f32, -100.0, 0.0]))));
        let (handle, mut place) = (scene.handle(0).unwrap(), fleet::turn(rng));
        let velocity = rng.point([0.0, 0.01, 0.05][round / 6 % 3]);
        let turn = Transform::from_axis_angle(rng.direction(), [0.001, 0.03][rng.below(2)]);
        for frame in 0..40 {
            let mut edit = scene.edit();
            edit.begin_step();
            if frame < 20 && frame % 19 == 0 {
                *edit.get_mut(handle).unwrap() = if frame == 0 { &small } else { &rock };
            }
            let mask = 1 << (frame / 13);
            if frame % 13 == 0 {
                edit.set_mask(handle, mask).unwrap();
            }
            place = (place * turn).translated(velocity);
            match sweeps && frame > 0 {
                true => edit.move_to(handle, place.at(site)).unwrap(),
                false => edit.set_transform64(handle, place.at(site)).unwrap(),
            }
            edit.commit().unwrap();

            let then = scene.relative_to(site).at_time((frame % 2) as f32);
            let corners = if frame < 19 { &cuboid([0.2; 3]) } else { &triangles };
            for &corner in corners.as_flattened().iter().step_by(2) {
                let corner = then.transform(handle).unwrap().point(corner);
                let hit = then.query().mask(mask).closest_point(corner, 1e-4);
                assert!(hit.is_some(), "round {round}, frame {frame}");
            }
        }
    }
}

#[test]
fn scene_in_just_the_stated_room_answers_as_a_list_searched_by_brute_force() {
    let (meshes, rng) = (meshes(), &mut Rng::new(1));
    for most in [1, 2, 7, 9, 31, 32, 33, 64, 150] {
        let mut slots = vec![InstanceSlot::EMPTY; most];
        let mut lines = vec![Line::ZERO; tree_lines_for(most)];
        Line::bytes_mut(&mut lines).fill_with(|| rng.below(3) as u8);
        let (mut scene, mut list) =
            (StoredScene::new_in(Slices::new(&mut slots, &mut lines)), vec![]);
        for round in 0..400 {
            let mut edit = scene.edit();
            for _ in 0..=rng.below(3) {
                edit_both(&mut edit, &mut list, (&meshes, [8, 8, 5, 3][round / 100], most), rng);
            }
            edit.commit().unwrap();

            let boxes = list.iter().filter_map(|it| scene.instance_bounds(it.handle));
            assert_eq!(scene.bounds(), boxes.fold(Aabb::EMPTY, Aabb::union));
            let aim = list.get(rng.below(list.len())).map_or([0.0; 3], |it| it.place.translation());
            let (ray, mask) =
                (Ray::between(rng.point(20.0), aim).up_to(9.0), 1 + rng.below(7) as u32);
            let mut expected = Vec::new();
            for it in list.iter().filter(|it| it.mask & mask != 0) {
                let alone = scene_of([(it.mesh, it.place)]);
                alone.for_each_hit(ray, |hit| expected.push((it.handle.index(), hit.t.to_bits())));
            }
            let mut found = Vec::new();
            let world = scene.view().query().mask(mask);
            world.for_each_hit(ray, |hit| found.push((hit.instance, hit.t.to_bits())));
            found.sort_unstable();
            expected.sort_unstable();
            assert_eq!(found, expected, "round {round} with room for {most}");
        }
    }
}

/// How many nodes some short rays visit, beside those in the same scene built afresh.
fn nodes_beside_fresh(scene: &Scene<&Mesh>) -> f64 {
    let fresh =
        scene_of(scene.iter().map(|(handle, &mesh)| (mesh, scene.transform(handle).unwrap())));
    let places: Vec<_> = scene.iter().map(|(handle, _)| scene.transform(handle).unwrap()).collect();
    // No instance is entered, so only the scene's own nodes count.
    let none = Selection::new().shield();
    let [worn, fresh] = [scene, &fresh].map(|scene| {
        let (counters, rng) = (Counters::new(), &mut Rng::new(1));
        for _ in 0..2000 {
            let ray = Ray::new(places[rng.below(places.len())].translation(), rng.direction());
            scene.select(&none).query().count(&counters).cast_ray(ray.up_to(30.0));
        }
        assert!(counters.deepest_stack() <= 64);
        counters.nodes() as f64
    });
    worn / fresh
}

#[test]
fn tree_stays_good_however_the_world_changes() {
    type Change = fn(&mut Rng, [f32; 3], f32) -> [f32; 3];
    let changes: [(&str, Change); 5] = [
        ("wandering", |rng, at, _| Transform::from_translation(rng.point(1.5)).point(at)),
        ("jumping", |rng, _, _| rng.point(40.0)),
        ("streaming", |rng, _, time| {
            Transform::from_translation([time, 0.0, 0.0]).point(rng.point(40.0))
        }),
        ("exploding", |_, at, _| at.map(|x| 1.2 * x)),
        ("flattening", |rng, [x, y, _], _| [1.1 * x, 1.1 * y, rng.range(0.0, 1.0)]),
    ];
    let cube = mesh(&cube());
    for (name, change) in changes {
        let rng = &mut Rng::new(2);
        let mut scene = scene_of((0..3000).map(|_| (&cube, at(rng.point(40.0)))));
        for frame in 0..1200 {
            let mut edit = scene.edit();
            for turn in 0..25 {
                let handle = Handle::from_bits((25 * frame + turn) % 3000);
                let from = edit.transform64(handle).unwrap().relative_to([0.0; 3]).translation();
                edit.set_transform(handle, at(change(rng, from, 0.5 * frame as f32))).unwrap();
            }
            edit.commit().unwrap();
            if frame % 170 == 169 {
                let ratio = nodes_beside_fresh(&scene);
                assert!(ratio < 1.3, "{name}, frame {frame}: {ratio} times the nodes");
            }
        }
    }
}

#[test]
fn any_order_of_single_insertions_keeps_within_the_stack() {
    let triangle = mesh(&[T]);
    let heights: [fn(i32) -> f32; 4] =
        [|_| 0.0, |i| i as f32, |i| 2f32.powi(i % 60 - 25), |i| 1e4 / (1 + i) as f32];
    for height in heights {
        let mut scene = Scene::new();
        for i in 0..4000 {
            scene.edit().insert(&triangle, at([0.0, 0.0, height(i)])).unwrap();
            if i % 333 == 0 {
                let (counters, mut hits) = (Counters::new(), 0);
                let up = Ray::new([1.0, 1.0, -1.0], [0.0, 0.0, 1.0]);
                scene.query().count(&counters).for_each_hit(up, |_| hits += 1);
                assert_eq!(hits, i + 1);
                assert!(counters.deepest_stack() <= 64);
            }
        }
    }
}

#[test]
fn frames_of_a_living_scene_allocate_nothing() {
    let (cube, rng) = (mesh(&cube()), &mut Rng::new(3));
    let mut scene =
        scene_of(fleet::crowd(cube.bounds(), 2000, 1).into_iter().map(|to| (&cube, to)));
    let frames = || {
        for _ in 0..300 {
            let handles = [(); 20].map(|()| scene.handle(rng.below(2000) as u32).unwrap());
            let mut edit = scene.edit();
            edit.begin_step();
            for handle in &handles[1..] {
                edit.move_to(*handle, fleet::turn(rng).translated(rng.point(25.0))).unwrap();
            }
            edit.remove(handles[0]).and(edit.insert(&cube, at([0.0, 0.0, 40.0]))).unwrap();
            edit.commit().unwrap();
            let down = Ray::between([0.0, 0.0, 50.0], [0.0; 3]);
            assert!(
                scene.through_step().blocks(down)
                    && scene.relative_to([0.5; 3]).at_time(0.5).blocks(down)
            );
        }
    };
    assert_eq!(allocations::during(frames), 0);
}

#[test]
fn user_data_and_mask_follow_their_instance_and_reach_a_predicate() {
    let (triangle, down) = (mesh(&[T]), Ray::new([1.0, 1.0, 5.0], DOWN));
    let mut scene = Scene::new();
    let mut edit = scene.edit();
    let [top, middle, bottom] = [(3.0, u64::MAX), (2.0, 7), (1.0, 8)].map(|(z, data)| {
        let options = InstanceOptions::new().mask(z as u32).user_data(data);
        edit.insert_with(&triangle, at([0.0, 0.0, z]), options).unwrap()
    });
    edit.set_user_data(bottom, 9).unwrap();
    edit.commit().unwrap();
    assert_eq!((scene.mask(middle), scene.user_data(top)), (Some(2), Some(u64::MAX)));
    let others = scene.query().mask(1).filter(|hit| scene.user_data_at(hit) != Some(u64::MAX));
    assert_eq!(scene.user_data_at(&others.cast_ray(down).unwrap()), Some(9));

    scene.edit().retain(|_, data| data == 7);
    let reused = scene.edit().insert(&triangle, at([0.0; 3])).unwrap();
    assert_eq!(
        [top, middle, bottom, reused].map(|it| scene.user_data(it)),
        [None, Some(7), None, Some(0)]
    );
}

#[test]
fn inverse_undoes_a_transform() {
    let rng = &mut Rng::new(4);
    for kind in 0..50 {
        let (transform, point) = (random_transform(rng, kind, 3.0), rng.point(1.0));
        crate::assert_near(transform.inverse().unwrap().point(transform.point(point)), point);
        assert_eq!(Transform::from_matrix(transform.to_matrix()), Some(transform));
    }
    assert_eq!(Transform::from_scale([1.0, 0.0, 1.0]).inverse(), None);
    assert_eq!(at([f32::NAN; 3]).inverse(), None);
    let placed = Transform::from_scale_rotation_translation(
        [2.0, 1.0, 1.0],
        [0.0, 0.0, 1.0, 1.0],
        [0.0, 0.0, 5.0],
    );
    crate::assert_near(placed.point([1.0, 0.0, 0.0]), [0.0, 2.0, 5.0]);
}

//! Every option of a query, for rays and sweeps alike, in a pose and through a scene.

use hitscan::mesh::Attributes;
use hitscan::scene::{Part, PartState, Selection};
use hitscan::{
    Collider, Counters, Feature, Hit, Mesh, Model, Pose, Ray, Shape, Sphere, Sweep, Transform,
};
use hitscan_tests::shapes::{DOWN, T, moved};

use crate::{assert_near, at, mesh, on_each_backend, scene_of};

const GLASS: u32 = 7;

/// T at these heights, with these materials.
fn plates(plates: &[(f32, u32)]) -> Mesh {
    let triangles: Vec<_> = plates.iter().map(|&(z, _)| moved(T, [0.0, 0.0, z])).collect();
    let materials: Vec<_> = plates.iter().map(|&(_, material)| material).collect();
    let uvs = vec![[[0.0, 0.0], [1.0, 0.0], [0.0, 2.0]]; plates.len()];
    let mut mesh = mesh(&triangles);
    mesh.set_attributes(Attributes::new().with_materials(&materials).with_uvs(&uvs)).unwrap();
    mesh
}

/// A stack of plates, so that the heights hit say what a query met.
fn tower() -> Pose {
    let up = |z| [0.0, 0.0, z];
    let parts = vec![
        Part::new().mesh(0).coarser(2, 1), // 0: at 0, or coarsely at 1
        Part::new().child_of(0).at(up(10.0)).mesh(0).mask(1), // 1: at 10
        Part::new().child_of(1).at(up(10.0)).mesh(2), // 2: at 20, glass at 20 and 21
        Part::new().child_of(0).at(up(30.0)).mesh(0).mask(2), // 3: at 30
        Part::new().child_of(0).at(up(9.0)).mesh(0).wreck_of(1), // 4: at 9
        Part::new().at(up(15.0)).mesh(3).shield(), // 5: at 40 and 15
        Part::new().at(up(50.0)).mesh(2).collide_invisible().off(), // 6: at 50, glass at 50 and 51
    ];
    let meshes = vec![
        plates(&[(0.0, 1)]),
        plates(&[(1.0, 2)]),
        plates(&[(1.0, GLASS), (0.0, GLASS), (0.0, 3)]),
        plates(&[(0.0, 4), (25.0, 4)]),
    ];
    Pose::new(Model::new(parts, meshes).unwrap().with_invisible_materials(vec![9, GLASS])).unwrap()
}

fn down() -> Ray {
    Ray::new([1.0, 1.0, 100.0], DOWN)
}

/// Checks that every kind of query meets just these parts at these heights, from the top.
#[track_caller]
fn assert_meets(collider: &impl Collider, expected: &[(u32, f32)]) {
    const RADIUS: f32 = 0.25;
    let of_ray = |hit: &Hit| (hit.part, 100.0 - hit.t);
    let of_sweep = |hit: &Hit| (hit.part, 100.0 - RADIUS - hit.t);
    for collider in on_each_backend(collider) {
        let (mut hits, first) = ([Hit::default(); 16], expected.first().copied());
        let count = collider.crossings(down(), &mut hits).count;
        assert_eq!(hits[..count].iter().map(of_ray).collect::<Vec<_>>(), expected, "crossings");
        let count = collider.sweep_hits(Sweep::sphere(down(), RADIUS), &mut hits).count;
        assert_eq!(hits[..count].iter().map(of_sweep).collect::<Vec<_>>(), expected, "sweep hits");
        assert_eq!(collider.cast_ray(down()).as_ref().map(of_ray), first);
        assert_eq!(
            collider.cast_capsule(down(), [0.5, 0.0, 0.0], RADIUS).as_ref().map(of_sweep),
            first
        );
        assert_eq!(collider.closest_point(down().origin(), 999.0).as_ref().map(of_ray), first);
        assert_eq!(collider.blocks(down()), first.is_some());
        assert_eq!(collider.overlaps(Sphere::new([0.0; 3], 999.0)), first.is_some());
        if let Some((_, height)) = first {
            assert!(!collider.blocks(down().up_to(99.5 - height)), "a segment ends");
            assert!(collider.cast_sphere(down().up_to(99.5 - height), RADIUS).is_none());
        }
    }
}

/// The same for a pose alone, and as an instance that does and does not keep its shape.
#[track_caller]
fn assert_selects(pose: &Pose, selection: Selection, expected: &[(u32, f32)]) {
    assert_meets(&pose.select(&selection), expected);
    for transform in [at([-0.5, 0.0, 0.0]), Transform::from_scale([2.0, 1.0, 1.0])] {
        let scene = scene_of([(pose, transform)]);
        assert_meets(&scene.select(&selection), expected);
    }
}

const HULL: [(u32, f32); 4] = [(3, 30.0), (2, 20.0), (1, 10.0), (0, 0.0)];
const ALL: Selection = Selection::new();

#[test]
fn query_chooses_hull_shield_or_both_and_the_nearest_wins() {
    let tower = tower();
    assert_meets(&tower, &HULL);
    assert_selects(&tower, ALL, &HULL);
    assert_selects(&tower, ALL.shield(), &[(5, 40.0), (5, 15.0)]);
    let both = [(5, 40.0), (3, 30.0), (2, 20.0), (5, 15.0), (1, 10.0), (0, 0.0)];
    assert_selects(&tower, ALL.hull_and_shield(), &both);
    assert_selects(&tower, ALL.hull_and_shield().skip_parts(&[5]), &HULL);
    let from_within = down().starting_at(65.0);
    assert_eq!(tower.select(&ALL.hull_and_shield()).cast_ray(from_within).unwrap().part, 3);
    assert_eq!((tower.bounds().max[2], tower.select(&ALL.shield()).bounds().min[2]), (30.0, 15.0));
}

#[test]
fn query_keeps_to_a_part_or_a_subtree_and_skips_a_list() {
    let tower = tower();
    assert_selects(&tower, ALL.only_part(1), &[(1, 10.0)]);
    assert_selects(&tower, ALL.only_subtree(1), &[(2, 20.0), (1, 10.0)]);
    assert_selects(&tower, ALL.only_subtree(0), &HULL);
    assert_selects(&tower, ALL.skip_parts(&[3, 1, 99]), &[(2, 20.0), (0, 0.0)]);
    assert_selects(&tower, ALL.only_subtree(1).skip_parts(&[2]), &[(1, 10.0)]);
    for absent in [4, 5, 99] {
        assert_selects(&tower, ALL.only_part(absent), &[]);
        assert_selects(&tower, ALL.only_subtree(absent).bounding_sphere(), &[]);
    }
}

#[test]
fn level_of_detail_falls_back_to_the_next_finer() {
    let tower = tower();
    for (level, height, detail, material) in [(1, 0.0, 0, 1), (2, 1.0, 2, 2), (255, 1.0, 2, 2)] {
        let selection = ALL.detail(level).skip_parts(&[2, 3]);
        assert_selects(&tower, selection, &[(1, 10.0), (0, height)]);
        let hit = tower.select(&selection.only_part(0)).cast_ray(down()).unwrap();
        assert_eq!((hit.detail, tower.material(&hit)), (detail, Some(material)));
    }
}

#[test]
fn invisible_triangle_hides_nothing_and_collides_on_request() {
    let mut tower = tower();
    // The glass at 20 coincides with the plate there, and would win the tie.
    let hit = tower.select(&ALL.only_part(2)).cast_ray(down()).unwrap();
    assert_eq!((hit.primitive, tower.material(&hit)), (2, Some(3)));
    assert_selects(&tower, ALL.only_part(2).invisible(), &[(2, 21.0), (2, 20.0), (2, 20.0)]);
    tower.edit().set_state(6, PartState::On).unwrap();
    assert_selects(&tower, ALL.only_part(6), &[(6, 51.0), (6, 50.0), (6, 50.0)]);
}

#[test]
fn part_is_switched_off_alone_or_with_its_subtree_or_swapped_for_its_wreck() {
    let mut tower = tower();
    let states: [(_, &[_]); 4] = [
        (PartState::Off, &[(3, 30.0), (2, 20.0), (0, 0.0)]),
        (PartState::OffWithDescendants, &[(3, 30.0), (0, 0.0)]),
        (PartState::Destroyed, &[(3, 30.0), (4, 9.0), (0, 0.0)]),
        (PartState::On, &HULL),
    ];
    for (state, expected) in states {
        tower.edit().set_state(1, state).unwrap();
        assert_selects(&tower, ALL, expected);
        for part in 0..5 {
            assert_eq!(tower.collides(part), expected.iter().any(|&(met, _)| met == part));
        }
    }
}

#[test]
fn masks_of_instance_part_and_triangle_must_each_share_a_bit() {
    let tower = tower();
    assert_meets(&tower.query().mask(1), &HULL[1..]);
    assert_meets(&tower.query().mask(4), &[(2, 20.0), (0, 0.0)]);
    let mut scene = scene_of([(&tower, Transform::IDENTITY)]);
    let handle = scene.handle(0).unwrap();
    scene.edit().set_mask(handle, 6).unwrap();
    assert_meets(&scene.query().mask(1), &[]);
    assert_meets(&scene.query().mask(2), &[(3, 30.0), (2, 20.0), (0, 0.0)]);

    let mut masked = plates(&[(0.0, 0), (1.0, 0)]);
    masked.set_attributes(Attributes::new().with_masks(&[1, 2])).unwrap();
    assert_meets(&scene_of([(&masked, Transform::IDENTITY)]).query().mask(1), &[(0, 0.0)]);
    assert_meets(&scene_of([(masked.query().mask(2), Transform::IDENTITY)]), &[(0, 1.0)]);
}

#[test]
fn part_boxes_are_solid_and_turn_with_their_parts() {
    let mut tower = tower();
    // A box holds its part's glass and coarser meshes too.
    assert_selects(&tower, ALL.part_boxes(), &[(3, 30.0), (2, 21.0), (1, 10.0), (0, 1.0)]);
    assert_selects(&tower, ALL.part_boxes().only_subtree(2), &[(2, 21.0)]);

    let quarter = std::f32::consts::FRAC_PI_4;
    tower.edit().set_rotation(3, Transform::from_axis_angle([0.0, 0.0, 1.0], quarter)).unwrap();
    let boxes = ALL.part_boxes();
    let part_under =
        |x, y| tower.select(&boxes).cast_ray(Ray::new([x, y, 99.0], DOWN)).map(|hit| hit.part);
    assert_eq!(part_under(0.0, 5.5), Some(3), "in the turned box, though off its triangle");
    assert_eq!(part_under(-2.5, 0.5), None, "in the upright box round it alone");

    let inside = tower.select(&boxes).cast_ray(Ray::new([3.0, 3.0, 0.5], DOWN)).unwrap();
    assert_eq!((inside.t, inside.feature, tower.material(&inside)), (0.0, Feature::Inside, None));
}

#[test]
fn bounding_sphere_holds_the_chosen_parts_and_is_found_outside_their_box() {
    let tower = tower();
    // The hull spans 4 × 4 × 30, the shield 4 × 4 × 25 and part 1 is flat.
    let spheres = [
        (ALL, 15.0, 932f32),
        (ALL.shield(), 27.5, 657.0),
        (ALL.only_part(1), 10.0, 32.0),
        (ALL.only_subtree(1), 15.5, 153.0),
        (ALL.skip_parts(&[2, 3]), 5.0, 132.0),
    ];
    let scene = scene_of((0..20).map(|i| (&tower, at([100.0 * i as f32, 0.0, 0.0]))));
    for (selection, height, diameter_squared) in spheres {
        let (selection, radius) = (selection.bounding_sphere(), 0.5 * diameter_squared.sqrt());
        let scene = scene.select(&selection);
        let past = |miss: f32| Ray::new([502.0 + miss, -98.0, height], [0.0, 1.0, 0.0]);
        let hit = scene.cast_ray(past(0.0)).unwrap();
        assert_near([hit.t, hit.instance as f32], [100.0 - radius, 5.0]);
        assert_near([scene.cast_sphere(past(0.0), 2.0).unwrap().t], [98.0 - radius]);
        assert!(scene.blocks(past(0.99 * radius)) && !scene.blocks(past(1.01 * radius)));
        let sweep = |miss| scene.cast_sphere(past(miss * (radius + 1.0)), 1.0).is_some();
        assert!(sweep(0.99) && !sweep(1.01));
    }
}

#[test]
fn scene_keeps_to_an_instance_or_skips_some_and_counts_a_mesh_as_hull() {
    let (tower, plate) = (Shape::from(tower()), Shape::from(plates(&[(60.0, 0)])));
    let scene = scene_of([(tower, Transform::IDENTITY), (plate, Transform::IDENTITY)]);
    let plate = scene.handle(1).unwrap();
    let met = |selection: Selection| {
        let mut hits = [Hit::default(); 16];
        let count = scene.select(&selection).crossings(down(), &mut hits).count;
        hits[..count].iter().map(|hit| (hit.part, 100.0 - hit.t)).collect::<Vec<_>>()
    };
    assert_eq!(met(ALL.only_instance(plate)), [(0, 60.0)]);
    assert_eq!(met(ALL.skip_instances(&[plate])), HULL);
    assert_eq!(met(ALL.shield()), [(5, 40.0), (5, 15.0)]);
    assert_eq!(met(ALL.only_part(3)), [(0, 60.0), (3, 30.0)]);
}

#[test]
fn part_beyond_the_best_hit_is_never_entered() {
    let parts = (0..200).map(|i| Part::new().at([0.0, 0.0, -(i as f32)]).mesh(0)).collect();
    let pose = Pose::new(Model::new(parts, vec![mesh(&[T])]).unwrap()).unwrap();
    for pose in on_each_backend(&pose) {
        let (ray, sweep) = (Counters::new(), Counters::new());
        assert_eq!(pose.query().count(&ray).cast_ray(down()).unwrap().part, 0);
        assert_eq!(pose.query().count(&sweep).cast_sphere(down(), 0.25).unwrap().part, 0);
        assert_eq!((ray.primitives(), sweep.primitives()), (1, 1));
    }
}

#[test]
fn hit_gives_its_place_in_the_part_and_its_material_and_uv() {
    let mut tower = tower();
    let quarter = std::f32::consts::FRAC_PI_2;
    // Part 3 stands up to face −y, and the whole is doubled and moved.
    tower.edit().set_rotation(3, Transform::from_axis_angle([1.0, 0.0, 0.0], quarter)).unwrap();
    let placed = Transform::from_scale([2.0; 3]).translated([100.0, 0.0, 0.0]);
    let scene = scene_of([(&tower, at([0.0, 500.0, 0.0])), (&tower, placed)]);
    let ray = Ray::new([102.0, -9.0, 64.0], [0.0, 1.0, 0.0]);
    for hit in [scene.cast_ray(ray).unwrap(), scene.cast_sphere(ray, 0.5).unwrap()] {
        assert_eq!((hit.instance, hit.part, scene.material(&hit)), (1, 3, Some(1)));
        assert_near(hit.point, [102.0, 0.0, 64.0]);
        assert_near(hit.normal, [0.0, -1.0, 0.0]);
        assert_near(scene.uv(&hit).unwrap(), [0.25, 1.0]);
        let local = scene.in_part_frame(&hit).unwrap();
        assert_near(local.point, [1.0, 2.0, 0.0]);
        assert_near(local.normal, [0.0, 0.0, 1.0]);
    }
}

//! Answers that geometry gives, the limits, and tiles.

use hitscan::height::{Diagonal, Grid, HOLE, HeightError, MAX_SIDE, StoredHeightField};
use hitscan::scene::AnyRef;
use hitscan::{Aabb, Collider, Counters, HeightField, Line, Ray, Scene, Transform};
use hitscan_tests::hills::Hills;
use hitscan_tests::{Rng, allocations};

use crate::ground::Ground;

fn down(x: f32, z: f32) -> Ray {
    Ray::new([x, 100.0, z], [0.0, -1.0, 0.0])
}

#[test]
fn the_diagonal_decides_the_height_in_the_middle_of_a_cell() {
    let grid = Grid::new(2, 2).with_cell_sides([2.0, 4.0]).with_height_scale(0.5);
    let middle = |grid| HeightField::new(grid, &[0u16, 0, 0, 8]).unwrap().height_at(1.0, 2.0);
    assert_eq!([grid, grid.with_diagonal(Diagonal::Anti)].map(middle), [Some(2.0), Some(0.0)]);
}

#[test]
fn a_hit_names_its_cell_and_material_and_a_hole_has_none() {
    let field = HeightField::new(Grid::new(3, 3), &[5u16; 9])
        .unwrap()
        .with_materials(&[1, HOLE, 3, 4])
        .unwrap();
    let hit = field.cast_ray(down(0.75, 1.25)).unwrap();
    assert_eq!(
        (hit.t, hit.primitive, hit.face_normal, hit.front_face),
        (95.0, 5, [0.0, 1.0, 0.0], true)
    );
    assert_eq!((field.material(&hit), field.polygon(&hit)), (Some(3), Some(2)));
    assert_eq!([5, 8].map(|primitive| field.grid().cell_of(primitive)), [Some([0, 1]), None]);
    assert_eq!([1.0, 1.5, 2.5].map(|x| field.height_at(x, 0.5)), [Some(5.0), None, None]);
    assert_eq!(field.cast_sphere(down(1.5, 0.5), 0.4), None);
    assert_eq!(field.bounds(), Aabb::new([0.0, 5.0, 0.0], [2.0, 5.0, 2.0]));
    assert_eq!(Vec::from_iter(field.view().triangles().map(|t| t.primitive)), [0, 1, 4, 5, 6, 7]);
}

#[test]
fn bounds_and_triangles_are_the_meshs() {
    for ground in (0..55).map(Ground::random) {
        let [AnyRef::Heights(field), AnyRef::Mesh(mesh)] = ground.both() else { unreachable!() };
        let mut expected = Vec::from_iter(mesh.triangles());
        expected.retain(|t| mesh.attributes().masks().get(t.primitive as usize) != Some(&0));
        expected.sort_by_key(|triangle| triangle.primitive);
        assert_eq!(Vec::from_iter(field.triangles()), expected);
        let tight = Aabb::around(expected.iter().flat_map(|triangle| triangle.corners));
        assert_eq!((field.bounds().min[1], field.bounds().max[1]), (tight.min[1], tight.max[1]));
        assert!(!field.materials().is_empty() || field.bounds() == tight);
    }
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let grid = Grid::new(2, 2);
    let cause = |grid, samples: &[f32]| HeightField::new(grid, samples).unwrap_err().to_string();
    for (grid, samples, expected) in [
        (grid, &[0.0; 3][..], "there are 3 samples, but the rows and columns need 4"),
        (grid, &[0.0, 0.0, f32::NAN, 0.0], "column 0, row 1"),
        (grid.with_height_scale(1e9), &[0.0, 1e9, 0.0, 0.0], "column 1, row 0"),
        (grid.with_cell_size(0.0), &[0.0; 4], "cell size"),
        (grid.with_cell_sides([1.0, f32::NAN]), &[0.0; 4], "cell size"),
        (grid.with_height_scale(-1.0), &[0.0; 4], "height scale"),
        (grid.with_cell_size(1e13), &[0.0; 4], "within ±2^40"),
        (grid.starting_at([i32::MAX, i32::MIN]), &[0.0; 4], "2^23"),
        (Grid::new(usize::MAX, 2), &[], "split it into tiles"),
        (Grid::new(MAX_SIDE, MAX_SIDE), &[], "there are 0 samples"),
    ] {
        assert!(cause(grid, samples).contains(expected), "{}", cause(grid, samples));
    }
    let short = StoredHeightField::new(grid, &[0u16; 4][..], [Line::ZERO; 1]).unwrap_err();
    assert!(matches!(short, HeightError::Full { needed: 2, capacity: 1, .. }));
    let few = HeightField::new(grid, &[0u16; 4]).unwrap().with_materials(&[0; 4]).unwrap_err();
    assert!(matches!(few, HeightError::Count { found: 4, needed: 1, .. }));
}

#[test]
fn fields_without_cells_hit_nothing() {
    for [columns, rows] in [[0, 0], [0, 5], [1, 1], [1, 40], [40, 1]] {
        let field =
            HeightField::new(Grid::new(columns, rows), &vec![1u16; columns * rows]).unwrap();
        assert!(
            field.bounds().is_empty()
                && !field.blocks(down(0.0, 0.0))
                && !field.contains_point([0.0, 1.0, 0.0])
        );
        assert_eq!(
            (field.closest_point([0.0; 3], f32::INFINITY), field.height_at(0.0, 0.0)),
            (None, None)
        );
        assert_eq!(
            HeightField::<u16>::from_bytes(&field.bake().unwrap()).unwrap().grid(),
            field.grid()
        );
    }
}

#[test]
fn the_longest_fields_answer_to_their_ends() {
    for (axis, grid) in [(0, Grid::new(MAX_SIDE, 3)), (2, Grid::new(3, MAX_SIDE))] {
        let along = |at: usize| if axis == 0 { at % MAX_SIDE } else { at / 3 } as u16;
        let field = HeightField::new(grid, &Vec::from_iter((0..3 * MAX_SIDE).map(along))).unwrap();
        for place in [0.0, 8191.5, 16384.0, 32767.5, 32768.0] {
            let (mut origin, mut direction) = ([0.5, place, 0.5], [0.0; 3]);
            (origin[axis], direction[axis]) = (-1.0, 1.0);
            assert_eq!(
                field.cast_ray(Ray::new(origin, direction)).map(|hit| hit.t),
                Some(place + 1.0)
            );
            origin[axis] = place;
            assert_eq!(field.closest_point(origin, f32::INFINITY).map(|hit| hit.t), Some(0.0));
        }
    }
}

#[test]
fn a_field_over_borrowed_samples_needs_no_heap() {
    const GRID: Grid = Grid::new(40, 40);
    let (mut samples, mut lines) = ([3u16; 1600], [Line::ZERO; GRID.storage_for::<u16>()]);
    Line::bytes_mut(&mut lines).fill(0xa5);
    let work = || {
        let mut field = StoredHeightField::new(GRID, &mut samples[..], &mut lines[..]).unwrap();
        field.set_samples(4..5, 6..7, &[9]).unwrap();
        assert_eq!(field.cast_sphere(down(4.0, 6.0), 1.0).map(|hit| hit.t), Some(90.0));
    };
    assert_eq!(allocations::during(work), 0);
    assert_eq!(samples[6 * 40 + 4], 9);
}

#[test]
fn the_work_of_a_short_query_does_not_grow_with_the_field() {
    let (hills, counters) = (Hills::new(512), Counters::new());
    let field = hills.field();
    for ray in hills.picking_rays(100) {
        field.query().count(&counters).cast_sphere(ray.up_to(0.2), 0.4);
    }
    assert!(counters.nodes() < 400 && counters.primitives() < 3200, "{counters:?}");

    // Nor does it with the holes that it looks past.
    let mut materials = vec![HOLE; 511 * 511];
    materials[0] = 0;
    let (island, counters) = (field.with_materials(&materials).unwrap(), Counters::new());
    assert!(island.query().count(&counters).closest_point([500.0; 3], f32::INFINITY).is_some());
    assert!(counters.nodes() < 20, "{counters:?}");
}

#[test]
fn tiles_answer_as_one_field_and_so_do_not_leak() {
    const SIDE: usize = 12;
    let rng = &mut Rng::new(1);
    let samples = Vec::from_iter((0..25 * 25).map(|_| rng.below(50) as u16));
    let grid = |side, [i, j]: [usize; 2]| {
        Grid::new(side, side)
            .with_cell_size(0.37)
            .with_height_scale(0.011)
            .starting_at([i as i32 + 3000, j as i32 - 12])
    };
    let tile = |first @ [i, j]: [usize; 2]| {
        let own = (0..=SIDE).flat_map(|row| &samples[(j + row) * 25 + i..][..=SIDE]);
        HeightField::new(grid(SIDE + 1, first), &Vec::from_iter(own.copied())).unwrap()
    };
    let whole = HeightField::new(grid(25, [0, 0]), &samples).unwrap();
    let tiles = [[0, 0], [SIDE, 0], [0, SIDE], [SIDE, SIDE]].map(tile);
    let turned = Transform::from_axis_angle([1.0, 2.0, 3.0], 1.0).translated([7.0, -80.0, 0.1]);
    for placed in [Transform::IDENTITY, turned] {
        let [whole, tiled] = [std::slice::from_ref(&whole), &tiles].map(|fields| {
            let mut scene = Scene::new();
            let mut edit = scene.edit();
            fields.iter().for_each(|field| _ = edit.insert(field, placed).unwrap());
            edit.commit().unwrap();
            scene
        });
        for round in 0..2000 {
            // On one seam or the other, and steeper than any slope.
            let (seam, along) = (SIDE as f32, rng.range(1.0, 23.0));
            let along = if round % 3 == 0 { along.round() } else { along };
            let [i, j] = if round % 2 == 0 { [seam, along] } else { [along, seam] };
            let [x, z] = [(i + 3000.0) * 0.37, (j - 12.0) * 0.37];
            let y = tiles.iter().find_map(|tile| tile.height_at(x, z)).unwrap();
            let lean = rng.point([0.0, 0.5][round / 2 % 2]);
            let [from, to] = [1.0, -1.0]
                .map(|way| placed.point([x + way * lean[0], y + way * 3.0, z + way * lean[2]]));
            let t = tiled.cast_ray(Ray::between(from, to)).map(|hit| hit.t);
            assert!(
                t.is_some() && t == whole.cast_ray(Ray::between(from, to)).map(|hit| hit.t),
                "{from:?} to {to:?}"
            );
        }
    }
}

//! Edits, which leave just the field that a build would make.

use hitscan::height::{Grid, HOLE, HeightError, Sample};
use hitscan::{Collider, HeightField, Ray, Scene, Shape, Transform};
use hitscan_tests::Rng;
use std::ops::Range;

fn span(rng: &mut Rng, count: usize) -> Range<usize> {
    let (start, most) = (rng.below(count + 1), [2, 20, count][rng.below(3)]);
    start..count.min(start + rng.below(most + 1))
}

fn paste<T: Copy>(all: &mut [T], width: usize, [x, z]: [Range<usize>; 2], values: &[T]) {
    let places = z.flat_map(|z| x.clone().map(move |x| z * width + x));
    places.zip(values).for_each(|(at, &value)| all[at] = value);
}

fn edit_at_random<T: Sample + From<u16>>(columns: usize, rows: usize) {
    let (grid, rng) = (Grid::new(columns, rows), &mut Rng::new(columns as u64));
    let (mut samples, mut materials) =
        (vec![T::from(500); columns * rows], vec![0; grid.cell_count()]);
    let build = |samples: &[T], materials: &[u8]| {
        HeightField::new(grid, samples).unwrap().with_materials(materials).unwrap()
    };
    let mut field = build(&samples, &materials);
    for round in 0..150 {
        let less = round % 2;
        let (x, z) = (span(rng, columns - less), span(rng, rows - less));
        let count = x.len() * z.len();
        if less == 0 {
            let values = Vec::from_iter((0..count).map(|_| T::from(rng.below(1000) as u16)));
            field.set_samples(x.clone(), z.clone(), &values).unwrap();
            paste(&mut samples, columns, [x, z], &values);
        } else {
            let values = vec![[HOLE, 3][rng.below(2)]; count];
            field.set_materials(x.clone(), z.clone(), &values).unwrap();
            paste(&mut materials, columns - 1, [x, z], &values);
        }
        assert!(
            *field.bake().unwrap() == *build(&samples, &materials).bake().unwrap(),
            "round {round}"
        );
    }
}

#[test]
fn edits_leave_the_bytes_of_a_fresh_build() {
    edit_at_random::<u16>(150, 70);
    edit_at_random::<f32>(33, 49);
    edit_at_random::<u16>(40, 1);
}

#[test]
fn a_failed_edit_changes_nothing() {
    let mut field = HeightField::new(Grid::new(4, 3), &[1.0; 12]).unwrap();
    let before = field.bake().unwrap();
    let errors = [
        field.set_samples(2..4, 1..2, &[5.0, f32::INFINITY]),
        field.set_samples(2..5, 1..2, &[5.0; 3]),
        field.set_samples(2..4, 1..3, &[5.0; 3]),
        field.set_materials(0..1, 2..3, &[HOLE]),
        field.set_materials(0..1, 0..1, &[HOLE]),
    ];
    assert!(matches!(
        errors.map(Result::unwrap_err),
        [
            HeightError::Height { column: 3, row: 1, .. },
            HeightError::Outside { columns: 4, rows: 3, .. },
            HeightError::Count { found: 3, needed: 4, .. },
            HeightError::Outside { columns: 3, rows: 2, .. },
            HeightError::NoMaterials
        ]
    ));
    assert!(*field.bake().unwrap() == *before);
}

#[test]
fn a_scene_sees_ground_that_rises_above_its_old_bounds() {
    let mut scene = Scene::new();
    let mut edit = scene.edit();
    let flat = HeightField::new(Grid::new(9, 9), &[0u16; 81]).unwrap();
    let ground =
        edit.insert(Shape::from(flat), Transform::from_translation([0.0, 1.0, 0.0])).unwrap();
    edit.commit().unwrap();
    for height in 1..20 {
        let ray = Ray::new([-5.0, f32::from(height) + 1.0, 4.0], [1.0, 0.0, 0.0]);
        assert!(!scene.blocks(ray));
        let mut edit = scene.edit();
        edit.get_mut(ground)
            .unwrap()
            .as_heights_mut()
            .unwrap()
            .set_samples(4..5, 4..5, &[height])
            .unwrap();
        edit.commit().unwrap();
        assert_eq!(scene.cast_ray(ray).map(|hit| hit.t), Some(9.0));
    }
}

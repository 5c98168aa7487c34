//! Edits and queries of height fields.

use super::super::{Digest, Rng};
use hitscan_core::height::{Diagonal, Grid, HOLE, Sample, StoredHeightField};
use hitscan_core::{Collider, HeightFieldRef, Isa, Line, Ray};

const GRID: Grid =
    Grid::new(38, 22).with_cell_sides([0.3, 0.5]).with_height_scale(0.07).starting_at([-3, 0]);

/// Rough ground with holes and a pit, in each type of sample and with each diagonal.
pub(super) fn fields(isa: Isa, memory: &mut [Line]) -> Digest {
    let mut digest = Digest::default();
    field::<u16>(GRID, memory, &mut |field| ask(field, isa, &mut digest));
    field::<f32>(GRID.with_diagonal(Diagonal::Anti), memory, &mut |field| {
        ask(field, isa, &mut digest)
    });
    digest
}

fn field<T: Sample + From<u16>>(
    grid: Grid,
    memory: &mut [Line],
    show: &mut dyn FnMut(HeightFieldRef),
) {
    let (samples, rest) = memory.split_at_mut(64);
    let (materials, storage) = rest.split_at_mut(16);
    let samples: &mut [T] = &mut bytemuck::cast_slice_mut(samples)[..grid.columns() * grid.rows()];
    let (materials, mut rng) = (&mut Line::bytes_mut(materials)[..grid.cell_count()], Rng::new(20));
    for (at, sample) in samples.iter_mut().enumerate() {
        *sample = T::from((at % 38 + rng.below(9)) as u16);
    }
    materials.fill_with(|| [HOLE, 1, 2, 3, 4, 5][rng.below(6)]);
    let field = StoredHeightField::new(grid, samples, storage);
    let mut field = field.and_then(|field| field.with_materials(materials)).expect("it is sound");
    field.set_samples(14..19, 9..12, &[T::from(0); 15]).expect("it is within the grid");
    show(field.view());
}

fn ask(field: HeightFieldRef, isa: Isa, digest: &mut Digest) {
    let (query, mut rng) = (field.query().isa(isa), Rng::new(21));
    for round in 0..60 {
        let [from, to] = [(); 2].map(|()| rng.point_in(field.bounds().grown(0.5)));
        let (ray, radius) = (Ray::between(from, to), rng.range(0.05, 0.7));
        digest.hit(query.cast_ray(ray).as_ref());
        digest.word(query.blocks(ray).into());
        if round % 4 == 0 {
            digest.hit(query.cast_sphere(ray, radius).as_ref());
            digest.hit(query.cast_capsule(ray, rng.point(0.5), radius).as_ref());
            digest.hit(query.closest_point(to, 9.0).as_ref());
            digest.floats(&[query.winding_number(to)]);
        }
    }
}

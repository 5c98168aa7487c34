//! Edits and queries of a voxel grid.

use super::super::Digest;
use super::mesh::{digest_rays, ray};
use hitscan_core::voxel::{CellBox, Lattice, Slices, StoredGrid};
use hitscan_core::{Collider, Isa, Line, Sphere};

/// Stepped ground over [0, 12]², with a cave and a boulder, under rays, sweeps and distances.
pub(super) fn grid(isa: Isa, memory: &mut [Line]) -> Digest {
    let (bricks, pages) = memory[..40 * 12 + 200 * 2].split_at_mut(40 * 12);
    let storage = Slices::new(bytemuck::cast_slice_mut(bricks), bytemuck::cast_slice_mut(pages));
    let lattice = Lattice::with_sides([6.0, 6.0, 0.1], [0.5, 0.5, 0.3]).expect("it is in range");
    let mut grid = StoredGrid::new_in(lattice, storage);
    let ground = |[x, y, z]: [i32; 3]| (z <= (x * x + 3 * y) / 40).then_some(z as u16 % 3);
    grid.fill_with(CellBox::new([-12, -12, -5], [11, 11, 4]), ground).expect("there is room");
    grid.clear_sphere(Sphere::new([4.0, 7.0, 0.0], 1.3)).expect("there is room");
    grid.fill_sphere(Sphere::new([8.0, 3.0, 3.0], 1.7), 9).expect("there is room");

    let (query, mut rng) = (grid.query().isa(isa), super::super::Rng::new(8));
    let mut digest = digest_rays(&query);
    for _ in 0..40 {
        let (ray, radius) = (ray(&mut rng), rng.range(0.05, 0.7));
        digest.hit(query.cast_sphere(ray, radius).as_ref());
        digest.hit(query.cast_capsule(ray, rng.point(0.5), radius).as_ref());
        digest.hit(query.closest_point(ray.at(1.0), 9.0).as_ref());
        digest.word(grid.view().line_of_sight(ray.origin(), ray.at(1.0)).into());
    }
    digest
}

//! The moon below the battle: a voxel terrain of hills and craters.

use hitscan::voxel::{CellBox, Lattice, Material, VoxelGrid};
use hitscan::{Collider, Ray, Sphere};
use hitscan_kernels::Vec3;

use crate::error::Result;

/// Cells along each side, and the size of one.
const SIDE: i32 = 384;
const CELL: f32 = 8.0;

/// The colour of each material, from the floors of craters up to the peaks.
pub const COLORS: [Vec3<f64>; 4] = [
    Vec3::new(0.1, 0.09, 0.1),
    Vec3::new(0.17, 0.14, 0.12),
    Vec3::new(0.24, 0.21, 0.17),
    Vec3::new(0.36, 0.35, 0.34),
];

/// A terrain whose peaks are just below the height `top`.
pub fn generate(top: f32) -> Result<VoxelGrid> {
    const PEAK: i32 = 32;
    let origin = [-0.7 * CELL * SIDE as f32, top - CELL * PEAK as f32, -0.3 * CELL * SIDE as f32];
    let mut grid = VoxelGrid::new(Lattice::new(origin, CELL)?);
    let heights: Vec<i32> = (0..SIDE * SIDE)
        .map(|at| {
            (PEAK as f32 * (0.6 + 0.4 * relief((at % SIDE) as f32, (at / SIDE) as f32))) as i32
        })
        .collect();
    grid.fill_with(CellBox::new([0; 3], [SIDE - 1, PEAK - 1, SIDE - 1]), |[x, y, z]| {
        (y < heights[(z * SIDE + x) as usize]).then_some(((y - 8).max(0) / 6) as Material)
    })?;
    for crater in 0..150 {
        // Steps of irrational size scatter points evenly.
        let [x, z, size] = [0.819, 0.671, 0.549].map(|step| (step * crater as f32).fract());
        let above = [origin[0] + x * CELL * SIDE as f32, top, origin[2] + z * CELL * SIDE as f32];
        if let Some(hit) = grid.cast_ray(Ray::new(above, [0.0, -1.0, 0.0])) {
            let ([x, y, z], radius) = (hit.point, CELL * (4.0 + 10.0 * size * size));
            grid.clear_sphere(Sphere::new([x, y + 0.5 * radius, z], radius))?;
        }
    }
    Ok(grid)
}

/// Rolling hills, from −1 to 1.
fn relief(x: f32, z: f32) -> f32 {
    let octave = |level: i32| {
        let (pitch, (sin, cos)) =
            (0.035 * 2.1_f32.powi(level), (1.1 * level as f32 + 0.4).sin_cos());
        ((x * cos + z * sin) * pitch).sin() * ((z * cos - x * sin) * pitch).sin()
            / 2_f32.powi(level + 1)
    };
    (0..4).map(octave).sum()
}

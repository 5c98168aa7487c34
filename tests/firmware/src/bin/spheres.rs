//! Rays and spheres, for the size of their code: it opens a baked compact mesh, and casts a ray and a sphere.

#![no_std]
#![no_main]

use core::hint::black_box;
use hitscan_core::mesh::Compact;
use hitscan_core::{Collider, MeshRef, Ray, include_baked};
use semihosting::process::exit;

static GROUND: &[u8] = include_baked!("../../../fixtures/v1/ground-compact.hsb");

#[cortex_m_rt::entry]
fn main() -> ! {
    // The compiler may assume nothing about the file or the queries, and must make the whole of a hit.
    let Ok(ground) = MeshRef::<Compact>::from_bytes(black_box(GROUND)) else { exit(1) };
    let down = Ray::new([6.0, 6.0, 9.0], [0.0, 0.0, -1.0]);
    let ray = black_box(ground.cast_ray(black_box(down)));
    let sphere = black_box(ground.cast_sphere(black_box(down), black_box(0.5)));
    let sphere_is_first = matches!((sphere, ray), (Some(sphere), Some(ray)) if sphere.t < ray.t);
    exit(i32::from(!sphere_is_first))
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    exit(2)
}

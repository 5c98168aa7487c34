//! Rays alone, for the size of their code: it opens a baked compact mesh, and casts a ray.

#![no_std]
#![no_main]

use core::hint::black_box;
use hitscan_core::mesh::Compact;
use hitscan_core::{Collider, MeshRef, Ray, include_baked};
use semihosting::process::exit;

static GROUND: &[u8] = include_baked!("../../../fixtures/v1/ground-compact.hsb");

#[cortex_m_rt::entry]
fn main() -> ! {
    // The compiler may assume nothing about the file or the query, and must make the whole of a hit.
    let Ok(ground) = MeshRef::<Compact>::from_bytes(black_box(GROUND)) else { exit(1) };
    let down = Ray::new([6.0, 6.0, 9.0], [0.0, 0.0, -1.0]);
    exit(i32::from(black_box(ground.cast_ray(black_box(down))).is_none()))
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    exit(2)
}

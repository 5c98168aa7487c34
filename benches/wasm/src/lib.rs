//! The work that `race.mjs` times. Each job returns a digest of its answers.

use hitscan::{Collider, Hit, Isa, Mesh, Ray};
use hitscan_tests::{shapes, workloads};
use std::hint::black_box;

/// A mesh with a diagonal of 100, and rays at it from outside.
pub struct Work {
    mesh: Mesh,
    rays: Vec<Ray>,
}

/// Makes room for a file.
#[unsafe(no_mangle)]
pub extern "C" fn room(length: usize) -> *mut u8 {
    vec![0; length].leak().as_mut_ptr()
}

/// Loads a model.
///
/// # Safety
/// `file` is what [`room`] gave for this length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn load(file: *const u8, length: usize, rays: usize) -> Box<Work> {
    // SAFETY: the caller vouches for it, and that room is never freed.
    let file = unsafe { std::slice::from_raw_parts(file, length) };
    let data = hitscan::load::parse(file).expect("it is a model").flatten();
    let soup = data.triangles.iter().map(|corners| corners.map(|i| data.vertices[i as usize]));
    let soup = workloads::normalized(&Vec::from_iter(soup));
    let rays = workloads::outside_rays(shapes::bounds(&soup), rays, 1);
    Box::new(Work { mesh: Mesh::from_soup(&soup).expect("it is sound"), rays })
}

fn isa(is_scalar: bool) -> Isa {
    if is_scalar { "scalar".parse().expect("every module has it") } else { Isa::detect() }
}

fn digest(hits: impl Iterator<Item = Option<Hit>>) -> u32 {
    let word = |hit: Option<Hit>| black_box(&hit).map_or(0, |hit| hit.t.to_bits() ^ hit.primitive);
    hits.map(word).fold(0, |digest, word| digest.rotate_left(1) ^ word)
}

/// Casts the first `count` rays, one at a time.
#[unsafe(no_mangle)]
pub extern "C" fn rays(work: &Work, count: usize, is_scalar: bool) -> u32 {
    let mesh = work.mesh.query().isa(isa(is_scalar));
    digest(work.rays[..count].iter().map(|&ray| mesh.cast_ray(ray)))
}

/// Casts them as a batch.
#[unsafe(no_mangle)]
pub extern "C" fn batches(work: &Work, count: usize, is_scalar: bool) -> u32 {
    let (mesh, mut hits) = (work.mesh.query().isa(isa(is_scalar)), vec![None; count]);
    mesh.cast_rays(&work.rays[..count], &mut hits).expect("there is room for each");
    digest(hits.into_iter())
}

/// Sweeps a sphere of radius 1 along each.
#[unsafe(no_mangle)]
pub extern "C" fn spheres(work: &Work, count: usize, is_scalar: bool) -> u32 {
    let mesh = work.mesh.query().isa(isa(is_scalar));
    digest(work.rays[..count].iter().map(|&path| mesh.cast_sphere(path, 1.0)))
}

//! `casts BACKEND LAYOUT QUERY COUNT` casts at the generated ground, for counting instructions.

#[allow(dead_code, unused_imports, reason = "only the ground is wanted")]
#[path = "../../../src/portable/mod.rs"]
mod portable;

use hitscan_core::mesh::{Builder, Layout};
use hitscan_core::{Collider, Isa, Line};
use portable::Rng;
use portable::scenarios::mesh::{Ground, ray};
use std::hint::black_box;

const MOST: usize = 200;

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [isa, layout, query, count] = &arguments[..] else {
        panic!("usage: casts BACKEND fast|compact ray|sphere COUNT")
    };
    let (isa, count) = (isa.parse().expect("a backend"), count.parse().expect("a count"));
    match layout.as_str() {
        "compact" => cast(Builder::new().compact(), isa, query == "sphere", count),
        _ => cast(Builder::new(), isa, query == "sphere", count),
    }
}

/// All but the casts is the same whatever the count, so that it can be subtracted.
fn cast<L: Layout>(builder: Builder<L>, isa: Isa, spheres: bool, count: usize) {
    let [storage, mut scratch] = [(); 2].map(|()| vec![Line::ZERO; 1024]);
    let mesh = builder.build(&Ground, storage, &mut scratch).expect("there is room");
    let (mesh, mut rng) = (mesh.query().isa(isa), Rng::new(1));
    for &path in &[(); MOST].map(|()| ray(&mut rng))[..count] {
        black_box(if spheres { mesh.cast_sphere(path, 0.25) } else { mesh.cast_ray(path) });
    }
}

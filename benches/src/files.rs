//! Opening a baked ball of 12,288 triangles, and parsing a ground of 2,048 many times.

use crate::Job;
use hitscan::{Mesh, MeshRef, load};
use hitscan_tests::files::{Gltf, PlyEncoding, Surface};
use hitscan_tests::shapes;
use std::hint::black_box;

fn parsing(name: &str, write: fn(&Surface) -> Vec<u8>) -> Job {
    Job::new(name, move || {
        let file = write(&Surface::ground(32, 32));
        let parse = move || drop(black_box(load::parse(&file).expect("the file is sound")));
        // Each parse hashes vertices with a new random key, which moves its count by about 1%.
        Box::new(move || (0..32).for_each(|_| parse()))
    })
}

pub(crate) fn jobs() -> Vec<Job> {
    let validate = Job::new("baked/validate", || {
        let mesh = Mesh::from_soup(&shapes::blob(5, 1)).expect("the ball is sound");
        let file = mesh.bake().expect("the CPU is little-endian");
        Box::new(move || _ = black_box(<MeshRef>::from_bytes(&file).expect("the file is sound")))
    });
    vec![
        validate,
        parsing("load/obj", |ground| ground.obj().into()),
        parsing("load/stl", Surface::binary_stl),
        parsing("load/ply", |ground| ground.ply(PlyEncoding::LittleEndian)),
        parsing("load/glb", |ground| Gltf::of(ground).glb(Gltf::MESH)),
    ]
}

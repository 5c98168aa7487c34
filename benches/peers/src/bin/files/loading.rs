//! How the time and the memory of a load grow with the file.

use crate::peak;
use hitscan::load;
use hitscan_tests::files::{Gltf, PlyEncoding, Pof, Submodel, Surface};
use peers::table::Column::Figure;
use peers::table::Table;
use peers::timing::race;

type Writer = fn(&Surface) -> Vec<u8>;

const FORMATS: [(&str, Writer); 7] = [
    ("OBJ", |ground| ground.obj().into()),
    ("STL, ASCII", |ground| ground.ascii_stl("ground").into()),
    ("STL, binary", Surface::binary_stl),
    ("PLY, ASCII", |ground| ground.ply(PlyEncoding::Ascii)),
    ("PLY, binary", |ground| ground.ply(PlyEncoding::LittleEndian)),
    ("GLB", |ground| Gltf::of(ground).glb(Gltf::MESH)),
    ("POF", |ground| {
        let submodels = vec![Submodel { surface: ground.clone(), ..Submodel::default() }];
        Pof { submodels, details: vec![0], ..Pof::default() }.bytes(2301)
    }),
];

pub fn scaling() {
    let columns = [
        Figure("200,000: ns", 0),
        Figure("2,000,000: ns", 0),
        Figure("200,000: bytes", 0),
        Figure("2,000,000: bytes", 0),
    ];
    let mut table = Table::new("Loading: time and peak heap for each triangle", &columns);
    let grounds = [Surface::ground(400, 250), Surface::ground(1000, 1000)];
    let counts = grounds.each_ref().map(|ground| ground.faces.len());
    for (name, write) in FORMATS {
        let files = grounds.each_ref().map(write);
        let parse = |size: usize| {
            let asset = load::parse(&files[size]).expect("the file is sound");
            assert_eq!(asset.meshes[0].triangles.len(), counts[size]);
        };
        let seconds = race([&mut || parse(0), &mut || parse(1)]);
        let time = [0, 1].map(|size| seconds[size] * 1e9 / counts[size] as f64);
        let heap =
            [0, 1].map(|size| peak::bytes_during(|| parse(size)) as f64 / counts[size] as f64);
        table.row(name, [time, heap].as_flattened());
    }
}

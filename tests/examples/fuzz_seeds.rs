//! Writes the seeds of each fuzz target into `tests/fuzz/corpus`.

use std::path::Path;

use hitscan::load::Format;
use hitscan_tests::files::{maps, samples, streams};

const TARGETS: [(&str, Format); 7] = [
    ("obj", Format::Obj),
    ("stl", Format::Stl),
    ("ply", Format::Ply),
    ("gltf", Format::Gltf),
    ("pof", Format::Pof),
    ("vox", Format::Vox),
    ("baked", Format::Baked),
];

const TABLES: [&str; 3] = [
    "Shots\nname,x,y,z,t (m)\n\"a, b\",1.5,2,-3\nc,4,5,6 # far\n",
    "# z;y;x\n1,5;2;3e4\n% x y z\n4;5;6\n",
    "1 2 3\n#4 5 6\n7\t8\t9 inf\n",
];

const TOML_FILES: [&str; 3] = [
    include_str!("../fixtures/solids.toml"),
    "scale = 2\nsolid = { type = 'hull', radius = 1, max_corners = 4, \
     points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]] }\n",
    "size = 16\n[[shape]]\ntype = 'sphere'\nradius = 5\nnoise = { wavelength = 4, amplitude = 1 }\n",
];

fn main() -> std::io::Result<()> {
    let seeds = TARGETS.map(|(target, format)| (target, samples(format)));
    let others = [
        ("compressed", streams().into()),
        ("heights", maps::grey_images().into()),
        ("table", TABLES.map(Vec::from).into()),
        ("toml_file", TOML_FILES.map(Vec::from).into()),
    ];
    for (target, seeds) in seeds.into_iter().chain(others) {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/corpus").join(target);
        std::fs::create_dir_all(&folder)?;
        for (index, sample) in seeds.iter().enumerate() {
            std::fs::write(folder.join(format!("seed-{index}")), sample)?;
        }
    }
    Ok(())
}

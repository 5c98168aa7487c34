//! Writes the seeds of each fuzz target into `tests/fuzz/corpus`.

use std::path::Path;

use hitscan::load::Format;
use hitscan_tests::files::{samples, streams};

const TARGETS: [(&str, Format); 7] = [
    ("obj", Format::Obj),
    ("stl", Format::Stl),
    ("ply", Format::Ply),
    ("gltf", Format::Gltf),
    ("pof", Format::Pof),
    ("vox", Format::Vox),
    ("baked", Format::Baked),
];

fn main() -> std::io::Result<()> {
    let seeds = TARGETS.map(|(target, format)| (target, samples(format)));
    for (target, seeds) in seeds.into_iter().chain([("compressed", streams().into())]) {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/corpus").join(target);
        std::fs::create_dir_all(&folder)?;
        for (index, sample) in seeds.iter().enumerate() {
            std::fs::write(folder.join(format!("seed-{index}")), sample)?;
        }
    }
    Ok(())
}

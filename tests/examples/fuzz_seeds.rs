//! Writes the seeds of each fuzz target into `tests/fuzz/corpus`.

use std::path::Path;

use hitscan::load::Format;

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
    for (target, format) in TARGETS {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/corpus").join(target);
        std::fs::create_dir_all(&folder)?;
        for (index, sample) in hitscan_tests::files::samples(format).iter().enumerate() {
            std::fs::write(folder.join(format!("seed-{index}")), sample)?;
        }
    }
    Ok(())
}

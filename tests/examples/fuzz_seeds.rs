//! Writes the seeds of each fuzz target into `tests/fuzz/corpus`.

use std::path::Path;

use hitscan::load::Format;

fn main() -> std::io::Result<()> {
    for format in [Format::Obj, Format::Stl, Format::Ply, Format::Gltf, Format::Pof] {
        let target = format.to_string().to_lowercase();
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/corpus").join(target);
        std::fs::create_dir_all(&folder)?;
        for (index, sample) in hitscan_tests::files::samples(format).iter().enumerate() {
            std::fs::write(folder.join(format!("seed-{index}")), sample)?;
        }
    }
    Ok(())
}

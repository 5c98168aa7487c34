//! Writes the baked files of `tests/fixtures`.

use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
    for (name, shape) in hitscan_tests::files::fixtures() {
        std::fs::write(folder.join(name), shape.bake()?)?;
    }
    Ok(())
}

//! Writes the fixtures that the current version of the baked format lacks. It replaces none.

use std::fs::{File, create_dir_all};
use std::io::Write;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = format!("{}/fixtures/v{}", env!("CARGO_MANIFEST_DIR"), hitscan::baked::VERSION);
    create_dir_all(&folder)?;
    for (name, shape) in hitscan_tests::files::fixtures() {
        let path = format!("{folder}/{name}");
        if !std::fs::exists(&path)? {
            File::create_new(path)?.write_all(&shape.bake()?)?;
        }
    }
    Ok(())
}

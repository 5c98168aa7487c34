//! Writes the fixtures that the current version of the baked format lacks. It replaces none.

use hitscan_tests::files::{fixtures, height_samples, hull_samples};
use std::fs::{File, create_dir_all};
use std::io::Write;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = format!("{}/fixtures/v{}", env!("CARGO_MANIFEST_DIR"), hitscan::baked::VERSION);
    create_dir_all(format!("{folder}/hulls"))?;
    create_dir_all(format!("{folder}/heights"))?;
    let mut files =
        Vec::from_iter(["hulls/hull.hsb", "hulls/set.hsb"].into_iter().zip(hull_samples()));
    let heights = ["heights/whole.hsb", "heights/float.hsb"].into_iter().zip(height_samples());
    for (name, shape) in fixtures().into_iter().chain(heights) {
        files.push((name, shape.bake()?.to_vec()));
    }
    for (name, bytes) in files {
        let path = format!("{folder}/{name}");
        if !std::fs::exists(&path)? {
            File::create_new(path)?.write_all(&bytes)?;
        }
    }
    Ok(())
}

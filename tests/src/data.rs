//! Real models, which are not part of the project. `HITSCAN_DATA` names their folder.

use crate::Triangle;
use std::path::PathBuf;

/// Where a file of the data folder is.
///
/// # Panics
/// If `HITSCAN_DATA` is not set.
pub fn path(file: &str) -> PathBuf {
    let folder = std::env::var_os("HITSCAN_DATA");
    PathBuf::from(folder.expect("set HITSCAN_DATA to the folder of models")).join(file)
}

/// All that collides by default in a model, such as `meshes/koala.obj`.
///
/// # Panics
/// If it cannot be loaded.
pub fn triangles(file: &str) -> Vec<Triangle> {
    let data = hitscan::load::open(path(file)).unwrap_or_else(|error| panic!("{error}")).flatten();
    data.triangles.iter().map(|triangle| triangle.map(|i| data.vertices[i as usize])).collect()
}

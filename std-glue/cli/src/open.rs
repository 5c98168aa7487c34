//! Opening a `MODEL` argument.

use std::path::Path;
use std::time::{Duration, Instant};

use hitscan::load::{Asset, Loader};
use hitscan::mesh::Attributes;
use hitscan::{Mesh, Shape};

use crate::error::{Error, Result};
use crate::progress;

/// A file, ready to be queried.
pub struct Opened {
    pub shape: Shape,
    /// What it was built from, if that was triangles.
    pub asset: Option<Asset>,
    /// How long building took, without reading and parsing.
    pub build_time: Duration,
}

pub fn open(path: &Path) -> Result<Opened> {
    let bar = progress::bar("loading", 1000);
    let show = |fraction: f32| bar.set_position((1000.0 * fraction) as u64);
    let asset = Loader::new().progress(&show).open(path)?;
    bar.set_message("building");
    let data = asset.flatten();
    let start = Instant::now();
    let failed = |error| Error::in_file(path, error);
    let mut mesh = Mesh::build(&data.vertices, &data.triangles).map_err(failed)?;
    mesh.set_attributes(Attributes::new().with_materials(&data.materials)).map_err(failed)?;
    Ok(Opened { shape: mesh.into(), asset: Some(asset), build_time: start.elapsed() })
}

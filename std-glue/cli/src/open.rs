//! Opening a `MODEL` argument.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use hitscan::load::{Asset, Format, Loader};
use hitscan::mesh::Builder;
use hitscan::{Isa, Shape};

use crate::error::{Error, Result};
use crate::flags::Layout;
use crate::{output, progress, solids, table};

/// A model file. It dereferences to the path.
#[derive(clap::Args)]
pub struct Source {
    /// An OBJ, STL, PLY, glTF, GLB, POF, MagicaVoxel or baked file, or a TOML file of solids
    model: PathBuf,

    /// Let a glTF file read buffers from this folder, besides its own
    #[arg(long, value_name = "FOLDER")]
    allow_folder: Vec<PathBuf>,
}

impl Deref for Source {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.model
    }
}

/// A file, ready to be queried.
pub struct Opened {
    pub shape: Shape,
    /// What it was built from, if that was triangles.
    pub asset: Option<Asset>,
    /// How long building took, or checking a baked file, without reading and parsing.
    pub build_time: Duration,
}

impl Opened {
    /// Prints the line of `--stats`.
    pub fn note_stats(&self, isa: Isa, query_time: Duration, queries: usize) {
        output::note(format_args!(
            "isa={isa} build_seconds={:.6} query_seconds={:.6} queries={queries} threads={}",
            self.build_time.as_secs_f64(),
            query_time.as_secs_f64(),
            rayon::current_num_threads(),
        ));
    }
}

/// Opens a file of any format. A baked one is not built again, and so has no asset.
pub fn open(source: &Source) -> Result<Opened> {
    open_in(source, None)
}

/// As [`open`], in this layout if one is given, even if that means building a baked file again.
pub fn open_in(source: &Source, layout: Option<Layout>) -> Result<Opened> {
    source.open(false, layout)
}

/// As [`open_in`], with the asset of a baked mesh or model too.
pub fn open_with_asset(source: &Source, layout: Option<Layout>) -> Result<Opened> {
    source.open(true, layout)
}

impl Source {
    fn open(&self, unbake: bool, layout: Option<Layout>) -> Result<Opened> {
        let path: &Path = self;
        if let Some(folder) = self.allow_folder.iter().find(|folder| !folder.is_dir()) {
            return Err(Error::in_file(folder, "--allow-folder needs a folder that exists"));
        }
        let loader = self.allow_folder.iter().fold(Loader::new().path(path), Loader::allow_folder);
        let bytes = progress::during("reading", || loader.read(path))?;
        let format = Format::detect(&bytes, Some(path));
        if solids::is_level(&bytes, path, format) {
            let text =
                table::text_of(&bytes).ok_or_else(|| Error::in_file(path, "not a TOML file"))?;
            let level = progress::during("loading", || solids::Level::parse(path, &text))?;
            let (shape, build_time) = timed("building", || level.build().map(Shape::from))?;
            return Ok(Opened { shape, asset: None, build_time });
        }
        if format == Some(Format::Vox) {
            let (shape, build_time) = timed("building", || loader.parse_shape(&bytes))?;
            return Ok(Opened { shape, asset: None, build_time });
        }
        if format == Some(Format::Baked) {
            let (shape, build_time) = timed("checking", || {
                let shape = loader.parse_shape(&bytes)?;
                layout.into_iter().try_fold(shape, |shape, layout| layout.convert(shape))
            })?;
            let has_triangles = matches!(
                shape,
                Shape::Mesh(_) | Shape::Pose(_) | Shape::CompactMesh(_) | Shape::CompactPose(_)
            );
            let asset = (unbake && has_triangles).then(|| parse(loader, &bytes)).transpose()?;
            return Ok(Opened { shape, asset, build_time });
        }
        let asset = parse(loader, &bytes)?;
        drop(bytes);
        let build = || match layout {
            Some(Layout::Compact) => asset.to_shape_with(Builder::new().compact()),
            _ => asset.to_shape(),
        };
        let build = || build().map_err(|error| Error::in_file(path, error));
        let (shape, build_time) = timed("building", build)?;
        Ok(Opened { shape, asset: Some(asset), build_time })
    }
}

fn parse(loader: Loader, bytes: &[u8]) -> Result<Asset> {
    let bar = progress::bar("loading", 1000);
    let show = |fraction: f32| bar.set_position((1000.0 * fraction) as u64);
    Ok(loader.progress(&show).parse(bytes)?)
}

fn timed<E: Into<Error>>(
    task: &'static str,
    work: impl FnOnce() -> std::result::Result<Shape, E>,
) -> Result<(Shape, Duration)> {
    progress::during(task, || {
        let start = Instant::now();
        work().map(|shape| (shape, start.elapsed())).map_err(Into::into)
    })
}

//! Opening a `MODEL` argument.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use hitscan::load::{Asset, Format, Loader};
use hitscan::mesh::Builder;
use hitscan::{Aabb, Collider, ConvexHull, Isa, Shape, VoxelGrid, hull};

use crate::error::{Error, Result};
use crate::flags::Layout;
use crate::heights::{self, HeightFlags};
use crate::limits::{self, LimitFlags};
use crate::save::Outputs;
use crate::toml_file::entries::File;
use crate::{output, progress, solids, text};

/// A model file. It dereferences to the path.
#[derive(Clone, clap::Args)]
pub struct Source {
    /// An OBJ, STL, PLY, glTF, GLB, POF, MagicaVoxel or baked file, a PNG or .r16 height map, or a TOML
    /// file of solids
    model: PathBuf,

    /// Let a glTF file read buffers from this folder, besides its own
    #[arg(long, value_name = "FOLDER")]
    allow_folder: Vec<PathBuf>,

    #[command(flatten)]
    limits: LimitFlags,

    #[command(flatten)]
    map: HeightFlags,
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

impl Source {
    /// Opens a file of any format, in `layout` if one is given. A baked one has no asset, and is
    /// built again only if it has the other layout. Fails if it reads one of `outputs`.
    pub fn open(&self, layout: Option<Layout>, outputs: &Outputs) -> Result<Opened> {
        self.load(layout, outputs, false)
    }

    /// As [`open`](Self::open), with the asset of a baked mesh or model too.
    pub fn open_with_asset(&self, layout: Option<Layout>, outputs: &Outputs) -> Result<Opened> {
        self.load(layout, outputs, true)
    }

    /// Another file, to be read with the same options.
    pub fn beside(&self, path: &Path) -> Self {
        Self { model: path.into(), ..self.clone() }
    }

    /// The convex hull of what collides by default.
    pub fn hull(&self, builder: hull::Builder, outputs: &Outputs) -> Result<ConvexHull> {
        let path: &Path = self;
        let (loader, bytes) = self.read(outputs)?;
        let format = Format::detect(&bytes, Some(path));
        let is_built =
            matches!(format, Some(Format::Vox | Format::Baked | Format::Png | Format::R16));
        let shape =
            is_built.then(|| loader.parse_shape(&bytes)).transpose().map_err(limits::explain)?;
        if solids::is_level(&bytes, path, format) || matches!(shape, Some(Shape::Solids(_))) {
            return Err(Error::in_file(
                path,
                "a hull needs a model of triangles or voxels, not of solids",
            ));
        }
        let points = match shape {
            Some(Shape::Voxels(grid)) => corners(&grid),
            Some(shape) if heights::view(&shape).is_some() => heights::corners(&shape),
            _ => parse(loader, &bytes, outputs)?.flatten().vertices,
        };
        if points.is_empty() {
            return Err(Error::in_file(path, "nothing in the model collides, so it has no hull"));
        }
        let hull = progress::during("building", || ConvexHull::build_with(builder, &points));
        hull.map_err(|error| Error::in_file(path, error))
    }

    fn read(&self, outputs: &Outputs) -> Result<(Loader<'static>, Vec<u8>)> {
        let path: &Path = self;
        outputs.protect(path)?;
        if let Some(folder) = self.allow_folder.iter().find(|folder| !folder.is_dir()) {
            return Err(Error::in_file(folder, "--allow-folder needs a folder that exists"));
        }
        let loader = self.map.applied_to(Loader::new().path(path).limits(self.limits.get()));
        let loader = self.allow_folder.iter().fold(loader, Loader::allow_folder);
        let bytes = progress::during("reading", || loader.read(path)).map_err(limits::explain)?;
        Ok((loader, bytes))
    }

    fn load(&self, layout: Option<Layout>, outputs: &Outputs, unbake: bool) -> Result<Opened> {
        let path: &Path = self;
        let (loader, bytes) = self.read(outputs)?;
        let format = Format::detect(&bytes, Some(path));
        self.map.warn_if_unused(path, format);
        if solids::is_level(&bytes, path, format) {
            let text =
                &text::decode(&bytes).ok_or_else(|| Error::in_file(path, "not a TOML file"))?;
            let level = progress::during("loading", || solids::Level::parse(File { path, text }))?;
            let (shape, build_time) = timed("building", || level.build().map(Shape::from))?;
            return Ok(Opened { shape, asset: None, build_time });
        }
        if matches!(format, Some(Format::Vox | Format::Png | Format::R16)) {
            let (shape, build_time) =
                timed("building", || loader.parse_shape(&bytes).map_err(limits::explain))?;
            return Ok(Opened { shape, asset: None, build_time });
        }
        if format == Some(Format::Baked) {
            let (shape, build_time) = timed("checking", || {
                let shape = loader.parse_shape(&bytes).map_err(limits::explain)?;
                layout.into_iter().try_fold(shape, |shape, layout| layout.convert(shape))
            })?;
            let has_triangles = matches!(
                shape,
                Shape::Mesh(_) | Shape::Pose(_) | Shape::CompactMesh(_) | Shape::CompactPose(_)
            );
            let asset =
                (unbake && has_triangles).then(|| parse(loader, &bytes, outputs)).transpose()?;
            return Ok(Opened { shape, asset, build_time });
        }
        let asset = parse(loader, &bytes, outputs)?;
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

/// Prints the warnings. Fails if the model refers to one of `outputs`.
fn parse(loader: Loader, bytes: &[u8], outputs: &Outputs) -> Result<Asset> {
    let bar = progress::bar("loading", 1000);
    let show = |fraction: f32| bar.set_position((1000.0 * fraction) as u64);
    let asset = loader.progress(&show).parse(bytes).map_err(limits::explain)?;
    drop(bar);
    asset.referenced_files.iter().try_for_each(|file| outputs.protect(file))?;
    asset.warnings.iter().for_each(output::warn);
    Ok(asset)
}

/// The corners of the solid voxels.
fn corners(grid: &VoxelGrid) -> Vec<[f32; 3]> {
    let mut corners = Vec::new();
    grid.view().for_each_cube(|cells, _| {
        let Aabb { min, max } = grid.lattice().bounds(cells);
        corners.extend((0..8).map(|i| [0, 1, 2].map(|axis| [min, max][i >> axis & 1][axis])));
    });
    corners
}

fn timed(task: &'static str, work: impl FnOnce() -> Result<Shape>) -> Result<(Shape, Duration)> {
    progress::during(task, || {
        let start = Instant::now();
        work().map(|shape| (shape, start.elapsed()))
    })
}

//! Flags that several commands share.

use std::path::Path;

use hitscan::mesh::Builder;
use hitscan::scene::{Part, Selection};
use hitscan::{Isa, Pose, Shape};
use hitscan_kernels::Vec3;

use crate::error::{Error, Result};

/// What runs the queries. The results are the same whatever these say.
#[derive(clap::Args)]
pub struct Machine {
    /// Use this backend: scalar, sse4.1, avx2 or neon [default: the fastest]
    #[arg(long)]
    isa: Option<Isa>,

    /// Use this many threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Machine {
    /// Starts the threads, and returns the backend. Call it before any other use of threads.
    pub fn start(&self) -> Result<Isa> {
        let threads = self.threads.map_or(0, usize::from);
        rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
        Ok(self.isa.unwrap_or_else(Isa::detect))
    }
}

/// How meshes lie in memory.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Layout {
    /// The quickest to query
    Fast,
    /// About a third of the size, with the same results
    Compact,
}

impl Layout {
    /// The shape in this layout, built again if it has the other.
    pub fn convert(self, shape: Shape) -> Result<Shape> {
        let (fast, compact) = (Builder::new(), Builder::new().compact());
        Ok(match (self, &shape) {
            (Self::Fast, Shape::CompactMesh(mesh)) => mesh.rebuilt(fast)?.into(),
            (Self::Fast, Shape::CompactPose(pose)) => {
                Pose::new(pose.model().rebuilt(fast)?)?.into()
            }
            (Self::Compact, Shape::Mesh(mesh)) => mesh.rebuilt(compact)?.into(),
            (Self::Compact, Shape::Pose(pose)) => Pose::new(pose.model().rebuilt(compact)?)?.into(),
            _ => shape,
        })
    }
}

/// What the queries meet in a model of several parts.
#[derive(clap::Args)]
pub struct Parts {
    /// Meet the model's shield instead of its hull
    #[arg(long)]
    shield: bool,

    /// Meet both the shield and the hull
    #[arg(long, conflicts_with = "shield")]
    hull_and_shield: bool,

    /// Meet each part's mesh of this level of detail, or else its next finer one
    #[arg(long, value_name = "LEVEL", default_value_t = 0,
          value_parser = clap::value_parser!(u8).range(..Part::LEVELS as i64))]
    detail: u8,

    /// Meet triangles of invisible materials as well
    #[arg(long)]
    invisible: bool,
}

impl Parts {
    /// The selection in `shape`, which came from `path`.
    pub fn selection(&self, shape: &Shape, path: &Path) -> Result<Selection<'static>> {
        let parts = match shape {
            Shape::Pose(pose) => pose.model().parts(),
            Shape::CompactPose(pose) => pose.model().parts(),
            _ => &[],
        };
        if self.shield && !parts.iter().any(Part::is_shield) {
            return Err(Error::in_file(path, "the model has no shield; leave out --shield"));
        }
        let selection = Selection::new().detail(self.detail);
        let selection = if self.invisible { selection.invisible() } else { selection };
        Ok(match (self.shield, self.hull_and_shield) {
            (true, _) => selection.shield(),
            (_, true) => selection.hull_and_shield(),
            _ => selection,
        })
    }
}

/// Reads a radius or a distance.
pub fn length(text: &str) -> std::result::Result<f32, &'static str> {
    let length = text.trim().parse().ok().filter(|length| (0.0..=1e18).contains(length));
    length.ok_or("expected a length from 0 to 1e18, as in 0.25")
}

/// Reads `X,Y,Z`.
pub fn point(text: &str) -> std::result::Result<Vec3<f64>, &'static str> {
    let finite = |word: &str| word.trim().parse().ok().filter(|x: &f64| (*x as f32).is_finite());
    match text.split(',').map(finite).collect::<Vec<_>>()[..] {
        [Some(x), Some(y), Some(z)] => Ok(Vec3::new(x, y, z)),
        _ => Err("expected three finite numbers, as in 1.5,0,-2"),
    }
}

/// Reads a length along each axis.
pub fn lengths(text: &str) -> std::result::Result<[f32; 3], &'static str> {
    let lengths: Option<Vec<_>> = text.split(',').map(|word| length(word).ok()).collect();
    let three = lengths.and_then(|lengths| lengths.try_into().ok());
    three.ok_or("expected three lengths from 0 to 1e18, as in 1,0.5,2")
}

/// Reads a vector that is no longer along any axis than a [`length`].
pub fn offset(text: &str) -> std::result::Result<[f32; 3], &'static str> {
    let vector = point(text).ok().map(|vector| vector.narrow().to_array());
    let short = vector.filter(|vector| vector.iter().all(|x| x.abs() <= 1e18));
    short.ok_or("expected three numbers from -1e18 to 1e18, as in 0,0.9,0")
}

/// Reads `WIDTHxHEIGHT`.
pub fn picture_size(text: &str) -> std::result::Result<[u32; 2], &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=16384).contains(side));
    let sides = text.split_once(['x', 'X']).and_then(|(x, y)| Some([side(x)?, side(y)?]));
    sides.ok_or("expected a width and a height from 1 to 16384, as in 1024x768")
}

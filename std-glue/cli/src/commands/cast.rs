//! `hitscan cast`: a row of results for each query of a CSV file.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use hitscan::{Collider, Hit, ParallelCollider, Ray, Sphere, Sweep, Written};
use rayon::prelude::*;

use crate::error::Result;
use crate::output::{self, Float, Point};
use crate::table::{self, Column};
use crate::{flags, open, progress};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: open::Source,

    /// Rows of ox,oy,oz,dx,dy,dz and optionally t_max; - reads standard input
    #[arg(value_name = "QUERIES.csv")]
    queries: PathBuf,

    /// Sweep a sphere of this radius along each ray, and add the column depth
    #[arg(long, value_name = "R", value_parser = flags::length, allow_negative_numbers = true)]
    radius: Option<f32>,

    /// Say only whether each query hits anything
    #[arg(long)]
    any: bool,

    /// Write a row for each crossing, or each primitive that a sphere touches, nearest first
    #[arg(long, conflicts_with = "any")]
    all: bool,

    /// Ignore faces that are met from behind
    #[arg(long)]
    cull_back: bool,

    #[command(flatten)]
    parts: flags::Parts,

    #[command(flatten)]
    machine: flags::Machine,

    /// How meshes lie in memory [default: fast, or that of a baked model]
    #[arg(long, value_enum)]
    layout: Option<flags::Layout>,

    /// Print the backend and the times taken to standard error
    #[arg(long)]
    stats: bool,
}

const COLUMNS: [Column<f32>; 7] = [
    Column::required(&["ox", "origin_x"]),
    Column::required(&["oy", "origin_y"]),
    Column::required(&["oz", "origin_z"]),
    Column::required(&["dx", "direction_x", "dir_x"]),
    Column::required(&["dy", "direction_y", "dir_y"]),
    Column::required(&["dz", "direction_z", "dir_z"]),
    Column::optional(&["t_max"], f32::INFINITY),
];

const HEADER: &str = "query,hit,t,x,y,z,nx,ny,nz,part,primitive,front,material";

/// How many queries are answered before their rows are written, which bounds the memory for hits.
const ROUND: usize = 1 << 15;

pub fn run(args: &Args) -> Result {
    let isa = args.machine.start()?;
    let rows = table::read(&args.queries, &COLUMNS)?.rows;
    let opened = open::open_in(&args.model, args.layout)?;
    let selection = args.parts.selection(&opened.shape, &args.model)?;
    let selected = opened.shape.select(&selection);
    let model = selected.query().isa(isa);
    let model = if args.cull_back { model.cull_back_faces() } else { model };

    let rows_of = Rows { model: &model, with_depth: args.radius.is_some() };
    output::print(|out| rows_of.header(out))?;
    let bar = progress::bar("casting", rows.len() as u64);
    let mut answers = Answers::new(args);
    let mut query_time = Duration::ZERO;
    for (first, rows) in (0..).step_by(ROUND).zip(rows.chunks(ROUND)) {
        let ray = |&[x, y, z, dx, dy, dz, t]: &[f32; 7]| Ray::new([x, y, z], [dx, dy, dz]).up_to(t);
        let rays: Vec<Ray> = rows.iter().map(ray).collect();
        answers.resize(rays.len());
        let start = Instant::now();
        match args.radius {
            Some(radius) => answers.cast_spheres(&model, &rays, radius)?,
            None => answers.cast_rays(&model, &rays)?,
        }
        query_time += start.elapsed();
        bar.suspend(|| output::print(|out| answers.write(out, &rows_of, first)))?;
        bar.inc(rays.len() as u64);
    }
    drop(bar);

    if args.stats {
        opened.note_stats(isa, query_time, rows.len());
    }
    Ok(())
}

/// An answer for each query of a round.
enum Answers {
    Closest(Vec<Option<Hit>>),
    Any(Vec<bool>),
    All(Vec<Vec<Hit>>),
}

impl Answers {
    fn new(args: &Args) -> Self {
        match (args.any, args.all) {
            (true, _) => Self::Any(Vec::new()),
            (_, true) => Self::All(Vec::new()),
            _ => Self::Closest(Vec::new()),
        }
    }

    fn resize(&mut self, queries: usize) {
        match self {
            Self::Closest(hits) => hits.resize(queries, None),
            Self::Any(blocked) => blocked.resize(queries, false),
            Self::All(lists) => lists.resize(queries, Vec::new()),
        }
    }

    fn cast_rays(&mut self, model: &(impl Collider + Sync), rays: &[Ray]) -> Result {
        match self {
            Self::Closest(hits) => model.par_cast_rays(rays, hits)?,
            Self::Any(blocked) => model.par_blocks_rays(rays, blocked)?,
            Self::All(lists) => list_all(lists, rays, |ray, room| model.crossings(ray, room)),
        }
        Ok(())
    }

    fn cast_spheres(
        &mut self,
        model: &(impl Collider + Sync),
        paths: &[Ray],
        radius: f32,
    ) -> Result {
        let sweeps: Vec<Sweep<Sphere>> =
            paths.iter().map(|&path| Sweep::sphere(path, radius)).collect();
        match self {
            Self::Closest(hits) => model.par_cast_sweeps(&sweeps, hits)?,
            Self::Any(blocked) => model.par_blocks_sweeps(&sweeps, blocked)?,
            Self::All(lists) => {
                list_all(lists, &sweeps, |sweep, room| model.sweep_hits(sweep, room))
            }
        }
        Ok(())
    }

    /// Writes the rows, numbering the queries from `first`.
    fn write(
        &self,
        out: &mut impl Write,
        rows: &Rows<impl Collider>,
        first: usize,
    ) -> io::Result<()> {
        match self {
            Self::Closest(hits) => (first..)
                .zip(hits)
                .try_for_each(|(query, hit)| rows.hits(out, query, hit.as_slice())),
            Self::Any(blocked) => (first..)
                .zip(blocked)
                .try_for_each(|(query, &blocked)| rows.bare(out, query, blocked)),
            Self::All(lists) => {
                (first..).zip(lists).try_for_each(|(query, hits)| rows.hits(out, query, hits))
            }
        }
    }
}

/// Gives each list all the hits of its query, however many there are.
fn list_all<Q: Copy + Sync>(
    lists: &mut [Vec<Hit>],
    queries: &[Q],
    search: impl Fn(Q, &mut [Hit]) -> Written + Sync,
) {
    let room = || vec![Hit::default(); 16];
    lists.par_iter_mut().zip(queries).for_each_init(room, |room, (list, &query)| {
        let mut found = search(query, room);
        while found.more {
            room.resize(4 * room.len(), Hit::default());
            found = search(query, room);
        }
        room[..found.count].clone_into(list);
    });
}

/// The form of the output.
struct Rows<'a, C> {
    model: &'a C,
    with_depth: bool,
}

impl<C: Collider> Rows<'_, C> {
    fn header(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{HEADER}{}", if self.with_depth { ",depth" } else { "" })
    }

    /// A row with nothing after `hit`.
    fn bare(&self, out: &mut impl Write, query: usize, hit: bool) -> io::Result<()> {
        let depth = if self.with_depth { "," } else { "" };
        writeln!(out, "{query},{},,,,,,,,,,,{depth}", u8::from(hit))
    }

    fn hits(&self, out: &mut impl Write, query: usize, hits: &[Hit]) -> io::Result<()> {
        if hits.is_empty() {
            return self.bare(out, query, false);
        }
        for hit in hits {
            let (t, point, normal) = (Float(hit.t), Point(hit.point), Point(hit.normal));
            let (part, primitive, front) = (hit.part, hit.primitive, u8::from(hit.front_face));
            write!(out, "{query},1,{t},{point},{normal},{part},{primitive},{front},")?;
            if let Some(material) = self.model.material(hit) {
                write!(out, "{material}")?;
            }
            if self.with_depth {
                write!(out, ",{}", Float(hit.depth))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

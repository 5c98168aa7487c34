//! `hitscan cast`: a row of results for each query of a CSV file.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use hitscan::{Collider, Hit, ParallelCollider, Ray};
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

    /// Say only whether each query hits anything
    #[arg(long)]
    any: bool,

    /// Write a row for each crossing, nearest first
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

    output::print(|out| writeln!(out, "{HEADER}"))?;
    let bar = progress::bar("casting", rows.len() as u64);
    let mut answers = Answers::new(args);
    let mut query_time = Duration::ZERO;
    for (first, rows) in (0..).step_by(ROUND).zip(rows.chunks(ROUND)) {
        let ray = |&[x, y, z, dx, dy, dz, t]: &[f32; 7]| Ray::new([x, y, z], [dx, dy, dz]).up_to(t);
        let rays: Vec<Ray> = rows.iter().map(ray).collect();
        answers.resize(rays.len());
        let start = Instant::now();
        answers.cast_rays(&model, &rays)?;
        query_time += start.elapsed();
        bar.suspend(|| output::print(|out| answers.write(out, &model, first)))?;
        bar.inc(rays.len() as u64);
    }
    drop(bar);

    if args.stats {
        output::note(format_args!(
            "isa={isa} build_seconds={:.6} query_seconds={:.6} queries={} threads={}",
            opened.build_time.as_secs_f64(),
            query_time.as_secs_f64(),
            rows.len(),
            rayon::current_num_threads(),
        ));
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
            Self::All(lists) => {
                let room = || vec![Hit::default(); 16];
                lists.par_iter_mut().zip(rays).for_each_init(room, |room, (list, &ray)| {
                    let mut crossings = model.crossings(ray, room);
                    while crossings.more {
                        room.resize(4 * room.len(), Hit::default());
                        crossings = model.crossings(ray, room);
                    }
                    room[..crossings.count].clone_into(list);
                });
            }
        }
        Ok(())
    }

    /// Writes the rows, numbering the queries from `first`.
    fn write(&self, out: &mut impl Write, model: &impl Collider, first: usize) -> io::Result<()> {
        match self {
            Self::Closest(hits) => (first..)
                .zip(hits)
                .try_for_each(|(query, hit)| write_hits(out, model, query, hit.as_slice())),
            Self::Any(blocked) => (first..)
                .zip(blocked)
                .try_for_each(|(query, &blocked)| write_bare(out, query, blocked)),
            Self::All(lists) => (first..)
                .zip(lists)
                .try_for_each(|(query, hits)| write_hits(out, model, query, hits)),
        }
    }
}

/// A row with nothing after `hit`.
fn write_bare(out: &mut impl Write, query: usize, hit: bool) -> io::Result<()> {
    writeln!(out, "{query},{},,,,,,,,,,,", u8::from(hit))
}

fn write_hits(
    out: &mut impl Write,
    model: &impl Collider,
    query: usize,
    hits: &[Hit],
) -> io::Result<()> {
    if hits.is_empty() {
        return write_bare(out, query, false);
    }
    for hit in hits {
        let (t, point, normal) = (Float(hit.t), Point(hit.point), Point(hit.normal));
        let (part, primitive, front) = (hit.part, hit.primitive, u8::from(hit.front_face));
        write!(out, "{query},1,{t},{point},{normal},{part},{primitive},{front},")?;
        match model.material(hit) {
            Some(material) => writeln!(out, "{material}")?,
            None => writeln!(out)?,
        }
    }
    Ok(())
}

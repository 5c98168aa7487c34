//! `hitscan cast`: a row of results for each query of a CSV file.

mod all;
mod batch;
mod rows;
mod shape;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use hitscan::{Collider, Hit, Ray};

use self::all::{AllHits, Rank};
use self::rows::Rows;
use self::shape::ShapeFlags;
use crate::error::Result;
use crate::save::Outputs;
use crate::table::Column;
use crate::turned_rows::TurnedRows;
use crate::{flags, open, output, progress};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: open::Source,

    /// Rows of ox,oy,oz,dx,dy,dz and optionally t_max, and a quaternion qx,qy,qz,qw that turns a
    /// capsule, box, hull or body; - reads standard input
    #[arg(value_name = "QUERIES.csv")]
    queries: PathBuf,

    #[command(flatten)]
    shape: ShapeFlags,

    /// Say only whether each query hits anything
    #[arg(long)]
    any: bool,

    /// Write a row for each crossing, or each primitive that the shape touches, nearest first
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

const COLUMNS: [Column; 7] = [
    Column::required(&["ox", "origin_x"]),
    Column::required(&["oy", "origin_y"]),
    Column::required(&["oz", "origin_z"]),
    Column::required(&["dx", "direction_x", "dir_x"]),
    Column::required(&["dy", "direction_y", "dir_y"]),
    Column::required(&["dz", "direction_z", "dir_z"]),
    Column::optional(&["t_max"], f64::INFINITY),
];

/// The most queries that are answered before their rows are written.
const ROUND: usize = 1 << 15;

pub fn run(args: &Args) -> Result {
    let isa = args.machine.start()?;
    let shape = args.shape.shape(&args.model, args.layout, isa)?;
    let queries = TurnedRows::read(&args.queries, &COLUMNS, shape.turns())?;
    let query = |index| {
        let ([x, y, z, dx, dy, dz, t_max], rotation) = queries.get(index);
        (Ray::new([x, y, z], [dx, dy, dz]).up_to(t_max), rotation)
    };
    let opened = args.model.open(args.layout, &Outputs::STANDARD)?;
    let selection = args.parts.selection(&opened.shape, &args.model)?;
    let selected = opened.shape.select(&selection);
    let model = selected.query().isa(isa);
    let model = if args.cull_back { model.cull_back_faces() } else { model };

    let rank = if shape.is_swept() { Rank::of_contact } else { Rank::of_crossing };
    let rows = Rows { material: &|hit| model.material(hit), with_depth: shape.is_swept() };
    output::print(|out| rows.header(out))?;

    let bar = progress::bar("casting", queries.count() as u64);
    let mut query_time = Duration::ZERO;
    for first in (0..queries.count()).step_by(ROUND) {
        let count = ROUND.min(queries.count() - first);
        let batch = shape.batch((first..first + count).map(query));
        let (start, mut writing_time) = (Instant::now(), Duration::ZERO);
        let mut print = |write: &dyn Fn(&mut output::Stdout) -> std::io::Result<()>| {
            let start = Instant::now();
            bar.suspend(|| output::print(write)).map(|()| writing_time += start.elapsed())
        };
        if args.all {
            let search = |query, start, hits: &mut [Hit]| batch.all(model, query, start, hits);
            AllHits::new(&search, rank, all::BUDGET).for_each_batch(count, &mut |pages| {
                print(&|out| {
                    pages.iter().try_for_each(|it| rows.hits(out, first + it.query, &it.hits))
                })
            })?;
        } else if args.any {
            let mut blocked = vec![false; count];
            batch.any(model, &mut blocked)?;
            print(&|out| (first..).zip(&blocked).try_for_each(|(i, &hit)| rows.bare(out, i, hit)))?;
        } else {
            let mut hits = vec![None; count];
            batch.closest(model, &mut hits)?;
            let numbered = || (first..).zip(&hits);
            print(&|out| numbered().try_for_each(|(i, hit)| rows.hits(out, i, hit.as_slice())))?;
        }
        query_time += start.elapsed() - writing_time;
        bar.inc(count as u64);
    }
    drop(bar);

    if args.stats {
        opened.note_stats(isa, query_time, queries.count());
    }
    Ok(())
}

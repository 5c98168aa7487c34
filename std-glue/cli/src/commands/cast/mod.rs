//! `hitscan cast`: a row of results for each query of a CSV file.

mod all;
mod rows;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use hitscan::{Collider, Hit, ParallelCollider, Ray, Sphere, Sweep};

use self::all::{AllHits, Rank};
use self::rows::Rows;
use crate::error::Result;
use crate::save::Outputs;
use crate::table::Column;
use crate::{flags, open, open_table, output, progress};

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
    let queries = open_table::single(&args.queries, &COLUMNS)?;
    let opened = args.model.open(args.layout, &Outputs::STANDARD)?;
    let selection = args.parts.selection(&opened.shape, &args.model)?;
    let selected = opened.shape.select(&selection);
    let model = selected.query().isa(isa);
    let model = if args.cull_back { model.cull_back_faces() } else { model };

    let rank = if args.radius.is_some() { Rank::of_contact } else { Rank::of_crossing };
    let search = |ray, start: Rank, hits: &mut [Hit]| {
        let rest = model.filter(|hit| rank(hit) >= start);
        match args.radius {
            Some(radius) => rest.sweep_hits(Sweep::sphere(ray, radius), hits),
            None => rest.crossings(ray, hits),
        }
    };
    let mut all = AllHits::new(&search, rank, all::BUDGET);
    let rows = Rows { material: &|hit| model.material(hit), with_depth: args.radius.is_some() };
    output::print(|out| rows.header(out))?;

    let bar = progress::bar("casting", queries.len() as u64);
    let mut query_time = Duration::ZERO;
    for (first, queries) in (0..).step_by(ROUND).zip(queries.chunks(ROUND)) {
        let ray = |&[x, y, z, dx, dy, dz, t]: &[f32; 7]| Ray::new([x, y, z], [dx, dy, dz]).up_to(t);
        let rays: Vec<Ray> = queries.iter().map(ray).collect();
        let sweeps = |radius| Vec::from_iter(rays.iter().map(|&ray| Sweep::sphere(ray, radius)));
        let sweeps: Option<Vec<Sweep<Sphere>>> = args.radius.filter(|_| !args.all).map(sweeps);
        let (start, mut writing_time) = (Instant::now(), Duration::ZERO);
        let mut print = |write: &dyn Fn(&mut output::Stdout) -> std::io::Result<()>| {
            let start = Instant::now();
            bar.suspend(|| output::print(write)).map(|()| writing_time += start.elapsed())
        };
        if args.all {
            all.for_each_batch(&rays, &mut |batch| {
                print(&|out| {
                    batch.iter().try_for_each(|it| rows.hits(out, first + it.query, &it.hits))
                })
            })?;
        } else if args.any {
            let mut blocked = vec![false; rays.len()];
            match &sweeps {
                Some(sweeps) => model.par_blocks_sweeps(sweeps, &mut blocked)?,
                None => model.par_blocks_rays(&rays, &mut blocked)?,
            }
            print(&|out| (first..).zip(&blocked).try_for_each(|(i, &hit)| rows.bare(out, i, hit)))?;
        } else {
            let mut hits = vec![None; rays.len()];
            match &sweeps {
                Some(sweeps) => model.par_cast_sweeps(sweeps, &mut hits)?,
                None => model.par_cast_rays(&rays, &mut hits)?,
            }
            let numbered = || (first..).zip(&hits);
            print(&|out| numbered().try_for_each(|(i, hit)| rows.hits(out, i, hit.as_slice())))?;
        }
        query_time += start.elapsed() - writing_time;
        bar.inc(rays.len() as u64);
    }
    drop(bar);

    if args.stats {
        opened.note_stats(isa, query_time, queries.len());
    }
    Ok(())
}

//! `hitscan nearest`: the closest point of a model to each point of a CSV file.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use hitscan::{Collider, Hit};
use rayon::prelude::*;

use crate::error::Result;
use crate::output::{self, Float, Point};
use crate::save::Outputs;
use crate::table::Column;
use crate::{flags, open, open_table, progress};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: open::Source,

    /// Rows of x,y,z; - reads standard input
    #[arg(value_name = "POINTS.csv")]
    points: PathBuf,

    /// Look no farther than this, and leave the row empty if nothing is so near
    #[arg(long, value_name = "DISTANCE", value_parser = flags::length, allow_negative_numbers = true)]
    within: Option<f32>,

    /// Make the distance negative inside the model, which may have holes
    #[arg(long)]
    signed: bool,

    /// Add the generalised winding number: 1 inside, 0 outside, and between those near a hole
    #[arg(long)]
    winding: bool,

    #[command(flatten)]
    parts: flags::Parts,

    #[command(flatten)]
    machine: flags::Machine,

    /// How meshes lie in memory [default: as baked, or else fast]
    #[arg(long, value_enum)]
    layout: Option<flags::Layout>,

    /// Print the backend and the times taken to standard error
    #[arg(long)]
    stats: bool,
}

const COLUMNS: [Column; 3] = [
    Column::required(&["x", "px"]),
    Column::required(&["y", "py"]),
    Column::required(&["z", "pz"]),
];

const HEADER: &str = "query,distance,x,y,z,part,primitive,nx,ny,nz";

/// How many points are answered before their rows are written, which bounds the memory for hits.
const ROUND: usize = 1 << 15;

pub fn run(args: &Args) -> Result {
    let isa = args.machine.start()?;
    let points = open_table::single(&args.points, &COLUMNS)?;
    let opened = args.model.open(args.layout, &Outputs::STANDARD)?;
    let selection = args.parts.selection(&opened.shape, &args.model)?;
    let selected = opened.shape.select(&selection);
    let model = selected.query().isa(isa);
    let within = args.within.unwrap_or(f32::INFINITY);
    let nearest = |point: [f32; 3]| {
        let mut hit = model.closest_point(point, within)?;
        if args.signed {
            hit.t = model.signed_distance(point, within)?;
        }
        Some(hit)
    };
    let answer =
        |&point: &[f32; 3]| (nearest(point), args.winding.then(|| model.winding_number(point)));

    output::print(|out| writeln!(out, "{HEADER}{}", if args.winding { ",winding" } else { "" }))?;
    let bar = progress::bar("searching", points.len() as u64);
    let (mut hits, mut query_time) = (Vec::new(), Duration::ZERO);
    for (first, points) in (0..).step_by(ROUND).zip(points.chunks(ROUND)) {
        let start = Instant::now();
        points.par_iter().map(answer).collect_into_vec(&mut hits);
        query_time += start.elapsed();
        bar.suspend(|| output::print(|out| write_rows(out, first, &hits)))?;
        bar.inc(points.len() as u64);
    }
    drop(bar);

    if args.stats {
        opened.note_stats(isa, query_time, points.len());
    }
    Ok(())
}

/// Numbers the queries from `first`.
fn write_rows(
    out: &mut impl Write,
    first: usize,
    hits: &[(Option<Hit>, Option<f32>)],
) -> io::Result<()> {
    (first..).zip(hits).try_for_each(|(query, &(hit, winding))| {
        match hit {
            Some(Hit { t, point, part, primitive, normal, .. }) => {
                let (distance, point, normal) = (Float(t), Point(point), Point(normal));
                write!(out, "{query},{distance},{point},{part},{primitive},{normal}")?;
            }
            None => write!(out, "{query},,,,,,,,,")?,
        }
        match winding {
            Some(winding) => writeln!(out, ",{}", Float(winding)),
            None => writeln!(out),
        }
    })
}

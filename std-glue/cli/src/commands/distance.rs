//! `hitscan distance`: whether two models touch and how far apart they are, in each pose of a CSV file.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use hitscan::body::{self, Body, PairHit};
use hitscan::{Collider, Transform};
use rayon::prelude::*;

use crate::error::Result;
use crate::output::{self, Float, Point};
use crate::save::Outputs;
use crate::table::Column;
use crate::turned_rows::TurnedRows;
use crate::{flags, open, progress};

#[derive(clap::Args)]
#[command(mut_args(|it| if it.get_id() == "model" { it.value_name("A") } else { it }))]
pub struct Args {
    #[command(flatten)]
    first: open::Source,

    /// Another model, of any kind that A may be
    #[arg(value_name = "B")]
    second: PathBuf,

    /// Rows of x,y,z and optionally qx,qy,qz,qw, which turn B and then move it in A's frame;
    /// - reads standard input
    #[arg(value_name = "POSES.csv")]
    poses: PathBuf,

    /// Look no farther than this, and leave the distance empty if they are not so near
    #[arg(long, value_name = "DISTANCE", value_parser = flags::length, allow_negative_numbers = true)]
    within: Option<f32>,

    /// Add the column overlapping, which is 1 if they touch or one is inside the other
    #[arg(long)]
    overlapping: bool,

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
    Column::required(&["x", "px", "tx"]),
    Column::required(&["y", "py", "ty"]),
    Column::required(&["z", "pz", "tz"]),
];

const HEADER: &str =
    "query,touching,distance,ax,ay,az,bx,by,bz,a_part,a_primitive,b_part,b_primitive";

/// How many poses are answered before their rows are written. Each may take a millisecond.
const ROUND: usize = 1 << 10;

struct Answer {
    closest: Option<PairHit>,
    /// If it was asked for.
    overlapping: Option<bool>,
}

pub fn run(args: &Args) -> Result {
    let isa = args.machine.start()?;
    let poses = TurnedRows::read(&args.poses, &COLUMNS, true)?;
    let mut first = args.first.open(args.layout, &Outputs::STANDARD)?;
    let second = args.first.beside(&args.second).open(args.layout, &Outputs::STANDARD)?;
    first.build_time += second.build_time;
    let selection = args.parts.selection(&first.shape, &args.first)?;
    let selected = first.shape.select(&selection);
    let (still, moved) = (selected.query().isa(isa), second.shape.query().isa(isa));
    let within = args.within.unwrap_or(f32::INFINITY);
    let answer = |query| {
        let (origin, rotation) = poses.get(query);
        let place = Transform::from_quaternion(rotation).translated(origin);
        let (a, b) = (Body::from(&still), Body::new(&moved, place).ok());
        Answer {
            closest: b.and_then(|b| body::closest(&a, &b, within)),
            overlapping: args.overlapping.then(|| b.is_some_and(|b| body::overlaps(&a, &b))),
        }
    };

    let last = if args.overlapping { ",overlapping" } else { "" };
    output::print(|out| writeln!(out, "{HEADER}{last}"))?;
    let bar = progress::bar("measuring", poses.count() as u64);
    let (mut answers, mut query_time) = (Vec::new(), Duration::ZERO);
    for from in (0..poses.count()).step_by(ROUND) {
        let (queries, start) = (from..poses.count().min(from + ROUND), Instant::now());
        queries.into_par_iter().map(answer).collect_into_vec(&mut answers);
        query_time += start.elapsed();
        let mut rows = (from..).zip(&answers);
        bar.suspend(|| output::print(|out| rows.try_for_each(|(i, it)| write_row(out, i, it))))?;
        bar.inc(answers.len() as u64);
    }
    drop(bar);

    if args.stats {
        first.note_stats(isa, query_time, poses.count());
    }
    Ok(())
}

fn write_row(out: &mut impl Write, query: usize, answer: &Answer) -> io::Result<()> {
    match &answer.closest {
        Some(PairHit { t, a, b, .. }) => {
            let (touching, distance) = (u8::from(*t == 0.0), Float(*t));
            write!(out, "{query},{touching},{distance},{},{}", Point(a.point), Point(b.point))?;
            write!(out, ",{},{},{},{}", a.part, a.primitive, b.part, b.primitive)?;
        }
        None => write!(out, "{query},0,,,,,,,,,,,")?,
    }
    match answer.overlapping {
        Some(overlapping) => writeln!(out, ",{}", u8::from(overlapping)),
        None => writeln!(out),
    }
}

//! `hitscan contacts`: the pairs of spheres that touch.

mod batches;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use hitscan::broad::{BroadError, Sphere64};

use self::batches::{Spheres, Tree};
use crate::error::{Error, Result};
use crate::flags::Machine;
use crate::table::{Column, Precision};
use crate::{open_table, output};

#[derive(clap::Args)]
pub struct Args {
    /// A CSV file with the columns x,y,z,r, or - for standard input
    #[arg(value_name = "SPHERES.csv")]
    spheres: PathBuf,
    /// A second such file, to pair the first with instead of with itself
    #[arg(value_name = "OTHER.csv")]
    other: Option<PathBuf>,
    #[command(flatten)]
    machine: Machine,
    /// Print the times and counts to standard error
    #[arg(long)]
    stats: bool,
}

const COLUMNS: [Column; 4] = [
    Column::required(&["x"]),
    Column::required(&["y"]),
    Column::required(&["z"]),
    Column::required(&["r", "radius"]),
];

pub fn run(args: &Args) -> Result {
    if args.spheres == Path::new("-") && args.other.as_ref() == Some(&args.spheres) {
        return Err(Error::new("only one of the two files can be standard input"));
    }
    let isa = args.machine.start()?;
    let mut build_time = Duration::ZERO;
    let spheres = read(&args.spheres, &mut build_time)?;
    let other = args.other.as_ref().map(|path| read(path, &mut build_time)).transpose()?;
    let other: Option<Tree> = other.map(|other| other.tree);

    output::print(|out| writeln!(out, "a,b"))?;
    let (start, mut writing_time, mut count) = (Instant::now(), Duration::ZERO, 0);
    let checks = spheres.for_each_batch(other.as_ref(), isa, batches::BUDGET, &mut |pairs| {
        let start = Instant::now();
        pairs.sort_unstable();
        output::print(|out| pairs.iter().try_for_each(|(a, b)| writeln!(out, "{a},{b}")))?;
        count += pairs.len() as u64;
        writing_time += start.elapsed();
        Ok(())
    })?;
    if args.stats {
        output::note(format_args!(
            "isa={isa} build_seconds={:.6} query_seconds={:.6} pairs={count} checks={checks}",
            build_time.as_secs_f64(),
            (start.elapsed() - writing_time).as_secs_f64(),
        ));
    }
    Ok(())
}

fn read(path: &Path, build_time: &mut Duration) -> Result<Spheres> {
    let (mut list, mut lines) = (Vec::new(), Vec::new());
    open_table::read(path, &COLUMNS, Precision::Double, &mut |line, row| {
        list.push(Sphere64::new([row[0], row[1], row[2]], row[3]));
        lines.push(line);
    })?;
    let (path, start) = (open_table::name(path), Instant::now());
    let spheres = Spheres::new(list).map_err(|error| match error {
        BroadError::BadVolume { index, flaw, .. } => {
            Error::at_line(path, lines[index], format_args!("sphere {index} {flaw}"))
        }
        error => Error::in_file(path, error),
    })?;
    *build_time += start.elapsed();
    Ok(spheres)
}

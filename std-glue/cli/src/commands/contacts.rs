//! `hitscan contacts`: the pairs of spheres that touch.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use hitscan::Threads;
use hitscan::broad::{self, Found, Options, Sphere64, Tree};

use crate::error::{Error, Result};
use crate::flags::Machine;
use crate::output;
use crate::table::{self, Column};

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

/// Double precision throughout, so that surveyed coordinates lose neither digits nor speed.
type Spheres = Tree<Sphere64, u32, broad::Aabb64>;

pub fn run(args: &Args) -> Result {
    if args.spheres == Path::new("-") && args.other.as_ref() == Some(&args.spheres) {
        return Err(Error::new("only one of the two files can be standard input"));
    }
    let isa = args.machine.start()?;
    let mut build_seconds = 0.0;
    let tree = read(&args.spheres, &mut build_seconds)?;
    let other = args.other.as_ref().map(|path| read(path, &mut build_seconds)).transpose()?;

    let start = Instant::now();
    let mut pairs = Found::new();
    let report = match &other {
        Some(other) => pairs.par_fill(tree.pairs_with(other).isa(isa)),
        None => pairs.par_fill(tree.pairs().isa(isa)),
    };
    let query_seconds = start.elapsed().as_secs_f64();
    if args.stats {
        output::note(format_args!(
            "isa={isa} build_seconds={build_seconds:.6} query_seconds={query_seconds:.6} pairs={} checks={}",
            report.found, report.checks
        ));
    }

    pairs.sort_unstable();
    output::print(|out| {
        writeln!(out, "a,b")?;
        pairs.iter().try_for_each(|(a, b)| writeln!(out, "{a},{b}"))
    })
}

fn read(path: &Path, build_seconds: &mut f64) -> Result<Spheres> {
    let names: [&[&str]; 4] = [&["x"], &["y"], &["z"], &["r", "radius"]];
    let table = table::read::<f64, 4>(path, &names.map(Column::required))?;
    let spheres: Vec<_> =
        table.rows.iter().map(|&[x, y, z, r]| Sphere64::new([x, y, z], r)).collect();
    let start = Instant::now();
    let mut tree = Spheres::new(Options::new().workers(&Threads));
    let path = if path == Path::new("-") { Path::new("standard input") } else { path };
    tree.rebuild(&spheres).map_err(|error| match error {
        broad::BroadError::BadVolume { index, flaw, .. } => {
            Error::at_line(path, table.lines[index], format_args!("sphere {index} {flaw}"))
        }
        error => Error::in_file(path, error),
    })?;
    *build_seconds += start.elapsed().as_secs_f64();
    Ok(tree)
}

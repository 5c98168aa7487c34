//! The `hitscan` command.
//!
//! Results go to standard output; progress, statistics and errors go to standard error.

mod commands;
mod draw;
mod entries;
mod error;
mod flags;
#[cfg(test)]
mod interface;
mod open;
mod output;
mod picture;
mod progress;
mod report;
mod shapes;
mod solids;
mod table;
mod vector;

use std::process::ExitCode;

use clap::Parser;

use crate::error::Error;

/// Inspect, query and render collision models.
#[derive(Parser)]
#[command(name = "hitscan", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(()) | Err(Error::ClosedPipe) => ExitCode::SUCCESS,
        Err(Error::Failed(message)) => {
            output::note(format_args!("hitscan: {message}"));
            ExitCode::FAILURE
        }
    }
}

//! The `hitscan` command.
//!
//! Results go to standard output; progress, statistics and errors go to standard error.

// The commands that use the frame follow.
#![allow(dead_code, unreachable_code)]

mod commands;
mod error;
mod output;
mod picture;
mod progress;
mod table;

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

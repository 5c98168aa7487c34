//! The `hitscan` command.
//!
//! Results go to standard output; progress, statistics and errors go to standard error.

mod commands;
mod draw;
mod error;
mod flags;
mod heights;
#[cfg(test)]
mod interface;
mod interrupt;
mod limits;
mod open;
mod open_table;
mod output;
mod picture;
mod progress;
mod report;
mod save;
mod solids;
mod table;
mod text;
mod toml_file;
mod turned_rows;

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
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(error) => {
            // The message quotes arguments, which a wildcard may have taken from file names.
            error.to_string().split_terminator('\n').for_each(output::note);
            return ExitCode::from(2);
        }
    };
    match cli.command.run() {
        Ok(()) | Err(Error::ClosedPipe) => ExitCode::SUCCESS,
        Err(Error::Failed(message)) => {
            output::note(format_args!("hitscan: {message}"));
            ExitCode::FAILURE
        }
    }
}

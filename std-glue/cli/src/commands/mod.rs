//! The commands, one to a file. Each has an `Args` and a `run`.

use crate::error::Result;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self) -> Result {
        match self {}
    }
}

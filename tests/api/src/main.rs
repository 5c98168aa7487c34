//! Compares the public API of some crates with a listing of it. `.ci/api` runs it:
//!
//!     list-api check|add LISTING INTERNAL.json PUBLIC.json...
//!
//! The JSON is rustdoc's, with private and hidden items. Of the internal crate, only what the public
//! ones re-export is listed.

mod listing;
mod names;
mod promise;
mod syntax;
#[cfg(test)]
mod tests;

use promise::Promise;
use rustdoc_types::Crate;
use std::collections::BTreeSet;
use std::error::Error;
use std::fs;

fn read_crate(path: impl AsRef<std::path::Path>) -> Result<Crate, Box<dyn Error>> {
    Ok(serde_json::from_slice(&fs::read(path)?)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [command, path, crates @ ..] = &arguments[..] else {
        return Err("too few arguments".into());
    };
    let crates = crates.iter().map(read_crate).collect::<Result<Vec<_>, _>>()?;
    let recorded: BTreeSet<_> = fs::read_to_string(path)?.lines().map(Promise::parse).collect();
    let now = listing::promises(&crates, &crates[1..], &recorded);

    let broken: Vec<_> = recorded.iter().filter(|promise| !promise.is_kept_by(&now)).collect();
    if command == "add" && broken.is_empty() {
        return Ok(fs::write(
            path,
            now.iter().map(|line| format!("{line}\n")).collect::<String>(),
        )?);
    }
    now.difference(&recorded).for_each(|promise| println!("new: {promise}"));
    broken.iter().for_each(|promise| println!("broken: {promise}"));
    if !broken.is_empty() {
        Err("programs written against a release may rely on the broken lines".into())
    } else if !now.is_subset(&recorded) {
        Err("to keep the new lines for ever, run .ci/api --add".into())
    } else {
        Ok(())
    }
}

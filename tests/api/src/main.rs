//! Prints the public items in each rustdoc JSON file named, one a line. `.ci/api` runs it.

use std::collections::BTreeSet;
use std::error::Error;

/// Traits that come and go with private fields, and that no program is meant to rely on.
const UNPROMISED: [&str; 4] = ["Freeze for", "Unpin for", "UnwindSafe for", "StructuralPartialEq"];

fn main() -> Result<(), Box<dyn Error>> {
    for path in std::env::args().skip(1) {
        let api = public_api::Builder::from_rustdoc_json(path).omit_blanket_impls(true).build()?;
        // The line of a trait's impl says all that the lines of its methods would.
        let is_trait_impl = |line: &str| line.starts_with("impl") && line.contains(" for ");
        let impls: BTreeSet<_> = api
            .items()
            .filter(|item| is_trait_impl(&item.to_string()))
            .map(|item| item.id())
            .collect();
        for item in
            api.items().filter(|item| item.parent_id().is_none_or(|id| !impls.contains(&id)))
        {
            let line = item.to_string();
            if !UNPROMISED.iter().any(|name| line.contains(name)) {
                println!("{}", shortened(&line));
            }
        }
    }
    Ok(())
}

/// Shortens each path in a line.
fn shortened(line: &str) -> String {
    let ends_path = |letter: char| !letter.is_alphanumeric() && !"_:".contains(letter);
    line.split_inclusive(ends_path).map(short_path).collect()
}

/// Drops the modules of std's types, and all but the first of our own: those are private, and moving a
/// type between them changes nothing.
fn short_path(path: &str) -> String {
    let parts: Vec<_> = path.split("::").collect();
    let Some(name) = parts.iter().position(|part| part.starts_with(char::is_uppercase)) else {
        return path.to_owned();
    };
    let modules = if parts[0].starts_with("hitscan") { name.min(2) } else { 0 };
    [&parts[..modules], &parts[name..]].concat().join("::")
}

//! The flag that changes the loader's limits.

use hitscan::load::{Limits, LoadError};

use crate::error::Error;

type Setter = fn(&mut Limits, u64);

const SETTERS: [(&str, Setter); 8] = [
    ("bytes", |limits, value| limits.bytes = value),
    ("triangles", |limits, value| limits.triangles = saturate(value)),
    ("placed_triangles", |limits, value| limits.placed_triangles = saturate(value)),
    ("polygon_corners", |limits, value| limits.polygon_corners = saturate(value)),
    ("parts", |limits, value| limits.parts = saturate(value)),
    ("depth", |limits, value| limits.depth = saturate(value)),
    ("voxels", |limits, value| limits.voxels = value),
    ("grid_bytes", |limits, value| limits.grid_bytes = value),
];

fn saturate(value: u64) -> u32 {
    value.try_into().unwrap_or(u32::MAX)
}

#[derive(Clone, clap::Args)]
pub struct LimitFlags {
    /// Change a limit that an error names, as in triangles=200000000
    #[arg(long, value_name = "NAME=N", value_parser = parse)]
    limit: Vec<(Setter, u64)>,
}

impl LimitFlags {
    pub fn get(&self) -> Limits {
        let mut limits = Limits::default();
        self.limit.iter().for_each(|&(set, value)| set(&mut limits, value));
        limits
    }
}

fn parse(text: &str) -> Result<(Setter, u64), String> {
    let (name, value) = text.split_once('=').unwrap_or((text, ""));
    let Some(&(_, set)) = SETTERS.iter().find(|(known, _)| *known == name.replace('-', "_")) else {
        return Err(format!("the limits are {}", SETTERS.map(|(name, _)| name).join(", ")));
    };
    let value = value.parse().map_err(|_| format!("expected a whole number, as in {name}=5000"))?;
    Ok((set, value))
}

/// The error, with the flag that mends it if there is one.
pub fn explain(error: LoadError) -> Error {
    match error.limit() {
        Some(name) => Error::new(format_args!("{error}, with --limit {name}=N")),
        None if error.to_string().ends_with("its number of columns") => {
            Error::new(format_args!("{error} with --columns N"))
        }
        None => error.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_limit_of_the_loader_is_set_by_its_name() {
        let mut limits = Limits::default();
        (0..).zip(SETTERS).for_each(|(value, (_, set))| set(&mut limits, value));
        let fields = (0..).zip(SETTERS).map(|(value, (name, _))| format!("{name}: {value}"));
        let expected = format!("Limits {{ {} }}", Vec::from_iter(fields).join(", "));
        assert_eq!(format!("{limits:?}"), expected);
    }
}

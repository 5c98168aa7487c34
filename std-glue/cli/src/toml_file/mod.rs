//! What the TOML files of solids and of distance fields share.

pub mod entries;
#[cfg(test)]
mod oracle;
pub mod sections;
pub mod shapes;
#[cfg(test)]
mod tests;
pub mod values;

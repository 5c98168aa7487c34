//! The part of the tests that needs only core. The firmware includes this folder as a module.

mod digest;
mod rng;
pub mod scenarios;

pub use digest::Digest;
pub use rng::Rng;

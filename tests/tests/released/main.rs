//! The examples and the manual's samples as they were in 0.1.0. They must keep working, so **never edit
//! them**: if one fails, mend the library.
//!
//! `particles` and `walk` assert nothing, and are only compiled.

#![allow(dead_code, deprecated, clippy::all)]

#[rustfmt::skip]
mod particles;
#[rustfmt::skip]
mod samples;
#[rustfmt::skip]
mod tunnel;
#[rustfmt::skip]
mod walk;

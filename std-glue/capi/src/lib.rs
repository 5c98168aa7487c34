//! The C API. `include/hitscan.h` is generated from these sources by `generate-header`, so the
//! comments on public items are written for C programmers.
//!
//! Every function that can fail runs inside [`status::guard`], any other that does arithmetic inside
//! [`float_mode::in_default_mode`], and every callback inside [`float_mode::in_host_mode`].
//!
//! Every `unsafe` here rests on the rules that the header opens with, called "the header's rules" below:
//! a pointer is null or is valid for what its type and count say, and lent memory outlives its users.
//!
//! Queries are compiled only for [`item::View`] and for a scene of those.

#![allow(non_camel_case_types, reason = "the names are those of the header")]
#![allow(clippy::missing_safety_doc, reason = "the header's rules hold for every function")]
#![allow(missing_docs, reason = "the header explains a struct's plain fields with the struct")]
#![allow(missing_debug_implementations, reason = "no Rust program can name these types")]

// In the order of the header.
pub mod status;

pub mod values;

pub mod volume;

pub mod hit;

pub mod collider;

pub mod info;

pub mod mesh;

pub mod in_place;

pub mod files;

pub mod hull;

pub mod solids;

pub mod heights;

pub mod voxels;

pub mod voxel_edits;

pub mod model;

pub mod parts;

pub mod scene;

pub mod filter;

pub mod motion;

pub mod contacts;

pub mod field;

pub mod terrain;

pub mod rays;

pub mod sweeps;

pub mod sweep_batches;

pub mod proximity;

pub mod convex;

pub mod pair_hit;

pub mod body;

pub mod slide;

pub mod crowd;

pub mod broad;

mod batch;
mod buffers;
mod errors;
mod float_mode;
mod item;
mod raw;

//! Built structures as bytes (`.hsb`), which are checked once and then queried where they lie: in
//! flash, in a mapped file or in a buffer.
//!
//! Opening checks the checksum and then all that queries rely on, so no bytes, however they were
//! made, can cause a panic, a hang or a read out of bounds.
//!
//! ```
//! use hitscan_core::baked::Bake;
//! use hitscan_core::mesh::{Fast, Soup};
//! use hitscan_core::{Collider, Line, MeshRef, Ray, fixed_mesh};
//!
//! let mut mesh = <fixed_mesh!(1)>::new();
//! let triangle = [[[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]]];
//! mesh.rebuild(&Soup::new(&triangle), &mut [Line::ZERO; Fast::scratch_for(1)])?;
//!
//! let mut lines = [Line::ZERO; 16];
//! let bytes = mesh.view().bake_into(&mut lines)?;
//! let baked = <MeshRef>::from_bytes(bytes)?;
//! assert!(baked.blocks(Ray::between([1.0, 1.0, 5.0], [1.0, 1.0, -5.0])));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A kind of structure takes part through a file of its own, which implements `Contents` to write
//! its sections and adds a method to [`File`] that reads and validates them.

mod checksum;
mod error;
mod file;
mod frame;
mod height;
mod hull;
mod mesh;
mod model;
mod names;
mod solid;
mod voxel;
mod write;

pub use crate::names::Names;
pub use error::BakedError;
pub use file::File;
pub use frame::{Kind, VERSION};
pub use names::Named;
pub use write::Bake;

/// Includes a baked file in the program as a `&'static [u8]` that is aligned for use in place.
///
/// The path is relative to the calling source file, as for [`include_bytes!`].
///
/// ```ignore
/// let mesh = <MeshRef>::from_bytes(include_baked!("ship.hsb"))?;
/// ```
#[macro_export]
macro_rules! include_baked {
    ($path:expr) => {{
        #[repr(C)]
        struct Aligned<Bytes: ?Sized>([$crate::Line; 0], Bytes);
        static ALIGNED: &Aligned<[u8]> = &Aligned([], *::core::include_bytes!($path));
        &ALIGNED.1
    }};
}

//! Built structures as bytes (`.hsb`): baking them, and opening them in place or as owning types.
//!
//! ```
//! use hitscan::baked::Buffer;
//! use hitscan::{Collider, Mesh, MeshRef, Ray};
//!
//! let mesh = Mesh::from_soup(&[[[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]]])?;
//! let file: Vec<u8> = mesh.bake()?.to_vec();
//!
//! let buffer = Buffer::from(&file[..]);
//! let in_place = <MeshRef>::from_bytes(&buffer)?;
//! assert!(in_place.blocks(Ray::between([1.0, 1.0, 5.0], [1.0, 1.0, -5.0])));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod buffer;
mod owned;

pub use buffer::Buffer;
pub use hitscan_core::baked::*;
pub(crate) use owned::with_file;

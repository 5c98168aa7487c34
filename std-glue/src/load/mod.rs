//! Reads model files into plain data, ready to be built into a mesh or a model.
//!
//! Every format gives an [`Asset`]: meshes whose vertices are merged and whose polygons are
//! triangulated, placed by a hierarchy of parts. A load is all or nothing: a damaged file gives a
//! [`LoadError`] with the line or offset, and never a part of the model.
//!
//! ```
//! # #[cfg(feature = "obj")] {
//! let asset = hitscan::load::parse(b"v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nf 1 2 3 4")?;
//! let world = asset.flatten();
//! assert_eq!((world.triangles.len(), world.area()), (2, 4.0));
//! # }
//! # Ok::<(), hitscan::load::LoadError>(())
//! ```

// The formats share their helpers, and each uses only some.
#![cfg_attr(
    not(all(
        feature = "gltf",
        feature = "obj",
        feature = "ply",
        feature = "pof",
        feature = "stl",
        feature = "vox"
    )),
    allow(unused)
)]

mod assemble;
mod asset;
mod build;
mod context;
mod cursor;
#[cfg(feature = "encoding")]
#[doc(hidden)]
pub mod encoding;
mod error;
mod files;
mod flatten;
mod format;
#[cfg(feature = "gltf")]
mod gltf;
mod heights;
mod limits;
mod loader;
mod measure;
mod mesh_data;
mod movement;
#[cfg(feature = "obj")]
mod obj;
pub(crate) mod placement;
#[cfg(feature = "ply")]
mod ply;
#[cfg(feature = "pof")]
mod pof;
#[cfg(feature = "stl")]
mod stl;
mod survey;
mod text;
mod to_node;
mod triangulate;
mod unbake;
#[cfg(feature = "vox")]
mod vox;
mod weld;

pub use asset::{Asset, Material, PartData};
pub use error::{LoadError, LoadErrorKind, Location, Warning};
pub use format::Format;
pub use limits::Limits;
pub use loader::Loader;
pub use measure::Measures;
pub use mesh_data::{Group, MeshData};
pub use movement::{Movement, MovementKind, Turret};
pub use survey::Survey;
#[cfg(feature = "vox")]
pub use vox::VoxelAsset;

/// Loads a file with the default options of [`Loader`].
pub fn open(path: impl AsRef<std::path::Path>) -> Result<Asset, LoadError> {
    Loader::new().open(path)
}

/// Loads a file's contents with the default options of [`Loader`].
pub fn parse(bytes: &[u8]) -> Result<Asset, LoadError> {
    Loader::new().parse(bytes)
}

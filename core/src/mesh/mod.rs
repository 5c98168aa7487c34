//! Triangle meshes.
//!
//! Triangles come from a [`TriangleSource`]. A [`Builder`] sorts them into a tree, in scratch and
//! storage that the caller hands over, giving a [`StoredMesh`]. Queries run on its view, [`MeshRef`].
//!
//! ```
//! use hitscan_core::mesh::{Fast, Indexed};
//! use hitscan_core::{Collider, Line, Ray, fixed_mesh};
//!
//! let vertices = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]];
//! let mut mesh = <fixed_mesh!(100)>::new();
//! let mut scratch = [Line::ZERO; Fast::scratch_for(100)];
//! mesh.rebuild(&Indexed::new(&vertices, &[[0u16, 1, 2]]), &mut scratch)?;
//!
//! let hit = mesh.cast_ray(Ray::new([1.0, 1.0, 5.0], [0.0, 0.0, -1.0]));
//! assert_eq!(hit.map(|hit| hit.t), Some(5.0));
//! # Ok::<(), hitscan_core::mesh::BuildError>(())
//! ```

mod attributes;
mod build;
mod compact;
mod entries;
mod error;
mod fast;
mod layout;
mod open_edges;
mod packets;
mod pieces;
mod signature;
mod source;
mod stored;
mod traverse;
mod validate;
mod view;
mod visit;

pub use crate::triangles::Triangle;
pub use attributes::Attributes;
pub use build::builder::{Builder, Plan};
pub use compact::layout::Compact;
pub use error::{BuildError, MAX_TRIANGLES};
pub use fast::Fast;
pub(crate) use layout::Header;
pub use source::{Index, Indexed, Soup, Strided, TriangleSource};
pub use stored::{FixedMesh, StoredMesh};
pub use view::{Layout, MeshRef};

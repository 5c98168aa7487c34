//! Terrain from signed distance fields, by dual contouring at any level of detail.
//!
//! A [`Terrain`] follows a camera, takes edits, and keeps meshes and a scene up to date.
//!
//! ```
//! use hitscan::contour::{Edit, Field, Grid, Noise, Terrain};
//! use hitscan::{Collider, Plane, Ray, Sphere};
//!
//! let hills = Plane::GROUND.displaced(Noise::new(7, 60.0, 4.0));
//! let mut terrain = Terrain::new(hills, Grid::with_chunk_cells(1.0, 3, 16)?);
//! terrain.set_camera([0.0, 10.0, 0.0])?;
//! terrain.update()?;
//! let down = Ray::new([5.0, 50.0, 5.0], [0.0, -1.0, 0.0]);
//! let ground = terrain.cast_ray(down).unwrap();
//!
//! terrain.apply(Edit::subtract(Sphere::new(ground.point, 3.0))?);
//! let changes = terrain.update()?;
//! assert!(changes.added.iter().all(|&piece| terrain.mesh(piece).is_some()));
//! assert!(terrain.cast_ray(down).unwrap().t > ground.t + 2.8);
//! # Ok::<(), hitscan::contour::ContourError>(())
//! ```
//!
//! The rest of the module is what a terrain is made of, and needs no heap.

mod budget;
mod edits;
mod mesher;
mod shown;
mod stage;
mod terrain;

pub use budget::Budget;
pub use hitscan_core::contour::*;
pub use mesher::{OwnedMesher, OwnedPieceMesh};
pub use shown::Changes;
pub use terrain::Terrain;

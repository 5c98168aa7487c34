//! Height fields: ground as a grid of heights, with y up.
//!
//! A field keeps the caller's own samples, and beside them a pyramid of height ranges that takes about
//! a fourteenth as much. Nodes and triangles are made from those as a query comes to them, and go to
//! the tests that a mesh's do. So every query gives the bits of the mesh of the same triangles.
//!
//! ```
//! use hitscan_core::height::{Grid, StoredHeightField};
//! use hitscan_core::{Collider, Line, Ray};
//!
//! const GRID: Grid = Grid::new(3, 2).with_cell_size(2.0).with_height_scale(0.25);
//! static SAMPLES: &[u16] = &[0, 4, 8, 0, 4, 8];
//! let ground = StoredHeightField::new(GRID, SAMPLES, [Line::ZERO; GRID.storage_for::<u16>()])?;
//!
//! let hit = ground.cast_ray(Ray::new([3.0, 10.0, 1.5], [0.0, -1.0, 0.0]));
//! assert_eq!(hit.map(|hit| hit.t), Some(8.5));
//! # Ok::<(), hitscan_core::height::HeightError>(())
//! ```

mod entries;
mod error;
mod grid;
mod leaves;
mod level;
mod nodes;
mod pieces;
mod pyramid;
mod sample;
mod stored;
mod view;
mod winding;

pub use error::{HeightError, MAX_SIDE};
pub use grid::{Diagonal, Grid};
pub(crate) use pyramid::Header;
pub(crate) use sample::Samples;
pub use sample::{HOLE, Sample};
pub use stored::StoredHeightField;
pub use view::HeightFieldRef;

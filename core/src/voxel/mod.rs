//! Voxel grids: sparse, editable, and queried exactly.
//!
//! A [`StoredGrid`] is a tree in which every block has 4×4×4 children and a bit for each. It lives in any
//! [`Storage`]: the caller's slices, a [`Fixed`] pool, or the heap. Queries run on its [`GridRef`],
//! through the verbs of [`Collider`](crate::Collider), and treat each solid cell as a closed box.
//!
//! In a [`Hit`](crate::Hit) on a grid, `cell` is the cell and `primitive` is its [`Material`].

mod block;
mod census;
mod depenetration;
mod edit;
mod entries;
mod error;
mod exact;
mod grid;
mod lattice;
mod line_of_sight;
mod packed;
mod pieces;
mod pool;
mod ray;
mod shape;
mod slabs;
mod sphere_brush;
mod step;
mod storage;
mod trace;
mod tree;
mod view;
mod walk;

pub use block::{CELL_LIMIT, CellBox};
pub use census::Census;
pub(crate) use edit::Coverage;
pub use error::VoxelError;
pub(crate) use tree::{Root, Tree};

pub use grid::{FixedGrid, StoredGrid};
pub use lattice::Lattice;
pub use storage::{Fixed, PoolSize, Slices, Storage};
pub use tree::{Brick, Material, MaterialPage};
pub use view::GridRef;

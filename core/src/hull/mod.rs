//! Convex hulls: shapes to sweep and overlap, and solids to meet.
//!
//! A [`Builder`] finds the hull of some points, in scratch and storage that the caller hands over,
//! giving a [`StoredHull`]. Queries take its view, [`HullRef`], placed as an [`OrientedHull`].
//!
//! ```
//! use hitscan_core::hull::Builder;
//! use hitscan_core::{Line, fixed_hull};
//!
//! let points = [[0.0, 0.0, 0.0], [3.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 1.0], [0.1; 3]];
//! let mut hull = <fixed_hull!(5)>::new();
//! hull.rebuild(&points, &mut [Line::ZERO; Builder::scratch_for(5)])?;
//! assert_eq!((hull.view().corners().len(), hull.view().volume()), (4, 1.0));
//! # Ok::<(), hitscan_core::hull::HullError>(())
//! ```

mod build;
mod error;
mod layout;
mod oriented;
mod stored;
mod validate;
mod view;

pub use build::Builder;
pub use error::{HullError, MAX_POINTS};
pub(crate) use layout::Pieces;
pub use oriented::OrientedHull;
pub use stored::{FixedHull, StoredHull};
pub use view::{Face, HullRef};

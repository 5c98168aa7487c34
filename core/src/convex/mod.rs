//! Contact manifolds, and one convex shape against another with no collider.
//!
//! ```
//! use hitscan_core::{OrientedBox, Sphere, convex};
//!
//! let table = OrientedBox::new([0.0; 3], [2.0, 1.0, 2.0]);
//! let ball = Sphere::new([0.0, 4.0, 0.0], 1.0);
//! assert_eq!(convex::closest(ball, table, 10.0).map(|hit| hit.t), Some(2.0));
//!
//! let book = OrientedBox::new([0.0, 1.25, 0.0], [0.5, 0.25, 0.5]);
//! let manifold = convex::manifold(book, table, 0.0).unwrap();
//! assert_eq!((manifold.normal, manifold.points().len()), ([0.0, 1.0, 0.0], 4));
//! ```

mod candidate;
mod clip;
mod gather;
mod ghost;
mod manifold;
mod pair;
mod piece;
mod reduce;

pub(crate) use gather::manifolds;
pub use manifold::{MAX_POINTS, Manifold, ManifoldPoint};
pub use pair::{closest, deepest_overlap, manifold, overlaps, time_of_impact};

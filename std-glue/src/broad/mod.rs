//! The broad phase: which of many moving volumes touch?
//!
//! A [`Tree`] and a [`Found`] keep their memory from step to step, so a simulation soon stops
//! allocating.
//!
//! ```
//! use hitscan::Sphere;
//! use hitscan::broad::{Found, Tree};
//!
//! let mut balls = [0.0, 1.0, 5.0].map(|z| Sphere::new([0.0, 0.0, z], 0.5));
//! let mut tree = Tree::build(&balls)?;
//! let mut contacts = Found::new();
//! contacts.fill(tree.pairs());
//! assert_eq!(*contacts, [(0, 1)]);
//!
//! balls[1].center[2] = 4.5;
//! tree.rebuild(&balls)?;
//! contacts.fill(tree.pairs());
//! assert_eq!(*contacts, [(1, 2)]);
//! # Ok::<(), hitscan::broad::BroadError>(())
//! ```

mod found;
mod heap;
#[cfg(feature = "rayon")]
mod threads;

pub use found::Found;
pub use heap::Heap;
pub use hitscan_core::broad::*;

/// A broad-phase tree that owns its memory, with leaves `V`, ids `I` and nodes `N`.
pub type Tree<V = hitscan_core::Sphere, I = u32, N = hitscan_core::Aabb> =
    StoredTree<Heap<V, I, N>>;

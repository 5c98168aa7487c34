//! The broad phase: which of many moving volumes touch?
//!
//! A tree is rebuilt or refitted over all the volumes at each step, and then asked for pairs. It is
//! implicit: the leaves lie in Morton order, and a node's children follow from its index. Of the
//! perfect binary tree over them, only every third level is stored, in groups of eight nodes that
//! one SIMD test covers. These stored levels are called tiers here, tier 0 being the leaves; levels
//! in the API are always binary ones, with the root at 1.
//!
//! Whether two leaves touch is decided by those two alone, and every node test passes what that test
//! would accept. So the set of results is the same for any options, traversal and CPU.
//!
//! ```
//! use hitscan_core::{Sphere, broad::Options, fixed_tree};
//!
//! let balls = [0.0, 1.0, 5.0].map(|z| Sphere::new([0.0, 0.0, z], 0.5));
//! let mut tree = <fixed_tree!(Sphere; 16)>::fixed(Options::new());
//! tree.rebuild(&balls)?;
//! let mut pairs = [(0, 0); 8];
//! let report = tree.pairs().write_to(&mut pairs)?;
//! assert_eq!(pairs[..report.found as usize], [(0, 1)]);
//! # Ok::<(), hitscan_core::broad::BroadError>(())
//! ```

mod build;
mod double;
mod entries;
mod error;
mod input;
mod layout;
mod leaf;
mod node;
mod options;
mod query;
mod questions;
mod ray;
mod search;
mod shape;
mod sort;
mod storage;
mod traversal;
mod tree;
mod view;
mod volume;

pub use double::{Aabb64, Sphere64};
pub use error::{BroadError, Flaw};
pub use layout::{MAX_LEAVES, groups_for};
pub use leaf::Leaf;
pub use options::{Codes, Level, Options, words_for};
pub use query::{Filter, Query, Question, Report, Unfiltered, VolumeFiltered};
pub use questions::{Between, Crossed, Touching, Within};
pub use ray::Ray64;
pub use storage::{Fixed, Slices, Storage};
pub use traversal::MIN_SCRATCH;
pub use tree::StoredTree;
pub use view::TreeRef;
pub use volume::{Encloses, Group, Id, Volume};

//! Sets of solids that own their memory, and the optimiser that makes one from a scene graph.
//!
//! ```
//! use hitscan::solid::Node;
//! use hitscan::{Collider, Plane, Ray, SolidSet, Sphere, Transform};
//!
//! let ball = Node::new("ball")
//!     .with_transform(Transform::from_translation([0.0, 0.0, 1.0]))
//!     .with_tag("material", "rubber")
//!     .with_solid(Sphere::new([0.0; 3], 1.0));
//! let level = Node::new("level").with_solid(Plane::new([0.0; 3], [0.0, 0.0, 1.0])).with_child(ball);
//! let set = SolidSet::optimize(&level)?;
//!
//! let hit = set.cast_ray(Ray::new([0.0, 0.0, 5.0], [0.0, 0.0, -1.0])).unwrap();
//! let node = set.label(&hit).unwrap();
//! assert_eq!((hit.t, node.name(), node.tag("material")), (3.0, Some("ball"), Some("rubber")));
//! # Ok::<(), hitscan::solid::OptimizeError>(())
//! ```

#[cfg(feature = "console")]
mod console;
mod error;
mod labels;
mod list;
mod node;
mod optimizer;
mod place;
mod set;

#[cfg(feature = "console")]
pub use console::console_bar;
pub use error::OptimizeError;
pub use hitscan_core::solid::*;
pub use node::Node;
pub use optimizer::Optimizer;
pub use set::SolidSet;

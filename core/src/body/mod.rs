//! One body against another: whether they touch, where, how far apart they are, and when they meet.
//!
//! A [`Body`] is any collider under a transform. A mesh is its triangles, and a solid or a voxel is its
//! volume. Swapping the two bodies of a query swaps its answer. The first gives the backend and the
//! counters, and each applies its own masks and predicates to its own half of a [`PairHit`].
//!
//! ```
//! use hitscan_core::body::{self, Body};
//! use hitscan_core::{Collider, Ray, Transform};
//!
//! # fn dock(ship: &impl Collider, station: &impl Collider) -> Result<(), hitscan_core::scene::TransformError> {
//! let ship = Body::new(ship, Transform::from_translation([0.0, 90.0, 0.0]))?;
//! let station = Body::from(station);
//! if body::distance(&ship, &station, 50.0).is_some() {
//!     let approach = Ray::between([0.0; 3], [0.0, -50.0, 0.0]);
//!     let first_touch = body::cast(&ship, approach, &station);
//! }
//! # Ok(()) }
//! ```

mod best_pair;
mod contacts;
mod hit;
mod inside;
mod nearest;
mod pair;
mod placed;
mod touching;
mod track;
mod turning;
mod walk;

pub use contacts::contacts;
pub use hit::PairHit;
pub use inside::{encloses, overlaps};
pub use nearest::{cast, closest, distance, touches};
pub use placed::Body;
pub use touching::{for_each_pair, for_each_self_intersection};
pub use turning::time_of_impact;

//! Sets of solids: spheres, capsules, boxes, triangles, convex polygons, convex hulls, half-spaces
//! and inverse spheres, which never move.
//!
//! A [`Builder`] sorts [`Solid`]s into a tree, in scratch and storage that the caller hands over,
//! giving a [`StoredSet`]. Queries run on its view, [`SetRef`].
//!
//! ```
//! use hitscan_core::solid::{Builder, Solid};
//! use hitscan_core::{Collider, Line, Plane, Ray, Sphere, fixed_solid_set};
//!
//! let solids = [
//!     Solid::from(Plane::new([0.0; 3], [0.0, 0.0, 1.0])),
//!     Solid::from(Sphere::new([0.0, 0.0, 1.0], 1.0)).with_id(7),
//! ];
//! let mut set = <fixed_solid_set!(10)>::new();
//! set.rebuild(&solids, &mut [Line::ZERO; Builder::scratch_for(10)])?;
//!
//! let hit = set.cast_ray(Ray::new([0.0, 0.0, 5.0], [0.0, 0.0, -1.0]));
//! assert_eq!(hit.map(|hit| (hit.t, hit.primitive)), Some((3.0, 7)));
//! # Ok::<(), hitscan_core::solid::SolidError>(())
//! ```

mod build;
mod check;
mod error;
mod fan;
mod form;
mod labels;
mod layout;
mod oversized;
mod pieces;
mod primitive;
mod ray;
mod record;
mod shape;

mod stored;
mod traverse;
mod validate;
mod view;

pub use build::{Builder, Plan};
pub use error::{Flaw, SolidError};
pub use form::{Form, MAX_CORNERS, MAX_SOLIDS, Solid};
pub use labels::{Label, Labels};
pub(crate) use layout::Header;
pub use primitive::Primitive;
pub use stored::{FixedSet, StoredSet};
pub use view::SetRef;

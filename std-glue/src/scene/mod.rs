//! Models with moving parts, and scenes of instances, on the heap.
//!
//! ```
//! use hitscan::scene::{Part, PartState, Selection, Transform};
//! use hitscan::{Collider, Mesh, Model, Pose, Ray, Scene};
//!
//! let plate = Mesh::build(&[[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]], &[[0u32, 1, 2]])?;
//! let hull = Part::new().mesh(0);
//! let armour = Part::new().child_of(0).at([0.0, 0.0, 1.0]).mesh(0);
//! let shield = Part::new().at([0.0, 0.0, 2.0]).mesh(0).shield();
//! let model = Model::new(vec![hull, armour, shield], vec![plate])?;
//!
//! let mut scene = Scene::new();
//! let mut edit = scene.edit();
//! let ship = edit.insert(Pose::new(model)?, Transform::from_translation([10.0, 0.0, 0.0]))?;
//! edit.commit()?;
//!
//! let shot = Ray::new([10.0, 0.0, 5.0], [0.0, 0.0, -1.0]);
//! assert_eq!(scene.cast_ray(shot).map(|hit| hit.part), Some(1));
//! let shields_up = Selection::new().hull_and_shield();
//! assert_eq!(scene.select(&shields_up).cast_ray(shot).map(|hit| hit.part), Some(2));
//!
//! // The armour is blown off.
//! let mut edit = scene.edit();
//! edit.get_mut(ship)?.edit().set_state(1, PartState::Destroyed)?;
//! edit.commit()?;
//! assert_eq!(scene.cast_ray(shot).map(|hit| hit.t), Some(5.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod heap;
mod model;
mod shape;

pub use heap::{ContactHeap, Heap};
pub use hitscan_core::scene::*;
pub use model::Model;
pub use shape::Shape;

/// One copy of a [`Model`], whose parts turn, slide and come off. Its methods are those of
/// [the pose in any storage](StoredPose). Only making or cloning it allocates.
pub type Pose<L = crate::mesh::Fast> = StoredPose<Model<L>, Heap<PartSlot>>;

/// Colliders placed in the world. Its methods are those of
/// [the scene in any storage](StoredScene). Only inserting beyond the most instances
/// that it has held allocates.
pub type Scene<T = Shape> = StoredScene<T, Heap<InstanceSlot<T>>>;

/// The instances of a scene that touch. Its methods are those of [the same in any storage](StoredContacts).
/// Only more pairs than it has ever held allocate.
pub type Contacts = StoredContacts<ContactHeap>;

//! Placing structures: the parts of a model and the instances of a scene, and the tree over them.
//!
//! Nothing here knows the type of what it places, so all of it is compiled once. Poses and scenes are
//! searched by the same code, as a group of members: the tree leads a query to a member, the member's
//! frame takes the query in, a call through `dyn` searches it, and each hit is moved back out.

mod bounds_heap;
mod error;
mod first_hit;
mod group;
mod instances;
mod moving;
mod pairs;
mod part;
mod parts;
mod pieces;
mod place_instance;
mod placed;
mod pose;
mod prefetch;
mod proxy;
mod ray;
mod scene_tree;
mod shape;
mod shift;
mod slices;
mod spinning;
mod step;
mod storage;
mod swept;
mod tight;
mod to_world;
mod top;
mod trajectory;
mod turning;
mod winding;

pub use error::{ModelError, SceneError};
pub(crate) use first_hit::RayEntries;
pub(crate) use instances::{Instances, SceneContext, Slots};
pub(crate) use part::check_parts;
pub use part::{Part, PartState};
pub(crate) use parts::{Meshes, Parts, PoseData};
pub(crate) use place_instance::{PlacementRequest, Start, place_instance};
pub(crate) use placed::Placement;
pub use pose::{PartSlot, PoseEdit};
pub(crate) use prefetch::Addresses;
pub(crate) use scene_tree::{SceneLeaves, SceneTree};
pub(crate) use step::StepInstances;
pub(crate) use storage::make_room;
pub use storage::{Fixed, Slices, Slot, Storage, tree_lines_for};
pub(crate) use top::TopTree;
pub(crate) use trajectory::{Trajectory, composed};

//! Placing structures: the parts of a model and the instances of a scene, and the tree over them.
//!
//! Nothing here knows the type of what it places, so all of it is compiled once. Poses and scenes are
//! searched by the same code, as a group of members: the tree leads a query to a member, the member's
//! frame takes the query in, a call through `dyn` searches it, and each hit is moved back out.

mod error;
mod group;
mod instances;
mod joints;
mod pairs;
mod part;
mod parts;
mod pieces;
mod placed;
mod pose;
mod proxy;
mod ray;
mod shape;
mod storage;
mod tight;
mod to_world;
mod top;
mod winding;

pub use error::{ModelError, SceneError};
pub(crate) use instances::{Instances, SceneTree, Slots};
pub(crate) use joints::Joints;
pub(crate) use part::check_parts;
pub use part::{Part, PartState};
pub(crate) use parts::{Meshes, Parts, Posed};
pub(crate) use placed::Placement;
pub use pose::{PartSlot, PoseEdit};
pub(crate) use storage::make_room;
pub use storage::{Fixed, Slices, Slot, Storage, tree_lines_for};
pub(crate) use top::TopTree;

//! Models with moving parts, and scenes of instances.
//!
//! A [`ModelRef`] is a hierarchy of [`Part`]s over shared meshes. A [`StoredPose`] is one copy of it, with
//! each part turned, slid or switched off. A [`StoredScene`] places poses, meshes or any other colliders in
//! the world. Both keep a Morton-built tree over what they hold, which each commit rebuilds, and a
//! [`Selection`] chooses what their queries meet.
//!
//! Both are searched by the same code, as a group of members: the tree leads a query to a member,
//! the member's frame takes the query in, and each hit is lifted back out.

mod any;
mod cover;
mod error;
mod frame;
mod group;
mod instances;
mod model;
mod outline;
mod pairs;
mod part;
mod pose;
mod pose_view;
mod ray;
mod scene_view;
mod selection;
mod sense;
mod snug;
mod storage;
mod top;
mod transform;
mod warp;

pub use any::AnyRef;
pub(crate) use cover::{Cover, Kind};
pub use error::{ModelError, SceneError, TransformError};
pub use instances::{Handle, InstanceSlot, SceneEdit, StoredScene};
pub use model::{AsModel, ModelRef};
pub use part::{Part, PartState};
pub use pose::{PartSlot, PoseEdit, StoredPose};
pub use pose_view::PoseRef;
pub use scene_view::SceneRef;
pub use selection::Selection;
pub use storage::{Fixed, Slices, Slot, Storage, tree_lines_for};
pub use transform::Transform;
pub(crate) use warp::Warp;

//! Models with moving parts, and scenes of instances.
//!
//! A [`ModelRef`] is a hierarchy of [`Part`]s over shared meshes. A [`StoredPose`] is one copy of it, with
//! each part turned, slid or switched off. A [`StoredScene`] places poses, meshes or any other colliders in
//! the world. Both keep a tree over what they hold, which each commit brings up to date, and a
//! [`Selection`] chooses what their queries meet.

mod any;
mod characters;
mod contacts;
mod edit;
mod instances;
mod member;
mod model;
mod pose;
mod pose_view;
mod scene_view;
mod slot;
mod step_view;

pub use crate::geometry::{Transform, Transform64, TransformError};
pub use crate::placement::{
    Fixed, ModelError, Part, PartSlot, PartState, PoseEdit, SceneError, Slices, Slot, Storage,
    tree_lines_for,
};
pub use crate::search::{Handle, Selection};
pub use any::AnyRef;
pub use contacts::{
    Contact, ContactError, ContactEvent, ContactSlot, FixedContacts, StoredContacts,
};
pub use edit::{InstanceOptions, SceneEdit};
pub use instances::StoredScene;
pub use model::{AsModel, ModelRef};
pub use pose::StoredPose;
pub use pose_view::PoseRef;
pub use scene_view::SceneRef;
pub use slot::InstanceSlot;
pub use step_view::StepRef;

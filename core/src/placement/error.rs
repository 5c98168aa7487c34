//! What can be wrong with a model or an edit of a scene.

use crate::geometry::TransformError;
use core::fmt;

/// Why a model cannot be made or posed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum ModelError {
    /// The `parent` of `part` does not come before it.
    #[non_exhaustive]
    Parent { part: u32, parent: u32 },
    /// `part` uses `mesh`, but the model has only `meshes`.
    #[non_exhaustive]
    Mesh { part: u32, mesh: u32, meshes: usize },
    /// `part` is the wreck of `of`, which does not exist or is the wreck itself.
    #[non_exhaustive]
    Wreck { part: u32, of: u32 },
    /// `part` has a level of detail or a flag that does not exist.
    #[non_exhaustive]
    Unsupported { part: u32 },
    /// The transform of `part`, alone or with its ancestors', is unusable for this `cause`.
    #[non_exhaustive]
    Transform { part: u32, cause: TransformError },
    /// `mesh` is itself a model or a scene, but a hit names only one part.
    #[non_exhaustive]
    Nested { mesh: u32 },
    /// The list of invisible materials is not in ascending order.
    UnsortedMaterials,
    /// There is no `part`, as the model has only `parts`.
    #[non_exhaustive]
    NoSuchPart { part: u32, parts: usize },
    /// The storage has room for `capacity` parts, and `needed` are needed.
    #[non_exhaustive]
    Full { needed: usize, capacity: usize },
}

impl fmt::Display for ModelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Parent { part, parent } => {
                write!(f, "part {part} hangs from part {parent}, but a parent must come first")
            }
            Self::Mesh { part, mesh, meshes } => {
                write!(f, "part {part} uses mesh {mesh}, but the model has {meshes}")
            }
            Self::Wreck { part, of } => {
                write!(f, "part {part} is the wreck of part {of}, which is not another part")
            }
            Self::Unsupported { part } => {
                write!(f, "part {part} has a level of detail above 7, or an unknown flag")
            }
            Self::Transform { part, cause } => write!(f, "part {part}: {cause}"),
            Self::Nested { mesh } => {
                write!(f, "mesh {mesh} is a model or a scene; add its parts to this model instead")
            }
            Self::UnsortedMaterials => {
                f.write_str("invisible materials must be in ascending order")
            }
            Self::NoSuchPart { part, parts } => {
                write!(f, "there is no part {part}: the model has {parts}")
            }
            Self::Full { needed, capacity } => {
                write!(f, "the model has {needed} parts, but there is room for {capacity}")
            }
        }
    }
}

impl core::error::Error for ModelError {}

/// Why an edit of a scene was refused. The rest of the scene is unharmed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum SceneError {
    /// The handle's instance has been removed.
    StaleHandle,
    /// The transform given for `instance`, or for a new one, is unusable for this `cause`.
    #[non_exhaustive]
    Transform { instance: Option<u32>, cause: TransformError },
    /// A scene cannot be an instance in another, since a hit names only one instance.
    Nested,
    /// The storage has room for `capacity` instances, and `needed` are needed.
    #[non_exhaustive]
    Full { needed: usize, capacity: usize },
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::StaleHandle => f.write_str("the handle's instance has been removed"),
            Self::Transform { instance: Some(index), cause } => {
                write!(f, "instance {index}: {cause}")
            }
            Self::Transform { instance: None, cause } => write!(f, "new instance: {cause}"),
            Self::Nested => f.write_str("a scene cannot be an instance; insert what it holds"),
            Self::Full { needed, capacity } => {
                write!(f, "the scene needs room for {needed} instances, but has it for {capacity}")
            }
        }
    }
}

impl core::error::Error for SceneError {}

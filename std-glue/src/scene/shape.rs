//! A collider of whichever kind, chosen at run time.

use std::sync::Arc;

use hitscan_core::scene::{AnyRef, Selection};

use super::Pose;
use crate::{Collider, Mesh};

/// Any kind of collider that can be an instance: what a [`Scene`](super::Scene) of mixed things holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Shape {
    /// A mesh, which instances can share.
    Mesh(Arc<Mesh>),
    /// A posed model.
    Pose(Box<Pose>),
}

impl Shape {
    /// The posed model, if it is one.
    pub fn as_pose(&self) -> Option<&Pose> {
        if let Self::Pose(pose) = self { Some(pose) } else { None }
    }

    /// The posed model, to edit, if it is one.
    pub fn as_pose_mut(&mut self) -> Option<&mut Pose> {
        if let Self::Pose(pose) = self { Some(pose) } else { None }
    }

    /// [`Pose::select`] for a posed model. Any other kind has no parts to choose from, and is whole.
    pub fn select<'a>(&'a self, selection: &'a Selection<'a>) -> AnyRef<'a, Mesh> {
        self.as_pose().map_or_else(|| self.view(), |pose| AnyRef::Pose(pose.select(selection)))
    }
}

impl Collider for Shape {
    type View<'a> = AnyRef<'a, Mesh>;

    #[inline]
    fn view(&self) -> AnyRef<'_, Mesh> {
        match self {
            Self::Mesh(mesh) => AnyRef::Mesh(mesh.view()),
            Self::Pose(pose) => AnyRef::Pose(pose.view()),
        }
    }
}

impl From<Mesh> for Shape {
    fn from(mesh: Mesh) -> Self {
        Self::Mesh(mesh.into())
    }
}

impl From<Arc<Mesh>> for Shape {
    fn from(mesh: Arc<Mesh>) -> Self {
        Self::Mesh(mesh)
    }
}

impl From<Pose> for Shape {
    fn from(pose: Pose) -> Self {
        Self::Pose(pose.into())
    }
}

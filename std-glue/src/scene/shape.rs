//! A collider of whichever kind, chosen at run time.

use std::sync::Arc;

use hitscan_core::scene::{AnyRef, PoseEdit, Selection};

use super::Pose;
use crate::mesh::Compact;
use crate::{Collider, ConvexHull, HeightField, Mesh, Primitive, SolidSet, VoxelGrid};

/// Any kind of collider that can be an instance: what a [`Scene`](super::Scene) of mixed things holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Shape {
    /// A mesh, which instances can share.
    Mesh(Arc<Mesh>),
    /// A mesh of the compact layout.
    CompactMesh(Arc<Mesh<Compact>>),
    /// A posed model of the compact layout.
    CompactPose(Box<Pose<Compact>>),
    /// A posed model.
    Pose(Box<Pose>),
    /// A set of solids, which instances can share.
    Solids(Arc<SolidSet>),
    /// A voxel grid, which instances can share until one of them is edited.
    Voxels(Arc<VoxelGrid>),
    /// One sphere, capsule, box or other solid, which takes no allocation.
    Primitive(Primitive<'static>),
    /// A convex hull, which instances can share.
    Hull(Arc<ConvexHull>),
    /// A height field, which instances can share until one of them is edited.
    Heights(Arc<HeightField>),
    /// A height field of `f32` samples.
    FloatHeights(Arc<HeightField<f32>>),
}

impl Shape {
    /// The posed model, if it is one of the compact layout.
    pub fn as_compact_pose(&self) -> Option<&Pose<Compact>> {
        if let Self::CompactPose(pose) = self { Some(pose) } else { None }
    }

    /// The posed model, to edit, if it is one of the compact layout.
    pub fn as_compact_pose_mut(&mut self) -> Option<&mut Pose<Compact>> {
        if let Self::CompactPose(pose) = self { Some(pose) } else { None }
    }

    /// The posed model, if it is one of the fast layout.
    pub fn as_pose(&self) -> Option<&Pose> {
        if let Self::Pose(pose) = self { Some(pose) } else { None }
    }

    /// The posed model, to edit, if it is one of the fast layout.
    pub fn as_pose_mut(&mut self) -> Option<&mut Pose> {
        if let Self::Pose(pose) = self { Some(pose) } else { None }
    }

    /// The set of solids, if it is one.
    pub fn as_solids(&self) -> Option<&SolidSet> {
        if let Self::Solids(set) = self { Some(set) } else { None }
    }

    /// [`Pose::edit`] for a posed model of either layout.
    pub fn edit_parts(&mut self) -> Option<PoseEdit<'_>> {
        match self {
            Self::Pose(pose) => Some(pose.edit()),
            Self::CompactPose(pose) => Some(pose.edit()),
            _ => None,
        }
    }

    /// The voxel grid, if it is one.
    pub fn as_voxels(&self) -> Option<&VoxelGrid> {
        if let Self::Voxels(grid) = self { Some(grid) } else { None }
    }

    /// The voxel grid, to edit, if it is one. A grid that is shared is copied first.
    pub fn as_voxels_mut(&mut self) -> Option<&mut VoxelGrid> {
        if let Self::Voxels(grid) = self { Some(Arc::make_mut(grid)) } else { None }
    }

    /// The height field, if it is one of `u16` samples.
    pub fn as_heights(&self) -> Option<&HeightField> {
        if let Self::Heights(field) = self { Some(field) } else { None }
    }

    /// The height field, to edit, if it is one of `u16` samples. One that is shared is copied first.
    pub fn as_heights_mut(&mut self) -> Option<&mut HeightField> {
        if let Self::Heights(field) = self { Some(Arc::make_mut(field)) } else { None }
    }

    /// The height field, if it is one of `f32` samples.
    pub fn as_float_heights(&self) -> Option<&HeightField<f32>> {
        if let Self::FloatHeights(field) = self { Some(field) } else { None }
    }

    /// The height field, to edit, if it is one of `f32` samples. One that is shared is copied first.
    pub fn as_float_heights_mut(&mut self) -> Option<&mut HeightField<f32>> {
        if let Self::FloatHeights(field) = self { Some(Arc::make_mut(field)) } else { None }
    }

    /// [`Pose::select`] for a posed model. Any other kind has no parts to choose from, and is whole.
    pub fn select<'a>(&'a self, selection: &'a Selection<'a>) -> AnyRef<'a, Mesh, Mesh<Compact>> {
        match self {
            Self::Pose(pose) => AnyRef::Pose(pose.select(selection)),
            Self::CompactPose(pose) => AnyRef::CompactPose(pose.select(selection)),
            _ => self.view(),
        }
    }
}

impl Collider for Shape {
    type View<'a> = AnyRef<'a, Mesh, Mesh<Compact>>;

    fn view(&self) -> Self::View<'_> {
        match self {
            Self::Mesh(mesh) => AnyRef::Mesh(mesh.view()),
            Self::CompactMesh(mesh) => AnyRef::CompactMesh(mesh.view()),
            Self::CompactPose(pose) => AnyRef::CompactPose(pose.view()),
            Self::Pose(pose) => AnyRef::Pose(pose.view()),
            Self::Solids(set) => AnyRef::Solids(set.view()),
            Self::Voxels(grid) => AnyRef::Voxels(grid.view()),
            Self::Primitive(solid) => AnyRef::Primitive(*solid),
            Self::Hull(hull) => AnyRef::Primitive(hull.view().into()),
            Self::Heights(field) => AnyRef::Heights(field.view()),
            Self::FloatHeights(field) => AnyRef::Heights(field.view()),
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

impl From<Mesh<Compact>> for Shape {
    fn from(mesh: Mesh<Compact>) -> Self {
        Self::CompactMesh(mesh.into())
    }
}

impl From<Arc<Mesh<Compact>>> for Shape {
    fn from(mesh: Arc<Mesh<Compact>>) -> Self {
        Self::CompactMesh(mesh)
    }
}

impl From<Pose<Compact>> for Shape {
    fn from(pose: Pose<Compact>) -> Self {
        Self::CompactPose(pose.into())
    }
}

impl From<Pose> for Shape {
    fn from(pose: Pose) -> Self {
        Self::Pose(pose.into())
    }
}

impl From<SolidSet> for Shape {
    fn from(set: SolidSet) -> Self {
        Self::Solids(set.into())
    }
}

impl From<Arc<SolidSet>> for Shape {
    fn from(set: Arc<SolidSet>) -> Self {
        Self::Solids(set)
    }
}

impl From<VoxelGrid> for Shape {
    fn from(grid: VoxelGrid) -> Self {
        Self::Voxels(grid.into())
    }
}

impl From<Arc<VoxelGrid>> for Shape {
    fn from(grid: Arc<VoxelGrid>) -> Self {
        Self::Voxels(grid)
    }
}

impl From<Primitive<'static>> for Shape {
    fn from(solid: Primitive<'static>) -> Self {
        Self::Primitive(solid)
    }
}

impl From<ConvexHull> for Shape {
    fn from(hull: ConvexHull) -> Self {
        Self::Hull(hull.into())
    }
}

impl From<Arc<ConvexHull>> for Shape {
    fn from(hull: Arc<ConvexHull>) -> Self {
        Self::Hull(hull)
    }
}

impl From<HeightField> for Shape {
    fn from(field: HeightField) -> Self {
        Self::Heights(field.into())
    }
}

impl From<Arc<HeightField>> for Shape {
    fn from(field: Arc<HeightField>) -> Self {
        Self::Heights(field)
    }
}

impl From<HeightField<f32>> for Shape {
    fn from(field: HeightField<f32>) -> Self {
        Self::FloatHeights(field.into())
    }
}

impl From<Arc<HeightField<f32>>> for Shape {
    fn from(field: Arc<HeightField<f32>>) -> Self {
        Self::FloatHeights(field)
    }
}

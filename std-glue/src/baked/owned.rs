//! Baking the owning types, and making them as copies of what baked bytes hold.

use hitscan_core::Collider;
use hitscan_core::baked::{BakedError, File, Kind, Named, Names};
use hitscan_core::hull::OrientedHull;
use hitscan_core::mesh::{Compact, Layout, MeshRef};
use hitscan_core::scene::AsModel;

use super::buffer::Buffer;
use crate::height::HeightField;
use crate::mesh::Mesh;
use crate::scene::{Model, Pose, Shape};
use crate::solid::SolidSet;
use crate::voxel::VoxelGrid;

/// Opens bytes of any alignment, through a copy if need be.
pub(crate) fn with_file<T, E: From<BakedError>>(
    bytes: &[u8],
    open: impl FnOnce(&File) -> Result<T, E>,
) -> Result<T, E> {
    match File::open(bytes) {
        Err(BakedError::Misaligned { .. }) => open(&File::open(&Buffer::from(bytes))?),
        file => open(&file?),
    }
}

impl<L: Layout> Mesh<L> {
    /// The baked file of the tree, the triangles and their attributes.
    ///
    /// # Errors
    /// If the CPU is big-endian.
    pub fn bake(&self) -> Result<Buffer, BakedError> {
        Buffer::bake(&self.view())
    }

    /// A copy of a baked mesh, from bytes of any alignment. [`MeshRef::from_bytes`] copies nothing.
    ///
    /// # Errors
    /// If the bytes are damaged, or hold something else.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BakedError> {
        with_file(bytes, |file| file.mesh().map(Self::from))
    }
}

impl<L: Layout> Model<L> {
    /// The baked file of the parts, the meshes and the names.
    ///
    /// # Errors
    /// If the CPU is big-endian.
    pub fn bake(&self) -> Result<Buffer, BakedError> {
        Buffer::bake(&Named::new(self.as_model(), self.part_names(), self.material_names()))
    }

    /// A copy of a baked model, from bytes of any alignment. [`File::model`] copies nothing.
    ///
    /// # Errors
    /// If the bytes are damaged, or hold something else.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BakedError> {
        with_file(bytes, Self::from_file)
    }

    fn from_file(file: &File) -> Result<Self, BakedError> {
        let mut views = vec![MeshRef::EMPTY; file.mesh_count()];
        let model = file.model(&mut views)?;
        let meshes = model.meshes().iter().copied().map(Mesh::from).collect();
        let owned = |names: Names| names.iter().map(str::to_owned).collect();
        Ok(Model::new(model.parts().to_vec(), meshes)
            .map_err(BakedError::Model)?
            .with_invisible_materials(model.invisible_materials().to_vec())
            .with_part_names(owned(file.part_names()?))
            .with_material_names(owned(file.material_names()?)))
    }
}

impl Shape {
    /// The baked file of whatever it is. Of a pose, that is its model at rest, and of one solid, a set.
    ///
    /// # Errors
    /// If the CPU is big-endian.
    pub fn bake(&self) -> Result<Buffer, BakedError> {
        match self {
            Self::Mesh(mesh) => mesh.bake(),
            Self::CompactMesh(mesh) => mesh.bake(),
            Self::CompactPose(pose) => pose.model().bake(),
            Self::Pose(pose) => pose.model().bake(),
            Self::Solids(set) => set.bake(),
            Self::Voxels(grid) => Buffer::bake(&grid.view()),
            Self::Primitive(one) => {
                SolidSet::build(&[one.solid()]).expect("a primitive is a sound solid").bake()
            }
            Self::Hull(hull) => hull.bake(),
            Self::Heights(field) => field.bake(),
            Self::FloatHeights(field) => field.bake(),
        }
    }

    /// A copy of whatever baked bytes of any alignment hold. A model is posed at rest, and a hull
    /// becomes the one solid of a set.
    ///
    /// # Errors
    /// If the bytes are damaged.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BakedError> {
        with_file(bytes, |file| match file.kind() {
            Kind::Mesh if file.has_layout::<Compact>() => {
                Ok(Mesh::<Compact>::from(file.mesh()?).into())
            }
            Kind::Model if file.has_layout::<Compact>() => {
                Ok(Pose::<Compact>::new(Model::from_file(file)?).map_err(BakedError::Model)?.into())
            }
            Kind::Model => {
                Ok(<Pose>::new(Model::from_file(file)?).map_err(BakedError::Model)?.into())
            }
            Kind::SolidSet => Ok(SolidSet::from_file(file)?.into()),
            Kind::ConvexHull => {
                // One whose radius takes it out of range can be no solid, and so no set.
                let set =
                    SolidSet::build(&[OrientedHull::new(file.convex_hull()?, [0.0; 3]).into()]);
                Ok(set.or_else(|_| SolidSet::from_file(file))?.into())
            }
            Kind::HeightField => {
                let view = file.height_field()?;
                let float = || HeightField::<f32>::from_view(view).map(Self::from);
                HeightField::<u16>::from_view(view)
                    .map(Self::from)
                    .or_else(float)
                    .ok_or(BakedError::SampleType)
            }
            Kind::VoxelGrid => Ok(VoxelGrid::from_file(file)?.into()),
            _ => Ok(<Mesh>::from(file.mesh()?).into()),
        })
    }
}

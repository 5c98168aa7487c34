//! Builds what queries run on from what a file holds: on the current rayon pool, unless the builder has
//! workers of its own.

use std::fmt::Display;
use std::path::Path;

use hitscan_core::mesh::{Attributes, BuildError, Builder, Indexed, Layout};
use hitscan_core::scene::Part;

use super::asset::{Asset, PartData};
use super::error::{LoadError, LoadErrorKind};
use super::format::Format;
use super::loader::Loader;
use super::mesh_data::MeshData;
use crate::mesh::Mesh;
use crate::scene::{Model, Pose, Shape};

/// The share of the time of [`Loader::open_shape`] that goes to loading, the rest going to building.
const LOADING: f32 = 0.5;

impl MeshData {
    /// The materials, source polygons and UVs, for a mesh built from these triangles.
    pub fn attributes(&self) -> Attributes<'_> {
        let attributes = Attributes::new().with_materials(&self.materials);
        attributes.with_polygons(&self.polygons).with_uvs(&self.uvs)
    }

    /// Builds the mesh, with its attributes.
    ///
    /// # Errors
    /// If a coordinate is out of range.
    pub fn to_mesh(&self) -> Result<Mesh, BuildError> {
        self.to_mesh_with(Builder::new())
    }

    /// [`to_mesh`](Self::to_mesh) with a chosen builder and layout.
    ///
    /// # Errors
    /// If a coordinate is out of range.
    pub fn to_mesh_with<L: Layout>(&self, builder: Builder<L>) -> Result<Mesh<L>, BuildError> {
        let source = &Indexed::new(&self.vertices, &self.triangles);
        let mut mesh = match builder {
            #[cfg(feature = "rayon")]
            _ if !builder.has_workers() => Mesh::par_build_with(builder, source),
            _ => Mesh::build_with(builder, source),
        }?;
        mesh.set_attributes(self.attributes())?;
        Ok(mesh)
    }
}

impl PartData {
    fn to_part(&self) -> Part {
        let mut part = Part::new().placed(self.transform);
        part = self.parent.map_or(part, |parent| part.child_of(parent));
        part = self.mesh.map_or(part, |mesh| part.mesh(mesh));
        part =
            (1..).zip(&self.coarser).fold(part, |part, (level, &mesh)| part.coarser(level, mesh));
        part = self.wreck_of.map_or(part, |intact| part.wreck_of(intact));
        part = if self.collides { part } else { part.off() };
        if self.collide_invisible { part.collide_invisible() } else { part }
    }
}

impl Asset {
    /// Builds the model. Its parts are the asset's, in their order, and then any shield.
    ///
    /// # Errors
    /// If a coordinate or a transform is out of range.
    pub fn to_model(&self) -> Result<Model, LoadError> {
        self.to_model_with(Builder::new())
    }

    /// [`to_model`](Self::to_model) with a chosen builder and layout.
    ///
    /// # Errors
    /// If a coordinate or a transform is out of range.
    pub fn to_model_with<L: Layout>(&self, builder: Builder<L>) -> Result<Model<L>, LoadError> {
        self.build_model(builder, &|_| {})
    }

    /// Builds the [single mesh](Self::single_mesh) if that is all there is, and otherwise the model,
    /// posed at rest.
    ///
    /// # Errors
    /// If a coordinate or a transform is out of range.
    pub fn to_shape(&self) -> Result<Shape, LoadError> {
        self.to_shape_with(Builder::new())
    }

    /// [`to_shape`](Self::to_shape) with a chosen builder and layout.
    ///
    /// # Errors
    /// If a coordinate or a transform is out of range.
    pub fn to_shape_with<L: Layout>(&self, builder: Builder<L>) -> Result<Shape, LoadError>
    where
        Shape: From<Mesh<L>> + From<Pose<L>>,
    {
        self.build_shape(builder, &|_| {})
    }

    fn build_shape<L: Layout>(
        &self,
        builder: Builder<L>,
        progress: &dyn Fn(f32),
    ) -> Result<Shape, LoadError>
    where
        Shape: From<Mesh<L>> + From<Pose<L>>,
    {
        Ok(match self.single_mesh() {
            Some(mesh) => mesh.to_mesh_with(builder).map_err(out_of_range)?.into(),
            None => Pose::new(self.build_model(builder, progress)?).map_err(out_of_range)?.into(),
        })
    }

    fn build_model<L: Layout>(
        &self,
        builder: Builder<L>,
        progress: &dyn Fn(f32),
    ) -> Result<Model<L>, LoadError> {
        /// How often progress is reported. The meshes between two reports are built side by side.
        const STEPS: usize = 8;
        let total = triangles_of(&self.meshes);
        let (mut meshes, mut done) = (Vec::new(), 0);
        while meshes.len() < self.meshes.len() {
            progress(done as f32 / total as f32);
            let (rest, goal) = (&self.meshes[meshes.len()..], done + total / STEPS);
            let ends_step = |mesh: &MeshData| {
                done += mesh.triangles.len();
                done >= goal
            };
            let last = rest.iter().position(ends_step).unwrap_or(rest.len() - 1);
            for built in build_all(&rest[..=last], builder) {
                let index = meshes.len();
                meshes.push(built.map_err(|e| out_of_range(e).about(&format!("mesh {index}")))?);
            }
        }
        let shield = self.shield.map(|mesh| (Part::new().mesh(mesh).shield(), "shield".to_owned()));
        let parts = self.parts.iter().map(|part| (part.to_part(), part.name.clone()));
        let (parts, names) = parts.chain(shield).unzip();
        let invisible = (0..).zip(&self.materials).filter(|(_, material)| material.invisible);
        Ok(Model::new(parts, meshes)
            .map_err(out_of_range)?
            .with_invisible_materials(invisible.map(|(index, _)| index).collect())
            .with_part_names(names)
            .with_material_names(self.materials.iter().map(|m| m.name.clone()).collect()))
    }
}

fn triangles_of(meshes: &[MeshData]) -> usize {
    meshes.iter().map(|mesh| mesh.triangles.len()).sum()
}

fn build_all<L: Layout>(
    meshes: &[MeshData],
    builder: Builder<L>,
) -> Vec<Result<Mesh<L>, BuildError>> {
    let build = |mesh: &MeshData| mesh.to_mesh_with(builder);
    #[cfg(feature = "rayon")]
    if !builder.has_workers() && triangles_of(meshes) >= crate::parallel::MIN_TRIANGLES {
        use rayon::prelude::*;
        return meshes.par_iter().map(build).collect();
    }
    meshes.iter().map(build).collect()
}

fn out_of_range(cause: impl Display) -> LoadError {
    LoadError::new(LoadErrorKind::OutOfRange, cause.to_string())
}

impl Loader<'_> {
    /// Loads a file of any format, ready to be queried: see [`Asset::to_shape`]. A baked file is not
    /// built again.
    ///
    /// # Errors
    /// As for [`open`](Self::open), and if a coordinate or a transform is out of range.
    pub fn open_shape(&self, path: impl AsRef<Path>) -> Result<Shape, LoadError> {
        self.clone().path(path.as_ref()).parse_shape(&self.read(path)?)
    }

    /// As [`open_shape`](Self::open_shape), from a file's contents.
    ///
    /// # Errors
    /// As for [`open_shape`](Self::open_shape).
    pub fn parse_shape(&self, bytes: &[u8]) -> Result<Shape, LoadError> {
        let report = |fraction| self.progress.into_iter().for_each(|progress| progress(fraction));
        let load = || match self.format_of(bytes)? {
            Format::Baked => {
                let shape = Shape::from_bytes(bytes)?;
                self.limits.check_baked(&shape).map(|()| shape)
            }
            #[cfg(feature = "vox")]
            Format::Vox => {
                let loading = |done| {
                    if done < 1.0 {
                        report(done)
                    }
                };
                Ok(self.clone().progress(&loading).parse_voxels(bytes)?.grid.into())
            }
            format @ (Format::Png | Format::R16) => {
                self.load_heights(format, bytes).map(Shape::from)
            }
            _ => {
                let asset = self.clone().progress(&|done| report(LOADING * done)).parse(bytes)?;
                let building = |done| report(LOADING + (1.0 - LOADING) * done);
                match self.compact {
                    true => asset.build_shape(Builder::new().compact(), &building),
                    false => asset.build_shape(Builder::new(), &building),
                }
            }
        };
        load().inspect(|_| report(1.0)).map_err(|error| self.with_path(error))
    }
}

impl Shape {
    /// Loads a file of any format with the default options of [`Loader`], ready to be queried.
    ///
    /// # Errors
    /// As for [`Loader::open_shape`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Loader::new().open_shape(path)
    }
}

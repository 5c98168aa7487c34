//! The owning model.

use std::sync::Arc;

use hitscan_core::scene::{AsModel, ModelError, ModelRef, Part};

use crate::Mesh;
use crate::mesh::{BuildError, Builder, Fast, Layout};

/// A hierarchy of parts over shared meshes, with names. To query it, make a [`Pose`](super::Pose).
///
/// A clone shares everything, so a whole fleet holds its meshes once.
#[derive(Clone, Debug)]
pub struct Model<L: Layout = Fast> {
    parts: Arc<[Part]>,
    meshes: Arc<[Mesh<L>]>,
    invisible_materials: Arc<[u32]>,
    part_names: Arc<[String]>,
    material_names: Arc<[String]>,
}

impl<L: Layout> Model<L> {
    /// From its parts, parents first, and the meshes that they name by index.
    ///
    /// # Errors
    /// If a part has an index out of range, or a transform that cannot be inverted.
    pub fn new(parts: Vec<Part>, meshes: Vec<Mesh<L>>) -> Result<Self, ModelError> {
        ModelRef::new(&parts, &meshes, &[])?;
        Ok(Self {
            parts: parts.into(),
            meshes: meshes.into(),
            invisible_materials: Arc::default(),
            part_names: Arc::default(),
            material_names: Arc::default(),
        })
    }

    /// Makes queries pass through triangles of these materials, unless they or the part ask for them.
    #[must_use]
    pub fn with_invisible_materials(self, mut materials: Vec<u32>) -> Self {
        materials.sort_unstable();
        Self { invisible_materials: materials.into(), ..self }
    }

    /// Names the parts, in their order.
    #[must_use]
    pub fn with_part_names(self, names: Vec<String>) -> Self {
        Self { part_names: names.into(), ..self }
    }

    /// Names the materials, in their order.
    #[must_use]
    pub fn with_material_names(self, names: Vec<String>) -> Self {
        Self { material_names: names.into(), ..self }
    }

    /// The same model with each mesh [`rebuilt`](Mesh::rebuilt), as for another layout.
    ///
    /// # Errors
    /// As for [`Mesh::rebuilt`].
    pub fn rebuilt<M: Layout>(&self, builder: Builder<M>) -> Result<Model<M>, BuildError> {
        Ok(Model {
            parts: self.parts.clone(),
            meshes: self
                .meshes
                .iter()
                .map(|mesh| mesh.rebuilt(builder))
                .collect::<Result<_, _>>()?,
            invisible_materials: self.invisible_materials.clone(),
            part_names: self.part_names.clone(),
            material_names: self.material_names.clone(),
        })
    }

    /// The parts, parents first.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The meshes that the parts share.
    pub fn meshes(&self) -> &[Mesh<L>] {
        &self.meshes
    }

    /// The materials that queries pass through, in ascending order.
    pub fn invisible_materials(&self) -> &[u32] {
        &self.invisible_materials
    }

    /// The names of the parts, if it was given any.
    pub fn part_names(&self) -> &[String] {
        &self.part_names
    }

    /// The names of the materials, if it was given any.
    pub fn material_names(&self) -> &[String] {
        &self.material_names
    }

    /// The first part with this name.
    pub fn part_named(&self, name: &str) -> Option<u32> {
        let names = self.part_names.iter().take(self.parts.len());
        (0..).zip(names).find_map(|(part, own)| (own == name).then_some(part))
    }
}

impl<L: Layout> AsModel for Model<L> {
    type Mesh = Mesh<L>;

    #[inline]
    fn as_model(&self) -> ModelRef<'_, Mesh<L>> {
        ModelRef::checked_before(&self.parts, &self.meshes, &self.invisible_materials)
    }
}

//! A baked model: its parts, its invisible materials, and the sections of each mesh in turn.

use super::error::BakedError;
use super::file::File;
use super::frame::{Kind, Tag};
use super::mesh::HEADER;
use super::write::{Contents, Writer};
use crate::collider::Collider;
use crate::mesh::{Layout, MeshRef};
use crate::scene::ModelRef;

const PARTS: Tag = *b"PART";
const INVISIBLE: Tag = *b"INVI";

impl<'a, M, L: Layout> Contents for ModelRef<'a, M>
where
    M: Collider<View<'a> = MeshRef<'a, L>>,
{
    const KIND: Kind = Kind::Model;
    const LAYOUT: &'static str = L::NAME;

    fn write(&self, writer: &mut Writer<'_>) {
        writer.values(PARTS, self.parts());
        writer.values(INVISIBLE, self.invisible_materials());
        self.meshes().iter().for_each(|mesh| mesh.view().write(writer));
    }
}

impl<'a> File<'a> {
    /// How many meshes it holds.
    pub fn mesh_count(&self) -> usize {
        self.count(HEADER)
    }

    /// Validates the model that it holds, and returns a view of it. The view of each mesh goes into
    /// `meshes`, which needs room for [`mesh_count`](Self::mesh_count): `[MeshRef::EMPTY; 8]`, say.
    ///
    /// # Errors
    /// If it holds something else, or another layout, or the model is invalid, or `meshes` is too
    /// short.
    pub fn model<'m, L: Layout>(
        &self,
        meshes: &'m mut [MeshRef<'a, L>],
    ) -> Result<ModelRef<'m, MeshRef<'a, L>>, BakedError> {
        let mut reader = self.read_meshes::<L>(Kind::Model)?;
        let (needed, capacity) = (self.mesh_count(), meshes.len());
        let full = BakedError::Full { what: "meshes", needed, capacity };
        let meshes = meshes.get_mut(..needed).ok_or(full)?;
        let (parts, invisible) = (reader.values(PARTS)?, reader.values(INVISIBLE)?);
        for mesh in meshes.iter_mut() {
            *mesh = reader.mesh()?;
        }
        reader.finish()?;
        ModelRef::new(parts, meshes, invisible).map_err(BakedError::Model)
    }
}

//! A baked mesh, of any layout: its header, its lines, and whichever attributes it has.

use super::error::BakedError;
use super::file::{File, Reader};
use super::frame::{Kind, Tag};
use super::write::{Contents, Writer};
use crate::memory::Line;
use crate::mesh::{Attributes, Header, Layout, MeshRef};
use crate::workers::Scheduler;

pub(super) const HEADER: Tag = *b"HEAD";
const TREE: Tag = *b"TREE";
const MASKS: Tag = *b"MASK";
const MATERIALS: Tag = *b"MATL";
const POLYGONS: Tag = *b"POLY";
const UVS: Tag = *b"UVUV";

impl<L: Layout> Contents for MeshRef<'_, L> {
    const KIND: Kind = Kind::Mesh;
    const LAYOUT: &'static str = L::NAME;

    fn write(&self, writer: &mut Writer<'_>) {
        writer.value(HEADER, self.header);
        writer.values(TREE, &self.lines[..L::lines(self.header)]);
        writer.values(MASKS, self.attributes.masks());
        writer.values(MATERIALS, self.attributes.materials());
        writer.values(POLYGONS, self.attributes.polygons());
        writer.values(UVS, self.attributes.uvs());
    }
}

impl<'a> Reader<'a> {
    /// Reads and validates the sections of one mesh.
    pub(super) fn mesh<L: Layout>(&mut self) -> Result<MeshRef<'a, L>, BakedError> {
        let header: &Header = self.value(HEADER)?;
        let lines: &[Line] = self.values(TREE)?;
        if lines.len() != L::lines(header) {
            return Err(self.fault("its size is not the one that the mesh's header gives"));
        }
        let mut mesh = MeshRef::from_parts(header, lines, true);
        mesh.validate().map_err(|cause| self.tree_fault(cause))?;
        mesh.may_be_open = mesh.check_edges(Scheduler::SERIAL);
        mesh.attributes = Attributes::new()
            .with_masks(self.column(MASKS, header)?)
            .with_materials(self.column(MATERIALS, header)?)
            .with_polygons(self.column(POLYGONS, header)?)
            .with_uvs(self.column(UVS, header)?);
        Ok(mesh)
    }

    /// A value for each triangle, or none.
    fn column<T: bytemuck::Pod>(
        &mut self,
        tag: Tag,
        header: &Header,
    ) -> Result<&'a [T], BakedError> {
        let values = self.values(tag)?;
        let fits = values.is_empty() || values.len() == header.triangles as usize;
        if fits {
            Ok(values)
        } else {
            Err(self.fault("it does not have a value for each triangle"))
        }
    }
}

impl<'a> File<'a> {
    /// Validates the mesh that it holds, and returns a view of it.
    ///
    /// # Errors
    /// If it holds something else, or another layout, or the mesh is invalid.
    pub fn mesh<L: Layout>(&self) -> Result<MeshRef<'a, L>, BakedError> {
        let mut reader = self.read_meshes::<L>(Kind::Mesh)?;
        let mesh = reader.mesh()?;
        reader.finish().map(|()| mesh)
    }

    /// The sections, if it holds this kind of structure in this layout.
    pub(super) fn read_meshes<L: Layout>(&self, kind: Kind) -> Result<Reader<'a>, BakedError> {
        let reader = self.read(kind)?;
        if self.has_layout::<L>() {
            Ok(reader)
        } else {
            Err(BakedError::Layout { expected: L::NAME })
        }
    }
}

impl<'a, L: Layout> MeshRef<'a, L> {
    /// Checks a baked mesh, which is then queried in place. The bytes must be aligned to 64, as
    /// those of [`include_baked!`](crate::include_baked) and of a mapped file are.
    ///
    /// # Errors
    /// If the bytes are misaligned or damaged, or hold something else.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, BakedError> {
        File::open(bytes)?.mesh()
    }
}

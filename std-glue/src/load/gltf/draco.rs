//! Primitives under `KHR_draco_mesh_compression`.

use std::cell::{Cell, OnceCell};
use std::collections::HashMap;

use super::buffers::{Buffers, once};
use super::json::Json;
use crate::load::error::LoadError;

/// A decoded mesh, laid out as accessors read it.
#[derive(Clone)]
pub(super) struct DracoMesh {
    /// Three little-endian `u32` for each triangle.
    pub indices: Vec<u8>,
    pub vertex_count: usize,
    /// The little-endian `f32` components of each vertex, by the id of their attribute.
    pub attributes: HashMap<usize, Vec<u8>>,
}

/// The meshes decoded so far, by the index of their buffer view.
pub(super) struct DracoMeshes {
    meshes: Vec<OnceCell<DracoMesh>>,
    triangles: Cell<u64>,
}

impl DracoMeshes {
    pub fn new(views: usize) -> Self {
        Self { meshes: vec![OnceCell::new(); views], triangles: Cell::new(0) }
    }

    pub fn get<'a>(&self, view: &Json<'a>, buffers: &Buffers<'a>) -> Result<&DracoMesh, LoadError> {
        once(&self.meshes[view.index], || {
            let mesh = decode(view, buffers, self.triangles.get())?;
            self.triangles.set(self.triangles.get() + mesh.indices.len() as u64 / 12);
            Ok(mesh)
        })
    }
}

/// Decodes a view within what the limits leave after `triangles` earlier triangles.
#[cfg(feature = "draco")]
fn decode<'a>(
    view: &Json<'a>,
    buffers: &Buffers<'a>,
    triangles: u64,
) -> Result<DracoMesh, LoadError> {
    use draco_core::{DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder};

    use crate::load::limits::exceeded;

    let source = buffers.view(view)?;
    let (most_bytes, most_triangles) = (buffers.limits.bytes, u64::from(buffers.limits.triangles));
    let limits = DecodeLimits::permissive()
        .with_max_faces(most_triangles.saturating_sub(triangles))
        .with_max_decoded_bytes(most_bytes.saturating_sub(buffers.bytes.get()));
    let mut mesh = Mesh::new();
    let decoded =
        MeshDecoder::new().decode(&mut DecoderBuffer::new(source).with_limits(limits), &mut mesh);
    decoded.map_err(|error| match error.kind() {
        // Only the message says which of its limits the decoder met.
        ErrorKind::LimitExceeded if error.message().contains("faces") => {
            exceeded("triangles", most_triangles + 1, most_triangles)
        }
        ErrorKind::LimitExceeded => exceeded("bytes", most_bytes.saturating_add(1), most_bytes),
        _ => view.fault(format_args!("its Draco data cannot be decoded: {error}")),
    })?;

    buffers.add_bytes(size_of_val(mesh.faces()))?;
    let indices =
        mesh.faces().as_flattened().iter().flat_map(|index| index.0.to_le_bytes()).collect();
    let (vertex_count, mut attributes) = (mesh.num_points(), HashMap::new());
    for attribute in (0..mesh.num_attributes()).map(|index| mesh.attribute(index)) {
        let components = usize::from(attribute.num_components());
        buffers.add_bytes(vertex_count.saturating_mul(4 * components))?;
        let values = attribute.read_f32s(vertex_count, components);
        let bytes = values.into_iter().flat_map(f32::to_le_bytes).collect();
        attributes.insert(attribute.unique_id() as usize, bytes);
    }
    Ok(DracoMesh { indices, vertex_count, attributes })
}

#[cfg(not(feature = "draco"))]
fn decode(_: &Json, _: &Buffers, _: u64) -> Result<DracoMesh, LoadError> {
    Err(super::support::unsupported_extension(super::support::DRACO))
}

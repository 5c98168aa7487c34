//! Finds a primitive's vertex data.

use super::accessor::{Accessor, Component, Data};
use super::draco::DracoMesh;
use super::json::Json;
use super::support::DRACO;
use crate::load::error::LoadError;

/// The vertex attributes and indices of a primitive, whether accessors or Draco hold them.
pub(super) struct Attributes<'a, 'd> {
    pub primitive: Json<'d>,
    json: Json<'d>,
    data: &'a Data<'d>,
    /// The id of each compressed attribute, and the mesh that has them.
    draco: Option<(Json<'d>, &'a DracoMesh)>,
}

impl<'a, 'd> Attributes<'a, 'd> {
    pub fn new(data: &'a Data<'d>, primitive: Json<'d>) -> Result<Self, LoadError> {
        let json = primitive.need("attributes", primitive.object("attributes")?)?;
        let mut draco = None;
        // A file may hold a plain copy too, which has lost no precision.
        if let Some(extension) = primitive.extension(DRACO)?
            && data.accessor::<3>(&json, "POSITION")?.is_some_and(|plain| !plain.is_stored())
        {
            let view = data.root.follow(&extension, "bufferView", "bufferViews")?;
            let ids = extension.need("attributes", extension.object("attributes")?)?;
            ids.needed_whole("POSITION")?;
            draco =
                Some((ids, data.draco.get(&extension.need("bufferView", view)?, &data.buffers)?));
        }
        Ok(Self { primitive, json, data, draco })
    }

    /// Whether Draco holds the triangles, which are then a list whatever the primitive's `mode`.
    pub fn is_draco(&self) -> bool {
        self.draco.is_some()
    }

    pub fn get<const N: usize>(&self, name: &str) -> Result<Option<Accessor<'a, N>>, LoadError> {
        let Some(accessor) = self.data.accessor(&self.json, name)? else { return Ok(None) };
        if let Some((ids, mesh)) = self.draco
            && let Some(id) = ids.whole(name)?
        {
            let bytes =
                mesh.attributes.get(&id).filter(|bytes| bytes.len() == mesh.vertex_count * 4 * N);
            let missing = || ids.fault(format_args!("its Draco data has no {name} of {N} numbers"));
            return Ok(Some(accessor.with_floats(bytes.ok_or_else(missing)?)));
        }
        Ok(Some(accessor))
    }

    pub fn indices(&self) -> Result<Option<Accessor<'a, 1>>, LoadError> {
        match self.draco {
            Some((json, mesh)) => Ok(Some(Accessor::packed(json, Component::U32, &mesh.indices))),
            None => self.data.accessor(&self.primitive, "indices"),
        }
    }
}

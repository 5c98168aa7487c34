//! The triangles of a glTF primitive: a list, a strip or a fan, indexed or not.

use super::accessor::{Accessor, Data};
use super::container::{DRACO, unsupported_extension};
use super::deform::Deformation;
use super::json::Json;
use crate::load::assemble::{Assembler, Polygon};
use crate::load::error::LoadError;
use crate::load::placement::narrow;
use crate::load::triangulate::strip_triangle;

#[derive(Clone, Copy)]
enum Mode {
    List,
    Strip,
    Fan,
}

pub(super) struct Primitive<'a, 'd> {
    pub json: Json<'d>,
    pub attributes: Json<'d>,
    /// How many triangles it has, which is at least one.
    pub triangles: usize,
    /// The file's index of its material.
    pub material: Option<u32>,
    mode: Mode,
    positions: Accessor<'a, 3>,
    indices: Option<Accessor<'a, 1>>,
    uvs: Option<Accessor<'a, 2>>,
}

impl<'a, 'd> Primitive<'a, 'd> {
    /// Checks a primitive, and returns it unless it has no triangles.
    pub fn new(data: &'a Data<'d>, json: Json<'d>) -> Result<Option<Self>, LoadError> {
        let mode = match json.whole("mode")?.unwrap_or(4) {
            0..4 => return Ok(None),
            4 => Mode::List,
            5 => Mode::Strip,
            6 => Mode::Fan,
            other => return Err(json.fault(format_args!("{other} is not a primitive's `mode`"))),
        };
        let attributes = json.need("attributes", json.object("attributes")?)?;
        let Some(positions) = data.accessor(&attributes, "POSITION")? else { return Ok(None) };
        if !positions.is_stored() && json.extension(DRACO)?.is_some() {
            return Err(unsupported_extension(DRACO));
        }
        let indices = data.accessor(&json, "indices")?;
        let corners = match &indices {
            Some(indices) => {
                indices.check_unsigned().and_then(|()| data.check_backed(indices))?;
                indices.count
            }
            None => data.check_backed(&positions).map(|()| positions.count)?,
        };
        let triangles = match mode {
            Mode::List if corners % 3 != 0 => {
                return Err(
                    json.fault(format_args!("{corners} corners do not make whole triangles"))
                );
            }
            Mode::List => corners / 3,
            Mode::Strip | Mode::Fan => corners.saturating_sub(2),
        };
        let material = data.root.follow(&json, "material", "materials")?.map(|m| m.index as u32);
        let uvs = data.accessor(&attributes, "TEXCOORD_0")?;
        let primitive =
            Self { json, attributes, triangles, material, mode, positions, indices, uvs };
        Ok((triangles > 0).then_some(primitive))
    }

    pub fn add_triangle(
        &self,
        triangle: usize,
        material: Option<u32>,
        deformation: &Deformation,
        mesh: &mut Assembler,
    ) -> Result<(), LoadError> {
        let elements = match self.mode {
            Mode::List => [0, 1, 2].map(|corner| 3 * triangle + corner),
            Mode::Strip => strip_triangle(triangle),
            Mode::Fan => [triangle + 1, triangle + 2, 0],
        };
        let (mut corners, mut uvs) = ([0; 3], [[0.0; 2]; 3]);
        for (corner, element) in elements.into_iter().enumerate() {
            let vertex = match &self.indices {
                Some(indices) => indices.get(element)?[0] as usize,
                None => element,
            };
            let position = narrow(deformation.apply(vertex, self.positions.get(vertex)?)?);
            if !position.iter().all(|coordinate| coordinate.is_finite()) {
                let cause = format_args!("vertex {vertex} is {position:?}, which is not finite");
                return Err(self.positions.json.fault(cause));
            }
            corners[corner] = mesh.vertex(position);
            if let Some(accessor) = &self.uvs {
                uvs[corner] = accessor.get(vertex)?.map(|value| value as f32);
            }
        }
        let uvs = if self.uvs.is_some() { &uvs[..] } else { &[] };
        mesh.add(Polygon { corners: &corners, uvs, material });
        Ok(())
    }
}

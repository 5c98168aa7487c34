//! The triangles of a glTF primitive: a list, a strip or a fan, indexed or not.

use super::accessor::{Accessor, Data};
use super::attributes::Attributes;
use super::deform::Deformation;
use super::json::Json;
use super::texture::UvTransform;
use crate::load::assemble::{Assembler, Polygon};
use crate::load::error::LoadError;
use crate::load::triangulate::strip_triangle;

#[derive(Clone, Copy)]
enum Mode {
    List,
    Strip,
    Fan,
}

pub(super) struct Primitive<'a, 'd> {
    pub attributes: Attributes<'a, 'd>,
    /// How many triangles it has, which is at least one.
    pub triangles: usize,
    /// The file's index of its material.
    pub material: Option<u32>,
    mode: Mode,
    positions: Accessor<'a, 3>,
    indices: Option<Accessor<'a, 1>>,
    uvs: Option<Accessor<'a, 2>>,
    uv_transform: Option<UvTransform>,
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
        let attributes = Attributes::new(data, json)?;
        let mode = if attributes.is_draco() { Mode::List } else { mode };
        let Some(positions) = attributes.get("POSITION")? else { return Ok(None) };
        let indices = attributes.indices()?;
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
        let material = data.root.follow(&json, "material", "materials")?;
        let uvs = attributes.get("TEXCOORD_0")?;
        let uv_transform = match (&material, &uvs) {
            (Some(material), Some(uvs)) if uvs.is_quantised => UvTransform::of(material)?,
            _ => None,
        };
        let material = material.map(|material| material.index as u32);
        let primitive =
            Self { attributes, triangles, material, mode, positions, indices, uvs, uv_transform };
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
        let (mut positions, mut uvs, mut handedness) = ([[0.0; 3]; 3], [[0.0; 2]; 3], 0.0);
        for (corner, element) in elements.into_iter().enumerate() {
            let vertex = match &self.indices {
                Some(indices) => indices.get(element)?[0] as usize,
                None => element,
            };
            let (position, sign) = deformation.apply(vertex, self.positions.get(vertex)?.into())?;
            let position = position.narrow().to_array();
            if !position.iter().all(|coordinate| coordinate.is_finite()) {
                let cause = format_args!("vertex {vertex} is {position:?}, which is not finite");
                return Err(self.positions.json.fault(cause));
            }
            positions[corner] = position;
            handedness += sign;
            if let Some(accessor) = &self.uvs {
                let uv = accessor.get(vertex)?;
                let uv = self.uv_transform.as_ref().map_or(uv, |transform| transform.apply(uv));
                uvs[corner] = uv.map(|value| value as f32);
            }
        }
        // A joint scaled to nothing hides its triangles, as a node does.
        if handedness == 0.0 && positions[0] == positions[1] && positions[0] == positions[2] {
            mesh.skip_polygon();
            return Ok(());
        }
        // A mirror that has gone into the vertices would turn the mesh inside out.
        if handedness < 0.0 {
            positions.swap(1, 2);
            uvs.swap(1, 2);
        }
        let corners = positions.map(|position| mesh.vertex(position));
        let uvs = if self.uvs.is_some() { &uvs[..] } else { &[] };
        mesh.add(Polygon { corners: &corners, uvs, material });
        Ok(())
    }
}

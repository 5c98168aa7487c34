//! Stanford PLY, in ASCII and both byte orders: vertices, faces and triangle strips, with texture
//! coordinates on vertices or on faces.
//!
//! Faces are kept as written until the end, as they may come before the vertices.

mod header;
mod values;

use self::header::{Element, Encoding, Header, Property};
use self::values::{Binary, Text, Values};
use super::assemble::{Assembler, NonFinite, Polygon, Pool};
use super::asset::{Asset, Material};
use super::context::Context;
use super::cursor::Cursor;
use super::encoding;
use super::error::{LoadError, Location};
use super::format::Format;
use super::text::{self, Lines, Words};
use super::triangulate::strip_triangle;

/// The share of the time that goes to reading, the rest going to assembly.
const READING: f32 = 0.7;

/// What a property is used for.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// One of a vertex's x, y, z, u and v.
    Coordinate(usize),
    Corners,
    Strips,
    CornerUvs,
    Material,
    Unused,
}

struct Face {
    corners: u32,
    has_uvs: bool,
    material: Option<u32>,
}

#[derive(Default)]
struct Document {
    /// The number of vertices that the header declares.
    vertex_count: u64,
    positions: Vec<[f32; 3]>,
    non_finite: NonFinite,
    vertex_uvs: Vec<[f32; 2]>,
    faces: Vec<Face>,
    corners: Vec<u32>,
    /// Two numbers for each corner of each face that has them.
    corner_uvs: Vec<f32>,
    /// The current element's list of strips, where `None` starts a new one.
    strips: Vec<Option<u32>>,
}

pub(super) fn parse(bytes: &[u8], context: &mut Context) -> Result<Asset, LoadError> {
    let text = encoding::ascii_compatible(bytes);
    let mut lines = Lines::new(&text);
    let header = Header::read(&mut lines)?;
    let document = match header.encoding {
        Some(Encoding::Ascii) => {
            lines.rest = text::without_terminator(lines.rest);
            Document::read(&header, Text { lines, words: Words::new(&[]) }, context)?
        }
        Some(encoding) => {
            let start = bytes.len().saturating_sub(lines.rest.len());
            let cursor = Cursor { rest: lines.rest, offset: start };
            let big_endian = encoding == Encoding::BigEndian;
            Document::read(&header, Binary { cursor, big_endian, start }, context)?
        }
        None => {
            let cause = "the header has no `format` line";
            return Err(LoadError::damaged(cause).at(Location::Line(lines.number)));
        }
    };
    document.assemble(materials(header), context)
}

/// The textures that the comments name, or else one for each `material` element.
fn materials(header: Header) -> Vec<Material> {
    let mut materials: Vec<_> = header.textures.into_iter().map(Material::named).collect();
    // Elements with properties have been read by now, so the file's size bounds their count.
    let stored = |element: &&Element| element.name == "material" && !element.properties.is_empty();
    if let (true, Some(element)) = (materials.is_empty(), header.elements.iter().find(stored)) {
        materials.resize(element.count as usize, Material::default());
    }
    materials
}

/// The role of each of an element's properties. Of two with the same role, the first has it.
fn roles(element: &Element) -> Result<Vec<Role>, LoadError> {
    let role = |p: &Property| match (element.name.as_str(), p.name.as_str(), p.length.is_some()) {
        ("vertex", "x", false) => Role::Coordinate(0),
        ("vertex", "y", false) => Role::Coordinate(1),
        ("vertex", "z", false) => Role::Coordinate(2),
        ("vertex", "s" | "u" | "texture_s" | "texture_u", false) => Role::Coordinate(3),
        ("vertex", "t" | "v" | "texture_t" | "texture_v", false) => Role::Coordinate(4),
        ("face", "vertex_indices" | "vertex_index", true) => Role::Corners,
        ("face", "texcoord", true) => Role::CornerUvs,
        ("tristrips", "vertex_indices" | "vertex_index", true) => Role::Strips,
        ("face" | "tristrips", "texnumber" | "material_index", false) => Role::Material,
        _ => Role::Unused,
    };
    let mut roles = Vec::new();
    for role in element.properties.iter().map(role) {
        let is_new = role != Role::Unused && !roles.contains(&role);
        roles.push(if is_new { role } else { Role::Unused });
    }
    let (needed, names): (&[Role], _) = match element.name.as_str() {
        "vertex" => (&[0, 1, 2].map(Role::Coordinate), "the properties `x`, `y` and `z`"),
        "face" => (&[Role::Corners], "a list `vertex_indices`"),
        "tristrips" => (&[Role::Strips], "a list `vertex_indices`"),
        _ => (&[], ""),
    };
    if element.count > 0 && !needed.iter().all(|role| roles.contains(role)) {
        let cause = format!("the element `{}` needs {names}", element.name);
        return Err(LoadError::damaged(cause).at(Location::Line(element.line)));
    }
    Ok(roles)
}

/// A count or an index, whatever type the file stores it in.
fn whole(value: f64) -> Option<u32> {
    Some(value as u32).filter(|&whole| f64::from(whole) == value)
}

impl Document {
    fn read(
        header: &Header,
        mut values: impl Values,
        context: &mut Context,
    ) -> Result<Self, LoadError> {
        let vertices = header.elements.iter().filter(|element| element.name == "vertex");
        let vertex_count = vertices.fold(0, |sum: u64, element| sum.saturating_add(element.count));
        let mut document = Self { vertex_count, ..Self::default() };
        let total = values.bytes_left();
        for element in &header.elements {
            let roles = roles(element)?;
            let needed = roles.iter().rposition(|&role| role != Role::Unused).map_or(0, |i| i + 1);
            let is_geometry =
                matches!(&*element.name, "vertex" | "face" | "tristrips" | "material");
            if !is_geometry && element.count > 0 && !roles.is_empty() && !values.clone().has_more()
            {
                context.warn(
                    Location::Line(element.line),
                    "this element is declared, but the file ends before it",
                );
                continue;
            }
            // An element without properties takes no room, however many are declared.
            for index in 0..if roles.is_empty() { 0 } else { element.count } {
                document.read_element(element, &roles, needed, &mut values, context).map_err(
                    |error| {
                        let which = format!("{} {} of {}", element.name, index + 1, element.count);
                        error.about(&which).at(values.location())
                    },
                )?;
                context.advance([0.0, READING], total - values.bytes_left(), total);
            }
        }
        if values.has_more() {
            let cause = "the file goes on after all that its header declares; mend the counts";
            return Err(LoadError::damaged(cause).at(values.location()));
        }
        Ok(document)
    }

    /// Reads one element, of whose properties none after the first `needed` is used.
    fn read_element(
        &mut self,
        element: &Element,
        roles: &[Role],
        needed: usize,
        values: &mut impl Values,
        context: &mut Context,
    ) -> Result<(), LoadError> {
        values.begin()?;
        let mut coordinates = [None; 5];
        let mut material = None;
        let (corners, uvs) = (self.corners.len(), self.corner_uvs.len());
        for (index, (property, &role)) in element.properties.iter().zip(roles).enumerate() {
            if index >= needed && values.is_at_line_end() {
                context.warn(
                    values.location(),
                    "a line ends before values that are declared, but not needed",
                );
                break;
            }
            let length = property.length.map_or(Ok(1.0), |scalar| values.next(scalar, false))?;
            let wrong = || LoadError::damaged(format!("{length} is not the length of a list"));
            for _ in 0..whole(length).ok_or_else(wrong)? {
                let mut next = || values.next(property.value, role == Role::Strips);
                match role {
                    Role::Coordinate(axis) => coordinates[axis] = Some(next()? as f32),
                    Role::Corners => self.corners.push(self.vertex(next()?)?),
                    Role::Strips => {
                        let index = next()?;
                        let restart = index == -1.0 || index == f64::from(u32::MAX);
                        self.strips.push((!restart).then(|| self.vertex(index)).transpose()?);
                    }
                    Role::CornerUvs => self.corner_uvs.push(next()? as f32),
                    Role::Material => material = Some(whole(next()?).unwrap_or(u32::MAX)),
                    Role::Unused => values.skip(property.value)?,
                }
            }
        }
        if let [Some(x), Some(y), Some(z), u, v] = coordinates {
            self.non_finite.note(self.positions.len(), &[x, y, z], values.location(), context);
            if let Some(uv) = u.zip(v) {
                self.vertex_uvs.resize(self.positions.len(), [0.0; 2]);
                self.vertex_uvs.push(uv.into());
            }
            self.positions.push([x, y, z]);
            return Ok(());
        }
        if roles[..needed].contains(&Role::Corners) {
            let corners = self.corners.len() - corners;
            context.add_face(corners, values.location())?;
            let has_uvs = self.corner_uvs.len() - uvs == 2 * corners && corners >= 3;
            if !has_uvs && self.corner_uvs.len() > uvs {
                context.warn(
                    values.location(),
                    "a face's `texcoord` does not fit its corners, and is left out",
                );
                self.corner_uvs.truncate(uvs);
            }
            self.faces.push(Face { corners: corners as u32, has_uvs, material });
        }
        self.add_strips(material, context)
    }

    fn vertex(&self, index: f64) -> Result<u32, LoadError> {
        let count = self.vertex_count;
        let missing =
            || LoadError::damaged(format!("it uses vertex {index}, but the file has {count}"));
        whole(index).filter(|&index| u64::from(index) < count).ok_or_else(missing)
    }

    fn add_strips(
        &mut self,
        material: Option<u32>,
        context: &mut Context,
    ) -> Result<(), LoadError> {
        for strip in self.strips.split(Option::is_none) {
            let count = strip.len().saturating_sub(2);
            context.add_triangles(count)?;
            for triangle in (0..count).map(strip_triangle) {
                self.corners.extend(triangle.iter().filter_map(|&corner| strip[corner]));
                self.faces.push(Face { corners: 3, has_uvs: false, material });
            }
        }
        self.strips.clear();
        Ok(())
    }

    fn assemble(
        self,
        mut materials: Vec<Material>,
        context: &mut Context,
    ) -> Result<Asset, LoadError> {
        let mut mesh = Assembler::default();
        let mut pool = Pool::new(self.positions);
        let mut written = &self.corners[..];
        let mut corner_uvs = self.corner_uvs.as_chunks::<2>().0.iter();
        let (mut corners, mut uvs) = (Vec::new(), Vec::new());
        let declared = materials.len() as u32;
        for (done, face) in self.faces.iter().enumerate() {
            let indices;
            (indices, written) = written.split_at(face.corners as usize);
            let indices = indices.iter().map(|&index| index as usize);
            corners.clear();
            if face.corners < 3 {
                mesh.skip_polygon();
                continue;
            }
            for index in indices.clone() {
                match mesh.pooled_vertex(&mut pool, index) {
                    Some(vertex) => corners.push(vertex),
                    None => {
                        return Err(self.non_finite.error(index).unwrap_or_else(|| {
                            LoadError::damaged(format!("vertex {index} is missing"))
                        }));
                    }
                }
            }
            uvs.clear();
            if face.has_uvs {
                uvs.extend(corner_uvs.by_ref().take(corners.len()));
            } else if !self.vertex_uvs.is_empty() {
                uvs.extend(indices.map(|i| self.vertex_uvs.get(i).copied().unwrap_or_default()));
            }
            let material = (declared > 0).then(|| face.material.unwrap_or(0).min(declared));
            if material == Some(declared) {
                materials.resize(declared as usize + 1, Material::default());
            }
            mesh.add(Polygon { corners: &corners, uvs: &uvs, material });
            context.advance([READING, 1.0], done, self.faces.len());
        }
        Ok(Asset::from_mesh(Format::Ply, mesh.finish(), materials))
    }
}

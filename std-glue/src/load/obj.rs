//! Wavefront OBJ: vertices, texture coordinates, faces, and the names of objects, groups and
//! materials. Material libraries are never opened.
//!
//! Faces are kept as written until the end, as one may use a vertex that comes after it.

use std::collections::HashMap;

use super::assemble::{Assembler, NonFinite, Polygon, Pool};
use super::asset::{Asset, Material};
use super::context::Context;
use super::encoding;
use super::error::{LoadError, Location};
use super::format::Format;
use super::text::{self, Lines, Words, quote};

/// The share of the time that goes to reading the text, the rest going to assembly.
const READING: f32 = 0.75;

/// Stands for a corner's missing texture coordinates.
const NO_UV: u32 = u32::MAX;
/// Stands for an index of texture coordinates that is out of range.
const BAD_UV: u32 = u32::MAX - 1;

struct Face {
    line: usize,
    corners: u32,
    material: u32,
}

#[derive(Clone, Copy)]
enum Heading {
    Object,
    Group,
}

#[derive(Default)]
struct Document {
    positions: Vec<[f32; 3]>,
    non_finite: NonFinite,
    uvs: Vec<[f32; 2]>,
    /// The position and texture coordinates of each corner of each face, numbered from 0.
    corners: Vec<[u32; 2]>,
    faces: Vec<Face>,
    /// Each `o` or `g`, after the number of faces that precede it.
    headings: Vec<(usize, Heading, String)>,
    materials: HashMap<String, u32>,
    /// The latest `usemtl`, whose name gets a number when a face uses it.
    material_name: String,
    material: Option<u32>,
}

pub(super) fn parse(bytes: &[u8], context: &mut Context) -> Result<Asset, LoadError> {
    let text = encoding::decode(bytes);
    let mut lines = Lines::new(text::without_terminator(text.as_bytes()));
    let mut document = Document::default();
    let mut joined = Vec::new();
    while let Some(mut line) = lines.next() {
        let number = lines.number;
        if continued(line).is_some() {
            joined.clear();
            while let Some(start) = continued(line) {
                joined.extend_from_slice(start);
                joined.push(b' ');
                line = lines.next().unwrap_or_default();
            }
            joined.extend_from_slice(line);
            line = &joined;
        }
        document.read(line, number, context).map_err(|error| error.at(Location::Line(number)))?;
        context.advance([0.0, READING], text.len() - lines.rest.len(), text.len());
    }
    document.assemble(context)
}

/// The line without its backslash, if that continues it.
///
/// It does not when it ends a comment or a name: there it belongs to a Windows path.
fn continued(line: &[u8]) -> Option<&[u8]> {
    let start = line.trim_ascii_end().strip_suffix(b"\\")?;
    let keyword = Words::new(start).next().unwrap_or_default();
    let takes_name = [&b"o"[..], b"g", b"usemtl", b"mtllib"].contains(&keyword);
    let ends_name = takes_name && !start.last().is_some_and(u8::is_ascii_whitespace);
    (!ends_name && !start.contains(&b'#')).then_some(start)
}

/// The words before any comment.
fn values(words: Words<'_>) -> impl Iterator<Item = &[u8]> {
    let line = words.rest();
    let mark = line.iter().position(|&byte| byte == b'#');
    // The mark in `1.#INF` or `1.#QNAN` starts no comment.
    let is_number = |at: usize| {
        line[..at].ends_with(b"1.") && matches!(line.get(at + 1), Some(b'I' | b'Q' | b'S'))
    };
    Words::new(mark.filter(|&at| !is_number(at)).map_or(line, |at| &line[..at]))
}

/// The rest of the line as a name. A `#` within a name is common (`Material #25`), so only one
/// that stands alone starts a comment.
fn name(words: &Words) -> String {
    let rest = words.rest();
    let is_comment = |w: &[u8]| w[0].is_ascii_whitespace() && w[1] == b'#' && w[2] == b' ';
    let end = rest.windows(3).position(is_comment).unwrap_or(rest.len());
    String::from_utf8_lossy(rest[..end].trim_ascii()).into_owned()
}

impl Document {
    fn read(&mut self, line: &[u8], number: usize, context: &mut Context) -> Result<(), LoadError> {
        let mut words = Words::new(line);
        match words.next().unwrap_or_default() {
            [] | [b'#', ..] | b"vn" => {}
            // A weight or a colour may follow the position, and neither moves it.
            b"v" | b"V" => {
                let position = text::point(&mut values(words))?;
                self.non_finite.note(
                    self.positions.len(),
                    &position,
                    Location::Line(number),
                    context,
                );
                self.positions.push(position);
            }
            b"f" | b"F" | b"fo" => self.read_face(words, number, context)?,
            b"o" | b"O" => self.headings.push((self.faces.len(), Heading::Object, name(&words))),
            b"g" | b"G" => self.headings.push((self.faces.len(), Heading::Group, name(&words))),
            keyword if keyword.eq_ignore_ascii_case(b"vt") => {
                let mut numbers = values(words).map(|word| text::number(word).unwrap_or(0.0));
                self.uvs.push([(); 2].map(|()| numbers.next().unwrap_or(0.0)));
            }
            keyword if keyword.eq_ignore_ascii_case(b"usemtl") => {
                (self.material_name, self.material) = (name(&words), None);
            }
            b"surf" => {
                let cause = "free-form surfaces cannot be read: export them as a polygon mesh";
                return Err(LoadError::unsupported(cause));
            }
            keyword if is_damage(keyword) => {
                return Err(LoadError::damaged(format!(
                    "{} is not an OBJ statement",
                    quote(keyword)
                )));
            }
            // Lines, smoothing groups, and the many extensions that exporters have made up.
            _ => {}
        }
        Ok(())
    }

    fn read_face(
        &mut self,
        words: Words,
        line: usize,
        context: &mut Context,
    ) -> Result<(), LoadError> {
        let start = self.corners.len();
        for word in values(words) {
            let mut fields = word.split(|&byte| byte == b'/');
            let position = fields.next().unwrap_or_default();
            let position = index(position, self.positions.len(), "vertex")?;
            let uv = match fields.next() {
                None | Some(b"" | b"0") => NO_UV,
                Some([b'-', ..]) if self.uvs.is_empty() => NO_UV,
                // What is not a number may be two corners run together, and stays an error.
                Some(field) => index(field, self.uvs.len(), "texture coordinate")
                    .or_else(|error| text::integer(field).map(|_| BAD_UV).ok_or(error))?,
            };
            self.corners.push([position, uv]);
        }
        let corners = self.corners.len() - start;
        context.add_face(corners, Location::Line(line))?;
        if corners < 3 {
            self.corners.truncate(start);
            self.faces.push(Face { line, corners: 0, material: 0 });
            return Ok(());
        }
        let material = *self.material.get_or_insert_with(|| {
            let next = self.materials.len() as u32;
            *self.materials.entry(self.material_name.clone()).or_insert(next)
        });
        self.faces.push(Face { line, corners: corners as u32, material });
        Ok(())
    }

    fn assemble(self, context: &mut Context) -> Result<Asset, LoadError> {
        let mut materials = vec![Material::default(); self.materials.len()];
        for (name, id) in self.materials {
            materials[id as usize] = Material::named(name);
        }
        if materials == [Material::default()] {
            materials.clear();
        }
        let mut mesh = Assembler::default();
        let count = self.positions.len();
        let mut pool = Pool::new(self.positions);
        let mut headings = self.headings.into_iter().peekable();
        let mut sections = Sections::default();
        let mut written = self.corners.iter();
        let (mut corners, mut uvs) = (Vec::new(), Vec::new());
        for (done, face) in self.faces.iter().enumerate() {
            while let Some((_, heading, name)) = headings.next_if(|(faces, ..)| *faces == done) {
                sections.begin(heading, name, &mut mesh);
            }
            if face.corners == 0 {
                mesh.skip_polygon();
                continue;
            }
            let here = Location::Line(face.line);
            let missing = |index: u32| {
                let cause = format!("face uses vertex {}, but the file has {count}", index + 1);
                self.non_finite.error(index as usize).unwrap_or(LoadError::damaged(cause).at(here))
            };
            corners.clear();
            uvs.clear();
            for &[position, uv] in written.by_ref().take(face.corners as usize) {
                let vertex = mesh.pooled_vertex(&mut pool, position as usize);
                corners.push(vertex.ok_or_else(|| missing(position))?);
                // Some tools strip the `vt` lines and leave the faces as they were.
                match self.uvs.get(uv as usize) {
                    Some(&uv) => uvs.push(uv),
                    None if self.uvs.is_empty() => {}
                    None if uv == NO_UV => uvs.push([0.0; 2]),
                    None => {
                        context.warn(
                            here,
                            "a corner uses texture coordinates that the file lacks, and gets zeros",
                        );
                        uvs.push([0.0; 2]);
                    }
                }
            }
            let material = (!materials.is_empty()).then_some(face.material);
            mesh.add(Polygon { corners: &corners, uvs: &uvs, material });
            context.advance([READING, 1.0], done, self.faces.len());
        }
        sections.begin(Heading::Object, String::new(), &mut mesh);
        Ok(Asset::from_mesh(Format::Obj, mesh.finish(), materials))
    }
}

/// The object and the group that faces are being added to, each with its first triangle.
#[derive(Default)]
struct Sections {
    object: (String, u32),
    group: (String, u32),
}

impl Sections {
    /// Starts an object or a group. Either ends the current group.
    fn begin(&mut self, heading: Heading, name: String, mesh: &mut Assembler) {
        let next = (name, mesh.triangle_count());
        let (group, start) = std::mem::take(&mut self.group);
        mesh.add_group(group, start);
        match heading {
            Heading::Group => self.group = next,
            Heading::Object => {
                let (object, start) = std::mem::replace(&mut self.object, next);
                mesh.add_group(object, start);
            }
        }
    }
}

/// Whether an unknown keyword is what damage leaves: binary data, the tail of a broken line, or a
/// `v` or `f` that has lost its space. Skipping it would lose a face, or renumber the vertices.
fn is_damage(keyword: &[u8]) -> bool {
    let numeric = matches!(
        keyword,
        [b'0'..=b'9', ..]
            | [b'-' | b'.', b'0'..=b'9', ..]
            | [b'v' | b'f', b'0'..=b'9' | b'-' | b'.' | b',' | b';', ..]
    );
    numeric || keyword.iter().any(u8::is_ascii_control)
}

/// An index from 0, given one that counts from 1, or back from the `so_far` that have been read.
fn index(word: &[u8], so_far: usize, what: &str) -> Result<u32, LoadError> {
    let fault = |why: &str| LoadError::damaged(format!("face uses {what} {}, {why}", quote(word)));
    let index = match text::integer(word).ok_or_else(|| fault("which is not a whole number"))? {
        0 => return Err(fault("but OBJ counts from 1")),
        back @ ..0 => so_far as i64 + back,
        forward => forward - 1,
    };
    let index = u32::try_from(index).ok().filter(|&index| index != NO_UV);
    index.ok_or_else(|| fault(&format!("but only {so_far} come before it")))
}

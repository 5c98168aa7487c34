//! STL, binary and ASCII. The stored normals are often wrong, and are never read.

use super::assemble::{Assembler, Polygon};
use super::asset::Asset;
use super::context::Context;
use super::cursor::Cursor;
use super::encoding;
use super::error::{LoadError, Location};
use super::format::{Format, STL_HEADER, STL_RECORD, is_binary_stl};
use super::text::{self, Lines, Words, quote};

pub(super) fn parse(bytes: &[u8], context: &mut Context) -> Result<Asset, LoadError> {
    let mut mesh = Assembler::default();
    match as_text(bytes) {
        Some(text) => read_ascii(text::without_terminator(text.as_bytes()), &mut mesh, context)?,
        None => read_binary(bytes, &mut mesh, context)?,
    }
    Ok(Asset::from_mesh(Format::Stl, mesh.finish(), Vec::new()))
}

/// The text of an ASCII file. A binary one of the wrong size still shows by its zero bytes.
fn as_text(bytes: &[u8]) -> Option<std::borrow::Cow<'_, str>> {
    if is_binary_stl(bytes) {
        return None;
    }
    let start = encoding::ascii_compatible(&bytes[..bytes.len().min(4096)]);
    let start = text::without_terminator(&start[..start.len().min(1024)]);
    let has_loop = start.windows(10).any(|word| word.eq_ignore_ascii_case(b"outer loop"));
    (has_loop || !start.contains(&0)).then(|| encoding::decode(bytes))
}

fn read_binary(bytes: &[u8], mesh: &mut Assembler, context: &mut Context) -> Result<(), LoadError> {
    let mut file = Cursor::new(bytes);
    file.take(STL_HEADER - 4, "the header")?;
    let mut count = file.count(STL_RECORD, "triangles")?;
    // A writer that streams its triangles cannot go back to count them.
    if count == 0 && file.rest.len().is_multiple_of(STL_RECORD) && !file.is_padding() {
        count = file.rest.len() / STL_RECORD;
    }
    context.add_triangles(count)?;
    for done in 0..count {
        file.take(12, "a normal")?;
        let mut corner = || Ok::<_, LoadError>(mesh.vertex(file.point("a vertex")?));
        let corners = [corner()?, corner()?, corner()?];
        file.take(2, "an attribute")?;
        mesh.add(Polygon { corners: &corners, uvs: &[], material: None });
        context.advance([0.0, 1.0], done, count);
    }
    let left = file.rest.len();
    if left >= STL_RECORD && !file.is_padding() {
        return Err(
            file.fault(format!("{count} triangles are declared, but {left} more bytes follow"))
        );
    }
    Ok(())
}

/// The innermost block that is open.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    File,
    Solid,
    /// A facet before its first vertex, where the words of its normal are passed over.
    FacetHead,
    FacetBody,
}

struct Ascii<'a> {
    mesh: &'a mut Assembler,
    within: Within,
    /// The name and first triangle of the latest solid.
    solid: Option<(String, u32)>,
    corners: Vec<u32>,
}

fn read_ascii(text: &[u8], mesh: &mut Assembler, context: &mut Context) -> Result<(), LoadError> {
    let mut reader = Ascii { mesh, within: Within::File, solid: None, corners: Vec::new() };
    let mut lines = Lines::new(text);
    while let Some(line) = lines.next() {
        reader.read(Words::new(line), context).map_err(|e| e.at(Location::Line(lines.number)))?;
        context.advance([0.0, 1.0], text.len() - lines.rest.len(), text.len());
    }
    match (reader.within, reader.solid) {
        (Within::File, Some(_)) => Ok(()),
        (Within::File, None) => {
            Err(LoadError::damaged("an ASCII STL file must start with `solid`")
                .at(Location::Line(1)))
        }
        _ => {
            let cause = "cut short: the file ends before `endsolid`";
            Err(LoadError::damaged(cause).at(Location::Line(lines.number)))
        }
    }
}

impl Ascii<'_> {
    /// Reads a line, which may hold any number of statements.
    fn read(&mut self, mut words: Words, context: &mut Context) -> Result<(), LoadError> {
        while let Some(word) = words.next() {
            // Some writers put a space in `end loop`, `end facet` and `end solid`.
            let (ends, keyword) = match word.split_at_checked(3) {
                Some((end, b"")) if end.eq_ignore_ascii_case(b"end") => (true, words.next()),
                Some((end, rest)) if end.eq_ignore_ascii_case(b"end") => (true, Some(rest)),
                _ => (false, Some(word)),
            };
            let is = |name: &str| keyword.is_some_and(|k| k.eq_ignore_ascii_case(name.as_bytes()));
            match (self.within, ends) {
                _ if word[0] == b'#' => break,
                (Within::FacetHead | Within::FacetBody, false) if is("vertex") => {
                    let position = text::point(&mut words)?;
                    if !position.iter().all(|coordinate| coordinate.is_finite()) {
                        return Err(LoadError::damaged(format!(
                            "the vertex {position:?} is not finite"
                        )));
                    }
                    self.corners.push(self.mesh.vertex(position));
                    self.within = Within::FacetBody;
                }
                (Within::FacetHead, false) if !is("facet") && !is("solid") => {}
                (Within::FacetHead | Within::FacetBody, true) if is("loop") => {}
                (Within::FacetHead | Within::FacetBody, true) if is("facet") => {
                    context.add_polygon(self.corners.len())?;
                    self.mesh.add(Polygon { corners: &self.corners, uvs: &[], material: None });
                    self.corners.clear();
                    self.within = Within::Solid;
                }
                (Within::Solid, false) if is("facet") => self.within = Within::FacetHead,
                (Within::Solid, false) if is("color") => break,
                (Within::Solid, true) if is("solid") => {
                    if let Some((name, start)) = &self.solid {
                        self.mesh.add_group(name.clone(), *start);
                    }
                    self.within = Within::File;
                    take_name(&mut words);
                }
                (Within::File, false) if is("solid") => {
                    let name = String::from_utf8_lossy(take_name(&mut words)).into_owned();
                    self.solid = Some((name, self.mesh.triangle_count()));
                    self.within = Within::Solid;
                }
                (Within::File, false) if is("facet") => {
                    self.solid = Some((String::new(), 0));
                    self.within = Within::FacetHead;
                }
                // A title or a signature.
                (Within::File, false) if !is("vertex") && !word.contains(&0) => break,
                _ => return Err(self.unexpected(word)),
            }
        }
        Ok(())
    }

    fn unexpected(&self, word: &[u8]) -> LoadError {
        let expected = match self.within {
            Within::File => "`solid`",
            Within::Solid => "`facet` or `endsolid`",
            Within::FacetHead => "`vertex`",
            Within::FacetBody => "`vertex`, `endloop` or `endfacet`",
        };
        LoadError::damaged(format!("expected {expected}, but found {}", quote(word)))
    }
}

/// Moves past a solid's name: the rest of the line or, if the file is all one line, the words
/// before the next facet.
fn take_name<'a>(words: &mut Words<'a>) -> &'a [u8] {
    let line = words.rest();
    loop {
        let mut ahead = words.clone();
        let mut next_is = |name: &[u8]| ahead.next().is_some_and(|w| w.eq_ignore_ascii_case(name));
        if (next_is(b"facet") && next_is(b"normal")) || words.next().is_none() {
            return line[..line.len() - words.rest().len()].trim_ascii();
        }
    }
}

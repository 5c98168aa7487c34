//! The chunks of a `.vox` file, read but not yet placed.
//!
//! A chunk is a four-letter name, the sizes of its content and of its children, and then both.
//! Nothing is allocated for a count until the bytes that it describes have been seen.

use std::collections::{HashMap, HashSet};

use super::transform::Transform;
use crate::load::cursor::Cursor;
use crate::load::error::{LoadError, LoadErrorKind};

/// A box of cells, of which the solid ones are listed.
pub(super) struct Model<'a> {
    pub size: [i32; 3],
    /// x, y, z and colour.
    pub voxels: &'a [[u8; 4]],
    pub offset: usize,
}

pub(super) enum Kind {
    Transform { child: i32, layer: i32, transform: Transform },
    Group { children: Vec<i32> },
    Shape { model: Option<i32> },
}

/// A node of the scene graph.
pub(super) struct Node {
    pub kind: Kind,
    pub hidden: bool,
    pub offset: usize,
}

#[derive(Default)]
pub(super) struct File<'a> {
    pub version: i32,
    pub models: Vec<Model<'a>>,
    pub nodes: HashMap<i32, Node>,
    pub hidden_layers: HashSet<i32>,
    pub palette: Option<Box<[[u8; 4]; 256]>>,
    /// The colour index in each slot of the editor's palette, from slot 1, if it has been rearranged.
    pub index_map: &'a [u8],
}

impl<'a> File<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, LoadError> {
        if !bytes.starts_with(b"VOX ") {
            let cause = "not a MagicaVoxel file: it does not begin with `VOX `";
            return Err(LoadError::new(LoadErrorKind::UnknownFormat, cause));
        }
        let mut whole = Cursor::new(bytes);
        whole.take(4, "the magic number")?;
        let version = whole.i32("the version")?;
        let (name, main, mut chunks) = chunk(&mut whole)?;
        if &name != b"MAIN" {
            return Err(
                main.fault(format!("the first chunk is `{}`, not `MAIN`", name.escape_ascii()))
            );
        }
        let (mut file, mut size) = (Self { version, ..Self::default() }, None);
        while !chunks.rest.is_empty() {
            let (name, mut content, _) = chunk(&mut chunks)?;
            let content = &mut content;
            match &name {
                b"SIZE" => {
                    size = Some([
                        content.i32("a size")?,
                        content.i32("a size")?,
                        content.i32("a size")?,
                    ])
                }
                b"XYZI" => {
                    let size = size
                        .take()
                        .ok_or_else(|| content.fault("`XYZI` has no `SIZE` before it"))?;
                    file.models.push(model(content, size)?);
                }
                b"RGBA" => file.palette = Some(palette(content)?),
                b"IMAP" => file.index_map = content.rest,
                b"LAYR" => {
                    let layer = content.i32("a layer")?;
                    if attributes(content)?.hidden {
                        file.hidden_layers.insert(layer);
                    }
                }
                b"nTRN" | b"nGRP" | b"nSHP" => {
                    let id = content.i32("a node")?;
                    if file.nodes.insert(id, node(name, content)?).is_some() {
                        return Err(content.fault(format!("node {id} is defined a second time")));
                    }
                }
                _ => {}
            }
        }
        Ok(file)
    }
}

/// The entries of a dictionary that bear on collision.
#[derive(Default)]
struct Attributes {
    hidden: bool,
    frame: i64,
    transform: Transform,
}

/// The name, content and children of the next chunk.
fn chunk<'a>(cursor: &mut Cursor<'a>) -> Result<([u8; 4], Cursor<'a>, Cursor<'a>), LoadError> {
    let name: [u8; 4] = cursor.array("a chunk's name")?;
    let (content, children) = (cursor.u32("a chunk's size")?, cursor.u32("a chunk's size")?);
    let what = format!("chunk `{}`", name.escape_ascii());
    Ok((name, cursor.take(content as usize, &what)?, cursor.take(children as usize, &what)?))
}

/// A count, and as many items of `N` bytes.
fn list<'a, const N: usize>(
    cursor: &mut Cursor<'a>,
    what: &str,
) -> Result<&'a [[u8; N]], LoadError> {
    let count = cursor.count(N, what)?;
    Ok(cursor.take(count * N, what)?.rest.as_chunks().0)
}

fn model<'a>(cursor: &mut Cursor<'a>, size: [i32; 3]) -> Result<Model<'a>, LoadError> {
    let (offset, voxels) = (cursor.offset, list(cursor, "voxels")?);
    let outside = |voxel: &[u8; 4]| (0..3).any(|axis| i32::from(voxel[axis]) >= size[axis]);
    if let Some(index) = voxels.iter().position(outside) {
        cursor.offset = offset + 4 * (index + 1);
        let cell = &voxels[index][..3];
        return Err(
            cursor.fault(format!("the voxel at {cell:?} is outside its model's size, {size:?}"))
        );
    }
    Ok(Model { size, voxels, offset })
}

fn palette(cursor: &mut Cursor) -> Result<Box<[[u8; 4]; 256]>, LoadError> {
    let mut palette = Box::new([[0; 4]; 256]);
    // The first entry stored is that of colour 1.
    palette[1..].copy_from_slice(cursor.take(4 * 255, "the palette")?.rest.as_chunks().0);
    Ok(palette)
}

fn node(name: [u8; 4], cursor: &mut Cursor) -> Result<Node, LoadError> {
    let (offset, hidden) = (cursor.offset, attributes(cursor)?.hidden);
    let kind = match &name {
        b"nTRN" => {
            let child = cursor.i32("a child")?;
            cursor.i32("a reserved field")?;
            let layer = cursor.i32("a layer")?;
            let transform = first_frame(cursor, |_| Ok(()))?.map(|((), frame)| frame.transform);
            Kind::Transform { child, layer, transform: transform.unwrap_or_default() }
        }
        b"nGRP" => Kind::Group {
            children: list(cursor, "children")?.iter().copied().map(i32::from_le_bytes).collect(),
        },
        _ => Kind::Shape {
            model: first_frame(cursor, |cursor| cursor.i32("a model"))?.map(|(model, _)| model),
        },
    };
    Ok(Node { kind, hidden, offset })
}

/// Reads a list of key frames, each a `head` and a dictionary, and keeps the earliest.
fn first_frame<T>(
    cursor: &mut Cursor,
    head: impl Fn(&mut Cursor) -> Result<T, LoadError>,
) -> Result<Option<(T, Attributes)>, LoadError> {
    let mut first: Option<(T, Attributes)> = None;
    for _ in 0..cursor.count(4, "frames")? {
        let next = (head(cursor)?, attributes(cursor)?);
        if first.as_ref().is_none_or(|first| next.1.frame < first.1.frame) {
            first = Some(next);
        }
    }
    Ok(first)
}

fn attributes(cursor: &mut Cursor) -> Result<Attributes, LoadError> {
    let mut attributes = Attributes::default();
    for _ in 0..cursor.count(8, "attributes")? {
        let mut string = || list::<1>(cursor, "bytes of text").map(<[_]>::as_flattened);
        let (key, value) = (string()?, string()?);
        let bad = |what: &str| {
            cursor.fault(format!("`{}` is not {what}", value[..value.len().min(40)].escape_ascii()))
        };
        let Attributes { hidden, frame, transform } = &mut attributes;
        match key {
            b"_hidden" => *hidden = value == b"1",
            b"_f" => [*frame] = integers(value).ok_or_else(|| bad("a frame number"))?,
            b"_t" => transform.shift = integers(value).ok_or_else(|| bad("a translation"))?,
            b"_r" => {
                let rows = integers(value).and_then(|[bits]| Transform::rows_from_bits(bits));
                transform.rows = rows.ok_or_else(|| bad("a rotation"))?;
            }
            _ => {}
        }
    }
    Ok(attributes)
}

/// Exactly `N` decimal numbers of 32 bits.
fn integers<const N: usize>(text: &[u8]) -> Option<[i64; N]> {
    let mut words = str::from_utf8(text).ok()?.split_ascii_whitespace();
    let mut numbers = [0; N];
    for number in &mut numbers {
        *number = words.next()?.parse::<i32>().ok()?.into();
    }
    words.next().is_none().then_some(numbers)
}

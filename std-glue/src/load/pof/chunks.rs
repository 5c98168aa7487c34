//! The chunks of a POF file, read as far as collision needs them.

use super::movement::read_movement;
use crate::load::context::Context;
use crate::load::cursor::Cursor;
use crate::load::encoding;
use crate::load::error::{LoadError, Location};
use crate::load::limits::check;
use crate::load::movement::Movement;
use crate::load::text;

const VERSIONS: std::ops::RangeInclusive<i32> = 1900..=2301;
/// The least that a submodel's chunk can take.
const SUBMODEL_BYTES: usize = 88;

pub(super) struct Submodel<'a> {
    pub name: &'a [u8],
    /// In lower case.
    pub properties: String,
    /// The name that stands for this one when coarser versions are sought.
    pub detail_name: &'a [u8],
    pub parent: Option<usize>,
    pub pivot: [f32; 3],
    pub rotation: Option<Movement>,
    pub translation: Option<Movement>,
    pub geometry: Cursor<'a>,
    pub is_debris: bool,
    /// Where its chunk's payload starts.
    pub location: Location,
}

pub(super) struct Chunks<'a> {
    pub submodels: Vec<Submodel<'a>>,
    /// The root of the full-detail model, if the header names one.
    pub root: Option<usize>,
    pub textures: Vec<String>,
    pub shield: Option<Cursor<'a>>,
    /// Each list of turrets, and whether they fire missiles.
    pub turrets: Vec<(Cursor<'a>, bool)>,
}

#[derive(Default)]
struct Header {
    submodels: usize,
    details: Vec<usize>,
    debris: Vec<usize>,
}

impl<'a> Chunks<'a> {
    pub fn read(bytes: &'a [u8], context: &mut Context) -> Result<Self, LoadError> {
        let mut file = Cursor::new(bytes);
        let version = read_version(&mut file)?;
        let mut header = None;
        let mut slots: Vec<Option<Submodel>> = Vec::new();
        let (mut textures, mut shield, mut turrets) = (Vec::new(), None, Vec::new());
        while !file.is_padding() {
            let start = file;
            let id: [u8; 4] = file.array("a chunk's id")?;
            if !id.iter().all(|byte| byte.is_ascii_graphic() || *byte == b' ') {
                return Err(start.fault(format!("{} is not a chunk's id", text::quote(&id))));
            }
            let length = file.u32("a chunk's length")? as usize;
            // The game reads a chunk's fields whatever its length, and then finds no next chunk.
            if length > file.rest.len() {
                context.warn(
                    Location::Offset(start.offset),
                    "the last chunk claims more bytes than the file has left",
                );
            }
            let mut chunk = file.take(length.min(file.rest.len()), "a chunk")?;
            match (&id, &header) {
                (b"HDR2" | b"OHDR", None) => {
                    let read = read_header(chunk, &id == b"HDR2", file.rest.len())?;
                    check("parts", read.submodels as u64, context.limits.parts)?;
                    slots.resize_with(read.submodels, || None);
                    header = Some(read);
                }
                (b"HDR2" | b"OHDR", Some(_)) => return Err(start.fault("this is a second header")),
                (b"OBJ2" | b"SOBJ", None) => {
                    return Err(start.fault("a submodel precedes the header"));
                }
                (b"OBJ2" | b"SOBJ", Some(_)) => {
                    let index = submodel_index(&mut chunk, slots.len(), "a submodel's index")?;
                    let submodel = read_submodel(chunk, &id == b"OBJ2", version, slots.len())?;
                    if slots[index].replace(submodel).is_some() {
                        return Err(start.fault(format!("submodel {index} comes twice")));
                    }
                }
                (b"TXTR", _) => {
                    let names = (0..chunk.count(4, "textures")?).map(|_| string(&mut chunk));
                    textures = names
                        .map(|name| name.map(encoding::decode_name))
                        .collect::<Result<_, _>>()?;
                }
                (b"SHLD", _) => shield = Some(chunk),
                (b"TGUN" | b"TMIS", _) => turrets.push((chunk, &id == b"TMIS")),
                _ => {}
            }
        }
        let header = header.ok_or_else(|| file.fault("cut short: the file has no header chunk"))?;
        let missing = |index| file.fault(format!("cut short: submodel {index} is missing"));
        let found = slots.into_iter().enumerate().map(|(i, slot)| slot.ok_or_else(|| missing(i)));
        let mut submodels = found.collect::<Result<Vec<_>, _>>()?;
        for index in header.debris {
            submodels[index].is_debris = true;
        }
        Ok(Self { submodels, root: header.details.first().copied(), textures, shield, turrets })
    }
}

fn read_version(file: &mut Cursor) -> Result<i32, LoadError> {
    let start = *file;
    if &file.array("the magic number")? != b"PSPO" {
        return Err(start.fault("a POF file must start with `PSPO`"));
    }
    let version = file.i32("the version")?;
    if VERSIONS.contains(&version) {
        return Ok(version);
    }
    let (oldest, newest) = VERSIONS.into_inner();
    let cause = format!("POF version {version} cannot be read: save it as {oldest} to {newest}");
    Err(LoadError::unsupported(cause).at(Location::Offset(4)))
}

/// Reads a header that `following` bytes of the file follow.
fn read_header(mut chunk: Cursor, is_new: bool, following: usize) -> Result<Header, LoadError> {
    chunk.take(if is_new { 8 } else { 0 }, "the radius and flags")?;
    let start = chunk;
    let submodels = chunk.u32("the count of submodels")? as usize;
    if submodels > following / SUBMODEL_BYTES {
        let cause = format!("cut short: {submodels} submodels cannot fit in {following} bytes");
        return Err(start.fault(cause));
    }
    chunk.take(if is_new { 24 } else { 32 }, "the bounds")?;
    let mut list = |what, item| -> Result<Vec<usize>, LoadError> {
        (0..chunk.count(4, what)?).map(|_| submodel_index(&mut chunk, submodels, item)).collect()
    };
    let details = list("detail levels", "a detail level")?;
    Ok(Header { submodels, details, debris: list("debris pieces", "a debris piece")? })
}

fn read_submodel(
    mut chunk: Cursor<'_>,
    is_new: bool,
    version: i32,
    count: usize,
) -> Result<Submodel<'_>, LoadError> {
    let location = Location::Offset(chunk.offset);
    chunk.take(if is_new { 4 } else { 0 }, "the radius")?;
    let parent = match chunk.rest.first_chunk() {
        Some([0xff, 0xff, 0xff, 0xff]) => chunk.i32("the parent").map(|_| None)?,
        _ => Some(submodel_index(&mut chunk, count, "the parent")?),
    };
    let pivot = chunk.point("the offset")?;
    chunk.take(if is_new { 36 } else { 40 }, "the bounds")?;
    let name = string(&mut chunk)?;
    let properties = string(&mut chunk)?;
    let rotation = read_movement(&mut chunk, property(properties, b"$rotation_axis"))?;
    // Translation was added to each of the three lines of versions.
    let translation = match version {
        2119..=2199 | 2202..=2299 | 2301.. => {
            read_movement(&mut chunk, property(properties, b"$translation_axis"))?
        }
        _ => None,
    };
    if chunk.i32("the reserved field")? > 0 {
        let cause = "this submodel is split into chunks: save it again with a current POF editor";
        return Err(LoadError::unsupported(cause).at(location));
    }
    let length = chunk.count(1, "bytes of geometry")?;
    Ok(Submodel {
        name,
        properties: encoding::decode_name(properties).to_ascii_lowercase(),
        detail_name: property(properties, b"$lod0_name").unwrap_or(name),
        parent,
        pivot,
        rotation,
        translation,
        geometry: chunk.take(length, "the geometry")?,
        is_debris: false,
        location,
    })
}

fn submodel_index(chunk: &mut Cursor, count: usize, what: &str) -> Result<usize, LoadError> {
    let start = *chunk;
    let index = chunk.i32(what)?;
    let missing = || start.fault(format!("{what} is {index}, but there are {count} submodels"));
    usize::try_from(index).ok().filter(|&index| index < count).ok_or_else(missing)
}

fn string<'a>(chunk: &mut Cursor<'a>) -> Result<&'a [u8], LoadError> {
    let length = chunk.count(1, "bytes of text")?;
    let padded = chunk.take(length, "a name")?.rest;
    Ok(padded.split(|&byte| byte == 0).next().unwrap_or(padded))
}

/// What follows `key` and any `=` or `:`, to the end of its line.
fn property<'a>(properties: &'a [u8], key: &[u8]) -> Option<&'a [u8]> {
    let start = properties.windows(key.len()).position(|word| word.eq_ignore_ascii_case(key))?;
    let line = text::Lines::new(&properties[start + key.len()..]).next()?;
    let value = line.iter().position(|byte| !b" \t=:".contains(byte))?;
    Some(line[value..].trim_ascii_end())
}

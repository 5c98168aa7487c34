//! The header of a PLY file, which declares the elements that follow and their properties.

use crate::load::encoding;
use crate::load::error::{LoadError, Location};
use crate::load::text::{self, Lines, Words, quote};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Ascii,
    LittleEndian,
    BigEndian,
}

#[derive(Clone, Copy)]
pub(super) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

pub(super) struct Property {
    /// In lower case.
    pub name: String,
    /// The type of the length, if the property is a list.
    pub length: Option<Scalar>,
    pub value: Scalar,
}

pub(super) struct Element {
    /// In lower case.
    pub name: String,
    pub count: u64,
    pub properties: Vec<Property>,
    pub line: usize,
}

#[derive(Default)]
pub(super) struct Header {
    pub encoding: Option<Encoding>,
    pub elements: Vec<Element>,
    /// The names in MeshLab's `comment TextureFile` lines.
    pub textures: Vec<String>,
}

impl Header {
    /// Reads the header, and leaves `lines` at the first byte after it.
    pub fn read(lines: &mut Lines) -> Result<Self, LoadError> {
        let mut header = Self::default();
        let (mut begun, mut lone_returns) = (false, false);
        loop {
            let before = lines.rest;
            let Some(line) = lines.next() else {
                let cause = "cut short: the file ends before `end_header`";
                return Err(LoadError::damaged(cause).at(Location::Line(lines.number.max(1))));
            };
            let here = Location::Line(lines.number);
            let mut words = Words::new(line);
            match (&words.next().unwrap_or_default().to_ascii_lowercase()[..], begun) {
                ([] | [b'#', ..], _) => {}
                (b"ply", false) => {
                    begun = true;
                    lone_returns = before[..before.len() - lines.rest.len()].ends_with(b"\r");
                }
                (_, false) => {
                    return Err(LoadError::damaged("a PLY file must start with `ply`").at(here));
                }
                (b"end_header", _) => {
                    // Where lines end in CR alone, an LF after this one is binary data.
                    if lone_returns && header.encoding != Some(Encoding::Ascii) {
                        lines.rest = before.get(line.len() + 1..).unwrap_or_default();
                    }
                    return Ok(header);
                }
                (keyword, _) => header.add(keyword, words, lines.number).map_err(|e| e.at(here))?,
            }
        }
    }

    fn add(&mut self, keyword: &[u8], mut words: Words, line: usize) -> Result<(), LoadError> {
        let mut next = || words.next().unwrap_or_default().to_ascii_lowercase();
        match keyword {
            b"format" => {
                self.encoding = Some(match &next()[..] {
                    b"ascii" => Encoding::Ascii,
                    b"binary_little_endian" => Encoding::LittleEndian,
                    b"binary_big_endian" => Encoding::BigEndian,
                    other => return Err(unknown("format", other)),
                });
            }
            b"element" => {
                let (name, count) = (encoding::decode_name(&next()), next());
                let count =
                    text::integer(&count).and_then(|n| n.try_into().ok()).ok_or_else(|| {
                        LoadError::damaged(format!("{} is not a count of elements", quote(&count)))
                    })?;
                self.elements.push(Element { name, count, properties: Vec::new(), line });
            }
            b"property" => {
                let (length, value) = match &next()[..] {
                    b"list" => (Some(scalar(&next())?), scalar(&next())?),
                    other => (None, scalar(other)?),
                };
                let orphan = || LoadError::damaged("this property comes before any element");
                let element = self.elements.last_mut().ok_or_else(orphan)?;
                element.properties.push(Property {
                    name: encoding::decode_name(&next()),
                    length,
                    value,
                });
            }
            b"comment" if next() == b"texturefile" => {
                self.textures.push(encoding::decode_name(words.rest()))
            }
            [b'0'..=b'9' | b'-', ..] => {
                return Err(LoadError::damaged("data begins before `end_header`"));
            }
            // Comments, which some writers leave without their keyword.
            _ => {}
        }
        Ok(())
    }
}

fn scalar(name: &[u8]) -> Result<Scalar, LoadError> {
    Ok(match name {
        b"char" | b"int8" => Scalar::I8,
        b"uchar" | b"uint8" => Scalar::U8,
        b"short" | b"int16" => Scalar::I16,
        b"ushort" | b"uint16" => Scalar::U16,
        b"int" | b"int32" => Scalar::I32,
        b"uint" | b"uint32" => Scalar::U32,
        b"int64" => Scalar::I64,
        b"uint64" => Scalar::U64,
        b"float" | b"float32" => Scalar::F32,
        b"double" | b"float64" => Scalar::F64,
        _ => return Err(unknown("type", name)),
    })
}

fn unknown(what: &str, word: &[u8]) -> LoadError {
    LoadError::damaged(format!("{} is not a PLY {what}", quote(word)))
}

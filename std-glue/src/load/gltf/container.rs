//! Finds the JSON and the binary chunk of a glTF or GLB file.

use serde_json::Value;

use super::support::other_version;
use crate::load::cursor::Cursor;
use crate::load::encoding;
use crate::load::error::{LoadError, Location};

/// The document, and a GLB's binary chunk.
pub(super) fn open(bytes: &[u8]) -> Result<(Value, Option<&[u8]>), LoadError> {
    match bytes.starts_with(b"glTF") {
        true => open_glb(bytes),
        false => Ok((parse_json(bytes, |error| Location::Line(error.line()))?, None)),
    }
}

fn open_glb(bytes: &[u8]) -> Result<(Value, Option<&[u8]>), LoadError> {
    let mut header = Cursor::new(bytes);
    header.take(4, "the magic number")?;
    let version = header.u32("the version")?;
    if version != 2 {
        return Err(other_version(&version.to_string()));
    }
    let length = header.u32("the file's length")? as usize;
    let mut file = Cursor::new(bytes).take(length, "the file")?;
    file.take(12, "the header")?;
    let (mut json, mut binary) = (None, None);
    while !file.is_padding() {
        let length = file.u32("a chunk's length")? as usize;
        let kind = file.array("a chunk's type")?;
        let chunk = file.take(length, "a chunk")?;
        match &kind {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk.rest)),
            _ => {}
        }
    }
    let json = json.ok_or_else(|| header.fault("the file has no JSON chunk"))?;
    let document = parse_json(json.rest, |error| {
        let lines = json.rest.split_inclusive(|&byte| byte == b'\n');
        let before: usize = lines.take(error.line().saturating_sub(1)).map(<[u8]>::len).sum();
        Location::Offset(json.offset + before + error.column().saturating_sub(1))
    })?;
    Ok((document, binary))
}

fn parse_json(
    bytes: &[u8],
    locate: impl FnOnce(&serde_json::Error) -> Location,
) -> Result<Value, LoadError> {
    serde_json::from_str(encoding::decode(bytes).trim_end_matches(['\0', '\x1a', ' ']))
        .map_err(|error| LoadError::damaged(format!("invalid JSON: {error}")).at(locate(&error)))
}

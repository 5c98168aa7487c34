//! Finds the JSON and the binary chunk of a glTF or GLB file, and refuses what cannot be read.

use serde_json::Value;

use super::json::Json;
use crate::load::cursor::Cursor;
use crate::load::encoding;
use crate::load::error::{LoadError, Location};
use crate::load::text;

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";

/// The starts of the names of extensions that are read, or that leave the geometry as it is.
const HARMLESS: [&str; 13] = [
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_techniques_",
    "KHR_animation_",
    "KHR_audio",
    "KHR_xmp",
    "KHR_node_",
];

/// The document, and a GLB's binary chunk.
pub(super) fn open(bytes: &[u8]) -> Result<(Value, Option<&[u8]>), LoadError> {
    let (document, binary) = match bytes.starts_with(b"glTF") {
        true => open_glb(bytes)?,
        false => (parse_json(bytes, |error| Location::Line(error.line()))?, None),
    };
    check_support(&Json::root(&document))?;
    Ok((document, binary))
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

fn check_support(root: &Json) -> Result<(), LoadError> {
    let not_gltf = || LoadError::damaged("this JSON is not glTF: it has no `asset`");
    let version = root.object("asset")?.ok_or_else(not_gltf)?.text("version").unwrap_or("2");
    if version.split('.').next() != Some("2") {
        return Err(other_version(version));
    }
    let required = root.list("extensionsRequired")?.iter().filter_map(Value::as_str);
    let mut unknown = required.filter(|name| !HARMLESS.iter().any(|start| name.starts_with(start)));
    unknown.next().map_or(Ok(()), |name| Err(unsupported_extension(name)))
}

fn other_version(version: &str) -> LoadError {
    let version = text::quote(version.as_bytes());
    LoadError::unsupported(format!("glTF version {version} cannot be read: export it as glTF 2.0"))
}

pub(super) fn unsupported_extension(name: &str) -> LoadError {
    let decompress = "export it without compression, or run `gltf-transform copy IN OUT.glb`";
    let (what, remedy) = match name {
        DRACO => ("Draco compression", decompress),
        _ if name.ends_with("_meshopt_compression") => ("meshopt compression", decompress),
        _ => ("an extension", "export it without that extension"),
    };
    let name = text::quote(name.as_bytes());
    LoadError::unsupported(format!(
        "the file needs {what} ({name}), which is not supported: {remedy}"
    ))
}

//! Which versions and extensions of glTF can be read.

use serde_json::Value;

use super::json::Json;
use crate::load::error::LoadError;
use crate::load::text;

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";

/// The starts of the names of extensions that are read, or that leave the geometry as it is.
const SUPPORTED: [&str; 13] = [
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

/// Refuses a document that needs a later version or an extension that cannot be read.
pub(super) fn check(root: &Json) -> Result<(), LoadError> {
    let not_gltf = || LoadError::damaged("this JSON is not glTF: it has no `asset`");
    let asset = root.object("asset")?.ok_or_else(not_gltf)?;
    let version = asset.text("version").unwrap_or("2");
    if version.split('.').next() != Some("2") {
        return Err(other_version(version));
    }
    let numbers = |version: &'_ str| -> Vec<u64> {
        version.split('.').map_while(|number| number.parse().ok()).take(2).collect()
    };
    if let Some(least) = asset.text("minVersion").filter(|least| numbers(least)[..] > [2, 0][..]) {
        return Err(other_version(least).about("`minVersion`"));
    }
    let is_supported = |name: &str| match name {
        DRACO => cfg!(feature = "draco"),
        "EXT_meshopt_compression" | "KHR_meshopt_compression" => cfg!(feature = "meshopt"),
        _ => SUPPORTED.iter().any(|start| name.starts_with(start)),
    };
    let mut required = root.list("extensionsRequired")?.iter().filter_map(Value::as_str);
    required
        .find(|name| !is_supported(name))
        .map_or(Ok(()), |name| Err(unsupported_extension(name)))
}

pub(super) fn other_version(version: &str) -> LoadError {
    let version = text::quote(version.as_bytes());
    LoadError::unsupported(format!("glTF version {version} cannot be read: export it as glTF 2.0"))
}

pub(super) fn unsupported_extension(name: &str) -> LoadError {
    let remedy = match name {
        DRACO => "turn on hitscan's `draco` feature, or export it without compression",
        "EXT_meshopt_compression" | "KHR_meshopt_compression" => {
            "turn on hitscan's `meshopt` feature, or export it without compression"
        }
        _ => "export it without that extension",
    };
    let name = text::quote(name.as_bytes());
    LoadError::unsupported(format!(
        "the file needs the extension {name}, which is not supported: {remedy}"
    ))
}

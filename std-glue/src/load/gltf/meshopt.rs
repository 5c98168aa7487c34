//! Buffer views under `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use draco_gltf::meshopt::{MeshoptFilter, MeshoptMode, decode_buffer_view};

use super::json::Json;
use crate::load::error::LoadError;

/// The most bytes that one compressed byte can stand for: 2 bits say that 256 bytes do not change.
const GREATEST_RATIO: usize = 1024;

/// The object that describes a view's compressed form, if it has one.
pub(super) fn extension<'a>(view: &Json<'a>) -> Result<Option<Json<'a>>, LoadError> {
    Ok(view.extension("KHR_meshopt_compression")?.or(view.extension("EXT_meshopt_compression")?))
}

/// Decodes `count` elements of `stride` bytes, which the caller has checked against its limits.
pub(super) fn decode(
    json: &Json,
    source: &[u8],
    count: usize,
    stride: usize,
) -> Result<Vec<u8>, LoadError> {
    let damaged = |error| json.fault(format_args!("its meshopt data cannot be decoded: {error}"));
    let mode = MeshoptMode::from_name(json.need("mode", json.text("mode"))?).map_err(damaged)?;
    let filter =
        MeshoptFilter::from_name(json.text("filter").unwrap_or("NONE")).map_err(damaged)?;
    let length = count.saturating_mul(stride);
    if length / GREATEST_RATIO > source.len() {
        let found = source.len();
        return Err(json.fault(format_args!("{found} bytes of meshopt data cannot hold {length}")));
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length).map_err(|error| LoadError::io(&error.into()))?;
    bytes.resize(length, 0);
    decode_buffer_view(&mut bytes, source, mode, filter, count, stride).map_err(damaged)?;
    Ok(bytes)
}

//! Buffer views under `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use meshoptimizer_rs::{Limits, Workspace, codec};

use super::json::Json;
use crate::load::error::LoadError;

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
    let workspace = &mut Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    let damaged = |error| json.fault(format_args!("its meshopt data cannot be decoded: {error}"));
    let mut bytes = match json.text("mode") {
        Some("ATTRIBUTES") => codec::decode_vertex_buffer(count, stride, source, workspace),
        Some("TRIANGLES") => codec::decode_index_buffer(count, stride, source, workspace),
        Some("INDICES") => codec::decode_index_sequence(count, stride, source, workspace),
        _ => return Err(json.fault("`mode` must be ATTRIBUTES, TRIANGLES or INDICES")),
    }
    .map_err(damaged)?;
    let filter = match json.text("filter") {
        None | Some("NONE") => return Ok(bytes),
        Some("OCTAHEDRAL") => codec::decode_filter_oct,
        Some("QUATERNION") => codec::decode_filter_quat,
        Some("EXPONENTIAL") => codec::decode_filter_exp,
        Some("COLOR") => codec::decode_filter_color,
        Some(_) => return Err(json.fault("its `filter` is not one of meshopt's")),
    };
    filter(&mut bytes, count, stride, workspace).map_err(damaged)?;
    Ok(bytes)
}

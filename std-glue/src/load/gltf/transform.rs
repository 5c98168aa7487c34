//! The transforms of glTF nodes and of their GPU instances.

use hitscan_kernels::Vec3;

use super::accessor::{Accessor, Data};
use super::json::Json;
use crate::load::error::LoadError;
use crate::load::limits::check;
use crate::load::placement::Placement;

/// The transform of each of a node's instances, if it has `EXT_mesh_gpu_instancing`.
pub(super) fn instances<'a>(
    data: &Data<'a>,
    node: &Json<'a>,
) -> Result<Option<Vec<Placement>>, LoadError> {
    let Some(instancing) = node.extension("EXT_mesh_gpu_instancing")? else { return Ok(None) };
    let attributes = node.need("attributes", instancing.object("attributes")?)?;
    let translations = data.accessor(&attributes, "TRANSLATION")?;
    let rotations = data.accessor(&attributes, "ROTATION")?;
    let scales = data.accessor(&attributes, "SCALE")?;
    let mut count = length(&translations).max(length(&rotations)).max(length(&scales));
    // All three are optional, and an application's own attributes then give the count.
    if let (None, Some(key)) = (count, attributes.keys().next()) {
        let accessor = data.root.follow(&attributes, key, "accessors")?;
        count = accessor.map(|accessor| accessor.needed_whole("count")).transpose()?;
    }
    let Some(count) = count else { return Ok(None) };
    check("parts", count as u64, data.buffers.limits.parts)?;
    let instance =
        |i| Ok(compose(element(&translations, i)?, element(&rotations, i)?, element(&scales, i)?));
    (0..count).map(instance).collect::<Result<_, _>>().map(Some)
}

fn length<const N: usize>(accessor: &Option<Accessor<N>>) -> Option<usize> {
    accessor.as_ref().map(|accessor| accessor.count)
}

fn element<const N: usize>(
    accessor: &Option<Accessor<N>>,
    index: usize,
) -> Result<Option<[f64; N]>, LoadError> {
    accessor.as_ref().map(|accessor| accessor.get(index)).transpose()
}

pub(super) fn local_placement(node: &Json) -> Result<Placement, LoadError> {
    Ok(match node.numbers("matrix")? {
        Some(matrix) => from_matrix(matrix),
        None => {
            compose(node.numbers("translation")?, node.numbers("rotation")?, node.numbers("scale")?)
        }
    })
}

/// The affine part of a matrix that is stored column by column.
pub(super) fn from_matrix(matrix: [f64; 16]) -> Placement {
    Placement(
        [0, 4, 8, 12].map(|start| Vec3::new(matrix[start], matrix[start + 1], matrix[start + 2])),
    )
}

/// Scales, rotates by a quaternion of any length, and translates.
fn compose(
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> Placement {
    let [x, y, z, w] = rotation.unwrap_or_default();
    let norm = x * x + y * y + z * z + w * w;
    let s = if norm == 0.0 { 0.0 } else { 2.0 / norm };
    let axes = [
        [1.0 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)],
        [s * (x * y - z * w), 1.0 - s * (x * x + z * z), s * (y * z + x * w)],
        [s * (x * z + y * w), s * (y * z - x * w), 1.0 - s * (x * x + y * y)],
    ];
    let scale = scale.unwrap_or([1.0; 3]);
    let [x, y, z] = [0, 1, 2].map(|axis| Vec3::from(axes[axis]) * scale[axis]);
    Placement([x, y, z, translation.unwrap_or_default().into()])
}

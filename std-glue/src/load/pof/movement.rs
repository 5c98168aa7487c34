//! The movement of POF submodels, and the chunks that list turrets.

use std::collections::HashMap;

use crate::load::cursor::Cursor;
use crate::load::error::LoadError;
use crate::load::movement::{Movement, MovementKind, Turret};
use crate::load::placement::widen;
use crate::load::text::{self, Words};

/// Reads a type and an axis. `custom_axis` is the property that gives any axis but x, y and z.
pub(super) fn read_movement(
    chunk: &mut Cursor,
    custom_axis: Option<&[u8]>,
) -> Result<Option<Movement>, LoadError> {
    let kind = match chunk.i32("the type of movement")? {
        1 => Some(MovementKind::Regular),
        2 => Some(MovementKind::Turret),
        3 => Some(MovementKind::Triggered),
        4 => Some(MovementKind::Intrinsic),
        _ => None,
    };
    let axis = match chunk.i32("the axis of movement")? {
        0 => Some([1.0, 0.0, 0.0]),
        // The file numbers z before y.
        1 => Some([0.0, 0.0, 1.0]),
        2 => Some([0.0, 1.0, 0.0]),
        3 => custom_axis.and_then(|value| {
            let mut words = value.split(|byte| b",()".contains(byte)).flat_map(Words::new);
            normalized(text::point(&mut words).ok()?)
        }),
        _ => None,
    };
    Ok(kind.map(|kind| Movement { kind, axis }))
}

/// Reads a `TGUN` or `TMIS` chunk, given the part that each submodel has become. A turret on a
/// submodel that is not a part is left out with it.
pub(super) fn read_turrets(
    mut chunk: Cursor,
    fires_missiles: bool,
    parts: &HashMap<u32, u32>,
) -> Result<Vec<Turret>, LoadError> {
    let mut turrets = Vec::new();
    for _ in 0..chunk.count(24, "turrets")? {
        let (base, barrel) = (chunk.u32("a turret's base")?, chunk.u32("a turret's barrel")?);
        let normal = normalized(chunk.point("a turret's normal")?).unwrap_or_default();
        let points = (0..chunk.count(12, "firing points")?).map(|_| chunk.point("a firing point"));
        let firing_points = points.collect::<Result<_, _>>()?;
        if let (Some(&base), Some(&barrel)) = (parts.get(&base), parts.get(&barrel)) {
            turrets.push(Turret { base, barrel, fires_missiles, normal, firing_points });
        }
    }
    Ok(turrets)
}

fn normalized(vector: [f32; 3]) -> Option<[f32; 3]> {
    let vector = widen(vector);
    let length = vector.length();
    length.is_normal().then(|| (vector / length).narrow().to_array())
}

//! Finds the corners that are in one place, so that they can share a vertex.
//!
//! Vertices are numbered in the order in which the leaves first use them, which keeps those of a leaf
//! together. One that is needed again after [`LOOK_BACK`] others is stored again.

use super::sections::LOOK_BACK;
use crate::memory::{lines_for, take, take_mut};
use crate::mesh::build::sorted::Sorted;
use crate::mesh::error::BuildError;
use crate::mesh::source::{TriangleSource, checked_corners};

/// Even if no corner is shared, the table is only three quarters full.
const SLOTS_PER_TRIANGLE: usize = 4;

/// After this many probes a corner overwrites a slot, so no input makes a build quadratic.
const MOST_PROBES: usize = 32;

const FREE: u32 = u32::MAX;

/// The lines that are needed beyond those of the first pass.
pub(super) const fn scratch_for(triangles: usize) -> usize {
    lines_for::<[u32; 3]>(triangles)
        .saturating_add(lines_for::<[u32; SLOTS_PER_TRIANGLE]>(triangles))
}

/// Gives each corner a vertex, and returns how many vertices there are.
pub(super) fn number_corners(
    sorted: &mut Sorted<'_>,
    source: &dyn TriangleSource,
) -> Result<usize, BuildError> {
    let (ids, mut scratch) = (sorted.ids, &mut *sorted.rest);
    let numbers = take_mut::<u32>(&mut scratch, 3 * ids.len());
    // A slot names a corner and not its position, which would take three times the scratch.
    let table = take_mut::<u32>(&mut scratch, SLOTS_PER_TRIANGLE * ids.len());
    table.fill(FREE);
    let corners_at = |place: usize| checked_corners(source, ids[place] as usize);

    let mut vertices = 0;
    for place in 0..ids.len() {
        for (corner, position) in (3 * place..).zip(corners_at(place)?) {
            let home = home(position, table.len());
            let (mut slot, mut shared) = (home, None);
            for probed in (home..table.len()).chain(0..home).take(MOST_PROBES) {
                let known = table[probed] as usize;
                if table[probed] == FREE || vertices - numbers[known] > LOOK_BACK {
                    slot = probed;
                } else if corners_at(known / 3)?[known % 3] == position {
                    shared = Some(numbers[known]);
                }
                if table[probed] == FREE || shared.is_some() {
                    break;
                }
            }
            numbers[corner] = shared.unwrap_or_else(|| {
                table[slot] = corner as u32;
                vertices += 1;
                vertices - 1
            });
        }
    }
    Ok(vertices as usize)
}

/// The vertices of each item, as [`number_corners`] left them.
pub(super) fn corner_numbers<'a>(sorted: &'a Sorted<'_>) -> &'a [[u32; 3]] {
    take(&mut &*sorted.rest, sorted.ids.len())
}

/// The first slot to try for a position.
fn home(position: [f32; 3], slots: usize) -> usize {
    let mix = |hash: u32, part: f32| {
        let product = (hash ^ part.to_bits()).wrapping_mul(0x9E37_79B1);
        (product ^ product >> 15).wrapping_mul(0x85EB_CA6B)
    };
    ((u64::from(position.into_iter().fold(0, mix)) * slots as u64) >> 32) as usize
}

//! The mesher's only way to the field, so that every value is checked for NaN.

use crate::contour::error::ContourError;
use crate::contour::field::{BATCH, Field, Points, Row, Surface, each_lane};
use crate::contour::grid::ChunkFrame;

/// A field, and the chunk in which it is being sampled.
#[derive(Clone, Copy)]
pub(super) struct Sampler<'a> {
    pub field: &'a dyn Field,
    pub frame: ChunkFrame,
}

impl Sampler<'_> {
    pub fn sample(&self, points: &Points, distances: &mut Row) -> Result<(), ContourError> {
        self.field.sample(points, distances);
        check(points, distances)
    }

    pub fn describe(&self, points: &Points, surface: &mut Surface) -> Result<(), ContourError> {
        self.field.describe(points, self.frame.cell_size / 256.0, surface);
        check(points, &surface.distances)
    }

    /// One bit for each point, set if it is solid.
    pub fn signs(&self, points: &Points) -> Result<u64, ContourError> {
        let mut distances = [0.0; BATCH];
        self.sample(points, &mut distances)?;
        let mut flags = [0_u8; BATCH];
        each_lane(
            &distances,
            &mut flags,
            #[inline(always)]
            |distances, flags, lane| flags[lane] = u8::from(distances[lane] < 0.0),
        );
        // The product gathers the low bits of eight bytes into its top byte.
        let pack = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080);
        Ok(flags.as_chunks().0.iter().fold(0, |bits, bytes| bits >> 8 | pack(bytes) & 0xff << 56))
    }

    /// Whether the box between two points of the chunk is all solid or all not, if the field's
    /// bound can tell.
    pub fn solid(&self, min: [i32; 3], max: [i32; 3]) -> Option<bool> {
        self.field.bound(self.frame.region(min, max)).solid()
    }
}

fn check(points: &Points, distances: &Row) -> Result<(), ContourError> {
    let mut failed = 0;
    each_lane(
        distances,
        &mut failed,
        #[inline(always)]
        |distances, failed, lane| *failed |= u32::from(distances[lane].is_nan()),
    );
    match failed {
        0 => Ok(()),
        _ => {
            let lane = distances.iter().take_while(|distance| !distance.is_nan()).count();
            Err(ContourError::NotANumber { position: points.get(lane) })
        }
    }
}

//! The mesher's only way to the field, so that every value is checked for NaN, and every lattice
//! point for an [inner face](super::inner_faces).

use super::inner_faces::InnerFaces;
use crate::contour::error::ContourError;
use crate::contour::field::{BATCH, Field, Points, Row, Surface, each_lane, lanes_where, ones};
use crate::contour::grid::ChunkFrame;

/// A field, and the chunk in which it is being sampled.
#[derive(Clone, Copy)]
pub(super) struct Sampler<'a> {
    pub field: &'a dyn Field,
    pub frame: ChunkFrame,
    /// How far apart two surfaces may be and still count as one.
    pub tolerance: f32,
}

impl Sampler<'_> {
    /// Samples lattice points. Those on inner faces get the sign of what is around them, and their
    /// lanes are returned.
    pub fn sample_lattice(
        &self,
        points: &mut Points,
        distances: &mut Row,
    ) -> Result<u64, ContourError> {
        points.snap = self.tolerance;
        self.field.sample(points, distances);
        points.snap = 0.0;
        // Few points of an ordinary surface come this near to zero.
        let zero = self.frame.cell_size / 16384.0;
        if all(
            distances,
            #[cfg_attr(optimized, inline(always))]
            move |distance| distance.abs() > zero,
        ) {
            return Ok(0);
        }
        check(points, distances)?;
        let near = lanes_where(distances, |distances, lane| distances[lane].abs() <= zero);
        // Snapping only marks the candidates. The rest keep their true values.
        let mut exact = [0.0; BATCH];
        self.sample(points, &mut exact)?;
        let faces = self.inner_faces(points, &exact, near);
        for lane in ones(near.into()).map(|lane| lane as usize) {
            distances[lane] = match (faces.solid >> lane & 1, faces.empty >> lane & 1) {
                (0, 0) => exact[lane],
                (0, _) => 0.0,
                _ => -f32::MIN_POSITIVE,
            };
        }
        Ok(faces.all())
    }

    /// Which of `lanes`, whose distances are nearly zero, are on inner faces.
    pub fn inner_faces(&self, points: &Points, distances: &Row, lanes: u64) -> InnerFaces {
        let size = self.tolerance.max(self.frame.cell_size / 256.0);
        // The greatest value in a gap is half its width.
        InnerFaces::find(self.field, (points, distances), lanes, size, self.tolerance / 2.0)
    }

    pub fn sample(&self, points: &Points, distances: &mut Row) -> Result<(), ContourError> {
        self.field.sample(points, distances);
        check(points, distances)
    }

    pub fn describe(&self, points: &Points, surface: &mut Surface) -> Result<(), ContourError> {
        self.field.describe(points, self.frame.cell_size / 256.0, surface);
        check(points, &surface.distances)
    }

    /// One bit for each lattice point, set if it is solid.
    pub fn signs(&self, points: &mut Points) -> Result<u64, ContourError> {
        let mut distances = [0.0; BATCH];
        self.sample_lattice(points, &mut distances)?;
        Ok(lanes_where(
            &distances,
            #[cfg_attr(optimized, inline(always))]
            |distances, lane| distances[lane] < 0.0,
        ))
    }

    /// Whether the box between two points of the chunk is all solid or all not, if the field's
    /// bound can tell.
    pub fn uniformly_solid(&self, min: [i32; 3], max: [i32; 3]) -> Option<bool> {
        self.field.bound(self.frame.region(min, max)).uniformly_solid(2.0 * self.tolerance)
    }
}

#[cfg_attr(optimized, inline(always))]
fn all(distances: &Row, test: impl Fn(f32) -> bool) -> bool {
    let mut failed = 0;
    each_lane(
        distances,
        &mut failed,
        #[cfg_attr(optimized, inline(always))]
        move |distances, failed, lane| *failed |= u32::from(!test(distances[lane])),
    );
    failed == 0
}

fn check(points: &Points, distances: &Row) -> Result<(), ContourError> {
    if all(
        distances,
        #[cfg_attr(optimized, inline(always))]
        |distance| !distance.is_nan(),
    ) {
        return Ok(());
    }
    let lane = distances.iter().take_while(|distance| !distance.is_nan()).count();
    Err(ContourError::NotANumber { position: points.get(lane) })
}

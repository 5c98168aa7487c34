//! The builder's options, and its checks of what it is given.

use super::super::error::{HullError, MAX_POINTS};
use super::super::layout::{Header, Pieces};
use super::super::stored::{StoredHull, copy};
use super::super::view::HullRef;
use super::assemble::Workspace;
use super::simplify::{fewest_corners, simplify};
use super::surface::Point;
use crate::geometry::{Aabb, MAX_COORDINATE, within};
use crate::memory::Line;
use hitscan_kernels::Vec3;

/// Room for the planes of a box, beyond that for the points.
const SPARE_POINTS: usize = 4;

/// Builds hulls, with options.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Builder {
    max_corners: usize,
    radius: f32,
}

impl Default for Builder {
    fn default() -> Self {
        Self::new()
    }
}

impl Builder {
    /// One that keeps every corner, and rounds none.
    pub const fn new() -> Self {
        Builder { max_corners: usize::MAX, radius: 0.0 }
    }

    /// Replaces a hull that has more corners than this by a larger one that does not, and so still
    /// holds every point. Queries are faster with fewer corners.
    pub const fn max_corners(self, max_corners: usize) -> Self {
        Builder { max_corners, ..self }
    }

    /// Grows the hull by this much all round, which rounds its edges and corners.
    pub const fn radius(self, radius: f32) -> Self {
        Builder { radius, ..self }
    }

    /// How many lines of scratch a build from so many points needs.
    pub const fn scratch_for(points: usize) -> usize {
        if points > MAX_POINTS { usize::MAX } else { Workspace::lines_for(points + SPARE_POINTS) }
    }

    /// How many lines of storage hold any hull of so many corners. A hull has no more of them than
    /// its points, or than [`max_corners`](Self::max_corners).
    pub const fn storage_for(corners: usize) -> usize {
        Header::lines_for(corners)
    }

    /// Builds a hull in `storage`: a `&mut [Line]`, an array, or with std a box.
    ///
    /// # Errors
    /// If a point or an option is invalid, or if scratch or storage is too small.
    pub fn build<S: AsMut<[Line]>>(
        self,
        points: &[impl Copy + Into<[f32; 3]>],
        storage: S,
        scratch: &mut [Line],
    ) -> Result<StoredHull<S>, HullError> {
        StoredHull::copy_of(self.build_in_scratch(points, scratch)?, |_| storage)
    }

    /// Builds a hull, and leaves it in the scratch.
    #[doc(hidden)]
    pub fn build_in_scratch<'a>(
        self,
        points: &[impl Copy + Into<[f32; 3]>],
        scratch: &'a mut [Line],
    ) -> Result<HullRef<'a>, HullError> {
        let work = self.workspace(points.len(), scratch)?;
        work.points.iter_mut().zip(points).for_each(|(slot, &point)| slot.at = point.into());
        self.finish(work, points.len())
    }

    fn workspace(self, points: usize, scratch: &mut [Line]) -> Result<Workspace<'_>, HullError> {
        let (needed, given) = (Self::scratch_for(points), scratch.len());
        if points == 0 {
            Err(HullError::NoPoints)
        } else if points > MAX_POINTS {
            Err(HullError::TooManyPoints { points })
        } else if !(0.0..=MAX_COORDINATE).contains(&self.radius) {
            Err(HullError::BadRadius { radius: self.radius })
        } else if given < needed {
            Err(HullError::ScratchTooSmall { needed, given })
        } else {
            Ok(Workspace::new(scratch, points + SPARE_POINTS))
        }
    }

    fn finish(self, mut work: Workspace<'_>, count: usize) -> Result<HullRef<'_>, HullError> {
        let (limit, radius) = (self.max_corners, self.radius + 0.0);
        let bounds = check_points(&mut work.points[..count])?;
        work.assemble(count, bounds, radius);

        let hull = Pieces::of(work.hull);
        if hull.corners.len() > limit {
            let needed = fewest_corners(&hull);
            if limit < needed {
                return Err(HullError::TooFewCorners { limit, needed });
            }
            let count = simplify(&mut work, limit);
            let bounds = check_points(&mut work.points[..count]).ok().filter(|_| count > 0);
            work.assemble(count, bounds.ok_or(HullError::CornersOutOfRange { limit })?, radius);
        }
        Ok(HullRef { lines: &work.hull[..Pieces::of(work.hull).header.lines()] })
    }
}

/// Checks the points, rids them of −0, and returns the box around them.
fn check_points(points: &mut [Point]) -> Result<Aabb, HullError> {
    let (mut low, mut high) = (Vec3::splat(f32::INFINITY), Vec3::splat(f32::NEG_INFINITY));
    for (point, Point { at, .. }) in points.iter_mut().enumerate() {
        if !within(*at, MAX_COORDINATE) {
            return Err(HullError::BadPoint { point, position: *at });
        }
        let plain = Vec3::from(*at) + Vec3::splat(0.0);
        (*at, low, high) = (plain.to_array(), low.smaller(plain), high.larger(plain));
    }
    Ok(Aabb::new(low.to_array(), high.to_array()))
}

impl<S: AsMut<[Line]>> StoredHull<S> {
    /// Replaces the hull, in the same storage.
    ///
    /// # Errors
    /// As for [`Builder::build`]. The hull is then unchanged.
    pub fn rebuild(
        &mut self,
        points: &[impl Copy + Into<[f32; 3]>],
        scratch: &mut [Line],
    ) -> Result<(), HullError> {
        self.rebuild_with(Builder::new(), points, scratch)
    }

    /// [`rebuild`](Self::rebuild) with a chosen builder.
    ///
    /// # Errors
    /// As for [`Builder::build`]. The hull is then unchanged.
    pub fn rebuild_with(
        &mut self,
        builder: Builder,
        points: &[impl Copy + Into<[f32; 3]>],
        scratch: &mut [Line],
    ) -> Result<(), HullError> {
        self.lines = copy(builder.build_in_scratch(points, scratch)?, self.storage.as_mut())?;
        Ok(())
    }
}

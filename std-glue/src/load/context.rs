//! What one load carries from start to end: its limits, its counts, its warnings and its progress.

use super::error::{LoadError, Location, Warning};
use super::limits::{Limits, check};

/// Progress is reported in this many steps at most, so that a callback may be slow.
const STEPS: usize = 256;

pub(crate) struct Context<'a> {
    pub limits: Limits,
    progress: Option<&'a dyn Fn(f32)>,
    reported: f32,
    triangles: u64,
    warnings: Vec<Warning>,
}

impl<'a> Context<'a> {
    pub fn new(limits: Limits, progress: Option<&'a dyn Fn(f32)>) -> Self {
        Self { limits, progress, reported: 0.0, triangles: 0, warnings: Vec::new() }
    }

    /// Notes a flaw that leaves the triangles whole.
    #[cold]
    pub fn warn(&mut self, location: Location, cause: &'static str) {
        match self.warnings.iter_mut().find(|warning| warning.cause == cause) {
            Some(warning) => warning.count += 1,
            None => self.warnings.push(Warning { path: None, location, cause, count: 1 }),
        }
    }

    /// Counts triangles that are about to be stored.
    pub fn add_triangles(&mut self, count: usize) -> Result<(), LoadError> {
        self.triangles = self.triangles.saturating_add(count as u64);
        check("triangles", self.triangles, self.limits.triangles)
    }

    /// Counts the triangles of a polygon that is about to be stored.
    pub fn add_polygon(&mut self, corners: usize) -> Result<(), LoadError> {
        if corners < 3 {
            let cause = format!("a face needs at least 3 corners, but this one has {corners}");
            return Err(LoadError::damaged(cause));
        }
        check("polygon_corners", corners as u64, self.limits.polygon_corners)?;
        self.add_triangles(corners - 2)
    }

    /// As [`add_polygon`](Self::add_polygon), but a face of under 3 corners is only a warning.
    pub fn add_face(&mut self, corners: usize, location: Location) -> Result<(), LoadError> {
        if corners < 3 {
            self.warn(location, "a face of fewer than 3 corners is left out");
            return Ok(());
        }
        self.add_polygon(corners)
    }

    /// Reports `done` of `total` in a stage that takes up the fractions `stage` of the load.
    pub fn advance(&mut self, stage: [f32; 2], done: usize, total: usize) {
        let Some(progress) = self.progress else { return };
        let fraction = stage[0] + (stage[1] - stage[0]) * (done as f32 / total as f32);
        if fraction >= self.reported + 1.0 / STEPS as f32 && fraction < 1.0 {
            self.reported = fraction;
            progress(fraction);
        }
    }

    /// Reports the end of the load, and returns its warnings.
    pub fn finish(self) -> Vec<Warning> {
        if let Some(progress) = self.progress {
            progress(1.0);
        }
        self.warnings
    }
}

//! The rule that turns distance from the camera into a level of detail.

use super::error::ContourError;
use super::grid::Grid;
use super::key::ChunkKey;

/// How finely a terrain is meshed around the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detail {
    range: f32,
    hysteresis: f32,
    levels: u32,
}

impl Detail {
    /// A range of 2, a hysteresis of ¼, and as many levels as the grid has.
    pub const fn new() -> Self {
        Self { range: 2.0, hysteresis: 0.25, levels: u32::MAX }
    }

    /// Uses each level, or a finer one, out to `chunks` of its own chunks from the camera. From
    /// 0 to 16; the number of chunks on the surface grows with its square.
    #[must_use]
    pub const fn range(self, chunks: f32) -> Self {
        Self { range: chunks, ..self }
    }

    /// Keeps detail until the camera is this fraction farther away than where it appeared, so
    /// that a camera that hovers at the threshold remeshes nothing. From 0 to 1.
    #[must_use]
    pub const fn hysteresis(self, fraction: f32) -> Self {
        Self { hysteresis: fraction, ..self }
    }

    /// Uses only levels 0 to `count` − 1, however far away the camera is. At least 1, and the
    /// grid may be at most 64 chunks of the coarsest level across.
    #[must_use]
    pub const fn levels(self, count: u32) -> Self {
        Self { levels: count, ..self }
    }

    /// A length of storage that holds the [`Octree`](crate::contour::Octree) for any camera, in a grid of
    /// this [`depth`](Grid::depth).
    pub const fn storage_for(&self, depth: u32) -> usize {
        // A node is split within `reach` of its own sides from the camera, or because it touches
        // a split node of half its size, which by induction keeps it within one side more.
        let reach = (self.range * (1.0 + self.hysteresis) / 2.0).min(16.0) as usize + 1;
        let near = 2 * (reach + 1) + 2;
        let mut len = 0_usize;
        let mut above = 0;
        while above < depth && above < 21 {
            let all = 1_usize << above;
            let across = if depth - above >= self.levels || all < near { all } else { near };
            len = len.saturating_add(across.saturating_pow(3));
            above += 1;
        }
        len
    }

    /// Checks that these settings can choose levels in `grid` for a camera at `camera`.
    ///
    /// # Errors
    /// The camera is not finite, or a setting is out of range.
    pub fn check(&self, grid: &Grid, camera: impl Into<[f32; 3]>) -> Result<(), ContourError> {
        ContourError::require(camera.into().iter().all(|c| c.is_finite()), "the camera", "finite")?;
        let within = |value, max| (0.0..=max).contains(&value);
        ContourError::require(within(self.range, 16.0), "the range", "between 0 and 16")?;
        ContourError::require(within(self.hysteresis, 1.0), "the hysteresis", "between 0 and 1")?;
        ContourError::require(
            self.levels >= grid.depth().saturating_sub(5).max(1),
            "the number of levels",
            "at least 1, and enough that the grid is at most 64 of the coarsest chunks across",
        )
    }

    /// Whether `node` is too coarse for a camera at `camera`.
    pub(super) fn splits(
        &self,
        grid: &Grid,
        node: ChunkKey,
        camera: [f32; 3],
        was_split: bool,
    ) -> bool {
        let bounds = grid.bounds(node);
        let slack = if was_split { 1.0 + self.hysteresis } else { 1.0 };
        let reach = self.range * slack * (bounds.max[0] - bounds.min[0]) / 2.0;
        let gaps = [0, 1, 2].map(|a| camera[a] - camera[a].clamp(bounds.min[a], bounds.max[a]));
        grid.level(node) >= self.levels || gaps.iter().map(|g| g * g).sum::<f32>() <= reach * reach
    }
}

impl Default for Detail {
    fn default() -> Self {
        Self::new()
    }
}

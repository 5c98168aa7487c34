//! Limits on the work of one update.

use std::time::{Duration, Instant};

/// How much one [update](crate::contour::Terrain::update_within) may do. Whatever the limits, an update
/// meshes one piece if any is waiting, so that the terrain always gets there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Budget {
    time: Option<Duration>,
    pieces: Option<usize>,
    on_this_thread: bool,
}

impl Budget {
    /// No limits.
    pub const fn new() -> Self {
        Self { time: None, pieces: None, on_this_thread: false }
    }

    /// Starts no piece once this long has passed. Those under way are finished, which takes a
    /// few milliseconds for a chunk of 64³ cells.
    #[must_use]
    pub const fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Meshes at most this many pieces, not counting those that turn out empty. Unlike a time,
    /// this makes every update do the same on any machine.
    #[must_use]
    pub const fn pieces(self, count: usize) -> Self {
        Self { pieces: Some(count), ..self }
    }

    /// Meshes on the calling thread alone, and starts no other.
    #[must_use]
    pub const fn on_this_thread(self) -> Self {
        Self { on_this_thread: true, ..self }
    }

    pub(super) fn start(self) -> RemainingBudget {
        RemainingBudget {
            deadline: self.time.and_then(|time| Instant::now().checked_add(time)),
            pieces: self.pieces.unwrap_or(usize::MAX).max(1),
            meshed: 0,
            on_this_thread: self.on_this_thread,
        }
    }
}

/// What is left of a [`Budget`].
pub(super) struct RemainingBudget {
    deadline: Option<Instant>,
    /// How many more pieces may have triangles.
    pub pieces: usize,
    /// How many have been meshed, empty or not.
    pub meshed: usize,
    #[cfg_attr(not(feature = "rayon"), expect(dead_code, reason = "there is no other thread"))]
    pub on_this_thread: bool,
}

impl RemainingBudget {
    /// Whether a piece may start, after `started` others since the counts were last brought up
    /// to date.
    pub fn permits(&self, started: usize) -> bool {
        let in_time = || self.deadline.is_none_or(|deadline| Instant::now() < deadline);
        started < self.pieces && (self.meshed + started == 0 || in_time())
    }
}

//! Candidates whose exact tests are put off until the end of a walk.
//!
//! A search for the closest hit finds several that are each closer than the last, and all but one of
//! their exact tests would be wasted. So the walk goes on with the limit that its nearest candidate is
//! expected to give, and only those that are still within it at the end are tested. If none bears the
//! estimate out, the walk is made again without one, so no result depends on it.

use core::hint::select_unpredictable;
use hitscan_kernels::{Backend, Block, Candidates, Lanes, Mask, Real};

/// Enough for the leaves around a vertex. Any more are tested at once.
const LEAVES: usize = 8;

/// The leaves that have candidates waiting.
#[derive(Clone, Copy)]
pub(super) struct Deferred {
    /// Each leaf's value, and a bit for each of its triangles that waits.
    leaves: [(u32, u32); LEAVES],
    len: usize,
    /// The least distance of any candidate.
    nearest: f32,
    /// The least of their estimates.
    pub estimate: f32,
}

impl Deferred {
    pub const NONE: Deferred =
        Deferred { leaves: [(0, 0); _], len: 0, nearest: f32::INFINITY, estimate: f32::INFINITY };

    #[cfg_attr(optimized, inline(always))]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds the candidates among a leaf's triangles from `first` on, and drops any that lie beyond the
    /// new estimate. Returns `false` if it is full, or if one is no farther than `start`, where the lane
    /// test cannot tell a contact from a triangle that is behind the shape.
    #[cfg_attr(optimized, inline(always))]
    pub fn push<B: Backend>(
        &mut self,
        backend: B,
        (leaf, first): (u32, usize),
        Candidates { found, estimates }: &Candidates,
        start: f32,
    ) -> bool {
        let nearest = least(backend, &found.distances, found.slots);
        if nearest <= start || self.len >= LEAVES {
            return false;
        }
        self.estimate = least(backend, estimates, found.slots).smaller(self.estimate);
        let (mut within, mut lane) = (0, 0);
        while lane < Block::LANES {
            let distances = backend.load(&found.distances, lane);
            within |= distances.less_equal(backend.splat(self.estimate)).bits() << lane;
            lane += B::Lanes::WIDTH;
        }
        let place = select_unpredictable(self.estimate < self.nearest, 0, self.len);
        self.leaves[place] = (leaf, (found.slots & within) << first);
        (self.len, self.nearest) = (place + 1, nearest.smaller(self.nearest));
        true
    }

    /// Shows `visit` each candidate's leaf, and its place in that.
    #[cfg_attr(optimized, inline(always))]
    pub fn for_each(&self, mut visit: impl FnMut(u32, usize)) {
        for &(leaf, mut waiting) in self.leaves.iter().take(self.len) {
            while waiting != 0 {
                visit(leaf, waiting.trailing_zeros() as usize);
                waiting &= waiting - 1;
            }
        }
    }
}

/// The least of the `values` in some `slots`, with no branch.
#[cfg_attr(optimized, inline(always))]
fn least<B: Backend>(backend: B, values: &[f32; 8], slots: u32) -> f32 {
    /// For each set of four lanes, zero in those and infinity in the others.
    const FLOORS: [[f32; 4]; 16] = {
        let (mut table, mut at) = ([[0.0; 4]; 16], 0);
        while at < 64 {
            table[at / 4][at % 4] = if (at / 4) >> (at % 4) & 1 == 0 { f32::INFINITY } else { 0.0 };
            at += 1;
        }
        table
    };
    let floors: [f32; 8] =
        bytemuck::cast([FLOORS[slots as usize % 16], FLOORS[slots as usize / 16 % 16]]);
    let (mut least, mut lane) = (backend.splat(f32::INFINITY), 0);
    while lane < Block::LANES {
        least = backend.load(values, lane).larger(backend.load(&floors, lane)).smaller(least);
        lane += B::Lanes::WIDTH;
    }
    least.least()
}

//! What some axes say about when a shape can touch the thing in each lane.

use super::axes::Slab;
use crate::{Lanes, Mask, Real};

/// Widens every slab, so that the products of a very short axis may underflow.
const UNDERFLOW: f32 = 1.0 / (1u128 << 64) as f32;

/// The distances between which they may touch. If the shape does not `SWEEP`, it grows instead. A NaN
/// narrows nothing.
#[derive(Clone, Copy)]
pub(super) struct Bound<L, const SWEEP: bool> {
    pub enter: L,
    pub leave: L,
}

impl<L: Lanes, const SWEEP: bool> Bound<L, SWEEP> {
    /// Narrows it to the stretch within a slab.
    #[cfg_attr(optimized, inline(always))]
    pub fn narrow(&mut self, Slab { axis, low, high, speed }: Slab<L>) {
        let (low, high) = (low - low.constant(UNDERFLOW), high + low.constant(UNDERFLOW));
        if SWEEP {
            let inverse = speed.constant(1.0) / speed;
            let (first, second) = (low * inverse, high * inverse);
            self.enter = first.smaller(second).larger(self.enter);
            self.leave = first.larger(second).smaller(self.leave);
        } else {
            let length = (axis.fused_dot(axis) + low.constant(f32::MIN_POSITIVE)).square_root();
            self.enter = (low.larger(-high) / length).larger(self.enter);
        }
    }

    /// Narrows it to the stretch past a plane that is `gap` away, which closes at `speed`.
    #[cfg_attr(optimized, inline(always))]
    pub fn pass(&mut self, gap: L, speed: L) {
        if SWEEP {
            // A speed of zero counts as opening, whatever its sign.
            let (is_closing, time) = (gap.constant(0.0).less(speed), gap / speed.abs());
            self.enter = Real::select(is_closing, time, self.enter).larger(self.enter);
            self.leave = Real::select(is_closing, self.leave, -time).smaller(self.leave);
        } else {
            self.enter = gap.larger(self.enter);
        }
    }

    /// Bit i is set if lane i has any stretch left.
    #[cfg_attr(optimized, inline(always))]
    pub fn open(self) -> u32 {
        self.enter.less_equal(self.leave).bits()
    }
}

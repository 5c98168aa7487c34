//! When a ray crosses the planes of a lattice, as whole numbers with a bound on their error.
//!
//! Time is measured in cells along the axis that the ray crosses fastest. With u = 2⁻²⁴, the start
//! is out by at most 3 u of its own coordinate, and a time by a further 12 u of [`Dda::REACH`].
//! Two crossings that are a margin apart therefore come in that order in exact arithmetic too.

use crate::axes::{Axes, Xyz};
use crate::{Mask, PADDING, Real};

/// A ray that starts well inside a cell, ready to step from cell to cell.
#[derive(Clone, Copy, Debug)]
pub struct Dda {
    /// The cell that it starts in.
    pub cell: [i32; 3],
    /// The time of the first crossing on each axis.
    pub first: [u32; 3],
    /// The time between crossings on each axis. The lowest two bits may be overwritten.
    pub pace: [u32; 3],
    /// Crossings that are closer than this may come in either order, or at one `t`.
    pub margin: u32,
    /// No time after this is to be trusted, or needed.
    pub horizon: u32,
    /// How many cells the ray crosses on its fastest axis before its end. It may be infinite.
    pub length: f32,
    speed: f32,
}

impl Dda {
    /// The horizon is at most this many cells away.
    pub const REACH: f32 = 16.0;
    /// The time that it takes to cross one cell on the fastest axis.
    const CELL: f32 = (1 << 24) as f32;

    /// The ray from `t` = 0 to `t_max`, which is not negative, in cells of `size` that have a corner
    /// at `corner`. `None` if rounding leaves too much in doubt, as when it starts on a plane.
    #[cfg_attr(optimized, inline(always))]
    pub fn new(
        [origin, direction]: [[f32; 3]; 2],
        t_max: f32,
        [corner, size]: [[f32; 3]; 2],
    ) -> Option<Self> {
        /// Adding this rounds a value within ±2²² to a whole number, in the lowest bits.
        const SHIFT: f32 = (3 << 22) as f32;
        /// A slower axis is taken at this pace. If it then seems to cross, the margin is too wide.
        const SLOWEST: f32 = (1 << 21) as f32;
        /// Between this speed and its inverse, no `t` within reach overflows or underflows.
        const FASTEST: f32 = (1_u64 << 60) as f32;

        let (direction, size) = (Xyz::of(direction), Xyz::of(size));
        let all = |value: f32| size.constant(value);
        let start = (Xyz::of(origin) - Xyz::of(corner)) / size - all(0.5);
        let cell = start + all(SHIFT);
        let off_center = start - (cell - all(SHIFT));
        // This also refuses a start beyond 2²¹ cells.
        let doubt = start.abs() * all(PADDING / 4.0) + all(PADDING * Self::REACH);
        let is_inside = (off_center.abs() + doubt).less(all(0.5));

        // Neither division waits for the other.
        let speed = (direction.abs() / size).greatest();
        let pace = (size / direction.abs() * speed).smaller(all(SLOWEST));
        let first = (all(0.5) - off_center * all(1.0).signed_as(direction)) * pace;
        let error = doubt * pace;
        let may_cross = (first - error).less(all(Self::REACH + 1.0));
        let error = Xyz::select(may_cross, error, all(0.0)).greatest();
        let is_sound =
            error.less(all(0.125)) & speed.less(all(FASTEST)) & all(1.0 / FASTEST).less(speed);
        if (!(is_inside & is_sound)).any() {
            return None;
        }

        let ([speed, ..], [error, ..]) = (speed.to_array(), error.to_array());
        let (length, margin) = (t_max * speed, 2.0 * error);
        let whole = |times: Xyz| {
            let times = times.larger(all(0.0)).smaller(all(3.0 * Self::REACH)) * all(Self::CELL);
            let [x, y, z, _] = times.to_array();
            // SAFETY: the comparisons pass over a NaN, and leave values from 0 to under 2³¹.
            unsafe {
                let [x, y, z]: [i32; 3] =
                    [x.to_int_unchecked(), y.to_int_unchecked(), z.to_int_unchecked()];
                [x as u32, y as u32, z as u32]
            }
        };
        let [horizon, margin, _] =
            whole(Xyz::of([length.smaller(Self::REACH) + margin, margin, margin]));
        let [x, y, z, _] = cell.to_array();
        let index = |shifted: f32| shifted.to_bits() as i32 - SHIFT.to_bits() as i32;
        let cell = [index(x), index(y), index(z)];
        Some(Self { cell, first: whole(first), pace: whole(pace), margin, horizon, length, speed })
    }

    /// A `t` that is certainly before the crossing at this time.
    #[cfg_attr(optimized, inline(always))]
    pub fn before(&self, time: u32) -> f32 {
        time.saturating_sub(self.margin) as f32 / (Self::CELL * self.speed)
    }
}

//! How far along its path a sweep is at each `t`, and what it skips.

use super::query::ShapeQuery;
use crate::contact::Vector;
use crate::search::hit::Hit;
use crate::search::time::Redirection;
use hitscan_kernels::{Real, Vec3};

/// A motion slides along a surface if the sine of the angle between them is no more than this.
pub(crate) const SLIDING: f64 = 1.0 / (1 << 20) as f64;

/// How far rounding to `f32` may move a query or a surface, as a fraction of its largest coordinate.
pub(crate) const ROUNDING: f64 = 1.0 / (1 << 22) as f64;

/// The speed and the limits of a sweep.
#[derive(Clone, Copy, Debug)]
pub struct Travel {
    /// The length of one whole `t`.
    pub(super) speed: f64,
    pub(super) t_min: f32,
    pub(super) t_max: f32,
    /// For a path that is leaving a surface, the depth that a contact must exceed to count.
    pub(super) allowed_depth: Option<f64>,
}

impl Travel {
    /// A sweep by `motion` per unit of `t`, from `t_min` to `t_max`, and its unit direction. `None` if it
    /// can hit nothing.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn new(motion: Vector, [t_min, t_max]: [f32; 2]) -> Option<(Travel, Vector)> {
        let speed = motion.length();
        if !((speed <= 2.0 * f64::from(f32::MAX)) & (t_min <= t_max)) {
            return None;
        }
        let direction = if speed > 0.0 { motion * (1.0 / speed) } else { Vec3::new(0.0, 0.0, 1.0) };
        // A sweep with no motion finds every hit at `t_min`, except for things that move into it during a
        // step.
        let t_max = t_max.smaller(if speed > 0.0 { f32::MAX } else { t_min.larger(1.0) });
        Some((Travel { speed, t_min, t_max, allowed_depth: None }, direction))
    }

    /// A length beyond that of any `t` which rounds to this one.
    #[inline]
    pub(super) fn length_to(&self, t: f32) -> f64 {
        (f64::from(t) * (1.0 + ROUNDING) + f64::from(f32::MIN_POSITIVE) - f64::from(self.t_min))
            * self.speed
    }

    /// The `t` after this length, unless it is beyond `limit`.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn t_after(&self, length: f64, limit: f32) -> Option<f32> {
        let t = match length {
            0.0 => self.t_min,
            length => (f64::from(self.t_min) + length / self.speed) as f32,
        };
        (t <= limit).then_some(t)
    }

    /// The allowed depth in a frame that multiplies lengths by `scale`. The rounding that the query
    /// suffered at `start`, in the old frame, goes with it.
    #[inline]
    pub(super) fn allowed_in(&self, start: Vector, scale: f64) -> Option<f64> {
        self.allowed_depth.map(|depth| (depth + start.largest_magnitude() * ROUNDING) * scale)
    }

    /// The allowed depth of the redirected sweep.
    #[inline]
    pub(super) fn allowed_after(&self, to: &Redirection) -> Option<f64> {
        Some(self.allowed_depth? + to.allowance?)
    }
}

/// A query that sweeps.
pub trait Cast: ShapeQuery {
    /// Its speed and limits, and the unit vector of its motion.
    fn travel(&self) -> (&Travel, Vector);

    /// Its speed and limits, to change.
    fn travel_mut(&mut self) -> &mut Travel;

    /// Whether the motion leaves or slides along a surface with this normal.
    #[inline]
    fn leaves(&self, normal: Vector) -> bool {
        let (travel, direction) = self.travel();
        travel.speed == 0.0 || normal.dot(direction) >= -SLIDING
    }

    /// The depth of a starting contact if the motion leaves it or slides along it, or else zero.
    #[inline]
    fn depth_left(&self, start: &Hit) -> f32 {
        if self.leaves(Vec3::widened(&start.normal)) { start.depth } else { 0.0 }
    }

    /// Skips contacts that never get deeper than `depth` returns. `depth` is given this cast cut to
    /// zero length, whose hits are the initial overlaps.
    #[cfg_attr(optimized, inline(always))]
    fn allow(&mut self, depth: impl FnOnce(&Self) -> f64) {
        let Travel { t_min, t_max, .. } = self.travel_mut();
        let end = core::mem::replace(t_max, *t_min);
        let depth = depth(self);
        let travel = self.travel_mut();
        (travel.allowed_depth, travel.t_max) = (Some(depth), end);
    }
}

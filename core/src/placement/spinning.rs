//! A ray at an instance that turns as a rigid body, which is the usual case and needs far less work than
//! [any other](super::turning).
//!
//! In the instance's frame the ray is a curve. Each [slice](super::slices) is a chord of that, along which
//! a sphere is cast that is just large enough to hold the curve.

use super::instances::{SceneContext, Slots};
use super::place_instance::Start;
use super::placed::Placement;
use super::slices::{Slice, Slicing, cast_in_slices, narrowed, span_within};
use super::swept::TOLERANCE;
use crate::contact::{Round, Vector, ZERO};
use crate::geometry::{Frame, Motion, Ray, rotation};
use crate::search::{Collector, Course, Hit, InstanceBounds, Options, Redirection, SphereCast};
use hitscan_kernels::{Real, Vec3};

/// Lengths are in the instance's frame, but for `line`.
pub(super) struct Spinning<'a> {
    slots: &'a dyn Slots<SphereCast>,
    index: u32,
    context: &'a SceneContext<'a>,
    ray: &'a Ray,
    /// The instance's frame at the end of the step, and its scale.
    end: &'a Frame,
    scale: f64,
    /// The position at `t` = 0 and the velocity of its origin, in the coordinates of the query.
    origin: (Vector, Vector),
    /// The ray's origin and direction, relative to that moving origin.
    line: (Vector, Vector),
    axis: Vector,
    angle: f64,
    /// How far from its origin the instance can be met.
    reach: f64,
    /// The curve's greatest acceleration within that reach.
    acceleration: f64,
    /// What the rounding of the motion and of the ray may move a point by.
    rounding: f64,
    /// The widest gap at which a contact may be reported.
    tolerance: f64,
}

impl<'a> Spinning<'a> {
    /// `None` unless the instance is bounded and rigid, and the ray leaves no surface.
    #[inline]
    pub fn new(
        (context, slots): (&'a SceneContext, &'a dyn Slots<SphereCast>),
        (index, placement): (u32, &'a Placement),
        ray: &'a Ray,
    ) -> Option<Self> {
        let (Start { at, spin }, end) = (slots.start(index)?, &placement.frame);
        let (scale, reach) = (f64::from(end.uniform_scale(Frame::DRIFTED)?), placement.reach);
        if *spin == [0.0; 3] || !reach.is_finite() || ray.leaving.is_some() {
            return None;
        }
        let base = context.base.unwrap_or_default();
        let [from, to] = [Vec3::from(at.position) - base, end.translation() - base];
        let [start, direction, spin] =
            [ray.origin, ray.direction, *spin].map(|vector| Vec3::from(vector).widen());
        let line = (start - from, direction - (to - from));

        // A scale that has drifted is a little less in some direction.
        let shrink = (1.0 + 2.0 * f64::from(Frame::DRIFTED)) / scale;
        let (angle, reach) = (spin.length(), f64::from(reach));
        let share = f64::from(Course { path: *ray, size: 0.0 }.tolerance());
        let tolerance = TOLERANCE * reach + share / scale;
        let rounding = 2.0 * Motion::RIGID * reach + 0.125 * share * shrink;
        let reach = (reach + tolerance) * (1.0 + 4.0 * f64::from(Frame::DRIFTED));
        let acceleration =
            (2.0 * spin.cross(line.1).length() + angle * angle * reach * scale) * shrink;
        let (origin, axis) = ((from, to - from), spin * (1.0 / angle));
        Some(Self {
            slots,
            index,
            context,
            ray,
            end,
            scale,
            origin,
            line,
            axis,
            angle,
            reach,
            acceleration,
            rounding,
            tolerance,
        })
    }

    /// Offers `collector` the first contact that passes the filters. `own` gives the bounds of what the
    /// instance holds.
    #[inline]
    pub fn cast(
        &self,
        own: impl FnOnce() -> InstanceBounds,
        options: &Options,
        collector: &mut dyn Collector,
    ) {
        let whole = [self.ray.t_min, self.ray.t_max.smaller(1.0)];
        if let Some(span) = span_within(self.line, self.reach * self.scale, whole)
            && let Some(span) = self.span_in_box(&own(), span)
        {
            let SceneContext { selection, time, .. } = self.context;
            let options = Options { selection: *selection, time: time.as_ref(), ..*options };
            cast_in_slices(self, span, false, &options, collector);
        }
    }

    /// The part of `span` in which the curve may be within some bounds, if any.
    #[inline]
    fn span_in_box(&self, own: &InstanceBounds, span: [f32; 2]) -> Option<[f32; 2]> {
        let Slice { to: Redirection { offset, velocity, growth, .. }, .. } = self.slice(span)?;
        let overhang = self.context.selection.map_or(0.0, |selection| selection.overhang(own));
        let growth = Vec3::splat(growth + self.tolerance + f64::from(own.margin + overhang));
        let [low, high] = own.bounds.corners().map(|corner| Vec3::from(corner).widen() - offset);
        let [low, high, velocity] = [low - growth, high + growth, velocity].map(Vec3::to_array);
        let mut times = [f64::NEG_INFINITY, f64::INFINITY];
        for axis in 0..3 {
            let [a, b] = [low[axis], high[axis]].map(|plane| plane / velocity[axis]);
            times = [a.smaller(b).larger(times[0]), a.larger(b).smaller(times[1])];
        }
        narrowed(span, times)
    }

    /// The point of the curve at `t`.
    #[cfg_attr(for_speed, inline(always))]
    fn point(&self, t: f64) -> Vector {
        let turn = rotation(self.axis, self.angle * (1.0 - t));
        self.end.vector_in(turn(self.line.0 + self.line.1 * t))
    }
}

impl Slicing for Spinning<'_> {
    type Held = ();

    fn allowed_error(&self) -> f64 {
        0.5 * self.tolerance - self.rounding
    }

    #[inline]
    fn slice(&self, span: [f32; 2]) -> Option<Slice<()>> {
        let [from, to] = span.map(f64::from);
        let (first, last, length) = (self.point(from), self.point(to), to - from);
        let velocity = if length > 0.0 { (last - first) * (1.0 / length) } else { ZERO };
        let error = 0.125 * self.acceleration * length * length;
        let (offset, growth) = (first - velocity * from, error + self.rounding);
        let to = Redirection { offset, velocity, span, growth, allowance: None };
        Some(Slice { held: (), to, error, speed: velocity.length() })
    }

    fn search(&self, (): &(), to: &Redirection, options: &Options, first: &mut Option<Hit>) {
        let ball = Round { center: to.offset, half_axis: ZERO, radius: to.growth };
        if let Some(sphere) = &SphereCast::new(ball, to.velocity, to.span) {
            self.slots.search(self.index, sphere, options, first);
        }
    }

    fn actual_hit(&self, slice: &Slice<()>, hit: &Hit) -> Hit {
        let t = f64::from(hit.t);
        let (turn, (start, travel)) = (rotation(self.axis, self.angle * (t - 1.0)), self.origin);
        let normal = |normal: [f32; 3]| {
            let normal = turn(self.end.inverse().transpose_times(Vec3::from(normal).widen()));
            normal.normalized().unwrap_or(normal).to_result()
        };
        let point = turn(self.end.linear().times(Vec3::from(hit.point).widen()));
        let depth = (f64::from(hit.depth) - slice.to.growth).larger(0.0) * self.scale;
        Hit {
            point: (point + start + travel * t).to_result(),
            normal: normal(hit.normal),
            face_normal: normal(hit.face_normal),
            depth: if hit.t == self.ray.t_min { depth as f32 } else { 0.0 },
            instance: self.index,
            ..*hit
        }
    }
}

//! A sweep, overlap or distance query on its way through a group.
//!
//! Where a member keeps its shape, the query goes into its frame. Otherwise the member comes out to
//! the query, through a [`Warp`].

use hitscan_kernels::{Backend, Entered, Job, Node, Real, Vec3, padding};

use super::Warp;
use super::frame::Frame;
use super::group::{Group, Inquiry, Label, Lift, Member};
use crate::Hit;
use crate::query::{Options, Predicate, Resolve, Search, Sink, Tally};
use crate::sensor::{Sensor, Similarity};
use crate::tree::Probe;

/// Runs a sensor through a group, which `warp` may place.
#[inline(always)]
pub(super) fn sense_through<B: Backend, S: Sensor, T: Tally>(
    backend: B,
    group: &impl Group,
    sensor: &S,
    warp: Option<&Warp>,
    options: &Options<'_, T>,
    sink: &mut dyn Sink,
) {
    let ((slack, overhang), (reach, path)) = (group.leeway(), sensor.envelope(0.0));
    let size = Vec3::from(path.origin).largest_magnitude() + reach.largest_magnitude();
    let (growth, limit) = (slack * padding(size) + overhang, sensor.limit().smaller(sink.limit()));
    let inquiry = &mut SensorInquiry { sensor, warp, growth, limit, options, sink };
    group.search(backend, options, inquiry);
}

struct SensorInquiry<'a, S, T> {
    sensor: &'a S,
    /// From the group's frame to the sensor's, if they differ.
    warp: Option<&'a Warp>,
    /// How much to grow the group's boxes.
    growth: f32,
    /// The least of the sensor's limit and the sink's.
    limit: f32,
    options: &'a Options<'a, T>,
    sink: &'a mut dyn Sink,
}

impl<S: Sensor, T> Probe for SensorInquiry<'_, S, T> {
    #[inline(always)]
    fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        distance: f32,
    ) -> Entered<W> {
        let mut moved = *node;
        if let Some(warp) = self.warp {
            warp.move_boxes(backend, &mut moved);
        } else {
            for [low, high] in &mut moved.planes {
                for slot in 0..W {
                    (low[slot], high[slot]) = (low[slot] - self.growth, high[slot] + self.growth);
                }
            }
        }
        self.sensor.enter(backend, &moved, distance)
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[inline(always)]
    fn distance(&self, t: f32) -> f32 {
        self.sensor.distance(t)
    }
}

impl<S: Sensor, T: Tally> Inquiry for SensorInquiry<'_, S, T> {
    #[inline(always)]
    fn member<B: Backend, V: Resolve>(&mut self, backend: B, member: Member<'_, V>) {
        let Member { view, placed, label, .. } = member;
        let (target, mut options) = (view.target(), member.options(self.options));
        let outer = self.options.predicate;
        let (warp, both);
        let mut lift = Lift::new(label, outer, self.sink, self.limit);
        if let (None, Some(scale)) = (self.warp, placed.uniform_scale()) {
            let Some(sensor) = &moved_in(self.sensor, &placed.frame, scale) else { return };
            lift.frame = Some(&placed.frame);
            (lift.depth_scale, lift.t_scale) = (scale, if S::SWEEPS { 1.0 } else { scale });
            sense_on(backend, target, sensor, None, &options, &mut lift);
        } else {
            warp = Warp::new(&placed.frame, self.warp);
            if let (Some(_), Some(own)) = (view.options().predicate, options.predicate) {
                both = Unwarped { own, outer, warp: &warp, label };
                lift.predicate = Some(&both);
                options.predicate = None;
            }
            sense_on(backend, target, self.sensor, Some(&warp), &options, &mut lift);
        }
        self.limit = lift.outer_limit;
    }
}

/// A warped member's own predicate, which must see each hit as it would alone, and then the query's.
struct Unwarped<'a> {
    own: &'a dyn Predicate,
    outer: Option<&'a dyn Predicate>,
    warp: &'a Warp,
    label: Label,
}

impl Predicate for Unwarped<'_> {
    fn accepts(&self, hit: &Hit) -> bool {
        let inner = self.warp.lower(hit);
        let inner = match self.label {
            Label::Instance(_) => Hit { instance: 0, ..inner },
            Label::Part { .. } => Hit { part: 0, detail: 0, ..inner },
        };
        self.own.accepts(&inner) && self.outer.is_none_or(|outer| outer.accepts(hit))
    }
}

/// The sensor within a frame of uniform scale. One copy serves every backend and kind of group.
#[inline(never)]
fn moved_in<S: Sensor>(sensor: &S, frame: &Frame, scale: f32) -> Option<S> {
    sensor.moved(&Inward { frame, scale: 1.0 / f64::from(scale) })
}

/// The way into a frame of uniform scale.
struct Inward<'a> {
    frame: &'a Frame,
    scale: f64,
}

impl Similarity for Inward<'_> {
    #[inline(always)]
    fn point(&self, point: Vec3<f64>) -> Vec3<f64> {
        self.frame.point_in(point)
    }

    #[inline(always)]
    fn vector(&self, vector: Vec3<f64>) -> Vec3<f64> {
        self.frame.vector_in(vector)
    }

    #[inline(always)]
    fn scale(&self) -> f64 {
        self.scale
    }
}

/// From within one search, runs [`Search::sense_placed`] without inlining it.
#[inline(always)]
pub(super) fn sense_on<B: Backend, S: Sensor, T: Tally>(
    backend: B,
    target: &impl Search,
    sensor: &S,
    warp: Option<&Warp>,
    options: &Options<'_, T>,
    sink: &mut dyn Sink,
) {
    backend.call(Sense { target, sensor, warp, options, sink });
}

struct Sense<'a, G, S, T> {
    target: &'a G,
    sensor: &'a S,
    warp: Option<&'a Warp>,
    options: &'a Options<'a, T>,
    sink: &'a mut dyn Sink,
}

impl<G: Search, S: Sensor, T: Tally> Job for Sense<'_, G, S, T> {
    type Output = ();

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) {
        self.target.sense_placed(backend, self.sensor, self.warp, self.options, self.sink);
    }
}

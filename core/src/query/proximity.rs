//! Overlaps and distances, and the one branch on the backend that every sensor goes through.

use super::{Hit, Options, Search, Sink, Tally, View};
use crate::contact::{Cuboid, Round};
use crate::geometry::MAX_COORDINATE;
use crate::sensor::{CuboidSensor, NearSensor, Sensor};
use crate::{Aabb, Capsule, OrientedBox, Sphere};
use hitscan_kernels::{Backend, Job, Vec3};

struct Sense<'a, G, S, T> {
    target: &'a G,
    sensor: &'a S,
    options: &'a Options<'a, T>,
    sink: &'a mut dyn Sink,
}

impl<G: Search, S: Sensor, T: Tally> Job for Sense<'_, G, S, T> {
    type Output = ();

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) {
        self.target.sense(backend, self.sensor, self.options, self.sink);
    }
}

/// Sensors, each with the sink for its hits.
pub type Batch<'a, 's, S> = &'a mut dyn Iterator<Item = (S, &'s mut dyn Sink)>;

pub(super) struct SenseBatch<'a, 's, G, S, T> {
    pub(super) target: &'a G,
    pub(super) batch: Batch<'a, 's, S>,
    pub(super) options: &'a Options<'a, T>,
}

impl<G: Search, S: Sensor, T: Tally> Job for SenseBatch<'_, '_, G, S, T> {
    type Output = ();

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) {
        self.target.sense_batch(backend, self.batch, self.options);
    }
}

/// From within one search, runs [`Search::sense_batch`] without inlining it.
#[inline(always)]
pub(crate) fn sense_batch_on<B: Backend, S: Sensor, T: Tally>(
    backend: B,
    target: &impl Search,
    batch: Batch<'_, '_, S>,
    options: &Options<'_, T>,
) {
    backend.call(SenseBatch { target, batch, options });
}

/// A batch, one sensor at a time, with the same code as a single query.
#[inline(always)]
pub(super) fn sense_in_turn<B: Backend, S: Sensor, T: Tally>(
    backend: B,
    target: &impl Search,
    batch: Batch<'_, '_, S>,
    options: &Options<'_, T>,
) {
    for (sensor, sink) in batch {
        backend.call(Sense { target, sensor: &sensor, options, sink });
    }
}

#[inline(always)]
pub(super) fn sense(view: &impl View, sensor: &impl Sensor, sink: &mut dyn Sink) {
    Sense { target: view.target(), sensor, options: &view.options(), sink }
        .dispatch(view.backend());
}

/// Offers `sink` everything that is no farther from `point` than `within`.
#[inline]
pub(super) fn near(view: &impl View, point: [f32; 3], within: f32, sink: &mut dyn Sink) {
    if let Some(sensor) = &NearSensor::new(Round::from(Sphere::new(point, 0.0)), within) {
        sense(view, sensor, sink);
    }
}

/// A shape that can be tested for overlaps: [`Sphere`], [`Capsule`], [`Aabb`] or [`OrientedBox`].
///
/// It touches nothing if it holds a NaN, a negative size or a length beyond 2⁶², except that an
/// [`Aabb`] may be infinite.
pub trait Region: Copy + sealed::Region {}

pub(super) mod sealed {
    use super::{Sink, View};

    pub trait Region {
        /// Offers `sink` everything that it touches.
        fn search(self, view: &impl View, sink: &mut dyn Sink);
    }
}

macro_rules! region {
    ($type:ty, |$shape:ident| $sensor:expr) => {
        impl Region for $type {}

        impl sealed::Region for $type {
            #[inline]
            fn search(self, view: &impl View, sink: &mut dyn Sink) {
                let $shape = self;
                if let Some(sensor) = &$sensor {
                    sense(view, sensor, sink);
                }
            }
        }
    };
}
region!(Sphere, |sphere| NearSensor::new(Round::from(sphere), 0.0));
region!(Capsule, |capsule| NearSensor::new(Round::from(capsule), 0.0));
region!(OrientedBox, |cuboid| CuboidSensor::new(cuboid.into()));

impl Region for Aabb {}

impl sealed::Region for Aabb {
    #[inline]
    fn search(self, view: &impl View, sink: &mut dyn Sink) {
        // A box is held as a centre and a size, so a side that is very far off would blur the other.
        let everything = view.target().extent();
        let everything = everything.grown(4096.0 * everything.largest_magnitude());
        let (mut low, mut high) = (self.min, self.max);
        let is_endless = !everything.is_empty() && everything.largest_magnitude() >= f32::MAX;
        let everything = if is_endless { stand_in(view.target(), self) } else { everything };
        for axis in 0..3 {
            const FARTHEST: f32 = (1u64 << 62) as f32;
            let (least, most) =
                (everything.min[axis].max(-FARTHEST), everything.max[axis].min(FARTHEST));
            low[axis] = if low[axis] < least { least } else { low[axis] };
            high[axis] = if high[axis] > most { most } else { high[axis] };
        }
        if let Some(sensor) =
            &CuboidSensor::new(Cuboid::between(Vec3::from(low).widen(), Vec3::from(high).widen()))
        {
            sense(view, sensor, sink);
        }
    }
}

/// What stands for all of `target`, which has no end: far more than the coordinates that place it,
/// and than those of `query` that are in range.
#[cold]
fn stand_in(target: &impl Search, query: Aabb) -> Aabb {
    let sides = query.min.into_iter().chain(query.max).map(f32::abs);
    let reach = sides.filter(|&side| side <= MAX_COORDINATE).fold(target.cover().reach(), f32::max);
    Aabb::new([0.0; 3], [0.0; 3]).grown(4096.0 * reach)
}

/// The deepest contact, with ties broken as usual.
#[derive(Default)]
pub(super) struct Deepest(pub(super) Option<Hit>);

impl Sink for Deepest {
    fn limit(&self) -> f32 {
        f32::INFINITY
    }

    fn take(&mut self, hit: &Hit) {
        let is_deeper = |best: &Hit| best.depth.total_cmp(&hit.depth).then(hit.order(best)).is_lt();
        if self.0.as_ref().is_none_or(is_deeper) {
            self.0 = Some(*hit);
        }
    }
}

//! Swept spheres and capsules, and the skip option.

use super::proximity::{SenseBatch, sense};
use super::{BatchError, Hit, Sink, View};
use crate::contact::Round;
use crate::sensor::SweepSensor;
use crate::{Capsule, Ray, Sphere};
use core::marker::PhantomData;
use hitscan_kernels::{Job, Real, Vec3};

/// A [`Sphere`] or a [`Capsule`] whose centre follows a path.
///
/// A start in contact is a hit at the path's first `t`, with a `depth` and, as its `normal`, the way
/// out. A path with no direction is an overlap test. A sweep hits nothing if it holds a NaN, a
/// negative radius or a length beyond 2⁶².
///
/// # Sliding along a surface
/// A path that is [`leaving_surface`](Ray::leaving_surface) skips what it merely grazes. Take the
/// greatest depth among the starting contacts that the motion leaves or slides along, or zero if
/// there are none. A primitive that never gets deeper than that during the move, up to rounding, is
/// skipped, and every other blocks where it is first touched. So a sphere resting on a floor, or sunk
/// in it, does not catch on the floor's inner edges, and still stops at a wall. Whatever its centre
/// would pass through always blocks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sweep<S> {
    path: Ray,
    half_axis: [f32; 3],
    radius: f32,
    shape: PhantomData<S>,
}

impl Sweep<Sphere> {
    /// A sphere of this radius.
    #[inline]
    pub fn sphere(path: Ray, radius: f32) -> Self {
        Sweep { path, half_axis: [0.0; 3], radius, shape: PhantomData }
    }
}

impl Sweep<Capsule> {
    /// A capsule whose axis reaches `half_axis` each way from its centre.
    #[inline]
    pub fn capsule(path: Ray, half_axis: impl Into<[f32; 3]>, radius: f32) -> Self {
        Sweep { path, half_axis: half_axis.into(), radius, shape: PhantomData }
    }
}

impl<S> Sweep<S> {
    /// The path of the centre.
    #[inline]
    pub fn path(&self) -> Ray {
        self.path
    }

    /// `None` if it can hit nothing.
    #[cfg_attr(not(microcontroller), inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn sensor<const CAPSULE: bool>(&self) -> Option<SweepSensor<CAPSULE>> {
        let Ray { origin, direction, t_min, t_max, .. } = self.path;
        let widen = |vector: [f32; 3]| Vec3::from(vector).widen();
        let shape = Round {
            center: widen(origin),
            half_axis: widen(self.half_axis),
            radius: self.radius.into(),
        };
        SweepSensor::new(shape, widen(direction), [t_min, t_max])
    }

    #[inline(always)]
    fn apply_skip<const CAPSULE: bool>(&self, view: &impl View, sensor: &mut SweepSensor<CAPSULE>) {
        if self.path.leaving.is_some() {
            sensor.allow(|start| depth_left(view, start).into());
        }
    }

    #[inline]
    fn search<const CAPSULE: bool>(&self, view: &impl View, sink: &mut dyn Sink) {
        if let Some(sensor) = &mut self.sensor::<CAPSULE>() {
            self.apply_skip(view, sensor);
            sense(view, sensor, sink);
        }
    }

    #[inline]
    fn search_batch<const CAPSULE: bool>(
        sweeps: &[Self],
        view: &impl View,
        sinks: &mut [impl Sink + Default],
    ) {
        let batch = &mut sweeps.iter().zip(sinks).filter_map(|(sweep, sink)| {
            *sink = Default::default();
            let mut sensor = sweep.sensor::<CAPSULE>()?;
            sweep.apply_skip(view, &mut sensor);
            Some((sensor, sink as &mut dyn Sink))
        });
        SenseBatch { target: view.target(), batch, options: &view.options() }
            .dispatch(view.backend());
    }
}

/// The greatest depth among the starting contacts that a sweep leaves or slides along.
#[cfg_attr(not(microcontroller), inline(never))]
#[cfg_attr(microcontroller, inline(always))]
fn depth_left<const CAPSULE: bool>(view: &impl View, start: &SweepSensor<CAPSULE>) -> f32 {
    let mut deepest = 0.0;
    let note = |hit: &Hit| {
        if start.leaves(Vec3::from(hit.normal).widen()) {
            deepest = hit.depth.larger(deepest);
        }
    };
    sense(view, start, &mut super::sink::Each::new(note));
    deepest
}

/// A shape that can be swept: [`Sphere`] or [`Capsule`].
pub trait Swept: Copy + Send + Sync + sealed::Swept {}

impl Swept for Sphere {}
impl Swept for Capsule {}

pub(super) mod sealed {
    use super::{Capsule, Sink, Sphere, Sweep, View};

    pub trait Swept: Sized {
        /// Offers `sink` the hits of `sweep`.
        fn search(sweep: &Sweep<Self>, view: &impl View, sink: &mut dyn Sink);

        /// Resets each sink, and offers it the hits of its sweep.
        fn search_batch(
            sweeps: &[Sweep<Self>],
            view: &impl View,
            sinks: &mut [impl Sink + Default],
        );
    }

    macro_rules! swept {
        ($shape:ty, $is_capsule:literal) => {
            impl Swept for $shape {
                #[inline]
                fn search(sweep: &Sweep<Self>, view: &impl View, sink: &mut dyn Sink) {
                    sweep.search::<$is_capsule>(view, sink);
                }

                #[inline]
                fn search_batch(
                    sweeps: &[Sweep<Self>],
                    view: &impl View,
                    sinks: &mut [impl Sink + Default],
                ) {
                    Sweep::search_batch::<$is_capsule>(sweeps, view, sinks);
                }
            }
        };
    }
    swept!(Sphere, false);
    swept!(Capsule, true);
}

#[inline]
pub(super) fn sweep_batch<S: Swept, K: Sink + Default>(
    view: &impl View,
    sweeps: &[Sweep<S>],
    sinks: &mut [K],
) -> Result<(), BatchError> {
    BatchError::check(sweeps, sinks)?;
    S::search_batch(sweeps, view, sinks);
    Ok(())
}

//! Swept spheres and capsules.

use super::collector::{Callback, Collector};
use super::hit::Hit;
use super::shape::cast::{CapsuleCast, ShapeCast, SphereCast};
use super::target::{Batch, Target, enter_in_turn};
use super::view::{Search, View};
use crate::contact::Round;
use crate::geometry::{Capsule, Ray, Sphere};
use core::marker::PhantomData;
use hitscan_kernels::{Real, Vec3};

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
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn to_cast<const CAPSULE: bool>(&self) -> Option<ShapeCast<CAPSULE>> {
        let Ray { origin, direction, t_min, t_max, .. } = self.path;
        let widen = |vector: [f32; 3]| Vec3::from(vector).widen();
        let shape = Round {
            center: widen(origin),
            half_axis: widen(self.half_axis),
            radius: self.radius.into(),
        };
        ShapeCast::new(shape, widen(direction), [t_min, t_max])
    }

    /// If the path is leaving a surface, tells `cast` how deep a contact it may skip.
    #[cfg_attr(optimized, inline(always))]
    fn apply_skip<const CAPSULE: bool>(
        &self,
        view: &dyn Search<ShapeCast<CAPSULE>>,
        cast: &mut ShapeCast<CAPSULE>,
    ) {
        if self.path.leaving.is_some() {
            cast.allow(|start| depth_left(view, start).into());
        }
    }

    /// Offers `collector` its hits.
    #[cfg_attr(optimized, inline(always))]
    fn cast<const CAPSULE: bool>(
        &self,
        view: &dyn Search<ShapeCast<CAPSULE>>,
        collector: &mut dyn Collector,
    ) {
        if let Some(cast) = &mut self.to_cast() {
            self.apply_skip(view, cast);
            view.search(cast, collector);
        }
    }

    /// Gives `run` each sweep that can hit anything, with its collector.
    #[cfg_attr(optimized, inline(always))]
    fn cast_all<const CAPSULE: bool>(
        sweeps: &[Self],
        view: &dyn Search<ShapeCast<CAPSULE>>,
        collectors: Collectors,
        run: &dyn Fn(Batch<ShapeCast<CAPSULE>>),
    ) {
        run(&mut sweeps.iter().zip(collectors).filter_map(|(sweep, collector)| {
            let mut cast = sweep.to_cast()?;
            sweep.apply_skip(view, &mut cast);
            Some((cast, collector))
        }));
    }
}

/// The greatest depth among the starting contacts that a sweep leaves or slides along.
#[cfg_attr(not(microcontroller), inline(never))]
#[cfg_attr(microcontroller, inline(always))]
fn depth_left<const CAPSULE: bool>(
    view: &dyn Search<ShapeCast<CAPSULE>>,
    start: &ShapeCast<CAPSULE>,
) -> f32 {
    let mut deepest = 0.0;
    let note = |hit: &Hit| {
        if start.leaves(Vec3::from(hit.normal).widen()) {
            deepest = hit.depth.larger(deepest);
        }
    };
    view.search(start, &mut Callback::new(note));
    deepest
}

/// A shape that can be swept: [`Sphere`] or [`Capsule`].
pub trait Swept: Copy + Send + Sync + SweepEntry {}

/// A collector for each sweep of a batch.
pub type Collectors<'a, 'c> = &'a mut dyn Iterator<Item = &'c mut dyn Collector>;

/// The workings of [`Swept`].
pub trait SweepEntry: Sized {
    /// Offers `collector` the hits of `sweep`.
    fn cast(sweep: &Sweep<Self>, view: &impl View, collector: &mut dyn Collector);

    /// Offers each collector the hits of its sweep.
    fn cast_all(sweeps: &[Sweep<Self>], view: &impl View, collectors: Collectors);
}

/// The free functions are not generic, which keeps them out of the caller's crate.
macro_rules! swept {
    ($shape:ty, $cast:ty, $single:ident, $batch:ident) => {
        #[cfg_attr(microcontroller, inline(always))]
        pub(crate) fn $single(
            sweep: &Sweep<$shape>,
            view: &dyn Search<$cast>,
            collector: &mut dyn Collector,
        ) {
            sweep.cast(view, collector);
        }

        impl Swept for $shape {}

        impl SweepEntry for $shape {
            #[inline]
            fn cast(sweep: &Sweep<Self>, view: &impl View, collector: &mut dyn Collector) {
                $single(sweep, view, collector);
            }

            #[inline]
            fn cast_all(sweeps: &[Sweep<Self>], view: &impl View, collectors: Collectors) {
                fn cast_all(
                    sweeps: &[Sweep<$shape>],
                    view: &dyn Search<$cast>,
                    collectors: Collectors,
                    run: &dyn Fn(Batch<$cast>),
                ) {
                    Sweep::cast_all(sweeps, view, collectors, run);
                }
                let (target, options) = (view.target(), &view.options());
                cast_all(sweeps, view, collectors, &|batch| match options.is_plain() {
                    true => target.$batch(batch, options),
                    false => enter_in_turn(target, batch, options),
                });
            }
        }
    };
}
swept!(Sphere, SphereCast, cast_sphere, cast_spheres);
swept!(Capsule, CapsuleCast, cast_capsule, cast_capsules);

//! Swept shapes.

use super::collector::{Callback, Collector};
use super::hit::Hit;
use super::shape::cast::{CapsuleCast, ShapeCast, SphereCast};
use super::shape::convex_cast::ConvexCast;
use super::shape::travel::Cast;
use super::target::{Batch, Target, enter_in_turn};
use super::view::{Search, View};
use crate::contact::{Cuboid, Polytope, Round};
use crate::geometry::{Capsule, OrientedBox, Ray, Sphere};
use crate::hull::{HullRef, OrientedHull};
use hitscan_kernels::{Real, Vec3};

/// A sphere, capsule, box or hull that follows a path. It does not turn on the way.
///
/// A start in contact is a hit at the path's first `t`, with a `depth` and, as its `normal`, the way
/// out. A path with no direction is an overlap test. A sweep hits nothing if it holds a NaN, a
/// negative size, a zero quaternion or a length beyond 2⁶².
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
    /// The shape, relative to a point on the path.
    shape: S,
}

impl Sweep<Sphere> {
    /// A sphere of this radius, whose centre follows the path.
    #[inline]
    pub fn sphere(path: Ray, radius: f32) -> Self {
        Sweep { path, shape: Sphere::new([0.0; 3], radius) }
    }

    #[cfg_attr(optimized, inline(always))]
    fn prepared(&self) -> Option<SphereCast> {
        round_cast(&self.path, [0.0; 3], self.shape.radius)
    }
}

impl Sweep<Capsule> {
    /// A capsule whose axis reaches `half_axis` each way from its centre.
    #[inline]
    pub fn capsule(path: Ray, half_axis: impl Into<[f32; 3]>, radius: f32) -> Self {
        let half_axis = half_axis.into();
        Sweep { path, shape: Capsule::new((-Vec3::from(half_axis)).to_array(), half_axis, radius) }
    }

    #[cfg_attr(optimized, inline(always))]
    fn prepared(&self) -> Option<CapsuleCast> {
        round_cast(&self.path, self.shape.b, self.shape.radius)
    }
}

impl Sweep<OrientedBox> {
    /// A box that reaches `half_size` each way from its centre, turned by the quaternion
    /// `[x, y, z, w]`.
    #[inline]
    pub fn oriented_box(
        path: Ray,
        half_size: impl Into<[f32; 3]>,
        rotation: impl Into<[f32; 4]>,
    ) -> Self {
        Sweep { path, shape: OrientedBox::new([0.0; 3], half_size).with_rotation(rotation) }
    }

    fn prepared(&self) -> Option<ConvexCast<'static>> {
        let cuboid = Cuboid::from(OrientedBox { center: self.path.origin, ..self.shape });
        convex_cast(&self.path, &cuboid.into())
    }
}

impl<'a> Sweep<OrientedHull<'a>> {
    /// A hull whose own origin follows the path, turned about that by the quaternion `[x, y, z, w]`.
    #[inline]
    pub fn hull(path: Ray, hull: impl Into<HullRef<'a>>, rotation: impl Into<[f32; 4]>) -> Self {
        Sweep { path, shape: OrientedHull::new(hull, [0.0; 3]).with_rotation(rotation) }
    }

    fn prepared(&self) -> Option<ConvexCast<'a>> {
        convex_cast(&self.path, &OrientedHull { origin: self.path.origin, ..self.shape }.into())
    }
}

impl<S> Sweep<S> {
    /// The path of the centre, or of a hull's origin.
    #[inline]
    pub fn path(&self) -> Ray {
        self.path
    }
}

/// `None` if it can hit nothing.
#[cfg_attr(for_speed, inline(always))]
#[cfg_attr(microcontroller, inline(never))]
fn round_cast<const CAPSULE: bool>(
    path: &Ray,
    half_axis: [f32; 3],
    radius: f32,
) -> Option<ShapeCast<CAPSULE>> {
    let (center, half_axis) = (Vec3::widened(&path.origin), Vec3::widened(&half_axis));
    let shape = Round { center, half_axis, radius: radius.into() };
    ShapeCast::new(shape, Vec3::widened(&path.direction), [path.t_min, path.t_max])
}

/// Likewise, for a shape that is at the origin of `path`.
#[inline]
fn convex_cast<'a>(path: &Ray, shape: &Polytope<'a>) -> Option<ConvexCast<'a>> {
    ConvexCast::new(shape, Vec3::from(path.direction).widen(), [path.t_min, path.t_max])
}

/// If `path` is leaving a surface, tells `cast` how deep a contact it may skip.
#[cfg_attr(optimized, inline(always))]
fn apply_skip<C: Cast>(path: &Ray, view: &dyn Search<C>, cast: &mut C) {
    if path.leaving.is_some() {
        cast.allow(|start| depth_left(view, start).into());
    }
}

/// The greatest depth among the starting contacts that a sweep leaves or slides along.
#[cfg_attr(not(microcontroller), inline(never))]
#[cfg_attr(microcontroller, inline(always))]
fn depth_left<C: Cast>(view: &dyn Search<C>, start: &C) -> f32 {
    let mut deepest = 0.0;
    let note = |hit: &Hit| deepest = start.depth_left(hit).larger(deepest);
    view.search(start, &mut Callback::new(note));
    deepest
}

/// A shape that can be swept: [`Sphere`], [`Capsule`], [`OrientedBox`] or [`OrientedHull`].
pub trait Swept: Copy + Send + Sync + SweepEntry {}

/// A collector for each sweep of a batch.
pub type Collectors<'a, 'c> = &'a mut dyn Iterator<Item = &'c mut dyn Collector>;

/// The sealed methods of [`Swept`].
pub trait SweepEntry: Sized {
    /// Offers `collector` the hits of `sweep`.
    fn cast(sweep: &Sweep<Self>, view: &impl View, collector: &mut dyn Collector);

    /// Offers each collector the hits of its sweep.
    fn cast_all(sweeps: &[Sweep<Self>], view: &impl View, collectors: Collectors);
}

/// The free functions are not generic, which keeps them out of the caller's crate.
macro_rules! swept {
    ($shape:ty, $cast:ty, $single:ident, $batch:expr $(, $life:lifetime)?) => {
        #[cfg_attr(microcontroller, inline(always))]
        fn $single$(<$life>)?(
            sweep: &Sweep<$shape>,
            view: &dyn Search<$cast>,
            collector: &mut dyn Collector,
        ) {
            if let Some(cast) = &mut sweep.prepared() {
                apply_skip(&sweep.path, view, cast);
                view.search(cast, collector);
            }
        }

        impl$(<$life>)? Swept for $shape {}

        impl$(<$life>)? SweepEntry for $shape {
            #[inline]
            fn cast(sweep: &Sweep<Self>, view: &impl View, collector: &mut dyn Collector) {
                $single(sweep, view, collector);
            }

            #[inline]
            fn cast_all(sweeps: &[Sweep<Self>], view: &impl View, collectors: Collectors) {
                /// Gives `run` each sweep that can hit anything, with its collector.
                fn cast_all$(<$life>)?(
                    sweeps: &[Sweep<$shape>],
                    view: &dyn Search<$cast>,
                    collectors: Collectors,
                    run: &dyn Fn(Batch<$cast>),
                ) {
                    run(&mut sweeps.iter().zip(collectors).filter_map(|(sweep, collector)| {
                        let mut cast = sweep.prepared()?;
                        apply_skip(&sweep.path, view, &mut cast);
                        Some((cast, collector))
                    }));
                }
                let (target, options) = (view.target(), &view.options());
                cast_all(sweeps, view, collectors, &|batch| match options.is_plain() {
                    true => $batch(target, batch, options),
                    false => enter_in_turn(target, batch, options),
                });
            }
        }
    };
}
swept!(Sphere, SphereCast, cast_sphere, Target::cast_spheres);
swept!(Capsule, CapsuleCast, cast_capsule, Target::cast_capsules);
swept!(OrientedBox, ConvexCast<'static>, cast_box, enter_in_turn);
swept!(OrientedHull<'a>, ConvexCast<'a>, cast_hull, enter_in_turn, 'a);

//! Overlaps and distances.

use super::bounds::InstanceBounds;
use super::collector::Collector;
use super::hit::Hit;
use super::shape::convex_distance::ConvexDistance;
use super::shape::distance::{CapsuleDistance, DistanceQuery, SphereDistance};
use super::shape::overlap::BoxOverlap;
use super::shape::query::LARGEST;
use super::target::{Batch, Target, enter_in_turn};
use super::view::{Search, View};
use crate::contact::{Cuboid, Polytope, Round};
use crate::geometry::{Aabb, Capsule, MAX_COORDINATE, OrientedBox, Sphere};
use crate::hull::OrientedHull;

/// A shape that can be tested for overlaps: [`Sphere`], [`Capsule`], [`Aabb`], [`OrientedBox`] or
/// [`OrientedHull`].
///
/// It touches nothing if it holds a NaN, a negative size or a length beyond 2⁶², except that an
/// [`Aabb`] may be infinite.
pub trait Region: Copy + OverlapEntry {}

/// The sealed methods of [`Region`].
pub trait OverlapEntry {
    /// Offers `collector` everything that `region` touches.
    fn search_region(region: Self, view: &impl View, collector: &mut dyn Collector);
}

macro_rules! region {
    ($type:ty, |$shape:ident, $view:ident, $collector:ident| $overlap:expr) => {
        impl Region for $type {}

        impl OverlapEntry for $type {
            #[inline]
            fn search_region($shape: Self, $view: &impl View, $collector: &mut dyn Collector) {
                $overlap;
            }
        }
    };
}
region!(Sphere, |sphere, view, collector| near_sphere(view, sphere, 0.0, collector));
region!(Capsule, |capsule, view, collector| near_capsule(view, capsule, 0.0, collector));
region!(OrientedBox, |shape, view, collector| overlap_box(view, shape, collector));
region!(OrientedHull<'_>, |hull, view, collector| hull.search_near(view, 0.0, collector));
region!(Aabb, |aabb, view, collector| {
    let target = view.target();
    overlap_aabb(view, aabb, target.extent(), &|| target.instance_bounds(), collector)
});

/// A shape that has distances and manifolds: any [`Region`] that is finite.
pub trait ConvexShape: Region + ConvexEntry {}

/// The sealed methods of [`ConvexShape`].
pub trait ConvexEntry {
    /// The shape in the precision of the exact tests.
    fn to_polytope(&self) -> Polytope<'_>;

    /// Offers `collector` everything that is no farther away than `within`.
    #[inline]
    fn search_near(&self, view: &impl View, within: f32, collector: &mut dyn Collector) {
        near_polytope(view, &self.to_polytope(), within, collector);
    }
}

macro_rules! convex_shape {
    ($type:ty, |$shape:ident| $polytope:expr $(, $near:ident)?) => {
        impl ConvexShape for $type {}

        impl ConvexEntry for $type {
            fn to_polytope(&self) -> Polytope<'_> {
                let $shape = *self;
                $polytope.into()
            }

            $(#[inline]
            fn search_near(&self, view: &impl View, within: f32, collector: &mut dyn Collector) {
                $near(view, *self, within, collector);
            })?
        }
    };
}
convex_shape!(Sphere, |sphere| Round::from(sphere), near_sphere);
convex_shape!(Capsule, |capsule| Round::from(capsule), near_capsule);
convex_shape!(OrientedBox, |shape| Cuboid::from(shape));
convex_shape!(OrientedHull<'_>, |hull| hull);
convex_shape!(Aabb, |aabb| Cuboid::from(aabb));

fn near_polytope<'a>(
    view: &dyn Search<ConvexDistance<'a>>,
    shape: &Polytope<'a>,
    within: f32,
    collector: &mut dyn Collector,
) {
    if let Some(query) = &ConvexDistance::new(shape, within) {
        view.search(query, collector);
    }
}

/// Offers `collector` everything that is no farther from `sphere` than `within`.
pub(crate) fn near_sphere(
    view: &dyn Search<SphereDistance>,
    sphere: Sphere,
    within: f32,
    collector: &mut dyn Collector,
) {
    if let Some(query) = &DistanceQuery::new(Round::from(sphere), within) {
        view.search(query, collector);
    }
}

/// Overwrites a hit with what is closest to each point, and no farther than `within`.
#[inline]
pub(crate) fn near_points(
    view: &impl View,
    points: &[[f32; 3]],
    within: f32,
    hits: &mut [Option<Hit>],
) {
    /// Gives `run` each query that can find anything, with its collector.
    fn prepare(
        points: &[[f32; 3]],
        within: f32,
        hits: &mut [Option<Hit>],
        run: &dyn Fn(Batch<SphereDistance>),
    ) {
        run(&mut points.iter().zip(hits).filter_map(|(&point, hit)| {
            *hit = None;
            let query = DistanceQuery::new(Round::from(Sphere::new(point, 0.0)), within)?;
            Some((query, hit as &mut dyn Collector))
        }));
    }
    let (target, options) = (view.target(), &view.options());
    prepare(points, within, hits, &|batch| match options.is_plain() {
        true => target.near_spheres(batch, options),
        false => enter_in_turn(target, batch, options),
    });
}

fn near_capsule(
    view: &dyn Search<CapsuleDistance>,
    capsule: Capsule,
    within: f32,
    collector: &mut dyn Collector,
) {
    if let Some(query) = &DistanceQuery::new(Round::from(capsule), within) {
        view.search(query, collector);
    }
}

fn overlap_box(view: &dyn Search<BoxOverlap>, shape: OrientedBox, collector: &mut dyn Collector) {
    if let Some(query) = &BoxOverlap::new(shape.into()) {
        view.search(query, collector);
    }
}

/// A box is tested as a centre and a size, so a very distant side would cost the opposite one its
/// precision. This first clamps the box to well beyond the geometry's `extent`.
fn overlap_aabb(
    view: &dyn Search<BoxOverlap>,
    aabb: Aabb,
    extent: Aabb,
    bounds: &dyn Fn() -> InstanceBounds,
    collector: &mut dyn Collector,
) {
    const WELL_BEYOND: f32 = 4096.0;
    const FARTHEST: f32 = LARGEST as f32;
    let mut room = extent.grown(WELL_BEYOND * extent.largest_magnitude());
    if !room.is_empty() && room.largest_magnitude() >= f32::MAX {
        // The geometry is unbounded. Go by the coordinates that define it, and the box's finite ones.
        let sides = aabb.min.into_iter().chain(aabb.max).map(f32::abs);
        let reach = sides.filter(|&side| side <= MAX_COORDINATE).fold(bounds().reach(), f32::max);
        room = Aabb::new([0.0; 3], [0.0; 3]).grown(WELL_BEYOND * reach);
    }
    let (mut low, mut high) = (aabb.min, aabb.max);
    for axis in 0..3 {
        let (least, most) = (room.min[axis].max(-FARTHEST), room.max[axis].min(FARTHEST));
        low[axis] = if low[axis] < least { least } else { low[axis] };
        high[axis] = if high[axis] > most { most } else { high[axis] };
    }
    let cuboid = Cuboid::from(Aabb { min: low, max: high });
    if let Some(query) = &BoxOverlap::new(cuboid) {
        view.search(query, collector);
    }
}

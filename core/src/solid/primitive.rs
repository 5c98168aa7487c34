//! One solid as a collider, with no tree and no storage.

use super::error::Flaw;
use super::form::{Form, Solid};
use super::ray::RayTest;
use super::record::SolidSource;
use super::shape::ExactShape;
use super::traverse::SolidTest;
use crate::contact::Convex;
use crate::geometry::{Aabb, Ray};
use crate::search::{
    Collector, ColliderKind, Entry, Hit, InstanceBounds, Options, PieceQuery, ShapeQuery, Target,
    Winding, for_each_query,
};
use crate::tree::Stats;
use hitscan_kernels::{Real, Vec3, padding};

/// One sphere, capsule, box, hull or other [`Solid`] by itself. It answers as a set that held only that
/// would, and is what a scene holds for a character, a crate or a trigger.
///
/// ```
/// use hitscan_core::{Collider, Primitive, Ray, Sphere};
///
/// let ball = Primitive::new(Sphere::new([0.0; 3], 1.0))?;
/// assert_eq!(ball.cast_ray(Ray::new([0.0, 0.0, 5.0], [0.0, 0.0, -1.0])).map(|hit| hit.t), Some(4.0));
/// # Ok::<(), hitscan_core::solid::Flaw>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Primitive<'a> {
    solid: Solid<'a>,
    own: InstanceBounds,
}

impl<'a> Primitive<'a> {
    /// From a solid, or a shape that converts into one.
    ///
    /// # Errors
    /// If a set would refuse it.
    #[inline]
    pub fn new(solid: impl Into<Solid<'a>>) -> Result<Self, Flaw> {
        let solid = solid.into();
        solid.form.checked_bounds().map(|bounds| Self::within(solid, bounds))
    }

    /// `bounds` is `None` for an unbounded solid, such as a plane.
    fn within(solid: Solid<'a>, bounds: Option<Aabb>) -> Self {
        let own = match bounds {
            Some(bounds) => InstanceBounds::new(bounds, ColliderKind::Rigid),
            None => InstanceBounds::unbounded(
                ExactShape::from(solid.form).magnitude() as f32,
                ColliderKind::Rigid,
            ),
        };
        Self { solid, own }
    }

    /// Whether a ray's line misses its bounds by more than any rounding: the early out that a set gets
    /// from its tree.
    #[cfg_attr(for_speed, inline(always))]
    fn is_passed_by(&self, ray: &Ray) -> bool {
        let [low, high, origin, direction] =
            [self.own.bounds.min, self.own.bounds.max, ray.origin, ray.direction]
                .map(|vector| Vec3::from(vector).widen());
        let magnitude = (low.abs().larger(high.abs()) + origin.abs()).largest_magnitude();
        // Lengths are doubled.
        let (size, along) = (high - low + Vec3::splat(4.0 * padding(magnitude)), direction.abs());
        let gap = (low + high - origin * 2.0).cross(direction).abs();
        (gap.x > size.y * along.z + size.z * along.y)
            | (gap.y > size.z * along.x + size.x * along.z)
            | (gap.z > size.x * along.y + size.y * along.x)
    }

    /// What it was made from.
    #[inline]
    pub fn solid(&self) -> Solid<'a> {
        self.solid
    }

    /// Offers `collector` the hit of a query whose greatest `t` is `limit`.
    #[cfg_attr(optimized, inline(always))]
    fn offer(
        &self,
        test: impl SolidTest,
        limit: f32,
        options: &Options,
        collector: &mut dyn Collector,
    ) {
        let limit = limit.smaller(collector.limit());
        if limit < 0.0 || self.solid.mask & options.mask == 0 {
            return;
        }
        Stats(options.counters).primitives(1);
        if let Some(hit) = test.hit(self, limit)
            && (hit.front_face || !options.cull_back_faces)
        {
            options.offer(collector, || hit);
            test.offered(self);
        }
    }
}

#[cfg(feature = "hull-solids")]
impl<'a> From<crate::hull::HullRef<'a>> for Primitive<'a> {
    /// The hull in its own frame.
    #[inline]
    fn from(hull: crate::hull::HullRef<'a>) -> Self {
        let solid = Solid::from(crate::hull::OrientedHull::new(hull, [0.0; 3]));
        Self::within(solid, solid.form.checked_bounds().ok().flatten())
    }
}

impl SolidSource for Primitive<'_> {
    #[cfg_attr(optimized, inline(always))]
    fn shape(&self) -> Option<Form<'_>> {
        Some(self.solid.form)
    }

    #[cfg_attr(optimized, inline(always))]
    fn identify(&self, hit: Hit) -> Hit {
        let Solid { form, id, part, .. } = self.solid;
        let hollow = matches!(form, Form::InverseSphere(_));
        Hit { primitive: id.unwrap_or(0), part, solid: 1, hollow, ..hit }
    }
}

/// A query of one solid. Unlike an [`Entry`], it may be generic and still be compiled here.
pub(super) trait PrimitiveQuery {
    fn search(&self, solid: &Primitive, options: &Options, collector: &mut dyn Collector);
}

impl PrimitiveQuery for Ray {
    fn search(&self, solid: &Primitive, options: &Options, collector: &mut dyn Collector) {
        if !solid.is_passed_by(self) && self.is_castable() {
            let test = RayTest { ray: self, origin_errors: options.origin_errors };
            solid.offer(test, self.t_max.smaller(f32::MAX), options, collector);
        }
    }
}

impl<S: ShapeQuery> PrimitiveQuery for S {
    fn search(&self, solid: &Primitive, options: &Options, collector: &mut dyn Collector) {
        solid.offer(self, self.limit(), options, collector);
    }
}

impl PrimitiveQuery for PieceQuery<'_> {
    fn search(&self, solid: &Primitive, options: &Options, collector: &mut dyn Collector) {
        if solid.solid.mask & options.mask != 0 {
            self.show_solid(
                ExactShape::from(solid.solid.form).into(),
                &|hit| solid.identify(hit),
                options,
                collector,
            );
        }
    }
}

impl PrimitiveQuery for Winding {
    fn search(&self, _: &Primitive, _: &Options, _: &mut dyn Collector) {}
}

for_each_query! { Q =>
    impl<'q> Entry<Q<'q>> for Primitive<'_> {
        fn general(&self, query: &Q<'q>, options: &Options, collector: &mut dyn Collector) {
            PrimitiveQuery::search(query, self, options, collector);
        }
    }
}

impl Target for Primitive<'_> {
    fn extent(&self) -> Aabb {
        match self.own.is_unbounded() {
            true => Aabb::new([f32::NEG_INFINITY; 3], [f32::INFINITY; 3]),
            false => self.own.bounds,
        }
    }

    #[inline]
    fn instance_bounds(&self) -> InstanceBounds {
        self.own
    }
}

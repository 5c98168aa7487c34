//! One solid as a collider, with no tree and no storage.

use super::body::Body;
use super::error::Flaw;
use super::form::{Form, Solid};
use super::ray::RayTest;
use super::record::Named;
use super::traverse::SolidTest;
use crate::contact::Convex;
use crate::geometry::{Aabb, Ray};
use crate::search::{
    Collector, ColliderKind, Entry, Hit, InstanceBounds, Options, PieceQuery, ShapeQuery, Target,
    Winding, for_each_query,
};
use crate::tree::Stats;
use hitscan_kernels::Real;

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
pub struct Primitive<'a>(Solid<'a>);

impl<'a> Primitive<'a> {
    /// From a solid, or a shape that converts into one.
    ///
    /// # Errors
    /// If a set would refuse it.
    #[inline]
    pub fn new(solid: impl Into<Solid<'a>>) -> Result<Self, Flaw> {
        let solid = solid.into();
        solid.form.checked_bounds().map(|_| Self(solid))
    }

    /// What it was made from.
    #[inline]
    pub fn solid(&self) -> Solid<'a> {
        self.0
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
        if limit < 0.0 || self.0.mask & options.mask == 0 {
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
        Self(crate::hull::OrientedHull::new(hull, [0.0; 3]).into())
    }
}

impl Named for Primitive<'_> {
    #[cfg_attr(optimized, inline(always))]
    fn shape(&self) -> Option<Form<'_>> {
        Some(self.0.form)
    }

    #[cfg_attr(optimized, inline(always))]
    fn sign(&self, hit: Hit) -> Hit {
        let Solid { form, id, part, .. } = self.0;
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
        if self.is_castable() {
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
        if solid.0.mask & options.mask != 0 {
            self.show_solid(
                Body::from(solid.0.form).into(),
                &|hit| solid.sign(hit),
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
        let bounds = self.0.form.checked_bounds().ok().flatten();
        bounds.unwrap_or(Aabb::new([f32::NEG_INFINITY; 3], [f32::INFINITY; 3]))
    }

    fn instance_bounds(&self) -> InstanceBounds {
        match InstanceBounds::new(self.extent(), ColliderKind::Rigid) {
            bounds if bounds.is_unbounded() => {
                InstanceBounds::unbounded(Body::from(self.0.form).magnitude() as f32, bounds.kind)
            }
            bounds => bounds,
        }
    }
}

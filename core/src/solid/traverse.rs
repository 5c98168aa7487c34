//! A query on its way through a set: down the list, then the tree of oversized solids, then the main one.
//!
//! The large solids come first because they are the likeliest to be hit, which shortens the rest.

use super::layout::Sections;
use super::ray::RayTest;
use super::record::{Record, SolidSource, StoredSolid};
use super::shape::{ExactShape, shape_hit};
use super::view::SetRef;
use crate::contact::Convex;
use crate::geometry::{Aabb, Ray};
use crate::search::{
    Collector, ColliderKind, Entry, Hit, InstanceBounds, Options, ShapeQuery, Target, Traversal,
    for_each_query, ray_entries, run_general,
};
use crate::tree::{BoxTest, Visitor, walk, walk_batch};
use hitscan_kernels::{Backend, Entered, Job, Node, Real, Slabs};

for_each_query! { Q =>
    impl<'q> Entry<Q<'q>> for SetRef<'_> {
        fn general(&self, query: &Q<'q>, options: &Options, collector: &mut dyn Collector) {
            run_general(self, query, options, collector);
        }
    }
}

crate::search::adds_no_winding!(SetRef<'_>);

impl Target for SetRef<'_> {
    fn extent(&self) -> Aabb {
        match self.header.unbounded {
            0 => self.finite_bounds(),
            _ => Aabb::new([f32::NEG_INFINITY; 3], [f32::INFINITY; 3]),
        }
    }

    fn instance_bounds(&self) -> InstanceBounds {
        let bounds = self.finite_bounds();
        if self.header.unbounded == 0 {
            return InstanceBounds::new(bounds, ColliderKind::Rigid);
        }
        let Sections { records, listed, .. } = self.header.sections(self.lines);
        let forms = listed.iter().filter_map(|&line| StoredSolid::at(records, line)?.form());
        let reaches = forms.map(|form| ExactShape::from(form).magnitude() as f32);
        let reach = if bounds.is_empty() { 0.0 } else { bounds.largest_magnitude() };
        InstanceBounds::unbounded(reaches.fold(reach, f32::max), ColliderKind::Rigid)
    }

    ray_entries!();
}

impl<C: Collector + ?Sized, const GENERAL: bool> Job
    for Traversal<'_, SetRef<'_>, Ray, C, GENERAL>
{
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) {
        let Traversal { target: set, query: ray, options, collector } = self;
        if ray.is_castable() {
            let Sections { trees, records, listed } = set.header.sections(set.lines);
            ray_visitor::<C, GENERAL>(ray, records, options, collector)
                .run(backend, listed, &trees);
        }
    }
}

impl<C: Collector + Default> Job for Traversal<'_, SetRef<'_>, [Ray], [C], false> {
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) {
        let Traversal { target: set, query: rays, options, collector: collectors } = self;
        let Sections { trees: [oversized, main], records, listed } = set.header.sections(set.lines);
        let (mut rays, mut collectors) = (rays.iter(), collectors.iter_mut());
        walk_batch(
            backend,
            main,
            #[cfg_attr(optimized, inline(always))]
            || loop {
                let (ray, collector) = (rays.next()?, collectors.next()?);
                *collector = C::default();
                if ray.is_castable() {
                    let mut visitor = ray_visitor::<C, false>(ray, records, options, collector);
                    visitor.run(backend, listed, &[oversized]);
                    if visitor.limit >= 0.0 {
                        return Some(visitor);
                    }
                }
            },
        );
    }
}

impl<S: ShapeQuery> Job for Traversal<'_, SetRef<'_>, S, dyn Collector + '_, true> {
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) {
        let Traversal { target: set, query: shape, options, collector } = self;
        let Sections { trees, records, listed } = set.header.sections(set.lines);
        let limit = shape.limit().smaller(collector.limit());
        SetVisitor::<_, _, _, true> {
            boxes: shape,
            test: shape,
            limit,
            records,
            options,
            collector,
        }
        .run(backend, listed, &trees);
    }
}

#[cfg_attr(optimized, inline(always))]
fn ray_visitor<'a, C: Collector + ?Sized, const GENERAL: bool>(
    ray: &'a Ray,
    records: &'a [Record],
    options: &'a Options<'a>,
    collector: &'a mut C,
) -> SetVisitor<'a, Slabs, RayTest<'a>, C, GENERAL> {
    SetVisitor {
        boxes: Slabs::new(ray.origin, ray.direction, ray.t_min, [0.0; 3]),
        test: RayTest { ray, origin_errors: options.origin_errors },
        limit: ray.t_max.smaller(f32::MAX).smaller(collector.limit()),
        records,
        options,
        collector,
    }
}

/// A query's test of one solid.
pub(super) trait SolidTest {
    /// The hit, no later than `limit`.
    fn hit(&self, solid: &impl SolidSource, limit: f32) -> Option<Hit>;

    /// As [`ShapeQuery::offered`].
    #[cfg_attr(optimized, inline(always))]
    fn offered(&self, _solid: &impl SolidSource) {}
}

impl SolidTest for RayTest<'_> {
    #[cfg_attr(optimized, inline(always))]
    fn hit(&self, solid: &impl SolidSource, limit: f32) -> Option<Hit> {
        RayTest::hit(self, solid, limit)
    }
}

impl<S: ShapeQuery> SolidTest for &S {
    #[cfg_attr(optimized, inline(always))]
    fn hit(&self, solid: &impl SolidSource, limit: f32) -> Option<Hit> {
        shape_hit(*self, solid, limit)
    }

    #[cfg_attr(optimized, inline(always))]
    fn offered(&self, solid: &impl SolidSource) {
        if S::IS_OBSERVED
            && let Some(form) = solid.shape()
        {
            S::offered(self, &ExactShape::from(form));
        }
    }
}

struct SetVisitor<'a, T, F, C: ?Sized, const GENERAL: bool> {
    boxes: T,
    test: F,
    /// The least of the query's own limit and the collector's, and finite.
    limit: f32,
    records: &'a [Record],
    options: &'a Options<'a>,
    collector: &'a mut C,
}

impl<T, F, C: ?Sized, const GENERAL: bool> SetVisitor<'_, T, F, C, GENERAL> {
    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(&mut self, backend: B, listed: &[u32], trees: &[&[Node<8>]])
    where
        Self: Visitor,
    {
        for &line in listed {
            if self.limit >= 0.0 && self.records[line as usize].mask & self.options.mask != 0 {
                self.leaf(backend, line);
            }
        }
        for &nodes in trees {
            if self.limit >= 0.0 {
                walk(backend, nodes, self.options.stats::<GENERAL>(), self);
            }
        }
    }
}

impl<T: BoxTest, F, C: ?Sized, const GENERAL: bool> BoxTest for SetVisitor<'_, T, F, C, GENERAL> {
    #[cfg_attr(optimized, inline(always))]
    fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        distance: f32,
    ) -> Entered<W> {
        let mut entered = self.boxes.enter(backend, node, distance);
        entered.slots = backend.slots_sharing(node, entered.slots, self.options.mask);
        entered
    }

    #[cfg_attr(optimized, inline(always))]
    fn distance(&self, t: f32) -> f32 {
        self.boxes.distance(t)
    }
}

impl<T, F, C, const GENERAL: bool> Visitor for SetVisitor<'_, T, F, C, GENERAL>
where
    T: BoxTest,
    F: SolidTest,
    C: Collector + ?Sized,
{
    #[cfg_attr(optimized, inline(always))]
    fn boxes(&self) -> &impl BoxTest {
        self
    }

    #[cfg_attr(optimized, inline(always))]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[cfg_attr(optimized, inline(always))]
    fn leaf<B: Backend>(&mut self, _: B, line: u32) {
        self.options.stats::<GENERAL>().primitives(1);
        if let Some(solid) = &StoredSolid::at(self.records, line)
            && let Some(hit) = self.test.hit(solid, self.limit)
            && (hit.front_face || !self.options.cull_back_faces)
        {
            self.options.offer(self.collector, || hit);
            self.test.offered(solid);
            self.limit = self.limit.smaller(self.collector.limit());
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn address(&self, line: u32) -> Option<*const u8> {
        Some(self.records.as_ptr().wrapping_add(line as usize).cast())
    }
}

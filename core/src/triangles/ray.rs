//! A ray against boxes and triangles.

use super::leaf::{Leaves, Run, TriangleVisitor};
use super::masks::Masks;
use crate::geometry::Ray;
use crate::search::{Collector, Options, RayCollector, is_left, triangle_hit};
use crate::tree::{BoxTest, Visitor};
use hitscan_kernels::{Backend, Block, Corners, Real, Shear, Slabs, TriangleHit};

impl<L: Leaves, C: RayCollector + ?Sized, const GENERAL: bool> Visitor
    for TriangleVisitor<'_, '_, L, RayTest<'_, C>, GENERAL>
{
    const IN_SLOT_ORDER: bool = L::ORDERS_SLOTS && C::ENDS_AT_FIRST;

    #[cfg_attr(optimized, inline(always))]
    fn boxes(&self) -> &impl BoxTest {
        &self.test.slabs
    }

    #[cfg_attr(optimized, inline(always))]
    fn limit(&self) -> f32 {
        self.test.triangles.limit
    }

    #[cfg_attr(optimized, inline(always))]
    fn leaf<B: Backend>(&mut self, backend: B, leaf: u32) {
        let test = &mut self.test.triangles;
        Run::<L>::for_each(
            self.data,
            leaf,
            test.options.stats::<GENERAL>(),
            #[cfg_attr(optimized, inline(always))]
            |run| test.run(backend, run),
        );
    }

    #[cfg_attr(optimized, inline(always))]
    fn candidates<B: Backend>(&self, backend: B, leaf: u32) -> Option<u32> {
        let block = L::stored_block(self.data, leaf)?;
        Some(backend.candidates(&self.test.triangles.shear, block, L::leaf_len(leaf)))
    }

    #[cfg_attr(optimized, inline(always))]
    fn test_candidates<B: Backend>(&mut self, backend: B, leaf: u32, candidates: u32) {
        match L::stored_block(self.data, leaf) {
            Some(block) => self.test.triangles.exact_tests(block, candidates),
            None => self.leaf(backend, leaf),
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn address(&self, leaf: u32) -> Option<*const u8> {
        Some(L::address(self.data, leaf))
    }
}

/// A castable ray, ready for boxes and triangles.
pub(crate) struct RayTest<'a, C: ?Sized> {
    slabs: Slabs,
    triangles: TriangleTest<'a, C>,
}

impl<'a, C: Collector + ?Sized> RayTest<'a, C> {
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    pub fn new(
        ray: &'a Ray,
        limit: f32,
        masks: &'a Masks<'a>,
        options: &'a Options<'a>,
        collector: &'a mut C,
    ) -> Self {
        RayTest {
            slabs: Slabs::new(ray.origin, ray.direction, ray.t_min, [0.0; 3]),
            triangles: TriangleTest::new(ray, limit, masks, options, collector),
        }
    }
}

/// A castable ray, ready for triangles.
pub(super) struct TriangleTest<'a, C: ?Sized> {
    shear: Shear,
    /// The least of the ray's end and the collector's limit, and finite.
    limit: f32,
    ray: &'a Ray,
    masks: &'a Masks<'a>,
    options: &'a Options<'a>,
    collector: &'a mut C,
}

impl<'a, C: Collector + ?Sized> TriangleTest<'a, C> {
    #[cfg_attr(optimized, inline(always))]
    pub fn new(
        ray: &'a Ray,
        limit: f32,
        masks: &'a Masks<'a>,
        options: &'a Options<'a>,
        collector: &'a mut C,
    ) -> Self {
        TriangleTest {
            shear: Shear::new(ray.origin, ray.direction),
            limit: ray.t_max.smaller(f32::MAX).smaller(limit),
            ray,
            masks,
            options,
            collector,
        }
    }

    /// Rules triangles out in lanes, and gives the rest the exact test.
    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend, L: Leaves>(&mut self, backend: B, run: &Run<L>) {
        if cfg!(microcontroller) {
            let filled = run.filled_lanes();
            for lane in 0..run.count() {
                let triangle = &run.triangle(lane);
                if filled >> lane & 1 != 0 && self.shear.is_candidate(&triangle.corners) {
                    self.exact_test(triangle.primitive, &triangle.corners);
                }
            }
            return;
        }
        run.with_block(
            backend,
            #[cfg_attr(optimized, inline(always))]
            |block, count| {
                // The ids are on a line of their own, which would be a second wait for memory.
                backend.prefetch(block.ids.as_ptr().cast());
                let lanes = backend.candidates(&self.shear, block, count) & run.filled_lanes();
                if lanes != 0 {
                    // A function of its own, which leaves the registers to the loop over nodes.
                    backend.out_of_line(
                        #[cfg_attr(optimized, inline(always))]
                        move || self.exact_tests(block, lanes),
                    );
                }
            },
        );
    }

    /// Gives the triangle in one lane the exact test and the filters, and returns the limit.
    #[cfg_attr(optimized, inline(always))]
    pub fn lane(mut self, block: &Block, lane: usize) -> f32 {
        self.exact_test(block.ids[lane % Block::LANES], (block, lane));
        self.limit
    }

    #[cfg_attr(optimized, inline(always))]
    fn exact_tests(&mut self, block: &Block, mut lanes: u32) {
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize % Block::LANES;
            lanes &= lanes - 1;
            self.exact_test(block.ids[lane], (block, lane));
        }
    }

    /// Gives one triangle the exact test and the filters.
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn exact_test(&mut self, id: u32, triangle: impl Corners) {
        let (ray, options) = (self.ray, self.options);
        let Some(exact) = &self.shear.exact_test(triangle, ray.t_min) else { return };
        let counts = (ray.t_min <= exact.t) & (exact.t <= self.limit)
            && !(options.cull_back_faces && exact.facing > 0.0)
            && self.masks.admits(id, options.mask)
            // Skip a hit that loses a tie, since filling it in is slow where `f64` is done in software.
            && (!cfg!(microcontroller) || self.collector.wants(exact.t, id))
            && (ray.leaving.is_none()
                || !is_left(ray, options.origin_errors, triangle.get(), exact.facing));
        if counts {
            self.offer(id, triangle, exact);
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn offer(&mut self, id: u32, triangle: impl Corners, exact: &TriangleHit) {
        let ray = self.ray;
        self.options.offer(
            self.collector,
            #[cfg_attr(optimized, inline(always))]
            || triangle_hit(ray, triangle.get(), id, exact),
        );
        self.limit = self.limit.smaller(self.collector.limit());
    }
}

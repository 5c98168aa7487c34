//! A packet of rays against leaves of triangles.
//!
//! A hit strictly inside a triangle is only recorded, and the nearest is filled in after the walk. Every
//! other case takes the single-ray test, which goes straight to the ray's collector.

use super::leaf::{Leaves, Run};
use super::masks::Masks;
use super::ray::TriangleTest;
use crate::geometry::Ray;
use crate::search::{Collector, Hit, HitGeometry, Options, RayCollector, triangle_hit};
use crate::tree::{PacketVisitor, Stats};
use hitscan_kernels::{
    Backend, Block, GROUP, PACKET_RAYS, PacketHits, PacketShear, PacketSlabs, Vec3,
};

/// The rays of a packet that have one heading, on their way through leaves that have no holes.
pub(crate) struct PacketTest<'a, 'd, L: Leaves, C> {
    pub data: &'a L::Data<'d>,
    pub triangles: PacketTriangles<'a>,
    pub collectors: &'a mut [C],
}

/// The part of a [`PacketTest`] that is the same for every layout and collector, so that they share its
/// code.
pub(crate) struct PacketTriangles<'a> {
    pub rays: &'a [Ray],
    pub shear: PacketShear<'a>,
    pub hits: &'a mut PacketHits,
    pub masks: &'a Masks<'a>,
    pub options: &'a Options<'a>,
    /// Whether any of the rays leaves a surface.
    pub any_leaving: bool,
}

impl<L: Leaves, C: RayCollector> PacketVisitor for PacketTest<'_, '_, L, C> {
    #[cfg_attr(optimized, inline(always))]
    fn leaf<B: Backend>(
        &mut self,
        backend: B,
        leaf: u32,
        rays: u32,
        slabs: &mut PacketSlabs,
    ) -> u32 {
        let PacketTest { data, triangles, collectors } = self;
        let (all, masks, options) = (triangles.rays, triangles.masks, triangles.options);
        let mut single_ray = |ray: usize, limit: f32, block: &Block, lane: usize| {
            let collector: &mut dyn Collector = &mut collectors[ray];
            test_single_ray(
                TriangleTest::new(&all[ray], limit, masks, options, collector),
                block,
                lane,
            )
        };
        Run::<L>::for_each(
            data,
            leaf,
            Stats::NONE,
            #[cfg_attr(optimized, inline(always))]
            |run| {
                run.with_block(
                    backend,
                    #[cfg_attr(optimized, inline(always))]
                    |block, count| {
                        triangles.test(backend, (block, count), rays, slabs, &mut single_ray)
                    },
                );
            },
        );
        if C::ENDS_AT_FIRST { triangles.hits.found } else { 0 }
    }

    #[cfg_attr(optimized, inline(always))]
    fn address(&self, leaf: u32) -> *const u8 {
        L::address(self.data, leaf)
    }
}

/// Compiled once, for every backend and collector.
#[inline(never)]
fn test_single_ray(test: TriangleTest<dyn Collector + '_>, block: &Block, lane: usize) -> f32 {
    test.lane(block, lane)
}

impl<L: Leaves, C: RayCollector> PacketTest<'_, '_, L, C> {
    /// Gives each collector the hit that was noted for it.
    #[cfg_attr(optimized, inline(always))]
    pub fn finish(self, backend: impl Backend) {
        let PacketTest { triangles, collectors, .. } = self;
        let mut found = core::mem::take(&mut triangles.hits.found);
        while found != 0 {
            let group = found.trailing_zeros() as usize / GROUP;
            let mut rays = found & 0xFF << (group * GROUP);
            found ^= rays;
            let numbers = if C::ENDS_AT_FIRST {
                &[[[0.0; 8]; GROUP]; 2]
            } else {
                &triangles.describe(backend, group)
            };
            while rays != 0 {
                let ray = rays.trailing_zeros() as usize;
                rays &= rays - 1;
                if !collectors[ray].take_without_details() {
                    triangles.deliver(ray, numbers, &mut collectors[ray]);
                }
            }
        }
    }
}

/// For each ray of a group, its `t` and its [`HitGeometry`] in the order of a hit's fields, in two halves.
type HitNumbers = [[[f32; 8]; GROUP]; 2];

impl PacketTriangles<'_> {
    /// Tests `rays` against the first `count` triangles of a block. `single_ray` is one ray's test of one lane
    /// within a limit, and returns the new limit.
    #[cfg_attr(optimized, inline(always))]
    fn test(
        &mut self,
        backend: impl Backend,
        (block, count): (&Block, usize),
        rays: u32,
        slabs: &mut PacketSlabs,
        single_ray: &mut dyn FnMut(usize, f32, &Block, usize) -> f32,
    ) {
        let PacketTriangles { shear, hits, masks, options, any_leaving, .. } = self;
        let mut lanes = (1 << count) - 1;
        if !masks.0.is_empty() || options.mask == 0 {
            for (lane, &id) in block.ids.iter().enumerate() {
                lanes &= !(u32::from(!masks.admits(id, options.mask)) << lane);
            }
        }
        let mut waiting = shear.find_candidates(backend, block, lanes, rays, hits);
        if waiting == 0 {
            return;
        }
        // A hit that faces farther back than this is left to a single ray's test, which has the filters.
        let max_facing = match options.predicate.is_some() || *any_leaving {
            true => f64::NEG_INFINITY,
            false if options.cull_back_faces => 0.0,
            false => f64::INFINITY,
        };
        backend.out_of_line(
            #[cfg_attr(optimized, inline(always))]
            move || {
                while waiting != 0 {
                    let group = waiting.trailing_zeros() as usize / GROUP;
                    let (lanes, mut undecided, more) =
                        shear.test_group(backend, block, group, max_facing, hits);
                    waiting = waiting & !(0xFF << (group * GROUP)) | more;
                    while undecided != 0 {
                        let ray = undecided.trailing_zeros() as usize;
                        undecided &= undecided - 1;
                        let limit =
                            single_ray(ray, hits.limit(ray), block, lanes[ray % GROUP] as usize);
                        hits.shorten(ray, limit);
                    }
                }
                shear.follow_limits(backend, hits, slabs);
            },
        );
    }

    /// Fills in a group's hits, in a loop that the compiler vectorises. The numbers of a ray with no hit
    /// are meaningless, and a triangle with no area gets normals that are NaN.
    #[cfg_attr(optimized, inline(always))]
    fn describe(&self, backend: impl Backend, group: usize) -> HitNumbers {
        backend.out_of_line(
            #[cfg_attr(optimized, inline(always))]
            move || {
                let (mut low, mut high) = ([[0.0; GROUP]; 8], [[0.0; GROUP]; 8]);
                let first = group % (PACKET_RAYS / GROUP) * GROUP;
                for i in 0..GROUP {
                    let exact = self.shear.test_found(self.hits, first + i);
                    let corners = self.shear.corners(self.hits, first + i);
                    let geometry = HitGeometry::of(&corners, &exact, || Vec3::splat(f64::NAN));
                    low[0][i] = self.hits.t_and_id(first + i).0;
                    [low[1][i], low[2][i], low[3][i]] = geometry.point;
                    [low[4][i], low[5][i], low[6][i]] = geometry.normal;
                    [low[7][i], high[0][i], high[1][i]] = geometry.face_normal;
                    [high[2][i], high[3][i], high[4][i]] = geometry.barycentrics;
                    high[5][i] = if geometry.front_face { 1.0 } else { 0.0 };
                }
                [backend.columns(&low), backend.columns(&high)]
            },
        )
    }

    #[cfg_attr(optimized, inline(always))]
    fn deliver(&self, ray: usize, [low, high]: &HitNumbers, collector: &mut impl Collector) {
        let (low, high, primitive) =
            (&low[ray % GROUP], &high[ray % GROUP], self.hits.t_and_id(ray).1);
        if low[4].is_nan() {
            return self.deliver_degenerate(ray, collector);
        }
        collector.take(&Hit {
            t: low[0],
            point: [low[1], low[2], low[3]],
            normal: [low[4], low[5], low[6]],
            face_normal: [low[7], high[0], high[1]],
            barycentrics: [high[2], high[3], high[4]],
            primitive,
            front_face: high[5] != 0.0,
            ..Hit::default()
        });
    }

    #[cold]
    #[inline(never)]
    fn deliver_degenerate(&self, ray: usize, collector: &mut dyn Collector) {
        let (corners, exact) =
            (self.shear.corners(self.hits, ray), self.shear.test_found(self.hits, ray));
        collector.take(&triangle_hit(&self.rays[ray], corners, self.hits.t_and_id(ray).1, &exact));
    }
}

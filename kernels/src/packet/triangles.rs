//! A packet against blocks of triangles, with the arithmetic of a single ray's test.
//!
//! Each ray rules out triangles in lanes, as it would alone. Then the rays are the lanes, each with a
//! triangle of its own, for the exact test. Only a ray that passes strictly inside its triangle is
//! settled here. The exact test is a loop over scalars, which the compiler turns into lanes of `f64`.

use super::boxes::PacketSlabs;
use super::rays::{GROUP, Heading, PACKET_RAYS, PacketRays, Row, firsts};
use crate::exact::inner_test;
use crate::shear::{edge_value, mixed_signs, project};
use crate::slab::distance;
use crate::{Backend, Block, Lanes, Mask, Real, TriangleHit};
use core::hint::black_box;

/// The rays of a packet that have one heading, prepared for the triangle test.
#[derive(Debug)]
pub struct PacketShear<'a> {
    rays: &'a PacketRays,
    /// The axes that serve as x, y and z.
    turn: [usize; 3],
    /// Which of those each axis serves as.
    roles: [usize; 3],
    /// This and the slope are in the order of `turn`.
    origin: [&'a Row; 3],
    slope: [Row; 2],
    along: &'a Row,
}

/// What the rays of a packet have found so far.
#[derive(Debug, Default)]
pub struct PacketHits {
    /// The rays that have a triangle here.
    pub found: u32,
    /// The greatest `t` that each ray still wants.
    limit: Row,
    t: Row,
    /// The bits of each triangle's id.
    ids: Row,
    /// By corner, along the axes that serve the ray as x, y and z.
    corners: [[Row; 3]; 3],
    /// For each ray, the lanes of the present block that wait for its exact test.
    candidates: Row<u32>,
}

impl PacketHits {
    /// Starts again, for these rays.
    #[cfg_attr(optimized, inline(always))]
    pub fn reset<B: Backend>(&mut self, backend: B, rays: &PacketRays) {
        self.found = 0;
        for first in firsts::<B>() {
            self.limit
                .store(first, rays.t_max.load(backend, first).smaller(backend.splat(f32::MAX)));
        }
    }

    /// The greatest `t` that a ray still wants.
    #[cfg_attr(optimized, inline(always))]
    pub fn limit(&self, ray: usize) -> f32 {
        self.limit[ray]
    }

    /// Lowers a ray's limit.
    #[cfg_attr(optimized, inline(always))]
    pub fn shorten(&mut self, ray: usize, t: f32) {
        self.limit[ray] = t;
    }

    /// The `t` and the id of the triangle that a ray has found.
    #[cfg_attr(optimized, inline(always))]
    pub fn t_and_id(&self, ray: usize) -> (f32, u32) {
        (self.t[ray], self.ids[ray].to_bits())
    }
}

impl<'a> PacketShear<'a> {
    /// Prepares castable rays. Those with other headings must be given no candidates.
    #[cfg_attr(optimized, inline(always))]
    pub fn new<B: Backend>(backend: B, rays: &'a PacketRays, heading: Heading) -> Self {
        let (turn, roles) = match heading.longest {
            0 => ([1, 2, 0], [2, 0, 1]),
            1 => ([2, 0, 1], [1, 2, 0]),
            _ => ([0, 1, 2], [0, 1, 2]),
        };
        let (along, mut slope) = (&rays.direction[turn[2]], [Row::default(); 2]);
        for (slope, axis) in slope.iter_mut().zip(turn) {
            for first in firsts::<B>() {
                slope.store(
                    first,
                    rays.direction[axis].load(backend, first) / along.load(backend, first),
                );
            }
        }
        PacketShear {
            rays,
            turn,
            roles,
            origin: each_axis!(|role| &rays.origin[turn[role]]),
            slope,
            along,
        }
    }

    /// For each of `rays`, notes which of these `lanes` of a block it may hit. Returns those that have any.
    #[cfg_attr(optimized, inline(always))]
    pub fn find_candidates<B: Backend>(
        &self,
        backend: B,
        block: &Block,
        lanes: u32,
        mut rays: u32,
        hits: &mut PacketHits,
    ) -> u32 {
        let (rows, mut waiting) = (each_axis!(|role| &block.rows[self.turn[role]]), 0);
        while rays != 0 {
            let ray = rays.trailing_zeros() as usize;
            rays &= rays - 1;
            let origin = each_axis!(|role| backend.splat(self.origin[role][ray]));
            let slope = [backend.splat(self.slope[0][ray]), backend.splat(self.slope[1][ray])];
            let mut missed = 0;
            for part in 0..Block::LANES / B::Lanes::WIDTH {
                let first = part * B::Lanes::WIDTH;
                let [a, b, c] = each_axis!(|corner| project(
                    each_axis!(|role| backend.load(&rows[role][corner], first)),
                    origin,
                    slope
                ));
                missed |= mixed_signs([edge_value(b, c), edge_value(c, a), edge_value(a, b)])
                    .bits()
                    << first;
            }
            hits.candidates[ray] = lanes & !missed;
            waiting |= u32::from(lanes & !missed != 0) << ray;
        }
        waiting
    }

    /// One ray's exact test of corners that are by role and corner, and whether it passes strictly inside.
    #[cfg_attr(optimized, inline(always))]
    fn inner_test(&self, ray: usize, rows: [[f32; 3]; 3]) -> (TriangleHit, bool) {
        let (origin, slope) =
            (each_axis!(|role| self.origin[role][ray]), [self.slope[0][ray], self.slope[1][ray]]);
        let corners =
            each_axis!(|corner| project(each_axis!(|role| rows[role][corner]), origin, slope));
        inner_test(corners, self.along[ray])
    }

    /// The corners of the triangle that a ray has found.
    #[cfg_attr(optimized, inline(always))]
    pub fn corners(&self, hits: &PacketHits, ray: usize) -> [[f32; 3]; 3] {
        let roles = self.roles;
        each_axis!(|corner| each_axis!(|axis| hits.corners[roles[axis].min(2)][corner][ray]))
    }

    /// The exact test of the triangle that a ray has found.
    #[cfg_attr(optimized, inline(always))]
    pub fn test_found(&self, hits: &PacketHits, ray: usize) -> TriangleHit {
        let rows = each_axis!(|role| each_axis!(|corner| hits.corners[role][corner][ray]));
        self.inner_test(ray, rows).0
    }

    /// Gives each ray of a group the exact test of its next candidate. Those that hit before their limit
    /// have found it, unless its [`facing`](TriangleHit::facing) is above `max_facing`.
    ///
    /// Returns each ray's lane in its lowest three bits, the rays that are left for a single ray's test of it, and those that have
    /// more candidates.
    #[cfg_attr(optimized, inline(always))]
    pub fn test_group<B: Backend>(
        &self,
        backend: B,
        block: &Block,
        group: usize,
        max_facing: f64,
        hits: &mut PacketHits,
    ) -> ([u32; GROUP], u32, u32) {
        let group = group % (PACKET_RAYS / GROUP);
        let (mut lanes, mut tried, mut more) = ([0; GROUP], [0.0; GROUP], [0.0; GROUP]);
        for (i, candidates) in hits.candidates.0[group].iter_mut().enumerate() {
            let lowest = *candidates & candidates.wrapping_neg();
            *candidates ^= lowest;
            (tried[i], more[i]) = (lowest as i32 as f32, *candidates as i32 as f32);
            // The exponent of a power of two is the number of its bit, plus 127.
            lanes[i] = (tried[i].to_bits() >> 23) + 1;
        }
        let rows = each_axis!(|role| each_axis!(
            |corner| backend.pick(&block.rows[self.turn[role]][corner], &lanes)
        ));
        let mut ts = [0.0; GROUP];
        for (i, t) in ts.iter_mut().enumerate() {
            let (exact, is_inside) = self.inner_test(
                group * GROUP + i,
                each_axis!(|role| each_axis!(|corner| rows[role][corner][i])),
            );
            *t = if is_inside & (exact.facing <= max_facing) { exact.t } else { f32::NAN };
        }
        let ids = backend.pick(bytemuck::cast_ref(&block.ids), &lanes);
        let (zero, mut unsettled, mut waiting) = (backend.splat(0.0), 0, 0);
        for part in 0..GROUP / B::Lanes::WIDTH {
            let (lane, first) = (part * B::Lanes::WIDTH, group * GROUP + part * B::Lanes::WIDTH);
            let (t, t_min, limit) = (
                backend.load(&ts, lane),
                self.rays.t_min.load(backend, first),
                hits.limit.load(backend, first),
            );
            let tried = zero.less(backend.load(&tried, lane));
            let found = tried & t_min.less_equal(t) & t.less(limit);
            // That leaves ties, and each `t` that is NaN.
            unsettled |= (tried & !(t.less(limit) | limit.less(t))).bits() << first;
            waiting |= zero.less(backend.load(&more, lane)).bits() << first;
            hits.found |= found.bits() << first;
            hits.limit.store(first, Real::select(found, t, limit));
            // If the compiler saw that each row is stored where it was loaded, it would make masked
            // stores, which take dozens of cycles on many of AMD's CPUs.
            let kept = black_box(&*hits);
            let t = Real::select(found, t, kept.t.load(backend, first));
            let id = Real::select(found, backend.load(&ids, lane), kept.ids.load(backend, first));
            let corners = each_axis!(|role| each_axis!(|corner| {
                Real::select(
                    found,
                    backend.load(&rows[role][corner], lane),
                    kept.corners[role][corner].load(backend, first),
                )
            }));
            hits.t.store(first, t);
            hits.ids.store(first, id);
            for (row, lanes) in
                hits.corners.as_flattened_mut().iter_mut().zip(corners.as_flattened())
            {
                row.store(first, *lanes);
            }
        }
        (lanes, unsettled, waiting)
    }

    /// Ends each ray's search of boxes at its limit.
    #[cfg_attr(optimized, inline(always))]
    pub fn follow_limits<B: Backend>(
        &self,
        backend: B,
        hits: &PacketHits,
        slabs: &mut PacketSlabs,
    ) {
        for first in firsts::<B>() {
            let (limit, scale) =
                (hits.limit.load(backend, first), self.rays.scale.load(backend, first));
            slabs.end.store(first, distance(limit, scale));
        }
    }
}

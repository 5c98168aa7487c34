//! Finds the rays of a batch that stay close together, and casts those in packets.
//!
//! The choice changes only the speed: a packet may hold any castable rays, and each gets the hit that
//! it would get alone.

use super::view::{Layout, MeshRef};
use crate::geometry::Ray;
use crate::search::{Options, RayCollector};
use crate::tree::{PacketStack, walk_packet};
use crate::triangles::{PacketTest, PacketTriangles};
use core::mem::take;
use hitscan_kernels::{
    Axes, Backend, Lanes, Node, PACKET_RAYS, PacketHits, PacketRays, PacketShear, PacketSlabs,
    Real, Vec3, Xyz,
};

/// The fewest rays that are worth a packet.
const FEWEST: usize = 8;

/// How far each ray of a packet may be from the one before, as a part of the mesh's size over the
/// square root of its triangles. Farther apart, they share too few nodes to beat rays in flight.
const SPACING: f32 = 1.5;

/// What is left of a batch.
pub(super) struct RayBatch<'a, 'm, L: Layout, C> {
    mesh: &'a MeshRef<'m, L>,
    options: &'a Options<'a>,
    rays: &'a [Ray],
    collectors: &'a mut [C],
    /// How many rays go by themselves before a packet is looked for again.
    single_rays: usize,
}

impl<'a, 'm, L, C, const W: usize> RayBatch<'a, 'm, L, C>
where
    L: Layout<Node = Node<W>>,
    C: RayCollector + Default,
{
    #[cfg_attr(optimized, inline(always))]
    pub fn new(
        mesh: &'a MeshRef<'m, L>,
        options: &'a Options<'a>,
        rays: &'a [Ray],
        collectors: &'a mut [C],
    ) -> Self {
        RayBatch { mesh, options, rays, collectors, single_rays: 0 }
    }

    /// Casts packets until it comes to a ray that belongs to none.
    #[cfg_attr(optimized, inline(always))]
    pub fn next_single_ray<B: Backend>(&mut self, backend: B) -> Option<(&'a Ray, &'a mut C)> {
        // Without lanes, rays have no work to share, and none of the code for packets is compiled.
        if const { B::Lanes::WIDTH > 1 } {
            if self.single_rays == 0 {
                backend.out_of_line(
                    #[cfg_attr(optimized, inline(always))]
                    || self.cast_packets(backend),
                );
                self.single_rays = PACKET_RAYS;
            }
            self.single_rays -= 1;
        }
        Some((self.rays.split_off_first()?, self.collectors.split_off_first_mut()?))
    }

    #[cfg_attr(optimized, inline(always))]
    fn cast_packets<B: Backend>(&mut self, backend: B) {
        let (data, masks, options) = (&self.mesh.data(), &self.mesh.attributes.masks, self.options);
        let (coherence, mut scratch) = (Coherence::new(self.mesh), None);
        loop {
            prefetch_ahead(backend, self.rays);
            prefetch_ahead(backend, self.collectors);
            let Some(count) = coherence.leading_run(self.rays) else { return };
            let (scratch, stack) =
                scratch.get_or_insert_with(|| (PacketScratch::default(), PacketStack::NEW));
            let (rays, later_rays) = self.rays.split_at(count);
            let Some(any_leaving) = scratch.load(backend, rays) else { return };
            let (collectors, later_collectors) = take(&mut self.collectors).split_at_mut(count);
            (self.rays, self.collectors) = (later_rays, later_collectors);
            collectors.fill_with(C::default);
            let mut left = u32::MAX >> (PACKET_RAYS - count);
            while left != 0 {
                let (heading, alike) = scratch.rays.heading_of(left.trailing_zeros());
                let (shear, hits) =
                    (PacketShear::new(backend, &scratch.rays, heading), &mut scratch.hits);
                let triangles = PacketTriangles { rays, shear, hits, masks, options, any_leaving };
                let mut test = PacketTest::<L, C> { data, triangles, collectors };
                walk_packet(
                    backend,
                    L::nodes(data),
                    &mut scratch.slabs,
                    (heading, left & alike),
                    stack,
                    &mut test,
                );
                test.finish(backend);
                left &= !alike;
            }
        }
    }
}

/// Starts to fetch a packet's worth of rays or results, two packets ahead.
#[cfg_attr(optimized, inline(always))]
fn prefetch_ahead<T>(backend: impl Backend, items: &[T]) {
    if let Some(ahead) = items.get(2 * PACKET_RAYS..3 * PACKET_RAYS) {
        for line in 0..size_of_val(ahead).div_ceil(64) {
            backend.prefetch(ahead.as_ptr().cast::<u8>().wrapping_add(64 * line));
        }
    }
}

/// How close rays must be at one mesh. Distances are along the axis where they are greatest.
struct Coherence {
    center: [f32; 3],
    /// How far a ray that starts among the triangles is taken to go: an eighth of the mesh's size.
    free_path: f32,
    spacing: f32,
}

impl Coherence {
    #[cfg_attr(optimized, inline(always))]
    fn new(mesh: &MeshRef<impl Layout>) -> Self {
        let bounds = mesh.corner_bounds();
        let size = Vec3::from(bounds.size()).largest_magnitude();
        let spacing = SPACING * size / (mesh.triangle_count() as f32).square_root();
        Coherence { center: bounds.center(), free_path: size / 8.0, spacing }
    }

    /// How many rays from the first on make a packet, judging by a few of them.
    #[cfg_attr(optimized, inline(always))]
    fn leading_run(&self, rays: &[Ray]) -> Option<usize> {
        let [first, ..] = rays.first_chunk::<FEWEST>()?;
        let (origin, direction) = (Xyz::of(first.origin), Xyz::of(first.direction));
        let scale = direction.abs().greatest();
        let to_mesh =
            (origin - Xyz::of(self.center)).abs().greatest().larger(scale.constant(self.free_path));
        // However short they are, rays that fan out widely would be split up by their headings.
        let reach = to_mesh
            .smaller(scale * scale.constant(first.t_max))
            .larger(scale.constant(self.spacing * PACKET_RAYS as f32));
        let is_close = |number: usize| {
            let (ray, spacing) = (&rays[number], self.spacing);
            let other = Xyz::of(ray.direction);
            let turn = (other / other.abs().greatest() - direction / scale).abs();
            let [gap, ..] =
                ((Xyz::of(ray.origin) - origin).abs() + turn * reach).greatest().to_array();
            gap < spacing * number as f32
        };
        let (mut close, mut apart) = (FEWEST - 1, rays.len().min(PACKET_RAYS) - 1);
        if !is_close(close) {
            return None;
        }
        if is_close(apart) {
            return Some(apart + 1);
        }
        while apart > close + 1 {
            let middle = close.midpoint(apart);
            if is_close(middle) { close = middle } else { apart = middle }
        }
        Some(apart)
    }
}

/// The working memory for a packet, reused from one to the next.
#[derive(Default)]
struct PacketScratch {
    numbers: [[f32; 8]; PACKET_RAYS],
    rays: PacketRays,
    slabs: PacketSlabs,
    hits: PacketHits,
}

impl PacketScratch {
    /// Loads some rays. Returns whether any of them leaves a surface, or `None` if one is not castable.
    #[cfg_attr(optimized, inline(always))]
    fn load(&mut self, backend: impl Backend, rays: &[Ray]) -> Option<bool> {
        backend.out_of_line(
            #[cfg_attr(optimized, inline(always))]
            move || {
                let mut any_leaving = false;
                for (numbers, ray) in self.numbers.iter_mut().zip(rays) {
                    let ([x, y, z], [dx, dy, dz]) = (ray.origin, ray.direction);
                    *numbers = [x, y, z, dx, dy, dz, ray.t_min, ray.t_max];
                    any_leaving |= ray.leaving.is_some();
                }
                // Copies of a ray do not widen the frustum.
                let first = self.numbers[0];
                self.numbers[rays.len()..].fill(first);
                if !self.rays.set(backend, &self.numbers) {
                    return None;
                }
                self.slabs.set(backend, &self.rays);
                self.hits.reset(backend, &self.rays);
                Some(any_leaving)
            },
        )
    }
}

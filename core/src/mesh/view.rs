//! The borrowed mesh that every query runs on.

use super::layout::Header;
use super::ray::{RayTest, RayTests};
use super::sense::SensorTest;
use super::warped::Warped;
use super::{Attributes, BuildError, Fast, Layout, Triangle};
use crate::query::{Batch, Options, Search, Sink, Tally};
use crate::scene::{Cover, Kind, Warp};
use crate::sensor::Sensor;
use crate::tree::{Leaves, Probe};
use crate::{Aabb, Collider, Hit, Line, Ray};
use core::fmt;
use hitscan_kernels::{Backend, Block, Entered, Node};

/// A borrowed, valid mesh. Query it through [`Collider`].
#[derive(Clone, Copy)]
pub struct MeshRef<'a, L: Layout = Fast> {
    pub(crate) header: &'a Header,
    /// The mesh is at the start of these.
    pub(crate) lines: &'a [Line],
    pub(crate) attributes: Attributes<'a>,
    layout: core::marker::PhantomData<L>,
}

impl<'a, L: Layout> MeshRef<'a, L> {
    /// A mesh with no triangles.
    pub const EMPTY: Self = Self::from_parts(&Header::EMPTY, &[]);

    /// From lines that are as many as the header needs. Unless a builder wrote them, they must be
    /// validated before any query.
    #[inline]
    pub(crate) const fn from_parts(header: &'a Header, lines: &'a [Line]) -> Self {
        MeshRef { header, lines, attributes: Attributes::new(), layout: core::marker::PhantomData }
    }

    /// The same mesh with these masks, materials, source polygons and UVs.
    ///
    /// # Errors
    /// If one that is given does not have a value for each triangle.
    #[inline]
    pub fn with_attributes(self, attributes: Attributes<'a>) -> Result<Self, BuildError> {
        attributes.check(self.triangle_count())?;
        Ok(MeshRef { attributes, ..self })
    }

    /// The masks, materials, source polygons and UVs.
    #[inline]
    pub fn attributes(&self) -> Attributes<'a> {
        self.attributes
    }

    /// How many triangles there are.
    #[inline]
    pub fn triangle_count(&self) -> usize {
        self.header.triangles as usize
    }

    /// The bytes that the tree, the triangles and their attributes take.
    pub fn size_in_bytes(&self) -> usize {
        L::lines(self.header) * size_of::<Line>() + self.attributes.size_in_bytes()
    }

    /// Every triangle, in no promised order.
    pub fn triangles(&self) -> impl Iterator<Item = Triangle> + use<'a, L> {
        let data = self.data();
        L::leaves(data).flat_map(move |leaf| {
            (0..L::leaf_len(leaf)).map(move |index| L::triangle(&data, leaf, index))
        })
    }

    #[inline(always)]
    pub(crate) fn data(&self) -> L::Data<'a> {
        L::data(self.header, self.lines)
    }

    /// Runs `test` on the triangles of every leaf that it enters.
    #[inline(always)]
    pub(crate) fn walk<B: Backend, T: Tally, Q: Blocks>(&self, backend: B, tally: T, test: Q) -> Q {
        let data = self.data();
        let mut query = OnMesh::<L, T, Q> { data: &data, tally, test };
        L::walk(data, backend, tally, &mut query);
        query.test
    }

    /// As [`walk`](Self::walk), for many tests at once.
    #[inline(always)]
    pub(crate) fn walk_batch<B: Backend, T: Tally, Q: Blocks>(
        &self,
        backend: B,
        tally: T,
        tests: impl Iterator<Item = Q>,
    ) {
        let data = self.data();
        L::walk_batch(data, backend, tally, OnMesh::<L, T, _> { data: &data, tally, test: tests });
    }
}

/// A query's test of triangles. Every method is `#[inline(always)]`.
pub(crate) trait Blocks: Probe {
    /// Tests the first `count` triangles of a block, which may lower the limit.
    fn block<B: Backend>(&mut self, backend: B, block: &Block, count: usize);

    /// The same for triangles as they are stored. On a microcontroller a gathered block must not lie
    /// on the stack under an exact test, so there a test sifts them, and reads again those that remain.
    #[inline(always)]
    fn stored<B: Backend, L: Layout>(&mut self, backend: B, stored: &Stored<'_, '_, L>) {
        stored.sift(
            backend,
            #[inline(always)]
            |block, count| self.block(backend, block, count),
        );
    }
}

/// Up to eight of a leaf's triangles, from the one at `first` on.
pub(crate) struct Stored<'d, 'a, L: Layout> {
    data: &'d L::Data<'a>,
    leaf: u32,
    first: usize,
}

impl<L: Layout> Stored<'_, '_, L> {
    /// Shows `test` the triangles as a block, and how many there are.
    #[cfg_attr(not(microcontroller), inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    pub(super) fn sift<B: Backend, R>(
        &self,
        backend: B,
        test: impl FnOnce(&Block, usize) -> R,
    ) -> R {
        let (mut room, count) = (Block::ZERO, L::leaf_len(self.leaf) - self.first);
        test(
            L::gather(self.data, backend, self.leaf, self.first, &mut room),
            count.min(Block::LANES),
        )
    }

    #[cfg(microcontroller)]
    #[inline(always)]
    pub(super) fn triangle(&self, lane: usize) -> Triangle {
        L::triangle(self.data, self.leaf, self.first + lane)
    }
}

/// Turns a test of triangles into a test of the leaves of layout `L`.
struct OnMesh<'d, 'a, L: Layout, T, Q> {
    data: &'d L::Data<'a>,
    tally: T,
    test: Q,
}

/// Does so for each of many tests. An adapter such as `map` would be left as a call.
impl<'d, 'a, L: Layout, T: Copy, I: Iterator> Iterator for OnMesh<'d, 'a, L, T, I> {
    type Item = OnMesh<'d, 'a, L, T, I::Item>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        Some(OnMesh { data: self.data, tally: self.tally, test: self.test.next()? })
    }
}

impl<L: Layout, T, Q: Probe> Probe for OnMesh<'_, '_, L, T, Q> {
    const PLAIN: bool = Q::PLAIN;

    #[inline(always)]
    fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        distance: f32,
    ) -> Entered<W> {
        self.test.enter(backend, node, distance)
    }

    #[inline(always)]
    fn takes_any(&self) -> bool {
        L::ORDERS_SLOTS && self.test.takes_any()
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.test.limit()
    }

    #[inline(always)]
    fn distance(&self, t: f32) -> f32 {
        self.test.distance(t)
    }
}

impl<L: Layout, T: Tally, Q: Blocks> Leaves for OnMesh<'_, '_, L, T, Q> {
    #[inline(always)]
    fn leaf<B: Backend>(&mut self, backend: B, leaf: u32) {
        let (len, mut first) = (L::leaf_len(leaf), 0);
        self.tally.primitives(len);
        while first < len {
            self.test.stored(backend, &Stored::<L> { data: self.data, leaf, first });
            first += Block::LANES;
        }
    }

    #[inline(always)]
    fn address(&self, leaf: u32) -> Option<*const u8> {
        Some(L::address(self.data, leaf))
    }
}

impl<L: Layout> Search for MeshRef<'_, L> {
    #[inline]
    fn extent(&self) -> Aabb {
        if self.header.triangles == 0 { Aabb::EMPTY } else { self.header.bounds }
    }

    #[inline]
    fn cover(&self) -> Cover {
        Cover::new(self.extent(), Kind::Mesh)
    }

    #[inline]
    fn wide_nodes(&self) -> &[Node<8>] {
        L::wide_nodes(self.data())
    }

    fn material_at(&self, hit: &Hit) -> Option<u32> {
        self.attributes.materials().get(hit.primitive as usize).copied()
    }

    fn polygon_at(&self, hit: &Hit) -> Option<u32> {
        self.attributes.polygons().get(hit.primitive as usize).copied()
    }

    fn uv_at(&self, hit: &Hit) -> Option<[f32; 2]> {
        self.attributes.uv(hit)
    }

    #[inline(always)]
    fn ray<B: Backend, T: Tally, S: Sink + ?Sized>(
        &self,
        backend: B,
        ray: &Ray,
        options: &Options<'_, T>,
        sink: &mut S,
    ) {
        self.walk(backend, options.tally, RayTest::new(ray, &self.attributes, options, sink));
    }

    #[inline(always)]
    fn sense<B: Backend, T: Tally, S: Sensor>(
        &self,
        backend: B,
        sensor: &S,
        options: &Options<'_, T>,
        sink: &mut dyn Sink,
    ) {
        self.walk(backend, options.tally, SensorTest::new(sensor, &self.attributes, options, sink));
    }

    #[inline(always)]
    fn sense_batch<B: Backend, T: Tally, S: Sensor>(
        &self,
        backend: B,
        batch: Batch<'_, '_, S>,
        options: &Options<'_, T>,
    ) {
        let tests =
            batch.map(|(sensor, sink)| SensorTest::new([sensor], &self.attributes, options, sink));
        self.walk_batch(backend, options.tally, tests);
    }

    #[inline(always)]
    fn sense_placed<B: Backend, T: Tally, S: Sensor>(
        &self,
        backend: B,
        sensor: &S,
        warp: Option<&Warp>,
        options: &Options<'_, T>,
        sink: &mut dyn Sink,
    ) {
        let mut unswapped;
        let sink: &mut dyn Sink = match warp {
            Some(warp) => {
                unswapped = warp.unswap(sink);
                &mut unswapped
            }
            None => sink,
        };
        let test = SensorTest::new(sensor, &self.attributes, options, sink);
        self.walk(backend, options.tally, Warped { warp, test });
    }

    #[inline(always)]
    fn rays<B: Backend, T: Tally, S: Sink + Default>(
        &self,
        backend: B,
        rays: &[Ray],
        options: &Options<'_, T>,
        sinks: &mut [S],
    ) {
        let tests = RayTests::new(rays, &self.attributes, options, sinks);
        self.walk_batch(backend, options.tally, tests);
    }
}

impl<L: Layout> Collider for MeshRef<'_, L> {
    type View<'a>
        = Self
    where
        Self: 'a;

    #[inline]
    fn view(&self) -> Self {
        *self
    }
}

impl<L: Layout> fmt::Debug for MeshRef<'_, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MeshRef").field("header", self.header).finish_non_exhaustive()
    }
}

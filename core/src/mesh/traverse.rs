//! Each query's way through a mesh's tree, to the tests of its triangles.

use super::layout::for_each_block;
use super::packets::RayBatch;
use super::view::{Layout, MeshRef};
use crate::geometry::{Aabb, Ray};
use crate::search::{Batch, Collector, Options, RayCollector, ShapeQuery, Traversal, Winding};
use crate::tree::{FnVisitor, Stats, walk, walk_batch};
use crate::triangles::{
    Edges, Masks, RayTest, Run, ShapeTest, Surface, Triangle, TriangleVisitor, add_winding,
    query_shape,
};
use hitscan_kernels::{Backend, Block, Child, Job, Node, Slabs};

impl<L, C, const W: usize, const GENERAL: bool> Job
    for Traversal<'_, MeshRef<'_, L>, Ray, C, GENERAL>
where
    L: Layout<Node = Node<W>>,
    C: RayCollector + ?Sized,
{
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) {
        let Traversal { target: mesh, query: ray, options, collector } = self;
        // Asked first, since a call through `dyn` would spill the ray from its registers.
        let limit = collector.limit();
        if ray.is_castable() {
            let test = RayTest::new(ray, limit, &mesh.attributes.masks, options, collector);
            let data = &mesh.data();
            let visitor = &mut TriangleVisitor::<L, _, GENERAL> { data, test };
            walk(backend, L::nodes(data), options.stats::<GENERAL>(), visitor);
        }
    }
}

impl<L, C, const W: usize> Job for Traversal<'_, MeshRef<'_, L>, [Ray], [C], false>
where
    L: Layout<Node = Node<W>>,
    C: RayCollector + Default,
{
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) {
        let Traversal { target: mesh, query: rays, options, collector: collectors } = self;
        let (data, mut batch) = (&mesh.data(), RayBatch::new(mesh, options, rays, collectors));
        walk_batch(
            backend,
            L::nodes(data),
            #[cfg_attr(optimized, inline(always))]
            || loop {
                let (ray, collector) = batch.next_single_ray(backend)?;
                *collector = C::default();
                if ray.is_castable() {
                    let test =
                        RayTest::new(ray, f32::MAX, &mesh.attributes.masks, options, collector);
                    return Some(TriangleVisitor::<L, _, false> { data, test });
                }
            },
        );
    }
}

impl<L, S, const W: usize, const GENERAL: bool> Job
    for Traversal<'_, MeshRef<'_, L>, S, dyn Collector + '_, GENERAL>
where
    L: Layout<Node = Node<W>>,
    S: ShapeQuery,
{
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) {
        let Traversal { target: mesh, query: shape, options, collector } = self;
        let data = &mesh.data();
        let tree = (L::nodes(data), data, &mesh.attributes.masks);
        query_shape::<L, S, W, GENERAL>(backend, tree, shape, options, collector);
    }
}

/// Many shape queries of one mesh.
pub(super) struct ShapeBatch<'a, 'c, L: Layout, S> {
    pub mesh: &'a MeshRef<'a, L>,
    pub batch: Batch<'a, 'c, S>,
    pub options: &'a Options<'a>,
}

impl<L: Layout<Node = Node<W>>, S: ShapeQuery, const W: usize> Job for ShapeBatch<'_, '_, L, S> {
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) {
        let ShapeBatch { mesh, batch, options } = self;
        let data = &mesh.data();
        walk_batch(
            backend,
            L::nodes(data),
            #[cfg_attr(optimized, inline(always))]
            || {
                let (shape, collector) = batch.next()?;
                let test =
                    ShapeTest::<S, _>::new(shape, &mesh.attributes.masks, options, collector);
                Some(TriangleVisitor::<L, _, false> { data, test })
            },
        );
    }
}

impl<L, C, const W: usize, const GENERAL: bool> Job
    for Traversal<'_, MeshRef<'_, L>, Winding, C, GENERAL>
where
    L: Layout<Node = Node<W>>,
    C: ?Sized,
{
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, _: B) {
        add_winding(self.target, self.query, self.options);
    }
}

impl<L: Layout<Node = Node<W>>, const W: usize> Surface for MeshRef<'_, L> {
    fn corner_bounds(&self) -> Aabb {
        MeshRef::corner_bounds(self)
    }

    fn has_open_edges(&self) -> bool {
        self.is_open()
    }

    fn masks(&self) -> Masks<'_> {
        self.attributes.masks
    }

    fn first_triangle(&self) -> Option<Triangle> {
        let data = &self.data();
        let mut child = Child::node(0);
        while !child.is_leaf() {
            let node = L::nodes(data).get(child.index())?;
            let slots = (0..W).filter(|&slot| node.children[slot] != Child::NONE);
            child = node.children[slots.min_by_key(|&slot| node.spare[slot])?];
        }
        let triangles =
            (0..L::leaf_len(child.value())).map(|i| L::triangle(data, child.value(), i));
        triangles.min_by_key(|triangle| triangle.primitive)
    }

    fn list_edges(&self, add: &mut dyn FnMut(&[Edges])) -> bool {
        add(bytemuck::try_cast_slice(self.open_edges).unwrap_or(&[]));
        !self.open_edges.is_empty()
    }

    #[cfg_attr(optimized, inline(always))]
    fn for_each_block<B: Backend>(
        &self,
        backend: B,
        stats: Stats,
        test: impl FnMut(&Block, usize),
    ) {
        let data = &self.data();
        for_each_block::<L, B>(backend, (data, L::nodes(data)), stats, test);
    }

    #[cfg_attr(optimized, inline(always))]
    fn blocks_along<B: Backend>(
        &self,
        backend: B,
        ray: &Ray,
        stats: Stats,
        mut test: impl FnMut(&Block, usize),
    ) {
        let data = &self.data();
        let mut visitor = FnVisitor::new(
            Slabs::new(ray.origin, ray.direction, 0.0, [0.0; 3]),
            f32::MAX,
            #[cfg_attr(optimized, inline(always))]
            |leaf| Some(L::address(data, leaf)),
            #[cfg_attr(optimized, inline(always))]
            |leaf, limit| {
                Run::<L>::for_each(
                    data,
                    leaf,
                    stats,
                    #[cfg_attr(optimized, inline(always))]
                    |run| {
                        run.with_block(
                            backend,
                            #[cfg_attr(optimized, inline(always))]
                            |block, count| test(block, count),
                        );
                    },
                );
                limit
            },
        );
        walk(backend, L::nodes(data), stats, &mut visitor);
    }
}

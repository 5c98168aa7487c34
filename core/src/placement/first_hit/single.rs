//! One ray's walk of a group, and of each mesh that it comes to.

use super::best::{Best, FirstHit};
use super::group::{FirstHitTarget, RayGroup};
use super::mesh::InMesh;
use crate::geometry::Ray;
use crate::placement::prefetch::Prefetching;
use crate::placement::ray::slabs_in;
use crate::placement::top::Largest;
use crate::search::{Options, Traversal};
use crate::tree::{BoxTest, FnVisitor, Hierarchy, Stats, Visitor, walk};
use core::mem::MaybeUninit;
use hitscan_kernels::{Backend, Child, Job, Node, Slabs, Stack};

impl<G: RayGroup, C: FirstHit> Job for Traversal<'_, FirstHitTarget<'_, G>, Ray, C, false> {
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) {
        let Traversal { target, query: ray, options, collector: first } = self;
        if !ray.is_castable() {
            return;
        }
        let (group, best) = (&target.group, &mut Best::within(ray.t_max));
        for index in 0..G::TREES {
            let Some((top, nodes)) = group.tree(index).filter(|_| best.limit >= 0.0) else {
                continue;
            };
            let mask = top.mask_to_test(options.mask);
            let largest = top.largest.filter(|_| mask.is_none());
            if let Some(Largest { leaf, others: None }) = largest {
                backend.call(Visit { target, leaf, ray, options, best, first });
                continue;
            }
            let mut visitor = FnVisitor::new(
                Prefetching(slabs_in(ray, group.tolerance(), mask), group.addresses()),
                best.limit,
                |_| None,
                #[cfg_attr(optimized, inline(always))]
                |leaf, _| {
                    backend.call(Visit { target, leaf, ray, options, best, first });
                    best.limit
                },
            );
            walk(backend, LargestFirst(nodes, largest), Stats::NONE, &mut visitor);
        }
    }
}

/// A group's tree, whose walk starts at its largest member if it has one.
struct LargestFirst<'a>(&'a [Node<8>], Option<Largest>);

impl Hierarchy<8> for LargestFirst<'_> {
    #[cfg_attr(optimized, inline(always))]
    fn start(&self, boxes: &impl BoxTest, stack: &mut Stack) -> Option<Child> {
        match self.1 {
            Some(largest) => Some(largest.start(stack)),
            None => self.0.start(boxes, stack),
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn node<B: Backend>(
        &self,
        _: B,
        child: Child,
        _: &mut MaybeUninit<Node<8>>,
    ) -> Option<&Node<8>> {
        self.0.get(child.index())
    }

    /// A tree that is too large for the cache has [`Prefetching`].
    #[cfg_attr(optimized, inline(always))]
    fn prefetch<B: Backend>(&self, _: B, _: &impl Visitor, _: Child) {}
}

/// The search of the member at one leaf.
struct Visit<'a, 'b, G, C> {
    target: &'a FirstHitTarget<'a, G>,
    leaf: u32,
    ray: &'b Ray,
    options: &'b Options<'b>,
    best: &'b mut Best,
    first: &'b mut C,
}

impl<G: RayGroup, C: FirstHit> Job for Visit<'_, '_, G, C> {
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) {
        let (Visit { target, leaf, ray, options, best, first }, mesh) = (self, &mut InMesh::new());
        if let Some(slabs) = mesh.enter((target, leaf), (ray, options), (best, first)) {
            let visitor = &mut MeshVisitor { slabs, mesh, options, best, first };
            walk(backend, mesh.mesh.nodes, Stats::NONE, visitor);
        }
    }
}

struct MeshVisitor<'a, 'b, C> {
    slabs: Slabs,
    mesh: &'b InMesh<'a>,
    options: &'b Options<'b>,
    best: &'b mut Best,
    first: &'b mut C,
}

impl<C: FirstHit> Visitor for MeshVisitor<'_, '_, C> {
    const IN_SLOT_ORDER: bool = C::ENDS_AT_FIRST;

    #[cfg_attr(optimized, inline(always))]
    fn boxes(&self) -> &impl BoxTest {
        &self.slabs
    }

    #[cfg_attr(optimized, inline(always))]
    fn limit(&self) -> f32 {
        self.best.limit
    }

    #[cfg_attr(optimized, inline(always))]
    fn leaf<B: Backend>(&mut self, backend: B, leaf: u32) {
        let (block, lanes) = self.mesh.candidates(backend, leaf);
        if lanes != 0 {
            self.mesh.exact_tests(backend, (block, lanes), self.options, (self.best, self.first));
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn address(&self, leaf: u32) -> Option<*const u8> {
        Some(self.mesh.mesh.address(leaf))
    }
}

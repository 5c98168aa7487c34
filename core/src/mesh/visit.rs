//! The traversal with the caller's own test of triangles.

use super::view::Blocks;
use super::{Attributes, Layout, MeshRef};
use crate::query::{Options, Resolve, Tally};
use crate::tree::Probe;
use crate::{Collider, Flow, Hit, Query, Ray};
use hitscan_kernels::{Backend, Block, Entered, Job, Node, Real, Slabs};

/// One of a mesh's triangles.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Triangle {
    /// The caller's own index.
    pub primitive: u32,
    /// The corners, in the caller's order.
    pub corners: [[f32; 3]; 3],
}

impl Triangle {
    #[inline]
    pub(super) fn of(block: &Block, lane: usize) -> Triangle {
        Triangle { primitive: block.ids[lane], corners: block.triangle(lane) }
    }
}

impl<L: Layout> MeshRef<'_, L> {
    /// Walks the tree for a test of your own: calls back once for each triangle that could come
    /// within `reach` of the ray on every axis, and for some that do not.
    ///
    /// Nearer leaves tend to come first, so return [`Flow::Clip`] with the `t` of each hit to skip
    /// what lies beyond it. A ray with no direction visits the box of that reach around its origin.
    pub fn visit<R: Into<Flow>>(&self, ray: Ray, reach: f32, callback: impl FnMut(&Triangle) -> R) {
        self.query().visit(ray, reach, callback);
    }
}

impl<L: Layout, C: Tally> Query<MeshRef<'_, L>, fn(&Hit) -> bool, C> {
    /// [`MeshRef::visit`] with this query's mask, counters and backend.
    pub fn visit<R: Into<Flow>>(
        &self,
        ray: Ray,
        reach: f32,
        mut callback: impl FnMut(&Triangle) -> R,
    ) {
        if !ray.is_in_range() || reach.is_nan() {
            return;
        }
        let (mesh, Options { mask, tally, .. }) = (self.target(), self.options());
        // This reach already takes in every mesh from every origin, and cannot overflow.
        let reach = reach.clamp(0.0, (1u128 << 65) as f32);
        let visitor = Visitor {
            slabs: Slabs::new(ray.origin, ray.direction, ray.t_min, [reach; 3]),
            limit: ray.t_max.smaller(f32::MAX),
            mask,
            attributes: &mesh.attributes,
            callback: &mut |triangle| callback(triangle).into(),
        };
        Visit { mesh, tally, visitor }.dispatch(self.backend());
    }
}

struct Visit<'a, L: Layout, T> {
    mesh: &'a MeshRef<'a, L>,
    tally: T,
    visitor: Visitor<'a>,
}

impl<L: Layout, T: Tally> Job for Visit<'_, L, T> {
    type Output = ();

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) {
        self.mesh.walk(backend, self.tally, self.visitor);
    }
}

struct Visitor<'a> {
    slabs: Slabs,
    limit: f32,
    mask: u32,
    attributes: &'a Attributes<'a>,
    callback: &'a mut dyn FnMut(&Triangle) -> Flow,
}

impl Probe for Visitor<'_> {
    #[inline(always)]
    fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        distance: f32,
    ) -> Entered<W> {
        backend.enter(&self.slabs, node, distance)
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[inline(always)]
    fn distance(&self, t: f32) -> f32 {
        self.slabs.distance(t)
    }
}

impl Blocks for Visitor<'_> {
    #[inline(always)]
    fn block<B: Backend>(&mut self, _: B, block: &Block, count: usize) {
        for lane in 0..count {
            if self.limit >= 0.0 && self.attributes.admits(block.ids[lane], self.mask) {
                self.limit = (self.callback)(&Triangle::of(block, lane)).applied_to(self.limit);
            }
        }
    }
}

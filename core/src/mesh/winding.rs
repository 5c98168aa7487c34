//! A mesh's winding number: the crossings of one ray, plus a term for each edge.
//!
//! The terms of shared edges cancel exactly, so the bits are the same whether every edge is summed, or
//! only those that are open.

use super::leaf::{Run, for_each_block};
use super::open_edges::Edges;
use super::solid_angle::{EdgeSum, Viewpoint};
use super::triangle::Triangle;
use super::view::{Layout, MeshRef};
use crate::geometry::Ray;
use crate::search::{Options, TURN, Traversal, Winding, triangle_hit};
use crate::tree::{FnVisitor, Stats, walk};
use hitscan_kernels::{Backend, Block, Child, Job, Lanes, Node, Slabs, TriangleHit, Vec3};

impl<L, C, const W: usize, const GENERAL: bool> Job
    for Traversal<'_, MeshRef<'_, L>, Winding, C, GENERAL>
where
    L: Layout<Node = Node<W>>,
    C: ?Sized,
{
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, _: B) {
        add_mesh(self.target, self.query, self.options);
    }
}

#[inline(never)]
fn add_mesh<L: Layout<Node = Node<W>>, const W: usize>(
    mesh: &MeshRef<L>,
    query: &Winding,
    options: &Options,
) {
    let (is_open, has_masks) = (mesh.is_open(), !mesh.attributes.masks().is_empty());
    let is_filtered = has_masks || options.predicate.is_some();
    let is_trusted = query.trusts_filters && !(has_masks && is_open);
    let is_whole = !is_open && (is_trusted || !is_filtered);
    if options.mask == 0 || is_whole && !mesh.corner_bounds().contains(query.point) {
        return;
    }
    let viewpoint = Viewpoint::new(query.point, mesh.header.bounds);
    let seen = Seen { mesh, query, options, viewpoint, is_filtered };
    let crossings = Cross(&seen).dispatch(options.isa);

    // Whether to sum the edges as if there were no filter, or none of them. Otherwise each is asked.
    let keeps_all = match (is_filtered, is_trusted, is_open) {
        (false, ..) => Some(is_open),
        (true, false, _) => None,
        (true, true, false) => (crossings.kept_on_line == 0).then_some(false),
        (true, true, true) => {
            let is_kept = first_triangle(mesh).is_some_and(|first| seen.keeps(&first));
            (!crossings.verdicts[usize::from(!is_kept)]).then_some(is_kept)
        }
    };
    let edges = match keeps_all {
        Some(false) => 0,
        _ => Seen { is_filtered: keeps_all.is_none(), ..seen }.dispatch(options.isa),
    };
    let total = crossings.kept_on_ray.wrapping_mul(TURN).wrapping_add(edges);
    query.add(total, if keeps_all.is_some() && !is_open { total } else { 0 });
}

/// The triangle with the lowest id, which is the same in any tree.
fn first_triangle<L: Layout<Node = Node<W>>, const W: usize>(
    mesh: &MeshRef<L>,
) -> Option<Triangle> {
    let data = &mesh.data();
    let mut child = Child::node(0);
    while !child.is_leaf() {
        let node = L::nodes(data).get(child.index())?;
        let slots = (0..W).filter(|&slot| node.children[slot] != Child::NONE);
        child = node.children[slots.min_by_key(|&slot| node.spare[slot])?];
    }
    let triangles = (0..L::leaf_len(child.value())).map(|i| L::triangle(data, child.value(), i));
    triangles.min_by_key(|triangle| triangle.primitive)
}

/// A mesh as one query sees it. As a job, it sums the edges' terms.
#[derive(Clone, Copy)]
struct Seen<'a, L: Layout> {
    mesh: &'a MeshRef<'a, L>,
    query: &'a Winding,
    options: &'a Options<'a>,
    viewpoint: Viewpoint,
    is_filtered: bool,
}

/// What the line through the point along z meets. Only a filtered query follows it behind the point.
#[derive(Default)]
struct Crossings {
    /// The signed count of the triangles that the filters keep, ahead of the point and on both sides.
    kept_on_ray: i64,
    kept_on_line: i64,
    /// Whether the filters dropped any, and whether they kept any.
    verdicts: [bool; 2],
}

/// Finds the [`Crossings`].
struct Cross<'a, L: Layout>(&'a Seen<'a, L>);

impl<L: Layout<Node = Node<W>>, const W: usize> Job for Cross<'_, L> {
    type Output = Crossings;

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) -> Crossings {
        let Cross(seen) = self;
        let (data, stats) = (&seen.mesh.data(), Stats(seen.options.counters));
        let ([x, y, z], mut found) = (seen.query.point, Crossings::default());
        let start = [x, y, if seen.is_filtered { seen.mesh.header.bounds.min[2] } else { z }];
        let mut visitor = FnVisitor::new(
            Slabs::new(start, [0.0, 0.0, 1.0], 0.0, [0.0; 3]),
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
                            |block, count| {
                                let lanes = seen.viewpoint.candidates(backend, block, count);
                                seen.count_crossings(block, lanes, &mut found);
                            },
                        );
                    },
                );
                limit
            },
        );
        walk(backend, L::nodes(data), stats, &mut visitor);
        found
    }
}

impl<L: Layout> Seen<'_, L> {
    #[inline(never)]
    fn count_crossings(&self, block: &Block, mut lanes: u32, found: &mut Crossings) {
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize % Block::LANES;
            lanes &= lanes - 1;
            if let Some((sign, is_ahead)) = self.viewpoint.crossing(block.triangle(lane)) {
                let is_kept = !self.is_filtered || self.keeps(&Triangle::of(block, lane));
                found.verdicts[usize::from(is_kept)] = true;
                found.kept_on_line += sign * i64::from(is_kept);
                found.kept_on_ray += sign * i64::from(is_kept && is_ahead);
            }
        }
    }

    /// Whether a triangle passes the filters. A predicate is shown the hit of a ray from the point to
    /// its middle.
    #[inline(never)]
    fn keeps(&self, &Triangle { primitive, corners }: &Triangle) -> bool {
        let hit = || {
            let point = Vec3::from(self.query.point).widen();
            let [a, b, c] = corners.map(|corner| Vec3::from(corner).widen() - point);
            let ray = Ray::new(self.query.point, ((a + b + c) * (1.0 / 3.0)).to_result());
            let middle = TriangleHit { t: 1.0, weights: [1.0; 3], facing: a.dot(b.cross(c)) };
            triangle_hit(&ray, corners, primitive, &middle)
        };
        self.mesh.attributes.admits(primitive, self.options.mask)
            && self.options.predicate.is_none_or(|predicate| predicate.accepts(&hit()))
    }
}

impl<L: Layout> Job for Seen<'_, L> {
    type Output = i64;

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) -> i64 {
        let mut sum = EdgeSum::new(self.viewpoint, self.query.to_world.as_ref());
        let (stats, steps) = (Stats(self.options.counters), Block::LANES / B::Lanes::WIDTH);
        if !self.is_filtered && !self.mesh.open_edges.is_empty() {
            let listed: &[Edges] = bytemuck::try_cast_slice(self.mesh.open_edges).unwrap_or(&[]);
            stats.primitives(listed.len() * Block::LANES);
            for [a, b] in listed {
                for first in (0..steps).map(|step| step * B::Lanes::WIDTH) {
                    let a = sum.end(backend, load(backend, a, first));
                    let b = sum.end(backend, load(backend, b, first));
                    sum.add(backend, [a, b], backend.splat(1.0));
                }
            }
            return sum.total(backend);
        }
        for_each_block::<L, B>(
            backend,
            &self.mesh.data(),
            stats,
            #[cfg_attr(optimized, inline(always))]
            |block, count| {
                let mut weights = [0.0; Block::LANES];
                for (lane, weight) in weights.iter_mut().enumerate().take(count) {
                    *weight =
                        f32::from(!self.is_filtered || self.keeps(&Triangle::of(block, lane)));
                }
                for first in (0..count.div_ceil(B::Lanes::WIDTH)).map(|step| step * B::Lanes::WIDTH)
                {
                    let a = sum.end(backend, block.corner(backend, 0, first));
                    let b = sum.end(backend, block.corner(backend, 1, first));
                    let c = sum.end(backend, block.corner(backend, 2, first));
                    for edge in [[a, b], [b, c], [c, a]] {
                        sum.add(backend, edge, backend.load(&weights, first));
                    }
                }
            },
        );
        sum.total(backend)
    }
}

#[cfg_attr(optimized, inline(always))]
fn load<B: Backend>(backend: B, [x, y, z]: &[[f32; 8]; 3], first: usize) -> Vec3<B::Lanes> {
    Vec3::new(backend.load(x, first), backend.load(y, first), backend.load(z, first))
}

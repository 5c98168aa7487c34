//! The winding number of triangles: the crossings of one ray, plus a term for each edge.
//!
//! The terms of shared edges cancel exactly, so the bits are the same whether every edge is summed, or
//! only those that are open.

use super::masks::Masks;
use super::solid_angle::{EdgeSum, Viewpoint};
use super::triangle::Triangle;
use crate::geometry::{Aabb, Ray};
use crate::search::{Options, TURN, Winding, triangle_hit};
use crate::tree::Stats;
use hitscan_kernels::{Backend, Block, Job, Lanes, TriangleHit, Vec3};

/// Eight edges, by end, axis and lane. An unused lane has an edge of no length, within the bounds.
pub(crate) type Edges = [[[f32; Block::LANES]; 3]; 2];

/// Triangles, as their winding number needs them.
pub(crate) trait Surface: Copy {
    /// A box around them.
    fn corner_bounds(&self) -> Aabb;

    /// Whether any edge is not cancelled by its neighbours.
    fn has_open_edges(&self) -> bool;

    fn masks(&self) -> Masks<'_>;

    /// The triangle with the lowest id, which is the same in any tree.
    fn first_triangle(&self) -> Option<Triangle>;

    /// Shows `add` all the open edges, or returns `false` because it has no list of them.
    fn list_edges(&self, add: &mut dyn FnMut(&[Edges])) -> bool;

    /// Shows `test` every triangle, a block at a time, and how many each block has. It is inlined into
    /// a backend's entry.
    fn for_each_block<B: Backend>(&self, backend: B, stats: Stats, test: impl FnMut(&Block, usize));

    /// The same for the blocks that a ray may meet.
    fn blocks_along<B: Backend>(
        &self,
        backend: B,
        ray: &Ray,
        stats: Stats,
        test: impl FnMut(&Block, usize),
    );
}

/// Adds the winding number of `mesh` to `query`.
#[inline(never)]
pub(crate) fn add_winding(mesh: &impl Surface, query: &Winding, options: &Options) {
    let (is_open, has_masks) = (mesh.has_open_edges(), !mesh.masks().0.is_empty());
    let is_filtered = has_masks || options.predicate.is_some();
    let is_trusted = query.trusts_filters && !(has_masks && is_open);
    let is_whole = !is_open && (is_trusted || !is_filtered);
    if options.mask == 0 || is_whole && !mesh.corner_bounds().contains(query.point) {
        return;
    }
    let viewpoint = Viewpoint::new(query.point, mesh.corner_bounds());
    let surface = FilteredSurface { mesh, query, options, viewpoint, is_filtered };
    let crossings = FindCrossings(&surface).dispatch(options.isa);

    // `Some(true)` sums every edge, `Some(false)` sums none, and `None` asks the filter about each
    // triangle.
    let keeps_all = match (is_filtered, is_trusted, is_open) {
        (false, ..) => Some(is_open),
        (true, false, _) => None,
        (true, true, false) => (crossings.kept_on_line == 0).then_some(false),
        (true, true, true) => {
            let is_kept = mesh.first_triangle().is_some_and(|first| surface.keeps(&first));
            (!crossings.filter_results[usize::from(!is_kept)]).then_some(is_kept)
        }
    };
    let edges = match keeps_all {
        Some(false) => 0,
        _ => FilteredSurface { is_filtered: keeps_all.is_none(), ..surface }.dispatch(options.isa),
    };
    let total = crossings.kept_on_ray.wrapping_mul(TURN).wrapping_add(edges);
    query.add(total, if keeps_all.is_some() && !is_open { total } else { 0 });
}

/// A mesh as one query sees it. As a job, it sums the edges' terms.
#[derive(Clone, Copy)]
struct FilteredSurface<'a, S> {
    mesh: &'a S,
    query: &'a Winding,
    options: &'a Options<'a>,
    viewpoint: Viewpoint,
    is_filtered: bool,
}

/// What the line through the point along z meets. Only a filtered query follows it behind the point.
#[derive(Default)]
struct LineCrossings {
    /// The signed count of the triangles that the filters keep, ahead of the point and on both sides.
    kept_on_ray: i64,
    kept_on_line: i64,
    /// Whether the filters dropped any, and whether they kept any.
    filter_results: [bool; 2],
}

/// Finds the [`LineCrossings`].
struct FindCrossings<'a, S>(&'a FilteredSurface<'a, S>);

impl<S: Surface> Job for FindCrossings<'_, S> {
    type Output = LineCrossings;

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) -> LineCrossings {
        let FindCrossings(surface) = self;
        let ([x, y, z], mut found) = (surface.query.point, LineCrossings::default());
        let start =
            [x, y, if surface.is_filtered { surface.mesh.corner_bounds().min[2] } else { z }];
        surface.mesh.blocks_along(
            backend,
            &Ray::new(start, [0.0, 0.0, 1.0]),
            Stats(surface.options.counters),
            #[cfg_attr(optimized, inline(always))]
            |block, count| {
                let lanes = surface.viewpoint.candidates(backend, block, count);
                surface.count_crossings(block, lanes, &mut found);
            },
        );
        found
    }
}

impl<S: Surface> FilteredSurface<'_, S> {
    #[inline(never)]
    fn count_crossings(&self, block: &Block, mut lanes: u32, found: &mut LineCrossings) {
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize % Block::LANES;
            lanes &= lanes - 1;
            if let Some((sign, is_ahead)) = self.viewpoint.crossing(block.triangle(lane)) {
                let is_kept = !self.is_filtered || self.keeps(&Triangle::of(block, lane));
                found.filter_results[usize::from(is_kept)] = true;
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
        self.mesh.masks().admits(primitive, self.options.mask)
            && self.options.predicate.is_none_or(|predicate| predicate.accepts(&hit()))
    }
}

impl<S: Surface> Job for FilteredSurface<'_, S> {
    type Output = i64;

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) -> i64 {
        let (stats, steps) = (Stats(self.options.counters), Block::LANES / B::Lanes::WIDTH);
        let mut sum = EdgeSum::new(self.viewpoint, self.query.to_world.as_ref());
        let mut add_listed = |listed: &[Edges]| {
            stats.primitives(listed.len() * Block::LANES);
            sum = backend.out_of_line(
                #[cfg_attr(optimized, inline(always))]
                move || {
                    for [a, b] in listed {
                        for first in (0..steps).map(|step| step * B::Lanes::WIDTH) {
                            let a = sum.end(backend, load(backend, a, first));
                            let b = sum.end(backend, load(backend, b, first));
                            sum.add(backend, [a, b], backend.splat(1.0));
                        }
                    }
                    sum
                },
            );
        };
        if !self.is_filtered && self.mesh.list_edges(&mut add_listed) {
            return sum.total(backend);
        }
        self.mesh.for_each_block(
            backend,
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

//! A field's winding number. Its open edges are its border and the rims of its holes.

use super::level::FIRST_STORED;
use super::nodes::Nodes;
use super::pyramid::{Header, cells_in};
use super::view::HeightFieldRef;
use crate::geometry::{Aabb, Ray};
use crate::memory::Line;
use crate::search::{Traversal, Winding};
use crate::tree::{FnVisitor, Stats, walk};
use crate::triangles::{Edges, Masks, Surface, Triangle, add_winding};
use bytemuck::Zeroable;
use hitscan_kernels::{Backend, Block, Job, Slabs, Vec3};

impl<C: ?Sized, const GENERAL: bool> Job
    for Traversal<'_, HeightFieldRef<'_>, Winding, C, GENERAL>
{
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, _: B) {
        add_winding(self.target, self.query, self.options);
    }
}

impl Surface for HeightFieldRef<'_> {
    fn corner_bounds(&self) -> Aabb {
        self.header.bounds
    }

    fn has_open_edges(&self) -> bool {
        !self.header.bounds.is_empty()
    }

    fn masks(&self) -> Masks<'_> {
        Masks::NONE
    }

    fn first_triangle(&self) -> Option<Triangle> {
        self.triangles().next()
    }

    fn list_edges(&self, add: &mut dyn FnMut(&[Edges])) -> bool {
        let mut batch = EdgeBatch { field: self, edges: Zeroable::zeroed(), len: 0, add };
        let (source, [columns, rows]) = (self.source(), self.header.grid.cells());
        for (axis, last, count) in [(0, columns, rows), (1, rows, columns)] {
            for along in 0..count {
                let at = |across| if axis == 0 { [across, along] } else { [along, across] };
                for (cell, side) in [(0, 0), (last - 1, last)] {
                    if !source.is_hole(at(cell)) {
                        batch.push(at(side), axis, side == 0);
                    }
                }
            }
        }
        if !self.materials.is_empty() {
            let flags = &Line::bytes(self.lines)[self.header.rims()..];
            let nodes = Header::nodes(FIRST_STORED, &self.header.all()).zip(flags);
            for (node, _) in nodes.filter(|&(_, &flag)| flag != 0) {
                for cell in cells_in(self.header.cells_of(node)) {
                    for axis in (0..2).filter(|&axis| source.has_rim(cell, axis)) {
                        batch.push(cell, axis, !source.is_hole(cell));
                    }
                }
            }
        }
        batch.flush();
        true
    }

    #[cfg_attr(optimized, inline(always))]
    fn for_each_block<B: Backend>(&self, _: B, stats: Stats, mut test: impl FnMut(&Block, usize)) {
        for leaf in Header::nodes(0, &self.header.all()) {
            self.test_leaf(leaf.child().value(), stats, &mut test);
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn blocks_along<B: Backend>(
        &self,
        backend: B,
        ray: &Ray,
        stats: Stats,
        mut test: impl FnMut(&Block, usize),
    ) {
        let Some(nodes) = Nodes::<false>::along(backend, self, (Vec3::splat(0.0), *ray)) else {
            return;
        };
        let mut visitor = FnVisitor::new(
            Slabs::new(ray.origin, ray.direction, 0.0, [0.0; 3]),
            f32::MAX,
            |_| None,
            #[cfg_attr(optimized, inline(always))]
            |leaf, limit| {
                self.test_leaf(leaf, stats, &mut test);
                limit
            },
        );
        walk(backend, nodes, stats, &mut visitor);
    }
}

impl HeightFieldRef<'_> {
    #[cfg_attr(optimized, inline(always))]
    fn test_leaf(&self, leaf: u32, stats: Stats, test: &mut impl FnMut(&Block, usize)) {
        let mut block = Block::ZERO;
        let count = self.load(leaf, &mut block);
        stats.primitives(count);
        if count > 0 {
            test(&block, count);
        }
    }
}

/// Buffers open edges, and passes them to `add` a few blocks at a time.
struct EdgeBatch<'a> {
    field: &'a HeightFieldRef<'a>,
    edges: [Edges; if cfg!(microcontroller) { 1 } else { 8 }],
    len: usize,
    add: &'a mut dyn FnMut(&[Edges]),
}

impl EdgeBatch<'_> {
    /// Adds the side of a cell that starts at the sample `from` and faces along `axis`. It is directed
    /// as in its triangle, which lies after it on that axis if `ground_is_after`, and otherwise before
    /// it.
    fn push(&mut self, from: [u32; 2], axis: usize, ground_is_after: bool) {
        let mut to = from;
        to[1 - axis] += 1;
        let ends = if ground_is_after == (axis == 0) { [from, to] } else { [to, from] };
        for (rows, end) in self.edges[self.len / Block::LANES].iter_mut().zip(ends) {
            for (row, coordinate) in rows.iter_mut().zip(self.field.vertex(end)) {
                row[self.len % Block::LANES] = coordinate;
            }
        }
        self.len += 1;
        if self.len == self.edges.len() * Block::LANES {
            self.flush();
        }
    }

    fn flush(&mut self) {
        let (edges, used) =
            (&mut self.edges[..self.len.div_ceil(Block::LANES)], self.len % Block::LANES);
        if let Some([from, to]) = edges.last_mut().filter(|_| used > 0) {
            for (from, to) in from.iter_mut().zip(to) {
                let point = from[0];
                from[used..].fill(point);
                to[used..].fill(point);
            }
        }
        (self.add)(edges);
        self.len = 0;
    }
}

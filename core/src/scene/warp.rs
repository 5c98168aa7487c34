//! Shear and uneven scale, under which a sphere is not a sphere in the inner frame.
//!
//! The query then stays where it is, and each box and triangle that it comes to is moved out to it.
//! A vertex goes to the same bits whichever triangle or mesh it is in, so no seam opens.

use hitscan_kernels::{Block, Child, Node, Vec3, padding};

use super::frame::{Frame, Matrix};
use crate::query::Sink;
use crate::{Aabb, Feature, Hit};

/// The transform from the geometry to the frame of the query.
#[derive(Clone, Copy, Debug)]
pub struct Warp {
    linear: Matrix,
    translation: Vec3<f64>,
    mirrors: bool,
}

impl Warp {
    /// Out of `frame`, and then through `outer` if there is one.
    #[inline]
    pub(super) fn new(frame: &Frame, outer: Option<&Warp>) -> Self {
        let (linear, translation, mirrors) = (frame.linear(), frame.translation(), frame.mirrors());
        outer.map_or(Self { linear, translation, mirrors }, |outer| Self {
            linear: Matrix(linear.0.map(|column| outer.linear.times(column))),
            translation: outer.point(translation),
            mirrors: mirrors != outer.mirrors,
        })
    }

    #[inline(always)]
    pub(super) fn point(&self, point: Vec3<f64>) -> Vec3<f64> {
        self.linear.times(point) + self.translation
    }

    /// No less than the most by which it multiplies a length.
    pub(super) fn stretch(&self) -> f64 {
        self.linear.stretch()
    }

    /// The box round the image of a box, to the nearest `f32`.
    #[inline(always)]
    pub(super) fn bounds(&self, bounds: Aabb) -> Aabb {
        let (low, high) = (Vec3::from(bounds.min).widen(), Vec3::from(bounds.max).widen());
        let (center, half) =
            (self.point((low + high) * 0.5), self.linear.spread((high - low) * 0.5));
        Aabb { min: (center - half).to_result(), max: (center + half).to_result() }
    }

    /// Replaces a node's boxes with boxes round their images.
    #[inline(always)]
    pub(crate) fn move_boxes<const W: usize>(&self, node: &mut Node<W>) {
        for slot in 0..W {
            let bounds = self.bounds(Aabb::from_corners(node.corners(slot)));
            // Once as any tree pads its boxes, and once for the rounding of these and of the vertices.
            let bounds = bounds.grown(2.0 * padding(bounds.largest_magnitude()));
            let is_used = node.children[slot] != Child::NONE;
            node.set_corners(slot, if is_used { bounds } else { Aabb::EMPTY }.corners());
        }
    }

    /// The images of a block's triangles. A mirror swaps two corners, to keep the outside outside.
    #[inline(always)]
    pub(crate) fn block(&self, block: &Block) -> Block {
        let mut moved = *block;
        let [x, y, z] = &block.rows;
        for corner in 0..3 {
            let from = if self.mirrors { [0, 2, 1][corner] } else { corner };
            for lane in 0..Block::LANES {
                let point = Vec3::new(x[from][lane], y[from][lane], z[from][lane]).widen();
                let point = self.point(point).to_result();
                for (rows, value) in moved.rows.iter_mut().zip(point) {
                    rows[corner][lane] = value;
                }
            }
        }
        moved
    }

    /// A sink for hits on the triangles of [`Self::block`], which names their corners as the mesh does.
    #[inline(always)]
    pub(crate) fn unswap<'a>(&self, sink: &'a mut dyn Sink) -> impl Sink + 'a {
        Unswap { swapped: self.mirrors, sink }
    }
}

struct Unswap<'a> {
    swapped: bool,
    sink: &'a mut dyn Sink,
}

impl Sink for Unswap<'_> {
    fn limit(&self) -> f32 {
        self.sink.limit()
    }

    fn take(&mut self, hit: &Hit) {
        let mut hit = *hit;
        if self.swapped {
            hit.barycentrics.swap(1, 2);
            hit.feature = match hit.feature {
                Feature::Vertex(corner) => Feature::Vertex((3 - corner) % 3),
                Feature::Edge(edge) => Feature::Edge(2 - edge),
                other => other,
            };
        }
        self.sink.take(&hit);
    }

    fn take_unseen(&mut self) -> bool {
        self.sink.take_unseen()
    }
}

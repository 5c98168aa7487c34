//! Shear and uneven scale, under which a sphere is not a sphere in the inner frame.
//!
//! The query then stays where it is, and each box and triangle that it comes to is moved out to it.
//! A vertex goes to the same bits whichever triangle or mesh it is in, so no seam opens.

use hitscan_kernels::{Backend, Block, Child, Job, Node, Vec3, padding};

use super::frame::{Frame, Matrix, unit};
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

    /// A hit with its point and normals in the geometry's own frame.
    pub(super) fn lower(&self, hit: &Hit) -> Hit {
        let offset = Vec3::from(hit.point).widen() - self.translation;
        let normal = |normal: [f32; 3]| unit(self.linear.dots(Vec3::from(normal).widen()));
        Hit {
            point: self.linear.inverse().times(offset).to_result(),
            normal: normal(hit.normal),
            face_normal: normal(hit.face_normal),
            ..*hit
        }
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

    /// Replaces a node's boxes with boxes round their images. All queries share one copy of this.
    #[inline(always)]
    pub(crate) fn move_boxes<B: Backend, const W: usize>(&self, backend: B, node: &mut Node<W>) {
        backend.call(Move(self, node));
    }

    /// Replaces a block's triangles with their images, likewise. A mirror swaps two corners, to keep
    /// the outside outside.
    #[inline(always)]
    pub(crate) fn move_triangles<B: Backend>(&self, backend: B, block: &mut Block) {
        backend.call(Move(self, block));
    }

    /// A sink for hits on moved triangles, which names their corners as the mesh does.
    #[inline(always)]
    pub(crate) fn unswap<'a>(&self, sink: &'a mut dyn Sink) -> impl Sink + 'a {
        Unswap { swapped: self.mirrors, sink }
    }
}

struct Move<'a, T>(&'a Warp, &'a mut T);

impl<const W: usize> Job for Move<'_, Node<W>> {
    type Output = ();

    #[inline(always)]
    fn run<B: Backend>(self, _: B) {
        let Move(&warp, node) = self;
        for slot in 0..W {
            let bounds = warp.bounds(Aabb::from_corners(node.corners(slot)));
            // Once as any tree pads its boxes, and once for the rounding of these and of the vertices.
            let bounds = bounds.grown(2.0 * padding(bounds.largest_magnitude()));
            let is_used = node.children[slot] != Child::NONE;
            node.set_corners(slot, if is_used { bounds } else { Aabb::EMPTY }.corners());
        }
    }
}

impl Job for Move<'_, Block> {
    type Output = ();

    #[inline(always)]
    fn run<B: Backend>(self, _: B) {
        let Move(&warp, block) = self;
        let [x, y, z] = &mut block.rows;
        for corner in 0..3 {
            let (x, y, z) = (&mut x[corner], &mut y[corner], &mut z[corner]);
            for lane in 0..Block::LANES {
                let point = Vec3::new(x[lane], y[lane], z[lane]).widen();
                [x[lane], y[lane], z[lane]] = warp.point(point).to_result();
            }
        }
        if warp.mirrors {
            block.rows.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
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

    fn wants(&self, t: f32, primitive: u32) -> bool {
        self.sink.wants(t, primitive)
    }
}

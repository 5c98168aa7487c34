//! Shear and uneven scale, under which a sphere is not a sphere in the inner frame.
//!
//! The query then stays in its own frame, and each box and triangle that it visits is transformed into
//! that frame. A vertex goes to the same bits whichever triangle or mesh it is in, so no seam opens.

use super::aabb::Aabb;
use super::frame::Frame;
use super::matrix::Matrix;
use super::transform::Transform;
use hitscan_kernels::{Backend, Block, Child, Node, Vec3, padding};

/// The transform from the geometry to the frame of the query.
#[derive(Clone, Copy, Debug)]
pub struct Affine {
    pub(crate) linear: Matrix,
    pub(crate) translation: Vec3<f64>,
    pub(crate) mirrors: bool,
}

impl Affine {
    /// Out of `frame`, and then through `outer` if there is one.
    #[inline]
    pub(crate) fn new(frame: &Frame, outer: Option<&Affine>) -> Self {
        let (linear, translation, mirrors) = (frame.linear(), frame.translation(), frame.mirrors());
        let inner = Self { linear, translation, mirrors };
        outer.map_or(inner, |outer| outer.after(&inner))
    }

    /// From a transform that need not have been checked.
    #[inline]
    pub(crate) fn of(transform: &Transform) -> Self {
        let linear @ Matrix([x, y, z]) = Matrix::of(transform);
        let translation = Vec3::from(transform.translation()).widen();
        Self { linear, translation, mirrors: x.dot(y.cross(z)) < 0.0 }
    }

    /// `inner`, and then this.
    #[inline]
    pub(crate) fn after(&self, inner: &Affine) -> Self {
        Self {
            linear: Matrix(inner.linear.0.map(|column| self.linear.times(column))),
            translation: self.point(inner.translation),
            mirrors: inner.mirrors != self.mirrors,
        }
    }

    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn point(&self, point: Vec3<f64>) -> Vec3<f64> {
        self.linear.times(point) + self.translation
    }

    /// An upper bound on the factor by which it scales a length.
    pub(crate) fn stretch(&self) -> f64 {
        self.linear.stretch()
    }

    /// Zero if its scale is uniform, and otherwise at least the fraction by which its scale varies, up
    /// to 1.
    pub(crate) fn unevenness(&self) -> f64 {
        let (Matrix([x, y, z]), stretch) = (self.linear, self.stretch());
        (1.0 - x.dot(y.cross(z)).abs() / (stretch * stretch * stretch)).abs()
    }

    /// The inverse transform.
    pub(crate) fn inverse(&self) -> Self {
        let linear = self.linear.inverse();
        Self { linear, translation: -linear.times(self.translation), mirrors: self.mirrors }
    }

    /// The bounding box of a transformed box, to the nearest `f32`.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn bounds(&self, bounds: Aabb) -> Aabb {
        let (low, high) = (Vec3::from(bounds.min).widen(), Vec3::from(bounds.max).widen());
        let (center, half) =
            (self.point((low + high) * 0.5), self.linear.spread((high - low) * 0.5));
        Aabb { min: (center - half).to_result(), max: (center + half).to_result() }
    }

    /// Replaces a node's boxes with the bounding boxes of their transformed copies. All queries share
    /// one copy of this.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn move_boxes<B: Backend, const W: usize>(&self, backend: B, node: &mut Node<W>) {
        backend.out_of_line(
            #[cfg_attr(optimized, inline(always))]
            || {
                let affine = *self;
                for slot in 0..W {
                    let bounds = affine.bounds(Aabb::from_corners(node.corners(slot)));
                    // Twice the padding: once as in any tree, and once for rounding the transformed
                    // boxes and vertices.
                    let bounds = bounds.grown(2.0 * padding(bounds.largest_magnitude()));
                    let is_used = node.children[slot] != Child::NONE;
                    node.set_corners(slot, if is_used { bounds } else { Aabb::EMPTY }.corners());
                }
            },
        );
    }

    /// Transforms a block's triangles. Under a mirror two corners are swapped, so that fronts still
    /// face outward.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn move_triangles<B: Backend>(&self, backend: B, block: &mut Block) {
        backend.out_of_line(
            #[cfg_attr(optimized, inline(always))]
            || {
                let affine = *self;
                let [x, y, z] = &mut block.rows;
                for corner in 0..3 {
                    let (x, y, z) = (&mut x[corner], &mut y[corner], &mut z[corner]);
                    for lane in 0..Block::LANES {
                        let point = Vec3::new(x[lane], y[lane], z[lane]).widen();
                        [x[lane], y[lane], z[lane]] = affine.point(point).to_result();
                    }
                }
                if affine.mirrors {
                    block.rows.iter_mut().for_each(|corners| corners.swap(1, 2));
                }
            },
        );
    }
}

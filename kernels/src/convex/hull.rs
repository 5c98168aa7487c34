//! A hull's own faces and corners against the triangles that its box has let through.

use super::axes::{Slab, normal_of};
use super::bound::Bound;
use super::planes::Planes;
use crate::round::{heights, into_frame};
use crate::{Backend, Block, Entered, Lanes, Vec3};

/// A hull in its place.
#[derive(Clone, Copy, Debug)]
pub struct HullKernel<'a> {
    /// Its faces, in its own frame.
    pub planes: &'a [Planes],
    /// Its corners, likewise.
    pub corners: &'a [[f32; 3]],
    /// Where its origin is.
    pub origin: Vec3<f32>,
    /// Its axes, as unit vectors.
    pub axes: [Vec3<f32>; 3],
    /// The length of one unit of its frame.
    pub scale: f32,
}

impl HullKernel<'_> {
    /// Narrows the `bound` of the triangles from `first` on, of which those in `open` are still in
    /// question, and adds those that remain to `found`. The hull is grown by `radius`, and moves by
    /// `heading` in each unit of distance.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn narrow<B: Backend, const SWEEP: bool>(
        &self,
        backend: B,
        (block, first): (&Block, usize),
        (radius, heading): (B::Lanes, Vec3<f32>),
        (mut bound, open): (Bound<B::Lanes, SWEEP>, u32),
        found: &mut Entered<8>,
    ) {
        let corners = [
            into_frame(block.corner(backend, 0, first), self.origin, &self.axes),
            into_frame(block.corner(backend, 1, first), self.origin, &self.axes),
            into_frame(block.corner(backend, 2, first), self.origin, &self.axes),
        ];
        let [x, y, z] = self.axes;
        let motion = Vec3::new(heading.dot(x), heading.dot(y), heading.dot(z)).broadcast(radius);
        bound.narrow(self.along_normals(corners, radius, motion));

        let mut rows = [[0.0; Block::LANES]; 12];
        let [a, b, c] = corners;
        let lanes = [a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z, radius, bound.enter, bound.leave];
        for row in 0..rows.len() {
            lanes[row].store(&mut rows[row], 0);
        }
        let mut open = open & bound.open();
        while open != 0 {
            let lane = open.trailing_zeros() as usize % Block::LANES;
            open &= open - 1;
            let mut lanes = lanes;
            for row in 0..rows.len() {
                lanes[row] = backend.splat(rows[row][lane]);
            }
            let [ax, ay, az, bx, by, bz, cx, cy, cz, radius, enter, leave] = lanes;
            let corners = [Vec3::new(ax, ay, az), Vec3::new(bx, by, bz), Vec3::new(cx, cy, cz)];
            let Bound { enter, leave } = self.past_faces::<B, SWEEP>(
                backend,
                corners,
                radius,
                motion,
                Bound { enter, leave },
            );
            let enter = -(-enter).least();
            found.distances[(first + lane) % Block::LANES] = enter + 0.0;
            found.slots |= u32::from(enter <= leave.least()) << (first + lane);
        }
    }

    /// The slab of each triangle's normal.
    #[cfg_attr(optimized, inline(always))]
    fn along_normals<L: Lanes>(
        &self,
        corners: [Vec3<L>; 3],
        radius: L,
        motion: Vec3<L>,
    ) -> Slab<L> {
        let axis = normal_of(corners);
        let (mut least, mut most) = (radius.constant(f32::MAX), radius.constant(f32::MIN));
        for &corner in self.corners {
            let height = Vec3::from(corner).broadcast(radius).fused_dot(axis);
            (least, most) = (least.smaller(height), most.larger(height));
        }
        let ((low, high), scale) = (heights(corners, axis), radius.constant(self.scale));
        let reach = radius * axis.fused_dot(axis).square_root();
        let (low, high) = (low - most * scale - reach, high - least * scale + reach);
        Slab { axis, low, high, speed: axis.fused_dot(motion) }
    }

    /// The bound of one triangle, which is in every lane, by a different face in each.
    #[cfg_attr(optimized, inline(always))]
    fn past_faces<B: Backend, const SWEEP: bool>(
        &self,
        backend: B,
        corners: [Vec3<B::Lanes>; 3],
        radius: B::Lanes,
        motion: Vec3<B::Lanes>,
        mut bound: Bound<B::Lanes, SWEEP>,
    ) -> Bound<B::Lanes, SWEEP> {
        let scale = backend.splat(self.scale);
        for Planes { normals: [x, y, z], offsets } in self.planes {
            let mut first = 0;
            while first < Planes::LANES {
                let normal = Vec3::new(
                    backend.load(x, first),
                    backend.load(y, first),
                    backend.load(z, first),
                );
                let offset = backend.load(offsets, first).loose_mul_add(scale, radius);
                bound.pass(heights(corners, normal).0 - offset, normal.fused_dot(motion));
                first += B::Lanes::WIDTH;
            }
        }
        bound
    }
}

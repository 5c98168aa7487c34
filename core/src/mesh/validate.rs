//! Checks a mesh's triangles against its tree and its header, in lanes.

use super::view::{Layout, MeshRef};
use crate::geometry::{Aabb, MAX_COORDINATE};
use crate::tree::TreeError;
use core::borrow::Borrow;
use core::ops::Range;
use hitscan_kernels::{Backend, Block, Job, Lanes, Mask};

pub(super) struct Validate<'m, 'a, L: Layout>(pub &'m MeshRef<'a, L>);

impl<L: Layout> Job for Validate<'_, '_, L> {
    type Output = Result<usize, TreeError>;

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) -> Self::Output {
        let (mesh, data) = (self.0, self.0.data());
        let (mut triangles, mut bounds) = (0, Aabb::EMPTY);
        let deepest = L::validate(
            data,
            #[cfg_attr(optimized, inline(always))]
            |leaf, least_id| {
                let mut corners = Corners::new(backend);
                for block in 0..L::MAX_LEAF / Block::LANES {
                    if block * Block::LANES < L::leaf_len(leaf) {
                        let block = L::load(&data, leaf, block * Block::LANES);
                        corners.add(backend, block.borrow(), least_id..mesh.header.triangles);
                    }
                }
                let leaf_bounds = corners.bounds()?;
                triangles += L::leaf_len(leaf);
                bounds = bounds.union(leaf_bounds);
                Some(leaf_bounds.padded())
            },
        )?;
        let adds_up = triangles == mesh.triangle_count() && bounds == mesh.corner_bounds();
        if adds_up { Ok(deepest) } else { Err(TreeError::Totals) }
    }
}

/// What each lane has seen of a leaf.
struct Corners<R> {
    low: [R; 3],
    high: [R; 3],
    /// Of every coordinate. It keeps any NaN, which a least or a greatest may lose.
    sum: R,
    has_bad_id: bool,
}

impl<R: Lanes> Corners<R> {
    #[cfg_attr(optimized, inline(always))]
    fn new(backend: impl Backend<Lanes = R>) -> Self {
        let far = backend.splat(f32::INFINITY);
        Corners { low: [far; 3], high: [-far; 3], sum: backend.splat(0.0), has_bad_id: false }
    }

    /// Takes in every lane of a block, used or not.
    #[cfg_attr(optimized, inline(always))]
    fn add(&mut self, backend: impl Backend<Lanes = R>, block: &Block, ids: Range<u32>) {
        for step in 0..Block::LANES / R::WIDTH {
            for axis in 0..3 {
                let ([a, b, c], first) = (&block.rows[axis], step * R::WIDTH);
                let (a, b) = (backend.load(a, first), backend.load(b, first));
                let c = backend.load(c, first);
                self.low[axis] = a.smaller(b).smaller(c).smaller(self.low[axis]);
                self.high[axis] = a.larger(b).larger(c).larger(self.high[axis]);
                self.sum = self.sum + (a + b + c);
            }
        }
        let (least, count) = (ids.start, ids.end.saturating_sub(ids.start));
        for id in block.ids {
            self.has_bad_id |= id.wrapping_sub(least) >= count;
        }
    }

    /// The box around them all, if every coordinate and id is in range.
    #[cfg_attr(optimized, inline(always))]
    fn bounds(&self) -> Option<Aabb> {
        if self.has_bad_id | (!self.sum.equal(self.sum)).any() {
            return None;
        }
        let ([x, y, z], [u, v, w]) = (self.low, self.high);
        let bounds = Aabb {
            min: [x.least(), y.least(), z.least()],
            max: [-(-u).least(), -(-v).least(), -(-w).least()],
        };
        (bounds.largest_magnitude() <= MAX_COORDINATE).then_some(bounds)
    }
}

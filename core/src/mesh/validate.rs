//! Checks a mesh's triangles against its tree and its header, in lanes.

use super::{Layout, MeshRef};
use crate::geometry::MAX_COORDINATE;
use crate::query::Search;
use crate::{Aabb, Isa, TreeError};
use core::borrow::Borrow;
use hitscan_kernels::{Backend, Block, Job, Lanes, Mask};

impl<L: Layout> MeshRef<'_, L> {
    /// Checks all that queries rely on: the tree's shape, that each box holds what is under it, the
    /// triangles' coordinates and ids, and the bound on the stack. Returns the most entries of the
    /// stack that a query can need.
    ///
    /// # Errors
    /// Only if the memory has been damaged: every way to get a mesh gives a valid one.
    pub fn validate(&self) -> Result<usize, TreeError> {
        Validate(self).dispatch(Isa::detect())
    }
}

struct Validate<'m, 'a, L: Layout>(&'m MeshRef<'a, L>);

impl<L: Layout> Job for Validate<'_, '_, L> {
    type Output = Result<usize, TreeError>;

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) -> Self::Output {
        let (mesh, data) = (self.0, self.0.data());
        let (mut triangles, mut bounds) = (0, Aabb::EMPTY);
        let deepest = L::validate(
            data,
            #[inline(always)]
            |leaf| {
                let mut corners = Corners::new(backend);
                for block in 0..L::MAX_LEAF / Block::LANES {
                    if block * Block::LANES < L::leaf_len(leaf) {
                        let block = L::load(&data, leaf, block * Block::LANES);
                        corners.add(backend, block.borrow(), mesh.header.triangles);
                    }
                }
                let leaf_bounds = corners.bounds()?;
                triangles += L::leaf_len(leaf);
                bounds = bounds.union(leaf_bounds);
                Some(leaf_bounds.padded())
            },
        )?;
        let adds_up = triangles == mesh.triangle_count() && bounds == mesh.extent();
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
    #[inline(always)]
    fn new(backend: impl Backend<Lanes = R>) -> Self {
        let far = backend.splat(f32::INFINITY);
        Corners { low: [far; 3], high: [-far; 3], sum: backend.splat(0.0), has_bad_id: false }
    }

    /// Takes in every lane of a block, used or not.
    #[inline(always)]
    fn add(&mut self, backend: impl Backend<Lanes = R>, block: &Block, triangles: u32) {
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
        for id in block.ids {
            self.has_bad_id |= id >= triangles;
        }
    }

    /// The box around them all, if every coordinate and id is in range.
    #[inline(always)]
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

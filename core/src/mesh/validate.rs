//! Checks a mesh's triangles against its tree and its header, in lanes.

use super::view::{Layout, MeshRef};
use crate::geometry::{Aabb, MAX_COORDINATE};
use crate::tree::TreeError;
use core::borrow::Borrow;
use core::ops::Range;
use hitscan_kernels::{Backend, Block, Job, Lanes, Mask, Real, padding};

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
                let ids = least_id..mesh.header.triangles;
                triangles += L::leaf_len(leaf);
                match cfg!(microcontroller) {
                    true => check_in_turn::<L>(&data, leaf, ids, &mut bounds),
                    false => check_in_lanes::<L>(backend, &data, leaf, ids, &mut bounds),
                }
            },
        )?;
        let adds_up = triangles == mesh.triangle_count() && bounds == mesh.corner_bounds();
        if adds_up { Ok(deepest) } else { Err(TreeError::Totals) }
    }
}

/// The padded box around a leaf, if every coordinate and id is in range. It adds the leaf to `whole`.
#[cfg_attr(optimized, inline(always))]
fn check_in_lanes<L: Layout>(
    backend: impl Backend,
    data: &L::Data<'_>,
    leaf: u32,
    ids: Range<u32>,
    whole: &mut Aabb,
) -> Option<Aabb> {
    let mut corners = Corners::new(backend);
    for block in 0..L::MAX_LEAF / Block::LANES {
        if block * Block::LANES < L::leaf_len(leaf) {
            let block = L::load(data, leaf, block * Block::LANES);
            corners.add(backend, block.borrow(), ids.clone());
        }
    }
    let bounds = corners.bounds()?;
    *whole = whole.union(bounds);
    Some(bounds.padded())
}

/// The same, with little code and no block on the stack.
#[cfg_attr(optimized, inline(always))]
fn check_in_turn<L: Layout>(
    data: &L::Data<'_>,
    leaf: u32,
    ids: Range<u32>,
    whole: &mut Aabb,
) -> Option<Aabb> {
    let (mut bounds, mut magnitude) = (Aabb::EMPTY, 0.0);
    for index in 0..L::stored_len(leaf) {
        let triangle = &L::triangle(data, leaf, index);
        ids.contains(&triangle.primitive).then_some(())?;
        for corner in &triangle.corners {
            for (axis, &value) in corner.iter().enumerate() {
                (value.abs() <= MAX_COORDINATE).then_some(())?;
                include(&mut bounds, axis, value);
            }
        }
    }
    for axis in 0..3 {
        for value in [bounds.min[axis], bounds.max[axis]] {
            magnitude = value.abs().larger(magnitude);
            include(whole, axis, value);
        }
    }
    for axis in 0..3 {
        bounds.min[axis] -= padding(magnitude);
        bounds.max[axis] += padding(magnitude);
    }
    Some(bounds)
}

fn include(bounds: &mut Aabb, axis: usize, value: f32) {
    bounds.min[axis] = value.smaller(bounds.min[axis]);
    bounds.max[axis] = value.larger(bounds.max[axis]);
}

/// What each lane has seen of a leaf.
struct Corners<R> {
    low: [R; 3],
    high: [R; 3],
    /// The sum of every coordinate. It keeps any NaN, which a minimum or a maximum may lose.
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

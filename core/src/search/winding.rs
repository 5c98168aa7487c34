//! The query for a generalised winding number: the solid angle that triangles cover as seen from a
//! point, over 4π. It is positive behind a face.

use crate::geometry::{Frame, Matrix, Ray};
use core::cell::Cell;
use hitscan_kernels::Vec3;

/// A winding number of 1, in the fixed point that makes a sum the same in any order.
pub(crate) const TURN: i64 = 1 << 36;

/// A point, and what the meshes that it has met add up to there. It makes no hits, and other
/// primitives add nothing.
#[derive(Debug)]
pub struct Winding {
    pub(crate) point: [f32; 3],
    /// Takes vectors out to the world, where angles are measured, unless this is the world.
    pub(crate) to_world: Option<Matrix>,
    /// Whether to assume that a filter keeps or drops whole closed surfaces, unless a line through the
    /// point shows otherwise. That saves calling it for every triangle.
    pub(crate) trusts_filters: bool,
    /// Whether only meshes whose bounds hold the point can add anything.
    pub(crate) is_local: bool,
    total: Cell<i64>,
    closed: Cell<i64>,
}

impl Winding {
    /// At a point of geometry that `may_be_open` somewhere. `None` if the point is out of range.
    pub(super) fn new(point: [f32; 3], trusts_filters: bool, may_be_open: bool) -> Option<Self> {
        Ray::new(point, [0.0; 3]).is_in_range().then(|| Winding {
            point,
            to_world: None,
            trusts_filters,
            is_local: trusts_filters && !may_be_open,
            total: Cell::new(0),
            closed: Cell::new(0),
        })
    }

    /// Adds what `search` finds for the same point within `frame`.
    pub(crate) fn add_within(
        &self,
        frame: &Frame,
        may_be_open: bool,
        search: impl FnOnce(&Winding),
    ) {
        let point = frame.point_in(Vec3::from(self.point).widen()).to_result();
        let Some(mut inner) = Winding::new(point, self.trusts_filters, may_be_open) else { return };
        let linear = frame.linear();
        let through = |outer: Matrix| Matrix(linear.0.map(|column| outer.times(column)));
        inner.to_world = Some(self.to_world.map_or(linear, through));
        search(&inner);
        self.add(inner.total.get(), inner.closed.get());
    }

    /// Adds so many [`TURN`]ths, of which `closed` come from closed meshes.
    pub(crate) fn add(&self, total: i64, closed: i64) {
        self.total.update(|sum| sum.wrapping_add(total));
        self.closed.update(|sum| sum.wrapping_add(closed));
    }

    /// The winding number so far.
    pub(super) fn total(&self) -> f64 {
        self.total.get() as f64 / TURN as f64
    }

    /// Whether the closed meshes would wind round the point by themselves.
    pub(super) fn is_in_closed_mesh(&self) -> bool {
        self.closed.get() != 0
    }
}

/// Makes the primitives of a structure that has no meshes add nothing to a [`Winding`].
macro_rules! adds_no_winding {
    ($structure:ty) => {
        impl<C: ?Sized, const GENERAL: bool> hitscan_kernels::Job
            for $crate::search::Traversal<'_, $structure, $crate::search::Winding, C, GENERAL>
        {
            type Output = ();

            fn run<B: hitscan_kernels::Backend>(self, _: B) {}
        }
    };
}
pub(crate) use adds_no_winding;

//! Translating a scene's boxes, for a query whose coordinates are relative to a base.
//!
//! Near the base the subtraction is exact, so there the boxes are as close as `f32` can store them.

use crate::tree::BoxTest;
use hitscan_kernels::{Backend, Entered, Node, PADDING, Real, Vec3, padding};

/// A translation of every box by minus the base.
#[derive(Clone, Copy)]
pub(super) struct Shift {
    /// The base, as the sum of two `f32`.
    coarse: [f32; 3],
    fine: [f32; 3],
    /// A moved box grows by this fraction of its largest coordinate, and by `least` more.
    fraction: f32,
    least: f32,
}

impl Shift {
    /// For instances with no more than this [slack](crate::search::InstanceBounds).
    pub fn new(base: Vec3<f64>, slack: f32) -> Self {
        let coarse = base.narrow();
        let fine = (base - coarse.widen()).narrow();
        // Once for the hits of an instance that is so far from the base, and once for this rounding.
        let fraction = (slack + 1.0) * PADDING;
        let least = padding(fine.largest_magnitude());
        Self { coarse: coarse.to_array(), fine: fine.to_array(), fraction, least }
    }

    /// All queries share one copy of this.
    #[cfg_attr(optimized, inline(always))]
    fn apply<B: Backend, const W: usize>(&self, backend: B, node: &Node<W>) -> Node<W> {
        backend.out_of_line(
            #[cfg_attr(optimized, inline(always))]
            || {
                let (mut moved, mut growth) = (*node, [0.0; W]);
                for (axis, [low, high]) in moved.planes.iter_mut().enumerate() {
                    for slot in 0..W {
                        low[slot] = low[slot] - self.coarse[axis] - self.fine[axis];
                        high[slot] = high[slot] - self.coarse[axis] - self.fine[axis];
                        // For an unused slot this stays zero.
                        growth[slot] = growth[slot].larger(-low[slot]).larger(high[slot]);
                    }
                }
                for [low, high] in &mut moved.planes {
                    for slot in 0..W {
                        let growth = growth[slot] * self.fraction + self.least;
                        low[slot] = (low[slot] - growth).larger(f32::MIN);
                        high[slot] = (high[slot] + growth).smaller(f32::MAX);
                    }
                }
                moved
            },
        )
    }
}

/// A test of boxes that are first shifted, if they need to be.
pub(super) struct Shifted<'a, T>(pub T, pub Option<&'a Shift>);

impl<T: BoxTest> BoxTest for Shifted<'_, T> {
    #[cfg_attr(optimized, inline(always))]
    fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        distance: f32,
    ) -> Entered<W> {
        let moved;
        let node = match self.1 {
            Some(shift) => {
                moved = shift.apply(backend, node);
                &moved
            }
            None => node,
        };
        self.0.enter(backend, node, distance)
    }

    #[cfg_attr(optimized, inline(always))]
    fn distance(&self, t: f32) -> f32 {
        self.0.distance(t)
    }

    #[cfg_attr(optimized, inline(always))]
    fn is_slab_test(&self) -> bool {
        self.0.is_slab_test()
    }
}

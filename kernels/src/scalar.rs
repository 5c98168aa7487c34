//! The portable backend: one box or triangle at a time, leaving each as early as it can.

use crate::backend::sealed::Sealed;
use crate::shear::is_missed;
use crate::{Backend, Block, Entered, Job, Node, Real, Shear, Slabs, Stack, Vec3};

pub(crate) const NAME: &str = "scalar";

/// Runs anywhere.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scalar(());

impl Scalar {
    /// # Safety
    /// None is needed; the signature is that of the other backends.
    pub(crate) unsafe fn new() -> Self {
        Scalar(())
    }
}

impl Sealed for Scalar {}

impl Backend for Scalar {
    type Lanes = f32;

    const PREFETCHES: bool = false;

    #[inline(never)]
    fn call<J: Job>(self, job: J) -> J::Output {
        job.run(self)
    }

    #[cfg_attr(optimized, inline(always))]
    fn splat(self, value: f32) -> f32 {
        value
    }

    #[cfg_attr(optimized, inline(always))]
    fn load<const W: usize>(self, row: &[f32; W], first: usize) -> f32 {
        row[first]
    }

    #[cfg_attr(optimized, inline(always))]
    fn transpose<'a>(self, point: impl Fn(usize) -> &'a [f32; 4]) -> Vec3<f32> {
        let &[x, y, z, _] = point(0);
        Vec3::new(x, y, z)
    }

    #[cfg_attr(optimized, inline(always))]
    fn prefetch(self, _: *const u8) {}

    #[cfg_attr(for_speed, inline(always))]
    fn enter<const W: usize>(self, slabs: &Slabs, node: &Node<W>, limit: f32) -> Entered<W> {
        let mut entered = Entered { slots: 0, distances: [0.0; W] };
        'slots: for slot in 0..W {
            let (mut near, mut far) = (slabs.start, limit);
            for axis in 0..3 {
                let ((near_row, far_row), inverse) = (slabs.rows(node, axis), slabs.inverse[axis]);
                near = (near_row[slot] * inverse + slabs.near_offset[axis]).larger(near);
                far = (far_row[slot] * inverse + slabs.far_offset[axis]).smaller(far);
                if near > far {
                    continue 'slots;
                }
            }
            entered.slots |= 1 << slot;
            entered.distances[slot] = near;
        }
        entered
    }

    #[cfg_attr(optimized, inline(always))]
    fn slots_sharing<const W: usize>(self, node: &Node<W>, slots: u32, mask: u32) -> u32 {
        if slots == 0 {
            return 0;
        }
        let mut sharing = 0;
        for slot in 0..W {
            sharing |= u32::from(node.spare[slot] & mask != 0) << slot;
        }
        slots & sharing
    }

    #[cfg_attr(optimized, inline(always))]
    fn push_sorted<const W: usize>(
        self,
        stack: &mut Stack,
        node: &Node<W>,
        entered: &Entered<W>,
        _: bool,
    ) {
        let mut left = entered.slots;
        while left != 0 {
            let mut farthest = left.trailing_zeros() as usize % W;
            let mut rivals = left & (left - 1);
            while rivals != 0 {
                let slot = rivals.trailing_zeros() as usize % W;
                if entered.distances[slot].to_bits() >= entered.distances[farthest].to_bits() {
                    farthest = slot;
                }
                rivals &= rivals - 1;
            }
            stack.push(node.children[farthest], entered.distances[farthest]);
            left &= !(1 << farthest);
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn candidates(self, shear: &Shear, block: &Block, count: usize) -> u32 {
        let mut lanes = 0;
        for lane in 0..count.min(Block::LANES) {
            lanes |= u32::from(!is_missed(shear.edge_values(self, block, lane))) << lane;
        }
        lanes
    }
}

//! What every instruction set provides, and the jobs that run on one.

use crate::{Block, Child, Isa, Lanes, Node, Shear, Slabs, Stack, Vec3, Window};

pub(crate) mod sealed {
    pub trait Sealed {}
}

/// Work that is written once and compiled for each backend.
pub trait Job: Sized {
    /// What the work gives.
    type Output;

    /// Does the work. This, and all that it passes `backend` to, must be forced inline.
    fn run<B: Backend>(self, backend: B) -> Self::Output;

    /// Does the work on the backend of `isa`.
    #[cfg_attr(optimized, inline(always))]
    fn dispatch(self, isa: Isa) -> Self::Output {
        isa.run(self)
    }
}

struct Closure<F>(F);

impl<R, F: FnOnce() -> R> Job for Closure<F> {
    type Output = R;

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, _: B) -> R {
        self.0()
    }
}

/// The children of a node that a query enters.
#[derive(Clone, Copy, Debug)]
pub struct Entered<const W: usize> {
    /// Bit i is set if slot i is entered.
    pub slots: u32,
    /// For each slot entered, how far away it is, in any measure that is never negative or NaN.
    pub distances: [f32; W],
}

/// One instruction set's kernels. A value proves that the CPU supports them.
pub trait Backend: Copy + sealed::Sealed {
    /// As many `f32` as a register holds.
    type Lanes: Lanes;

    /// Whether [`prefetch`](Self::prefetch) does anything.
    const PREFETCHES: bool = true;

    /// Runs `job` in a function of its own that is compiled for this backend. Nothing is dispatched,
    /// so a job can call another this way to share its code. On x86 the compiler may still inline a
    /// job that has only one caller, as it ignores `inline(never)` beside `target_feature`.
    fn call<J: Job>(self, job: J) -> J::Output;

    /// [`call`](Self::call) for a closure, which must be forced inline. All the callers of the function
    /// that makes the closure then share one copy of it.
    #[cfg_attr(optimized, inline(always))]
    fn out_of_line<R>(self, work: impl FnOnce() -> R) -> R {
        self.call(Closure(work))
    }

    /// `value` in every lane.
    fn splat(self, value: f32) -> Self::Lanes;

    /// The lanes from `row[first]` on. A row narrower than the lanes is repeated.
    fn load<const W: usize>(self, row: &[f32; W], first: usize) -> Self::Lanes;

    /// For each lane, the first three floats of `point(lane)`.
    fn transpose<'a>(self, point: impl Fn(usize) -> &'a [f32; 4]) -> Vec3<Self::Lanes>;

    /// The columns of a square, as rows.
    #[cfg_attr(optimized, inline(always))]
    fn columns(self, rows: &[[f32; 8]; 8]) -> [[f32; 8]; 8] {
        core::array::from_fn(|column| core::array::from_fn(|row| rows[row][column]))
    }

    /// For each of `lanes`, the item of `row` that its lowest three bits name.
    #[cfg_attr(optimized, inline(always))]
    fn pick(self, row: &[f32; 8], lanes: &[u32; 8]) -> [f32; 8] {
        core::array::from_fn(|i| row[lanes[i] as usize % 8])
    }

    /// Eight whole numbers as floats.
    #[cfg_attr(optimized, inline(always))]
    fn widen(self, row: &[u16; 8]) -> [f32; 8] {
        core::array::from_fn(|lane| row[lane].into())
    }

    /// [`leaf_ranges`](crate::leaf_ranges) of whole numbers.
    #[cfg_attr(optimized, inline(always))]
    fn leaf_ranges(self, rows: Window<u16>) -> [[f32; 8]; 2] {
        crate::leaf_ranges(rows)
    }

    /// Starts to fetch the cache line at `address`, which need not be valid.
    fn prefetch(self, address: *const u8);

    /// The child-box test: which boxes the ray enters no farther than `limit`, which comes from
    /// [`Slabs::distance`].
    fn enter<const W: usize>(self, slabs: &Slabs, node: &Node<W>, limit: f32) -> Entered<W>;

    /// Those of `slots` whose spare word shares a bit with `mask`.
    fn slots_sharing<const W: usize>(self, node: &Node<W>, slots: u32, mask: u32) -> u32;

    /// Pushes the children entered, nearest on top. Distances that nearly tie may come in any order.
    ///
    /// `marked` promises that `entered` is just as [`enter`](Backend::enter) made it, which lets a
    /// backend keep what it likes in the distances of the slots that are not entered.
    fn push_sorted<const W: usize>(
        self,
        stack: &mut Stack,
        node: &Node<W>,
        entered: &Entered<W>,
        marked: bool,
    );

    /// Pushes the children in `slots`, the highest slot on top, with no distances to be culled by.
    #[cfg_attr(optimized, inline(always))]
    fn push_in_order<const W: usize>(self, stack: &mut Stack, node: &Node<W>, mut slots: u32) {
        while slots != 0 {
            stack.push(node.children[slots.trailing_zeros() as usize % W], 0.0);
            slots &= slots - 1;
        }
    }

    /// Returns the child in the highest of `slots` and pushes the others; with none, pops. The walk
    /// then waits for no comparison of distances.
    #[cfg_attr(optimized, inline(always))]
    fn descend_in_order<const W: usize>(
        self,
        stack: &mut Stack,
        node: &Node<W>,
        slots: u32,
    ) -> Option<Child> {
        let Some(highest) = slots.checked_ilog2() else { return stack.pop() };
        self.push_in_order(stack, node, slots ^ 1 << highest);
        Some(node.children[highest as usize % W])
    }

    /// The batch triangle test: bit i is set unless the ray's line certainly misses triangle i of
    /// the first `count`, which is from 1 to 8. [`Shear::exact_test`] decides those that remain.
    fn candidates(self, shear: &Shear, block: &Block, count: usize) -> u32;

    /// Drops the entries beyond `limit`, and keeps the order of the rest.
    #[cfg_attr(optimized, inline(always))]
    fn cull(self, stack: &mut Stack, limit: f32) {
        stack.cull(limit);
    }

    /// Returns the nearest child entered and pushes the others; with none entered, pops.
    #[cfg_attr(for_speed, inline(always))]
    fn descend<const W: usize>(
        self,
        stack: &mut Stack,
        node: &Node<W>,
        entered: &Entered<W>,
        marked: bool,
    ) -> Option<Child> {
        if cfg!(microcontroller) {
            self.push_sorted(stack, node, entered, marked);
        }
        if cfg!(microcontroller) || entered.slots == 0 {
            return stack.pop();
        }
        let first = entered.slots.trailing_zeros() as usize % W;
        let others = entered.slots & (entered.slots - 1);
        if others == 0 {
            return Some(node.children[first]);
        }
        if others & (others - 1) == 0 {
            let second = others.trailing_zeros() as usize % W;
            let in_order =
                entered.distances[first].to_bits() <= entered.distances[second].to_bits();
            let (near, far) =
                core::hint::select_unpredictable(in_order, (first, second), (second, first));
            stack.push(node.children[far % W], entered.distances[far % W]);
            return Some(node.children[near % W]);
        }
        self.push_sorted(stack, node, entered, marked);
        stack.pop()
    }
}

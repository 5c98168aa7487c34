//! The slab test of a ray against all 64 children of a block at once.
//!
//! The children are boxes on a lattice, so their planes are worked out and not stored. Like every
//! box test here this one is padded, and so only narrows the search: [`super::exact`] decides.
//!
//! Children are numbered as if the ray's direction were positive on every axis. A ray can then only
//! move on to higher numbers, so taking the lowest bit first visits them in the order that it meets
//! them.

use super::block::{Block, CellBox, per_axis};
use super::exact::ExactRay;
use super::view::GridRef;
use core::hint::select_unpredictable;
use hitscan_kernels::{Backend, Lanes, Mask, Real};

/// A ray in the coordinates of the cells, starting at or near the grid.
#[derive(Clone, Copy)]
pub(super) struct CellSlabs {
    start: [f32; 3],
    /// The time that it takes to cross a cell, on each axis, with the sign of the direction.
    t_delta: [f32; 3],
    /// The part of the ray that is searched.
    from: f32,
    duration: f32,
    /// In cells. It covers all rounding but that which grows with the size of a block.
    padding: f32,
    /// All ones on the axes where the direction is negative.
    negative: [i32; 3],
    /// Holds every cell that the ray touches.
    pub region: CellBox,
}

/// Sixteen times the rounding of an `f32`, which is a few more roundings than the time to any plane
/// accumulates.
const PADDING: f32 = 1.0 / (1 << 20) as f32;

/// The cap on `t_delta`, for an axis that the ray is nearly parallel to. The error that it adds is far
/// below the padding.
const MAX_T_DELTA: f32 = (1_u128 << 96) as f32;

/// From beyond this many cells, the padding would be wide enough to cost time.
const FAR: f32 = (1 << 16) as f32;

impl CellSlabs {
    /// Cells that the ray has left by `clear_until` may be passed over.
    #[cfg_attr(optimized, inline(always))]
    pub fn new(grid: &GridRef, exact: &ExactRay, clear_until: f32) -> Self {
        let (bounds, size) = (grid.tree.root.bounds, grid.lattice.cell_size());
        let direction = per_axis(|axis| exact.direction[axis] as f32);
        // Time is distance along the ray's main axis, so that no length of direction can overflow it.
        let speed = largest(per_axis(|axis| direction[axis].abs()));
        let mut start =
            per_axis(|axis| (exact.origin[axis] as f32 - grid.lattice.origin()[axis]) / size[axis]);
        let (mut from, mut duration) = (clear_until * speed, exact.t_max as f32 * speed);
        if exact.t_min > 0.0 || largest(per_axis(|axis| start[axis].abs())) > FAR {
            (from, (start, duration)) = (0.0, advance_to_bounds(grid, exact, speed));
        }
        let t_delta =
            per_axis(|axis| (speed / direction[axis].abs() * size[axis]).smaller(MAX_T_DELTA));
        let t_delta = per_axis(|axis| t_delta[axis].copysign(direction[axis]));
        let end = per_axis(|axis| start[axis] + duration / t_delta[axis]);
        let (low, high) = (
            per_axis(|axis| bounds.min[axis] as f32 - 1.0),
            per_axis(|axis| bounds.max[axis] as f32 + 2.0),
        );
        let end = per_axis(|axis| end[axis].larger(low[axis]).smaller(high[axis]));
        let padding =
            PADDING * (largest(per_axis(|axis| start[axis].abs() + end[axis].abs())) + 1.0);
        let region = CellBox {
            min: per_axis(|axis| round_to_int(start[axis].smaller(end[axis]) - (padding + 0.5))),
            max: per_axis(|axis| round_to_int(start[axis].larger(end[axis]) + (padding - 0.5))),
        };
        let negative = per_axis(|axis| direction[axis].to_bits() as i32 >> 31);
        Self { start, t_delta, from, duration, padding, negative, region }
    }

    /// Those of the `occupied` children that the ray may touch, in the ray's numbering.
    #[cfg_attr(optimized, inline(always))]
    pub fn enter<B: Backend>(&self, backend: B, block: Block, occupied: u64) -> u64 {
        let occupied = self.mirror(occupied);
        if B::Lanes::WIDTH == 1 {
            return self.enter_one_at_a_time(block, occupied);
        }
        const X: [[f32; 8]; 2] = [[0.0, 1.0, 2.0, 3.0, 0.0, 1.0, 2.0, 3.0]; 2];
        const Y: [[f32; 8]; 2] =
            [[0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0], [2.0, 2.0, 2.0, 2.0, 3.0, 3.0, 3.0, 3.0]];
        let zero = backend.splat(0.0);
        let [x, y, z] =
            [self.layers(zero, block, 0), self.layers(zero, block, 1), self.layers(zero, block, 2)];
        let (x_near, x_far) = x.span(backend.load(&X[0], 0));
        let (x_near, x_far) =
            (x_near.larger(backend.splat(self.from)), x_far.smaller(backend.splat(self.duration)));
        let mut touched = 0;
        for group in 0..16 / B::Lanes::WIDTH {
            let first = group * B::Lanes::WIDTH;
            let (y_near, y_far) = y.span(backend.load(&Y[first / 8], first % 8));
            let (near, far) = (x_near.larger(y_near), x_far.smaller(y_far));
            for layer in 0..4 {
                let (z_near, z_far) = z.span(backend.splat(layer as f32));
                let hit = near.larger(z_near).less_equal(far.smaller(z_far));
                touched |= u64::from(hit.bits()) << (16 * layer + first);
            }
        }
        touched & occupied
    }

    /// The same test without lanes, passing over whole planes and rows where it can.
    #[cfg_attr(optimized, inline(always))]
    fn enter_one_at_a_time(&self, block: Block, occupied: u64) -> u64 {
        let [x, y, z] = per_axis(|axis| self.layers(0.0, block, axis));
        let narrow = |(near, far): (f32, f32), layers: &Layers<f32>, layer: u32| {
            let span = layers.span(layer as f32);
            Some((span.0.larger(near), span.1.smaller(far))).filter(|(near, far)| near <= far)
        };
        let mut touched = 0;
        for k in (0..4).filter(|k| occupied >> (16 * k) & 0xffff != 0) {
            let Some(plane) = narrow((self.from, self.duration), &z, k) else { continue };
            for j in (0..4).filter(|j| occupied >> (16 * k + 4 * j) & 0xf != 0) {
                let Some(row) = narrow(plane, &y, j) else { continue };
                for i in 0..4 {
                    touched |= u64::from(narrow(row, &x, i).is_some()) << (16 * k + 4 * j + i);
                }
            }
        }
        touched & occupied
    }

    /// When the ray is within each layer of a block's children. `lanes` is any value of its type.
    #[cfg_attr(optimized, inline(always))]
    fn layers<L: Lanes>(&self, lanes: L, block: Block, axis: usize) -> Layers<L> {
        let side = lanes.constant((block.side() >> 2) as f32);
        let padding =
            side.loose_mul_add(lanes.constant(4.0 * PADDING), lanes.constant(self.padding));
        let t_delta = lanes.constant(self.t_delta[axis]);
        let first_plane = block.min[axis] + (block.side() & self.negative[axis]);
        let time =
            (lanes.constant(first_plane as f32) - lanes.constant(self.start[axis])) * t_delta;
        let t_delta = t_delta.abs();
        Layers {
            near: padding.loose_mul_add(-t_delta, time),
            far: (side + padding).loose_mul_add(t_delta, time),
            step: side * t_delta,
        }
    }

    /// Renumbers a set of children between the block's order and the ray's.
    #[cfg_attr(optimized, inline(always))]
    fn mirror(&self, bits: u64) -> u64 {
        let [x, y, z] = per_axis(|axis| self.negative[axis] as u32);
        let swap = |bits: u64, distance: u32, low: u64| {
            bits.rotate_right(distance) & low | bits.rotate_left(distance) & !low
        };
        // Reversing the bytes swaps at distances 8, 16 and 32 at once.
        let bits = select_unpredictable(y != 0, bits.swap_bytes(), bits).rotate_left((y ^ z) & 32);
        let bits = swap(bits, (y ^ z) & 16, 0x0000_ffff_0000_ffff);
        let bits = swap(bits, y & 4, 0x0f0f_0f0f_0f0f_0f0f);
        swap(swap(bits, x & 2, 0x3333_3333_3333_3333), x & 1, 0x5555_5555_5555_5555)
    }

    /// Takes the child that the ray meets first out of `pending`, and gives its true number.
    #[cfg_attr(optimized, inline(always))]
    pub fn next(&self, pending: &mut u64) -> u32 {
        let first = pending.trailing_zeros();
        *pending &= *pending - 1;
        first ^ (self.negative[0] & 3 | self.negative[1] & 12 | self.negative[2] & 48) as u32
    }
}

/// The padded times at which a ray enters and leaves the first of four layers.
#[derive(Clone, Copy)]
struct Layers<L> {
    near: L,
    far: L,
    step: L,
}

impl<L: Lanes> Layers<L> {
    #[cfg_attr(optimized, inline(always))]
    fn span(&self, layer: L) -> (L, L) {
        (layer.loose_mul_add(self.step, self.near), layer.loose_mul_add(self.step, self.far))
    }
}

/// The start and duration of a ray, moved up to the grid's bounds in double precision.
#[cold]
fn advance_to_bounds(grid: &GridRef, exact: &ExactRay, speed: f32) -> ([f32; 3], f32) {
    let corners = grid.lattice.corners(grid.tree.root.bounds);
    let mut t = exact.t_min;
    for (axis, &direction) in exact.direction.iter().enumerate().filter(|(_, d)| **d != 0.0) {
        t = ((corners[usize::from(direction < 0.0)][axis] - exact.origin[axis]) / direction)
            .larger(t);
    }
    let start = per_axis(|axis| {
        grid.lattice.in_cells(axis, exact.origin[axis] + exact.direction[axis] * t)
    });
    // A hit just past the limit may round to it in `f32`, so the search goes a little farther.
    let duration = (exact.t_max * (1.0 + f64::from(PADDING)) - t) * f64::from(speed);
    // A ray that is still this far out misses the grid, so clamping its start changes nothing.
    let reach = f64::from(2 * super::block::CELL_LIMIT);
    (per_axis(|axis| start[axis].clamp(-reach, reach) as f32), duration as f32)
}

#[cfg_attr(optimized, inline(always))]
fn largest([x, y, z]: [f32; 3]) -> f32 {
    x.larger(y).larger(z)
}

/// Rounds a value within ±2²² to an integer, without the range checks of a cast.
#[cfg_attr(optimized, inline(always))]
fn round_to_int(value: f32) -> i32 {
    const SHIFT: f32 = (3 << 22) as f32;
    (value + SHIFT).to_bits() as i32 - SHIFT.to_bits() as i32
}

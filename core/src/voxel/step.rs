//! A ray's first cells, one at a time, by a DDA in integers.
//!
//! Near a surface there is nothing to skip, and a step costs a fraction of entering a block. So a
//! ray that starts in a brick takes its first steps here, and only then goes to the walker. It goes there too
//! wherever rounding leaves the next cell in doubt, which is at every edge and corner.

use super::block::{Block, per_axis};
use super::tree::{Brick, Link, Material, Slot, Tree};
use super::view::GridRef;
use crate::geometry::{Face, Ray};
use crate::tree::Stats;
use core::hint::select_unpredictable;
use hitscan_kernels::{Backend, Dda};

/// What stepping has found.
pub(super) enum Stepped {
    /// The ray touches no solid cell.
    Clear,
    /// Unless it has ended by then, the ray comes into this cell by the middle of this face, and
    /// meets any other solid cell at a later `t`.
    Enters { cell: [i32; 3], face: Face, material: Material },
    /// The ray touches no solid cell before this `t`.
    ClearUntil(f32),
}

/// Steps along a castable ray as far as `limit`, showing `on_step` each cell.
#[cfg_attr(optimized, inline(always))]
pub(super) fn step(
    grid: &GridRef,
    ray: &Ray,
    limit: f32,
    (mask, stats): (u32, Stats),
    on_step: &mut impl FnMut(Block),
) -> Stepped {
    const UNKNOWN: Stepped = Stepped::ClearUntil(0.0);
    let (tree, root) = (&grid.tree, grid.tree.root.block);
    if ray.t_min > 0.0 || ray.leaving.is_some() {
        return UNKNOWN;
    }
    let Some((times, mut place)) = start(grid, ray, limit) else { return UNKNOWN };
    let (mut link, mut brick) = place.brick(tree);
    // The walker is quicker through empty space, unless the ray is about to end.
    let is_short = times.length <= Dda::REACH;
    let is_worth_it = |link: Link| is_short || link.index().is_some();
    if !is_worth_it(link) || place.is_solid(brick) {
        return UNKNOWN;
    }

    let is_negative = |axis: usize| ray.direction[axis].is_sign_negative();
    let [x, y, z] = per_axis(|axis| PackedCell::step(axis, is_negative(axis)));
    let steps = [x, y, z, 0];
    let [x, y, z] = per_axis(|axis| Crossing::new(times.first[axis], times.pace[axis], axis));
    let (y, z) = y.sorted(z);
    let (mut next, mut second, mut third) = x.sorted_among(y, z);
    let (horizon, margin) = (u64::from(times.horizon) << 32, u64::from(times.margin) << 32);
    while next.0 <= horizon {
        let (crossing, from) = (next, place);
        if second.0 - crossing.0 <= margin {
            return Stepped::ClearUntil(times.before(crossing.time()));
        }
        (next, second, third) = crossing.following().sorted_among(second, third);
        place = PackedCell(place.0.wrapping_add(steps[crossing.axis()]));
        if !place.shares_brick_with(from) {
            if place.has_left(root) {
                return Stepped::Clear;
            }
            (link, brick) = place.brick(tree);
            if !is_worth_it(link) {
                return Stepped::ClearUntil(times.before(crossing.time()));
            }
        }
        stats.primitives(1);
        on_step(Block { min: place.cell(root), level: 0 });
        if place.is_solid(brick) {
            let material = match link.index() {
                Some(_) => tree.material(place.slot(brick).link(), place.index(1)),
                None => link.material(),
            };
            if grid.admits(material, mask) {
                let axis = crossing.axis().min(2);
                let face = Face::new(axis, is_negative(axis));
                return Stepped::Enters { cell: place.cell(root), face, material };
            }
        }
    }
    if is_short { Stepped::Clear } else { Stepped::ClearUntil(times.before(times.horizon)) }
}

/// Starts to fetch the cells around the start of a ray, which need not be castable.
#[cfg_attr(optimized, inline(always))]
pub(super) fn prefetch(grid: &GridRef, backend: impl Backend, ray: &Ray) {
    if let Some((_, place)) = start(grid, ray, 0.0) {
        // One layer of a brick's blocks is three cache lines.
        let layer = &place.brick(&grid.tree).1.0[place.index(2) as usize & 48..][..16];
        for slot in [0, 5, 10, 15] {
            backend.prefetch((&raw const layer[slot]).cast());
        }
    }
}

#[cfg_attr(optimized, inline(always))]
fn start(grid: &GridRef, ray: &Ray, limit: f32) -> Option<(Dda, PackedCell)> {
    let lattice = [grid.lattice.origin(), grid.lattice.cell_size()];
    let times = Dda::new([ray.origin, ray.direction], limit, lattice)?;
    Some((times, PackedCell::new(times.cell, grid.tree.root.block)?))
}

/// The next crossing on one axis: its time in the high half, and in the low half the time from one
/// to the next, with the axis in the last two bits. One comparison then moves all three.
#[derive(Clone, Copy)]
struct Crossing(u64);

impl Crossing {
    #[cfg_attr(optimized, inline(always))]
    fn new(time: u32, t_delta: u32, axis: usize) -> Self {
        Self(u64::from(time) << 32 | u64::from(t_delta & !3) | axis as u64)
    }

    #[cfg_attr(optimized, inline(always))]
    fn time(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[cfg_attr(optimized, inline(always))]
    fn axis(self) -> usize {
        self.0 as usize & 3
    }

    #[cfg_attr(optimized, inline(always))]
    fn following(self) -> Self {
        Self(self.0 + (self.0 << 32))
    }

    #[cfg_attr(optimized, inline(always))]
    fn sorted(self, other: Self) -> (Self, Self) {
        let is_first = self.0 < other.0;
        (select_unpredictable(is_first, self, other), select_unpredictable(is_first, other, self))
    }

    /// Itself and two that are in order already.
    #[cfg_attr(optimized, inline(always))]
    fn sorted_among(self, earlier: Self, later: Self) -> (Self, Self, Self) {
        let (first, other) = self.sorted(earlier);
        let (second, third) = other.sorted(later);
        (first, second, third)
    }
}

/// A cell's offsets from the corner of the root, in one word.
#[derive(Clone, Copy)]
struct PackedCell(u64);

impl PackedCell {
    /// The bits of each offset. The highest is set only by a step out of the root.
    const BITS: usize = 21;
    /// One on each axis.
    const ONES: u64 = 1 | 1 << Self::BITS | 1 << (2 * Self::BITS);

    /// `None` if the cell is outside the root, or that is too small for a brick or too large.
    #[cfg_attr(optimized, inline(always))]
    fn new(cell: [i32; 3], root: Block) -> Option<Self> {
        let [x, y, z] = per_axis(|axis| u64::from((cell[axis] - root.min[axis]) as u32));
        let fits = (2..=Self::BITS as u32 / 2).contains(&root.level);
        (fits && (x | y | z) >> (2 * root.level) == 0)
            .then_some(Self(x | y << Self::BITS | z << (2 * Self::BITS)))
    }

    /// What to add to move by one cell.
    #[cfg_attr(optimized, inline(always))]
    fn step(axis: usize, is_negative: bool) -> u64 {
        (if is_negative { u64::MAX } else { 1 }) << (Self::BITS * axis)
    }

    #[cfg_attr(optimized, inline(always))]
    fn cell(self, root: Block) -> [i32; 3] {
        let offset = |axis| (self.0 >> (Self::BITS * axis)) as i32 & ((1 << Self::BITS) - 1);
        per_axis(|axis| root.min[axis] + offset(axis))
    }

    #[cfg_attr(optimized, inline(always))]
    fn shares_brick_with(self, neighbour: Self) -> bool {
        (self.0 ^ neighbour.0) & Self::ONES << 4 == 0
    }

    /// Whether the last step was out of the root.
    #[cfg_attr(optimized, inline(always))]
    fn has_left(self, root: Block) -> bool {
        self.0 & Self::ONES << (2 * root.level) != 0
    }

    /// The number of the child that holds it, within its block at this level.
    #[cfg_attr(optimized, inline(always))]
    fn index(self, level: u32) -> u32 {
        // The product has two bits of each offset side by side at its top.
        const GATHER: u64 =
            1 << 58 | 1 << (60 - PackedCell::BITS) | 1 << (62 - 2 * PackedCell::BITS);
        ((self.0 >> (2 * (level - 1)) & (3 * Self::ONES)).wrapping_mul(GATHER) >> 58) as u32
    }

    /// The brick that holds it, and the link to that. A block with no brick gets a constant one, empty
    /// or solid.
    #[cfg_attr(optimized, inline(always))]
    fn brick<'a>(self, tree: &Tree<'a>) -> (Link, &'a Brick) {
        let (mut slot, mut level) = (&tree.root.slot, tree.root.block.level);
        while let Some(index) = slot.link().index() {
            if level == 2 {
                return (slot.link(), &tree.bricks[index]);
            }
            slot = &tree.bricks[index].0[self.index(level) as usize];
            level -= 1;
        }
        (slot.link(), if slot.occupied() == 0 { &Brick::EMPTY } else { &Brick::SOLID })
    }

    #[cfg_attr(optimized, inline(always))]
    fn slot(self, brick: &Brick) -> &Slot {
        &brick.0[self.index(2) as usize]
    }

    #[cfg_attr(optimized, inline(always))]
    fn is_solid(self, brick: &Brick) -> bool {
        self.slot(brick).occupied() >> self.index(1) & 1 != 0
    }
}

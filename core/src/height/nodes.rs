//! A field's nodes, made as a walk comes to them, and where the walk starts.
//!
//! Every box is padded as the field's whole bounds would be, which is no less than a mesh pads it.

use super::level::{FIRST_STORED, HIGHEST, Patch, shifts, spanning};
use super::pyramid::Ranges;
use super::sample::{SampleImpl, Samples, typed};
use super::view::HeightFieldRef;
use crate::geometry::{Aabb, Ray};
use crate::tree::{BoxTest, Hierarchy, Visitor};
use bytemuck::cast_slice;
use core::hint::select_unpredictable;
use core::mem::MaybeUninit;
use hitscan_kernels::{
    Backend, Child, Lanes, Mask, Node, Real, Stack, Vec3, Window, leaf_ranges, padding,
};

/// Where each slot's child is within a node of some level.
#[repr(C, align(32))]
struct Slots {
    /// On x and z, in cells: where it starts, and where it ends.
    sides: [[[f32; 8]; 2]; 2],
    /// Its first cell, as integers.
    corners: [[u32; 8]; 2],
    /// Its [`Child`] in the first node of that level.
    children: [u32; 8],
}

impl Slots {
    #[cfg_attr(optimized, inline(always))]
    const fn of(level: u32) -> Slots {
        let mut slots = Slots { sides: [[[0.0; 8]; 2]; 2], corners: [[0; 8]; 2], children: [0; 8] };
        let mut slot = 0;
        while slot < 8 {
            let child = Patch { level, at: [0; 2] }.slot(slot as u32);
            let ([x, z], [across, down]) = (child.corner(), shifts(child.level));
            let [xs, zs] = &mut slots.sides;
            (xs[0][slot], xs[1][slot]) = (x as f32, (x + (1 << across)) as f32);
            (zs[0][slot], zs[1][slot]) = (z as f32, (z + (1 << down)) as f32);
            (slots.corners[0][slot], slots.corners[1][slot]) = (x, z);
            slots.children[slot] = child.child().0;
            slot += 1;
        }
        slots
    }
}

/// From level 1 up. A microcontroller computes each entry instead, to save flash.
static SLOTS: [Slots; HIGHEST as usize] = {
    let (mut table, mut level) = ([const { Slots::of(1) }; HIGHEST as usize], 1);
    while level <= HIGHEST {
        table[level as usize - 1] = Slots::of(level);
        level += 1;
    }
    table
};

/// A reach and a path that take in the whole of any field.
pub(super) const EVERYWHERE: (Vec3<f32>, Ray) = (
    Vec3 { x: f32::INFINITY, y: f32::INFINITY, z: f32::INFINITY },
    Ray { origin: [0.0; 3], direction: [0.0; 3], t_min: 0.0, t_max: 0.0, leaving: None },
);

/// A field's tree for one query. With `RAY`, nodes are made inline and without their triangle ids,
/// which rays do not need.
#[derive(Clone, Copy)]
pub(super) struct Nodes<'a, const RAY: bool> {
    pub field: &'a HeightFieldRef<'a>,
    padding: f32,
    /// The walk starts at these blocks of this level, and at the other two corners of their square.
    level: u32,
    near: [u32; 2],
    far: [u32; 2],
    /// On each side, the `t` at which the far blocks come within reach, and the near ones go out of it.
    crossings: [[f32; 2]; 2],
}

impl<'a, const RAY: bool> Nodes<'a, RAY> {
    /// The smallest part of the tree that holds everything within `reach` of a path on every axis, or
    /// `None` if the path misses the field. So a short query skips most levels, and costs the same in a
    /// field of any size.
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    pub fn along<B: Backend>(
        backend: B,
        field: &'a HeightFieldRef<'a>,
        (reach, path): (Vec3<f32>, Ray),
    ) -> Option<Self> {
        let (grid, bounds) = (&field.header.grid, &field.header.bounds);
        let (origin, direction) = (path.origin, path.direction);
        let own = padding(bounds.largest_magnitude());
        // Twice the padding: once for the tolerance of the triangle tests, and once for the rounding
        // here.
        let margin = 2.0 * (own + padding((Vec3::from(origin).abs() + reach).largest_magnitude()));
        let reach = (reach + Vec3::splat(margin)).to_array();

        let to_floor = (bounds.min[1] - reach[1] - origin[1]) / direction[1];
        let to_ceiling = (bounds.max[1] + reach[1] - origin[1]) / direction[1];
        // A `t` that underflowed may stand for anything up to the least normal number. A start of zero
        // stays there, since products that are subnormal are slow.
        let start =
            (to_floor.smaller(to_ceiling).larger(path.t_min) - f32::MIN_POSITIVE).larger(0.0);
        let end =
            to_floor.larger(to_ceiling).smaller(path.t_max.smaller(f32::MAX)) + f32::MIN_POSITIVE;
        let mut is_missed = (start > end) | (bounds.min[1] > bounds.max[1]);

        let (mut near, mut far) = ([0; 2], [0; 2]);
        for side in 0..2 {
            let (axis, count) = (2 * side, grid.cells()[side].cast_signed() as f32);
            let (from, to) =
                (origin[axis] + start * direction[axis], origin[axis] + end * direction[axis]);
            let (per_cell, first) = (1.0 / grid.cell_size[side], grid.global_index(side, 0));
            let low = (from.smaller(to) - reach[axis]) * per_cell - first;
            let high = (from.larger(to) + reach[axis]) * per_cell - first;
            is_missed |= (high < 0.0) | (low > count);
            // A NaN selects the whole side.
            let low = round_to_int((low - 0.5).larger(0.0).smaller(count - 1.0));
            let high = round_to_int((high - 0.5).smaller(count - 1.0).larger(0.0));
            (near[side], far[side]) =
                select_unpredictable(direction[axis] < 0.0, (high, low), (low, high));
        }
        if is_missed {
            return None;
        }
        let level =
            spanning([near[0].abs_diff(far[0]), near[1].abs_diff(far[1])]).min(field.header.top);
        // Prefetch the samples under a short path, so that they load alongside the ranges above them.
        if B::PREFETCHES && (1..=FIRST_STORED).contains(&level) {
            let (x, z) = (near[0].min(far[0]), near[1].min(far[1]) & !3);
            field.prefetch_rows(backend, [x, z], (near[1].max(far[1]) | 3) + 2 - z);
        }
        let [x, z] = shifts(level);
        let (near, far) = ([near[0] >> x, near[1] >> z], [far[0] >> x, far[1] >> z]);
        let mut crossings = [[0.0; 2]; 2];
        // They only save time, and a microcontroller would rather have its flash.
        for side in (0..2).filter(|_| cfg!(for_speed)) {
            let axis = 2 * side;
            let border = grid.coordinate(side, near[side].max(far[side]) << [x, z][side]);
            let ahead = border - origin[axis];
            let ahead = select_unpredictable(direction[axis] < 0.0, -ahead, ahead);
            let speed = direction[axis].abs();
            // A NaN, and all that is past, becomes a `t` that any query can measure.
            crossings[side] =
                [((ahead - reach[axis]) / speed).larger(-1.0), (ahead + reach[axis]) / speed];
        }
        Some(Nodes { field, padding: own, level, near, far, crossings })
    }

    /// Makes a node in `room`.
    #[cfg_attr(for_speed, inline(always))]
    fn make<'n, B: Backend>(
        &self,
        backend: B,
        patch: Patch,
        room: &'n mut MaybeUninit<Node<8>>,
    ) -> &'n Node<8> {
        let ranges = self.field.ranges(backend, patch);
        let (field, pad) = (self.field, backend.splat(self.padding));
        let (grid, corner) = (&field.header.grid, patch.corner());
        let worked_out;
        let slots = if cfg!(microcontroller) {
            worked_out = Slots::of(patch.level);
            &worked_out
        } else {
            &SLOTS[patch.level as usize - 1]
        };

        // This follows all that could panic, so that the compiler can drop these first contents.
        let node = room.write(Node::EMPTY);
        let mut unused = 0;
        for first in (0..8 / B::Lanes::WIDTH).map(|step| step * B::Lanes::WIDTH) {
            #[expect(clippy::needless_range_loop, reason = "the index serves several rows")]
            for side in 0..2 {
                let (number, size) = (
                    backend.splat(grid.global_index(side, corner[side])),
                    backend.splat(grid.cell_size[side]),
                );
                let ([starts, ends], [low, high]) =
                    (&slots.sides[side], &mut node.planes[2 * side]);
                let last = backend.splat(field.header.bounds.max[2 * side]);
                ((number + backend.load(starts, first)) * size - pad).store(low, first);
                (((number + backend.load(ends, first)) * size).smaller(last) + pad)
                    .store(high, first);
            }
            let (low, high) = (backend.load(&ranges[0], first), backend.load(&ranges[1], first));
            let scale = backend.splat(grid.height_scale);
            low.loose_mul_add(scale, -pad).store(&mut node.planes[1][0], first);
            high.loose_mul_add(scale, pad).store(&mut node.planes[1][1], first);
            unused |= high.less(low).bits() << first;
        }
        let place = patch.slot(0).place();
        node.children = bytemuck::cast(slots.children.map(|child| child + place));
        if !RAY {
            let (first, [x, z]) = (field.first_id(corner), &slots.corners);
            node.spare = core::array::from_fn(|slot| first + field.first_id([x[slot], z[slot]]));
        }
        if unused != 0 {
            clear(node, unused);
        }
        node
    }

    /// [`make`](Self::make), in one copy for all shape queries.
    #[cfg_attr(optimized, inline(always))]
    pub fn make_shared<'n>(
        &self,
        backend: impl Backend,
        patch: Patch,
        room: &'n mut MaybeUninit<Node<8>>,
    ) -> &'n Node<8> {
        backend.out_of_line(
            #[cfg_attr(optimized, inline(always))]
            move || self.make(backend, patch, room),
        )
    }
}

/// Makes some slots unused.
#[cold]
#[inline(never)]
fn clear(node: &mut Node<8>, slots: u32) {
    for slot in (0..8).filter(|slot| slots >> slot & 1 != 0) {
        node.set_corners(slot, Aabb::EMPTY.corners());
        node.children[slot] = Child::NONE;
    }
}

/// The nearest whole number to one from 0 to 2²², with none of a cast's checks. Any other gives nonsense.
#[cfg_attr(optimized, inline(always))]
fn round_to_int(number: f32) -> u32 {
    const WHOLE: f32 = (1 << 23) as f32;
    (number + WHOLE).to_bits().wrapping_sub(WHOLE.to_bits())
}

impl<const RAY: bool> Hierarchy<8> for Nodes<'_, RAY> {
    #[cfg_attr(optimized, inline(always))]
    fn start(&self, boxes: &impl BoxTest, stack: &mut Stack) -> Option<Child> {
        let Nodes { level, near, far, crossings, .. } = *self;
        let [[x_in, x_out], [z_in, z_out]] =
            if cfg!(for_speed) { crossings } else { [[0.0; 2]; 2] };
        let (has_column, has_row) = (near[0] != far[0], near[1] != far[1]);
        // A path that leaves the near row before it comes to the far column misses where they meet.
        let (skips_column, skips_row) = (has_row & (x_in > z_out), has_column & (z_in > x_out));
        // The walk of a shape may be limited by a distance in place of a `t`, so it gets no bound.
        let [x, z] = if RAY && cfg!(for_speed) {
            [boxes.distance(x_in), boxes.distance(z_in)]
        } else {
            [0.0; 2]
        };
        stack.push_if(has_column & has_row, Patch { level, at: far }.child(), x.larger(z));
        stack.push_if(
            has_column & !skips_column,
            Patch { level, at: [far[0], near[1]] }.child(),
            x,
        );
        stack.push_if(has_row & !skips_row, Patch { level, at: [near[0], far[1]] }.child(), z);
        Some(Patch { level, at: near }.child())
    }

    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn node<'n, B: Backend>(
        &'n self,
        backend: B,
        child: Child,
        room: &'n mut MaybeUninit<Node<8>>,
    ) -> Option<&'n Node<8>> {
        if child.is_leaf() {
            return None;
        }
        let patch = Patch::of_node(child);
        Some(if RAY {
            self.make(backend, patch, room)
        } else {
            self.make_shared(backend, patch, room)
        })
    }

    /// A leaf's samples came with its node, and the higher levels stay in the cache.
    #[cfg_attr(optimized, inline(always))]
    fn prefetch<B: Backend>(&self, backend: B, _: &impl Visitor, child: Child) {
        let (field, patch) = (self.field, Patch::of_node(child));
        if patch.level == 1 {
            field.prefetch_rows(backend, Patch { level: 1, ..patch }.corner(), 5);
        } else {
            let lowest = field.address_of_node(Patch { level: FIRST_STORED, ..patch });
            let mapped = field.lines.as_ptr().cast();
            backend.prefetch(select_unpredictable(patch.level == FIRST_STORED, lowest, mapped));
        }
    }

    /// Most of a field is its samples and the lowest stored level, so those are fetched a level early.
    #[cfg_attr(optimized, inline(always))]
    fn look_ahead<B: Backend>(&self, backend: B, _: &impl Visitor, next: Child, _: &Stack) {
        /// Most rows are fetched in vain, which pays only while they come from the last cache.
        const CACHED_BYTES: usize = 10 << 20;

        let (field, patch) = (self.field, Patch::of_node(next));
        if B::PREFETCHES && patch.level == FIRST_STORED + 1 {
            for slot in [0, 4] {
                let row = field.address_of_node(patch.slot(slot));
                backend.prefetch(row);
                backend.prefetch(row.wrapping_add(96));
            }
        } else if B::PREFETCHES
            && patch.level == FIRST_STORED
            && field.sample_bytes().len() < CACHED_BYTES
        {
            let [x, z] = patch.corner();
            field.prefetch_rows(backend, [x + 8, z], 17);
        }
    }
}

impl HeightFieldRef<'_> {
    /// Starts to fetch a sample, and those in the same column of the next rows.
    #[cfg_attr(optimized, inline(always))]
    fn prefetch_rows(&self, backend: impl Backend, first: [u32; 2], rows: u32) {
        let (first, pitch) =
            (self.address(first), self.header.grid.columns() * self.samples.width());
        for row in 0..rows as usize {
            backend.prefetch(first.wrapping_add(row * pitch));
        }
    }

    /// Where a stored node would be, for prefetching.
    #[cfg_attr(optimized, inline(always))]
    fn address_of_node(&self, node: Patch) -> *const u8 {
        let offset = self.header.index(node) * 16 * self.header.width as usize;
        self.lines.as_ptr().cast::<u8>().wrapping_add(offset)
    }

    /// The least and then the greatest sample of each of a node's children, inverted if it has no
    /// triangles. Below the stored levels, holes count as ground.
    #[cfg_attr(optimized, inline(always))]
    fn ranges<B: Backend>(&self, backend: B, node: Patch) -> Ranges<f32> {
        let corner = Patch { level: 1, ..node }.corner();
        if node.level >= FIRST_STORED {
            let index = self.header.index(node);
            let Samples::U16(_) = self.samples else { return cast_slice(self.lines)[index] };
            let [low, high]: &Ranges<u16> = &cast_slice(self.lines)[index];
            [backend.widen(low), backend.widen(high)]
        } else if cfg!(for_speed) && self.has_cells(corner, [8, 4]) {
            match self.samples {
                Samples::U16(samples) => backend.leaf_ranges(self.window(samples, corner)),
                Samples::F32(samples) => leaf_ranges(self.window(samples, corner)),
            }
        } else {
            // Copied through SIMD registers. Otherwise the compiler would return the other branches'
            // results through memory too.
            let (found, mut ranges) = (self.ranges_of_any(node), [[0.0; 8]; 2]);
            for first in (0..8 / B::Lanes::WIDTH).map(|step| step * B::Lanes::WIDTH) {
                backend.load(&found[0], first).store(&mut ranges[0], first);
                backend.load(&found[1], first).store(&mut ranges[1], first);
            }
            ranges
        }
    }

    /// The samples of a node of level 1 that is wholly in the grid.
    #[cfg_attr(optimized, inline(always))]
    fn window<'a, T>(&self, samples: &'a [T], [x, z]: [u32; 2]) -> Window<'a, T> {
        let columns = self.header.grid.columns();
        let samples = &samples[z as usize * columns + x as usize..][..4 * columns + 9];
        let row = |row: usize| {
            let Some(row) = samples[row * columns..].first_chunk() else { unreachable!() };
            row
        };
        [row(0), row(1), row(2), row(3), row(4)]
    }

    /// The ranges of the leaves of any node of level 1, a sample at a time.
    #[inline(never)]
    fn ranges_of_any(&self, node: Patch) -> Ranges<f32> {
        let mut ranges = f32::EMPTY_RANGE.map(|end| [end; 8]);
        #[expect(clippy::needless_range_loop, reason = "the index serves several rows")]
        for slot in 0..8 {
            let cells = self.header.cells_of(Patch { level: 1, ..node }.slot(slot as u32));
            if !cells[0].is_empty() && !cells[1].is_empty() {
                [ranges[0][slot], ranges[1][slot]] = typed!(self.samples, samples => self.source().range(samples, cells).map(Into::into));
            }
        }
        ranges
    }
}

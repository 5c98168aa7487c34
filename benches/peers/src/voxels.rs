//! Rays through voxels: flat stepping over a bitset (Amanatides and Woo, 1987), and parry.
//!
//! Each writes the `t` of the closest hit, or infinity.

use std::hint::{black_box, select_unpredictable};

use hitscan::Ray;
use hitscan_tests::hills::Hills;
use parry3d::{query::RayCast, shape::Voxels};

/// Empty cells around the terrain, so that a step needs no bounds check of its own on each axis.
const BORDER: usize = 2;

/// A bit for each cell of a box, to which rays are clipped before they take a step.
pub struct Bitset {
    words: Vec<u64>,
    strides: [usize; 3],
    size: [f32; 3],
}

/// What a stepper finds: the time, the cell's place in the bitset, and the step that led into it.
type Found = (f32, usize, usize);

/// A ray at its first cell.
struct Start {
    place: usize,
    steps: [usize; 3],
    /// The time of the next plane on each axis, and between planes.
    next: [f32; 3],
    pace: [f32; 3],
    enter: f32,
    exit: f32,
}

impl Bitset {
    /// Reaches only as high as the summit, so that no step is spent on the sky.
    #[inline(never)]
    pub fn new(hills: &Hills) -> Self {
        let (side, height) = (hills.side + 2 * BORDER, hills.summit() as usize);
        let strides = [1, side * side, side];
        let mut words = zeros_in_huge_pages((side * side * (height + 2 * BORDER)).div_ceil(64));
        for y in 0..height {
            for (x, z) in (0..hills.side).flat_map(|z| (0..hills.side).map(move |x| (x, z))) {
                let place = x + BORDER + (y + BORDER) * strides[1] + (z + BORDER) * strides[2];
                words[place / 64] |= u64::from((y as i32) < hills.height(x, z)) << (place % 64);
            }
        }
        Self { words, strides, size: [hills.side, height, hills.side].map(|cells| cells as f32) }
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    /// Steps with a branch on the axis, which suits rays whose pattern of steps can be learnt.
    #[inline(never)]
    pub fn closest_branching(&self, rays: &[Ray], ts: &mut [f32]) {
        self.each(rays, ts, |Start { mut place, steps, mut next, pace, enter, exit }| {
            let (mut t, mut step) = (enter, 0);
            while t <= exit {
                if self.is_solid(place) {
                    return Some((t, place, step));
                }
                if next[0] <= next[1] && next[0] <= next[2] {
                    (t, step, next[0]) = (next[0], steps[0], next[0] + pace[0]);
                } else if next[1] <= next[2] {
                    (t, step, next[1]) = (next[1], steps[1], next[1] + pace[1]);
                } else {
                    (t, step, next[2]) = (next[2], steps[2], next[2] + pace[2]);
                }
                place = place.wrapping_add(step);
            }
            None
        });
    }

    /// Steps with no branch but the exit, in fixed point, where an addition takes one cycle.
    #[inline(never)]
    pub fn closest_branchless(&self, rays: &[Ray], ts: &mut [f32]) {
        const ONE: f32 = (1_u64 << 32) as f32;
        // SAFETY: `min` passes over a NaN, and times are no less than about zero.
        let fixed = |time: f32| unsafe { (time.min(1e6) * ONE).to_int_unchecked::<i64>() };
        self.each(rays, ts, |Start { mut place, steps, next, pace, enter, exit }| {
            let ([mut x, mut y, mut z], pace) = (next.map(fixed), pace.map(fixed));
            let (mut t, mut step, exit) = (fixed(enter), 0, fixed(exit));
            while t <= exit {
                if self.is_solid(place) {
                    return Some((t as f32 / ONE, place, step));
                }
                let (least, other) = select_unpredictable(x <= y, (x, steps[0]), (y, steps[1]));
                (t, step) = select_unpredictable(least <= z, (least, other), (z, steps[2]));
                x = select_unpredictable(step == steps[0], x + pace[0], x);
                y = select_unpredictable(step == steps[1], y + pace[1], y);
                z = select_unpredictable(step == steps[2], z + pace[2], z);
                place = place.wrapping_add(step);
            }
            None
        });
    }

    #[inline(always)]
    fn is_solid(&self, place: usize) -> bool {
        self.words[place / 64] >> (place % 64) & 1 != 0
    }

    #[inline(always)]
    fn each(&self, rays: &[Ray], ts: &mut [f32], step: impl Fn(Start) -> Option<Found>) {
        for (ray, t) in rays.iter().zip(ts) {
            *t = black_box(self.start(ray).and_then(&step)).map_or(f32::INFINITY, |found| found.0);
        }
    }

    #[inline(always)]
    fn start(&self, ray: &Ray) -> Option<Start> {
        let (origin, direction) = (ray.origin(), ray.direction());
        let inverse = direction.map(|part| 1.0 / part);
        let (mut enter, mut exit) = (0.0, ray.t_max());
        for axis in 0..3 {
            let (a, b) =
                (-origin[axis] * inverse[axis], (self.size[axis] - origin[axis]) * inverse[axis]);
            let (near, far) = if a < b { (a, b) } else { (b, a) };
            enter = if near > enter { near } else { enter };
            exit = if far < exit { far } else { exit };
        }
        if enter > exit {
            return None;
        }
        let mut start = Start {
            place: 0,
            steps: [0; 3],
            next: [0.0; 3],
            pace: inverse.map(f32::abs),
            enter,
            exit,
        };
        for axis in 0..3 {
            let (at, falls) = (origin[axis] + direction[axis] * enter, inverse[axis] < 0.0);
            // Truncating is the floor here, and unlike `floor` needs no call on plain x86-64.
            // SAFETY: the point is in the box, give or take rounding.
            let layer = unsafe { (at + BORDER as f32).to_int_unchecked::<i32>() };
            start.place += layer as usize * self.strides[axis];
            start.steps[axis] =
                select_unpredictable(falls, self.strides[axis].wrapping_neg(), self.strides[axis]);
            start.next[axis] =
                ((layer - BORDER as i32 + i32::from(!falls)) as f32 - origin[axis]) * inverse[axis];
        }
        Some(start)
    }
}

/// hitscan asks for huge pages for a large grid, so the steppers do too.
fn zeros_in_huge_pages(count: usize) -> Vec<u64> {
    let mut words = Vec::<u64>::with_capacity(count);
    #[cfg(target_os = "linux")]
    {
        let start = words.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(4096);
        if let Some(length) = (8 * count).checked_sub(skipped + 4096) {
            // SAFETY: the range is within the allocation, and the advice changes no contents.
            unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
        }
    }
    words.resize(count, 0);
    words
}

/// parry's voxel shape.
pub struct Parry(Voxels);

impl Parry {
    /// Holds only the cells that a ray from the air above can meet, which is kind to its tree.
    #[inline(never)]
    pub fn new(hills: &Hills) -> Self {
        let last = hills.side - 1;
        let mut cells = Vec::new();
        for (x, z) in (0..=last).flat_map(|z| (0..=last).map(move |x| (x, z))) {
            let around = [
                (x.saturating_sub(1), z),
                (last.min(x + 1), z),
                (x, z.saturating_sub(1)),
                (x, last.min(z + 1)),
            ];
            let lowest = around
                .iter()
                .fold(hills.height(x, z), |lowest, &(x, z)| lowest.min(hills.height(x, z)));
            cells.extend(
                (lowest - 2..hills.height(x, z))
                    .map(|y| parry3d::math::IVector::new(x as i32, y, z as i32)),
            );
        }
        Self(Voxels::new([1.0; 3].into(), &cells))
    }

    /// Casts each ray.
    #[inline(never)]
    pub fn closest(&self, rays: &[Ray], ts: &mut [f32]) {
        for (ray, t) in rays.iter().zip(ts) {
            let limit = ray.t_max().min(f32::MAX);
            let ray = parry3d::query::Ray::new(ray.origin().into(), ray.direction().into());
            let hit = black_box(self.0.cast_local_ray_and_get_normal(&ray, limit, true));
            *t = hit.map_or(f32::INFINITY, |hit| hit.time_of_impact);
        }
    }
}

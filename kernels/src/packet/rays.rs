//! The rays of a packet as they are given, and which of them go the same way.

use crate::slab::MAX_ORIGIN;
use crate::{Backend, Lanes, Mask, Real, Vec3};

/// The most rays in a packet. A set of them is a `u32`, with a bit for each.
pub const PACKET_RAYS: usize = u32::BITS as usize;

/// How many rays are a group, which is as many as the widest lanes hold.
pub const GROUP: usize = 8;

/// One number for each ray.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct Row<T = f32>(pub [[T; GROUP]; PACKET_RAYS / GROUP]);

impl<T> core::ops::Index<usize> for Row<T> {
    type Output = T;

    #[cfg_attr(optimized, inline(always))]
    fn index(&self, ray: usize) -> &T {
        &self.0.as_flattened()[ray % PACKET_RAYS]
    }
}

impl<T> core::ops::IndexMut<usize> for Row<T> {
    #[cfg_attr(optimized, inline(always))]
    fn index_mut(&mut self, ray: usize) -> &mut T {
        &mut self.0.as_flattened_mut()[ray % PACKET_RAYS]
    }
}

impl Row {
    /// The lanes from the ray `first` on.
    #[cfg_attr(optimized, inline(always))]
    pub fn load<B: Backend>(&self, backend: B, first: usize) -> B::Lanes {
        backend.load(&self.0[first % PACKET_RAYS / GROUP], first % GROUP)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn store(&mut self, first: usize, lanes: impl Lanes) {
        lanes.store(&mut self.0[first % PACKET_RAYS / GROUP], first % GROUP);
    }
}

/// The first ray of each register's worth.
#[cfg_attr(optimized, inline(always))]
pub(super) fn firsts<B: Backend>() -> impl Iterator<Item = usize> {
    (0..PACKET_RAYS / B::Lanes::WIDTH).map(|part| part * B::Lanes::WIDTH)
}

/// What the rays of one walk have in common, so that they all read the same rows of a node or a block.
#[derive(Clone, Copy, Debug)]
pub struct Heading {
    /// For each axis, whether they go towards its low end.
    pub(super) falls: [bool; 3],
    /// The first axis on which their directions are longest.
    pub(super) longest: usize,
}

/// Up to [`PACKET_RAYS`] rays.
#[derive(Debug, Default)]
pub struct PacketRays {
    pub(super) origin: [Row; 3],
    pub(super) direction: [Row; 3],
    pub(super) t_min: Row,
    pub(super) t_max: Row,
    /// The magnitude of each direction's longest component.
    pub(super) scale: Row,
    /// For each axis, the rays that go towards its low end.
    falling: [u32; 3],
    /// For x and y, the rays whose direction is longest on that axis.
    longest: [u32; 2],
}

impl PacketRays {
    /// Takes on rays, each as its origin, direction, `t_min` and `t_max`. Returns whether they are all
    /// castable, as every other use of them needs.
    #[cfg_attr(optimized, inline(always))]
    pub fn set<B: Backend>(&mut self, backend: B, rays: &[[f32; 8]; PACKET_RAYS]) -> bool {
        for (group, rays) in rays.as_chunks().0.iter().enumerate() {
            let columns = backend.columns(rays);
            for axis in 0..3 {
                self.origin[axis].0[group] = columns[axis];
                self.direction[axis].0[group] = columns[3 + axis];
            }
            (self.t_min.0[group], self.t_max.0[group]) = (columns[6], columns[7]);
        }
        let (zero, mut faults) = (backend.splat(0.0), 0);
        let (mut falling, mut longest) = ([0; 3], [0; 2]);
        for first in firsts::<B>() {
            let direction = each_axis!(|axis| self.direction[axis].load(backend, first));
            let scale = Vec3::from(direction).largest_magnitude();
            self.scale.store(first, scale);
            let (t_min, t_max) = (self.t_min.load(backend, first), self.t_max.load(backend, first));
            let mut castable = zero.less(scale) & t_min.less_equal(t_max);
            for axis in 0..3 {
                let origin = self.origin[axis].load(backend, first);
                castable = castable
                    & origin.abs().less_equal(backend.splat(MAX_ORIGIN))
                    & direction[axis].abs().less_equal(backend.splat(f32::MAX));
                falling[axis] |= direction[axis].less(zero).bits() << first;
            }
            for axis in 0..2 {
                longest[axis] |= direction[axis].abs().equal(scale).bits() << first;
            }
            faults |= (!castable).bits();
        }
        (self.falling, self.longest) = (falling, longest);
        faults == 0
    }

    /// The heading of one ray, and all the rays that have it.
    #[cfg_attr(optimized, inline(always))]
    pub fn heading_of(&self, ray: u32) -> (Heading, u32) {
        let has = |rays: u32| rays >> ray & 1 != 0;
        let alike = |rays: u32| if has(rays) { rays } else { !rays };
        let ([x, y, z], on_x, on_y) =
            (self.falling, self.longest[0], self.longest[1] & !self.longest[0]);
        let longest = if has(on_x) { 0 } else { 2 - usize::from(has(on_y)) };
        let rays = alike(x) & alike(y) & alike(z) & alike(on_x) & alike(on_y);
        (Heading { falls: [has(x), has(y), has(z)], longest }, rays)
    }
}

//! A triangle as the first pass sees it: a box and an id.

use crate::geometry::Aabb;
use bytemuck::{Pod, Zeroable, cast_mut, cast_ref};
use hitscan_kernels::{Axes, Backend, Lanes, Real, Xyz};

/// A box as its low corner and its negated high corner, each with a fourth, unused lane. A union is
/// then one minimum of eight lanes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Span([[f32; 4]; 2]);

impl Span {
    pub(super) const EMPTY: Span = Span([[f32::INFINITY; 4]; 2]);

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn union(self, other: Span) -> Span {
        let ([a, b], [c, d]) = (self.halves(), other.halves());
        Span([a.smaller(c).to_array(), b.smaller(d).to_array()])
    }

    /// The same in place, in as few steps as the backend's lanes allow.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn take_in<B: Backend>(&mut self, backend: B, other: &Span) {
        let (ours, theirs): (&mut [f32; 8], &[f32; 8]) = (cast_mut(self), cast_ref(other));
        for step in 0..8 / B::Lanes::WIDTH {
            let first = step * B::Lanes::WIDTH;
            backend.load(ours, first).smaller(backend.load(theirs, first)).store(ours, first);
        }
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn to_aabb(self) -> Aabb {
        let [[a, b, c, _], [x, y, z, _]] = self.0;
        Aabb::new([a, b, c], [-x, -y, -z])
    }

    /// The low corner and the negated high one.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn halves(&self) -> [Xyz; 2] {
        [Xyz::from_array(self.0[0]), Xyz::from_array(self.0[1])]
    }
}

/// A triangle's box, with its id in a spare lane.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct Item(pub(super) Span);

impl Item {
    /// Makes an id the bits of an ordinary float: sums of subnormal ones are slow on some CPUs.
    const ID_EXPONENT: u32 = 1 << 30;

    #[inline]
    pub(super) fn new(id: u32, corners: [[f32; 3]; 3]) -> Item {
        let Aabb { min: [a, b, c], max: [x, y, z] } = Aabb::around(corners);
        Item(Span([[a, b, c, f32::from_bits(id | Self::ID_EXPONENT)], [-x, -y, -z, 0.0]]))
    }

    #[inline]
    pub(crate) fn id(&self) -> u32 {
        self.0.0[0][3].to_bits() & !Self::ID_EXPONENT
    }

    /// Twice the middle of the box.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn centroid(&self) -> Xyz {
        let [low, negated_high] = self.0.halves();
        low - negated_high
    }

    /// The least and the greatest of some items' centroids.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn centroid_range(items: &[Item]) -> [Xyz; 2] {
        let none = [Xyz::of([f32::INFINITY; 3]), Xyz::of([f32::NEG_INFINITY; 3])];
        let centroids = items.iter().map(Item::centroid);
        centroids.fold(none, |[low, high], centroid| [low.smaller(centroid), high.larger(centroid)])
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn centroid_on(&self, axis: usize) -> f32 {
        self.0.0[0][axis % 4] - self.0.0[1][axis % 4]
    }
}

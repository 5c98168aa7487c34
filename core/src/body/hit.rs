//! The result of a query between bodies, and the rule for ties.

use crate::geometry::Side;
use crate::search::Hit;
use core::cmp::Ordering;

/// Where a primitive of one body meets one of another, or comes nearest to it.
///
/// At equal `t`, the pair wins that has the least primitive by the usual rule, on either body, and then
/// the one whose other primitive is less. Voxels that are met on an open face come first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PairHit {
    /// The distance, or the time.
    pub t: f32,
    /// For two that touch, how far the first body must move along `b.normal` to part them.
    pub depth: f32,
    /// On the first body, in the world. Its normal points towards the second.
    pub a: Hit,
    /// On the second body, with the opposite normal.
    pub b: Hit,
    /// Where two triangles cross, running along `b.face_normal` × `a.face_normal`. `None` if they lie in
    /// one plane or one has no area, and for solids.
    pub segment: Option<[[f32; 3]; 2]>,
}

/// A primitive's place in the rule for ties.
pub(super) type Rank = [u32; 7];

#[inline]
pub(super) fn rank_of(hit: &Hit) -> Rank {
    let [x, y, z] = hit.cell.map(|layer| layer.cast_unsigned() ^ 1 << 31);
    [hit.instance, hit.part, hit.primitive, x, y, z, hit.solid]
}

#[inline]
pub(super) fn sorted<T: PartialOrd>([a, b]: [T; 2]) -> [T; 2] {
    if b < a { [b, a] } else { [a, b] }
}

impl PairHit {
    /// What the same query gives with its bodies swapped.
    #[must_use]
    pub fn swapped(self) -> PairHit {
        PairHit { a: self.b, b: self.a, segment: self.segment.map(|[from, to]| [to, from]), ..self }
    }

    /// Whether it is on a face between two solid voxels.
    pub(super) fn is_covered(&self) -> bool {
        self.a.side == Side::Covered || self.b.side == Side::Covered
    }

    pub(super) fn ranks(&self) -> [Rank; 2] {
        sorted([rank_of(&self.a), rank_of(&self.b)])
    }

    /// The order of the tie rule, which is the same if both are swapped. Points tell apart two pairs that
    /// have the same ids on opposite bodies.
    pub(super) fn order(&self, other: &PairHit) -> Ordering {
        let key = |hit: &PairHit| (hit.is_covered(), hit.ranks());
        let places = |hit: &PairHit| {
            let place = |on: &Hit| {
                (rank_of(on), [on.point, on.normal, on.barycentrics].map(|v| v.map(f32::to_bits)))
            };
            sorted([place(&hit.a), place(&hit.b)])
        };
        let order = self.t.total_cmp(&other.t).then_with(|| key(self).cmp(&key(other)));
        order.then_with(|| places(self).cmp(&places(other)))
    }
}

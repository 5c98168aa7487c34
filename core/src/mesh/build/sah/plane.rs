//! The choice of where to split.
//!
//! A side costs its area times the leaves that it will need, rather than its triangles, since a leaf
//! takes as long to test half empty as full. That is what fills the leaves.

use crate::mesh::build::item::Span;
use hitscan_kernels::{Axes, Real, Xyz};

/// Adding this leaves the nearest whole number in the low bits. Unlike a cast, it works in lanes.
pub(super) const ROUND: f32 = (3 << 22) as f32;

/// A split between two neighbours in the order of an axis.
pub(super) struct Plane {
    pub axis: usize,
    /// The first place above the plane.
    pub place: usize,
}

/// What lies at one place in the order of each axis: a box, and how many items it is around.
pub(super) type Row<'a> = ([&'a Span; 3], Xyz);

/// The rows on one side of a plane.
struct Side {
    boxes: [[Xyz; 2]; 3],
    counts: Xyz,
}

impl Side {
    #[cfg_attr(optimized, inline(always))]
    fn empty() -> Side {
        Side { boxes: [Span::EMPTY.halves(); 3], counts: Xyz::of([0.0; 3]) }
    }

    #[cfg_attr(optimized, inline(always))]
    fn add(&mut self, (spans, counts): Row) {
        for (ours, span) in self.boxes.iter_mut().zip(spans) {
            let theirs = span.halves();
            *ours = [ours[0].smaller(theirs[0]), ours[1].smaller(theirs[1])];
        }
        self.counts = self.counts + counts;
    }

    /// The cost on each axis, which is NaN where there are no items. An item is `share` of a leaf.
    #[cfg_attr(optimized, inline(always))]
    fn costs(&self, share: f32) -> Xyz {
        let all = |value| self.counts.constant(value);
        let leaves = self.counts * all(share) + all(0.5 - 0.5 * share) + all(ROUND) - all(ROUND);
        // The side lengths are all negated, which cancels in their products.
        let [a, b, c] = self.boxes;
        let [x, y, z] = Xyz::transposed([a[0] + a[1], b[0] + b[1], c[0] + c[1]]);
        // Where boxes have no area, the fewest leaves still win.
        (x * (y + z) + (y * z + all(f32::MIN_POSITIVE))) * leaves
    }
}

/// The cheapest plane through `len` rows, at most `N`, that leaves `margin` of them or more on each
/// side. `None` if every such plane has an empty side. `costs_below` is scratch.
#[cfg_attr(optimized, inline(always))]
pub(super) fn cheapest<'a, const N: usize>(
    len: usize,
    margin: usize,
    share: f32,
    costs_below: &mut [Xyz; N],
    row: impl Fn(usize) -> Row<'a>,
) -> Option<Plane> {
    let (mut side, last) = (Side::empty(), len - margin);
    (0..margin - 1).for_each(|place| side.add(row(place)));
    for place in margin..last + 1 {
        side.add(row(place - 1));
        costs_below[place % N] = side.costs(share);
    }

    let mut side = Side::empty();
    (1..margin).for_each(|beyond| side.add(row(last + beyond)));
    let (mut least, mut here) = (Xyz::of([f32::INFINITY; 3]), Xyz::of([last as i32 as f32; 3]));
    let mut places = here;
    for place in (margin..last + 1).rev() {
        side.add(row(place));
        let costs = costs_below[place % N] + side.costs(share);
        places = Xyz::select(costs.less(least), here, places);
        (least, here) = (costs.smaller(least), here - here.constant(1.0));
    }

    let [x, y, z, _] = least.to_array();
    let axis = usize::from(y < x).max(2 * usize::from(z < y.smaller(x)));
    let place = (places.to_array()[axis] + ROUND).to_bits() as usize % N;
    (x.smaller(y).smaller(z) < f32::INFINITY).then_some(Plane { axis, place })
}

//! A whole subtree over a few items. They are ranked on each axis once, and each split then only
//! divides three short lists of their numbers.

use super::plane::{Plane, ROUND, cheapest};
use super::subtree::Destination;
use crate::mesh::build::item::Item;
use crate::mesh::build::sorted::MIN_LEAF;
use crate::tree::Branch;
use hitscan_kernels::{Axes, Backend, Isa, Job, Lanes, Real, Xyz};

/// The most items in such a subtree.
pub(super) const MOST: usize = 64;

/// The items' numbers in the order of each axis. A subtree has the same run of all three.
type Orders = [[u8; MOST]; 3];

/// Sorts `items` into leaves.
#[inline(never)]
pub(super) fn branch(items: &mut [Item], destination: &mut Destination) -> Branch {
    let mut few = SmallSubtree {
        unsorted: [items[0]; MOST],
        orders: Rank(items).dispatch(Isa::detect()),
        costs: [Xyz::of([0.0; 3]); MOST],
        share: 1.0 / destination.max_leaf as f32,
    };
    few.unsorted[..items.len()].copy_from_slice(items);
    few.branch(items, destination, 0, 0)
}

struct SmallSubtree {
    unsorted: [Item; MOST],
    orders: Orders,
    /// Scratch for [`cheapest`].
    costs: [Xyz; MOST],
    /// How much of a leaf one item is.
    share: f32,
}

#[cfg_attr(optimized, inline(always))]
fn item_at<'a>(items: &'a [Item; MOST], order: &[u8; MOST], place: usize) -> &'a Item {
    &items[usize::from(order[place % MOST]) % MOST]
}

impl SmallSubtree {
    /// Fills `items` from the run that begins at `start`. A leaf's run is right only on `axis`.
    fn branch(
        &mut self,
        items: &mut [Item],
        destination: &mut Destination,
        start: usize,
        axis: usize,
    ) -> Branch {
        if items.len() <= destination.max_leaf {
            let sorted = items.iter_mut().enumerate().map(|(offset, item)| {
                *item = *item_at(&self.unsorted, &self.orders[axis], start + offset);
                &*item
            });
            return destination.leaf(start, sorted);
        }
        let Plane { axis, place } = self.plane(start, items.len());
        if place.max(items.len() - place) > destination.max_leaf {
            self.divide(axis, start, start + place, start + items.len());
        }
        let (low, high) = items.split_at_mut(place);
        let sides = [
            self.branch(low, destination, start, axis),
            self.branch(high, destination, start + place, axis),
        ];
        destination.binary_node(start + place, sides)
    }

    #[inline(never)]
    fn plane(&mut self, start: usize, len: usize) -> Plane {
        let SmallSubtree { unsorted, orders: [x, y, z], costs, share } = self;
        let row = |place| {
            let span = |order| &item_at(unsorted, order, start + place).0;
            ([span(x), span(y), span(z)], Xyz::of([1.0; 3]))
        };
        cheapest(len, MIN_LEAF, *share, costs, row).unwrap_or(Plane { axis: 0, place: MIN_LEAF })
    }

    /// Gives the other two orders the sides that `axis` has, and keeps the order within each side.
    #[inline(never)]
    fn divide(&mut self, axis: usize, start: usize, middle: usize, end: usize) {
        let (before, mut is_above) = (self.orders, [0u8; MOST]);
        before[axis][middle..end].iter().for_each(|&item| is_above[usize::from(item) % MOST] = 1);
        for other in [(axis + 1) % 3, (axis + 2) % 3] {
            let (order, mut low, mut high) = (&mut self.orders[other], start, middle);
            for &item in &before[other][start..end] {
                let above = usize::from(is_above[usize::from(item) % MOST]);
                order[core::hint::select_unpredictable(above != 0, high, low) % MOST] = item;
                (low, high) = (low + 1 - above, high + above);
            }
        }
    }
}

/// Sorts the items on each axis by counting the keys below each one's, in lanes and with no branch.
struct Rank<'a>(&'a [Item]);

impl Job for Rank<'_> {
    type Output = Orders;

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) -> Orders {
        let (Rank(items), width) = (self, B::Lanes::WIDTH);
        let [low, _] = Item::centroid_range(items);
        let mut keys = [[0.0; MOST]; 3];
        for (number, item) in (0..MOST).zip(items) {
            // With its number in the lowest bits every key differs, and none is subnormal.
            let offsets = item.centroid() - low + low.constant(f32::MIN_POSITIVE);
            for (keys, offset) in keys.iter_mut().zip(offsets.to_array()) {
                keys[number] =
                    f32::from_bits(offset.to_bits() & !(MOST as u32 - 1) | number as u32);
            }
        }

        let (zero, one) = (backend.splat(0.0), backend.splat(1.0));
        let mut ranks = [[[0.0; 8]; MOST / 8]; 3];
        for first in (0..items.len().min(MOST)).step_by(width) {
            let (row, lane) = (first / 8, first % 8 / width * width);
            let mut lanes = [(zero, backend.splat(ROUND)); 3];
            for axis in 0..3 {
                lanes[axis].0 = backend.load(&keys[axis].as_chunks::<8>().0[row], lane);
            }
            for other in 0..items.len().min(MOST) {
                for (keys, (own, rank)) in keys.iter().zip(&mut lanes) {
                    *rank = *rank + Real::select(backend.splat(keys[other]).less(*own), one, zero);
                }
            }
            for axis in 0..3 {
                lanes[axis].1.store(&mut ranks[axis][row], lane);
            }
        }

        let mut orders = [[0; MOST]; 3];
        for number in 0..items.len().min(MOST) {
            for (order, ranks) in orders.iter_mut().zip(&ranks) {
                order[ranks.as_flattened()[number].to_bits() as usize % MOST] = number as u8;
            }
        }
        orders
    }
}

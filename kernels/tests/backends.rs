//! Each backend's kernels, held to plain scalar arithmetic and to geometry.

use hitscan_kernels::{
    Axes, Backend, Block, Child, Entered, Isa, Job, Lanes, Mask, Node, Real, STACK_ENTRIES, Shear,
    Slabs, Stack, Xyz,
};

/// Defines a test that runs on every backend of this CPU, with seeded numbers.
macro_rules! on_each_backend {
    ($(fn $name:ident($backend:ident, $random:pat) $body:block)+) => {$(
        #[test]
        fn $name() {
            struct Test;
            impl Job for Test {
                type Output = ();
                #[inline(always)]
                fn run<B: Backend>(self, $backend: B) {
                    let $random = &mut Random(1);
                    $body
                }
            }
            for isa in Isa::available() {
                println!("on {isa}");
                Test.dispatch(isa);
            }
        }
    )+};
}

struct Random(u64);

impl Random {
    fn below(&mut self, end: u32) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as u32 % end
    }

    /// A point of a small lattice, where ties are common and `f64` arithmetic is exact.
    fn point(&mut self) -> [f32; 3] {
        [(); 3].map(|()| self.below(9) as f32 - 4.0)
    }

    fn direction(&mut self) -> [f32; 3] {
        std::iter::repeat_with(|| self.point()).find(|&point| point != [0.0; 3]).unwrap()
    }

    fn node<const W: usize>(&mut self) -> Node<W> {
        let mut node = Node::EMPTY;
        for slot in 0..=self.below(W as u32) as usize {
            let (a, b) = (self.point(), self.point());
            let corner = |pick: fn(f32, f32) -> f32| [0, 1, 2].map(|i| pick(a[i], b[i]));
            node.set_corners(slot, [corner(f32::min), corner(f32::max)]);
            node.children[slot] = Child::leaf(slot as u32);
        }
        node
    }
}

/// The `t` at which a ray that ends at `end` enters a box.
fn entry(origin: [f32; 3], way: [f32; 3], end: f32, [low, high]: [[f32; 3]; 2]) -> Option<f64> {
    let (mut first, mut last) = (0.0, f64::from(end));
    for i in 0..3 {
        let at = |plane: f32| f64::from(plane - origin[i]) / f64::from(way[i]);
        if low[i] > high[i] || way[i] == 0.0 && !(low[i]..=high[i]).contains(&origin[i]) {
            return None;
        } else if way[i] != 0.0 {
            first = at(low[i]).min(at(high[i])).max(first);
            last = at(low[i]).max(at(high[i])).min(last);
        }
    }
    (first <= last).then_some(first)
}

/// Checks that the children entered, and no others, come out nearest first.
fn check_order<const W: usize>(entered: &Entered<W>, children: impl Iterator<Item = Child>) {
    let slots: Vec<_> = children.map(|child| child.value() as usize).collect();
    assert_eq!(slots.iter().map(|slot| 1 << slot).sum::<u32>(), entered.slots);
    let distance = |i: usize| entered.distances[slots[i]];
    assert!((1..slots.len()).all(|i| distance(i - 1) <= distance(i) * 1.01), "{entered:?}");
}

#[inline(always)]
fn boxes<B: Backend, const W: usize>(backend: B, random: &mut Random) {
    for _ in 0..3000 {
        let (mut node, way) = (random.node::<W>(), random.direction());
        // Never zero, which would leave the ray no padding. The builders pad the boxes as well.
        let (origin, end) = (random.direction(), random.below(6) as f32);
        let slabs = Slabs::new(origin, way, 0.0, [0.0; 3]);
        let mut entered = backend.enter(&slabs, &node, slabs.distance(end));
        for slot in 0..W {
            let expected = entry(origin, way, end, node.corners(slot));
            assert_eq!(entered.slots >> slot & 1 == 1, expected.is_some(), "{origin:?} {way:?}");
            if let Some(t) = expected {
                let slack = slabs.distance(t as f32) - entered.distances[slot];
                assert!((0.0..1e-4).contains(&slack), "{slack}");
            }
        }

        node.spare = node.spare.map(|_| 1 << random.below(32) | 1 << random.below(32));
        let mask = random.below(u32::MAX) << 1;
        let sharing = backend.slots_sharing(&node, entered.slots, mask);
        for slot in 0..32 {
            let is_kept = entered.slots >> slot & 1 == 1 && node.spare[slot] & mask != 0;
            assert_eq!(sharing >> slot & 1 == 1, is_kept);
        }

        let mut stack = Stack::new();
        let first = backend.descend_in_order(&mut stack, &node, entered.slots);
        let slots = first.into_iter().chain(std::iter::from_fn(|| stack.pop())).map(Child::value);
        assert!(slots.eq((0..W as u32).rev().filter(|slot| entered.slots >> slot & 1 == 1)));

        for plain in [true, false] {
            // As deep as a valid tree can make it, so that a store past the end would show.
            let (mut stack, below) = (Stack::new(), STACK_ENTRIES + 1 - W);
            (0..below).for_each(|_| stack.push(Child::NONE, 0.0));
            let rest = |stack: &mut Stack| {
                let rest: Vec<_> = std::iter::from_fn(|| stack.pop()).collect();
                rest.into_iter().filter(|&child| child != Child::NONE)
            };
            let first = backend.descend(&mut stack, &node, &entered, plain);
            assert_eq!(stack.depth() + 1, below + entered.slots.count_ones() as usize);
            let first = first.filter(|&child| child != Child::NONE);
            check_order(&entered, first.into_iter().chain(rest(&mut stack)));
            backend.push_sorted(&mut stack, &node, &entered, plain);
            check_order(&entered, rest(&mut stack));
            entered.slots &= random.below(256);
        }
    }
}

/// Every operation on two operands, as rows of results.
#[inline(always)]
fn operations<T: Real>(a: T, b: T) -> [T; 12] {
    let pick = |mask| T::select(mask, a.constant(1.0), a.constant(2.0));
    [
        a + b,
        a - b,
        a * b,
        a / b,
        -a,
        a.abs(),
        a.square_root(),
        a.smaller(b),
        a.larger(b),
        pick(a.less(b)),
        pick(a.less_equal(b) & !a.equal(b)),
        pick(a.equal(b) | b.less(a)),
    ]
}

on_each_backend! {
    fn boxes_are_entered_as_geometry_says_and_nearest_first(backend, random) {
        boxes::<B, 4>(backend, random);
        boxes::<B, 8>(backend, random);
    }

    fn culling_keeps_the_near_entries_in_order(backend, random) {
        for depth in 0..=STACK_ENTRIES as u32 + 1 {
            let entries: Vec<_> = (0..depth).map(|i| (Child(i), random.below(8) as f32)).collect();
            let (mut stack, limit) = (Stack::new(), random.below(8) as f32);
            entries.iter().for_each(|&(child, distance)| stack.push(child, distance));
            backend.cull(&mut stack, limit);
            let kept = entries.iter().rev().filter(|entry| entry.1 <= limit).map(|entry| entry.0);
            assert!(std::iter::from_fn(|| stack.pop()).eq(kept));
        }
    }

    fn lanes_rule_out_nearly_every_miss_and_never_a_hit(backend, random) {
        let (mut hits, mut kept) = (0, 0);
        for _ in 0..3000 {
            let (mut block, count) = (Block::ZERO, 1 + random.below(8) as usize);
            for lane in 0..Block::LANES {
                block.set(lane, 0, [(); 3].map(|()| random.point()));
            }
            let shear = Shear::new(random.point(), random.direction());
            let lanes = backend.candidates(&shear, &block, count);
            assert_eq!(lanes >> count, 0);
            for lane in (0..count).filter(|&lane| shear.exact_test((&block, lane), 0.0).is_some()) {
                assert_eq!(lanes >> lane & 1, 1);
                hits += 1;
            }
            kept += lanes.count_ones();
        }
        assert!(hits > 500 && kept * 10 < hits * 11, "{kept} kept for {hits} hits");
    }

    fn every_lane_has_the_bits_of_a_scalar(backend, _) {
        let row = [0.0, -0.0, 1.0, -0.3, 1e-42, 3e38, f32::INFINITY, f32::NAN];
        let bits = |value: f32| if value.is_nan() { u32::MAX } else { value.to_bits() };
        for other in row {
            for first in (0..8).step_by(B::Lanes::WIDTH) {
                let (a, b) = (backend.load(&row, first), backend.splat(other));
                let mut rows = [[0.0; 8]; 12];
                for (lanes, row) in operations(a, b).into_iter().zip(&mut rows) {
                    lanes.store(row, first);
                }
                for (lane, &value) in row.iter().enumerate().skip(first).take(B::Lanes::WIDTH) {
                    let expected = operations(value, other).map(bits);
                    assert_eq!(rows.map(|row| bits(row[lane])), expected, "{value} {other}");
                    assert_eq!(a.less(b).bits() >> (lane - first) & 1 == 1, value < other);
                }
            }
        }
    }
}

#[test]
fn transposing_gathers_each_axis() {
    let vectors = [1.0, 4.0, 7.0].map(|x| Xyz::from_array([x, x + 1.0, x + 2.0, f32::NAN]));
    let axes = Xyz::transposed(vectors).map(Axes::to_array);
    assert_eq!(axes, [1.0, 2.0, 3.0].map(|x| [x, x + 3.0, x + 6.0, x + 6.0]));
}

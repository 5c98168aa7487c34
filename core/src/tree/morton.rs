//! Builds an 8-wide tree over boxes that are already in Morton order, in one pass from the top.
//!
//! Each item has a slot of its own, so the node above it tests its box. A node's spare row holds the
//! union of the masks below each slot. The root is node 0, and children follow their parents.

use crate::geometry::Aabb;
use bytemuck::{Pod, Zeroable};
use hitscan_kernels::{Child, Node, STACK_ENTRIES};

const WIDTH: usize = 8;

/// The most items that full nodes can hold within the stack bound.
pub(crate) const MAX_ITEMS: usize = WIDTH.pow((STACK_ENTRIES / (WIDTH - 1)) as u32);

/// What fills one slot.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Item {
    /// Stored as it is, so it must be padded already.
    pub bounds: Aabb,
    pub mask: u32,
    /// The value of its leaf, at most [`Child::MAX`].
    pub value: u32,
}

/// The most nodes that `items` items can need.
///
/// At worst, the items lie in pairs under full nodes: a half, times 1 + 1/8 + 1/64 + ….
pub(crate) const fn nodes_for(items: usize) -> usize {
    items / 7 * 4 + 4
}

/// Builds over the ranks `0..count`, along which `code` must not fall, and returns how many nodes
/// it used: none for no items. `nodes` holds [`count_nodes`] or more; `count` is at most [`MAX_ITEMS`].
pub(crate) fn build(
    count: usize,
    code: impl Fn(usize) -> u64,
    item: impl Fn(usize) -> Item,
    nodes: &mut [Node<WIDTH>],
) -> usize {
    build_within(STACK_ENTRIES, count, code, item, nodes)
}

/// [`build`] for a subtree whose walk may use `stack` entries, which must be enough for full nodes.
#[cfg_attr(optimized, inline(always))]
pub(super) fn build_within(
    stack: usize,
    count: usize,
    code: impl Fn(usize) -> u64,
    item: impl Fn(usize) -> Item,
    nodes: &mut [Node<WIDTH>],
) -> usize {
    let mut builder = Builder { code, item, nodes, used: 0 };
    if count > 0 {
        builder.subtree(Run { start: 0, count: count as u32 }, stack);
    }
    builder.used
}

/// How many nodes [`build`] uses for these codes.
pub(crate) fn count_nodes(count: usize, code: impl Fn(usize) -> u64) -> usize {
    let builder = Builder { code, item: |_| Item::zeroed(), nodes: &mut [], used: 0 };
    if count > 0 { builder.count(Run { start: 0, count: count as u32 }, STACK_ENTRIES) } else { 0 }
}

/// How many of `count` sorted codes have a zero in the highest bit on which they differ, if any.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn split(count: u32, code: impl Fn(u32) -> u64) -> Option<u32> {
    let bit = (code(0) ^ code(count - 1)).checked_ilog2()?;
    let (mut last_zero, mut span) = (0, count - 1);
    while span > 1 {
        let middle = last_zero + span / 2;
        let is_zero = code(middle) >> bit & 1 == 0;
        last_zero = core::hint::select_unpredictable(is_zero, middle, last_zero);
        span -= span / 2;
    }
    Some(last_zero + 1)
}

/// Consecutive ranks.
#[derive(Clone, Copy, Default)]
struct Run {
    start: u32,
    count: u32,
}

/// The runs that one node's slots lead to.
struct Runs {
    runs: [Run; WIDTH],
    len: usize,
}

struct Builder<'a, C, I> {
    code: C,
    item: I,
    nodes: &'a mut [Node<WIDTH>],
    used: usize,
}

impl<C: Fn(usize) -> u64, I: Fn(usize) -> Item> Builder<'_, C, I> {
    /// Writes a subtree whose walk may use `stack` entries, and returns what its parent holds.
    ///
    /// Any node with a grandchild node is full, so the recursion is at most eleven deep.
    fn subtree(&mut self, run: Run, stack: usize) -> Item {
        let index = self.used;
        self.used += 1;
        self.nodes[index] = Node::EMPTY;
        let mut whole = Item { bounds: Aabb::EMPTY, mask: 0, value: Child::node(index as u32).0 };
        let mut fill = |nodes: &mut [Node<WIDTH>], slot: usize, item: Item, child: Child| {
            let node = &mut nodes[index];
            node.set_corners(slot % WIDTH, item.bounds.corners());
            (node.children[slot % WIDTH], node.spare[slot % WIDTH]) = (child, item.mask);
            whole.bounds = whole.bounds.union(item.bounds);
            whole.mask |= item.mask;
        };

        let Runs { runs, len } = self.divide(run, stack);
        let mut free = WIDTH - len;
        let mut slot = 0;
        for run in &runs[..len] {
            // A run that fits in the slots left over needs no node of its own.
            let (start, count) = (run.start as usize, run.count as usize);
            if count <= free + 1 {
                free -= count - 1;
                for rank in start..start + count {
                    let item = (self.item)(rank);
                    fill(self.nodes, slot, item, Child::leaf(item.value));
                    slot += 1;
                }
            } else {
                let below = self.subtree(*run, stack - (WIDTH - 1));
                fill(self.nodes, slot, below, Child(below.value));
                slot += 1;
            }
        }
        whole
    }

    /// How many nodes [`subtree`](Self::subtree) would write.
    fn count(&self, run: Run, stack: usize) -> usize {
        let Runs { runs, len } = self.divide(run, stack);
        let (mut free, mut nodes) = (WIDTH - len, 1);
        for run in &runs[..len] {
            match run.count as usize {
                count if count <= free + 1 => free -= count - 1,
                count if count <= WIDTH => nodes += 1,
                _ => nodes += self.count(*run, stack - (WIDTH - 1)),
            }
        }
        nodes
    }

    /// Splits the longest run until there are eight, or each would fit one node.
    #[cfg_attr(optimized, inline(always))]
    fn divide(&self, run: Run, stack: usize) -> Runs {
        let mut runs = [Run::default(); WIDTH];
        runs[0] = run;
        let mut len = 1;
        if run.count as usize <= WIDTH {
            return Runs { runs, len };
        }
        // A Morton split may peel off next to nothing. Where the stack could not afford a level
        // wasted so, halve instead.
        let levels = (run.count - 1).ilog2() as usize / 3 + 1;
        let may_be_uneven = (levels + 1) * (WIDTH - 1) <= stack;
        while len < WIDTH {
            // The count goes in the high bits and the index in the low, so one branchless maximum finds
            // both.
            let ranked = (0..WIDTH).map(|place| runs[place].count << 3 | place as u32);
            let longest = ranked.fold(0, u32::max) as usize % WIDTH;
            let Run { start, count } = runs[longest];
            if count as usize <= WIDTH {
                break;
            }
            let code = |offset: u32| (self.code)((start + offset) as usize);
            let left = if may_be_uneven { split(count, code) } else { None }.unwrap_or(count / 2);
            runs[longest].count = left;
            runs[len] = Run { start: start + left, count: count - left };
            len += 1;
        }
        Runs { runs, len }
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use std::vec;
    use std::vec::Vec;

    use super::*;

    fn item(rank: usize) -> Item {
        let x = rank as f32;
        Item { bounds: Aabb::new([x; 3], [x + 1.0; 3]), mask: 1 << (rank % 32), value: rank as u32 }
    }

    /// Checks what each slot holds, counts each leaf, and returns the stack that a walk can need.
    fn check(nodes: &[Node<8>], index: usize, seen: &mut [u8]) -> (Aabb, u32, usize) {
        let node = &nodes[index];
        let slots: Vec<_> = (0..8).filter(|&slot| node.children[slot] != Child::NONE).collect();
        let (mut union, mut masks, mut deepest) = (Aabb::EMPTY, 0, 0);
        for &slot in &slots {
            let child = node.children[slot];
            let (bounds, mask, stack) = if child.is_leaf() {
                let rank = child.value() as usize;
                seen[rank] += 1;
                (item(rank).bounds, item(rank).mask, 0)
            } else {
                check(nodes, child.index(), seen)
            };
            assert_eq!((node.corners(slot), node.spare[slot]), (bounds.corners(), mask));
            (union, masks, deepest) = (union.union(bounds), masks | mask, deepest.max(stack));
        }
        (union, masks, deepest + slots.len() - 1)
    }

    #[test]
    fn any_codes_give_a_whole_tree_within_the_node_and_stack_bounds() {
        let patterns: [fn(u64, u64) -> u64; 5] = [
            |_, _| 7,
            |rank, _| rank,
            |rank, _| rank.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 1,
            // Each split peels off one item, or a pair, and leaves the crowd.
            |rank, _| if rank < 63 { 1 << rank } else { 0 },
            |rank, count| if rank < 96 { 1 << (15 + rank / 2) } else { count - rank },
        ];
        for count in (0..140).chain([511, 512, 513, 4097, 33_000]) {
            for pattern in patterns {
                let mut codes: Vec<_> = (0..count).map(|rank| pattern(rank, count)).collect();
                codes.sort_unstable();
                let mut nodes = vec![Node::EMPTY; nodes_for(codes.len())];
                let used = build(codes.len(), |rank| codes[rank], item, &mut nodes);
                assert_eq!(used == 0, count == 0);
                assert_eq!(used, count_nodes(codes.len(), |rank| codes[rank]));
                if used > 0 {
                    let mut seen = vec![0; codes.len()];
                    let (_, _, stack) = check(&nodes[..used], 0, &mut seen);
                    assert!(stack <= STACK_ENTRIES, "{stack} entries for {count} items");
                    assert!(seen.iter().all(|&times| times == 1));
                }
            }
        }
    }
}

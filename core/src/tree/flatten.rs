//! The third pass of a build: writing a collapsed tree out, depth first.

use super::collapse::{BinaryNode, Branch, Children};
use crate::geometry::Aabb;
use crate::workers::Scheduler;
use hitscan_kernels::{Child, Node, STACK_ENTRIES};

/// How many nodes and leaves a subtree has.
type Counts = (usize, usize);

/// A leaf's value, its padded box and the least id in it.
type Leaf = (u32, Aabb, u32);

/// What a slot leads to, its box and the least id below it.
type Slot = (Child, Aabb, u32);

/// How many nodes and leaves [`flatten`] will make.
pub(crate) fn count_nodes<const W: usize>(
    binary_nodes: &[BinaryNode],
    root: &Branch,
    scheduler: Scheduler,
) -> Counts {
    if scheduler.unless_microcontroller().is_serial() {
        return count::<W>(binary_nodes, root, STACK_ENTRIES);
    }
    let children = Children::<W>::of(binary_nodes, root, STACK_ENTRIES);
    count_each(binary_nodes, &children, scheduler).into_iter().fold((1, 0), sum)
}

fn sum(a: Counts, b: Counts) -> Counts {
    (a.0 + b.0, a.1 + b.1)
}

/// The counts of the node that `branch` becomes.
fn count<const W: usize>(binary_nodes: &[BinaryNode], branch: &Branch, room: usize) -> Counts {
    // Most nodes hold only leaves, and need not be laid out to be counted.
    let leaves = branch.leaves(binary_nodes);
    if leaves <= W.min(room) {
        return (1, leaves);
    }
    let children = Children::<W>::of(binary_nodes, branch, room);
    let room = children.room_below(room);
    children.iter().map(|child| count_child::<W>(binary_nodes, child, room)).fold((1, 0), sum)
}

#[cfg_attr(optimized, inline(always))]
fn count_child<const W: usize>(binary_nodes: &[BinaryNode], child: &Branch, room: usize) -> Counts {
    if child.is_leaf() { (0, 1) } else { count::<W>(binary_nodes, child, room) }
}

/// The counts under each slot of the root.
fn count_each<const W: usize>(
    binary_nodes: &[BinaryNode],
    children: &Children<W>,
    scheduler: Scheduler,
) -> [Counts; W] {
    let (room, mut counts) = (children.room_below(STACK_ENTRIES), [(0, 0); W]);
    scheduler.each(children.iter().zip(&mut counts), |(child, counts)| {
        *counts = count_child::<W>(binary_nodes, child, room);
    });
    counts
}

/// Fills `nodes`, which is as long as [`count_nodes`] says. `write_leaf` is called for each leaf in
/// depth-first order. The least id below each slot is kept in the node's spare word. Unless it
/// `reorders` the slots for any-hit rays, the leaves keep their order.
pub(crate) fn flatten<const W: usize>(
    binary_nodes: &[BinaryNode],
    root: &Branch,
    nodes: &mut [Node<W>],
    reorders: bool,
    write_leaf: &mut dyn FnMut(&Branch) -> Leaf,
) {
    let mut writer = Writer { binary_nodes, nodes, first: 0, written: 0, reorders, write_leaf };
    writer.node(root, STACK_ENTRIES);
}

/// [`flatten`] where each leaf has one of `places` to itself, so that threads can each take a child of
/// the root. `write_leaf` is given that place and its number.
pub(crate) fn flatten_shared<const W: usize, T: Send>(
    (binary_nodes, root): (&[BinaryNode], &Branch),
    (nodes, mut places): (&mut [Node<W>], &mut [T]),
    reorders: bool,
    scheduler: Scheduler,
    write_leaf: impl Fn(&Branch, usize, &mut T) -> Leaf + Sync,
) {
    let write_next = |leaf: &Branch, places: &mut [T], first: usize, written: &mut usize| {
        *written += 1;
        write_leaf(leaf, first + *written - 1, &mut places[*written - 1])
    };
    if scheduler.unless_microcontroller().is_serial() {
        let mut written = 0;
        let write_leaf = &mut |leaf: &Branch| write_next(leaf, places, 0, &mut written);
        return flatten(binary_nodes, root, nodes, reorders, write_leaf);
    }
    let children = children_of::<W>(binary_nodes, root, STACK_ENTRIES, reorders);
    let (counts, room) =
        (count_each(binary_nodes, &children, scheduler), children.room_below(STACK_ENTRIES));
    let ((top, mut nodes), mut next, mut slots) = (nodes.split_at_mut(1), (1, 0), [None; W]);
    let tasks = children.iter().zip(counts).zip(&mut slots).map_while(|((child, counts), slot)| {
        let (own, first) =
            ((nodes.split_off_mut(..counts.0)?, places.split_off_mut(..counts.1)?), next);
        next = sum(first, counts);
        Some((child, own, first, slot))
    });
    scheduler.each(tasks, |(child, (nodes, places), (first, first_leaf), slot)| {
        let mut written = 0;
        let write_leaf = &mut |leaf: &Branch| write_next(leaf, places, first_leaf, &mut written);
        let mut writer = Writer { binary_nodes, nodes, first, written: 0, reorders, write_leaf };
        *slot = Some(writer.child(child, room));
    });
    top[0] = Node::EMPTY;
    slots.into_iter().flatten().enumerate().for_each(|(at, slot)| set_slot(&mut top[0], at, slot));
}

#[cfg_attr(optimized, inline(always))]
fn children_of<'a, const W: usize>(
    binary_nodes: &'a [BinaryNode],
    branch: &'a Branch,
    room: usize,
    reorders: bool,
) -> Children<'a, W> {
    let mut children = Children::of(binary_nodes, branch, room);
    if reorders {
        children.order_for_any_hit(binary_nodes);
    }
    children
}

#[cfg_attr(optimized, inline(always))]
fn set_slot<const W: usize>(node: &mut Node<W>, at: usize, (child, bounds, least_id): Slot) {
    (node.children[at], node.spare[at]) = (child, least_id);
    node.set_corners(at, bounds.corners());
}

struct Writer<'a, const W: usize> {
    binary_nodes: &'a [BinaryNode],
    nodes: &'a mut [Node<W>],
    /// The number in the whole tree of the first of `nodes`.
    first: usize,
    written: usize,
    reorders: bool,
    write_leaf: &'a mut dyn FnMut(&Branch) -> Leaf,
}

impl<const W: usize> Writer<'_, W> {
    #[cfg_attr(optimized, inline(always))]
    fn child(&mut self, branch: &Branch, room: usize) -> Slot {
        if !branch.is_leaf() {
            return self.node(branch, room);
        }
        let (value, bounds, least_id) = (self.write_leaf)(branch);
        (Child::leaf(value), bounds, least_id)
    }

    fn node(&mut self, branch: &Branch, room: usize) -> Slot {
        let index = self.written;
        self.written += 1;
        self.nodes[index] = Node::EMPTY;

        let children = children_of::<W>(self.binary_nodes, branch, room, self.reorders);
        let (mut bounds, mut least_id) = (Aabb::EMPTY, u32::MAX);
        for (at, branch) in children.iter().enumerate() {
            let slot = self.child(branch, children.room_below(room));
            set_slot(&mut self.nodes[index], at, slot);
            (bounds, least_id) = (bounds.union(slot.1), least_id.min(slot.2));
        }
        (Child::node((self.first + index) as u32), bounds, least_id)
    }
}

//! The third pass of a build: writing a collapsed tree out, depth first.

use super::collapse::{BinaryNode, Branch, Children};
use crate::geometry::Aabb;
use hitscan_kernels::{Child, Node, STACK_ENTRIES};

/// How many nodes and leaves [`flatten`] will make.
pub(crate) fn count_nodes<const W: usize>(
    binary_nodes: &[BinaryNode],
    root: &Branch,
) -> (usize, usize) {
    fn count<const W: usize>(
        binary_nodes: &[BinaryNode],
        branch: &Branch,
        room: usize,
        total: &mut (usize, usize),
    ) {
        total.0 += 1;
        // Most nodes hold only leaves, and need not be laid out to be counted.
        let leaves = branch.leaves(binary_nodes);
        if leaves <= W.min(room) {
            total.1 += leaves;
            return;
        }
        let children = Children::<W>::of(binary_nodes, branch, room);
        for child in children.iter() {
            match child.is_leaf() {
                true => total.1 += 1,
                false => count::<W>(binary_nodes, child, children.room_below(room), total),
            }
        }
    }
    let mut total = (0, 0);
    count::<W>(binary_nodes, root, STACK_ENTRIES, &mut total);
    total
}

/// Fills `nodes`, which is as long as [`count_nodes`] says. `write_leaf` is called for each leaf in
/// depth-first order, and returns its value, its padded box and the least id in it. The least id
/// below each slot is kept in the node's spare word. Unless it `reorders` the slots for any-hit rays, the
/// leaves keep their order.
pub(crate) fn flatten<const W: usize>(
    binary_nodes: &[BinaryNode],
    root: &Branch,
    nodes: &mut [Node<W>],
    reorders: bool,
    write_leaf: &mut dyn FnMut(&Branch) -> (u32, Aabb, u32),
) {
    Writer { binary_nodes, nodes, written: 0, reorders, write_leaf }.node(root, STACK_ENTRIES);
}

struct Writer<'a, const W: usize> {
    binary_nodes: &'a [BinaryNode],
    nodes: &'a mut [Node<W>],
    written: usize,
    reorders: bool,
    write_leaf: &'a mut dyn FnMut(&Branch) -> (u32, Aabb, u32),
}

impl<const W: usize> Writer<'_, W> {
    fn node(&mut self, branch: &Branch, room: usize) -> (Child, Aabb, u32) {
        let index = self.written;
        self.written += 1;
        self.nodes[index] = Node::EMPTY;

        let mut children = Children::<W>::of(self.binary_nodes, branch, room);
        if self.reorders {
            children.order_for_any_hit(self.binary_nodes);
        }
        let (mut bounds, mut least_id) = (Aabb::EMPTY, u32::MAX);
        for (slot, branch) in children.iter().enumerate() {
            let (child, child_bounds, id) = if branch.is_leaf() {
                let (value, bounds, id) = (self.write_leaf)(branch);
                (Child::leaf(value), bounds, id)
            } else {
                self.node(branch, children.room_below(room))
            };
            self.nodes[index].children[slot] = child;
            self.nodes[index].set_corners(slot, child_bounds.corners());
            self.nodes[index].spare[slot] = id;
            (bounds, least_id) = (bounds.union(child_bounds), least_id.min(id));
        }
        (Child::node(index as u32), bounds, least_id)
    }
}

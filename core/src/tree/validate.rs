//! Checks that a tree keeps every promise that the walkers rely on.

use crate::geometry::Aabb;
use core::fmt;
use hitscan_kernels::{Child, Node, STACK_ENTRIES};

/// What is wrong with a stored tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TreeError {
    /// The nodes are not one tree in depth-first order: there is a cycle, a stray or missing node, or
    /// an inner node with fewer than two children.
    #[non_exhaustive]
    Shape {
        /// The node at which that shows.
        node: usize,
    },
    /// A walk could need more than the 64 entries of the stack.
    #[non_exhaustive]
    TooDeep {
        /// The node at which the stack would overflow.
        node: usize,
    },
    /// A slot's box or least id does not bound what lies under it, or an unused slot's box is not empty.
    #[non_exhaustive]
    Bounds {
        /// The node that stores the box.
        node: usize,
    },
    /// A leaf names data that is missing, out of place or out of range.
    #[non_exhaustive]
    Leaf {
        /// The node that leads to the leaf.
        node: usize,
    },
    /// The leaves do not add up to the stated count or bounds.
    Totals,
}

impl fmt::Display for TreeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Shape { node } => write!(f, "the nodes do not form a tree, at node {node}"),
            Self::TooDeep { node } => {
                write!(f, "the tree needs more than {STACK_ENTRIES} stack entries, at node {node}")
            }
            Self::Bounds { node } => write!(f, "a box of node {node} does not fit its contents"),
            Self::Leaf { node } => write!(f, "a leaf of node {node} has missing or invalid data"),
            Self::Totals => f.write_str("the leaves do not add up to the stated count and bounds"),
        }
    }
}

impl core::error::Error for TreeError {}

/// A node whose slots are being checked.
#[derive(Clone, Copy, Default)]
struct Frame {
    node: u32,
    /// A bit for each slot that is in use and has yet to be followed.
    slots: u8,
    /// How many entries can wait while one of its children is visited.
    waiting: u8,
}

/// Checks a tree, and returns the most stack entries that a walk of it can need.
///
/// `spare_fits(parent, child)` checks a slot's spare word against its parent's, which is 0 at the root.
/// `leaf_bounds` is given each leaf's value and spare word, in depth-first order. It returns the
/// padded box that the leaf's slot must hold, or `None` if the leaf is unsound.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn validate<const W: usize>(
    nodes: &[Node<W>],
    spare_fits: impl Fn(u32, u32) -> bool,
    mut leaf_bounds: impl FnMut(u32, u32) -> Option<Aabb>,
) -> Result<usize, TreeError> {
    if nodes.is_empty() {
        return Ok(0);
    }
    // Every node but the root adds at least one waiting entry, which bounds the depth.
    let mut path = [Frame::default(); STACK_ENTRIES + 1];
    let (mut depth, mut reached, mut deepest) = (0, 0, 0);
    let (mut outer, mut waiting) = (Aabb::EVERYWHERE, 0);
    let mut outer_spare = 0;
    'nodes: loop {
        let mut frame =
            open(nodes, reached, waiting, outer, |spare| spare_fits(outer_spare, spare))?;
        (reached, deepest) = (reached + 1, deepest.max(frame.waiting));
        loop {
            while frame.slots == 0 {
                if depth == 0 {
                    break 'nodes;
                }
                depth -= 1;
                frame = path[depth];
            }
            let (node, slot) = (frame.node as usize, frame.slots.trailing_zeros() as usize % W);
            frame.slots &= frame.slots - 1;
            let (child, spare) = (nodes[node].children[slot], nodes[node].spare[slot]);
            let bounds = Aabb::from_corners(nodes[node].corners(slot));
            if child.is_leaf() {
                let contents = leaf_bounds(child.value(), spare).ok_or(TreeError::Leaf { node })?;
                if !bounds.encloses(contents) {
                    return Err(TreeError::Bounds { node });
                }
            } else if child.index() == reached && reached < nodes.len() {
                path[depth] = frame;
                (depth, outer, outer_spare, waiting) = (depth + 1, bounds, spare, frame.waiting);
                continue 'nodes;
            } else {
                return Err(TreeError::Shape { node });
            }
        }
    }
    if reached == nodes.len() {
        Ok(deepest.into())
    } else {
        Err(TreeError::Shape { node: reached })
    }
}

/// Checks a node's own slots against the box that its parent holds for it. It has no branch for a
/// slot, so that the compiler takes them all at once.
#[cfg_attr(optimized, inline(always))]
fn open<const W: usize>(
    nodes: &[Node<W>],
    node: usize,
    waiting: u8,
    outer: Aabb,
    spare_fits: impl Fn(u32) -> bool,
) -> Result<Frame, TreeError> {
    let Node { planes, children, spare } = &nodes[node];
    let (mut slots, mut faults) = (0_u32, 0_u32);
    for slot in 0..W {
        let (mut is_within, mut is_empty) = (spare_fits(spare[slot]), true);
        for (axis, [low, high]) in planes.iter().enumerate() {
            is_within &= (outer.min[axis] <= low[slot]) & (high[slot] <= outer.max[axis]);
            is_empty &= (low[slot] == f32::INFINITY) & (high[slot] == f32::NEG_INFINITY);
        }
        let is_used = children[slot] != Child::NONE;
        slots |= u32::from(is_used) << slot;
        faults |= u32::from(is_used & !is_within | !is_used & !is_empty);
    }
    if faults != 0 {
        return Err(TreeError::Bounds { node });
    }
    let children = slots.count_ones() as u8;
    if node != 0 && children < 2 {
        return Err(TreeError::Shape { node });
    }
    let waiting = waiting + children.saturating_sub(1);
    if usize::from(waiting) > STACK_ENTRIES {
        return Err(TreeError::TooDeep { node });
    }
    Ok(Frame { node: node as u32, slots: slots as u8, waiting })
}

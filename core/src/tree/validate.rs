//! Checks that a tree keeps every promise that the walkers rely on.

use crate::Aabb;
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
    /// A box does not hold what lies under it, or an unused slot's box is not empty.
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
    next_slot: u8,
    /// How many entries can wait while one of its children is visited.
    waiting: u8,
}

/// Checks a tree, and returns the most stack entries that a walk of it can need.
///
/// `leaf_bounds` is called with each leaf's value in depth-first order. It returns the padded box
/// that the leaf's slot must hold, or `None` if the leaf is unsound.
pub(crate) fn validate<const W: usize>(
    nodes: &[Node<W>],
    mut leaf_bounds: impl FnMut(u32) -> Option<Aabb>,
) -> Result<usize, TreeError> {
    if nodes.is_empty() {
        return Ok(0);
    }
    // Every node but the root adds at least one waiting entry, which bounds the depth.
    let mut path = [Frame::default(); STACK_ENTRIES + 1];
    path[0] = open(nodes, 0, 0, Aabb::new([f32::MIN; 3], [f32::MAX; 3]))?;
    let (mut depth, mut reached, mut deepest) = (0, 1, path[0].waiting);
    loop {
        let Frame { node, next_slot, waiting } = path[depth];
        let (node, slot) = (node as usize, usize::from(next_slot));
        if slot == W {
            let Some(parent) = depth.checked_sub(1) else { break };
            depth = parent;
            continue;
        }
        path[depth].next_slot += 1;
        let child = nodes[node].children[slot];
        let bounds = Aabb::from_corners(nodes[node].corners(slot));
        if child == Child::NONE {
            continue;
        } else if child.is_leaf() {
            if !bounds.encloses(leaf_bounds(child.value()).ok_or(TreeError::Leaf { node })?) {
                return Err(TreeError::Bounds { node });
            }
        } else if child.index() == reached && reached < nodes.len() {
            let frame = open(nodes, reached, waiting, bounds)?;
            (depth, reached, deepest) = (depth + 1, reached + 1, deepest.max(frame.waiting));
            path[depth] = frame;
        } else {
            return Err(TreeError::Shape { node });
        }
    }
    if reached == nodes.len() {
        Ok(deepest.into())
    } else {
        Err(TreeError::Shape { node: reached })
    }
}

/// Checks a node's own slots against the box that its parent holds for it.
fn open<const W: usize>(
    nodes: &[Node<W>],
    node: usize,
    waiting: u8,
    outer: Aabb,
) -> Result<Frame, TreeError> {
    let mut children = 0;
    for (slot, &child) in nodes[node].children.iter().enumerate() {
        let bounds = Aabb::from_corners(nodes[node].corners(slot));
        let fits = match child {
            Child::NONE => bounds == Aabb::EMPTY,
            _ => outer.encloses(bounds),
        };
        if !fits {
            return Err(TreeError::Bounds { node });
        }
        children += u8::from(child != Child::NONE);
    }
    if node != 0 && children < 2 {
        return Err(TreeError::Shape { node });
    }
    let waiting = waiting + children.saturating_sub(1);
    if usize::from(waiting) > STACK_ENTRIES {
        return Err(TreeError::TooDeep { node });
    }
    Ok(Frame { node: node as u32, next_slot: 0, waiting })
}

//! The traversal of two trees at once.
//!
//! Each step tests the children of the larger node against the other's box. The pairs that wait are
//! those left behind on one path down each tree, so they need no more than a stack for each.

use super::counters::Stats;
use super::pair_boxes::PairBoxes;
use crate::geometry::Aabb;
use hitscan_kernels::{Backend, Child, Node, STACK_ENTRIES};

/// The nodes of a tree of either width, or of one that stores none.
#[derive(Clone, Copy)]
pub(crate) enum Nodes<'a> {
    Wide(&'a [Node<8>]),
    Narrow(&'a [Node<4>]),
    Implicit(&'a dyn ImplicitTree),
}

/// A tree whose nodes are made as they are needed. Its root is node 0.
pub(crate) trait ImplicitTree {
    /// Makes a node.
    fn node(&self, node: Child, room: &mut Node<8>);

    /// What the parent's slot holds for any child but the root.
    fn subtree(&self, child: Child) -> Subtree;
}

/// One of the two trees.
#[derive(Clone, Copy)]
pub(crate) struct Tree<'a> {
    pub nodes: Nodes<'a>,
    pub root: Subtree,
}

/// A node or a leaf, with all that is under it.
#[derive(Clone, Copy)]
pub(crate) struct Subtree {
    pub child: Child,
    /// The spare word of its slot, or zero for a root.
    pub spare: u32,
    /// Padded.
    pub bounds: Aabb,
}

/// A node's index times 8, plus one of its slots. In an implicit tree, the child itself.
type Place = u32;

/// The place of a root, which is in no node.
const ROOT: Place = Place::MAX;

impl<'a> Tree<'a> {
    /// The tree whose root is the first of these nodes.
    pub fn new(nodes: Nodes<'a>, bounds: Aabb) -> Self {
        Tree { nodes, root: Subtree { child: Child::node(0), spare: 0, bounds: bounds.padded() } }
    }

    /// A tree that is one leaf, whose box is padded already.
    pub fn leaf(value: u32, bounds: Aabb) -> Self {
        Tree {
            nodes: Nodes::Wide(&[]),
            root: Subtree { child: Child::leaf(value), spare: 0, bounds },
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn at(&self, place: Place) -> Subtree {
        #[cfg_attr(optimized, inline(always))]
        fn slot<const W: usize>(nodes: &[Node<W>], place: Place) -> Option<Subtree> {
            let (node, slot) = (nodes.get(place as usize / 8)?, place as usize % W);
            let bounds = Aabb::from_corners(node.corners(slot));
            Some(Subtree { child: node.children[slot], spare: node.spare[slot], bounds })
        }
        match self.nodes {
            Nodes::Wide(nodes) => slot(nodes, place),
            Nodes::Narrow(nodes) => slot(nodes, place),
            Nodes::Implicit(tree) => (place != ROOT).then(|| tree.subtree(Child(place))),
        }
        .unwrap_or(self.root)
    }

    /// The boxes of a node: in `room`, whose last four slots stay unused, if it is narrow.
    #[cfg_attr(optimized, inline(always))]
    fn boxes<'r>(&'r self, node: Child, room: &'r mut Node<8>) -> &'r Node<8> {
        match self.nodes {
            Nodes::Wide(nodes) => &nodes[node.index()],
            Nodes::Narrow(nodes) => {
                let rows = nodes[node.index()].planes.as_flattened();
                for (wide, narrow) in room.planes.as_flattened_mut().iter_mut().zip(rows) {
                    wide[..4].copy_from_slice(narrow);
                }
                room
            }
            Nodes::Implicit(tree) => {
                tree.node(node, room);
                room
            }
        }
    }
}

/// One query on its way through two trees. Every method is inlined into a backend's entry.
pub(crate) trait PairVisitor {
    /// Its test of boxes.
    fn boxes(&self) -> &PairBoxes;

    /// The greatest distance still wanted, which only ever falls. Below zero, the walk ends.
    fn distance(&self) -> f32;

    /// Whether to go on into two subtrees whose boxes are within that distance.
    fn wants(&mut self, subtrees: &[Subtree; 2]) -> bool;

    /// The extent [across](PairBoxes::across) the contact of a subtree of one side, if it is known.
    fn across<B: Backend>(
        &mut self,
        backend: B,
        side: usize,
        subtree: &Subtree,
    ) -> Option<[f32; 2]>;

    /// Tests a leaf of each tree.
    fn leaves<B: Backend>(&mut self, backend: B, leaves: &[Subtree; 2]);
}

#[derive(Clone, Copy, Default)]
struct Waiting {
    places: [Place; 2],
    distance: f32,
    /// The least is taken first.
    order: f32,
    /// The tree whose node was opened to make this pair.
    side: u32,
}

/// Tests every pair of leaves that is within the visitor's distance, nearest first.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn walk_pair<B: Backend>(
    backend: B,
    trees: &[Tree; 2],
    stats: Stats,
    visitor: &mut impl PairVisitor,
) {
    let (mut stack, mut len) = ([Waiting::default(); 2 * STACK_ENTRIES + 1], 1);
    stack[0].places = [ROOT; 2];
    let mut rooms = [Node::EMPTY; 2];
    while len > 0 {
        len -= 1;
        let (Waiting { mut places, distance, .. }, limit) = (stack[len], visitor.distance());
        if distance > limit {
            continue;
        }
        let subtrees = [trees[0].at(places[0]), trees[1].at(places[1])];
        let [a, b] = &subtrees;
        if !visitor.wants(&subtrees) {
            continue;
        } else if a.child.is_leaf() && b.child.is_leaf() {
            visitor.leaves(backend, &subtrees);
            continue;
        }
        let boxes = visitor.boxes();
        let is_b_larger = boxes.size(1, &b.bounds) > boxes.size(0, &a.bounds);
        let side = usize::from(a.child.is_leaf() | !b.child.is_leaf() & is_b_larger);
        let (node, other) = (subtrees[side].child, &subtrees[1 - side]);
        let other = (&other.bounds, visitor.across(backend, 1 - side, other));
        let opened = trees[side].boxes(node, &mut rooms[side]);
        let (entered, order) = visitor.boxes().enter(backend, side, opened, other, limit);

        let (bottom, mut slots) = (len, entered.slots);
        while slots != 0 {
            let slot = slots.trailing_zeros();
            slots &= slots - 1;
            places[side] = match trees[side].nodes {
                Nodes::Implicit(_) => opened.children[slot as usize % 8].0,
                _ => node.0 * 8 + slot,
            };
            let (distance, order) =
                (entered.distances[slot as usize % 8], order[slot as usize % 8]);
            let mut at = len;
            while at > bottom && stack[at - 1].order < order {
                stack[at] = stack[at - 1];
                at -= 1;
            }
            (stack[at], len) = (Waiting { places, distance, order, side: side as u32 }, len + 1);
        }
        stats.node(|| {
            stack[..len.saturating_sub(1)].iter().filter(|pair| pair.side == side as u32).count()
        });
    }
}

//! Improves the top of a binary tree by reinsertion, as in Bittner, Hapala and Havran (2013).
//!
//! Splitting from the top down cannot see that a wall or a floor will stretch every box above it. So
//! each large subtree is taken out, and put back where it adds the least area. Small subtrees stay
//! whole: they are many, and moving them gains nothing.

use super::collapse::{BinaryNode, Branch, MAX_HEIGHT};
use crate::geometry::Aabb;
use bytemuck::{Pod, Zeroable, cast_slice_mut};

const NONE: u32 = u32::MAX;

/// A binary node of the top of the tree, or a subtree that moves as one.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct TopNode {
    /// The original branch. For a binary node, only the bounds are kept up to date.
    branch: Branch,
    parent: u32,
    /// [`NONE`] for a subtree.
    children: [u32; 2],
}

/// A binary tree, and the items that its leaves are runs of.
pub(crate) struct BinaryTree<'a> {
    pub(crate) root: Branch,
    pub(crate) binary_nodes: &'a mut [BinaryNode],
    pub(crate) ids: &'a [u32],
}

/// A better tree, written to `spare`, or else the same one. `spare` has seven words for each item,
/// and every leaf has four items or more.
pub(crate) fn reinsert<'a>(tree: BinaryTree<'a>, spare: &'a mut [u32]) -> BinaryTree<'a> {
    // The search is quadratic at worst, and the most that is gained is gained near the root.
    let nodes = (tree.ids.len() / 16).min(4096);
    let (nodes, spare) = spare.split_at_mut(nodes * size_of::<TopNode>() / 4);
    let Some(mut top) = Top::of(&tree, cast_slice_mut(nodes)) else { return tree };

    // A scanned surface gains nothing, which a few of the largest subtrees are enough to show.
    let all = top.nodes.len();
    if !top.improves(all / 8) {
        return tree;
    }
    let _ = top.improves(all) && top.improves(all);

    let (ids, spare) = spare.split_at_mut(tree.ids.len());
    let binary_nodes = cast_slice_mut(&mut spare[..size_of_val(tree.binary_nodes) / 4]);
    let mut copier = Copier {
        nodes: top.nodes,
        old: &tree,
        binary_nodes,
        ids,
        nodes_written: 0,
        ids_written: 0,
    };
    let Some(root) = copier.node(top.root, MAX_HEIGHT) else { return tree };
    let Copier { binary_nodes, ids, nodes_written, .. } = copier;
    BinaryTree { root, binary_nodes: &mut binary_nodes[..nodes_written], ids }
}

struct Top<'a> {
    nodes: &'a mut [TopNode],
    root: u32,
}

/// The best place found so far for a subtree.
struct Place {
    beside: u32,
    cost: f32,
}

impl<'a> Top<'a> {
    /// Opens the large binary nodes, breadth first, as far as there is room.
    fn of(
        BinaryTree { root, binary_nodes, .. }: &BinaryTree<'_>,
        nodes: &'a mut [TopNode],
    ) -> Option<Self> {
        let least = root.bounds.half_area() / 256.0;
        *nodes.first_mut()? = TopNode { branch: *root, parent: NONE, children: [NONE; 2] };
        let (mut next, mut len) = (0, 1);
        while next < len && len + 2 <= nodes.len() {
            let branch = nodes[next].branch;
            if !branch.is_leaf() && branch.bounds.half_area() > least {
                for (side, branch) in
                    binary_nodes[branch.index as usize].sides.into_iter().enumerate()
                {
                    nodes[len] = TopNode { branch, parent: next as u32, children: [NONE; 2] };
                    (nodes[next].children[side], len) = (len as u32, len + 1);
                }
            }
            next += 1;
        }
        Some(Top { nodes: &mut nodes[..len], root: 0 })
    }

    /// Reinserts the first `count` nodes, and says whether that saved enough area to matter.
    fn improves(&mut self, count: usize) -> bool {
        let before = self.area();
        (0..count as u32).for_each(|node| self.reinsert(node));
        self.area() < before * (63.0 / 64.0)
    }

    fn area(&self) -> f32 {
        let binary_nodes = self.nodes.iter().filter(|node| node.children[0] != NONE);
        binary_nodes.map(|binary_node| binary_node.branch.bounds.half_area()).sum()
    }

    fn at(&mut self, node: u32) -> &mut TopNode {
        &mut self.nodes[node as usize]
    }

    fn bounds(&self, node: u32) -> Aabb {
        self.nodes[node as usize].branch.bounds
    }

    /// Takes a subtree out along with the binary node above it, and puts both where they cost the least.
    fn reinsert(&mut self, node: u32) {
        let binary_node = self.at(node).parent;
        if binary_node == NONE || binary_node == self.root {
            return;
        }
        let [first, second] = self.at(binary_node).children;
        let sibling = if first == node { second } else { first };
        self.replace(binary_node, sibling);

        let mut place = Place { beside: sibling, cost: f32::INFINITY };
        self.search(self.root, self.bounds(node), 0.0, MAX_HEIGHT, &mut place);
        self.at(binary_node).children = [place.beside, node];
        self.at(binary_node).branch.bounds = self.bounds(place.beside).union(self.bounds(node));
        self.replace(place.beside, binary_node);
        self.at(place.beside).parent = binary_node;
    }

    /// Hangs `new` where `old` hangs, and refits the boxes above.
    fn replace(&mut self, old: u32, new: u32) {
        let mut parent = self.at(old).parent;
        self.at(new).parent = parent;
        if parent == NONE {
            self.root = new;
            return;
        }
        let children = &mut self.at(parent).children;
        children[usize::from(children[1] == old)] = new;
        while parent != NONE {
            let [first, second] = self.at(parent).children;
            let bounds = self.bounds(first).union(self.bounds(second));
            if core::mem::replace(&mut self.at(parent).branch.bounds, bounds) == bounds {
                return;
            }
            parent = self.at(parent).parent;
        }
    }

    /// Looks for a better place at or under `node`, whose ancestors would grow by `growth`.
    fn search(&self, node: u32, bounds: Aabb, growth: f32, height: usize, place: &mut Place) {
        let TopNode { branch, children, .. } = &self.nodes[node as usize];
        let cost = growth + branch.bounds.union(bounds).half_area();
        if cost < place.cost {
            *place = Place { beside: node, cost };
        }
        let growth = cost - branch.bounds.half_area();
        if children[0] == NONE || height == 0 {
            return;
        }
        let added =
            |child| self.bounds(child).union(bounds).half_area() - self.bounds(child).half_area();
        let first = usize::from(added(children[1]) < added(children[0]));
        for child in [children[first], children[1 - first]] {
            if growth + bounds.half_area() < place.cost {
                self.search(child, bounds, growth, height - 1, place);
            }
        }
    }
}

/// Writes a tree out as a builder would: each binary node between those of its two sides, and the items in
/// the order of the leaves. Its methods give `None` for a tree that is too high.
struct Copier<'o, 'a> {
    nodes: &'o [TopNode],
    old: &'o BinaryTree<'a>,
    binary_nodes: &'a mut [BinaryNode],
    ids: &'a mut [u32],
    nodes_written: usize,
    ids_written: usize,
}

impl Copier<'_, '_> {
    fn node(&mut self, node: u32, height: usize) -> Option<Branch> {
        let TopNode { branch, children, .. } = self.nodes[node as usize];
        if children[0] == NONE {
            return self.subtree(branch, height);
        }
        self.binary_node(branch.bounds, height, |copier, side| {
            copier.node(children[side], height - 1)
        })
    }

    fn subtree(&mut self, branch: Branch, height: usize) -> Option<Branch> {
        if branch.is_leaf() {
            let (index, len) = (self.ids_written, branch.items as usize);
            self.ids[index..][..len].copy_from_slice(&self.old.ids[branch.index as usize..][..len]);
            self.ids_written += len;
            return Some(Branch { index: index as u32, ..branch });
        }
        let sides = self.old.binary_nodes[branch.index as usize].sides;
        self.binary_node(branch.bounds, height, |copier, side| {
            copier.subtree(sides[side], height - 1)
        })
    }

    #[cfg_attr(optimized, inline(always))]
    fn binary_node(
        &mut self,
        bounds: Aabb,
        height: usize,
        side: impl Fn(&mut Self, usize) -> Option<Branch>,
    ) -> Option<Branch> {
        height.checked_sub(1)?;
        let (first, index) = (side(self, 0)?, self.nodes_written);
        self.nodes_written += 1;
        self.binary_nodes[index] = BinaryNode::new([first, side(self, 1)?]);
        Some(Branch { bounds, index: index as u32, items: 0 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LEAVES: usize = 256;
    const ITEMS: usize = 64 * LEAVES;

    /// A balanced tree over some leaves, each of 64 items.
    fn balanced(
        leaves: core::ops::Range<usize>,
        binary_nodes: &mut [BinaryNode],
        bounds: fn(usize) -> Aabb,
    ) -> Branch {
        let (start, middle) = (leaves.start, leaves.start.midpoint(leaves.end));
        if leaves.len() == 1 {
            return Branch { bounds: bounds(start), index: 64 * start as u32, items: 64 };
        }
        let sides =
            [start..middle, middle..leaves.end].map(|side| balanced(side, binary_nodes, bounds));
        binary_nodes[middle] = BinaryNode::new(sides);
        Branch { bounds: sides[0].bounds.union(sides[1].bounds), index: middle as u32, items: 0 }
    }

    /// The area of the binary nodes. It checks each box, and counts each leaf in `seen`.
    fn measure(
        tree: &BinaryTree<'_>,
        branch: &Branch,
        bounds: fn(usize) -> Aabb,
        seen: &mut [u32],
    ) -> f32 {
        if branch.is_leaf() {
            let first = tree.ids[branch.index as usize];
            assert!(tree.ids[branch.index as usize..][..64].iter().copied().eq(first..first + 64));
            assert_eq!(branch.bounds, bounds(first as usize / 64));
            seen[first as usize / 64] += 1;
            return 0.0;
        }
        let sides = tree.binary_nodes[branch.index as usize].sides;
        assert_eq!(branch.bounds, sides[0].bounds.union(sides[1].bounds));
        let [a, b] = sides.map(|side| measure(tree, &side, bounds, seen));
        a + b + branch.bounds.half_area()
    }

    /// What is left of the area after reinsertion.
    fn area_left(bounds: fn(usize) -> Aabb) -> f32 {
        let (mut binary_nodes, mut seen) = ([BinaryNode::zeroed(); LEAVES], [0; LEAVES]);
        let ids: [u32; ITEMS] = core::array::from_fn(|id| id as u32);
        let root = balanced(0..LEAVES, &mut binary_nodes, bounds);
        let (tree, spare) =
            (BinaryTree { root, binary_nodes: &mut binary_nodes, ids: &ids }, &mut [!0; 7 * ITEMS]);
        let before = measure(&tree, &root, bounds, &mut seen);
        let tree = reinsert(tree, spare);
        let after = measure(&tree, &tree.root, bounds, &mut seen);
        assert_eq!(seen, [2; LEAVES]);
        after / before
    }

    #[test]
    fn long_walls_are_lifted_out_of_a_row() {
        let left = area_left(|leaf| {
            let (x, length) = if leaf % 16 == 0 { (0, LEAVES) } else { (leaf, 1) };
            Aabb::new([x as f32, 0.0, 0.0], [(x + length) as f32, 1.0, 1.0])
        });
        // At first 79 binary nodes span the row. It takes 16 to hold the walls, and 8 levels for the rest.
        assert!(left < 0.4, "{left}");
    }

    #[test]
    fn a_tree_that_is_too_high_is_not_copied() {
        let mut binary_nodes = [BinaryNode::zeroed(); LEAVES];
        let ids: [u32; ITEMS] = core::array::from_fn(|id| id as u32);
        let root = balanced(0..LEAVES, &mut binary_nodes, |_| Aabb::new([0.0; 3], [1.0; 3]));
        let old = BinaryTree { root, binary_nodes: &mut binary_nodes, ids: &ids };
        let (binary_nodes, ids) = (&mut [BinaryNode::zeroed(); LEAVES], &mut [0; ITEMS]);
        let fits = [7, 8].map(|height| {
            let (nodes_written, ids_written) = (0, 0);
            let mut copier =
                Copier { nodes: &[], old: &old, binary_nodes, ids, nodes_written, ids_written };
            copier.subtree(root, height).is_some()
        });
        assert_eq!(fits, [false, true]);
    }
}

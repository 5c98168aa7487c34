//! New boxes for a tree whose leaves have moved.

use crate::geometry::Aabb;
use hitscan_kernels::{Child, Node};

/// Gives each leaf's slot the box from `leaf_bounds`, and every other slot the box around those
/// below it.
pub(crate) fn refit<const W: usize>(
    nodes: &mut [Node<W>],
    mut leaf_bounds: impl FnMut(u32) -> Aabb,
) {
    // In depth-first order every child comes after its parent.
    for index in (0..nodes.len()).rev() {
        for slot in 0..W {
            let bounds = match nodes[index].children[slot] {
                Child::NONE => continue,
                child if child.is_leaf() => leaf_bounds(child.value()),
                child => {
                    let boxes =
                        (0..W).map(|below| Aabb::from_corners(nodes[child.index()].corners(below)));
                    boxes.fold(Aabb::EMPTY, Aabb::union)
                }
            };
            nodes[index].set_corners(slot, bounds.corners());
        }
    }
}

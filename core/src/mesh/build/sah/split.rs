//! The recursion from the root down.

use super::subtree::Destination;
use super::{bins, few};
use crate::mesh::build::item::Item;
use crate::mesh::build::sorted::MIN_LEAF;
use crate::tree::{BinaryNode, Branch, MAX_HEIGHT};
use crate::workers::Scheduler;

/// Sorts `items`, of which there are some, into leaves of up to `max_leaf`, a power of two.
pub(crate) fn build_sah(
    items: &mut [Item],
    binary_nodes: &mut [BinaryNode],
    max_leaf: usize,
    scheduler: Scheduler,
) -> Branch {
    let binary_nodes = binary_nodes.get_mut(1..).unwrap_or_default();
    branch(items, &mut Destination { binary_nodes, first: 0, max_leaf }, MAX_HEIGHT, scheduler)
}

/// The subtree over `items`, at most `height` binary nodes high.
fn branch(
    items: &mut [Item],
    destination: &mut Destination,
    height: usize,
    scheduler: Scheduler,
) -> Branch {
    if items.len() <= destination.max_leaf {
        return destination.leaf(0, items.iter());
    }
    // Even if each binary node peels off the least leaf, it must stay within the height.
    if items.len() <= few::MOST && items.len() / MIN_LEAF <= height {
        return few::branch(items, destination);
    }
    let scheduler = scheduler.for_items(items.len());
    let middle = bins::split(items, destination.max_leaf, height, scheduler);
    let ((low, high), [mut below, mut above]) =
        (items.split_at_mut(middle), destination.split(middle));
    let sides = scheduler.join(
        || branch(low, &mut below, height - 1, scheduler),
        || branch(high, &mut above, height - 1, scheduler),
    );
    destination.binary_node(middle, sides)
}

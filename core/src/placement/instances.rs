//! The instances of a scene that one query may meet.

use super::group::{Group, Member, Tolerance, Walk};
use super::pairs::touching_leaves;
use super::placed::Placement;
use super::to_world::MemberId;
use super::top::TopTree;
use crate::geometry::Aabb;
use crate::memory::Line;
use crate::search::{Collector, Entry, Options, Selection, for_each_query, run_general};
use hitscan_kernels::Node;

/// A scene's slots, whatever they hold.
pub(crate) trait Slots<Q> {
    /// Where the instance in a slot is, if there is one and it is chosen.
    fn placement(&self, index: u32) -> Option<&Placement>;

    /// Searches what that instance holds.
    fn search(&self, index: u32, query: &Q, options: &Options, collector: &mut dyn Collector);
}

/// A scene's tree, and what its queries meet.
#[derive(Clone, Copy)]
pub(crate) struct SceneTree<'a> {
    pub top: &'a TopTree,
    pub lines: &'a [Line],
    /// With none, each instance answers as it would alone.
    pub selection: Option<&'a Selection<'a>>,
}

impl SceneTree<'_> {
    /// A box around everything that can be hit.
    pub fn extent(&self) -> Aabb {
        self.top.contents.bounds.grown(self.overhang())
    }

    /// Shows `found` each instance whose box in the tree touches `bounds`.
    pub fn touching(&self, bounds: Aabb, found: &mut dyn FnMut(u32)) {
        touching_leaves(self.top.nodes(self.lines), bounds, found);
    }

    #[cfg_attr(optimized, inline(always))]
    fn overhang(&self) -> f32 {
        self.selection.map_or(0.0, |selection| selection.overhang(&self.top.contents))
    }
}

/// A scene, ready for queries of type `Q`.
pub(crate) struct Instances<'a, Q> {
    pub tree: &'a SceneTree<'a>,
    pub slots: &'a dyn Slots<Q>,
}

for_each_query! { Q =>
    impl<'q> Entry<Q<'q>> for Instances<'_, Q<'q>> {
        fn general(&self, query: &Q<'q>, options: &Options, collector: &mut dyn Collector) {
            run_general(&Walk(self), query, options, collector);
        }
    }
}

impl<Q> Group<Q> for Instances<'_, Q> {
    const TREES: usize = 1;

    #[cfg_attr(optimized, inline(always))]
    fn tolerance(&self) -> Tolerance {
        Tolerance { slack: self.tree.top.contents.slack, overhang: self.tree.overhang() }
    }

    #[cfg_attr(optimized, inline(always))]
    fn selection(&self) -> Option<&Selection<'_>> {
        self.tree.selection
    }

    #[cfg_attr(optimized, inline(always))]
    fn member(&self, index: u32) -> Option<Member<'_>> {
        Some(Member { id: MemberId::Instance(index), placement: self.slots.placement(index)? })
    }

    #[cfg_attr(optimized, inline(always))]
    fn tree(&self, _: usize) -> Option<(&TopTree, &[Node<8>])> {
        Some((self.tree.top, self.tree.top.nodes(self.tree.lines)))
    }

    #[cfg_attr(optimized, inline(always))]
    fn search(
        &self,
        member: MemberId,
        query: &Q,
        options: &Options,
        collector: &mut dyn Collector,
    ) {
        if let MemberId::Instance(index) = member {
            self.slots.search(index, query, options, collector);
        }
    }
}

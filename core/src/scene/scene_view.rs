//! The borrowed scene that queries run on.

use super::member::search_view;
use super::slot::{Instance, InstanceSlot};
use crate::collider::{Collider, own_view};
use crate::geometry::{Aabb, Affine};
use crate::placement::{Instances, Placement, SceneTree, Slots};
use crate::search::{
    Collector, ColliderKind, Entry, Handle, Hit, InstanceBounds, Options, Target, for_each_query,
};
use core::fmt;

/// A borrowed [`StoredScene`](super::StoredScene) with a [`Selection`](super::Selection). Query it through
/// [`Collider`].
pub struct SceneRef<'a, T> {
    pub(super) slots: &'a [InstanceSlot<T>],
    pub(super) tree: SceneTree<'a>,
}

own_view!(SceneRef<'_, T>, T);

for_each_query! { Q =>
    impl<'q, T: Collider> Entry<Q<'q>> for SceneRef<'_, T> {
        #[inline]
        fn general(&self, query: &Q<'q>, options: &Options, collector: &mut dyn Collector) {
            Instances { tree: &self.tree, slots: self }.general(query, options, collector);
        }
    }

    impl<'q, T: Collider> Slots<Q<'q>> for SceneRef<'_, T> {
        fn placement(&self, index: u32) -> Option<&Placement> {
            self.chosen(index)
        }

        fn search(&self, index: u32, query: &Q<'q>, options: &Options, collector: &mut dyn Collector) {
            if let Some(instance) = &self.slots[index as usize].instance {
                search_view(&instance.item.view(), query, options, collector);
            }
        }
    }
}

impl<'a, T> SceneRef<'a, T> {
    #[inline]
    fn get(&self, index: u32) -> Option<&'a Instance<T>> {
        self.slots.get(index as usize)?.instance.as_ref()
    }

    /// Where an instance is, if the selection meets it.
    #[inline]
    fn chosen(&self, index: u32) -> Option<&Placement> {
        let slot = &self.slots[index as usize];
        let Some(Instance { placement, .. }) = &slot.instance else { return None };
        match self.tree.selection {
            Some(selection)
                if !selection.has_instance(slot.handle(index), placement.outer.kind) =>
            {
                None
            }
            _ => Some(placement),
        }
    }

    /// Walks each instance's box down the tree.
    pub(super) fn touching_pairs(&self, visit: &mut dyn FnMut(Handle, Handle)) {
        let placed = |index| {
            let instance = self.get(index)?;
            let bounds = instance.world_bounds();
            (!bounds.is_empty()).then_some((bounds, &instance.placement))
        };
        let handle = |index: u32| self.slots[index as usize].handle(index);
        for first in 0..self.slots.len() as u32 {
            let Some((bounds, own)) = placed(first) else { continue };
            // Bounds may reach out of the tree's boxes. Each pair is left to the one whose bounds
            // reach farther, since looking that far is sure to find the other.
            let overhang = own.overhang();
            let reach = if overhang > 0.0 { bounds.grown(overhang).padded() } else { bounds };
            self.tree.touching(reach, &mut |second| {
                if let Some((other, theirs)) = placed(second)
                    && bounds.touches(other)
                    && (theirs.overhang(), first) < (overhang, second)
                {
                    visit(handle(first.min(second)), handle(first.max(second)));
                }
            });
        }
    }
}

impl<T: Collider> Target for SceneRef<'_, T> {
    fn extent(&self) -> Aabb {
        self.tree.extent()
    }

    fn instance_bounds(&self) -> InstanceBounds {
        InstanceBounds { kind: ColliderKind::Scene, ..self.tree.top.contents }
    }

    fn material_at(&self, hit: &Hit) -> Option<u32> {
        self.get(hit.instance)?.item.material(hit)
    }

    fn polygon_at(&self, hit: &Hit) -> Option<u32> {
        self.get(hit.instance)?.item.polygon(hit)
    }

    fn uv_at(&self, hit: &Hit) -> Option<[f32; 2]> {
        self.get(hit.instance)?.item.uv(hit)
    }

    fn local_hit(&self, hit: &Hit) -> Option<Hit> {
        let Instance { placement, item, .. } = self.get(hit.instance)?;
        item.in_part_frame(&hit.to_local(&Affine::new(&placement.frame, None)))
    }
}

impl<T> Clone for SceneRef<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for SceneRef<'_, T> {}

impl<T> fmt::Debug for SceneRef<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SceneRef").field("selection", &self.tree.selection).finish_non_exhaustive()
    }
}

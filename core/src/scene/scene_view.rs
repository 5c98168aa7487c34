//! The borrowed scene that queries run on, and where a [`Selection`] takes effect on its instances.

use core::fmt;

use hitscan_kernels::{Backend, Node};

use super::cover::{Cover, Kind};
use super::group::{self, Group, Inquiry, Label, Member, Members};
use super::instances::Instance;
use super::ray::cast_through;
use super::sense::sense_through;
use super::top::Top;
use super::{InstanceSlot, Selection};
use crate::query::{Options, Search, Sink, Tally};
use crate::sensor::Sensor;
use crate::{Aabb, Collider, Hit, Ray};

/// A borrowed [`StoredScene`](super::StoredScene) with a [`Selection`]. Query it through [`Collider`].
pub struct SceneRef<'a, T> {
    pub(super) slots: &'a [InstanceSlot<T>],
    pub(super) nodes: &'a [Node<8>],
    pub(super) top: &'a Top,
    /// With none, each instance answers as it would alone.
    pub(super) selection: Option<&'a Selection<'a>>,
}

impl<'a, T> SceneRef<'a, T> {
    #[inline(always)]
    pub(super) fn instance(&self, index: u32) -> Option<&'a Instance<T>> {
        self.slots.get(index as usize)?.instance.as_ref()
    }
}

impl<I: Collider> Group for SceneRef<'_, I> {
    #[inline(always)]
    fn leeway(&self) -> (f32, f32) {
        (
            self.top.cover.slack,
            self.selection.map_or(0.0, |selection| selection.overhang(&self.top.cover)),
        )
    }

    #[inline(always)]
    fn search<B: Backend, T: Tally>(
        &self,
        backend: B,
        options: &Options<'_, T>,
        inquiry: &mut impl Inquiry,
    ) {
        self.walk(backend, (self.top, self.nodes), options, inquiry);
    }
}

impl<T: Collider> Members for SceneRef<'_, T> {
    #[inline(always)]
    fn meet<B: Backend>(&self, backend: B, index: u32, inquiry: &mut impl Inquiry) {
        let Some(Instance { placed, item, .. }) = self.instance(index) else { return };
        let selection = self.selection;
        if let Some(selection) = selection {
            let is_model = placed.cover.kind > Kind::Rigid;
            let handle = self.slots[index as usize].handle(index);
            if !(selection.has_instance(handle) && (is_model || selection.layers[0])) {
                return;
            }
        }
        let (view, label) = (&item.view(), Label::Instance(index));
        inquiry.member(backend, Member { view, placed, label, predicate: None, selection });
    }
}

impl<I: Collider> Search for SceneRef<'_, I> {
    fn extent(&self) -> Aabb {
        self.top.cover.bounds.grown(self.leeway().1)
    }

    fn cover(&self) -> Cover {
        Cover { kind: Kind::Scene, ..self.top.cover }
    }

    #[inline(always)]
    fn ray<B: Backend, T: Tally, S: Sink + ?Sized>(
        &self,
        backend: B,
        ray: &Ray,
        options: &Options<'_, T>,
        sink: &mut S,
    ) {
        cast_through(backend, self, ray, options, sink);
    }

    #[inline(always)]
    fn sense<B: Backend, T: Tally, S: Sensor>(
        &self,
        backend: B,
        sensor: &S,
        options: &Options<'_, T>,
        sink: &mut dyn Sink,
    ) {
        sense_through(backend, self, sensor, None, options, sink);
    }

    fn material_at(&self, hit: &Hit) -> Option<u32> {
        self.instance(hit.instance)?.item.material(hit)
    }

    fn polygon_at(&self, hit: &Hit) -> Option<u32> {
        self.instance(hit.instance)?.item.polygon(hit)
    }

    fn uv_at(&self, hit: &Hit) -> Option<[f32; 2]> {
        self.instance(hit.instance)?.item.uv(hit)
    }

    fn local_hit(&self, hit: &Hit) -> Option<Hit> {
        let Instance { placed, item, .. } = self.instance(hit.instance)?;
        item.in_part_frame(&group::lower(hit, &placed.frame))
    }
}

impl<T: Collider> Collider for SceneRef<'_, T> {
    type View<'a>
        = Self
    where
        Self: 'a;

    #[inline]
    fn view(&self) -> Self {
        *self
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
        f.debug_struct("SceneRef").field("selection", &self.selection).finish_non_exhaustive()
    }
}

//! The borrowed pose that queries run on, and where a [`Selection`] takes effect on its parts.

use core::fmt;

use hitscan_kernels::Backend;

use super::cover::{Cover, Kind, Placed};
use super::group::{self, Group, Inquiry, Label, Lent, Member};
use super::ray::RayInquiry;
use super::selection::Scope;
use super::top::Top;
use super::{ModelRef, PartSlot, Selection};
use crate::query::{Options, Predicate, Resolve, Search, Sink, Tally};
use crate::{Aabb, Collider, Hit, Line, Ray};

/// A borrowed [`Pose`](super::Pose) with a [`Selection`]. Query it through [`Collider`].
pub struct PoseRef<'a, M> {
    pub(super) model: ModelRef<'a, M>,
    pub(super) slots: &'a [PartSlot],
    pub(super) lines: &'a [Line],
    /// Over the hull, and over the shield.
    pub(super) trees: &'a [Top; 2],
    pub(super) selection: &'a Selection<'a>,
}

impl<'a, M: Collider> PoseRef<'a, M> {
    /// Of all that the selection's layers hold.
    fn layers(&self, layers: [bool; 2]) -> Cover {
        let chosen = self.trees.iter().zip(layers).filter(|&(_, is_chosen)| is_chosen);
        chosen.fold(Cover::NOTHING, |cover, (tree, _)| cover.union(tree.cover))
    }

    #[inline(always)]
    fn slack(&self) -> f32 {
        self.trees[0].cover.slack.max(self.trees[1].cover.slack)
    }

    #[inline(always)]
    fn search<B: Backend, T: Tally>(
        &self,
        backend: B,
        options: &Options<'_, T>,
        inquiry: &mut impl Inquiry,
    ) {
        let selection = options.selection.unwrap_or(self.selection);
        let parts = Parts { pose: self, selection, mask: options.mask };
        for layer in 0..2 {
            if selection.layers[layer] {
                parts.walk(backend, self.trees[layer].nodes(self.lines), options, inquiry);
            }
        }
    }

    /// The mesh that a hit is on.
    fn mesh_of(&self, hit: &Hit) -> Option<&'a M> {
        let mesh = self.model.parts().get(hit.part as usize)?.mesh_at(hit.detail.into())?;
        self.model.meshes().get(mesh as usize)
    }
}

/// The parts that one query may meet.
struct Parts<'a, M> {
    pose: &'a PoseRef<'a, M>,
    selection: &'a Selection<'a>,
    mask: u32,
}

impl<M: Collider> Parts<'_, M> {
    /// A part's place, if it collides and is among those that the selection names.
    #[inline(always)]
    fn named(&self, part: u32) -> Option<&Placed> {
        let is_named = match self.selection.scope {
            Scope::All => true,
            Scope::Part(only) => part == only,
            Scope::Subtree(root) => self.pose.model.descends_from(part, root),
        };
        let placed = self.pose.slots[part as usize].colliding();
        placed.filter(|_| is_named && !self.selection.skipped_parts.contains(&part))
    }
}

impl<M: Collider> Group for Parts<'_, M> {
    #[inline(always)]
    fn meet<B: Backend>(&self, backend: B, index: u32, inquiry: &mut impl Inquiry) {
        let model = &self.pose.model;
        let Some(Placed { frame, .. }) = self.named(index) else { return };
        let part = &model.parts()[index as usize];
        let Some((detail, mesh)) = part.level_at(self.selection.detail.into()) else { return };
        let view = &model.meshes()[mesh as usize].view();

        let visible = Visible { view, invisible: model.invisible_materials() };
        let hides = !visible.invisible.is_empty()
            && !self.selection.invisible
            && !part.collides_invisible();
        let predicate = hides.then_some(&visible as &dyn Predicate);
        let label = Label::Part { part: index, detail: detail as u8 };
        inquiry.member(backend, Member { view, frame, label, predicate, selection: None });
    }
}

/// Turns away hits on invisible materials one by one, so that none hides its neighbours.
struct Visible<'a, V> {
    view: &'a V,
    invisible: &'a [u32],
}

impl<V: Resolve> Predicate for Visible<'_, V> {
    fn accepts(&self, hit: &Hit) -> bool {
        let material = self.view.target().material_at(hit);
        material.is_none_or(|material| self.invisible.binary_search(&material).is_err())
            && self.view.options().predicate.is_none_or(|own| own.accepts(hit))
    }
}

impl<M: Collider> Search for PoseRef<'_, M> {
    fn extent(&self) -> Aabb {
        self.layers(self.selection.layers).bounds
    }

    fn cover(&self) -> Cover {
        // A scene's selection may ask for either layer.
        let cover = self.layers([true; 2]);
        let kind = if cover.kind == Kind::Mesh { Kind::Model } else { Kind::RigidModel };
        Cover { kind, ..cover }
    }

    #[inline(always)]
    fn ray<B: Backend, T: Tally, S: Sink + ?Sized>(
        &self,
        backend: B,
        ray: &Ray,
        options: &Options<'_, T>,
        sink: &mut S,
    ) {
        let sink = &mut Lent(sink);
        self.search(backend, options, &mut RayInquiry::new(ray, self.slack(), options, sink));
    }

    fn material_at(&self, hit: &Hit) -> Option<u32> {
        self.mesh_of(hit)?.material(hit)
    }

    fn polygon_at(&self, hit: &Hit) -> Option<u32> {
        self.mesh_of(hit)?.polygon(hit)
    }

    fn uv_at(&self, hit: &Hit) -> Option<[f32; 2]> {
        self.mesh_of(hit)?.uv(hit)
    }

    fn local_hit(&self, hit: &Hit) -> Option<Hit> {
        let slot = self.slots[..self.model.parts().len()].get(hit.part as usize)?;
        Some(group::lower(hit, &slot.placed.as_ref().ok()?.frame))
    }
}

impl<M: Collider> Collider for PoseRef<'_, M> {
    type View<'a>
        = Self
    where
        Self: 'a;

    #[inline]
    fn view(&self) -> Self {
        *self
    }
}

impl<M> Clone for PoseRef<'_, M> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<M> Copy for PoseRef<'_, M> {}

impl<M> fmt::Debug for PoseRef<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PoseRef").field("selection", self.selection).finish_non_exhaustive()
    }
}

//! The borrowed pose that queries run on, and where a [`Selection`] takes effect on its parts.

use core::fmt;

use hitscan_kernels::{Backend, Job, Real};

use super::cover::{Cover, Kind, Placed};
use super::frame::Frame;
use super::group::{self, Group, Inquiry, Label, Member, Members};
use super::outline::{self, Outline};
use super::ray::cast_through;
use super::selection::{Proxy, Scope};
use super::sense::{sense_on, sense_through};
use super::top::Top;
use super::{ModelRef, PartSlot, Selection, Warp};
use crate::query::{Options, Predicate, Resolve, Search, Sink, Tally};
use crate::sensor::Sensor;
use crate::{Aabb, Collider, Hit, Line, Ray};

/// A borrowed [`StoredPose`](super::StoredPose) with a [`Selection`]. Query it through [`Collider`].
pub struct PoseRef<'a, M> {
    pub(super) model: ModelRef<'a, M>,
    pub(super) slots: &'a [PartSlot],
    pub(super) lines: &'a [Line],
    /// Over the hull, and over the shield.
    pub(super) trees: &'a [Top; 2],
    pub(super) selection: &'a Selection<'a>,
}

impl<'a, M: Collider> PoseRef<'a, M> {
    /// Of all that these layers hold.
    fn layers(&self, layers: [bool; 2]) -> Cover {
        let chosen = self.trees.iter().zip(layers).filter(|&(_, is_chosen)| is_chosen);
        let cover = chosen.fold(Cover::NOTHING, |cover, (tree, _)| cover.union(tree.cover));
        let girth = outline::sphere_round(cover.bounds).map_or(0.0, |sphere| sphere.radius);
        Cover { girth, ..cover }
    }

    /// The mesh that a hit is on.
    fn mesh_of(&self, hit: &Hit) -> Option<&'a M> {
        let mesh = self.model.parts().get(hit.part as usize)?.mesh_at(hit.detail.into())?;
        self.model.meshes().get(mesh as usize)
    }
}

impl<M: Collider> Group for PoseRef<'_, M> {
    /// No part reaches out of its box.
    #[inline(always)]
    fn leeway(&self) -> (f32, f32) {
        (self.trees[0].cover.slack.larger(self.trees[1].cover.slack), 0.0)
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
        if selection.proxy == Proxy::Sphere {
            if let Some((part, outline)) = parts.sphere() {
                backend.call(MeetOutline { inquiry, outline, placed: &Placed::UNMOVED, part });
            }
            return;
        }
        for layer in 0..2 {
            if selection.layers[layer] {
                let top = &self.trees[layer];
                parts.walk(backend, (top, top.nodes(self.lines)), options, inquiry);
            }
        }
    }
}

/// The parts that one query may meet.
struct Parts<'a, M> {
    pose: &'a PoseRef<'a, M>,
    selection: &'a Selection<'a>,
    mask: u32,
}

impl<M: Collider> Parts<'_, M> {
    /// The sphere round them all, and the part that a hit on it names.
    #[inline(never)]
    fn sphere(&self) -> Option<(u32, Outline)> {
        let (parts, selection) = (self.pose.model.parts(), self.selection);
        let (first, count) = match selection.scope {
            Scope::All => (0, parts.len()),
            Scope::Part(part) => (part, 1),
            Scope::Subtree(root) => (root, parts.len()),
        };
        let is_whole = selection.scope == Scope::All && selection.skipped_parts.is_empty();
        let bounds = if is_whole && self.mask == u32::MAX {
            self.pose.layers(selection.layers).bounds
        } else {
            let chosen =
                parts.iter().zip(0..).skip(first as usize).take(count).filter(|(part, _)| {
                    selection.layers[usize::from(part.is_shield())]
                        && part.mask_bits() & self.mask != 0
                });
            let named = chosen.filter(|&(_, index)| self.is_named(index));
            let placed = named.filter_map(|(_, index)| self.pose.slots[index as usize].colliding());
            placed.fold(Aabb::EMPTY, |bounds, placed| bounds.union(placed.cover.bounds))
        };
        Some((first, Outline::Sphere(outline::sphere_round(bounds)?)))
    }

    /// Whether a part is among those that the selection names.
    #[inline(always)]
    fn is_named(&self, part: u32) -> bool {
        let is_in_scope = match self.selection.scope {
            Scope::All => true,
            Scope::Part(only) => part == only,
            Scope::Subtree(root) => self.pose.model.descends_from(part, root),
        };
        let skipped = self.selection.skipped_parts;
        is_in_scope && (skipped.is_empty() || !skipped.contains(&part))
    }
}

impl<M: Collider> Members for Parts<'_, M> {
    #[inline(always)]
    fn meet<B: Backend>(&self, backend: B, index: u32, inquiry: &mut impl Inquiry) {
        let model = &self.pose.model;
        // The trees hold only parts that collide.
        let slot = &self.pose.slots[index as usize];
        let (Ok(placed), true) = (&slot.placed, self.is_named(index)) else { return };
        if self.selection.proxy == Proxy::PartBoxes {
            let outline = Outline::Box(slot.own.bounds);
            return backend.call(MeetOutline { inquiry, outline, placed, part: index });
        }
        let part = &model.parts()[index as usize];
        let Some((detail, mesh)) = part.level_at(self.selection.detail.into()) else { return };
        let view = &model.meshes()[mesh as usize].view();

        let visible = Visible { view, invisible: model.invisible_materials() };
        let hides = !visible.invisible.is_empty()
            && !self.selection.invisible
            && !part.collides_invisible();
        let predicate = hides.then_some(&visible as &dyn Predicate);
        let label = Label::Part { part: index, detail: detail as u8 };
        inquiry.member(backend, Member { view, placed, label, predicate, selection: None });
    }
}

/// Leads a query into what stands for a part. As a job, it stays out of the walk over meshes.
struct MeetOutline<'a, Q> {
    inquiry: &'a mut Q,
    outline: Outline,
    placed: &'a Placed,
    part: u32,
}

impl<Q: Inquiry> Job for MeetOutline<'_, Q> {
    type Output = ();

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) {
        let (view, placed) = (&self.outline, self.placed);
        let label = Label::Part { part: self.part, detail: 0 };
        let member = Member { view, placed, label, predicate: None, selection: None };
        self.inquiry.member(backend, member);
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
        let cover = self.layers(self.selection.layers);
        cover.bounds.grown(self.selection.overhang(&cover))
    }

    fn cover(&self) -> Cover {
        // A scene's selection may ask for either layer.
        let cover = self.layers([true; 2]);
        let kind = if cover.kind == Kind::Mesh { Kind::Model } else { Kind::RigidModel };
        // Its own selection is in force wherever the scene has none.
        Cover { kind, margin: cover.margin + self.selection.overhang(&cover), ..cover }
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
        sense_on(backend, self, sensor, None, options, sink);
    }

    #[inline(always)]
    fn sense_placed<B: Backend, T: Tally, S: Sensor>(
        &self,
        backend: B,
        sensor: &S,
        warp: Option<&Warp>,
        options: &Options<'_, T>,
        sink: &mut dyn Sink,
    ) {
        sense_through(backend, self, sensor, warp, options, sink);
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
        Some(group::lower(hit, &Frame::new(slot.to_model).ok()?))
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

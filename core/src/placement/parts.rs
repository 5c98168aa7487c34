//! The parts of a pose that one query may meet: where a [`Selection`] takes effect.

use super::first_hit::{FirstHitTarget, RayEntries, RayGroup, first_hit_entries};
use super::group::{
    Group, GroupQuery, Member, Tolerance, Walk, overhang_at, search_member, search_moving_member,
};
use super::part::Part;
use super::placed::Placement;
use super::pose::{PartSlot, joints};
use super::proxy::{Proxy, sphere_around};
use super::to_world::MemberId;
use super::top::TopTree;
use crate::geometry::{Aabb, Affine, Frame, Ray, Sphere};
use crate::memory::Line;
use crate::search::{
    Collector, ColliderKind, Entry, Hit, InstanceBounds, JointVisitor, Movement, Options,
    Predicate, ProxyKind, Scope, Selection, Time, for_each_query, run_general,
};
use hitscan_kernels::{Node, Real};

/// A model's meshes, whatever their type.
pub(crate) trait Meshes<Q> {
    /// Searches one of them.
    fn search(&self, mesh: u32, query: &Q, options: &Options, collector: &mut dyn Collector);

    /// The material at a hit on one of them.
    fn material(&self, mesh: u32, hit: &Hit) -> Option<u32>;
}

/// A borrowed pose without its meshes, so that it is not generic over their type.
#[derive(Clone, Copy)]
pub(crate) struct PoseData<'a> {
    pub parts: &'a [Part],
    /// The materials that queries pass through, in ascending order.
    pub invisible: &'a [u32],
    pub slots: &'a [PartSlot],
    pub lines: &'a [Line],
    /// The tree over the hull's parts, and the tree over the shield's.
    pub trees: &'a [TopTree; 2],
    pub selection: &'a Selection<'a>,
}

impl PoseData<'_> {
    /// A box around everything that its own selection can hit.
    pub fn extent(&self) -> Aabb {
        let layers = self.layers(self.selection.layers);
        layers.bounds.grown(self.selection.overhang(&layers))
    }

    /// What a scene must know to place it.
    pub fn instance_bounds(&self) -> InstanceBounds {
        // A scene's selection may ask for either layer.
        let all = self.layers([true; 2]);
        let kind = if all.kind == ColliderKind::Mesh {
            ColliderKind::Model
        } else {
            ColliderKind::RigidModel
        };
        // Its own selection is in force wherever the scene has none.
        InstanceBounds { kind, margin: all.margin + self.selection.overhang(&all), ..all }
    }

    /// The mesh that a hit is on.
    pub fn mesh_of(&self, hit: &Hit) -> Option<u32> {
        self.parts.get(hit.part as usize)?.mesh_at(hit.detail.into())
    }

    /// A hit in the frame of its part.
    pub fn local_hit(&self, hit: &Hit) -> Option<Hit> {
        let slot = self.slots[..self.parts.len()].get(hit.part as usize)?;
        Some(hit.to_local(&Affine::new(&Frame::new(slot.to_model).ok()?, None)))
    }

    /// Calls `visit` with each transform from a part's frame to the model's. `None` if there is no such
    /// part.
    pub fn joints(&self, part: u32, visit: JointVisitor) -> Option<()> {
        self.parts.get(part as usize).map(|_| joints(self.parts, self.slots, part, visit))
    }

    /// The bounds of all the parts in these layers.
    fn layers(&self, layers: [bool; 2]) -> InstanceBounds {
        let selected = self.trees.iter().zip(layers).filter(|&(_, is_chosen)| is_chosen);
        let all = selected.fold(InstanceBounds::NOTHING, |all, (tree, _)| all.union(tree.contents));
        InstanceBounds {
            radius: sphere_around(all.bounds).map_or(0.0, |sphere| sphere.radius),
            ..all
        }
    }

    /// The bounding sphere of the selected parts, and the part number that a hit on it reports.
    fn bounding_sphere(&self, selection: &Selection, mask: u32) -> Option<(u32, Sphere)> {
        let (first, count) = match selection.scope {
            Scope::All => (0, self.parts.len()),
            Scope::Part(part) => (part, 1),
            Scope::Subtree(root) => (root, self.parts.len()),
        };
        let is_whole = selection.scope == Scope::All && selection.skipped_parts.is_empty();
        let bounds = if is_whole && mask == u32::MAX {
            self.layers(selection.layers).bounds
        } else {
            let selected = self.parts.iter().zip(0..).skip(first as usize).take(count).filter(
                |&(part, index)| {
                    selection.layers[usize::from(part.is_shield())]
                        && part.mask_bits() & mask != 0
                        && self.is_named(selection, index)
                },
            );
            let placements =
                selected.filter_map(|(_, index)| self.slots[index as usize].colliding());
            placements.fold(Aabb::EMPTY, |bounds, placement| bounds.union(placement.outer.bounds))
        };
        Some((first, sphere_around(bounds)?))
    }

    /// Whether a part is among those that the selection names.
    #[cfg_attr(optimized, inline(always))]
    fn is_named(&self, selection: &Selection, part: u32) -> bool {
        let is_in_scope = match selection.scope {
            Scope::All => true,
            Scope::Part(only) => part == only,
            Scope::Subtree(root) => self.descends_from(part, root),
        };
        let skipped = selection.skipped_parts;
        is_in_scope && (skipped.is_empty() || !skipped.contains(&part))
    }

    /// Whether `part` is `root` or hangs from it.
    fn descends_from(&self, mut part: u32, root: u32) -> bool {
        while part > root {
            let Some(parent) = self.parts[part as usize].parent() else { return false };
            part = parent;
        }
        part == root
    }
}

/// A pose, ready for queries of type `Q`.
pub(crate) struct Parts<'a, Q> {
    pub pose: &'a PoseData<'a>,
    pub meshes: &'a dyn Meshes<Q>,
}

for_each_query! { Q =>
    impl<'q> Entry<Q<'q>> for Parts<'_, Q<'q>> {
        fn general(&self, query: &Q<'q>, options: &Options, collector: &mut dyn Collector) {
            let selection = options.selection.unwrap_or(self.pose.selection);
            let mut selected = SelectedParts {
                pose: self.pose,
                meshes: self.meshes,
                selection,
                sphere: None,
                time: None,
                overhang: 0.0,
            };
            match selection.proxy {
                ProxyKind::Sphere => selected.search_sphere(query, options, collector),
                _ => {
                    if let Some(time) = options.time {
                        (selected.time, selected.overhang) = (Some(time), overhang_at(time, query));
                    }
                    run_general(&Walk(&selected), query, options, collector);
                }
            }
        }
    }
}

impl<'a> Parts<'a, Ray> {
    first_hit_entries!(SelectedParts<Ray>);

    #[cfg_attr(optimized, inline(always))]
    fn first_hit_target(
        &self,
        entries: &'a dyn RayEntries,
        options: &Options<'a>,
    ) -> Option<FirstHitTarget<'a, SelectedParts<'a, Ray>>> {
        let Parts { pose, meshes } = *self;
        let selection = options.selection.unwrap_or(pose.selection);
        // A solid set breaks ties by its own part numbers, which the pose overwrites, so only meshes
        // qualify.
        let is_simple = pose.trees.iter().all(|tree| tree.contents.kind == ColliderKind::Mesh)
            & (selection.proxy == ProxyKind::Triangles)
            & options.predicate.is_none()
            & options.time.is_none();
        let group =
            SelectedParts { pose, meshes, selection, sphere: None, time: None, overhang: 0.0 };
        is_simple.then_some(FirstHitTarget { group, entries })
    }
}

/// The parts that one query may meet.
struct SelectedParts<'a, Q> {
    pose: &'a PoseData<'a>,
    meshes: &'a dyn Meshes<Q>,
    selection: &'a Selection<'a>,
    /// The bounding sphere, if the query tests that instead of the parts.
    sphere: Option<Sphere>,
    time: Option<&'a Time>,
    overhang: f32,
}

impl<Q: GroupQuery> SelectedParts<'_, Q>
where
    Proxy: Entry<Q>,
{
    #[inline(never)]
    fn search_sphere(&mut self, query: &Q, options: &Options, collector: &mut dyn Collector) {
        let Some((part, sphere)) = self.pose.bounding_sphere(self.selection, options.mask) else {
            return;
        };
        self.sphere = Some(sphere);
        let member =
            Member { id: MemberId::Part { part, detail: 0 }, placement: &Placement::IDENTITY };
        search_member(self, member, query, options, collector);
    }
}

impl<Q: GroupQuery> Group<Q> for SelectedParts<'_, Q>
where
    Proxy: Entry<Q>,
{
    const TREES: usize = 2;

    #[cfg_attr(optimized, inline(always))]
    fn tolerance(&self) -> Tolerance {
        let [hull, shield] = self.pose.trees;
        Tolerance {
            slack: hull.contents.slack.larger(shield.contents.slack),
            overhang: self.overhang,
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn selection(&self) -> Option<&Selection<'_>> {
        None
    }

    #[cfg_attr(optimized, inline(always))]
    fn tree(&self, layer: usize) -> Option<(&TopTree, &[Node<8>])> {
        let top = &self.pose.trees[layer];
        if self.selection.layers[layer] { Some((top, top.nodes(self.pose.lines))) } else { None }
    }

    #[cfg_attr(optimized, inline(always))]
    fn member(&self, part: u32) -> Option<Member<'_>> {
        // The trees hold only parts that collide.
        let placement = self.pose.slots[part as usize].placement.as_ref().ok()?;
        if !self.pose.is_named(self.selection, part) {
            return None;
        }
        let detail = match self.selection.proxy {
            ProxyKind::Triangles => {
                self.pose.parts[part as usize].level_at(self.selection.detail.into())?.0
            }
            _ => 0,
        };
        Some(Member { id: MemberId::Part { part, detail: detail as u8 }, placement })
    }

    #[cfg_attr(optimized, inline(always))]
    fn is_displaced(&self, member: &Member) -> bool {
        self.time.is_some() && member.placement.outer.movement != Movement::Still
    }

    #[inline(never)]
    fn search_displaced(
        &self,
        member: Member,
        query: &Q,
        options: &Options,
        collector: &mut dyn Collector,
    ) {
        if let (MemberId::Part { part, .. }, Some(time)) = (member.id, self.time) {
            let joints = &|visit: JointVisitor| _ = self.pose.joints(part, visit);
            search_moving_member(self, (member, joints), (query, time), options, collector);
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn search(
        &self,
        member: MemberId,
        query: &Q,
        options: &Options,
        collector: &mut dyn Collector,
    ) {
        let (part, slots) = (member.number(), self.pose.slots);
        if self.selection.proxy != ProxyKind::Triangles {
            let proxy = self
                .sphere
                .map_or_else(|| Proxy::Box(slots[part as usize].own.bounds), Proxy::Sphere);
            return proxy.general(query, options, collector);
        }
        self.with_mesh(
            member,
            options,
            #[cfg_attr(optimized, inline(always))]
            |mesh, options| self.meshes.search(mesh, query, options, collector),
        );
    }
}

impl RayGroup for SelectedParts<'_, Ray> {
    #[cfg_attr(optimized, inline(always))]
    fn entry(&self, member: MemberId) -> (u32, &[u32]) {
        self.mesh(member)
    }

    #[cfg_attr(optimized, inline(always))]
    fn with_entry(&self, member: MemberId, options: &Options, ask: impl FnOnce(u32, &Options)) {
        self.with_mesh(member, options, ask);
    }
}

impl<Q> SelectedParts<'_, Q> {
    /// A part's mesh at its level of detail, and the materials to pass through there.
    #[cfg_attr(optimized, inline(always))]
    fn mesh(&self, member: MemberId) -> (u32, &[u32]) {
        let part = &self.pose.parts[member.number() as usize];
        let detail = if let MemberId::Part { detail, .. } = member { detail } else { 0 };
        let meets_all = self.selection.invisible | part.collides_invisible();
        (part.mesh_of_level(detail.into()), if meets_all { &[] } else { self.pose.invisible })
    }

    /// Gives `search` that mesh, and options that pass through those materials.
    #[cfg_attr(optimized, inline(always))]
    fn with_mesh(&self, member: MemberId, options: &Options, search: impl FnOnce(u32, &Options)) {
        let (mesh, invisible) = self.mesh(member);
        if invisible.is_empty() {
            return search(mesh, options);
        }
        let visible = Visible { meshes: self.meshes, mesh, invisible, outer: options.predicate };
        search(mesh, &Options { predicate: Some(&visible), ..*options });
    }
}

/// Rejects hits on invisible materials one at a time, so that they do not hide the hits behind them.
struct Visible<'a, Q> {
    meshes: &'a dyn Meshes<Q>,
    mesh: u32,
    invisible: &'a [u32],
    outer: Option<&'a dyn Predicate>,
}

impl<Q> Predicate for Visible<'_, Q> {
    fn accepts(&self, hit: &Hit) -> bool {
        let material = self.meshes.material(self.mesh, hit);
        material.is_none_or(|material| self.invisible.binary_search(&material).is_err())
            && self.outer.is_none_or(|outer| outer.accepts(hit))
    }
}

//! The instances of a scene that one query may meet.

use super::first_hit::{FirstHitTarget, RayEntries, RayGroup, first_hit_entries};
use super::group::{
    Group, GroupQuery, Member, Tolerance, Walk, overhang_at, search_member, search_moving_member,
};
use super::moving::time_at;
use super::pairs::{MaskedBox, touching_leaves};
use super::place_instance::Start;
use super::placed::Placement;
use super::prefetch::Addresses;
use super::shift::Shift;
use super::to_world::MemberId;
use super::top::TopTree;
use crate::geometry::{Aabb, Frame, RANGE, Ray, Transform64};
use crate::memory::Line;
use crate::search::{
    Collector, Entry, Hit, JointVisitor, Movement, Options, Selection, Time, for_each_query,
    run_general,
};
use hitscan_kernels::{Node, Vec3};

/// A scene's slots, whatever they hold.
pub(crate) trait Slots<Q> {
    /// The placement of the instance in a slot, if there is one and it is selected.
    fn placement(&self, index: u32) -> Option<&Placement>;

    /// Where that instance was when the step began, if it moves.
    fn start(&self, index: u32) -> Option<&Start>;

    /// Searches what that instance holds.
    fn search(&self, index: u32, query: &Q, options: &Options, collector: &mut dyn Collector);
}

/// The part of a scene's view that is not generic: its tree, and the selection, base and time of its
/// queries.
#[derive(Clone, Copy)]
pub(crate) struct SceneContext<'a> {
    pub top: &'a TopTree,
    pub lines: &'a [Line],
    pub addresses: Option<Addresses>,
    /// With `None`, each pose uses its own selection.
    pub selection: Option<&'a Selection<'a>>,
    pub base: Option<Vec3<f64>>,
    /// With `None`, queries see the scene at the end of the step.
    pub time: Option<Time>,
}

impl SceneContext<'_> {
    /// Makes queries meet everything at a moment of the step, or with none, all through it.
    #[inline]
    pub fn set_time(&mut self, moment: Option<f32>) {
        self.time = Some(time_at(moment));
        self.addresses.iter_mut().for_each(|addresses| addresses.has_starts = true);
    }

    /// A box around everything that can be hit.
    pub fn extent(&self) -> Aabb {
        let margin = if self.time.is_some() { self.top.contents.margin } else { 0.0 };
        let bounds = self.top.contents.bounds.grown(self.overhang() + margin);
        match self.base {
            // The stored corners were rounded to the nearest, at their own size.
            Some(base) => bounds.shifted(Vec3::splat(0.0)).shifted(-base),
            None => bounds,
        }
    }

    /// Whether the base is in range, and the time is a number. If not, queries find nothing.
    pub fn is_valid(&self) -> bool {
        self.base.is_none_or(|base| base.to_array().iter().all(|x| x.abs() <= RANGE))
            && !self.time.and_then(|time| time.moment).is_some_and(f32::is_nan)
    }

    /// An instance's transforms at the start and the end of the step, relative to the base.
    pub fn joint(&self, start: Option<&Transform64>, end: &Frame) -> [Transform64; 2] {
        let (base, end) = (self.base.unwrap_or_default(), end.transform());
        [*start.unwrap_or(&end), end]
            .map(|at| Transform64 { position: (Vec3::from(at.position) - base).to_array(), ..at })
    }

    /// An instance's frame, relative to the base.
    #[inline]
    pub fn frame_of(&self, placement: &Placement) -> Frame {
        let frame = &placement.frame;
        self.base.map_or(*frame, |base| frame.at(frame.translation() - base))
    }

    /// Shows `found` each instance whose box in the tree touches `bounds`, and whose mask shares a bit
    /// with `mask` if there is one.
    pub fn touching(&self, bounds: Aabb, mask: Option<u32>, found: &mut dyn FnMut(u32)) {
        touching_leaves(self.top.nodes(self.lines), MaskedBox { bounds, mask }, found);
    }

    #[cfg_attr(optimized, inline(always))]
    fn overhang(&self) -> f32 {
        self.selection.map_or(0.0, |selection| selection.overhang(&self.top.contents))
    }
}

/// A scene, ready for queries of type `Q`.
pub(crate) struct Instances<'a, Q> {
    pub context: &'a SceneContext<'a>,
    pub slots: &'a dyn Slots<Q>,
}

for_each_query! { Q =>
    impl<'q> Entry<Q<'q>> for Instances<'_, Q<'q>> {
        fn general(&self, query: &Q<'q>, options: &Options, collector: &mut dyn Collector) {
            self.walk(None, query, options, collector);
        }
    }
}

impl<'a> Instances<'a, Ray> {
    first_hit_entries!(SelectedInstances<Ray>);

    #[cfg_attr(optimized, inline(always))]
    fn first_hit_target(
        &self,
        entries: &'a dyn RayEntries,
        options: &Options,
    ) -> Option<FirstHitTarget<'a, SelectedInstances<'a, Ray>>> {
        let group = self.selected();
        let is_simple = !(group.displaces | self.context.top.has_far | options.predicate.is_some());
        is_simple.then_some(FirstHitTarget { group, entries })
    }
}

impl RayGroup for SelectedInstances<'_, Ray> {
    #[cfg_attr(optimized, inline(always))]
    fn entry(&self, member: MemberId) -> (u32, &[u32]) {
        (member.number(), &[])
    }
}

/// Overrides the group's search of an instance that turns, or whose parts do.
pub(super) type Turning<'a, Q> = &'a dyn Fn(Member, &Q, &Options, &mut dyn Collector);

impl<'a, Q> Instances<'a, Q> {
    /// The group of selected instances, with no shift and no override for those that turn.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn selected(&self) -> SelectedInstances<'a, Q> {
        let Instances { context, slots } = *self;
        let (overhang, displaces) =
            (context.overhang(), context.base.is_some() | context.time.is_some());
        SelectedInstances { context, slots, overhang, displaces, shift: None, turning: None }
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn walk(
        &self,
        turning: Option<Turning<Q>>,
        query: &Q,
        options: &Options,
        collector: &mut dyn Collector,
    ) where
        Q: GroupQuery,
    {
        let (mut selected, context) =
            (SelectedInstances { turning, ..self.selected() }, self.context);
        if selected.displaces | context.top.has_far {
            if !context.is_valid() {
                return;
            }
            if context.base.is_some() | context.top.has_far {
                let base = context.base.unwrap_or_default();
                selected.shift = Some(Shift::new(base, context.top.contents.slack));
            }
            selected.overhang += context.time.as_ref().map_or(0.0, |time| overhang_at(time, query));
        }
        run_general(&Walk(&selected), query, options, collector);
    }
}

/// The instances that one query may meet.
pub(super) struct SelectedInstances<'a, Q> {
    context: &'a SceneContext<'a>,
    slots: &'a dyn Slots<Q>,
    overhang: f32,
    /// Whether there is a base or a time.
    displaces: bool,
    shift: Option<Shift>,
    turning: Option<Turning<'a, Q>>,
}

impl<Q: GroupQuery> Group<Q> for SelectedInstances<'_, Q> {
    const TREES: usize = 1;

    #[cfg_attr(optimized, inline(always))]
    fn tolerance(&self) -> Tolerance {
        Tolerance { slack: self.context.top.contents.slack, overhang: self.overhang }
    }

    #[cfg_attr(optimized, inline(always))]
    fn selection(&self) -> Option<&Selection<'_>> {
        self.context.selection
    }

    #[cfg_attr(optimized, inline(always))]
    fn member(&self, index: u32) -> Option<Member<'_>> {
        Some(Member { id: MemberId::Instance(index), placement: self.slots.placement(index)? })
    }

    #[cfg_attr(optimized, inline(always))]
    fn tree(&self, _: usize) -> Option<(&TopTree, &[Node<8>])> {
        Some((self.context.top, self.context.top.nodes(self.context.lines)))
    }

    #[cfg_attr(optimized, inline(always))]
    fn addresses(&self) -> Option<&Addresses> {
        self.context.addresses.as_ref()
    }

    #[cfg_attr(optimized, inline(always))]
    fn shift(&self) -> Option<&Shift> {
        self.shift.as_ref()
    }

    #[cfg_attr(optimized, inline(always))]
    fn is_displaced(&self, member: &Member) -> bool {
        self.displaces
            && (self.context.base.is_some() || member.placement.outer.movement != Movement::Still)
    }

    #[inline(never)]
    fn search_displaced(
        &self,
        member: Member,
        query: &Q,
        options: &Options,
        collector: &mut dyn Collector,
    ) {
        let (Member { id: id @ MemberId::Instance(index), placement: stored }, context) =
            (member, self.context)
        else {
            return;
        };
        if let (Some(turning), Movement::Turns) = (self.turning, stored.outer.movement) {
            return turning(Member { id, placement: stored }, query, options, collector);
        }
        let shifted = context.base.map(|base| stored.relative_to(base));
        let member = Member { id, placement: shifted.as_ref().unwrap_or(stored) };
        let options = &Options { time: context.time.as_ref(), ..*options };
        match options.time.and_then(|time| Some((time, self.slots.start(index)?))) {
            Some((time, start)) => {
                let joints =
                    &|visit: JointVisitor| visit(context.joint(Some(&start.at), &stored.frame));
                search_moving_member(self, (member, joints), (query, time), options, collector);
            }
            None => search_member(self, member, query, options, collector),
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
        if let MemberId::Instance(index) = member {
            self.slots.search(index, query, options, collector);
        }
    }
}

//! What poses and scenes share: a tree that leads a query to members, each in a frame of its own.

use super::placed::Placement;
use super::prefetch::{Addresses, Prefetching};
use super::shift::{Shift, Shifted};
use super::to_world::{MemberId, ToWorld};
use super::top::TopTree;
use crate::geometry::Frame;
use crate::search::{
    Chain, Collector, Course, Moving, Options, Redirection, Selection, Time, Traversal,
};
use crate::tree::{BoxTest, FnVisitor, Stats, walk};
use hitscan_kernels::{Backend, Job, Node, Real, padding};

/// A part or an instance, as one query meets it.
#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub id: MemberId,
    pub placement: &'a Placement,
}

/// How far outside the boxes of a group's trees its hits can lie.
#[derive(Clone, Copy)]
pub(super) struct Tolerance {
    /// As [`InstanceBounds::slack`](crate::search::InstanceBounds::slack).
    pub slack: f32,
    /// How far a member's proxy can reach out of its box.
    pub overhang: f32,
}

impl Tolerance {
    /// The distance for a query whose coordinates and size have this magnitude.
    #[cfg_attr(optimized, inline(always))]
    pub fn at(self, magnitude: f32) -> f32 {
        self.slack * padding(magnitude) + self.overhang
    }
}

/// A pose or a scene, as queries of type `Q` meet it.
pub(super) trait Group<Q> {
    /// How many trees it may have.
    const TREES: usize;

    fn tolerance(&self) -> Tolerance;

    /// The selection that overrides those of the poses in it, if any.
    fn selection(&self) -> Option<&Selection<'_>>;

    /// One of its trees, if the query is to meet that.
    fn tree(&self, index: usize) -> Option<(&TopTree, &[Node<8>])>;

    /// The member at a leaf, if the query is to meet that.
    fn member(&self, leaf: u32) -> Option<Member<'_>>;

    /// Where its nodes and members are kept, if they are too many to stay in the cache.
    #[cfg_attr(optimized, inline(always))]
    fn addresses(&self) -> Option<&Addresses> {
        None
    }

    /// The translation to apply to its boxes, if any.
    #[cfg_attr(optimized, inline(always))]
    fn shift(&self) -> Option<&Shift> {
        None
    }

    /// Whether a base or a time puts a member somewhere other than its stored placement.
    #[cfg_attr(optimized, inline(always))]
    fn is_displaced(&self, _member: &Member) -> bool {
        false
    }

    /// Searches such a member, with the query and the collector of the group.
    fn search_displaced(&self, _: Member, _: &Q, _: &Options, _: &mut dyn Collector) {}

    /// Searches a member with a query that is ready for its frame.
    fn search(&self, member: MemberId, query: &Q, options: &Options, collector: &mut dyn Collector);
}

/// A query that can go through a group.
pub(super) trait GroupQuery: Sized {
    const IS_RAY: bool = false;

    /// The greatest `t` that counts, unless it can hit nothing.
    fn t_max(&self) -> Option<f32>;

    /// Its test of a group's boxes. With a `mask`, it enters only the slots that share a bit with it.
    fn boxes<'a>(
        &'a self,
        tolerance: Tolerance,
        mask: Option<u32>,
        options: &Options<'a>,
    ) -> impl BoxTest + 'a;

    /// Its path, if it is a ray or a sweep.
    #[inline]
    fn course(&self) -> Option<Course> {
        None
    }

    /// The same ray or sweep on another path, if that is in range.
    #[inline]
    fn redirected(&self, _to: &Redirection) -> Option<Self> {
        None
    }

    /// Takes it into a member's frame, and searches that.
    fn enter_member<'a>(
        &self,
        group: &impl Group<Self>,
        member: Member<'a>,
        descent: &mut Descent<'a>,
    );
}

/// What a query keeps from one member of a group to the next.
pub(super) struct Descent<'a> {
    /// Its options in the group's frame.
    pub outer: &'a Options<'a>,
    /// The options for members, before each adds its transform or origin errors.
    pub inner: Options<'a>,
    pub to_world: ToWorld<'a>,
}

impl<'a> Descent<'a> {
    /// `None` if the query can hit nothing.
    #[cfg_attr(optimized, inline(always))]
    pub fn new<Q: GroupQuery>(
        group: &'a impl Group<Q>,
        query: &Q,
        outer: &'a Options,
        collector: &'a mut dyn Collector,
    ) -> Option<Self> {
        let limit = collector.limit();
        let to_world = ToWorld::new(outer.predicate, collector, query.t_max()?.smaller(limit));
        let selection = group.selection();
        let inner =
            Options { predicate: None, selection, origin_errors: None, affine: None, ..*outer };
        Some(Descent { outer, inner, to_world })
    }
}

/// Searches one member without the group's tree.
#[inline(never)]
pub(super) fn search_member<Q: GroupQuery>(
    group: &impl Group<Q>,
    member: Member,
    query: &Q,
    options: &Options,
    collector: &mut dyn Collector,
) {
    if let Some(descent) = &mut Descent::new(group, query, options, collector) {
        query.enter_member(group, member, descent);
    }
}

/// How far outside its box a query at this time may meet a member that turns.
#[inline(never)]
pub(super) fn overhang_at(time: &Time, query: &impl GroupQuery) -> f32 {
    // Once for an instance, and once for a part of it.
    query.course().filter(|_| time.moment.is_none()).map_or(0.0, |course| 2.5 * course.tolerance())
}

/// Searches a member that these `joints` move. Its placement is that at the end of the step.
#[inline(never)]
pub(super) fn search_moving_member<Q: GroupQuery>(
    group: &impl Group<Q>,
    (Member { id, placement }, joints): (Member, Chain),
    (query, time): (&Q, &Time),
    options: &Options,
    collector: &mut dyn Collector,
) {
    let search =
        |frame: &Frame, to: Option<&_>, options: &Options, collector: &mut dyn Collector| {
            let redirected = to.map(|to| query.redirected(to));
            if let Some(query) = redirected.as_ref().map_or(Some(query), Option::as_ref) {
                let member = Member { id, placement: &placement.with_frame(frame) };
                search_member(group, member, query, options, collector);
            }
        };
    let Placement { frame: end, reach, .. } = placement;
    let moving = Moving { joints, end, reach: *reach, course: query.course() };
    (time.search)(&moving, time.moment, &search, options, collector);
}

/// The walk of any group.
pub(super) struct Walk<'a, G>(pub &'a G);

impl<Q: GroupQuery, G: Group<Q>> Job for Traversal<'_, Walk<'_, G>, Q, dyn Collector + '_, true> {
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) {
        let Traversal { target: &Walk(group), query, options, collector } = self;
        let Some(descent) = &mut Descent::new(group, query, options, collector) else { return };
        for index in 0..G::TREES {
            let Some((top, nodes)) = group.tree(index) else { continue };
            let mask = top.mask_to_test(options.mask);
            let mut visitor = FnVisitor::new(
                Prefetching(
                    Shifted(query.boxes(group.tolerance(), mask, options), group.shift()),
                    group.addresses(),
                ),
                descent.to_world.outer_limit,
                |_| None,
                #[cfg_attr(optimized, inline(always))]
                |leaf, _| {
                    match group.member(leaf) {
                        Some(member) if group.is_displaced(&member) => descent
                            .to_world
                            .lend(|to| group.search_displaced(member, query, options, to)),
                        Some(member) => query.enter_member(group, member, descent),
                        None => {}
                    }
                    descent.to_world.outer_limit
                },
            );
            walk(backend, nodes, Stats(options.counters), &mut visitor);
        }
    }
}

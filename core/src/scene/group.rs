//! What poses and scenes share: a tree that leads a query to members, and the way back for their hits.

use hitscan_kernels::{Backend, Entered, Node, Real, Vec3};

use super::Selection;
use super::cover::Placed;
use super::frame::Frame;
use crate::Hit;
use crate::query::{Options, Predicate, Resolve, Sink, Tally};
use crate::tree::{self, Leaves, Probe};

/// Which member of its group a hit is on.
#[derive(Clone, Copy)]
pub(super) enum Label {
    Instance(u32),
    Part { part: u32, detail: u8 },
}

/// A part or an instance, as one query meets it.
pub(super) struct Member<'a, V> {
    pub view: &'a V,
    pub placed: &'a Placed,
    pub label: Label,
    /// In place of the view's own predicate. It sees hits in the member's frame.
    pub predicate: Option<&'a dyn Predicate>,
    pub selection: Option<&'a Selection<'a>>,
}

impl<'a, V: Resolve> Member<'a, V> {
    /// The options of the search within: the query's, narrowed by any that the view has itself.
    #[inline(always)]
    pub fn options<T: Tally>(&self, outer: &Options<'_, T>) -> Options<'a, T> {
        let own = self.view.options();
        Options {
            mask: outer.mask & own.mask,
            cull_back_faces: outer.cull_back_faces | own.cull_back_faces,
            predicate: self.predicate.or(own.predicate),
            selection: self.selection,
            origin_errors: None,
            tally: outer.tally,
        }
    }
}

/// A query on its way through a group. Every method is `#[inline(always)]`.
pub(super) trait Inquiry: Probe {
    /// Searches one member, which may lower the limit.
    fn member<B: Backend, V: Resolve>(&mut self, backend: B, member: Member<'_, V>);
}

/// Members that are numbered as the leaves of a tree are.
pub(super) trait Group {
    /// Leads `inquiry` into a member, if it is one that the query should meet. `#[inline(always)]`.
    fn meet<B: Backend>(&self, backend: B, member: u32, inquiry: &mut impl Inquiry);

    /// Meets every member that `inquiry` enters within its limit and that shares a bit with `mask`.
    #[inline(always)]
    fn walk<B: Backend, T: Tally>(
        &self,
        backend: B,
        nodes: &[Node<8>],
        options: &Options<'_, T>,
        inquiry: &mut impl Inquiry,
    ) {
        let mut walk = Walk { group: self, mask: options.mask, inquiry };
        tree::walk(backend, nodes, options.tally, &mut walk);
    }
}

struct Walk<'a, G: ?Sized, Q> {
    group: &'a G,
    mask: u32,
    inquiry: &'a mut Q,
}

impl<G: ?Sized, Q: Probe> Probe for Walk<'_, G, Q> {
    #[inline(always)]
    fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        distance: f32,
    ) -> Entered<W> {
        let mut entered = self.inquiry.enter(backend, node, distance);
        entered.slots &= tree::morton::slots_sharing(node, self.mask);
        entered
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.inquiry.limit()
    }

    #[inline(always)]
    fn distance(&self, t: f32) -> f32 {
        self.inquiry.distance(t)
    }
}

impl<G: Group + ?Sized, Q: Inquiry> Leaves for Walk<'_, G, Q> {
    #[inline(always)]
    fn leaf<B: Backend>(&mut self, backend: B, leaf: u32) {
        self.group.meet(backend, leaf, self.inquiry);
    }
}

/// Takes a member's hits, and gives them to the group's sink in the group's frame.
///
/// It is the only sink that a member ever sees, so each kind of member is compiled once.
pub(super) struct Lift<'a> {
    /// The frame that hits arrive in, unless they are in the query's already.
    pub frame: Option<&'a Frame>,
    /// What their `t` and `depth` are to be multiplied by.
    pub t_scale: f32,
    pub depth_scale: f32,
    /// The limit of `sink`, or less.
    pub outer_limit: f32,
    label: Label,
    predicate: Option<&'a dyn Predicate>,
    sink: &'a mut dyn Sink,
}

impl<'a> Lift<'a> {
    /// One that only labels hits.
    #[inline(always)]
    pub fn new(
        label: Label,
        predicate: Option<&'a dyn Predicate>,
        sink: &'a mut dyn Sink,
        outer_limit: f32,
    ) -> Self {
        Self { frame: None, t_scale: 1.0, depth_scale: 1.0, outer_limit, label, predicate, sink }
    }
}

impl Sink for Lift<'_> {
    #[inline(always)]
    fn limit(&self) -> f32 {
        if self.t_scale == 1.0 || self.outer_limit <= 0.0 {
            return self.outer_limit;
        }
        // Rounded up past every `t` that comes out as the limit, so that ties are all seen.
        (self.outer_limit / self.t_scale).next_up().next_up()
    }

    #[inline(always)]
    fn take(&mut self, hit: &Hit) {
        let mut hit = Hit { t: hit.t * self.t_scale, depth: hit.depth * self.depth_scale, ..*hit };
        if let Some(frame) = self.frame {
            hit.point = frame.point_out(Vec3::from(hit.point).widen()).to_result();
            let face_normal = frame.normal_out(hit.face_normal);
            let reversed = |[x, y, z]: [f32; 3]| [0.0 - x, 0.0 - y, 0.0 - z];
            hit.normal = match hit.normal {
                normal if normal == hit.face_normal => face_normal,
                normal if normal == reversed(hit.face_normal) => reversed(face_normal),
                normal => frame.normal_out(normal),
            };
            hit.face_normal = face_normal;
        }
        match self.label {
            Label::Instance(instance) => hit.instance = instance,
            Label::Part { part, detail } => (hit.part, hit.detail) = (part, detail),
        }
        if hit.t <= self.outer_limit
            && self.predicate.is_none_or(|predicate| predicate.accepts(&hit))
        {
            self.sink.take(&hit);
            self.outer_limit = self.outer_limit.smaller(self.sink.limit());
        }
    }

    #[inline(always)]
    fn take_unseen(&mut self) -> bool {
        // A scaled `t` has still to be held to the limit.
        let is_settled = self.t_scale == 1.0 || self.outer_limit == 0.0;
        let taken = is_settled && self.predicate.is_none() && self.sink.take_unseen();
        if taken {
            self.outer_limit = self.outer_limit.smaller(self.sink.limit());
        }
        taken
    }
}

/// A hit with its point and normals in the inner frame.
pub(super) fn lower(hit: &Hit, frame: &Frame) -> Hit {
    Hit {
        point: frame.point_in(Vec3::from(hit.point).widen()).to_result(),
        normal: frame.normal_in(hit.normal),
        face_normal: frame.normal_in(hit.face_normal),
        ..*hit
    }
}

/// Lets a sink that may be unsized stand behind `dyn`.
pub(super) struct Lent<'a, S: ?Sized>(pub &'a mut S);

impl<S: Sink + ?Sized> Sink for Lent<'_, S> {
    fn limit(&self) -> f32 {
        self.0.limit()
    }

    fn take(&mut self, hit: &Hit) {
        self.0.take(hit);
    }

    fn take_unseen(&mut self) -> bool {
        self.0.take_unseen()
    }
}

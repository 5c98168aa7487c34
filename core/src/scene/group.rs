//! What poses and scenes share: a tree that leads a query to members, and the way back for their hits.

use hitscan_kernels::{Backend, Entered, Node, Real, Vec3};

use super::Selection;
use super::cover::Placed;
use super::frame::Frame;
use super::top::Top;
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

/// A pose or a scene. Every method is `#[inline(always)]`.
pub(super) trait Group {
    /// The slack of its cover, and how far what stands for a member can reach out of its box.
    fn leeway(&self) -> (f32, f32);

    /// Leads `inquiry` into every member that it enters and that the options choose.
    fn search<B: Backend, T: Tally>(
        &self,
        backend: B,
        options: &Options<'_, T>,
        inquiry: &mut impl Inquiry,
    );
}

/// Members that are numbered as the leaves of a tree are.
pub(super) trait Members {
    /// Leads `inquiry` into a member, if it is one that the query should meet. `#[inline(always)]`.
    fn meet<B: Backend>(&self, backend: B, member: u32, inquiry: &mut impl Inquiry);

    /// Meets every member that `inquiry` enters within its limit and that shares a bit with `mask`.
    #[inline(always)]
    fn walk<B: Backend, T: Tally>(
        &self,
        backend: B,
        (top, nodes): (&Top, &[Node<8>]),
        options: &Options<'_, T>,
        inquiry: &mut impl Inquiry,
    ) {
        let mask = (options.mask & top.shared_bits == 0).then_some(options.mask);
        let mut walk = Walk { group: self, mask, inquiry };
        tree::walk(backend, nodes, options.tally, &mut walk);
    }
}

struct Walk<'a, G: ?Sized, Q> {
    group: &'a G,
    /// None if every member shares a bit with the query's.
    mask: Option<u32>,
    inquiry: &'a mut Q,
}

impl<G: ?Sized, Q: Probe> Probe for Walk<'_, G, Q> {
    const PLAIN: bool = Q::PLAIN;

    #[inline(always)]
    fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        distance: f32,
    ) -> Entered<W> {
        let masked;
        let node = match self.mask {
            Some(mask) if Q::PLAIN => {
                masked = without_strangers(node, mask);
                &masked
            }
            _ => node,
        };
        let mut entered = self.inquiry.enter(backend, node, distance);
        if let (Some(mask), false) = (self.mask, Q::PLAIN) {
            entered.slots &= tree::morton::slots_sharing(node, mask);
        }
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

/// The node with an empty box wherever nothing below shares a bit with `mask`. Unlike clearing
/// those slots after the test, this leaves its result plain.
#[inline(always)]
fn without_strangers<const W: usize>(node: &Node<W>, mask: u32) -> Node<W> {
    let mut masked = *node;
    let [low, high] = &mut masked.planes[0];
    for slot in 0..W {
        let is_stranger = node.spare[slot] & mask == 0;
        low[slot] = if is_stranger { f32::INFINITY } else { low[slot] };
        high[slot] = if is_stranger { f32::NEG_INFINITY } else { high[slot] };
    }
    masked
}

impl<G: Members + ?Sized, Q: Inquiry> Leaves for Walk<'_, G, Q> {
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
    /// The `t` of the last hit that it passed on.
    last_t: f32,
    label: Label,
    pub predicate: Option<&'a dyn Predicate>,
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
        let (t_scale, depth_scale, last_t) = (1.0, 1.0, f32::INFINITY);
        Self { frame: None, t_scale, depth_scale, outer_limit, last_t, label, predicate, sink }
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
            self.last_t = hit.t;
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

    #[inline(always)]
    fn wants(&self, t: f32, primitive: u32) -> bool {
        // Once this member has had a hit at `t`, the best is its own or beats all that it has, so
        // primitives alone decide. A predicate might have turned that hit away for another part's.
        let is_own_tie = t == self.last_t && self.t_scale == 1.0 && self.predicate.is_none();
        if is_own_tie { self.sink.wants(t, primitive) } else { t <= self.limit() }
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

//! Transforming hits from the frame of a part or an instance to that of its group.

use crate::geometry::{Frame, unit_result};
use crate::search::{Collector, Hit, Predicate};
use hitscan_kernels::{Real, Vec3};

/// Which member of its group a hit is on.
#[derive(Clone, Copy)]
pub(super) enum MemberId {
    Instance(u32),
    Part { part: u32, detail: u8 },
}

impl MemberId {
    /// The number of the instance or the part.
    #[cfg_attr(optimized, inline(always))]
    pub fn number(self) -> u32 {
        let (Self::Instance(number) | Self::Part { part: number, .. }) = self;
        number
    }
}

/// Sets a hit's instance or part, and transforms it out of the member's `frame`, if there is one.
#[cfg_attr(for_speed, inline(always))]
pub(super) fn move_out(hit: &mut Hit, id: MemberId, frame: Option<&Frame>) {
    if let Some(frame) = frame {
        let mut face_normal = Vec3::from(hit.face_normal).widen();
        if !frame.is_identity() {
            hit.point = frame.point_out(Vec3::from(hit.point).widen()).to_result();
            face_normal = frame.inverse().transpose_times(face_normal);
        }
        let face_normal = unit_result(face_normal);
        // Arithmetic, since a branch on the side would be mispredicted.
        let side = f32::from(2 * i8::from(hit.front_face) - 1);
        let facing = |[x, y, z]: [f32; 3]| [x * side + 0.0, y * side + 0.0, z * side + 0.0];
        let is_of_face = hit.normal == facing(hit.face_normal);
        hit.normal = if is_of_face { facing(face_normal) } else { frame.normal_out(hit.normal) };
        hit.face_normal = face_normal;
    }
    match id {
        MemberId::Instance(instance) => hit.instance = instance,
        MemberId::Part { part, detail } => (hit.part, hit.detail) = (part, detail),
    }
}

/// Takes a member's hits, and gives them to the group's collector in the group's frame.
pub(super) struct ToWorld<'a> {
    /// The frame that hits arrive in, unless they are in the query's already.
    frame: Option<&'a Frame>,
    /// What their `t` and `depth` are to be multiplied by.
    pub t_scale: f32,
    pub depth_scale: f32,
    /// The limit of `collector`, or less.
    pub outer_limit: f32,
    /// The `t` of the member's last hit that it passed on.
    last_t: f32,
    id: MemberId,
    predicate: Option<&'a dyn Predicate>,
    collector: &'a mut dyn Collector,
}

impl<'a> ToWorld<'a> {
    #[cfg_attr(optimized, inline(always))]
    pub fn new(
        predicate: Option<&'a dyn Predicate>,
        collector: &'a mut dyn Collector,
        outer_limit: f32,
    ) -> Self {
        let (t_scale, depth_scale, last_t, id) = (1.0, 1.0, f32::INFINITY, MemberId::Instance(0));
        Self { frame: None, t_scale, depth_scale, outer_limit, last_t, id, predicate, collector }
    }

    /// Lends the group's collector to a search that moves its own hits out.
    #[cfg_attr(optimized, inline(always))]
    pub fn lend(&mut self, search: impl FnOnce(&mut dyn Collector)) {
        search(self.collector);
        self.outer_limit = self.outer_limit.smaller(self.collector.limit());
    }

    /// The hits that follow are on this member.
    #[cfg_attr(optimized, inline(always))]
    pub fn begin(&mut self, id: MemberId, frame: Option<&'a Frame>) {
        (self.id, self.frame, self.last_t) = (id, frame, f32::INFINITY);
    }
}

impl Collector for ToWorld<'_> {
    fn limit(&self) -> f32 {
        if self.t_scale == 1.0 || self.outer_limit <= 0.0 {
            return self.outer_limit;
        }
        // Rounded up past every `t` that scales to the limit, so that no tie is lost.
        (self.outer_limit / self.t_scale).next_up().next_up()
    }

    fn take(&mut self, hit: &Hit) {
        let mut hit = *hit;
        hit.t *= self.t_scale;
        hit.depth *= self.depth_scale;
        move_out(&mut hit, self.id, self.frame);
        if hit.t <= self.outer_limit
            && self.predicate.is_none_or(|predicate| predicate.accepts(&hit))
        {
            self.collector.take(&hit);
            self.last_t = hit.t;
            self.outer_limit = self.outer_limit.smaller(self.collector.limit());
        }
    }

    fn take_without_details(&mut self) -> bool {
        // A scaled `t` must still be compared with the limit, which needs the hit.
        let is_decided = self.t_scale == 1.0 || self.outer_limit == 0.0;
        let taken = is_decided && self.predicate.is_none() && self.collector.take_without_details();
        if taken {
            self.outer_limit = self.outer_limit.smaller(self.collector.limit());
        }
        taken
    }

    #[cfg(not(microcontroller))]
    fn needs_contacts(&self) -> bool {
        self.predicate.is_some() || self.collector.needs_contacts()
    }

    #[cfg(not(microcontroller))]
    fn keeps_only_closest(&self) -> bool {
        self.predicate.is_none() && self.collector.keeps_only_closest()
    }

    fn wants(&self, t: f32, primitive: u32) -> bool {
        // If this member already gave a hit at `t`, the collector's best is either that hit or one that
        // beats the whole member, so primitive ids decide the tie. That does not hold with a predicate,
        // which may have rejected the hit in favour of another part's.
        let is_own_tie = t == self.last_t && self.t_scale == 1.0 && self.predicate.is_none();
        if is_own_tie { self.collector.wants(t, primitive) } else { t <= self.limit() }
    }
}

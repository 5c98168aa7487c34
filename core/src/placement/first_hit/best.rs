//! The best hit that a ray has had so far.

use super::group::{FirstHitTarget, RayEntries, RayGroup};
use crate::geometry::Ray;
use crate::placement::group::Member;
use crate::placement::ray::enter_frame;
use crate::placement::to_world::move_out;
use crate::search::{DONE, Hit, Options, RayCollector};
use hitscan_kernels::Real;

/// The closest hit, or whether there is any.
pub(super) trait FirstHit: RayCollector + Default {
    /// Casts the ray at one of `entries`, and stores the result.
    fn ask(&mut self, entries: &dyn RayEntries, index: u32, ray: &Ray, options: &Options);

    /// The stored hit, or a default one if only its existence is stored.
    fn hit(&self) -> Hit;

    /// Stores the hit that `describe` makes.
    fn set(&mut self, describe: impl FnOnce() -> Hit);
}

impl FirstHit for Option<Hit> {
    #[cfg_attr(optimized, inline(always))]
    fn ask(&mut self, entries: &dyn RayEntries, index: u32, ray: &Ray, options: &Options) {
        entries.closest_hit(index, ray, options, self);
    }

    #[cfg_attr(optimized, inline(always))]
    fn hit(&self) -> Hit {
        self.unwrap_or_default()
    }

    #[cfg_attr(optimized, inline(always))]
    fn set(&mut self, describe: impl FnOnce() -> Hit) {
        *self = Some(describe());
    }
}

impl FirstHit for bool {
    #[cfg_attr(optimized, inline(always))]
    fn ask(&mut self, entries: &dyn RayEntries, index: u32, ray: &Ray, options: &Options) {
        entries.any_hit(index, ray, options, self);
    }

    #[cfg_attr(optimized, inline(always))]
    fn hit(&self) -> Hit {
        Hit::default()
    }

    #[cfg_attr(optimized, inline(always))]
    fn set(&mut self, _: impl FnOnce() -> Hit) {
        *self = true;
    }
}

/// What a hit has to beat.
pub(super) struct Best {
    /// The best hit's `t`, or else the ray's end. It is negative once any hit has ended the search.
    pub limit: f32,
    /// That hit's member number in the high half, and its primitive in the low. The lowest wins a tie.
    rank: u64,
}

impl Best {
    /// No hit yet, for a ray that ends at `t_max`.
    #[cfg_attr(optimized, inline(always))]
    pub fn within(t_max: f32) -> Self {
        Best { limit: t_max.smaller(f32::MAX), rank: u64::MAX }
    }

    /// If a hit beats the best, calls `describe` for it in the member's frame, and stores it in `first`
    /// in the group's.
    ///
    /// This is done at once because its latency then overlaps the rest of the walk.
    #[cfg_attr(optimized, inline(always))]
    pub fn offer<C: FirstHit>(
        &mut self,
        (t, member, primitive): (f32, Member, u32),
        describe: impl FnOnce() -> Hit,
        first: &mut C,
    ) {
        let rank = u64::from(member.id.number()) << 32 | u64::from(primitive);
        if t < self.limit || t == self.limit && rank < self.rank {
            *self = Best { limit: if C::ENDS_AT_FIRST { DONE } else { t }, rank };
            first.set(
                #[cfg_attr(optimized, inline(always))]
                || {
                    let mut hit = describe();
                    move_out(&mut hit, member.id, Some(&member.placement.frame));
                    hit
                },
            );
        }
    }

    /// Casts the ray through a member's own entry, and offers the result.
    #[inline(never)]
    pub fn ask<C: FirstHit>(
        &mut self,
        (FirstHitTarget { group, entries }, member): (&FirstHitTarget<impl RayGroup>, Member),
        ray: &Ray,
        options: &Options,
        first: &mut C,
    ) {
        let inner = &Options { selection: group.selection(), origin_errors: None, ..*options };
        let (ray, mut found) = (&ray.up_to(self.limit), C::default());
        enter_frame(ray, &member.placement.frame, (options, inner), |ray, options| {
            let ask = |index, options: &Options| found.ask(*entries, index, ray, options);
            group.with_entry(member.id, options, ask);
        });
        self.offer((found.limit(), member, 0), || found.hit(), first);
    }
}

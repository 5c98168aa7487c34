//! A winding number on its way through a group.
//!
//! The point is transformed into each member's frame, and carries the transform back to the world, since
//! uneven scale changes angles. A mirror does not change the sign, as it does not change which side of a
//! face is the front.

use super::group::{Descent, Group, GroupQuery, Member, Tolerance};
use super::proxy::Proxy;
use super::ray::MaskedSlabs;
use super::to_world::ToWorld;
use crate::geometry::MAX_REACH;
use crate::search::{Collector, Entry, Hit, Options, Predicate, Winding};
use crate::tree::BoxTest;
use hitscan_kernels::{Slabs, Vec3};

impl GroupQuery for Winding {
    #[cfg_attr(optimized, inline(always))]
    fn t_max(&self) -> Option<f32> {
        Some(0.0)
    }

    #[cfg_attr(optimized, inline(always))]
    fn boxes<'a>(
        &'a self,
        tolerance: Tolerance,
        mask: Option<u32>,
        _: &Options<'a>,
    ) -> impl BoxTest + 'a {
        let near = tolerance.at(Vec3::from(self.point).largest_magnitude());
        let reach = if self.is_local { near } else { MAX_REACH };
        MaskedSlabs { slabs: Slabs::new(self.point, [0.0; 3], 0.0, [reach; 3]), mask }
    }

    // One copy serves every backend.
    #[inline(never)]
    fn enter_member<'a>(
        &self,
        group: &impl Group<Self>,
        member: Member<'a>,
        descent: &mut Descent<'a>,
    ) {
        let bounds = &member.placement.outer;
        // If any mesh is open the walk visits them all, so skip the closed ones that are out of reach.
        let reach =
            bounds.margin + group.tolerance().at(Vec3::from(self.point).largest_magnitude());
        if self.trusts_filters
            && !bounds.may_be_open
            && !bounds.bounds.grown(reach).contains(self.point)
        {
            return;
        }
        let outer = descent.outer.predicate.map(|outer| InGroup { member: &member, outer });
        let predicate = outer.as_ref().map(|outer| outer as &dyn Predicate);
        let options = &Options { predicate, ..descent.inner };
        self.add_within(&member.placement.frame, bounds.may_be_open, |inner| {
            group.search(member.id, inner, options, &mut false);
        });
    }
}

/// Wraps a group's predicate so that it takes hits in a member's frame.
struct InGroup<'a> {
    member: &'a Member<'a>,
    outer: &'a dyn Predicate,
}

impl Predicate for InGroup<'_> {
    fn accepts(&self, hit: &Hit) -> bool {
        let mut is_accepted = false;
        let mut to_world = ToWorld::new(Some(self.outer), &mut is_accepted, f32::INFINITY);
        to_world.begin(self.member.id, Some(&self.member.placement.frame));
        to_world.take(hit);
        is_accepted
    }
}

impl Entry<Winding> for Proxy {
    fn general(&self, _: &Winding, _: &Options, _: &mut dyn Collector) {}
}

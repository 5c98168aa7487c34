//! A [`PieceQuery`] of a group. The query stays in the world, and each member is transformed to it by an
//! [`Affine`].

use super::group::{Descent, Group, GroupQuery, Member, Tolerance};
use super::proxy::{NO_TRIANGLE, Proxy};
use super::to_world::MemberId;
use crate::contact::{Cuboid, PairPrimitive, Polytope, Round, ZERO};
use crate::geometry::{Aabb, Affine, Frame, Transform};
use crate::search::{Collector, Entry, Hit, Options, PieceQuery};
use crate::tree::{BoxTest, PairBoxes};
use hitscan_kernels::{Backend, Entered, Isa, Node, Real};

impl GroupQuery for PieceQuery<'_> {
    fn t_max(&self) -> Option<f32> {
        Some((self.limit)())
    }

    fn boxes<'a>(
        &'a self,
        tolerance: Tolerance,
        mask: Option<u32>,
        options: &Options<'a>,
    ) -> impl BoxTest + 'a {
        // A proxy may reach out of its box along every axis at once.
        let stretch = options.affine.map_or(1.0, |affine| affine.stretch() as f32);
        let boxes = PieceQuery::boxes(self, options, 2.0 * stretch * tolerance.overhang);
        MemberBoxes { boxes, other: &self.bounds, isa: options.isa, mask }
    }

    #[inline(never)]
    fn enter_member<'a>(
        &self,
        group: &impl Group<Self>,
        member: Member<'a>,
        descent: &mut Descent<'a>,
    ) {
        let (Member { id, placement }, Descent { outer, inner, to_world }) = (member, descent);
        let mut query = *self;
        match id {
            MemberId::Instance(instance) => query.member.instance = instance,
            MemberId::Part { part, detail } => query.member.part = Some((part, detail)),
        }
        to_world.begin(id, None);
        let affine = Affine::new(&placement.frame, outer.affine);
        group.search(id, &query, &Options { affine: Some(&affine), ..*inner }, to_world);
        to_world.outer_limit = to_world.outer_limit.smaller((self.limit)());
    }
}

struct MemberBoxes<'a> {
    boxes: PairBoxes,
    other: &'a Aabb,
    isa: Isa,
    mask: Option<u32>,
}

impl BoxTest for MemberBoxes<'_> {
    #[cfg_attr(optimized, inline(always))]
    fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        distance: f32,
    ) -> Entered<W> {
        let mut wide = Node::<8>::EMPTY;
        for (wide, row) in wide.planes.as_flattened_mut().iter_mut().zip(node.planes.as_flattened())
        {
            wide[..W].copy_from_slice(row);
        }
        let Entered { slots, distances } =
            self.boxes.enter_on(self.isa, &wide, self.other, distance);
        Entered {
            slots: self.mask.map_or(slots, |mask| backend.slots_sharing(node, slots, mask)),
            distances: core::array::from_fn(|slot| distances[slot]),
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn distance(&self, t: f32) -> f32 {
        self.boxes.distance(t)
    }
}

impl Entry<PieceQuery<'_>> for Proxy {
    fn general(&self, query: &PieceQuery, options: &Options, collector: &mut dyn Collector) {
        // Under uneven scale, use a proxy that encloses the transformed one, as shape queries do.
        let (mut proxy, mut frame) = (*self, options.affine.copied());
        if let Some(frame) =
            frame.as_mut().filter(|frame| frame.unevenness() > 16.0 * f64::from(Frame::DRIFTED))
        {
            proxy = proxy.transformed(&Affine { translation: ZERO, ..*frame });
            *frame = Affine { translation: frame.translation, ..Affine::of(&Transform::IDENTITY) };
        }
        let options = &Options { affine: frame.as_ref(), ..*options };
        let solid: Polytope = match proxy {
            Proxy::Sphere(sphere) => Round::from(sphere).into(),
            Proxy::Box(bounds) => Cuboid::from(bounds).into(),
        };
        let identify = &|hit| Hit { primitive: NO_TRIANGLE, ..hit };
        query.show_solid(PairPrimitive::Convex(solid), identify, options, collector);
    }
}

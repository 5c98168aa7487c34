//! A primitive of each body, and the hit between them.

use super::hit::{PairHit, Rank, rank_of};
use crate::contact::{Contact, PairContact, PairPrimitive, Vector, ZERO};
use crate::search::{Contents, Hit, Piece};
use hitscan_kernels::Vec3;

/// A primitive whose bounds have not ruled it out.
pub(super) struct Candidate<'a> {
    pub piece: &'a Piece<'a>,
    /// A triangle's id, or a solid's leaf.
    pub id: u32,
    /// In the piece's frame.
    pub primitive: PairPrimitive<'a>,
}

/// Gives a hit the ids of a triangle, or of the solid at a leaf.
fn with_ids(piece: &Piece, id: u32, hit: Hit) -> Hit {
    let hit = match piece.contents {
        Contents::Solids(solids) => solids.identify(id, hit),
        _ => Hit { primitive: id, ..hit },
    };
    let (part, detail) = piece.member.part.unwrap_or((hit.part, 0));
    Hit { instance: piece.member.instance, part, detail, ..hit }
}

#[inline]
pub(super) fn rank_in(piece: &Piece, id: u32) -> Rank {
    rank_of(&with_ids(piece, id, Hit::default()))
}

impl<'a> Candidate<'a> {
    /// In the world, at the start.
    #[inline]
    pub fn placed(&self) -> PairPrimitive<'a> {
        self.primitive.placed(self.piece.to_world)
    }

    #[inline]
    pub fn rank(&self) -> Rank {
        rank_in(self.piece, self.id)
    }

    /// Its hit at a point of `placed`, which has then moved by `shift`, unless a filter rejects that.
    pub fn hit(
        &self,
        placed: &PairPrimitive,
        [point, normal, shift]: [Vector; 3],
        t: f32,
        depth: f64,
    ) -> Option<Hit> {
        let (contact, barycentrics) = placed.contact_at(point, normal);
        let hit = Contact { point: point + shift, depth, ..contact }.to_hit(t);
        let hit = with_ids(self.piece, self.id, Hit { barycentrics, ..hit });
        self.piece.filter.is_none_or(|accepts| accepts(&hit)).then_some(hit)
    }
}

/// Two candidates where they are in the world.
pub(super) struct Pair<'a> {
    pub candidates: [&'a Candidate<'a>; 2],
    pub placed: [PairPrimitive<'a>; 2],
}

impl<'a> Pair<'a> {
    /// At the start.
    #[inline]
    pub fn new(candidates @ [a, b]: [&'a Candidate<'a>; 2]) -> Self {
        Pair { candidates, placed: [a.placed(), b.placed()] }
    }

    #[inline]
    pub fn touches(&self) -> bool {
        self.placed[0].touches(&self.placed[1])
    }

    /// Where they meet, if they touch.
    pub fn contact(&self) -> Option<PairContact> {
        let [a, b] = &self.placed;
        a.separation(b, 0.0).filter(|contact| contact.distance == 0.0)
    }

    #[inline]
    pub fn are_triangles(&self) -> bool {
        matches!(self.placed, [PairPrimitive::Triangle(..), PairPrimitive::Triangle(..)])
    }

    /// Whether a filter must see its hit.
    #[inline]
    pub fn is_filtered(&self) -> bool {
        self.candidates.iter().any(|candidate| candidate.piece.filter.is_some())
    }

    /// The hit of a contact, unless a filter rejects it.
    pub fn hit(&self, contact: &PairContact, t: f32) -> Option<PairHit> {
        self.shifted_hit(contact, t, [ZERO; 2])
    }

    /// The same, once each has moved by its shift.
    pub fn shifted_hit(
        &self,
        contact: &PairContact,
        t: f32,
        shifts: [Vector; 2],
    ) -> Option<PairHit> {
        let on = |side: usize, normal| {
            let place = [contact.points[side], normal, shifts[side]];
            self.candidates[side].hit(&self.placed[side], place, t, contact.depth)
        };
        let (a, b) = (on(0, -contact.normal)?, on(1, contact.normal)?);
        let segment = contact.segment.map(|ends| ends.map(Vec3::to_result));
        Some(PairHit { t, depth: a.depth, a, b, segment })
    }
}

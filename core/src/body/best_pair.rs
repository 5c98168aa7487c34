//! The collector of the pair with the least `t`. Equal ones are decided by the tie rule of [`PairHit`].

use super::hit::{PairHit, Rank, sorted};
use super::pair::{Candidate, rank_in};
use crate::search::{Contents, Piece};
use crate::tree::Subtree;
use core::cell::Cell;

pub(super) struct BestPair<'a> {
    /// The greatest `t` still wanted.
    pub limit: &'a Cell<f32>,
    /// The least `t` that a pair can have.
    pub start: f32,
    /// Whether the whole hit is wanted, or only its `t`.
    pub needs_hit: bool,
    pub t: Option<f32>,
    pub hit: Option<PairHit>,
    /// The ranks that a pair must not exceed to win a tie.
    ranks: Option<[Rank; 2]>,
}

impl<'a> BestPair<'a> {
    pub fn new(limit: &'a Cell<f32>, start: f32, needs_hit: bool) -> Self {
        BestPair { limit, start, needs_hit, t: None, hit: None, ranks: None }
    }

    /// Whether two candidates could matter, given that their `t` is no less than `least`.
    #[inline]
    pub fn wants(&self, least: f32, [a, b]: [&Candidate; 2]) -> bool {
        let limit = self.limit.get();
        least < limit
            || least == limit && self.ranks.is_none_or(|best| sorted([a.rank(), b.rank()]) <= best)
    }

    /// Whether nothing but the tie rule can prefer another pair.
    pub fn has_only_ties(&self) -> bool {
        self.ranks.is_some() && self.limit.get() <= self.start
    }

    /// Whether two subtrees may hold a pair that wins a tie.
    pub fn wants_tie(&self, pieces: [&Piece; 2], subtrees: &[Subtree; 2]) -> bool {
        let least = |side: usize| match (pieces[side].contents, subtrees[side]) {
            // In a mesh, a slot's spare word is a lower bound on the triangle ids below it.
            (Contents::Triangles(_), Subtree { spare, .. }) => rank_in(pieces[side], spare),
            (_, Subtree { child, .. }) if child.is_leaf() => rank_in(pieces[side], child.value()),
            _ => [pieces[side].member.instance, 0, 0, 0, 0, 0, 0],
        };
        self.ranks.is_none_or(|best| sorted([least(0), least(1)]) <= best)
    }

    /// Takes a pair whose `t` is within the limit, and tells whether it is the best so far. `describe`
    /// gives its hit, or `None` if a filter rejects that.
    #[inline]
    pub fn offer(
        &mut self,
        t: f32,
        is_filtered: bool,
        describe: impl FnOnce() -> Option<PairHit>,
    ) -> bool {
        if self.needs_hit || is_filtered {
            let Some(hit) =
                describe().filter(|hit| self.hit.is_none_or(|best| hit.order(&best).is_lt()))
            else {
                return false;
            };
            self.ranks = (self.needs_hit && !hit.is_covered()).then(|| hit.ranks());
            self.hit = Some(hit);
        }
        self.t = Some(t);
        self.limit.set(if self.needs_hit { t } else { t.next_down() });
        true
    }
}

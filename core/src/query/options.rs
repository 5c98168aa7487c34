//! A collider with filters, counters or a forced backend.

use super::search::Predicate;
use super::{Collider, Counters, Hit, Options, Resolve, Tally, View};
use crate::Isa;

/// A collider seen through filters. It comes from [`Collider::query`] and is itself a [`Collider`].
///
/// Filters apply during the search, so a hit that they reject never hides another.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Query<V, P = fn(&Hit) -> bool, C = ()> {
    view: V,
    isa: Isa,
    mask: u32,
    cull_back_faces: bool,
    predicate: Option<P>,
    tally: C,
}

impl<V: View> Query<V, fn(&Hit) -> bool, V::Tally> {
    #[inline]
    pub(super) fn new(view: V) -> Self {
        let Options { mask, cull_back_faces, tally, .. } = view.options();
        Query { isa: view.backend(), view, mask, cull_back_faces, predicate: None, tally }
    }
}

impl<V, C> Query<V, fn(&Hit) -> bool, C> {
    /// Counts only the hits that `predicate` accepts. It may run other queries. Which hits it is
    /// shown, and in what order, is not promised.
    #[inline]
    pub fn filter<P: Fn(&Hit) -> bool>(self, predicate: P) -> Query<V, P, C> {
        let Query { view, isa, mask, cull_back_faces, tally, .. } = self;
        Query { view, isa, mask, cull_back_faces, predicate: Some(predicate), tally }
    }
}

impl<V, P, C> Query<V, P, C> {
    /// Counts only the primitives whose mask shares a bit with `mask`. One that was given no mask
    /// has every bit set. A query of a query keeps the bits that both masks have.
    #[inline]
    pub fn mask(self, mask: u32) -> Self {
        Query { mask, ..self }
    }

    /// Ignores faces that are met from behind.
    #[inline]
    pub fn cull_back_faces(self) -> Self {
        Query { cull_back_faces: true, ..self }
    }

    /// Runs on this backend instead of the fastest. The results are the same.
    #[inline]
    pub fn isa(self, isa: Isa) -> Self {
        Query { isa, ..self }
    }

    /// Adds the work of each query to `counters`. A query without them does not count at all.
    #[inline]
    pub fn count(self, counters: &Counters) -> Query<V, P, &Counters> {
        let Query { view, isa, mask, cull_back_faces, predicate, .. } = self;
        Query { view, isa, mask, cull_back_faces, predicate, tally: counters }
    }
}

impl<V: View, P: Fn(&Hit) -> bool, C> Predicate for Query<V, P, C> {
    fn accepts(&self, hit: &Hit) -> bool {
        self.view.options().predicate.is_none_or(|inner| inner.accepts(hit))
            && self.predicate.as_ref().is_none_or(|predicate| predicate(hit))
    }
}

impl<V: View, P: Fn(&Hit) -> bool, C: Tally> Resolve for &Query<V, P, C> {
    type Target = V::Target;
    type Tally = C;

    #[inline(always)]
    fn target(&self) -> &V::Target {
        self.view.target()
    }

    #[inline(always)]
    fn backend(&self) -> Isa {
        self.isa
    }

    #[inline(always)]
    fn options(&self) -> Options<'_, C> {
        let Query { mask, cull_back_faces, tally, .. } = **self;
        let inner = self.view.options();
        let mask = mask & inner.mask;
        let predicate = match self.predicate {
            Some(_) => Some(*self as &dyn Predicate),
            None => inner.predicate,
        };
        Options { mask, cull_back_faces, predicate, selection: None, origin_errors: None, tally }
    }
}

impl<V: View, P: Fn(&Hit) -> bool, C: Tally> Collider for Query<V, P, C> {
    type View<'a>
        = &'a Self
    where
        Self: 'a;

    #[inline]
    fn view(&self) -> &Self {
        self
    }
}

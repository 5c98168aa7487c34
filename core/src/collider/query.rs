//! A collider with filters, counters or a forced backend.

use crate::geometry::Ray;
use crate::mesh::{Layout, MeshRef, Triangle};
use crate::search::{Flow, Hit, MaybeCounters, Options, Predicate, Resolve, View};
use crate::tree::Counters;
use hitscan_kernels::Isa;

/// A collider seen through filters. It comes from [`Collider::query`](crate::Collider::query) and is
/// itself a collider.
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
    counters: C,
}

impl<V: View> Query<V, fn(&Hit) -> bool, V::Tally> {
    #[inline]
    pub(super) fn new(view: V) -> Self {
        let (Options { isa, mask, cull_back_faces, .. }, counters) =
            (view.options(), V::counters_of(&view));
        Query { view, isa, mask, cull_back_faces, predicate: None, counters }
    }
}

impl<V, C> Query<V, fn(&Hit) -> bool, C> {
    /// Counts only the hits that `predicate` accepts. It may run other queries. Which hits it is
    /// shown, and in what order, is not promised.
    #[inline]
    pub fn filter<P: Fn(&Hit) -> bool>(self, predicate: P) -> Query<V, P, C> {
        let Query { view, isa, mask, cull_back_faces, counters, .. } = self;
        Query { view, isa, mask, cull_back_faces, predicate: Some(predicate), counters }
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
        Query { view, isa, mask, cull_back_faces, predicate, counters }
    }
}

impl<V: View, P: Fn(&Hit) -> bool, C> Predicate for Query<V, P, C> {
    fn accepts(&self, hit: &Hit) -> bool {
        self.view.options().predicate.is_none_or(|inner| inner.accepts(hit))
            && self.predicate.as_ref().is_none_or(|predicate| predicate(hit))
    }
}

impl<V: View, P: Fn(&Hit) -> bool, C: MaybeCounters> Resolve for &Query<V, P, C> {
    type Target = V::Target;
    type Tally = C;

    const HAS_OPTIONS: bool = true;

    #[cfg_attr(optimized, inline(always))]
    fn target(&self) -> &V::Target {
        self.view.target()
    }

    #[inline]
    fn counters_of(view: &Self) -> C {
        view.counters
    }

    #[cfg_attr(optimized, inline(always))]
    fn options(&self) -> Options<'_> {
        let Query { isa, mask, cull_back_faces, .. } = **self;
        let inner = if V::HAS_OPTIONS { self.view.options() } else { Options::on(isa) };
        let mask = mask & inner.mask;
        let predicate = match self.predicate {
            Some(_) => Some(*self as &dyn Predicate),
            None => inner.predicate,
        };
        Options { isa, mask, cull_back_faces, predicate, counters: self.counters.get(), ..inner }
    }
}

impl<L: Layout, C: MaybeCounters> Query<MeshRef<'_, L>, fn(&Hit) -> bool, C> {
    /// [`MeshRef::visit`] with this query's mask, counters and backend.
    pub fn visit<R: Into<Flow>>(
        &self,
        ray: Ray,
        reach: f32,
        mut callback: impl FnMut(&Triangle) -> R,
    ) {
        L::visit(&self.view, &self.options(), &ray, reach, &mut |triangle| {
            callback(triangle).into()
        });
    }
}

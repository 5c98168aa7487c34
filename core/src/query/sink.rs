//! What becomes of the hits that a search finds.

use super::Hit;

/// The limit of a sink that wants nothing more.
pub(crate) const DONE: f32 = f32::NEG_INFINITY;

/// Receives hits, in any order, and says how far the search must go.
pub trait Sink {
    /// Hits at a greater `t` are not wanted. It never rises, and is never NaN.
    fn limit(&self) -> f32;

    /// Takes a hit within the limit that passed every filter.
    fn take(&mut self, hit: &Hit);

    /// Takes a hit without its details, or returns `false` because it needs them.
    #[inline(always)]
    fn take_unseen(&mut self) -> bool {
        false
    }

    /// Whether the first hit that it takes ends the search.
    #[inline(always)]
    fn ends_at_first(&self) -> bool {
        false
    }

    /// Whether a hit at `t` could matter, if nothing but its primitive tells it from the others.
    #[inline(always)]
    fn wants(&self, t: f32, _primitive: u32) -> bool {
        t <= self.limit()
    }
}

/// The closest hit.
impl Sink for Option<Hit> {
    #[inline(always)]
    fn limit(&self) -> f32 {
        self.as_ref().map_or(f32::INFINITY, |best| best.t)
    }

    #[inline(always)]
    fn take(&mut self, hit: &Hit) {
        if self.as_ref().is_none_or(|best| hit.t < best.t || hit.order(best).is_lt()) {
            *self = Some(*hit);
        }
    }

    #[inline(always)]
    fn wants(&self, t: f32, primitive: u32) -> bool {
        self.as_ref().is_none_or(|best| t < best.t || t == best.t && primitive <= best.primitive)
    }
}

/// Any hit.
impl Sink for bool {
    #[inline(always)]
    fn limit(&self) -> f32 {
        if *self { DONE } else { f32::INFINITY }
    }

    #[inline(always)]
    fn take(&mut self, _: &Hit) {
        *self = true;
    }

    #[inline(always)]
    fn take_unseen(&mut self) -> bool {
        *self = true;
        true
    }

    #[inline(always)]
    fn ends_at_first(&self) -> bool {
        true
    }
}

/// What a callback wants next. Returning `()` means [`Flow::Continue`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Flow {
    /// Go on.
    Continue,
    /// Go on, but only as far as this `t`.
    Clip(f32),
    /// End the query.
    Stop,
}

impl Flow {
    /// What becomes of a search's limit.
    #[inline]
    pub(crate) fn applied_to(self, limit: f32) -> f32 {
        match self {
            Flow::Clip(t) if t < limit => t,
            Flow::Continue | Flow::Clip(_) => limit,
            Flow::Stop => DONE,
        }
    }
}

impl From<()> for Flow {
    #[inline]
    fn from((): ()) -> Flow {
        Flow::Continue
    }
}

/// Every hit, by callback.
pub(crate) struct Each<F> {
    callback: F,
    limit: f32,
}

impl<F> Each<F> {
    #[inline]
    pub(crate) fn new(callback: F) -> Self {
        Each { callback, limit: f32::INFINITY }
    }
}

impl<F: FnMut(&Hit) -> R, R: Into<Flow>> Sink for Each<F> {
    fn limit(&self) -> f32 {
        self.limit
    }

    fn take(&mut self, hit: &Hit) {
        self.limit = (self.callback)(hit).into().applied_to(self.limit);
    }
}

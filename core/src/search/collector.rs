//! What becomes of the hits that a search finds.

use super::hit::Hit;

/// The limit of a collector that wants nothing more.
pub(crate) const DONE: f32 = f32::NEG_INFINITY;

/// Receives hits, in any order, and says how far the search must go.
pub trait Collector {
    /// Hits at a greater `t` are not wanted. It never rises, and is never NaN.
    fn limit(&self) -> f32;

    /// Takes a hit within the limit that passed every filter.
    fn take(&mut self, hit: &Hit);

    /// Takes a hit without its details, or returns `false` because it needs them.
    #[cfg_attr(optimized, inline(always))]
    fn take_without_details(&mut self) -> bool {
        false
    }

    /// Whether a hit must have passed the exact test. If not, it need only say which primitive it is on.
    #[cfg(not(microcontroller))]
    fn needs_contacts(&self) -> bool {
        true
    }

    /// Whether it keeps just the closest of the hits that it takes, and may be given one twice.
    #[cfg(not(microcontroller))]
    fn keeps_only_closest(&self) -> bool {
        false
    }

    /// Whether a hit at `t` on this primitive could be kept, given that only primitive ids break ties.
    #[cfg_attr(optimized, inline(always))]
    fn wants(&self, t: f32, _primitive: u32) -> bool {
        t <= self.limit()
    }
}

/// A collector that the traversal of a ray is compiled for: the closest hit, any hit, or `dyn`.
pub trait RayCollector: Collector {
    /// Whether the first hit that it takes ends the search.
    const ENDS_AT_FIRST: bool = false;
}

impl RayCollector for Option<Hit> {}

impl RayCollector for bool {
    const ENDS_AT_FIRST: bool = true;
}

impl RayCollector for dyn Collector + '_ {}

/// The closest hit.
impl Collector for Option<Hit> {
    #[cfg_attr(optimized, inline(always))]
    fn limit(&self) -> f32 {
        self.as_ref().map_or(f32::INFINITY, |best| best.t)
    }

    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn take(&mut self, hit: &Hit) {
        if self.as_ref().is_none_or(|best| hit.t < best.t || hit.order(best).is_lt()) {
            *self = Some(*hit);
        }
    }

    #[cfg(not(microcontroller))]
    fn keeps_only_closest(&self) -> bool {
        true
    }

    #[cfg_attr(optimized, inline(always))]
    fn wants(&self, t: f32, primitive: u32) -> bool {
        self.as_ref().is_none_or(|best| t < best.t || t == best.t && primitive <= best.primitive)
    }
}

/// Any hit.
impl Collector for bool {
    #[cfg_attr(optimized, inline(always))]
    fn limit(&self) -> f32 {
        if *self { DONE } else { f32::INFINITY }
    }

    #[cfg_attr(optimized, inline(always))]
    fn take(&mut self, _: &Hit) {
        *self = true;
    }

    #[cfg_attr(optimized, inline(always))]
    fn take_without_details(&mut self) -> bool {
        *self = true;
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
pub(crate) struct Callback<F> {
    callback: F,
    limit: f32,
}

impl<F> Callback<F> {
    #[inline]
    pub(crate) fn new(callback: F) -> Self {
        Callback { callback, limit: f32::INFINITY }
    }
}

impl<F: FnMut(&Hit) -> R, R: Into<Flow>> Collector for Callback<F> {
    fn limit(&self) -> f32 {
        self.limit
    }

    fn take(&mut self, hit: &Hit) {
        self.limit = (self.callback)(hit).into().applied_to(self.limit);
    }
}

/// The deepest contact, with ties broken as usual.
#[derive(Default)]
pub(crate) struct Deepest(pub(crate) Option<Hit>);

impl Collector for Deepest {
    fn limit(&self) -> f32 {
        f32::INFINITY
    }

    fn take(&mut self, hit: &Hit) {
        let is_deeper = |best: &Hit| best.depth.total_cmp(&hit.depth).then(hit.order(best)).is_lt();
        if self.0.as_ref().is_none_or(is_deeper) {
            self.0 = Some(*hit);
        }
    }
}

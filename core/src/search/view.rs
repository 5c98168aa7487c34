//! Views: geometry together with the options that it is queried with.

use super::collector::Collector;
use super::options::Options;
use super::target::{Entry, Target};
use crate::tree::Counters;

/// Borrowed geometry that is ready to be queried, such as a [`MeshRef`](crate::mesh::MeshRef).
///
/// Only this crate can implement it. To give a type of your own the verbs, implement
/// [`Collider`](crate::Collider) and return one of these.
pub trait View: Resolve {}

impl<V: Resolve> View for V {}

/// Splits a view into its geometry and its options, so that no traversal depends on the view's type.
pub trait Resolve {
    /// The geometry.
    type Target: Target;
    /// The last parameter of a [`Query`](crate::Query) of it. Generic code can name this as `V::Tally`,
    /// so the name is as released.
    type Tally: MaybeCounters;

    /// Whether its options may differ from the default.
    const HAS_OPTIONS: bool = false;

    /// The geometry.
    fn target(&self) -> &Self::Target;

    /// Where its work is counted.
    fn counters_of(view: &Self) -> Self::Tally;

    /// The backend, filters and counters.
    #[cfg_attr(optimized, inline(always))]
    fn options(&self) -> Options<'_> {
        Options::new()
    }
}

/// `&Counters`, or `()` for none.
pub trait MaybeCounters: Copy {
    /// The counters, if there are any.
    fn get(&self) -> Option<&Counters>;
}

impl MaybeCounters for () {
    #[cfg_attr(optimized, inline(always))]
    fn get(&self) -> Option<&Counters> {
        None
    }
}

impl MaybeCounters for &Counters {
    #[cfg_attr(optimized, inline(always))]
    fn get(&self) -> Option<&Counters> {
        Some(self)
    }
}

/// A view as the verbs that are compiled here see it: through `dyn`, for one kind of query.
pub trait Search<Q> {
    /// Offers `collector` every hit that passes the view's filters.
    fn search(&self, query: &Q, collector: &mut dyn Collector);
}

impl<Q, V: Resolve<Target: Entry<Q>>> Search<Q> for V {
    #[cfg_attr(not(microcontroller), inline)]
    #[cfg_attr(microcontroller, inline(always))]
    fn search(&self, query: &Q, collector: &mut dyn Collector) {
        self.target().enter(query, &self.options(), collector);
    }
}

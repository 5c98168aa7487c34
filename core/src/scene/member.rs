//! The call from the walk of a pose or a scene into one thing that it holds.

use crate::geometry::Affine;
use crate::search::{Collector, Entry, Hit, Options, Predicate, View};

/// Searches a member's view. Filters that the view has of its own narrow the query's.
#[cfg_attr(optimized, inline(always))]
pub(super) fn search_view<Q, V: View<Target: Entry<Q>>>(
    view: &V,
    query: &Q,
    options: &Options,
    collector: &mut dyn Collector,
) {
    if !V::HAS_OPTIONS {
        return view.target().enter(query, options, collector);
    }
    let own = view.options();
    let both = own.predicate.map(|own| BothPredicates {
        own,
        outer: options.predicate,
        affine: options.affine,
    });
    let narrowed = Options {
        mask: options.mask & own.mask,
        cull_back_faces: options.cull_back_faces | own.cull_back_faces,
        predicate: both.as_ref().map_or(options.predicate, |both| Some(both)),
        ..*options
    };
    view.target().enter(query, &narrowed, collector);
}

/// A view's own predicate, which must see each hit in the view's frame, and the one from its group.
struct BothPredicates<'a> {
    own: &'a dyn Predicate,
    outer: Option<&'a dyn Predicate>,
    affine: Option<&'a Affine>,
}

impl Predicate for BothPredicates<'_> {
    fn accepts(&self, hit: &Hit) -> bool {
        self.outer.is_none_or(|outer| outer.accepts(hit))
            && self.own.accepts(&self.affine.map_or(*hit, |affine| hit.to_local(affine)))
    }
}

//! The call from the walk of a pose or a scene into one thing that it holds.

use crate::geometry::Affine;
use crate::search::{Collector, Entry, Hit, Options, Predicate, Target, View, WideMesh};

/// Searches a member's view.
#[cfg_attr(optimized, inline(always))]
pub(super) fn search_view<Q, V: View<Target: Entry<Q>>>(
    view: &V,
    query: &Q,
    options: &Options,
    collector: &mut dyn Collector,
) {
    with_options(
        view,
        options,
        #[cfg_attr(optimized, inline(always))]
        |target, options| target.enter(query, options, collector),
    );
}

/// Gives `search` a member's geometry, and the query's options as the view's own filters narrow them.
#[cfg_attr(optimized, inline(always))]
pub(super) fn with_options<V: View>(
    view: &V,
    options: &Options,
    search: impl FnOnce(&V::Target, &Options),
) {
    if !V::HAS_OPTIONS {
        return search(view.target(), options);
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
    search(view.target(), &narrowed);
}

/// Writes a member's view to `mesh` and returns `true`, if it is a fast mesh with no filters, which a
/// group can walk directly.
#[cfg_attr(optimized, inline(always))]
pub(super) fn wide_mesh_of<'a, V: View + 'a>(view: &V, mesh: &mut WideMesh<'a>) -> bool {
    view.target().wide_mesh().filter(|_| !V::HAS_OPTIONS).map(|wide| *mesh = wide).is_some()
}

/// Implements the methods of [`Target`] for first hits, on a view whose `rays` are ready for them.
macro_rules! first_hits {
    () => {
        first_hits! {
            closest_hit(Ray, Option<Hit>),
            any_hit(Ray, bool),
            closest_hits([Ray], [Option<Hit>]),
            any_hits([Ray], [bool])
        }
    };
    ($($name:ident($rays:ty, $results:ty)),+) => {$(
        #[inline]
        fn $name(&self, rays: &$rays, options: &Options, results: &mut $results) {
            self.rays().$name(self, rays, options, results);
        }
    )+};
}
pub(super) use first_hits;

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

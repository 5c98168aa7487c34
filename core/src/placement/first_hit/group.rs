//! What the search for a first hit needs of a pose or a scene.

use crate::geometry::Ray;
use crate::placement::group::Group;
use crate::placement::to_world::MemberId;
use crate::search::{Hit, Options, WideMesh};

/// A model's meshes or a scene's instances, whatever their type.
pub(crate) trait RayEntries {
    /// Writes one of them to `mesh`, if it is a mesh of the fast layout with no filters of its own.
    fn wide_mesh<'a>(&'a self, index: u32, mesh: &mut WideMesh<'a>) -> bool;

    /// As [`Target::closest_hit`](crate::search::Target::closest_hit), for one of them.
    fn closest_hit(&self, index: u32, ray: &Ray, options: &Options, closest: &mut Option<Hit>);

    /// As [`Target::any_hit`](crate::search::Target::any_hit), for one of them.
    fn any_hit(&self, index: u32, ray: &Ray, options: &Options, any: &mut bool);
}

/// A group whose members can be asked for their first hit.
pub(in crate::placement) trait RayGroup: Group<Ray> {
    /// A member's index among the [`RayEntries`], and the materials to pass through, in ascending order.
    fn entry(&self, member: MemberId) -> (u32, &[u32]);

    /// Gives `ask` that index, and options that pass through those materials.
    #[cfg_attr(optimized, inline(always))]
    fn with_entry(&self, member: MemberId, options: &Options, ask: impl FnOnce(u32, &Options)) {
        ask(self.entry(member).0, options);
    }
}

/// A group as it is searched for first hits.
pub(in crate::placement) struct FirstHitTarget<'a, G> {
    pub group: G,
    pub entries: &'a dyn RayEntries,
}

/// Defines the entries for first hits, on a type whose `first_hit_target` gives a [`FirstHitTarget`]
/// of `$group` unless the options call for its `general` entry. Only that choice is left to the caller's
/// crate.
macro_rules! first_hit_entries {
    ($group:ty) => {
        first_hit_entries! {
            $group,
            closest_hit(Ray, Option<Hit>) or Self::general,
            any_hit(Ray, bool) or Self::general,
            closest_hits([Ray], [Option<Hit>]) or $crate::search::cast_in_turn,
            any_hits([Ray], [bool]) or $crate::search::cast_in_turn
        }
    };
    ($group:ty, $($name:ident($rays:ty, $results:ty) or $general:expr),+) => {$(
        #[inline]
        pub fn $name(&self, entries: &dyn RayEntries, rays: &$rays, options: &Options, results: &mut $results) {
            #[inline(never)]
            fn run(group: &FirstHitTarget<$group>, rays: &$rays, options: &Options, results: &mut $results) {
                $crate::search::run_plain(group, rays, options, results);
            }
            match &self.first_hit_target(entries, options) {
                Some(group) if !cfg!(microcontroller) => run(group, rays, options, results),
                _ => $general(self, rays, options, results),
            }
        }
    )+};
}
pub(in crate::placement) use first_hit_entries;

//! The one branch on the backend.

use super::options::Options;
use hitscan_kernels::Job;

/// One query of one structure. Each structure implements [`Job`] for those that it answers, and that
/// is its traversal, written once for every backend.
///
/// Only a `GENERAL` traversal counts its work or applies [`Options::affine`].
pub(crate) struct Traversal<'a, T, Q: ?Sized, C: ?Sized, const GENERAL: bool> {
    pub target: &'a T,
    pub query: &'a Q,
    pub options: &'a Options<'a>,
    pub collector: &'a mut C,
}

/// Runs the traversal that heeds every option.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn run_general<'a, T, Q: ?Sized, C: ?Sized>(
    target: &'a T,
    query: &'a Q,
    options: &'a Options,
    collector: &'a mut C,
) where
    Traversal<'a, T, Q, C, true>: Job<Output = ()>,
{
    Traversal { target, query, options, collector }.dispatch(options.isa);
}

/// Runs the traversal for [plain](Options::is_plain) options.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn run_plain<'a, T, Q: ?Sized, C: ?Sized>(
    target: &'a T,
    query: &'a Q,
    options: &'a Options,
    collector: &'a mut C,
) where
    Traversal<'a, T, Q, C, false>: Job<Output = ()>,
{
    Traversal { target, query, options, collector }.dispatch(options.isa);
}

/// Implements the methods of [`Target`](super::target::Target) for the closest and any hits of rays,
/// each as a plain traversal of its own.
macro_rules! ray_entries {
    () => {
        $crate::search::ray_entries! {
            closest_hit(Ray, Option<Hit>),
            any_hit(Ray, bool),
            closest_hits([Ray], [Option<Hit>]),
            any_hits([Ray], [bool])
        }
    };
    ($($name:ident($rays:ty, $results:ty)),+) => {$(
        fn $name(&self, rays: &$rays, options: &Options, results: &mut $results) {
            $crate::search::run_plain(self, rays, options, results);
        }
    )+};
}
pub(crate) use ray_entries;

//! What the queries for the closest hit and for any hit share.

use crate::geometry::Ray;
use crate::search::{Collector, Entry, Options, Sweep, Swept, View, cast_in_turn};
use core::fmt;

/// A batch has more queries than places for results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BatchError {
    /// How many queries there are.
    pub queries: usize,
    /// How many results fit.
    pub room: usize,
}

impl BatchError {
    /// Checks that there is a place in `results` for each of `queries`.
    ///
    /// # Errors
    /// If there is not.
    #[doc(hidden)]
    #[inline]
    pub fn check<Q, R>(queries: &[Q], results: &[R]) -> Result<(), BatchError> {
        let (queries, room) = (queries.len(), results.len());
        if queries <= room { Ok(()) } else { Err(BatchError { queries, room }) }
    }
}

impl fmt::Display for BatchError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the batch has {} queries, but room for {} results", self.queries, self.room)
    }
}

impl core::error::Error for BatchError {}

/// Casts a ray through the fast `entry`, or through the general traversal if the options need that.
#[cfg_attr(optimized, inline(always))]
pub(super) fn cast_ray<V: View, C: Collector>(
    view: &V,
    ray: &Ray,
    result: &mut C,
    entry: impl FnOnce(&V::Target, &Ray, &Options, &mut C),
) {
    let (target, options) = (view.target(), &view.options());
    match options.is_plain() {
        true => entry(target, ray, options, result),
        false => target.general(ray, options, result),
    }
}

/// Casts rays through `entry`, or one at a time if the options need the general traversal.
#[inline]
pub(super) fn cast_rays<V: View, C: Collector + Default>(
    view: &V,
    rays: &[Ray],
    results: &mut [C],
    entry: impl FnOnce(&V::Target, &[Ray], &Options, &mut [C]),
) -> Result<(), BatchError> {
    BatchError::check(rays, results)?;
    let (target, options) = (view.target(), &view.options());
    match options.is_plain() {
        true => entry(target, rays, options, results),
        false => cast_in_turn(target, rays, options, results),
    }
    Ok(())
}

#[inline]
pub(super) fn cast_sweeps<S: Swept, C: Collector + Default>(
    view: &impl View,
    sweeps: &[Sweep<S>],
    results: &mut [C],
) -> Result<(), BatchError> {
    BatchError::check(sweeps, results)?;
    S::cast_all(sweeps, view, &mut results.iter_mut().map(reset));
    Ok(())
}

fn reset<C: Collector + Default>(collector: &mut C) -> &mut dyn Collector {
    *collector = C::default();
    collector
}

//! Takes a ray, or a batch of them, through the one branch on the backend.

use super::{BatchError, Options, Search, Sink, Tally, View};
use crate::Ray;
use hitscan_kernels::{Backend, Job};

struct Cast<'a, G, R: ?Sized, T, S: ?Sized> {
    target: &'a G,
    rays: &'a R,
    options: &'a Options<'a, T>,
    sinks: &'a mut S,
}

impl<G: Search, T: Tally, S: Sink + ?Sized> Job for Cast<'_, G, Ray, T, S> {
    type Output = ();

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) {
        if self.rays.is_castable() {
            self.target.ray(backend, self.rays, self.options, self.sinks);
        }
    }
}

impl<G: Search, T: Tally, S: Sink + Default> Job for Cast<'_, G, [Ray], T, [S]> {
    type Output = ();

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) {
        self.target.rays(backend, self.rays, self.options, self.sinks);
    }
}

#[inline(always)]
pub(crate) fn cast<S: Sink + ?Sized>(view: &impl View, ray: &Ray, sink: &mut S) {
    Cast { target: view.target(), rays: ray, options: &view.options(), sinks: sink }
        .dispatch(view.backend());
}

#[inline(always)]
pub(crate) fn cast_batch<S: Sink + Default>(
    view: &impl View,
    rays: &[Ray],
    sinks: &mut [S],
) -> Result<(), BatchError> {
    BatchError::check(rays, sinks)?;
    Cast { target: view.target(), rays, options: &view.options(), sinks }.dispatch(view.backend());
    Ok(())
}

/// From within one search, runs another on a ray that need not be castable, without inlining it.
#[inline(always)]
pub(crate) fn cast_on<B: Backend, T: Tally, S: Sink + ?Sized>(
    backend: B,
    target: &impl Search,
    ray: &Ray,
    options: &Options<'_, T>,
    sink: &mut S,
) {
    backend.call(Cast { target, rays: ray, options, sinks: sink });
}

/// As [`cast_on`], for a batch.
#[inline(always)]
pub(crate) fn cast_batch_on<B: Backend, T: Tally, S: Sink + Default>(
    backend: B,
    target: &impl Search,
    rays: &[Ray],
    options: &Options<'_, T>,
    sinks: &mut [S],
) {
    backend.call(Cast { target, rays, options, sinks });
}

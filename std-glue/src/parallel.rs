//! Builds and batches spread over rayon's threads.

use hitscan_core::{BatchError, Collider, Hit, Ray, Sweep, Swept, Workers};
use rayon::prelude::*;

/// The current rayon pool, for the `workers` of a [mesh](crate::mesh::Builder::workers) or a
/// [broad phase](crate::broad::Options::workers).
#[derive(Clone, Copy, Debug, Default)]
pub struct Threads;

impl Workers for Threads {
    fn count(&self) -> usize {
        rayon::current_num_threads()
    }

    fn join(&self, left: &mut (dyn FnMut() + Send), right: &mut (dyn FnMut() + Send)) {
        rayon::join(left, right);
    }
}

/// Fewer triangles are built sooner than a thread wakes.
pub(crate) const MIN_TRIANGLES: usize = 1 << 13;

/// Enough queries that filling and draining a batch costs little, and few enough to share work out.
const CHUNK: usize = 2048;

/// The batch verbs of a [`Collider`], on the current rayon pool. The results do not depend on the
/// number of threads.
pub trait ParallelCollider: Collider + Sync {
    /// [`Collider::cast_rays`] on all threads.
    ///
    /// # Errors
    /// If `hits` is shorter than `rays`. Nothing is cast.
    fn par_cast_rays(&self, rays: &[Ray], hits: &mut [Option<Hit>]) -> Result<(), BatchError> {
        in_chunks(rays, hits, |rays, hits| self.cast_rays(rays, hits))
    }

    /// [`Collider::blocks_rays`] on all threads.
    ///
    /// # Errors
    /// If `blocked` is shorter than `rays`. Nothing is cast.
    fn par_blocks_rays(&self, rays: &[Ray], blocked: &mut [bool]) -> Result<(), BatchError> {
        in_chunks(rays, blocked, |rays, blocked| self.blocks_rays(rays, blocked))
    }

    /// [`Collider::cast_sweeps`] on all threads.
    ///
    /// # Errors
    /// If `hits` is shorter than `sweeps`. Nothing is cast.
    fn par_cast_sweeps<S: Swept>(
        &self,
        sweeps: &[Sweep<S>],
        hits: &mut [Option<Hit>],
    ) -> Result<(), BatchError> {
        in_chunks(sweeps, hits, |sweeps, hits| self.cast_sweeps(sweeps, hits))
    }

    /// [`Collider::blocks_sweeps`] on all threads.
    ///
    /// # Errors
    /// If `blocked` is shorter than `sweeps`. Nothing is cast.
    fn par_blocks_sweeps<S: Swept>(
        &self,
        sweeps: &[Sweep<S>],
        blocked: &mut [bool],
    ) -> Result<(), BatchError> {
        in_chunks(sweeps, blocked, |sweeps, blocked| self.blocks_sweeps(sweeps, blocked))
    }

    /// [`Collider::closest_points`] on all threads.
    ///
    /// # Errors
    /// If `hits` is shorter than `points`. Nothing is searched.
    fn par_closest_points(
        &self,
        points: &[[f32; 3]],
        within: f32,
        hits: &mut [Option<Hit>],
    ) -> Result<(), BatchError> {
        in_chunks(points, hits, |points, hits| self.closest_points(points, within, hits))
    }
}

impl<C: Collider + Sync + ?Sized> ParallelCollider for C {}

fn in_chunks<Q: Sync, R: Send>(
    queries: &[Q],
    results: &mut [R],
    batch: impl Fn(&[Q], &mut [R]) -> Result<(), BatchError> + Sync,
) -> Result<(), BatchError> {
    BatchError::check(queries, results)?;
    let chunks = queries.par_chunks(CHUNK).zip(results.par_chunks_mut(CHUNK));
    chunks.try_for_each(|(queries, results)| batch(queries, results))
}

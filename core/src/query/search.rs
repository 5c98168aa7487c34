//! The few searches from which every verb is made.

use super::proximity::sense_in_turn;
use super::{Batch, Hit, Sink, Tally};
use crate::scene::{Cover, Kind, Selection, Warp};
use crate::sensor::Sensor;
use crate::{Aabb, Isa, Ray};
use hitscan_kernels::{Backend, Node};

/// The filters and counters of one query.
#[derive(Clone, Copy)]
#[expect(missing_debug_implementations, reason = "it cannot be named outside the crate")]
pub struct Options<'a, T> {
    /// A primitive counts only if its mask shares a bit with this.
    pub(crate) mask: u32,
    pub(crate) cull_back_faces: bool,
    /// It must see the hit as the caller will, so a search that still has to move a hit into the
    /// world keeps the predicate from the searches that it calls.
    pub(crate) predicate: Option<&'a dyn Predicate>,
    /// A scene's selection, on its way to the models in it.
    pub(crate) selection: Option<&'a Selection<'a>>,
    /// Within an instance, the error that a leaving ray's origin may have on each axis. Under uneven
    /// scale some are far below the ray's own figure, which is the greatest.
    pub(crate) origin_errors: Option<&'a [f32; 3]>,
    pub(crate) tally: T,
}

impl<T> Options<'_, T> {
    /// Gives `sink` the hit that `describe` makes, if the predicate accepts it. The caller has
    /// checked the limit, the mask and the side.
    #[inline(always)]
    pub(crate) fn offer<S: Sink + ?Sized>(&self, sink: &mut S, describe: impl FnOnce() -> Hit) {
        // With the cases apart, an unfiltered hit is written straight into the sink, not copied there.
        match self.predicate {
            None if sink.take_unseen() => {}
            None => sink.take(&describe()),
            Some(predicate) => {
                let hit = describe();
                if predicate.accepts(&hit) {
                    sink.take(&hit);
                }
            }
        }
    }
}

/// A caller's test of hits.
pub trait Predicate {
    /// Whether the hit counts.
    fn accepts(&self, hit: &Hit) -> bool;
}

/// Geometry that can be searched. Every method that takes a backend is `#[inline(always)]`.
pub trait Search {
    /// A box around everything that can be hit.
    fn extent(&self) -> Aabb;

    /// What a scene must know to place it. Something without end has an infinite box here.
    #[inline]
    fn cover(&self) -> Cover {
        Cover::new(self.extent(), Kind::Rigid)
    }

    /// Its tree, root first, if it has an 8-wide one from which a scene can take a closer box.
    #[inline]
    fn wide_nodes(&self) -> &[Node<8>] {
        &[]
    }

    /// A hit of this geometry, in the frame of the part or instance that it is on.
    #[inline]
    fn local_hit(&self, hit: &Hit) -> Option<Hit> {
        Some(*hit)
    }

    /// The material at a hit of this geometry.
    #[inline]
    fn material_at(&self, _hit: &Hit) -> Option<u32> {
        None
    }

    /// The source polygon at a hit of this geometry.
    #[inline]
    fn polygon_at(&self, _hit: &Hit) -> Option<u32> {
        None
    }

    /// The texture coordinates at a hit of this geometry.
    #[inline]
    fn uv_at(&self, _hit: &Hit) -> Option<[f32; 2]> {
        None
    }

    /// Offers `sink` every hit in the ray's interval and the sink's limit. The ray is castable.
    fn ray<B: Backend, T: Tally, S: Sink + ?Sized>(
        &self,
        backend: B,
        ray: &Ray,
        options: &Options<'_, T>,
        sink: &mut S,
    );

    /// Offers `sink` every hit of a sweep, overlap or distance query within its limit and the sink's.
    fn sense<B: Backend, T: Tally, S: Sensor>(
        &self,
        backend: B,
        sensor: &S,
        options: &Options<'_, T>,
        sink: &mut dyn Sink,
    );

    /// [`sense`](Self::sense) as a part or instance. With a `warp`, the sensor and the hits are in the
    /// frame that it leads to; only geometry whose [`cover`](Self::cover) is not rigid is given one.
    #[inline(always)]
    fn sense_placed<B: Backend, T: Tally, S: Sensor>(
        &self,
        backend: B,
        sensor: &S,
        warp: Option<&Warp>,
        options: &Options<'_, T>,
        sink: &mut dyn Sink,
    ) {
        debug_assert!(warp.is_none());
        self.sense(backend, sensor, options, sink);
    }

    /// [`sense`](Self::sense) for each sensor of a batch.
    #[inline(always)]
    fn sense_batch<B: Backend, T: Tally, S: Sensor>(
        &self,
        backend: B,
        batch: Batch<'_, '_, S>,
        options: &Options<'_, T>,
    ) where
        Self: Sized,
    {
        sense_in_turn(backend, self, batch, options);
    }

    /// Resets each sink and searches with its ray, which need not be castable.
    #[inline(always)]
    fn rays<B: Backend, T: Tally, S: Sink + Default>(
        &self,
        backend: B,
        rays: &[Ray],
        options: &Options<'_, T>,
        sinks: &mut [S],
    ) {
        for (ray, sink) in rays.iter().zip(sinks) {
            *sink = S::default();
            if ray.is_castable() {
                self.ray(backend, ray, options, sink);
            }
        }
    }
}

/// Parts a view into its geometry and its settings. That happens before dispatch, so that a search
/// is compiled once however many kinds of predicate a program has.
pub trait Resolve {
    /// The geometry.
    type Target: Search;
    /// Where work is reported.
    type Tally: Tally;

    /// The geometry.
    fn target(&self) -> &Self::Target;
    /// The backend to run on.
    fn backend(&self) -> Isa;
    /// The filters and counters.
    fn options(&self) -> Options<'_, Self::Tally>;
}

impl<S: Search> Resolve for S {
    type Target = S;
    type Tally = ();

    #[inline(always)]
    fn target(&self) -> &S {
        self
    }

    #[inline(always)]
    fn backend(&self) -> Isa {
        Isa::detect()
    }

    #[inline(always)]
    fn options(&self) -> Options<'_, ()> {
        Options {
            mask: u32::MAX,
            cull_back_faces: false,
            predicate: None,
            selection: None,
            origin_errors: None,
            tally: (),
        }
    }
}

/// Borrowed geometry that is ready to be queried, such as a [`MeshRef`](crate::mesh::MeshRef).
///
/// Only this crate can implement it. To give a type of your own the verbs, implement
/// [`Collider`](crate::Collider) and return one of these.
pub trait View: Resolve {}

impl<V: Resolve> View for V {}

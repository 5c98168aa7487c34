//! The verbs.

use super::crossings::Sorted;
use super::rays::{cast, cast_batch};
use super::sink::Each;
use super::{Crossings, Flow, Hit, Query, Resolve, Search, Sink, View};
use crate::{Aabb, Ray};
use core::fmt;

/// Anything that can be queried. All of them answer to the same verbs with the same [`Hit`].
///
/// Queries allocate nothing, may run on many threads at once, and may be nested. Both sides of a
/// face are hit. Among hits at the same `t`, the lowest instance wins, then part, then primitive.
pub trait Collider {
    /// The borrowed form that queries run on.
    type View<'a>: View
    where
        Self: 'a;

    /// Borrows the geometry.
    fn view(&self) -> Self::View<'_>;

    /// Starts a query with a mask, a predicate, culling, counters or a forced backend.
    #[inline]
    #[expect(clippy::type_complexity)]
    fn query(&self) -> Query<Self::View<'_>, fn(&Hit) -> bool, <Self::View<'_> as Resolve>::Tally> {
        Query::new(self.view())
    }

    /// A box around everything that can be hit.
    #[inline]
    fn bounds(&self) -> Aabb {
        self.view().target().extent()
    }

    /// The material at one of this collider's hits, if it has materials.
    #[inline]
    fn material(&self, hit: &Hit) -> Option<u32> {
        self.view().target().material_at(hit)
    }

    /// The polygon from which the triangle of a hit was cut, if the mesh knows.
    #[inline]
    fn polygon(&self, hit: &Hit) -> Option<u32> {
        self.view().target().polygon_at(hit)
    }

    /// The texture coordinates at a hit, if the mesh has them.
    #[inline]
    fn uv(&self, hit: &Hit) -> Option<[f32; 2]> {
        self.view().target().uv_at(hit)
    }

    /// One of this collider's hits, with its point and normals in the frame of the part or instance
    /// that it is on: where to put a decal that moves with it. `None` if that is no longer there.
    #[inline]
    fn in_part_frame(&self, hit: &Hit) -> Option<Hit> {
        self.view().target().local_hit(hit)
    }

    /// The closest hit of a ray.
    #[inline]
    fn cast_ray(&self, ray: Ray) -> Option<Hit> {
        let mut closest = None;
        cast(&self.view(), &ray, &mut closest);
        closest
    }

    /// Whether a ray hits anything. It stops at the first hit that it finds.
    #[inline]
    fn blocks(&self, ray: Ray) -> bool {
        let mut any = false;
        cast(&self.view(), &ray, &mut any);
        any
    }

    /// Calls back for every primitive that a ray touches, in no promised order. The callback returns
    /// `()`, or a [`Flow`] to shorten or end the search.
    #[inline]
    fn for_each_hit<R: Into<Flow>>(&self, ray: Ray, callback: impl FnMut(&Hit) -> R) {
        cast(&self.view(), &ray, &mut Each::new(callback) as &mut dyn Sink);
    }

    /// Writes the nearest crossings of a ray that fit in `hits`, in order.
    ///
    /// A ray through an edge or a vertex crosses once, however many triangles meet there. Faces that
    /// coincide are crossed one by one. The first crossing is the closest hit.
    #[inline]
    fn crossings(&self, ray: Ray, hits: &mut [Hit]) -> Crossings {
        let mut sorted = Sorted::new(hits);
        cast(&self.view(), &ray, &mut sorted as &mut dyn Sink);
        sorted.written
    }

    /// [`cast_ray`](Collider::cast_ray) for each ray. With SIMD, many are kept in flight, which is
    /// faster than a loop and takes about 25 KB of stack.
    ///
    /// # Errors
    /// If `hits` is shorter than `rays`. Nothing is cast.
    #[inline]
    fn cast_rays(&self, rays: &[Ray], hits: &mut [Option<Hit>]) -> Result<(), BatchError> {
        cast_batch(&self.view(), rays, hits)
    }

    /// [`blocks`](Collider::blocks) for each ray, batched as in [`cast_rays`](Collider::cast_rays).
    ///
    /// # Errors
    /// If `blocked` is shorter than `rays`. Nothing is cast.
    #[inline]
    fn blocks_rays(&self, rays: &[Ray], blocked: &mut [bool]) -> Result<(), BatchError> {
        cast_batch(&self.view(), rays, blocked)
    }
}

macro_rules! through_pointer {
    ($($pointer:ty),+) => {$(
        impl<C: Collider + ?Sized> Collider for $pointer {
            type View<'a>
                = C::View<'a>
            where
                Self: 'a;

            #[inline]
            fn view(&self) -> C::View<'_> {
                C::view(self)
            }
        }
    )+};
}
through_pointer!(&C);
#[cfg(feature = "std")]
through_pointer!(std::boxed::Box<C>, std::rc::Rc<C>, std::sync::Arc<C>);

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

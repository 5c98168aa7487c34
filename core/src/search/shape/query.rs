//! What the traversals ask of a query that has a size.
//!
//! A traversal walks its tree with [`BoxTest::enter`], thins out triangles with
//! [`ShapeQuery::candidates`], and gives those that remain [`ShapeQuery::test`]. The first two never
//! discard what the third would accept, so they decide the speed and nothing else.

use crate::contact::{Contact, Convex, Polygon, Round, Vector};
use crate::geometry::{Aabb, Frame, Ray};
use crate::search::time::Redirection;
use crate::tree::BoxTest;
use hitscan_kernels::{Backend, Block, Candidates, Entered, Vec3};

/// The largest radius, size or coordinate of a query. Any larger, and the box tests could overflow.
pub(in crate::search) const LARGEST: f64 = (1u64 << 62) as f64;

/// Whether every component is a number, and small enough for a query.
#[cfg_attr(for_speed, inline(always))]
pub(super) fn in_range(vector: Vector) -> bool {
    // Magnitudes are in the order of their bits, with NaN last, and those need no `f64` in software.
    let fits = |value: f64| match cfg!(microcontroller) {
        true => value.abs().to_bits() <= LARGEST.to_bits(),
        false => value.abs() <= LARGEST,
    };
    fits(vector.x) & fits(vector.y) & fits(vector.z)
}

/// A sweep, overlap or distance query. Methods that take a backend are inlined into its entry.
pub trait ShapeQuery: BoxTest + Copy {
    /// Whether `t` is a path's parameter. If not it is a length, which [`moved`](Self::moved) scales.
    const SWEEPS: bool;

    /// Whether [`offered`](Self::offered) may do anything.
    const IS_OBSERVED: bool = false;

    /// Whether it has [`estimates`](Self::estimates).
    const ESTIMATES: bool = false;

    /// The least `t` that a hit can have.
    fn start(&self) -> f32;

    /// The greatest `t` that counts, which is finite.
    fn limit(&self) -> f32;

    /// Which of the first `count` triangles of a block it may touch within `distance`, and how far
    /// away each is.
    fn candidates<B: Backend>(
        &self,
        backend: B,
        block: &Block,
        count: usize,
        distance: f32,
    ) -> Entered<8>;

    /// The [`candidates`](Self::candidates) with their estimates, and the greatest distance of one that
    /// it may touch at the very start.
    #[cfg_attr(optimized, inline(always))]
    fn estimates<B: Backend>(
        &self,
        backend: B,
        block: &Block,
        count: usize,
        distance: f32,
    ) -> (Candidates, f32) {
        let found = self.candidates(backend, block, count, distance);
        (Candidates { found, estimates: [f32::INFINITY; _] }, f32::INFINITY)
    }

    /// A `t` before which the exact test finds nothing, from a plane with this unit normal.
    #[cfg_attr(optimized, inline(always))]
    fn earliest(&self, _triangle: &Polygon<[Vector; 3]>, _normal: Vector) -> f32 {
        self.start()
    }

    /// The exact test: `t` and the contact, if there is one no later than `limit`, which is itself
    /// no later than [`limit`](Self::limit).
    fn test(&self, primitive: &impl Convex, limit: f32) -> Option<(f32, Contact)>;

    /// [`test`](Self::test) in the caller's own `contact`, which saves stack. That may be changed even
    /// if there is none.
    #[cfg_attr(optimized, inline(always))]
    fn test_into(&self, primitive: &impl Convex, limit: f32, contact: &mut Contact) -> Option<f32> {
        let t;
        (t, *contact) = self.test(primitive, limit)?;
        Some(t)
    }

    /// Called with each primitive just after its hit has been offered to the collector.
    #[cfg_attr(optimized, inline(always))]
    fn offered(&self, _primitive: &impl Convex) {}

    /// A box about the origin, as half its size, and the path along which it holds all that can be
    /// hit within `limit`. It is not padded. A query at rest has a path with no direction.
    fn envelope(&self, limit: f32) -> (Vec3<f32>, Ray);

    /// The sphere or capsule where it starts, if that is its shape.
    #[inline]
    fn round(&self) -> Option<Round<true>> {
        None
    }

    /// The same query within a frame that multiplies all its lengths by `scale`, unless that puts it
    /// out of range.
    fn moved(&self, frame: &Frame, scale: f64) -> Option<Self>;

    /// Whether it is a sweep that skips what it grazes.
    #[inline]
    fn is_leaving(&self) -> bool {
        false
    }

    /// The same sweep on another path, if it is a sweep and that is in range.
    #[inline]
    fn redirected(&self, _to: &Redirection) -> Option<Self> {
        None
    }

    /// A padded box around all that can be hit within `limit`. It may be infinite.
    #[inline]
    fn bounds(&self, limit: f32) -> Aabb {
        let (reach, path) = self.envelope(limit);
        let ends = Aabb::around([path.at(path.t_min), path.at(path.t_max), path.origin]);
        let reach = reach
            + Vec3::splat(hitscan_kernels::padding(
                Vec3::from(path.origin).largest_magnitude() + reach.largest_magnitude(),
            ));
        let (low, high) = (Vec3::from(ends.min) - reach, Vec3::from(ends.max) + reach);
        let slack = |corner: Vec3<f32>| corner.abs() * hitscan_kernels::PADDING;
        Aabb::new((low - slack(low)).to_array(), (high + slack(high)).to_array())
    }
}

/// The path of a query that stays at `center`.
#[inline]
pub(super) fn at_rest(center: Vector) -> Ray {
    Ray::new(center.narrow().to_array(), [0.0; 3]).up_to(0.0)
}

/// A limit on distance in a frame that multiplies lengths by `scale`. It is rounded up, since the caller
/// holds each hit to the limit again in its own frame.
#[inline]
pub(super) fn scaled_limit(within: f32, scale: f64) -> f32 {
    let within = (f64::from(within) * scale) as f32;
    if within > 0.0 { within.next_up().next_up() } else { within }
}

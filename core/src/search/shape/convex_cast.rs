//! A box or a hull on a straight path.

use super::cast::SphereCast;
use super::polytope::{kernel_of, moved_in};
use super::query::ShapeQuery;
use super::travel::{Cast, ROUNDING, Travel};
use crate::contact::{Contact, Convex, Polytope, Round, Vector, ZERO};
use crate::geometry::{Frame, Ray};
use crate::search::hit::Hit;
use crate::search::time::Redirection;
use crate::tree::BoxTest;
use hitscan_kernels::{Backend, Block, ConvexKernel, Entered, Node, Real, Vec3};

/// A sweep. Its `t` is that of its path.
#[derive(Clone, Copy, Debug)]
pub struct ConvexCast<'a> {
    kernel: ConvexKernel<'a, true>,
    /// Where it starts.
    shape: Polytope<'a>,
    direction: Vector,
    travel: Travel,
}

impl<'a> ConvexCast<'a> {
    /// The `shape` where it is at `t` = 0, and its motion in each whole `t` from `t_min` to `t_max`.
    /// `None` if it can hit nothing.
    #[inline]
    pub(crate) fn new(
        shape: &Polytope<'a>,
        motion: Vector,
        [t_min, t_max]: [f32; 2],
    ) -> Option<Self> {
        let (travel, direction) = Travel::new(motion, [t_min, t_max])?;
        let kernel = kernel_of(shape, motion, t_min)?;
        Some(ConvexCast {
            kernel,
            shape: shape.shifted(motion * f64::from(t_min)),
            direction,
            travel,
        })
    }

    fn motion(&self) -> Vector {
        self.direction * self.travel.speed
    }

    /// The contact that blocks, if a primitive which is touched at `first` ever gets deeper than
    /// `allowed`. Whatever the centre crosses blocks too, or a thin shape could pass through it.
    #[inline(never)]
    fn blocking(&self, primitive: &impl Convex, allowed: f64, first: Contact) -> Option<Contact> {
        let Travel { t_min, t_max, .. } = self.travel;
        let depth = allowed + (self.shape.extent() + primitive.magnitude()) * ROUNDING;
        let touching = self.shape.shifted(self.direction * first.distance);
        let rest = self.travel.length_to(t_max) - first.distance;
        if let Some(deeper) =
            primitive.polytope_touch_at_depth(&touching, self.direction, depth, rest)
        {
            // Only a hollow primitive can be left and then met again.
            let was_left = first.distance == 0.0 && self.leaves(first.normal);
            return Some(if was_left && deeper.distance > 0.0 { deeper } else { first });
        }
        let center = self.shape.center() - self.motion() * f64::from(t_min);
        let center = Round { center, half_axis: ZERO, radius: 0.0 };
        let mut center = SphereCast::new(center, self.motion(), [t_min, t_max])?;
        center.allow(|_| 0.0);
        center.test(primitive, t_max).map(|_| first)
    }
}

impl BoxTest for ConvexCast<'_> {
    #[cfg_attr(optimized, inline(always))]
    fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        distance: f32,
    ) -> Entered<W> {
        self.kernel.enter(backend, node, distance)
    }

    #[cfg_attr(optimized, inline(always))]
    fn distance(&self, t: f32) -> f32 {
        self.kernel.distance(t)
    }
}

impl ShapeQuery for ConvexCast<'_> {
    const SWEEPS: bool = true;

    #[cfg_attr(optimized, inline(always))]
    fn start(&self) -> f32 {
        self.travel.t_min
    }

    #[cfg_attr(optimized, inline(always))]
    fn limit(&self) -> f32 {
        self.travel.t_max
    }

    #[cfg_attr(optimized, inline(always))]
    fn candidates<B: Backend>(
        &self,
        backend: B,
        block: &Block,
        count: usize,
        distance: f32,
    ) -> Entered<8> {
        self.kernel.candidates(backend, block, count, distance)
    }

    #[inline]
    fn test(&self, primitive: &impl Convex, limit: f32) -> Option<(f32, Contact)> {
        let length = self.travel.length_to(limit);
        let mut contact = primitive.polytope_touch(&self.shape, self.direction, length)?;
        if let Some(allowed) = self.travel.allowed_depth {
            contact = self.blocking(primitive, allowed, contact)?;
        }
        self.travel.t_after(contact.distance, limit).map(|t| (t, contact))
    }

    #[inline]
    fn envelope(&self, limit: f32) -> (Vec3<f32>, Ray) {
        let Travel { t_min, t_max, .. } = self.travel;
        let origin = self.shape.bounds.center - self.motion() * f64::from(t_min);
        let path = Ray::new(origin.narrow().to_array(), self.motion().narrow().to_array());
        (self.kernel.reach(), path.starting_at(t_min).up_to(limit.smaller(t_max)))
    }

    fn moved(&self, frame: &Frame, scale: f64) -> Option<Self> {
        let Travel { t_min, t_max, .. } = self.travel;
        let motion = frame.vector_in(self.motion());
        let shape = moved_in(&self.shape, frame, scale).shifted(motion * -f64::from(t_min));
        let mut moved = Self::new(&shape, motion, [t_min, t_max])?;
        moved.travel.allowed_depth = self.travel.allowed_in(self.shape.origin, scale);
        Some(moved)
    }

    #[inline]
    fn is_leaving(&self) -> bool {
        self.travel.allowed_depth.is_some()
    }

    fn redirected(&self, to: &Redirection) -> Option<Self> {
        let mut shape =
            self.shape.shifted(to.offset - self.motion() * f64::from(self.travel.t_min));
        shape.radius += to.growth;
        let mut cast = Self::new(&shape, self.motion() + to.velocity, to.span)?;
        cast.travel.allowed_depth = self.travel.allowed_after(to);
        Some(cast)
    }
}

impl Cast for ConvexCast<'_> {
    /// Near an inner edge, the shortest way out of each triangle is oblique, and less than the shape's
    /// depth in the surface. So the depth along the face normal counts too, unless it is far greater, as
    /// it is beside a kerb.
    fn depth_left(&self, start: &Hit) -> f32 {
        let [point, normal, face] =
            [start.point, start.normal, start.face_normal].map(|it| Vec3::from(it).widen());
        let face = if face.dot(self.shape.center() - point) < 0.0 { -face } else { face };
        let sunk = ((point - self.shape.support(-face)).dot(face) + self.shape.radius) as f32;
        let depth = if self.leaves(normal) { start.depth } else { 0.0 };
        if sunk <= 4.0 * start.depth && self.leaves(face) { depth.larger(sunk) } else { depth }
    }

    #[inline]
    fn travel(&self) -> (&Travel, Vector) {
        (&self.travel, self.direction)
    }

    #[inline]
    fn travel_mut(&mut self) -> &mut Travel {
        &mut self.travel
    }
}

//! A sphere or capsule on a straight path.

use super::query::{LARGEST, ShapeQuery, in_range};
use super::travel::{Cast, ROUNDING, SLIDING, Travel};
use crate::contact::{Contact, Convex, Path, Polygon, Round, Vector};
use crate::geometry::{Frame, Ray};
use crate::search::time::Redirection;
use crate::tree::BoxTest;
use hitscan_kernels::{Backend, Block, Candidates, Entered, Node, Real, SweepKernel, Vec3};

/// A sweep. Its `t` is that of its path.
#[derive(Clone, Copy, Debug)]
pub struct ShapeCast<const CAPSULE: bool> {
    kernel: SweepKernel<CAPSULE>,
    path: Path<CAPSULE>,
    radius: f64,
    travel: Travel,
}

pub type SphereCast = ShapeCast<false>;
pub type CapsuleCast = ShapeCast<true>;

impl<const CAPSULE: bool> ShapeCast<CAPSULE> {
    /// The `shape` where it is at `t` = 0, and its motion in each whole `t` from `t_min` to `t_max`.
    /// `None` if it can hit nothing.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn new(
        shape: Round<CAPSULE>,
        motion: Vector,
        [t_min, t_max]: [f32; 2],
    ) -> Option<Self> {
        let Round { center, half_axis, radius } = shape;
        let start = if t_min == 0.0 { center } else { center.advanced(motion, t_min.into()) };
        let is_valid = in_range(center)
            & in_range(start)
            & (!CAPSULE || in_range(half_axis))
            & (0.0..=LARGEST).contains(&radius);
        let (travel, direction) = Travel::new(motion, [t_min, t_max]).filter(|_| is_valid)?;
        let path = Path::new(start, direction, half_axis);
        let origin = center.narrow();
        // The kernel starts from the nearest `f32`, so its shape must be larger by the difference.
        let drift = (center - origin.widen()).largest_magnitude();
        let axes = [path.axes[0].narrow(), path.axes[1].narrow(), path.axes[2].narrow()];
        let kernel = SweepKernel::new(
            (origin, motion.narrow(), t_min),
            axes,
            if CAPSULE { half_axis.narrow() } else { Vec3::splat(0.0) },
            (radius + 2.0 * drift) as f32,
        );
        Some(ShapeCast { kernel, path, radius, travel })
    }

    /// The shape where it starts.
    #[inline]
    pub(crate) fn shape(&self) -> Round<CAPSULE> {
        self.path.at_start(self.radius)
    }

    /// The reduced radius that a primitive touches exactly when it is deeper than `allowed`. Callers
    /// clamp it at zero, so whatever the centre line crosses blocks and the shape cannot tunnel.
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn core(&self, primitive: &impl Convex, allowed: f64) -> f64 {
        let shape = self.shape();
        let magnitude = shape.center.largest_magnitude() + shape.size() + primitive.magnitude();
        self.radius - allowed - magnitude * ROUNDING
    }

    #[inline]
    fn is_left(&self, contact: &Contact) -> bool {
        contact.distance == 0.0 && self.leaves(contact.normal)
    }

    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn is_grazed(&self, contact: &Contact) -> bool {
        self.is_left(contact) || contact.face_normal.dot(self.path.direction()).abs() <= SLIDING
    }

    /// Whether the shape, with the radius `core`, meets again a primitive that it has left.
    #[cfg_attr(optimized, inline(always))]
    fn returns(&self, primitive: &impl Convex, core: f64, contact: &mut Contact) -> bool {
        let again = primitive.touch_again(&self.path, core).filter(|again| again.distance > 0.0);
        again.map(|again| *contact = again).is_some()
    }

    /// Whether a primitive ever gets deeper than `allowed`. If so its first `contact`, which was found
    /// within the length `limit`, becomes the one that blocks.
    #[cfg_attr(not(microcontroller), inline(never))]
    #[cfg_attr(microcontroller, inline(always))]
    fn blocks(
        &self,
        primitive: &impl Convex,
        allowed: f64,
        limit: f64,
        contact: &mut Contact,
    ) -> bool {
        let (was_left, core) = (self.is_left(contact), self.core(primitive, allowed));
        primitive.touch(&self.path, core.larger(0.0), self.travel.length_to(self.travel.t_max), contact)
            && (!(core <= 0.0 && self.is_grazed(contact)) || self.returns(primitive, core, contact))
            // Only a hollow primitive can be left and then met again. Otherwise the first contact is
            // found anew, which is rare, and spares every sweep the stack to keep it.
            && (was_left || primitive.touch(&self.path, self.radius, limit, contact))
    }
}

impl<const CAPSULE: bool> BoxTest for ShapeCast<CAPSULE> {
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

impl<const CAPSULE: bool> ShapeQuery for ShapeCast<CAPSULE> {
    const SWEEPS: bool = true;
    const ESTIMATES: bool = true;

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
        self.kernel.candidates(backend, block, count, distance).found
    }

    #[cfg_attr(optimized, inline(always))]
    fn estimates<B: Backend>(
        &self,
        backend: B,
        block: &Block,
        count: usize,
        distance: f32,
    ) -> (Candidates, f32) {
        (self.kernel.candidates(backend, block, count, distance), self.kernel.start())
    }

    #[cfg_attr(optimized, inline(always))]
    fn earliest(&self, triangle: &Polygon<[Vector; 3]>, normal: Vector) -> f32 {
        let length = triangle.least_travel(&self.path, self.radius, normal);
        self.travel.t_after(length, f32::MAX).unwrap_or(f32::INFINITY)
    }

    #[inline]
    fn test(&self, primitive: &impl Convex, limit: f32) -> Option<(f32, Contact)> {
        let mut contact = Contact::BLANK;
        self.test_into(primitive, limit, &mut contact).map(|t| (t, contact))
    }

    #[cfg_attr(optimized, inline(always))]
    fn test_into(&self, primitive: &impl Convex, limit: f32, contact: &mut Contact) -> Option<f32> {
        let length = self.travel.length_to(limit);
        let is_met = primitive.touch(&self.path, self.radius, length, contact)
            && self
                .travel
                .allowed_depth
                .is_none_or(|allowed| self.blocks(primitive, allowed, length, contact));
        if is_met { self.travel.t_after(contact.distance, limit) } else { None }
    }

    #[inline]
    fn envelope(&self, limit: f32) -> (Vec3<f32>, Ray) {
        let motion = self.path.direction() * self.travel.speed;
        let origin = self.path.start - motion * f64::from(self.travel.t_min);
        let path = Ray::new(origin.narrow().to_array(), motion.narrow().to_array());
        let reach = (self.path.half_axis.abs() + Vec3::splat(self.radius)).narrow();
        (reach, path.starting_at(self.travel.t_min).up_to(limit.smaller(self.travel.t_max)))
    }

    #[inline]
    fn round(&self) -> Option<Round<true>> {
        let Round { center, half_axis, radius } = self.shape();
        Some(Round { center, half_axis, radius })
    }

    #[inline]
    fn moved(&self, frame: &Frame, scale: f64) -> Option<Self> {
        let motion = frame.vector_in(self.path.direction()) * self.travel.speed;
        let center = frame.point_in(self.path.start) - motion * f64::from(self.travel.t_min);
        let shape = Round {
            center,
            half_axis: frame.vector_in(self.path.half_axis),
            radius: self.radius * scale,
        };
        let mut moved = Self::new(shape, motion, [self.travel.t_min, self.travel.t_max])?;
        moved.travel.allowed_depth = self.travel.allowed_in(self.path.start, scale);
        Some(moved)
    }

    #[inline]
    fn is_leaving(&self) -> bool {
        self.travel.allowed_depth.is_some()
    }

    fn redirected(&self, to: &Redirection) -> Option<Self> {
        let motion = self.path.direction() * self.travel.speed;
        let center = self.path.start - motion * f64::from(self.travel.t_min) + to.offset;
        let shape = Round { center, radius: self.radius + to.growth, ..self.shape() };
        let mut cast = Self::new(shape, motion + to.velocity, to.span)?;
        cast.travel.allowed_depth = self.travel.allowed_after(to);
        Some(cast)
    }
}

impl<const CAPSULE: bool> Cast for ShapeCast<CAPSULE> {
    #[cfg_attr(optimized, inline(always))]
    fn travel(&self) -> (&Travel, Vector) {
        (&self.travel, self.path.direction())
    }

    #[cfg_attr(optimized, inline(always))]
    fn travel_mut(&mut self) -> &mut Travel {
        &mut self.travel
    }
}

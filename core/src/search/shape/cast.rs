//! A sphere or capsule on a straight path.

use super::query::{LARGEST, ShapeQuery, in_range};
use crate::contact::{Contact, Convex, Path, Round, Vector};
use crate::geometry::{Frame, Ray};
use crate::tree::BoxTest;
use hitscan_kernels::{Backend, Block, Entered, Node, Real, SweepKernel, Vec3};

/// A motion slides along a surface if the sine of the angle between them is no more than this.
pub(crate) const SLIDING: f64 = 1.0 / (1 << 20) as f64;

/// How far rounding to `f32` may move a query or a surface, as a fraction of its largest coordinate.
const ROUNDING: f64 = 1.0 / (1 << 22) as f64;

/// A sweep. Its `t` is that of its path.
#[derive(Clone, Copy, Debug)]
pub struct ShapeCast<const CAPSULE: bool> {
    kernel: SweepKernel<CAPSULE>,
    path: Path<CAPSULE>,
    radius: f64,
    /// The length of one whole `t`.
    speed: f64,
    t_min: f32,
    t_max: f32,
    /// For a path that is leaving a surface, the depth that a contact must exceed to count.
    allowed_depth: Option<f64>,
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
        let start = if t_min == 0.0 { center } else { center + motion * f64::from(t_min) };
        let speed = motion.length();
        let sound = in_range(center)
            & in_range(start)
            & (!CAPSULE || in_range(half_axis))
            & (0.0..=LARGEST).contains(&radius);
        if !(sound & (speed <= 2.0 * f64::from(f32::MAX)) & (t_min <= t_max)) {
            return None;
        }
        let direction = if speed > 0.0 { motion * (1.0 / speed) } else { Vec3::new(0.0, 0.0, 1.0) };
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
        let t_max = if speed > 0.0 { t_max.smaller(f32::MAX) } else { t_min };
        Some(ShapeCast { kernel, path, radius, speed, t_min, t_max, allowed_depth: None })
    }

    /// The shape where it starts.
    #[inline]
    pub(crate) fn shape(&self) -> Round<CAPSULE> {
        self.path.at_start(self.radius)
    }

    /// Whether the motion leaves or slides along a surface with this normal.
    #[inline]
    pub(crate) fn leaves(&self, normal: Vector) -> bool {
        self.speed == 0.0 || normal.dot(self.path.direction()) >= -SLIDING
    }

    /// Skips contacts that never get deeper than `depth` returns. `depth` is given this cast cut to
    /// zero length, whose hits are the initial overlaps.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn allow(&mut self, depth: impl FnOnce(&Self) -> f64) {
        let t_max = core::mem::replace(&mut self.t_max, self.t_min);
        (self.allowed_depth, self.t_max) = (Some(depth(self)), t_max);
    }

    /// A length beyond that of any `t` which rounds to this one.
    #[inline]
    fn length_to(&self, t: f32) -> f64 {
        (f64::from(t) * (1.0 + ROUNDING) + f64::from(f32::MIN_POSITIVE) - f64::from(self.t_min))
            * self.speed
    }

    /// A primitive gets deeper than `allowed` just if it touches the shape with this radius. The centre
    /// line is the thinnest there is, and whatever that crosses blocks, or it could be passed through.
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
        primitive.touch(&self.path, core.larger(0.0), self.length_to(self.t_max), contact)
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

    #[cfg_attr(optimized, inline(always))]
    fn start(&self) -> f32 {
        self.t_min
    }

    #[cfg_attr(optimized, inline(always))]
    fn limit(&self) -> f32 {
        self.t_max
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
        let mut contact = Contact::BLANK;
        self.test_into(primitive, limit, &mut contact).map(|t| (t, contact))
    }

    #[cfg_attr(optimized, inline(always))]
    fn test_into(&self, primitive: &impl Convex, limit: f32, contact: &mut Contact) -> Option<f32> {
        let length = self.length_to(limit);
        let is_met = primitive.touch(&self.path, self.radius, length, contact)
            && self
                .allowed_depth
                .is_none_or(|allowed| self.blocks(primitive, allowed, length, contact));
        if !is_met {
            return None;
        }
        let t = match contact.distance {
            0.0 => self.t_min,
            distance => (f64::from(self.t_min) + distance / self.speed) as f32,
        };
        (t <= limit).then_some(t)
    }

    #[inline]
    fn envelope(&self, limit: f32) -> (Vec3<f32>, Ray) {
        let motion = self.path.direction() * self.speed;
        let origin = self.path.start - motion * f64::from(self.t_min);
        let path = Ray::new(origin.narrow().to_array(), motion.narrow().to_array());
        let reach = (self.path.half_axis.abs() + Vec3::splat(self.radius)).narrow();
        (reach, path.starting_at(self.t_min).up_to(limit.smaller(self.t_max)))
    }

    #[inline]
    fn round(&self) -> Option<Round<true>> {
        let Round { center, half_axis, radius } = self.shape();
        Some(Round { center, half_axis, radius })
    }

    #[inline]
    fn moved(&self, frame: &Frame, scale: f64) -> Option<Self> {
        let motion = frame.vector_in(self.path.direction()) * self.speed;
        let center = frame.point_in(self.path.start) - motion * f64::from(self.t_min);
        let shape = Round {
            center,
            half_axis: frame.vector_in(self.path.half_axis),
            radius: self.radius * scale,
        };
        let allowed_depth = self.allowed_depth.map(|depth| {
            // The rounding that the query suffered in the old frame goes with it.
            (depth + self.path.start.largest_magnitude() * ROUNDING) * scale
        });
        Some(ShapeCast { allowed_depth, ..Self::new(shape, motion, [self.t_min, self.t_max])? })
    }
}

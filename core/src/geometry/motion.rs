//! Motion from one placement to another within a step, and bounds on it.

use super::aabb::Aabb;
use super::affine::Affine;
use super::frame::Frame;
use super::matrix::Matrix;
use super::transform::{Transform, TransformError};
use hitscan_kernels::{Real, Vec3};

type Vector = Vec3<f64>;

/// A placement that changes through one step, as `t` goes from 0 to 1.
///
/// The frame's origin moves in a straight line. The frame turns about its origin at a steady rate about
/// a fixed axis, and any change of scale or shear is linear. Any numbers make a `Motion`; they are
/// checked where it is used.
///
/// ```
/// # use hitscan_core::{Motion, Transform};
/// let turned = Transform::from_axis_angle([0.0, 0.0, 1.0], 2.0).translated([4.0, 0.0, 0.0]);
/// let motion = Motion::between(Transform::IDENTITY, turned);
/// let [x, y, _] = motion.at(0.5).point([1.0, 0.0, 0.0]);
/// assert!((x - 2.0 - 1f32.cos()).abs() < 1e-6 && (y - 1f32.sin()).abs() < 1e-6);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    start: Transform,
    end: Transform,
    /// A unit vector in the outer frame, or zero if the angle is.
    axis: Vector,
    angle: f64,
    /// The change in the start's axes through the step, before rotation: its change of scale and shear.
    growth: [[f32; 3]; 3],
}

/// Upper bounds on the distance, speed and acceleration of a set of points, all through a step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MotionBounds {
    /// Their distance from the origin.
    pub reach: f64,
    pub speed: f64,
    pub acceleration: f64,
}

impl MotionBounds {
    /// Of points that stay where they are.
    pub fn at_rest(reach: f64) -> MotionBounds {
        MotionBounds { reach, speed: 0.0, acceleration: 0.0 }
    }

    /// Of the points of a box that stays where it is.
    pub fn of_box(bounds: Aabb) -> MotionBounds {
        let corner = Vec3::from(bounds.min).abs().larger(Vec3::from(bounds.max).abs());
        MotionBounds::at_rest(if bounds.is_empty() { 0.0 } else { corner.widen().length() })
    }
}

impl Motion {
    /// The greatest angle of one step, which is about forty turns.
    const MAX_ANGLE: f64 = 256.0;

    /// One whose shape changes by no more than this fraction is rigid but for rounding.
    pub(crate) const RIGID: f64 = 1.0 / (1 << 19) as f64;

    /// Stays at one placement.
    #[inline]
    pub const fn still(at: Transform) -> Motion {
        Motion { start: at, end: at, axis: Vec3::splat(0.0), angle: 0.0, growth: [[0.0; 3]; 3] }
    }

    /// From one placement to another, turning the shorter way round.
    pub fn between(start: Transform, end: Transform) -> Motion {
        if start.columns()[..3] == end.columns()[..3] {
            return Motion { end, ..Motion::still(start) };
        }
        let (from, to) = (orthonormal(&start), orthonormal(&end));
        let [x, y, z] = Frame::IDENTITY.linear().0.map(|axis| to.times(from.transpose_times(axis)));
        // Each row is the quaternion times one of its own components. The largest is the best rounded.
        let rows = [
            [1.0 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y],
            [x.y + y.x, 1.0 - x.x + y.y - z.z, y.z + z.y, z.x - x.z],
            [z.x + x.z, y.z + z.y, 1.0 - x.x - y.y + z.z, x.y - y.x],
            [y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z],
        ];
        let best = (1..4).fold(0, |best, i| if rows[i][i] > rows[best][best] { i } else { best });
        let [x, y, z, w] = rows[best];
        let sine = Vec3::new(x, y, z) * if w < 0.0 { -1.0 } else { 1.0 };
        Motion::turning(start, sine, 2.0 * libm::atan2(sine.length(), w.abs())).ending_at(end)
    }

    /// From a placement, at a velocity and an angular velocity for each whole step, both in the outer
    /// frame. The second lies along the axis, and its length is the angle in radians, up to 256.
    pub fn from_velocity(
        start: Transform,
        velocity: impl Into<[f32; 3]>,
        angular_velocity: impl Into<[f32; 3]>,
    ) -> Motion {
        let turn = Vec3::from(angular_velocity.into()).widen();
        let motion = Motion::turning(start, turn, turn.length());
        let [x, y, z] = motion.turned(Matrix::of(&start), 1.0).0.map(Vec3::to_result);
        let end = Transform::from_columns([x, y, z, start.translation()]);
        motion.ending_at(end.translated(velocity))
    }

    fn turning(start: Transform, axis: Vector, angle: f64) -> Motion {
        Motion { axis: axis.normalized().unwrap_or_default(), angle, ..Motion::still(start) }
    }

    fn ending_at(self, end: Transform) -> Motion {
        let (from, to) = (Matrix::of(&self.start), self.turned(Matrix::of(&end), -1.0));
        Motion {
            end,
            growth: [0, 1, 2].map(|axis| (to.0[axis] - from.0[axis]).to_result()),
            ..self
        }
    }

    /// The placement at `t` = 0.
    #[inline]
    pub const fn start(&self) -> Transform {
        self.start
    }

    /// The placement at `t` = 1.
    #[inline]
    pub const fn end(&self) -> Transform {
        self.end
    }

    /// The placement at `t`.
    pub fn at(&self, t: f32) -> Transform {
        if t == 0.0 || t == 1.0 {
            return if t == 0.0 { self.start } else { self.end };
        }
        let Affine { linear: Matrix([x, y, z]), translation, .. } = self.state(t.into()).0;
        Transform::from_columns([x, y, z, translation].map(Vec3::to_result))
    }

    /// Whether it neither turns nor changes its scale.
    #[inline]
    pub fn is_translation(&self) -> bool {
        self.angle == 0.0 && self.growth == [[0.0; 3]; 3]
    }

    /// The velocity at `t` of a point of the inner frame, in the outer frame and for each whole step.
    pub fn velocity_at(&self, t: f32, point: impl Into<[f32; 3]>) -> [f32; 3] {
        self.state(t.into()).1.point(Vec3::from(point.into()).widen()).to_result()
    }

    /// A speed that no point of a box in the inner frame ever exceeds.
    pub fn max_speed(&self, bounds: Aabb) -> f32 {
        (self.bounds_to_outer(MotionBounds::of_box(bounds)).speed as f32).next_up()
    }

    /// A box in the outer frame that holds one of the inner frame all through the step.
    pub fn bounds(&self, bounds: Aabb) -> Aabb {
        if bounds.is_empty() {
            return bounds;
        } else if bounds.largest_magnitude() >= f32::MAX {
            return Aabb::new([f32::NEG_INFINITY; 3], [f32::INFINITY; 3]);
        }
        let (inner, ends) = (MotionBounds::of_box(bounds), [self.start, self.end]);
        let [first, last] = ends.map(|end| Affine::of(&end).bounds(bounds));
        // Two bounds, intersected. A point is within an eighth of its acceleration of the straight line
        // between its ends, and within its own radius of the moving origin.
        let chords =
            first.union(last).grown((self.bounds_to_outer(inner).acceleration / 8.0) as f32);
        let spheres = Aabb::around(ends.map(|end| end.translation()))
            .grown((self.stretch() * inner.reach) as f32);
        let min = Vec3::from(chords.min).larger(spheres.min.into());
        let max = Vec3::from(chords.max).smaller(spheres.max.into());
        Aabb::new(min.to_array(), max.to_array()).padded()
    }

    /// Its two ends, if it can place something all through the step.
    pub(crate) fn check(&self) -> Result<[Frame; 2], TransformError> {
        let start = Frame::new(self.start)?;
        let end = if self.end == self.start { start } else { Frame::new(self.end)? };
        if start.mirrors() != end.mirrors() {
            Err(TransformError::NotInvertible)
        } else if self.angle > Self::MAX_ANGLE {
            Err(TransformError::OutOfRange)
        } else {
            Ok([start, end])
        }
    }

    /// Its angular velocity if it is [rigid](Self::RIGID), or else zero.
    pub(crate) fn rigid_spin(&self) -> [f32; 3] {
        let is_rigid = self.growth().stretch() <= Self::RIGID * Matrix::of(&self.end).stretch();
        if is_rigid { (self.axis * self.angle).to_result() } else { [0.0; 3] }
    }

    /// How far its origin moves.
    #[inline]
    pub(crate) fn travel(&self) -> Vector {
        Vec3::from(self.end.translation()).widen() - Vec3::from(self.start.translation()).widen()
    }

    /// The placement at `t`, and its derivative, which takes a point to its velocity.
    pub(crate) fn state(&self, t: f64) -> (Affine, Affine) {
        let (start, travel, growth) = (Affine::of(&self.start), self.travel(), self.growth());
        let grown = Matrix([0, 1, 2].map(|axis| start.linear.0[axis] + growth.0[axis] * t));
        let spin = self.axis * self.angle;
        let rate = Matrix([0, 1, 2].map(|axis| spin.cross(grown.0[axis]) + growth.0[axis]));
        let turn = self.turn(t);
        let [linear, rate] = [grown, rate].map(|matrix| Matrix(matrix.0.map(&turn)));
        (
            Affine { linear, translation: start.translation + travel * t, ..start },
            Affine { linear: rate, translation: travel, ..start },
        )
    }

    /// The bounds in the outer frame for points that have these bounds in the inner one.
    pub(crate) fn bounds_to_outer(&self, inner: MotionBounds) -> MotionBounds {
        let (stretch, growth, angle) = (self.stretch(), self.growth().stretch(), self.angle);
        let reach = stretch * inner.reach;
        let speed = growth * inner.reach + stretch * inner.speed;
        let acceleration = 2.0 * growth * inner.speed + stretch * inner.acceleration;
        let offset = |end: &Transform| Vec3::from(end.translation()).widen().length();
        MotionBounds {
            reach: reach + offset(&self.start).larger(offset(&self.end)),
            speed: self.travel().length() + angle * reach + speed,
            acceleration: angle * (angle * reach + 2.0 * speed) + acceleration,
        }
    }

    /// The greatest speed, relative to the origin, that rotation and scaling give a point within
    /// `reach` of the origin in the inner frame.
    pub(crate) fn rotation_speed(&self, reach: f64) -> f64 {
        (self.angle * self.stretch() + self.growth().stretch()) * reach
    }

    /// The farthest that rotation and scaling put such a point from where it ends, for a `reach` of 1.
    pub(crate) fn rotation_travel(&self) -> f64 {
        self.angle.smaller(2.0) * Matrix::of(&self.end).stretch() + self.growth().stretch()
    }

    /// An upper bound on the factor by which it scales a length, at any `t`.
    pub(crate) fn stretch(&self) -> f64 {
        Matrix::of(&self.start).stretch().larger(Matrix::of(&self.end).stretch())
    }

    fn growth(&self) -> Matrix {
        Matrix(self.growth.map(|column| Vec3::from(column).widen()))
    }

    fn turned(&self, matrix: Matrix, t: f64) -> Matrix {
        Matrix(matrix.0.map(self.turn(t)))
    }

    /// Its rotation at `t`.
    fn turn(&self, t: f64) -> impl Fn(Vector) -> Vector {
        rotation(self.axis, self.angle * t)
    }
}

/// The rotation about a unit vector, by Rodrigues' formula.
#[inline]
pub(crate) fn rotation(axis: Vector, angle: f64) -> impl Fn(Vector) -> Vector {
    let (sine, cosine) = libm::sincos(angle);
    move |vector| {
        let across = axis.cross(vector);
        vector + across * sine + axis.cross(across) * (1.0 - cosine)
    }
}

impl From<Transform> for Motion {
    #[inline]
    fn from(at: Transform) -> Motion {
        Motion::still(at)
    }
}

/// The rotation of a transform, by Gram-Schmidt. The other factor is triangular, so interpolating two
/// of them with the same handedness never gives a singular matrix.
fn orthonormal(transform: &Transform) -> Matrix {
    let Matrix([x, y, _]) = Matrix::of(transform);
    let [x, z] = [x, x.cross(y)].map(|axis| axis.normalized().unwrap_or_default());
    Matrix([x, z.cross(x), z])
}

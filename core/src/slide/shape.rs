//! A character's shape about its centre, in the precision of the exact tests.

use super::character::Form;
use crate::contact::{Cuboid, Vector, ZERO};
use crate::geometry::OrientedBox;
use crate::search::SLIDING;
use hitscan_kernels::{Real, Vec3};

#[derive(Clone, Copy)]
pub(super) enum Shape {
    Round { half_axis: Vector, radius: f64 },
    Box(Cuboid),
}

impl From<Form> for Shape {
    fn from(form: Form) -> Shape {
        match form {
            Form::Capsule { half_axis, radius } => {
                Shape::Round { half_axis: Vec3::from(half_axis).widen(), radius: radius.into() }
            }
            Form::Box { half_size, rotation } => {
                Shape::Box(OrientedBox::new([0.0; 3], half_size).with_rotation(rotation).into())
            }
        }
    }
}

impl Shape {
    pub(super) fn sphere(radius: f64) -> Shape {
        Shape::Round { half_axis: ZERO, radius }
    }

    /// Larger by `margin` on every side, or smaller if that is negative. A box stays sharp.
    pub(super) fn grown(&self, margin: f64) -> Shape {
        match *self {
            Shape::Round { half_axis, radius } => {
                Shape::Round { half_axis, radius: (radius + margin).larger(0.0) }
            }
            Shape::Box(cuboid) => {
                let half_size = (cuboid.half_size + Vec3::splat(margin)).larger(ZERO);
                Shape::Box(Cuboid { half_size, ..cuboid })
            }
        }
    }

    /// How far it reaches along a unit vector.
    pub(super) fn reach(&self, direction: Vector) -> f64 {
        match self {
            Shape::Round { half_axis, radius } => half_axis.dot(direction).abs() + radius,
            Shape::Box(cuboid) => cuboid.reach(direction),
        }
    }

    /// The support point along a unit vector. If a whole face or edge of a box ties, it is the middle
    /// of that.
    pub(super) fn support(&self, direction: Vector) -> Vector {
        let towards = |axis: Vector| if axis.dot(direction) < 0.0 { -axis } else { axis };
        match *self {
            Shape::Round { half_axis, radius } => towards(half_axis) + direction * radius,
            Shape::Box(Cuboid { axes, half_size, .. }) => {
                let sides = axes.into_iter().zip(half_size.to_array());
                let leaning = sides.filter(|(axis, _)| axis.dot(direction).abs() > SLIDING);
                leaning.fold(ZERO, |sum, (axis, half)| sum + towards(axis) * half)
            }
        }
    }

    /// The smallest shape whose sweep along a unit vector finds the same first hit, and its offset. For
    /// a capsule whose axis points that way, to within `tolerance`, that is the sphere at one end.
    pub(super) fn leading_part(&self, direction: Vector, tolerance: f64) -> (Shape, Vector) {
        match *self {
            Shape::Round { half_axis, radius }
                if half_axis.cross(direction).largest_magnitude() <= tolerance =>
            {
                (Shape::sphere(radius), direction * half_axis.dot(direction).abs())
            }
            whole => (whole, ZERO),
        }
    }

    /// The radius of the largest sphere in it.
    pub(super) fn radius(&self) -> f64 {
        match *self {
            Shape::Round { radius, .. } => radius,
            Shape::Box(Cuboid { half_size: Vec3 { x, y, z }, .. }) => x.smaller(y).smaller(z),
        }
    }

    /// Its bounding radius, to within a factor of √3.
    pub(super) fn size(&self) -> f64 {
        match self {
            Shape::Round { half_axis, radius } => half_axis.largest_magnitude() + radius,
            Shape::Box(cuboid) => cuboid.half_size.largest_magnitude(),
        }
    }
}

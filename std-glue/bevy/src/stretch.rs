//! Convex shapes under uneven scale or shear. A scene places those only by rotation and even scale, so the
//! rest of the transform goes into the shape.

use bevy_math::{Mat3, Vec3, ops};
use hitscan::solid::{Form, Solid};
use hitscan::{ConvexHull, OrientedBox, Plane, Primitive, Shape};
use std::error::Error;
use std::f32::consts::TAU;

/// Scales that differ by less are even. A rotation that is added to in each frame drifts from unit length,
/// which must not turn a sphere into a hull.
const EVEN: f32 = 1e-3;
/// Stretches that differ by less, against each axis's length, differ by rounding alone.
const ROUNDING: f32 = 1e-5;
/// The corners round the equator of a stretched ball.
const SEGMENTS: i32 = 24;

/// Splits a transform's axes into those that the scene is given and a stretch to apply before them.
pub(crate) fn split(shape: &Shape, axes: Mat3) -> (Mat3, Option<Mat3>) {
    let can_stretch = match shape {
        Shape::Hull(hull) => hull.radius() == 0.0,
        Shape::Primitive(primitive) => matches!(
            primitive.solid().form,
            Form::Sphere(_) | Form::Capsule(_) | Form::Box(_) | Form::Plane(_)
        ),
        _ => false,
    };
    if !can_stretch {
        return (axes, None);
    }
    // Gram–Schmidt, so that turning an entity leaves its stretch as it was.
    let x = axes.x_axis.normalize();
    let y = axes.y_axis.reject_from_normalized(x).normalize();
    let rotation = Mat3::from_cols(x, y, x.cross(y) * axes.determinant().signum());
    let stretch = rotation.transpose() * axes;
    let scale = stretch.x_axis.x;
    if !stretch.is_finite() || stretch.z_axis.z == 0.0 {
        // The scene says what is wrong with it.
        (axes, None)
    } else if stretch.abs_diff_eq(Mat3::IDENTITY * scale, scale * EVEN) {
        (rotation * scale, None)
    } else {
        (rotation, Some(stretch))
    }
}

pub(crate) fn is_same(a: Option<Mat3>, b: Option<Mat3>) -> bool {
    let (Some(a), Some(b)) = (a, b) else { return a == b };
    (0..3).all(|axis| a.col(axis).abs_diff_eq(b.col(axis), a.col(axis).length() * ROUNDING))
}

/// The stretched shape. It is exact, except that a ball or a capsule becomes a hull just inside it.
pub(crate) fn apply(shape: &Shape, stretch: Mat3) -> Result<Shape, Box<dyn Error>> {
    let hull = |points: &mut dyn Iterator<Item = Vec3>| {
        let points: Vec<Vec3> = points.map(|point| stretch * point).collect();
        Ok(ConvexHull::build(&points)?.into())
    };
    let solid = |solid: Solid<'static>| Ok(Primitive::new(solid)?.into());
    let form = match shape {
        Shape::Hull(own) => return hull(&mut own.corners().iter().map(|&corner| corner.into())),
        Shape::Primitive(primitive) => primitive.solid().form,
        _ => return Ok(shape.clone()),
    };
    match form {
        Form::Sphere(sphere) => hull(&mut ball(sphere.center, sphere.radius)),
        Form::Capsule(it) => hull(&mut ball(it.a, it.radius).chain(ball(it.b, it.radius))),
        Form::Plane(plane) => {
            let normal = stretch.inverse().transpose() * Vec3::from(plane.normal);
            solid(Plane::new(stretch * Vec3::from(plane.point), normal.normalize()).into())
        }
        Form::Box(it) => {
            let scale = Vec3::new(stretch.x_axis.x, stretch.y_axis.y, stretch.z_axis.z);
            let (center, half_size) = (Vec3::from(it.center), Vec3::from(it.half_size));
            let axes = Mat3::from_cols_array_2d(&it.axes);
            if axes == Mat3::IDENTITY && is_same(Some(stretch), Some(Mat3::from_diagonal(scale))) {
                return solid(OrientedBox::new(center * scale, half_size * scale).into());
            }
            let signs =
                |corner: u8| [1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 });
            hull(&mut (0..8).map(|corner| center + axes * (half_size * Vec3::from(signs(corner)))))
        }
        _ => Ok(shape.clone()),
    }
}

/// Points on a sphere, by latitude and longitude.
fn ball(center: [f32; 3], radius: f32) -> impl Iterator<Item = Vec3> {
    let angle = |step: i32| ops::sin_cos(step as f32 * TAU / SEGMENTS as f32);
    let rings = (1..SEGMENTS / 2).flat_map(move |ring| {
        let (width, y) = angle(ring);
        (0..SEGMENTS).map(angle).map(move |(z, x)| Vec3::new(x * width, y, z * width))
    });
    rings.chain([Vec3::Y, Vec3::NEG_Y]).map(move |point| Vec3::from(center) + point * radius)
}

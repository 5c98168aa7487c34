//! Moves a solid from its node's frame into the set's, if it keeps its kind there.

use hitscan_kernels::Vec3;

use super::{Builder, Form};
use crate::hull::{self, ConvexHull, OrientedHull};
use crate::load::placement::{Placement, widen};
use crate::scene::TransformError;
use crate::{Capsule, Line, OrientedBox, Plane, Sphere};

/// A transform no more uneven than this is a rotation that has drifted, as a game's quaternions do.
const DRIFT: f64 = 1.0 / (1 << 12) as f64;

/// The greatest cosine between two of three vectors.
fn skew([x, y, z]: [Vec3<f64>; 3]) -> f64 {
    let cosine = |a: Vec3<f64>, b: Vec3<f64>| (a.dot(b) / (a.length() * b.length())).abs();
    cosine(x, y).max(cosine(y, z)).max(cosine(z, x))
}

/// What a placed solid borrows.
#[derive(Default)]
pub(super) struct Room {
    corners: Vec<[f32; 3]>,
    hull: Option<ConvexHull>,
}

/// The `form` as `placement` leaves it.
///
/// A point goes to the same bits in whichever solid it is, so no seam opens under one transform.
pub(super) fn place<'a>(
    form: Form<'a>,
    placement: &Placement,
    Room { corners: room, hull: rebuilt }: &'a mut Room,
) -> Result<Form<'a>, TransformError> {
    if *placement == Placement::IDENTITY {
        return Ok(form);
    } else if !placement.is_finite() {
        return Err(TransformError::NotFinite);
    }
    let [x, y, z, _] = placement.0;
    let point = |point: [f32; 3]| placement.point(widen(point)).narrow().to_array();
    // A mirror reverses the corners, to keep the front in front.
    let mirrors = placement.determinant() < 0.0;
    let radius = |radius: f32| {
        let lengths = [x, y, z].map(Vec3::length);
        let scale = (lengths[0] + lengths[1] + lengths[2]) / 3.0;
        let is_even = lengths.iter().all(|length| (length - scale).abs() <= DRIFT * scale);
        let radius = (f64::from(radius) * scale) as f32;
        (is_even && skew([x, y, z]) <= DRIFT).then_some(radius).ok_or(TransformError::NotUniform)
    };
    let ball = |ball: Sphere| Ok(Sphere::new(point(ball.center), radius(ball.radius)?));

    Ok(match form {
        Form::Triangle([a, b, c]) => {
            Form::Triangle(if mirrors { [a, c, b] } else { [a, b, c] }.map(point))
        }
        Form::Polygon(corners) => {
            room.clear();
            room.extend(corners.iter().copied().map(point));
            if let ([_, rest @ ..], true) = (&mut room[..], mirrors) {
                rest.reverse();
            }
            Form::Polygon(room)
        }
        _ if placement.is_flat() => return Err(TransformError::NotInvertible),
        Form::Sphere(sphere) => Form::Sphere(ball(sphere)?),
        Form::InverseSphere(sphere) => Form::InverseSphere(ball(sphere)?),
        Form::Capsule(capsule) => {
            Form::Capsule(Capsule::new(point(capsule.a), point(capsule.b), radius(capsule.radius)?))
        }
        Form::Box(cuboid) => {
            Form::Box(OrientedBox { center: point(cuboid.center), ..turn_box(cuboid, placement)? })
        }
        Form::Hull(_) if !is_sound(form) => form,
        Form::Hull(OrientedHull { hull, origin, axes }) => {
            // It keeps its own origin, so that its corners lose no precision far from the set's.
            let [x, y, z] = axes.map(|axis| placement.vector(widen(axis)));
            let corners = hull.corners().iter().map(|&corner| widen(corner));
            room.clear();
            room.extend(corners.map(|at| (x * at.x + y * at.y + z * at.z).narrow().to_array()));
            let radius = if hull.radius() > 0.0 { radius(hull.radius())? } else { 0.0 };
            let hull = ConvexHull::build_with(hull::Builder::new().radius(radius), room);
            let hull = rebuilt.insert(hull.map_err(|_| TransformError::OutOfRange)?);
            Form::Hull(OrientedHull::new(&*hull, point(origin)))
        }
        Form::Plane(plane) => {
            let normal = placement.cofactors().vector(widen(plane.normal));
            let length = normal.length().max(f64::MIN_POSITIVE) * if mirrors { -1.0 } else { 1.0 };
            Form::Plane(Plane::new(point(plane.point), (normal / length).narrow().to_array()))
        }
        _ => return Err(TransformError::NotUniform),
    })
}

/// Whether the builder takes a solid. One that it does not is left for it to refuse.
fn is_sound(form: Form) -> bool {
    Builder::new().plan(&[form.into()], &mut [Line::ZERO; Builder::scratch_for(1)]).is_ok()
}

/// The box with its axes and size transformed. Axes that were unsound stay so, for the builder to
/// refuse.
fn turn_box(mut cuboid: OrientedBox, placement: &Placement) -> Result<OrientedBox, TransformError> {
    let axes = cuboid.axes.map(widen);
    let images = axes.map(|axis| placement.vector(axis));
    if skew(images) > DRIFT + 4.0 * skew(axes) {
        return Err(TransformError::NotUniform);
    }
    for axis in 0..3 {
        let stretch = images[axis].length() / axes[axis].length();
        cuboid.axes[axis] = (images[axis] / stretch).narrow().to_array();
        cuboid.half_size[axis] = (f64::from(cuboid.half_size[axis]) * stretch) as f32;
    }
    Ok(cuboid)
}

//! What makes a solid valid, and the box around it.

use super::error::Flaw;
use super::fan::Fan;
use super::form::{Form, MAX_CORNERS};
use crate::contact::Vector;
use crate::geometry::{Aabb, Capsule, MAX_COORDINATE, OrientedBox, Plane, Sphere, within};
use crate::hull::OrientedHull;
use hitscan_kernels::{Vec3, padding};

/// How far from true a box's axes and a polygon's shape may be, as a fraction. It lets through
/// numbers that were written with four decimals.
const TOLERANCE: f32 = 1.0 / (1 << 10) as f32;

#[cfg_attr(optimized, inline(always))]
fn require(holds: bool, flaw: Flaw) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(flaw) }
}

#[cfg_attr(optimized, inline(always))]
fn in_range(points: &[[f32; 3]]) -> Result<(), Flaw> {
    let is_valid = points.iter().fold(true, |all, &point| all & within(point, MAX_COORDINATE));
    require(is_valid, Flaw::OutOfRange)
}

/// The box around some points, grown by a radius.
#[cfg_attr(optimized, inline(always))]
fn around(points: &[[f32; 3]], radius: f32) -> Result<Aabb, Flaw> {
    in_range(points)?;
    require(radius >= 0.0 || radius.is_nan(), Flaw::NegativeSize)?;
    Ok(Aabb::around(points.iter().copied()).grown(radius))
}

impl Form<'_> {
    /// The box around it, or `None` if it is unbounded. Baked trees are validated against exactly this
    /// box, so it must never change.
    #[inline]
    pub(super) fn checked_bounds(&self) -> Result<Option<Aabb>, Flaw> {
        let bounds = match *self {
            Form::Sphere(Sphere { center, radius })
            | Form::InverseSphere(Sphere { center, radius }) => around(&[center], radius)?,
            Form::Capsule(Capsule { a, b, radius }) => around(&[a, b], radius)?,
            Form::Box(cuboid) => box_bounds(cuboid)?,
            Form::Triangle(corners) => around(&corners, 0.0)?,
            Form::Polygon(corners) => polygon_bounds(corners)?,
            Form::Plane(Plane { point, normal }) => {
                require(within(normal, f32::MAX), Flaw::OutOfRange)?;
                require(normal != [0.0; 3], Flaw::NoNormal)?;
                around(&[point], 0.0)?
            }
            Form::Hull(_) if !cfg!(feature = "hull-solids") => return Err(Flaw::HullsLeftOut),
            Form::Hull(hull) => hull_bounds(hull)?,
        };
        in_range(&bounds.corners())?;
        Ok((!matches!(self, Form::Plane(_) | Form::InverseSphere(_))).then_some(bounds))
    }
}

/// The first two of some valid axes. Queries orthonormalise them, which moves none by more than twice
/// the error that comes with them.
#[cfg_attr(optimized, inline(always))]
fn checked_axes(axes: [[f32; 3]; 3]) -> Result<(Vector, Vector, f64), Flaw> {
    let [x, y, z] = axes.map(Vec3::from);
    let squares = [x.dot(x) - 1.0, y.dot(y) - 1.0, z.dot(z) - 1.0];
    let skews = [x.dot(y), y.dot(z), z.dot(x)];
    require(within(squares, 2.0 * TOLERANCE) & within(skews, TOLERANCE), Flaw::Axes)?;
    let (x, y) = (x.widen(), y.widen());
    Ok((x, y, (x.dot(x) - 1.0).abs() + (y.dot(y) - 1.0).abs() + x.dot(y).abs()))
}

fn box_bounds(cuboid: OrientedBox) -> Result<Aabb, Flaw> {
    in_range(&[cuboid.center, cuboid.half_size])?;
    require(cuboid.half_size.iter().all(|&half| half >= 0.0), Flaw::NegativeSize)?;
    let (x, y, error) = checked_axes(cuboid.axes)?;
    let (center, half) = (Vec3::from(cuboid.center).widen(), Vec3::from(cuboid.half_size).widen());
    let reach = x.abs() * half.x + y.abs() * half.y + x.cross(y).abs() * half.z;
    let reach = reach + Vec3::splat(2.0 * error * (half.x + half.y + half.z));
    Ok(Aabb::new((center - reach).to_result(), (center + reach).to_result()))
}

fn hull_bounds(OrientedHull { hull, origin, axes }: OrientedHull) -> Result<Aabb, Flaw> {
    in_range(&[origin])?;
    let (x, y, error) = checked_axes(axes)?;
    let z = x.cross(y) * x.cross(y).dot(Vec3::from(axes[2]).widen()).signum();
    let (mut low, mut high) = (Vec3::splat(f64::INFINITY), Vec3::splat(f64::NEG_INFINITY));
    for corner in hull.corners().iter().map(|&corner| Vec3::from(corner).widen()) {
        let at = Vec3::from(origin).widen() + x * corner.x + y * corner.y + z * corner.z;
        let reach =
            Vec3::splat(6.0 * error * corner.largest_magnitude() + f64::from(hull.radius()));
        (low, high) = (low.smaller(at - reach), high.larger(at + reach));
    }
    Ok(Aabb::new(low.to_result(), high.to_result()))
}

fn polygon_bounds(corners: &[[f32; 3]]) -> Result<Aabb, Flaw> {
    require((3..=MAX_CORNERS).contains(&corners.len()), Flaw::CornerCount)?;
    let bounds = around(corners, 0.0)?;
    let front = Fan(corners).front().ok_or(Flaw::NoArea)?;
    let span = Vec3::from(bounds.size()).largest_magnitude();
    let tolerance = f64::from(span * TOLERANCE + padding(bounds.largest_magnitude()));

    let mut from = Vec3::from(corners[corners.len() - 1]).widen();
    let (level, mut is_flat, mut is_convex) = (from.dot(front), true, true);
    let points = corners.iter().map(|&corner| Vec3::from(corner).widen());
    for to in points.clone() {
        is_flat &= (to.dot(front) - level).abs() <= tolerance;
        // Weighted by the edge's length, since rounding can turn a short edge any way.
        let inward = front.cross(to - from);
        let least = from.dot(inward) - tolerance * f64::from(span);
        is_convex = points.clone().fold(is_convex, |all, point| all & (point.dot(inward) >= least));
        from = to;
    }
    require(is_flat, Flaw::NotFlat)?;
    require(is_convex, Flaw::NotConvex).map(|()| bounds)
}

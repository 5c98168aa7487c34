//! A solid of any form, in the precision of the exact tests, and a shape's test of one.

use super::fan::Fan;
use super::form::Form;
use super::record::SolidSource;
use crate::contact::{
    Contact, Convex, Cuboid, HalfSpace, InverseSphere, Path, PieceVisitor, Polygon, Polytope,
    Round, Vector, widen,
};
use crate::geometry::{Plane, Sphere};
use crate::hull::OrientedHull;
use crate::search::{Hit, ShapeQuery};

pub(super) enum ExactShape<'a> {
    Sphere(Round<false>),
    Capsule(Round<true>),
    Box(Cuboid),
    Triangle(Polygon<[Vector; 3]>),
    Polygon(Fan<'a>),
    Plane(HalfSpace),
    InverseSphere(InverseSphere),
    /// A [`Polytope`] here would make every shape three times as large.
    Hull(OrientedHull<'a>),
}

impl<'a> From<Form<'a>> for ExactShape<'a> {
    #[cfg_attr(optimized, inline(always))]
    fn from(form: Form<'a>) -> Self {
        match form {
            Form::Sphere(sphere) => ExactShape::Sphere(sphere.into()),
            Form::Capsule(capsule) => ExactShape::Capsule(capsule.into()),
            Form::Box(cuboid) => ExactShape::Box(cuboid.into()),
            Form::Triangle(corners) => ExactShape::Triangle(Polygon::triangle(corners)),
            Form::Polygon(corners) => ExactShape::Polygon(Fan(corners)),
            Form::Plane(Plane { point, normal }) => {
                let normal = widen(normal) / widen(normal).length();
                ExactShape::Plane(HalfSpace { point: widen(point), normal })
            }
            Form::InverseSphere(Sphere { center, radius }) => {
                ExactShape::InverseSphere(InverseSphere {
                    center: widen(center),
                    radius: radius.into(),
                })
            }
            Form::Hull(hull) => ExactShape::Hull(hull),
        }
    }
}

/// Evaluates `$test` with `$shape` as whichever shape `$solid` holds.
macro_rules! each {
    ($solid:expr, $shape:ident => $test:expr) => {
        match $solid {
            ExactShape::Sphere($shape) => $test,
            ExactShape::Capsule($shape) => $test,
            ExactShape::Box($shape) => $test,
            ExactShape::Triangle($shape) => $test,
            ExactShape::Polygon($shape) => $test,
            ExactShape::Plane($shape) => $test,
            ExactShape::InverseSphere($shape) => $test,
            ExactShape::Hull(_) if !cfg!(feature = "hull-solids") => {
                unreachable!("it has been refused")
            }
            ExactShape::Hull(hull) => {
                let $shape = &Polytope::from(*hull);
                $test
            }
        }
    };
}

impl Convex for ExactShape<'_> {
    fn separation<const CAPSULE: bool>(&self, shape: &Round<CAPSULE>) -> Contact {
        each!(self, solid => solid.separation(shape))
    }

    /// Hits beyond `limit` are dropped here, so that a path which leaves a surface compares only those
    /// within the move.
    fn first_touch<const CAPSULE: bool>(
        &self,
        path: &Path<CAPSULE>,
        radius: f64,
        limit: f64,
    ) -> Option<Contact> {
        each!(self, solid => solid.first_touch(path, radius, limit))
            .filter(|touch| touch.distance <= limit)
    }

    fn touch_again<const CAPSULE: bool>(
        &self,
        path: &Path<CAPSULE>,
        radius: f64,
    ) -> Option<Contact> {
        each!(self, solid => solid.touch_again(path, radius))
    }

    fn box_contact(&self, cuboid: &Cuboid) -> Option<Contact> {
        each!(self, solid => solid.box_contact(cuboid))
    }

    fn polytope_separation(&self, shape: &Polytope, within: f64) -> Option<Contact> {
        each!(self, solid => solid.polytope_separation(shape, within))
    }

    fn polytope_touch(&self, shape: &Polytope, direction: Vector, limit: f64) -> Option<Contact> {
        each!(self, solid => solid.polytope_touch(shape, direction, limit))
    }

    fn polytope_touch_at_depth(
        &self,
        shape: &Polytope,
        direction: Vector,
        depth: f64,
        limit: f64,
    ) -> Option<Contact> {
        each!(self, solid => solid.polytope_touch_at_depth(shape, direction, depth, limit))
    }

    fn pieces(&self, shape: &Polytope, margin: f64, visit: PieceVisitor) {
        each!(self, solid => solid.pieces(shape, margin, visit));
    }

    fn magnitude(&self) -> f64 {
        each!(self, solid => solid.magnitude())
    }
}

/// A shape's hit of a solid, no later than `limit`. One copy serves every backend.
#[inline(never)]
pub(super) fn shape_hit(
    shape: &impl ShapeQuery,
    entry: &impl SolidSource,
    limit: f32,
) -> Option<Hit> {
    let solid = ExactShape::from(entry.shape()?);
    let (t, contact) = shape.test(&solid, limit)?;
    let (barycentrics, front_face) = match &solid {
        ExactShape::Triangle(triangle) => (triangle.barycentrics(&contact), contact.is_in_front()),
        ExactShape::Polygon(_) => ([0.0; 3], contact.is_in_front()),
        _ => ([0.0; 3], true),
    };
    Some(entry.identify(Hit { barycentrics, front_face, ..contact.to_hit(t) }))
}

//! A solid of any form, in the precision of the exact tests, and a shape's test of one.

use super::fan::Fan;
use super::form::Form;
use super::record::Named;
use crate::contact::{
    Contact, Convex, Cuboid, HalfSpace, Hollow, Path, Pieces, Polygon, Polytope, Round, Vector,
};
use crate::geometry::{Plane, Sphere};
use crate::hull::OrientedHull;
use crate::search::{Hit, ShapeQuery};
use hitscan_kernels::Vec3;

pub(super) enum Body<'a> {
    Sphere(Round<false>),
    Capsule(Round<true>),
    Box(Cuboid),
    Triangle(Polygon<[Vector; 3]>),
    Polygon(Fan<'a>),
    Plane(HalfSpace),
    InverseSphere(Hollow),
    /// A [`Polytope`] here would make every body three times as large.
    Hull(OrientedHull<'a>),
}

impl<'a> From<Form<'a>> for Body<'a> {
    #[cfg_attr(optimized, inline(always))]
    fn from(form: Form<'a>) -> Self {
        let widen = |vector: [f32; 3]| Vec3::from(vector).widen();
        match form {
            Form::Sphere(sphere) => Body::Sphere(sphere.into()),
            Form::Capsule(capsule) => Body::Capsule(capsule.into()),
            Form::Box(cuboid) => Body::Box(cuboid.into()),
            Form::Triangle(corners) => Body::Triangle(Polygon::triangle(corners)),
            Form::Polygon(corners) => Body::Polygon(Fan(corners)),
            Form::Plane(Plane { point, normal }) => {
                let normal = widen(normal) / widen(normal).length();
                Body::Plane(HalfSpace { point: widen(point), normal })
            }
            Form::InverseSphere(Sphere { center, radius }) => {
                Body::InverseSphere(Hollow { center: widen(center), radius: radius.into() })
            }
            Form::Hull(hull) => Body::Hull(hull),
        }
    }
}

/// Evaluates `$test` with `$shape` as whichever shape `$body` holds.
macro_rules! each {
    ($body:expr, $shape:ident => $test:expr) => {
        match $body {
            Body::Sphere($shape) => $test,
            Body::Capsule($shape) => $test,
            Body::Box($shape) => $test,
            Body::Triangle($shape) => $test,
            Body::Polygon($shape) => $test,
            Body::Plane($shape) => $test,
            Body::InverseSphere($shape) => $test,
            Body::Hull(_) if !cfg!(feature = "hull-solids") => unreachable!("it has been refused"),
            Body::Hull(hull) => {
                let $shape = &Polytope::from(*hull);
                $test
            }
        }
    };
}

impl Convex for Body<'_> {
    fn separation<const CAPSULE: bool>(&self, shape: &Round<CAPSULE>) -> Contact {
        each!(self, body => body.separation(shape))
    }

    /// No touch beyond the limit is given, so a path that leaves a surface weighs only those during the move.
    fn first_touch<const CAPSULE: bool>(
        &self,
        path: &Path<CAPSULE>,
        radius: f64,
        limit: f64,
    ) -> Option<Contact> {
        each!(self, body => body.first_touch(path, radius, limit))
            .filter(|touch| touch.distance <= limit)
    }

    fn touch_again<const CAPSULE: bool>(
        &self,
        path: &Path<CAPSULE>,
        radius: f64,
    ) -> Option<Contact> {
        each!(self, body => body.touch_again(path, radius))
    }

    fn box_contact(&self, cuboid: &Cuboid) -> Option<Contact> {
        each!(self, body => body.box_contact(cuboid))
    }

    fn polytope_separation(&self, shape: &Polytope, within: f64) -> Option<Contact> {
        each!(self, body => body.polytope_separation(shape, within))
    }

    fn polytope_touch(&self, shape: &Polytope, direction: Vector, limit: f64) -> Option<Contact> {
        each!(self, body => body.polytope_touch(shape, direction, limit))
    }

    fn polytope_sinking(
        &self,
        shape: &Polytope,
        direction: Vector,
        depth: f64,
        limit: f64,
    ) -> Option<Contact> {
        each!(self, body => body.polytope_sinking(shape, direction, depth, limit))
    }

    fn pieces(&self, shape: &Polytope, margin: f64, visit: Pieces) {
        each!(self, body => body.pieces(shape, margin, visit));
    }

    fn magnitude(&self) -> f64 {
        each!(self, body => body.magnitude())
    }
}

/// A shape's hit of a solid, no later than `limit`. One copy serves every backend.
#[inline(never)]
pub(super) fn shape_hit(shape: &impl ShapeQuery, entry: &impl Named, limit: f32) -> Option<Hit> {
    let body = Body::from(entry.shape()?);
    let (t, contact) = shape.test(&body, limit)?;
    let (barycentrics, front_face) = match &body {
        Body::Triangle(triangle) => (triangle.barycentrics(&contact), contact.is_in_front()),
        Body::Polygon(_) => ([0.0; 3], contact.is_in_front()),
        _ => ([0.0; 3], true),
    };
    Some(entry.sign(Hit { barycentrics, front_face, ..contact.to_hit(t) }))
}

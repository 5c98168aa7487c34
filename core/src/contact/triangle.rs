//! A triangle as a primitive.

use super::box_triangle::BoxTriangle;
use super::convex::{Convex, PieceVisitor};
use super::gjk;
use super::point::Contact;
use super::polygon::Polygon;
use super::polytope::{Core, Polytope};
use super::shapes::{Cuboid, Path, Round};
use super::vector::{TOUCHING, Vector, ZERO};
use crate::geometry::Feature;

impl Polygon<[Vector; 3]> {
    /// Gives a contact the triangle's front, and the feature that its point is on.
    pub(super) fn with_feature(&self, contact: Contact) -> Contact {
        let slack = (self.reach_from(&contact.point) + contact.point.largest_magnitude() / 64.0)
            * (256.0 * TOUCHING);
        let mut feature = Feature::Face;
        for edge in 0..3 {
            let [from, to] = self.edge(edge);
            let (offset, along) = (contact.point - from, to - from);
            let length_squared = along.length_squared();
            if offset.largest_magnitude() <= slack {
                feature = Feature::Vertex(edge as u8);
                break;
            } else if along.cross(offset).length_squared() <= slack * slack * length_squared
                && (0.0..length_squared).contains(&offset.dot(along))
                && feature == Feature::Face
            {
                feature = Feature::Edge(edge as u8);
            }
        }
        Contact { feature, face_normal: self.front().unwrap_or(contact.normal), ..contact }
    }
}

impl Convex for Polygon<[Vector; 3]> {
    #[inline]
    fn separation<const CAPSULE: bool>(&self, shape: &Round<CAPSULE>) -> Contact {
        Polygon::separation(self, shape)
    }

    #[inline]
    fn first_touch<const CAPSULE: bool>(
        &self,
        path: &Path<CAPSULE>,
        radius: f64,
        limit: f64,
    ) -> Option<Contact> {
        Polygon::first_touch(self, path, radius, limit)
    }

    fn touch<const CAPSULE: bool>(
        &self,
        path: &Path<CAPSULE>,
        radius: f64,
        limit: f64,
        contact: &mut Contact,
    ) -> bool {
        self.sweep(path, radius, limit, contact)
    }

    #[inline]
    fn box_contact(&self, cuboid: &Cuboid) -> Option<Contact> {
        Polygon::box_contact(self, cuboid)
    }

    fn polytope_separation(&self, shape: &Polytope, within: f64) -> Option<Contact> {
        let contact = match shape.core {
            Core::Box(_) => BoxTriangle::new(&self.0, shape).separation(within),
            _ => gjk::separation(&Polytope::triangle(self.0), shape, within),
        };
        contact.map(|contact| self.with_feature(contact))
    }

    fn polytope_touch(&self, shape: &Polytope, direction: Vector, limit: f64) -> Option<Contact> {
        let touch = match shape.core {
            Core::Box(_) if shape.radius == 0.0 => {
                BoxTriangle::new(&self.0, shape).first_touch(direction, limit)
            }
            _ => gjk::first_touch(&Polytope::triangle(self.0), shape, direction, limit),
        };
        touch.map(|touch| self.with_feature(touch))
    }

    fn pieces(&self, _: &Polytope, _: f64, visit: PieceVisitor) {
        visit(&Polytope::triangle(self.0), None);
    }

    #[inline]
    fn magnitude(&self) -> f64 {
        self.reach_from(&ZERO)
    }
}

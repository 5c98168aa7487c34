//! A polytope as a primitive: the tests against a convex hull.

use super::convex::{Convex, PieceVisitor};
use super::gjk;
use super::point::Contact;
use super::polytope::Polytope;
use super::shapes::{Cuboid, Path, Round};
use super::vector::Vector;

impl Polytope<'_> {
    /// Gives a contact the face most like its normal, unless the surface is rounded.
    pub(super) fn with_feature(&self, contact: Contact) -> Contact {
        let face = if self.radius == 0.0 { self.face_towards(contact.normal) } else { None };
        Contact { face_normal: face.map_or(contact.normal, |(_, normal)| normal), ..contact }
    }

    /// Marks a contact as inside if the axis of a shape with this `radius` is.
    fn with_axis(&self, contact: Contact, radius: f64) -> Contact {
        if contact.depth > 0.0 {
            contact.with_height(radius - contact.depth, 64.0 * (self.size() + radius))
        } else {
            contact
        }
    }
}

impl Convex for Polytope<'_> {
    fn separation<const CAPSULE: bool>(&self, shape: &Round<CAPSULE>) -> Contact {
        let contact = self.polytope_separation(&(*shape).into(), f64::INFINITY);
        self.with_axis(contact.unwrap_or(Contact::BLANK), shape.radius)
    }

    fn first_touch<const CAPSULE: bool>(
        &self,
        path: &Path<CAPSULE>,
        radius: f64,
        limit: f64,
    ) -> Option<Contact> {
        let touch = self.polytope_touch(&path.at_start(radius).into(), path.direction(), limit)?;
        Some(self.with_axis(touch, radius))
    }

    fn box_contact(&self, cuboid: &Cuboid) -> Option<Contact> {
        self.polytope_separation(&(*cuboid).into(), 0.0).filter(|contact| contact.distance == 0.0)
    }

    fn polytope_separation(&self, shape: &Polytope, within: f64) -> Option<Contact> {
        gjk::separation(self, shape, within).map(|contact| self.with_feature(contact))
    }

    fn polytope_touch(&self, shape: &Polytope, direction: Vector, limit: f64) -> Option<Contact> {
        gjk::first_touch(self, shape, direction, limit).map(|contact| self.with_feature(contact))
    }

    fn pieces(&self, _: &Polytope, _: f64, visit: PieceVisitor) {
        visit(self, None);
    }

    fn magnitude(&self) -> f64 {
        self.extent()
    }
}

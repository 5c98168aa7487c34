//! All that lies behind a plane.

use super::convex::{Convex, PieceVisitor};
use super::point::Contact;
use super::polytope::Polytope;
use super::shapes::{Cuboid, Path, Round};
use super::vector::{FARTHEST, THINNEST, Vector, ZERO, perpendiculars};
use hitscan_kernels::Vec3;

/// The points whose height above `point` along the unit vector `normal` is not positive.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfSpace {
    pub(crate) point: Vector,
    pub(crate) normal: Vector,
}

impl HalfSpace {
    /// A sphere of the polytope's radius about its lowest corner.
    fn lowest(&self, shape: &Polytope) -> Round<false> {
        Round { center: shape.support(-self.normal), half_axis: ZERO, radius: shape.radius }
    }
}

impl Convex for HalfSpace {
    fn separation<const CAPSULE: bool>(&self, shape: &Round<CAPSULE>) -> Contact {
        let lowest = shape.center + shape.end_towards(-self.normal);
        let height = (lowest - self.point).dot(self.normal);
        // Only what is measured along the normal is rounded, so a level floor is exact at any range.
        let size = (shape.center - self.point).abs().dot(self.normal.abs()) + shape.size();
        let foot = lowest - self.normal * height;
        Contact::across(height - shape.radius, size, foot, self.normal).with_height(height, size)
    }

    fn first_touch<const CAPSULE: bool>(
        &self,
        path: &Path<CAPSULE>,
        radius: f64,
        _: f64,
    ) -> Option<Contact> {
        let start = self.separation(&path.at_start(radius));
        if start.distance == 0.0 {
            return Some(start);
        }
        let closing = -path.direction().dot(self.normal);
        let distance = start.distance / closing;
        let drift = path.direction() + self.normal * closing;
        (closing > 0.0 && distance <= FARTHEST)
            .then(|| Contact::after(distance, start.point + drift * distance, self.normal))
    }

    fn box_contact(&self, cuboid: &Cuboid) -> Option<Contact> {
        // A box axis that is parallel to the plane adds nothing, so a flat contact is at the middle.
        let down = |(axis, half): (Vector, f64)| match axis.dot(self.normal) {
            0.0 => ZERO,
            rise => axis * -half.copysign(rise),
        };
        let sides = cuboid.axes.into_iter().zip(cuboid.half_size.to_array());
        let lowest = sides.map(down).fold(ZERO, |sum, side| sum + side);
        let diagonal = Round::<true> { center: cuboid.center, half_axis: lowest, radius: 0.0 };
        let contact = self.separation(&diagonal);
        (contact.distance == 0.0).then_some(contact.on_surface())
    }

    fn polytope_separation(&self, shape: &Polytope, _: f64) -> Option<Contact> {
        Some(self.separation(&self.lowest(shape)).on_surface())
    }

    fn polytope_touch(&self, shape: &Polytope, direction: Vector, limit: f64) -> Option<Contact> {
        let path = Path::<false>::new(self.lowest(shape).center, direction, ZERO);
        self.first_touch(&path, shape.radius, limit).map(Contact::on_surface)
    }

    /// A box under the shape, and much wider than it, approximates the half-space.
    fn pieces(&self, shape: &Polytope, _: f64, visit: PieceVisitor) {
        let height = (shape.bounds.center - self.point).dot(self.normal);
        let half = 4.0 * shape.size() + height.abs() + self.magnitude() * THINNEST;
        let ([x, y], center) =
            (perpendiculars(self.normal), shape.bounds.center - self.normal * (height + half));
        let block = Cuboid { center, axes: [x, y, self.normal], half_size: Vec3::splat(half) };
        visit(&block.into(), Some(self.normal));
    }

    fn magnitude(&self) -> f64 {
        self.point.abs().dot(self.normal.abs())
    }
}

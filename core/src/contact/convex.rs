//! The tests that each kind of primitive implements.

use super::point::Contact;
use super::polytope::Polytope;
use super::shapes::{Cuboid, Path, Round};
use super::vector::{FARTHEST, THINNEST, Vector};

/// Receives the [`pieces`](Convex::pieces) of a primitive.
pub type PieceVisitor<'a> = &'a dyn Fn(&Polytope, Option<Vector>);

/// A primitive that convex shapes can be tested against.
pub trait Convex {
    /// Where `shape` is nearest to it, or deepest in it.
    fn separation<const CAPSULE: bool>(&self, shape: &Round<CAPSULE>) -> Contact;

    /// Where the path's shape, with this `radius`, first touches it. A start in contact gives the
    /// [`separation`](Self::separation). A touch beyond the length `limit` may be left out.
    fn first_touch<const CAPSULE: bool>(
        &self,
        path: &Path<CAPSULE>,
        radius: f64,
        limit: f64,
    ) -> Option<Contact>;

    /// Where a shape that starts in contact, and leaves, touches it again. Only an inverse sphere can
    /// be touched twice. A negative radius asks where the centre gets that deep.
    #[inline]
    fn touch_again<const CAPSULE: bool>(&self, _: &Path<CAPSULE>, _radius: f64) -> Option<Contact> {
        None
    }

    /// [`first_touch`](Self::first_touch) in the caller's own `contact`, which saves stack. That may
    /// be changed even if there is no touch.
    #[inline]
    fn touch<const CAPSULE: bool>(
        &self,
        path: &Path<CAPSULE>,
        radius: f64,
        limit: f64,
        contact: &mut Contact,
    ) -> bool {
        self.first_touch(path, radius, limit).map(|first| *contact = first).is_some()
    }

    /// The contact with a box, if they touch.
    fn box_contact(&self, cuboid: &Cuboid) -> Option<Contact>;

    /// [`separation`](Self::separation) from a polytope. A gap beyond `within` may be left out.
    fn polytope_separation(&self, shape: &Polytope, within: f64) -> Option<Contact>;

    /// [`first_touch`](Self::first_touch) of a polytope that moves along the unit vector `direction`.
    fn polytope_touch(&self, shape: &Polytope, direction: Vector, limit: f64) -> Option<Contact>;

    /// Where such a polytope first gets `depth` deep, if it does within the length `limit`.
    ///
    /// The depth is a concave function of the distance travelled, so Newton's method never overshoots.
    fn polytope_touch_at_depth(
        &self,
        shape: &Polytope,
        direction: Vector,
        depth: f64,
        limit: f64,
    ) -> Option<Contact> {
        const STEPS: usize = 32;
        let (mut travelled, mut contact) = (0.0, Contact::BLANK);
        for _ in 0..STEPS {
            contact =
                self.polytope_separation(&shape.shifted(direction * travelled), f64::INFINITY)?;
            let (left, closing) =
                (depth + contact.distance - contact.depth, -contact.normal.dot(direction));
            if left <= (depth + shape.size()) * THINNEST {
                break;
            }
            travelled += left / closing;
            if !(closing > 0.0 && travelled <= limit && travelled <= FARTHEST) {
                return None;
            }
        }
        Some(Contact { distance: travelled, ..contact })
    }

    /// Calls `visit` with polytopes that approximate it within `margin` of `shape`. One that covers
    /// only a part of it comes with the normal of that part's own contact.
    fn pieces(&self, shape: &Polytope, margin: f64, visit: PieceVisitor);

    /// The magnitude of its largest coordinate, which sets the scale of its rounding errors.
    fn magnitude(&self) -> f64;
}

//! Collide and slide: move in a straight line, then continue along each surface that is hit.

use super::contacts::Contacts;
use super::hit::normal_of;
use super::mover::Mover;
use super::planes::Planes;
use crate::contact::{Vector, ZERO, widen};
use crate::search::Hit;
use hitscan_kernels::Real;

/// The most straight steps in one slide.
const MAX_ITERATIONS: usize = 12;

/// How a slide responds to a plane.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Surface {
    /// The motion is projected onto the plane.
    #[default]
    Wall,
    /// The motion is lifted onto the plane, and keeps all of its horizontal part.
    Ramp,
}

/// A slide under way. Its owner calls [`next`](Self::next), and answers each contact with planes and a new
/// `step`.
pub(super) struct Slide {
    pub(super) position: Vector,
    /// Where it would end if nothing were in the way.
    target: Vector,
    /// The next straight step to try.
    pub(super) step: Vector,
    /// The planes hit so far, measured from `position`.
    pub(super) planes: Planes<Surface>,
    iterations: usize,
    /// The normal and the point of the last contact, if that was with an inverse sphere.
    hollow: Option<(Vector, Vector)>,
}

impl Slide {
    pub(super) fn new(from: Vector, motion: Vector) -> Slide {
        let planes = Planes::default();
        Slide {
            position: from,
            target: from + motion,
            step: motion,
            planes,
            iterations: 0,
            hollow: None,
        }
    }

    /// What is left of the motion.
    pub(super) fn rest(&self) -> Vector {
        self.target - self.position
    }

    /// Takes the step, and gives the contact that cut it short. `None` when the slide is over.
    pub(super) fn next(&mut self, mover: &Mover, is_fine: bool) -> Option<Hit> {
        let least = if self.iterations == 0 { 0.0 } else { mover.rounding(ZERO) };
        if self.step.largest_magnitude() <= least || self.iterations == MAX_ITERATIONS {
            return None;
        }
        self.iterations += 1;
        self.go(mover, self.step, is_fine)
    }

    /// Goes by `step` as far as it can.
    pub(super) fn go(&mut self, mover: &Mover, step: Vector, is_fine: bool) -> Option<Hit> {
        let (position, hit) = mover.advance(self.position, step, is_fine);
        let taken = position - core::mem::replace(&mut self.position, position);
        for plane in self.planes.all_mut() {
            let least = plane.shortfall(taken);
            plane.least = if least < -mover.rounding(position) { least } else { 0.0 };
        }
        hit
    }

    /// Adds the plane of a contact where it is now.
    ///
    /// Inside an inverse sphere every tangent runs into the wall at once. Two contacts with it in a row
    /// show how it bends, and the next step takes the chord.
    pub(super) fn add_contact(&mut self, mover: &Mover, hit: &Hit, surface: Surface) {
        let (normal, point, mut lift) = (normal_of(hit), widen(hit.point), 0.0);
        let last = core::mem::replace(&mut self.hollow, hit.hollow.then_some((normal, point)));
        if let (true, Some((last_normal, last_point))) = (hit.hollow, last) {
            let (apart, along) = (point - last_point, self.rest().cross(normal).length());
            let radius = apart.length_squared() / (last_normal - normal).dot(apart);
            lift = (0.5 * along / (radius - mover.shape.radius())).larger(0.0).smaller(1.0) * along;
        }
        self.planes.push(normal, lift, surface);
    }

    /// Sets `step` to end as near to the target as the planes allow.
    pub(super) fn steer(&mut self) {
        self.step = self.planes.nearest(self.rest()).unwrap_or(ZERO);
    }

    /// Clips a velocity against the walls that the shape still touches.
    pub(super) fn clip(&self, velocity: Vector) -> Vector {
        let touched = |least, kind| (least >= 0.0 && kind == Surface::Wall).then_some(0.0);
        self.planes
            .nearest_with(velocity, &|plane| touched(plane.least, plane.kind))
            .unwrap_or(ZERO)
    }

    /// Slides to the end along every surface alike.
    pub(super) fn fly(&mut self, mover: &Mover, contacts: &mut Contacts) {
        while let Some(hit) = self.next(mover, false) {
            contacts.add(mover.reported(&hit));
            self.add_contact(mover, &hit, Surface::Wall);
            self.steer();
        }
    }
}

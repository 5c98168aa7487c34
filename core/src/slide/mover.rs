//! The two moves that all others are made of: pushing out of a surface, and sliding along it.

use super::character::Character;
use super::planes::{MAX_PLANES, Plane, Planes};
use super::world::{SweptShape, World};
use crate::contact::{Vector, ZERO};
use crate::geometry::{Feature, MAX_COORDINATE, Ray};
use crate::search::{Hit, Written};
use core::cell::Cell;
use hitscan_kernels::{Real, Vec3};

/// The most sweeps in one slide, or pushes in one escape. Each adds at most two planes.
const MAX_ROUNDS: usize = MAX_PLANES / 2;

/// A length below this fraction of the largest coordinate is put down to rounding.
const ROUNDING: f64 = 1.0 / (1 << 22) as f64;

/// The caller's list of contacts, with one for each primitive.
pub(super) struct Contacts<'a> {
    hits: &'a mut [Hit],
    pub(super) written: Written,
}

impl<'a> Contacts<'a> {
    pub(super) fn new(hits: &'a mut [Hit]) -> Self {
        Contacts { hits, written: Written::default() }
    }

    /// For a move that is only being tried.
    pub(super) fn discarded() -> Self {
        Contacts::new(&mut [])
    }

    pub(super) fn add(&mut self, hit: Hit) {
        let Written { count, more } = &mut self.written;
        if self.hits[..*count].iter().any(|other| other.order(&hit).is_eq()) {
            return;
        }
        match self.hits.get_mut(*count) {
            Some(place) => (*place, *count) = (hit, *count + 1),
            None => *more = true,
        }
    }
}

/// What a slide does about a surface that it meets.
pub(super) enum Surface {
    /// Slides along it.
    Plain,
    /// Rises over it along `up`, losing none of the rest of the motion.
    Ramp { up: Vector },
    /// Slides along it, and along a wall with this normal as well.
    Steep { wall: Vector },
    /// Stops, and stands on it.
    Footing,
}

/// The end of one slide.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub(super) position: Vector,
    pub(super) ground: Option<Hit>,
    /// Whether it met something that it could neither stand on nor rise over.
    pub(super) hindered: bool,
}

/// A character in its surroundings. Positions are held in `f64`, but are always values of `f32`.
pub(super) struct Mover<'a> {
    pub(super) world: &'a dyn World,
    half_axis: [f32; 3],
    /// With the skin.
    pub(super) radius: f64,
    pub(super) skin: f64,
    size: f64,
    /// The largest coordinate of the first place reached at which rounding could carry the whole
    /// shape through a surface. The move must then be made again, with a skin for that place.
    pub(super) outgrown: Cell<Option<f64>>,
}

fn rounded(vector: Vector) -> Vector {
    Vec3::from(vector.to_result()).widen()
}

pub(super) fn normal_of(hit: &Hit) -> Vector {
    Vec3::from(hit.normal).widen().normalized().unwrap_or(ZERO)
}

/// How far off its tangent plane a step towards `goal` must end, to follow the surface of `hit`.
///
/// Inside an inverse sphere every tangent runs into the wall at once. Two contacts with it in a row,
/// and the step `taken` between them, show how it bends, and the next step takes the chord.
fn chord_lift(last: &Hit, hit: &Hit, taken: Vector, goal: Vector) -> f64 {
    if !hit.hollow || (hit.instance, hit.solid) != (last.instance, last.solid) {
        return 0.0;
    }
    let bend = (normal_of(last) - normal_of(hit)).dot(taken) / taken.length_squared();
    let along = goal.cross(normal_of(hit)).length();
    (0.5 * bend * along).larger(0.0).smaller(1.0) * along
}

impl<'a> Mover<'a> {
    /// Its skin is thick enough for coordinates of this magnitude.
    pub(super) fn new(world: &'a dyn World, character: &Character, magnitude: f64) -> Self {
        let Character { half_axis, radius, skin, .. } = *character;
        let size = f64::from(Vec3::from(half_axis).largest_magnitude() + radius + skin);
        let skin = f64::from(skin).larger(16.0 * ROUNDING * (magnitude + size));
        let radius = f64::from(radius + skin as f32);
        Mover { world, half_axis, radius, skin, size, outgrown: Cell::new(None) }
    }

    /// The least length that means anything at `position`.
    pub(super) fn rounding(&self, position: Vector) -> f64 {
        ROUNDING * (position.largest_magnitude() + self.size)
    }

    /// How far the shape, with its skin, reaches along a unit vector.
    pub(super) fn reach(&self, direction: Vector) -> f64 {
        Vec3::from(self.half_axis).widen().dot(direction).abs() + self.radius
    }

    /// A contact as the caller sees it.
    pub(super) fn reported(&self, hit: &Hit) -> Hit {
        Hit { t: 0.0, depth: (hit.depth - self.skin as f32).larger(0.0), ..*hit }
    }

    /// Goes straight as far as it can.
    pub(super) fn advance(&self, from: Vector, step: Vector) -> (Vector, Option<Hit>) {
        let shape = SweptShape {
            half_axis: self.half_axis,
            radius: self.radius as f32,
            skips_inner_faces: false,
        };
        self.advance_shape(from, step, shape)
    }

    fn advance_shape(
        &self,
        from: Vector,
        step: Vector,
        shape: SweptShape,
    ) -> (Vector, Option<Hit>) {
        let path = Ray::new(from.to_result(), step.to_result()).up_to(1.0);
        let hit = self.world.first_contact(path, shape);
        let step = rounded(step) * hit.map_or(1.0, |hit| hit.t.into());
        // Closing a gap that rounding left would only open another.
        let is_there = hit.is_some() && step.largest_magnitude() <= self.rounding(from);
        let to = if is_there { from } else { rounded(from + step) };
        // No surface lies so far out that a thicker skin than this would help.
        let (magnitude, most) = (to.largest_magnitude(), f64::from(MAX_COORDINATE));
        if self.outgrown.get().is_none() && self.radius < 8.0 * ROUNDING * magnitude.smaller(most) {
            self.outgrown.set(Some(magnitude.smaller(most)));
        }
        (to, hit)
    }

    /// Gets as near to `from + motion` as the surfaces on the way allow. `judge` is given each
    /// contact, and the position there.
    pub(super) fn slide(
        &self,
        from: Vector,
        motion: Vector,
        contacts: &mut Contacts<'_>,
        judge: &dyn Fn(&Hit, Vector) -> Surface,
    ) -> Leg {
        let mut leg = Leg { position: from, ground: None, hindered: false };
        let (mut planes, mut rise, mut step) = (Planes::default(), None, motion);
        let mut last = None;
        for round in 0..MAX_ROUNDS {
            let least = if round == 0 { 0.0 } else { self.rounding(leg.position) };
            if step.largest_magnitude() <= least {
                break;
            }
            let (position, hit) = self.advance(leg.position, step);
            let taken = position - core::mem::replace(&mut leg.position, position);
            let Some(hit) = hit else { break };
            contacts.add(self.reported(&hit));

            for plane in planes.all_mut() {
                let least = plane.shortfall(taken);
                plane.least = if least < -self.rounding(position) { least } else { 0.0 };
            }
            let mut goal = motion - (position - from);
            let least = last.replace(hit).map_or(0.0, |last| chord_lift(&last, &hit, taken, goal));
            let plane = Plane { normal: normal_of(&hit), least, is_ground: false };
            match judge(&hit, position) {
                Surface::Footing => return Leg { ground: Some(hit), ..leg },
                Surface::Ramp { up } => {
                    rise = Some(up);
                    planes.push(Plane { is_ground: true, ..plane });
                }
                Surface::Plain => {
                    leg.hindered = true;
                    planes.push(plane);
                }
                Surface::Steep { wall } => {
                    leg.hindered = true;
                    planes.push(plane);
                    planes.push(Plane { normal: wall, ..plane });
                }
            }

            if let Some(up) = rise {
                // The walls decide where it goes, and only then the ground how high that is.
                let level = planes.nearest(goal, |plane| !plane.is_ground).unwrap_or(ZERO);
                let ground = planes.all().iter().filter(|plane| plane.is_ground);
                let lift = ground.fold(0.0, |lift, plane| {
                    (plane.shortfall(level) / plane.normal.dot(up)).larger(lift)
                });
                goal = level + up * lift;
            }
            step = planes.nearest(goal, |_| true).unwrap_or(ZERO);
        }
        leg
    }

    /// The nearest position to `from` that is clear by the skin, or else the least deep one that
    /// was found, and whether that is still in a surface.
    pub(super) fn push_out(&self, from: Vector, contacts: &mut Contacts<'_>) -> (Vector, bool) {
        let (mut planes, mut position) = (Planes::default(), from);
        let (mut best, mut least_depth) = (from, f64::INFINITY);
        let tolerance = 2.0 * self.rounding(from);
        for _ in 0..MAX_ROUNDS {
            let hit = self.world.deepest_contact(
                position.to_result(),
                self.half_axis,
                self.radius as f32,
            );
            let Some(hit) = hit.filter(|hit| f64::from(hit.depth) > tolerance) else {
                return (position, false);
            };
            if f64::from(hit.depth) < least_depth - tolerance {
                (best, least_depth) = (position, hit.depth.into());
            }
            contacts.add(self.reported(&hit));
            let (normal, depth) = self.way_out(&hit, position);
            planes.push(Plane {
                normal,
                least: depth + normal.dot(position - from),
                is_ground: false,
            });
            // The centre must not be pushed through anything, so it is swept as well.
            let step = from + self.escape(&planes) - position;
            if step.largest_magnitude() <= tolerance / 2.0 {
                break;
            }
            let center = SweptShape {
                half_axis: [0.0; 3],
                radius: self.skin as f32,
                skips_inner_faces: true,
            };
            position = self.advance_shape(position, step, center).0;
        }
        (best, least_depth > self.skin)
    }

    /// The direction and length of the push out of one contact.
    fn way_out(&self, hit: &Hit, position: Vector) -> (Vector, f64) {
        let (normal, face) = (normal_of(hit), Vec3::from(hit.face_normal).widen());
        // Where the axis pierces a small triangle, the shortest way off it leads into the next.
        let is_flat =
            hit.barycentrics != [0.0; 3] || hit.solid != 0 && hit.feature != Feature::Inside;
        if f64::from(hit.depth) >= self.radius && is_flat {
            let height = face.dot(position - Vec3::from(hit.point).widen());
            return (if height < 0.0 { -face } else { face }, self.reach(face) - height.abs());
        }
        (normal, hit.depth.into())
    }

    /// The shortest step that the planes allow. Where they leave no room nearby, they all give way
    /// alike, by as little as will do.
    fn escape(&self, planes: &Planes) -> Vector {
        let farthest =
            4.0 * planes.all().iter().fold(0.0, |most, plane| plane.least.larger(most)) + self.size;
        let attempt = |give: f64| {
            let mut eased = Planes::default();
            planes
                .all()
                .iter()
                .for_each(|plane| eased.push(Plane { least: plane.least - give, ..*plane }));
            eased.nearest(ZERO, |_| true).filter(|step| step.length() <= farthest)
        };
        attempt(0.0).unwrap_or_else(|| {
            let (mut too_little, mut enough, mut step) = (0.0, farthest, ZERO);
            for _ in 0..f32::MANTISSA_DIGITS {
                let give = (too_little + enough) / 2.0;
                match attempt(give) {
                    Some(found) => (enough, step) = (give, found),
                    None => too_little = give,
                }
            }
            step
        })
    }
}

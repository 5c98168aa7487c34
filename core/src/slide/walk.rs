//! A walker's move: forward, stepping up ledges, and then down to the ground.
//!
//! On the ground, a long motion is cut into substeps and the walker comes down after each, so that it
//! meets every ledge as it would at a high frame rate.

use super::contacts::Contacts;
use super::ground::{Footing, Rules, Support};
use super::hit::{is_on_edge, normal_of};
use super::moved::{End, State};
use super::mover::Mover;
use super::sliding::{Slide, Surface};
use crate::contact::{Vector, ZERO, widen};
use crate::search::{Hit, SLIDING};
use hitscan_kernels::Real;

/// Substeps are no longer than half the radius, until there are this many.
const MAX_SUBSTEPS: f64 = 32.0;

pub(super) struct Walker<'m, 'a> {
    pub(super) mover: &'m mut Mover<'a>,
    pub(super) rules: &'m Rules,
}

/// The result of the forward phase of a substep.
struct Forward {
    position: Vector,
    velocity: Vector,
    /// Whether it went up a ledge.
    climbed: bool,
    /// Whether it met something that it could not rise over.
    is_blocked: bool,
}

/// How a walker comes down.
#[derive(Clone, Copy)]
struct Descent {
    /// How far it falls.
    distance: f64,
    /// How much farther it may snap down to a footing.
    snap: f64,
    /// The height of its feet before the substep.
    feet: f64,
    /// As for [`Mover::advance`].
    is_fine: bool,
    /// The normal of the face that it is likely to be on still.
    face: Option<Vector>,
}

impl Walker<'_, '_> {
    /// `mover` has gathered what is near `start`.
    pub(super) fn walk(&mut self, start: Vector, motion: Vector, contacts: &mut Contacts) -> End {
        let rules = self.rules;
        let vertical = motion.dot(rules.up);
        // Rounding leaves a horizontal motion a small upward part when `up` is not along an axis.
        if vertical > motion.length() * SLIDING {
            let Forward { position, velocity, .. } =
                self.move_forward(start, motion, None, false, contacts);
            return End { position, velocity, ground: None, state: State::Airborne };
        }

        let mut footing = rules.support(self.mover, start);
        let (horizontal, mut position) = (rules.horizontal(motion), start);
        let substeps = match footing {
            Some(_) => (2.0 * horizontal.length() / self.mover.shape.radius() + 1.0)
                .smaller(MAX_SUBSTEPS) as u32,
            None => 1,
        };
        let (substep, is_standing) = (horizontal / f64::from(substeps), footing.is_some());
        let mut is_beside_wall = self
            .mover
            .nearby
            .within(self.mover.skin)
            .any(|hit| !rules.is_walkable(widen(hit.normal)));
        let mut left = substeps;
        loop {
            left -= 1;
            let (listed, feet) = (contacts.written, rules.feet(self.mover, position));
            let is_on_ledge = matches!(footing, Some(Footing { kind: Support::Ledge(_), .. }));
            let mut may_climb = is_standing;
            let (forward, end, landed) = loop {
                let forward =
                    self.move_forward(position, substep, footing.as_ref(), may_climb, contacts);
                is_beside_wall |= forward.is_blocked;
                let lifted = (forward.position - position).dot(rules.up).larger(0.0);
                let descent = Descent {
                    distance: if left == 0 { (-vertical).larger(0.0) } else { 0.0 },
                    snap: lifted
                        + self.mover.skin
                        + if is_standing { rules.snap_distance } else { 0.0 },
                    feet,
                    is_fine: forward.climbed || is_on_ledge || is_standing && !is_beside_wall,
                    face: footing.as_ref().and_then(Footing::face).filter(|_| !forward.climbed),
                };
                let velocity = forward.velocity * f64::from(substeps) + rules.up * vertical;
                let (end, landed) = self.move_down(forward.position, velocity, descent, contacts);
                if !forward.climbed || landed.is_some() {
                    break (forward, end, landed);
                }
                // There is no footing beyond that ledge after all.
                (may_climb, contacts.written) = (false, listed);
            };
            if left == 0 {
                end.ground.into_iter().for_each(|hit| contacts.add(hit));
                return end;
            }
            if (end.position - position).largest_magnitude() <= self.mover.rounding(ZERO) {
                left = 1;
            }
            // Between substeps it does not snap down around the edge of a drop that it is walking off.
            let is_at_drop = landed.is_some_and(|landed| is_on_edge(&landed.hit))
                && (end.position - position).dot(rules.up) < 0.0
                && !forward.climbed;
            (position, footing) =
                if is_at_drop { (forward.position, None) } else { (end.position, landed) };
        }
    }

    /// The forward phase of a substep: its horizontal motion, and any jump.
    fn move_forward(
        &self,
        from: Vector,
        mut motion: Vector,
        footing: Option<&Footing>,
        may_climb: bool,
        contacts: &mut Contacts,
    ) -> Forward {
        let (mover, rules, up) = (&*self.mover, self.rules, self.rules.up);
        let (velocity, feet) = (motion, rules.feet(mover, from));
        let ground = match footing {
            Some(Footing { kind: Support::Ground(normal), .. }) => Some(*normal),
            _ => None,
        };
        if let (true, Some(normal), Some(heading)) =
            (rules.along_slope, ground, motion.normalized())
        {
            let slope = normal.dot(heading) / normal.dot(up);
            motion = motion / (1.0 + slope * slope).square_root();
        }
        let (mut slide, rise) = (Slide::new(from, motion), motion.dot(up));
        let (mut climbed, mut is_blocked, mut sink) = (false, false, 0.0);
        if let Some(normal) = ground {
            // It follows the ground downhill too, if it would be pulled down that far anyway.
            sink = rules.snap_distance;
            slide.planes.push(normal, 0.0, Surface::Ramp);
            self.steer(&mut slide, rise, sink);
        }

        while let Some(hit) = slide.next(mover, false) {
            let normal = normal_of(&hit);
            if rules.is_walkable(normal) {
                // An edge that it walks over is no obstacle.
                if !may_climb || !is_on_edge(&hit) {
                    contacts.add(mover.reported(&hit));
                }
                slide.add_contact(mover, &hit, Surface::Ramp);
            } else if may_climb
                && let Some(clear) = self.ledge(&hit, slide.position, feet, footing)
                && self.climb(&mut slide, normal, clear)
            {
                (climbed, sink) = (true, 0.0);
            } else {
                contacts.add(mover.reported(&hit));
                slide.add_contact(mover, &hit, Surface::Wall);
                is_blocked = true;
                // Pushing against a steep slope gains no height.
                if let Some(wall) =
                    rules.horizontal(normal).normalized().filter(|_| normal.dot(up) > SLIDING)
                {
                    slide.planes.push(wall, 0.0, Surface::Wall);
                }
            }
            self.steer(&mut slide, rise, sink);
        }
        let velocity = if is_blocked { slide.clip(velocity) } else { velocity };
        Forward { position: slide.position, velocity, climbed, is_blocked }
    }

    /// Sets the next step: first its horizontal part from the walls, and then its height from the
    /// ground. It keeps an upward motion of up to `rise`, and may follow the ground down by `sink`.
    fn steer(&self, slide: &mut Slide, rise: f64, sink: f64) {
        let (up, planes) = (self.rules.up, &slide.planes);
        let mut goal = self.rules.horizontal(slide.rest());
        goal = goal + up * slide.rest().dot(up).smaller(rise).larger(0.0);
        let mut ramps = planes.all().iter().filter(|plane| plane.kind == Surface::Ramp).peekable();
        if ramps.peek().is_some() {
            let horizontal = planes
                .nearest_with(goal, &|plane| (plane.kind == Surface::Wall).then_some(plane.least));
            let horizontal = horizontal.unwrap_or(ZERO);
            let lift = ramps.fold(-sink, |lift, plane| {
                (plane.shortfall(horizontal) / plane.normal.dot(up)).larger(lift)
            });
            goal = horizontal + up * lift;
        }
        slide.step = planes.nearest(goal).unwrap_or(ZERO);
    }

    /// [`Rules::ledge`], for a walker that set out from `footing`.
    fn ledge(
        &self,
        hit: &Hit,
        position: Vector,
        feet: f64,
        footing: Option<&Footing>,
    ) -> Option<f64> {
        let is_on_level = match footing {
            Some(Footing { hit: stood, kind: Support::Ledge(clear) })
                if stood.point == hit.point =>
            {
                return Some(*clear);
            }
            Some(Footing { kind: Support::Ground(normal), .. }) => {
                normal.dot(self.rules.up) >= 1.0 - SLIDING
            }
            _ => false,
        };
        self.rules.ledge(self.mover, hit, position, feet, is_on_level)
    }

    /// Rises until the rest of a slide misses a contact with this normal, or the feet are at the height
    /// `clear`. Says whether it rose at all.
    fn climb(&self, slide: &mut Slide, normal: Vector, clear: f64) -> bool {
        let (mover, up, from) = (&*self.mover, self.rules.up, slide.position);
        let (upward, slack) = (normal.dot(up), mover.slack(from));
        let mut rise = clear - self.rules.feet(mover, from);
        if upward > SLIDING {
            let closing = -normal.dot(self.rules.horizontal(slide.step)).smaller(0.0);
            rise = rise.smaller((closing + slack) / upward);
        }
        if rise > 0.0 {
            slide.go(mover, up * rise, false);
        }
        (slide.position - from).dot(up) > mover.rounding(ZERO)
    }

    /// Falls, and then snaps to the ground if that is near.
    fn move_down(
        &mut self,
        from: Vector,
        velocity: Vector,
        descent: Descent,
        contacts: &mut Contacts,
    ) -> (End, Option<Footing>) {
        let (Descent { distance, snap, feet, is_fine, face }, up) = (descent, self.rules.up);
        let mut end =
            End { position: from - up * distance, velocity, ground: None, state: State::Airborne };
        // One query usually covers both the fall and the snap.
        let (position, hit) = match face.and_then(|normal| self.mover.resting_on(normal, from)) {
            hit @ Some(_) => (from, hit),
            None => self.mover.advance(from, up * -(distance + snap), is_fine),
        };
        let Some(hit) = hit else { return (end, None) };
        let mut landing =
            self.rules.footing(self.mover, &hit, position, feet).map(|found| (position, found));
        if landing.is_none() && (from - position).dot(up) <= distance {
            let mut slide = Slide::new(from, up * -distance);
            landing = self.fall(&mut slide, descent, contacts).map(|found| (slide.position, found));
            (end.position, end.velocity) = (slide.position, slide.clip(velocity));
            if slide.planes.all().iter().any(|plane| plane.normal.dot(up) > SLIDING) {
                end.state = State::Sliding;
            }
        }
        if landing.is_none() {
            let mut slide = Slide::new(end.position, up * -snap);
            let found = self.fall(&mut slide, descent, &mut Contacts::discarded());
            landing = found.map(|found| (slide.position, found));
        }
        let Some((position, footing)) = landing else { return (end, None) };
        let state =
            if footing.kind == Support::Wedged { State::Supported } else { State::Grounded };
        let ground = Some(self.mover.reported(&footing.hit));
        (End { position, velocity: self.rules.horizontal(velocity), ground, state }, Some(footing))
    }

    /// Slides down until it has a footing.
    fn fall(
        &mut self,
        slide: &mut Slide,
        descent: Descent,
        contacts: &mut Contacts,
    ) -> Option<Footing> {
        while let Some(hit) = slide.next(self.mover, descent.is_fine) {
            let footing = self.rules.footing(self.mover, &hit, slide.position, descent.feet);
            if footing.is_some() {
                return footing;
            }
            contacts.add(self.mover.reported(&hit));
            slide.add_contact(self.mover, &hit, Surface::Wall);
            slide.steer();
            // The planes may be of surfaces that it has since slid off, so fresh contacts decide
            // whether it is wedged.
            let down = -self.rules.up;
            if self.rules.is_held(down, slide.clip(down)) {
                self.mover.gather(slide.position, 2.0 * self.mover.skin);
                if let footing @ Some(_) = self.rules.support(self.mover, slide.position) {
                    return footing;
                }
            }
        }
        None
    }
}

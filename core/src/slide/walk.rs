//! A walker's move: sideways and up, over a step if one is in the way, then down to the ground.

use super::character::Walk;
use super::mover::{Contacts, Leg, Mover, Surface, normal_of};
use crate::contact::{Vector, ZERO};
use crate::geometry::Ray;
use crate::search::{Hit, SLIDING};
use hitscan_kernels::{Real, Vec3};

/// The cosine of 89°. Rising over anything steeper would multiply the motion without bound.
const STEEPEST: f64 = 0.017_452;

pub(super) struct Walker<'a> {
    mover: &'a Mover<'a>,
    up: Vector,
    /// The least upward part of a normal of the ground.
    level_enough: f64,
    step_height: f64,
    snap_distance: f64,
}

impl<'a> Walker<'a> {
    pub(super) fn new(mover: &'a Mover<'a>, walk: &Walk) -> Self {
        Walker {
            mover,
            up: Vec3::from(walk.up).widen().normalized().unwrap_or(ZERO),
            level_enough: (f64::from(libm::cosf(walk.max_slope)) - 16.0 * SLIDING).larger(STEEPEST),
            step_height: walk.step_height.into(),
            snap_distance: walk.snap_distance.into(),
        }
    }

    pub(super) fn walk(&self, start: Vector, motion: Vector, contacts: &mut Contacts<'_>) -> Leg {
        let (up, skin) = (self.up, self.mover.skin);
        let vertical = motion.dot(up);
        // A level motion keeps a trace of `up` when that is not along an axis.
        let is_rising = vertical > motion.length() * SLIDING;
        let across = if is_rising { motion } else { motion - up * vertical };
        let is_standing =
            || self.fall(start, 2.0 * skin, None, &mut Contacts::discarded()).ground.is_some();

        let listed = contacts.written;
        let mut leg = self.cross(start, across, contacts);
        if is_rising {
            return leg;
        }
        if leg.hindered && self.step_height > 0.0 && is_standing() {
            let gain = |step: &Leg| (step.position - leg.position).dot(across) / across.length();
            let step = self.step(start, across, &mut Contacts::discarded());
            if step.is_some_and(|step| gain(&step) > 2.0 * self.mover.rounding(start)) {
                contacts.written = listed;
                return self.step(start, across, contacts).unwrap_or(leg);
            }
        }

        // A bump may have lifted it clear of the ground.
        let lifted = (leg.position - start).dot(up).larger(0.0);
        leg = self.fall(leg.position, (-vertical).larger(0.0), None, contacts);
        if leg.ground.is_none() {
            let snap =
                if self.snap_distance > 0.0 && is_standing() { self.snap_distance } else { 0.0 };
            let snapped =
                self.fall(leg.position, snap + lifted + skin, None, &mut Contacts::discarded());
            if let Some(ground) = &snapped.ground {
                contacts.add(self.mover.reported(ground));
                leg = snapped;
            }
        }
        leg
    }

    /// The part of a move that is not downwards.
    fn cross(&self, from: Vector, motion: Vector, contacts: &mut Contacts<'_>) -> Leg {
        self.mover.slide(from, motion, contacts, &|hit, _| {
            let normal = normal_of(hit);
            let upward = normal.dot(self.up);
            match (normal - self.up * upward).normalized() {
                _ if upward >= self.level_enough => Surface::Ramp { up: self.up },
                Some(wall) if upward > SLIDING => Surface::Steep { wall },
                _ => Surface::Plain,
            }
        })
    }

    /// Falls until it has a footing. A ledge gives one up to the height `highest`, which by default
    /// is a step above the feet.
    fn fall(
        &self,
        from: Vector,
        distance: f64,
        highest: Option<f64>,
        contacts: &mut Contacts<'_>,
    ) -> Leg {
        self.mover.slide(from, self.up * -distance, contacts, &|hit, position| {
            let upward = normal_of(hit).dot(self.up);
            let may_be_ledge = self.step_height > 0.0 && upward > SLIDING;
            match upward >= self.level_enough
                || may_be_ledge
                    && self.has_tread(hit, highest.unwrap_or(self.highest_step(position)))
            {
                true => Surface::Footing,
                false => Surface::Plain,
            }
        })
    }

    /// Up, across and down again, if that ends on the ground no more than a step higher.
    fn step(&self, from: Vector, across: Vector, contacts: &mut Contacts<'_>) -> Option<Leg> {
        let (raised, _) = self.mover.advance(from, self.up * self.step_height);
        let over = self.cross(raised, across, contacts).position;
        let highest = self.highest_step(from);
        let drop = (over - from).dot(self.up) + self.snap_distance + self.mover.skin;
        let leg = self.fall(over, drop, Some(highest), contacts);
        leg.ground.is_some_and(|ground| self.height(&ground) <= highest).then_some(leg)
    }

    fn height(&self, hit: &Hit) -> f64 {
        Vec3::from(hit.point).widen().dot(self.up)
    }

    fn highest_step(&self, position: Vector) -> f64 {
        position.dot(self.up) - self.mover.reach(self.up)
            + self.step_height
            + 4.0 * self.mover.rounding(position)
    }

    /// Whether there is ground just past a contact, no higher than `highest`. A round foot meets the
    /// edge of a stair at a steep angle, though it stands on the stair.
    fn has_tread(&self, hit: &Hit, highest: f64) -> bool {
        let (normal, skin) = (normal_of(hit), self.mover.skin);
        let inwards = (self.up * normal.dot(self.up) - normal).normalized().unwrap_or(ZERO);
        let headroom = highest - self.height(hit);
        // The farther look reaches past a bevel.
        headroom >= 0.0
            && [skin, self.mover.radius / 2.0].into_iter().any(|past| {
                let above =
                    Vec3::from(hit.point).widen() + inwards * past + self.up * (headroom + skin);
                let down =
                    Ray::new(above.to_result(), (self.up * -(headroom + skin + past)).to_result());
                self.mover.world.first_on(down.up_to(1.0)).is_some_and(|tread| {
                    tread.t > 0.0
                        && normal_of(&tread).dot(self.up) >= self.level_enough
                        && self.height(&tread) <= highest
                })
            })
    }
}

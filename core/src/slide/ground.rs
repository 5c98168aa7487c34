//! What a walker can stand on: gentle ground, a ledge that is low enough, or steep faces that hold it
//! between them.
//!
//! One test of a ledge serves both to climb it and to stand on it half way up, so a walker that starts up a
//! ledge can always go on, however little it moves in a frame.

use super::character::Walk;
use super::hit::{gap_of, is_on_edge, normal_of};
use super::mover::Mover;
use super::nearby::is_seam;
use super::planes::Planes;
use crate::contact::{Vector, ZERO, widen};
use crate::search::{Hit, SLIDING};
use hitscan_kernels::Real;

/// The cosine of 89°. Rising over anything steeper would multiply the motion without bound.
const STEEPEST: f64 = 0.017_452;

/// What a walker stands on.
#[derive(Clone, Copy)]
pub(super) struct Footing {
    pub(super) hit: Hit,
    pub(super) kind: Support,
}

impl Footing {
    /// The normal of the ground, if it stands on a face of that.
    pub(super) fn face(&self) -> Option<Vector> {
        match self.kind {
            Support::Ground(normal) if !is_on_edge(&self.hit) => Some(normal),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Support {
    /// A walkable contact, with this normal.
    Ground(Vector),
    /// The edge or the face of a ledge, with a height at which the feet clear it.
    Ledge(f64),
    /// Several steep faces.
    Wedged,
}

/// A [`Walk`] in `f64`, with a unit `up`.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub(super) up: Vector,
    /// The cosine of the steepest walkable slope.
    min_slope_cosine: f64,
    pub(super) step_height: f64,
    pub(super) snap_distance: f64,
    pub(super) along_slope: bool,
}

impl Rules {
    pub(super) fn new(walk: &Walk) -> Rules {
        Rules {
            up: widen(walk.up).normalized().unwrap_or(ZERO),
            min_slope_cosine: (f64::from(libm::cosf(walk.max_slope)) - 16.0 * SLIDING)
                .larger(STEEPEST),
            step_height: walk.step_height.into(),
            snap_distance: walk.snap_distance.into(),
            along_slope: walk.along_slope,
        }
    }

    pub(super) fn is_walkable(&self, normal: Vector) -> bool {
        normal.dot(self.up) >= self.min_slope_cosine
    }

    /// A vector without its component along `up`.
    pub(super) fn horizontal(&self, vector: Vector) -> Vector {
        vector - self.up * vector.dot(self.up)
    }

    /// The height of the lowest point of the shape.
    pub(super) fn feet(&self, mover: &Mover, position: Vector) -> f64 {
        position.dot(self.up) - mover.shape.reach(self.up)
    }

    /// What it stands on at `position`, where `mover` has gathered what is within two skins.
    pub(super) fn support(&self, mover: &Mover, position: Vector) -> Option<Footing> {
        let near = mover.nearby.within(2.0 * mover.skin);
        let below = near.clone().filter(|hit| {
            let upward = widen(hit.normal).dot(self.up);
            upward > SLIDING && gap_of(hit) <= 2.0 * mover.skin * upward + mover.tolerance(position)
        });
        // A box against a wall gets upward normals from the wall's inner edges, so real ground is
        // preferred.
        let is_walkable = |hit: &&Hit| self.is_walkable(widen(hit.normal));
        let is_in_wall = |hit: &&Hit| {
            near.clone()
                .any(|wall| !is_walkable(&wall) && is_seam(hit, wall, mover.slack(position)))
        };
        let mut walkable = below.clone().filter(is_walkable);
        if let Some(&hit) =
            walkable.clone().find(|hit| !is_in_wall(hit)).or_else(|| walkable.next())
        {
            return Some(Footing { hit, kind: Support::Ground(normal_of(&hit)) });
        }
        let (feet, mut last) = (self.feet(mover, position), ZERO);
        for hit in below.clone() {
            // The two triangles at an edge give the same contact.
            let normal = widen(hit.normal);
            if (normal - core::mem::replace(&mut last, normal)).largest_magnitude() > SLIDING
                && let footing @ Some(_) = self.footing(mover, hit, position, feet)
            {
                return footing;
            }
        }
        let hit = *below.clone().next()?;
        let mut planes = Planes::default();
        near.for_each(|hit| planes.push(normal_of(hit), 0.0, ()));
        let fall = planes.nearest(-self.up).unwrap_or(ZERO);
        self.is_held(-self.up, fall).then_some(Footing { hit, kind: Support::Wedged })
    }

    /// Whether the surfaces that clip a fall by `goal` to `step` together push along a walkable normal.
    pub(super) fn is_held(&self, goal: Vector, step: Vector) -> bool {
        (step - goal).normalized().is_some_and(|push| self.is_walkable(push))
    }

    /// The footing that one contact gives at `position`, to a walker that came with its feet at `feet`.
    pub(super) fn footing(
        &self,
        mover: &Mover,
        hit: &Hit,
        position: Vector,
        feet: f64,
    ) -> Option<Footing> {
        let normal = normal_of(hit);
        let kind = if self.is_walkable(normal) {
            Support::Ground(normal)
        } else if normal.dot(self.up) > SLIDING {
            Support::Ledge(self.ledge(mover, hit, position, feet, false)?)
        } else {
            return None;
        };
        Some(Footing { hit: *hit, kind })
    }

    /// If a steep contact is with a ledge that can be climbed, a height at which the feet are clear of it.
    ///
    /// A ledge is measured from the feet, or from the ground before it where that is higher: on a ramp,
    /// or on stairs whose treads are shorter than a round foot. `is_on_level` says that the walker is
    /// on flat ground, so only the feet count.
    pub(super) fn ledge(
        &self,
        mover: &Mover,
        hit: &Hit,
        position: Vector,
        feet: f64,
        is_on_level: bool,
    ) -> Option<f64> {
        let (point, normal) = (widen(hit.point), normal_of(hit));
        let inwards = -self.horizontal(normal).normalized().filter(|_| self.step_height > 0.0)?;
        let feet = feet.smaller(self.feet(mover, position));
        let behind = (point - position).dot(inwards).larger(0.0);
        let profile = Profile { rules: self, mover, point, normal, inwards, behind };
        let (height, step) = (point.dot(self.up), self.step_height + mover.slack(position));
        if height <= feet + step && profile.stays_below(feet + step, step) {
            return Some(feet + step);
        }
        if is_on_level || height > feet + step + behind {
            return None;
        }
        let base = profile.base(feet).filter(|&base| base > feet && height <= base + step)?;
        profile.stays_below(base + step, step).then_some(base + step)
    }
}

/// The vertical cross-section through a steep contact, along its normal. Rays within it measure a
/// ledge.
struct Profile<'a> {
    rules: &'a Rules,
    mover: &'a Mover<'a>,
    point: Vector,
    normal: Vector,
    /// The horizontal unit vector into the surface.
    inwards: Vector,
    /// The horizontal distance from the character's centre to the contact.
    behind: f64,
}

impl Profile<'_> {
    fn at(&self, past: f64, height: f64) -> Vector {
        let up = self.rules.up;
        self.point + self.inwards * past + up * (height - self.point.dot(up))
    }

    /// Casts a ray from the height `top` down to `bottom`, at the distance `past` beyond the contact.
    /// Gives its hit if that is walkable.
    fn ground(&self, past: f64, [bottom, top]: [f64; 2]) -> Option<Hit> {
        let hit = self.mover.world.ray(self.at(past, top), self.rules.up * (bottom - top))?;
        (hit.t > 0.0 && self.rules.is_walkable(widen(hit.normal))).then_some(hit)
    }

    /// The height of the plane of the ground before the contact, extended to the contact.
    fn base(&self, feet: f64) -> Option<f64> {
        let (up, height) = (self.rules.up, self.point.dot(self.rules.up));
        let span = [feet - self.behind, height + self.mover.skin];
        let before = [self.mover.shape.radius() / 2.0, self.behind];
        let ground = before.into_iter().find_map(|before| self.ground(-before, span))?;
        let normal = widen(ground.normal);
        Some(height - (normal.dot(self.point - widen(ground.point)) / normal.dot(up)).larger(0.0))
    }

    /// Whether the steep surface ends in walkable ground no higher than `highest`. That ground may be
    /// as much as a `step` below the contact, as it is beyond a low fence.
    fn stays_below(&self, highest: f64, step: f64) -> bool {
        let (rules, skin) = (self.rules, self.mover.skin);
        // `run` is the horizontal length per unit of rise at the steepest walkable slope. So a steeper
        // ridge of one step's height is narrower than `room`.
        let run = rules.min_slope_cosine
            / (1.0 - rules.min_slope_cosine * rules.min_slope_cosine).square_root();
        let mut room = 2.0 * (step * run.smaller(4.0) + skin);
        let (from, length) = (self.at(-self.behind, highest), self.behind + room);
        if let Some(beyond) = self.mover.world.ray(from, self.inwards * length) {
            let normal = widen(beyond.normal);
            if beyond.t > 0.0 && rules.is_walkable(normal) {
                return true;
            }
            room = f64::from(beyond.t) * length - self.behind - skin;
            let is_same_face = (normal - self.normal).largest_magnitude() <= 16.0 * SLIDING
                && self.normal.dot(widen(beyond.point) - self.point).abs() <= skin;
            if room <= skin || is_same_face {
                return false;
            }
        }
        let span = [self.point.dot(rules.up) - step, highest];
        let mut places = [0.0, 1.0, 0.5, 0.25, 0.75].into_iter();
        places.any(|share| self.ground(skin + (room - skin) * share, span).is_some())
    }
}

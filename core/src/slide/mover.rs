//! The shape cast that every move is made of: go straight until something blocks the way.

use super::character::Character;
use super::hit::normal_of;
use super::nearby::{Nearby, Prediction};
use super::shape::Shape;
use super::world::{Rank, World};
use crate::contact::{Vector, ZERO, widen};
use crate::geometry::{Feature, MAX_COORDINATE, Side};
use crate::search::{Hit, SLIDING};
use core::cell::Cell;
use hitscan_kernels::Real;

/// A length below this fraction of the largest coordinate is put down to rounding.
const ROUNDING: f64 = 1.0 / (1 << 22) as f64;

/// A character in its surroundings. Positions are in `f64`, and are rounded once the move is over.
pub(super) struct Mover<'a> {
    pub(super) world: World<'a>,
    /// With the skin.
    pub(super) shape: Shape,
    pub(super) skin: f64,
    size: f64,
    pub(super) nearby: Nearby,
    /// The depth that depenetration could not remove: in static surfaces, and in any surface.
    pub(super) penetration: [f64; 2],
    /// The largest coordinate of the first place reached at which rounding could carry the whole
    /// shape through a surface. The move must then be made again, with a skin for that place.
    pub(super) retry_magnitude: Cell<Option<f64>>,
}

/// The shape of a character with its skin, and that skin, for coordinates of this magnitude.
pub(super) fn with_skin(character: &Character, magnitude: f64) -> (Shape, f64) {
    let (bare, skin) = (Shape::from(character.form), f64::from(character.skin));
    let skin = skin.larger(16.0 * ROUNDING * (magnitude + bare.size() + skin));
    (bare.grown(skin), skin)
}

impl<'a> Mover<'a> {
    /// Its skin is thick enough for coordinates of this magnitude.
    pub(super) fn new(world: World<'a>, character: &Character, magnitude: f64) -> Self {
        let (shape, skin) = with_skin(character, magnitude);
        let (nearby, retry_magnitude) = (Nearby::new(), Cell::new(None));
        Mover {
            world,
            shape,
            skin,
            size: shape.size(),
            nearby,
            penetration: [0.0; 2],
            retry_magnitude,
        }
    }

    /// The rounding error of a length at `position`.
    pub(super) fn rounding(&self, position: Vector) -> f64 {
        ROUNDING * (position.largest_magnitude() + self.size)
    }

    /// The gap or depth that still counts as just touching, and so needs no depenetration.
    pub(super) fn tolerance(&self, position: Vector) -> f64 {
        2.0 * self.rounding(position)
    }

    /// The height of a bump that is no obstacle, such as the seam between two things that were placed to meet.
    pub(super) fn slack(&self, position: Vector) -> f64 {
        (3.0 * self.rounding(position)).larger(self.skin / 16.0)
    }

    /// Finds what lies within `reach` of the shape at `position`.
    pub(super) fn gather(&mut self, position: Vector, reach: f64) {
        self.nearby.gather(&self.world, &self.shape, position, reach);
    }

    /// A contact as the caller sees it: with a `t` of zero, and its depth without the skin.
    pub(super) fn reported(&self, hit: &Hit) -> Hit {
        Hit { t: 0.0, depth: (hit.depth - self.skin as f32).larger(0.0), ..*hit }
    }

    /// Goes straight as far as it can, ignoring contacts shallower than the [slack](Self::slack).
    /// `is_fine` cuts that slack down to rounding, which suits only a shape that has no wall beside it.
    pub(super) fn advance(
        &self,
        from: Vector,
        step: Vector,
        is_fine: bool,
    ) -> (Vector, Option<Hit>) {
        let slack = if is_fine { 3.0 * self.rounding(ZERO) } else { self.slack(from) };
        let (to, hit) =
            match self.nearby.predict(&self.shape, from, step, [self.tolerance(from), slack]) {
                Prediction::Clear => (from + step, None),
                Prediction::Blocked(hit) => (from, Some(*hit)),
                Prediction::Unknown => self.sweep(from, step, slack),
            };
        // No surface lies beyond `MAX_COORDINATE`, so the skin need not grow past that.
        let magnitude = to.largest_magnitude().smaller(MAX_COORDINATE.into());
        if self.retry_magnitude.get().is_none() && self.shape.radius() < 8.0 * ROUNDING * magnitude
        {
            self.retry_magnitude.set(Some(magnitude));
        }
        (to, hit)
    }

    /// Sweeps a shape that is thinner by `slack`, so that it passes over the seams of what it slides along,
    /// and then backs off to where the whole shape touches.
    fn sweep(&self, from: Vector, step: Vector, slack: f64) -> (Vector, Option<Hit>) {
        let (length, radius) = (step.length(), self.shape.radius());
        if length == 0.0 {
            return (from, None);
        }
        let direction = step * (1.0 / length);
        // The thin shape reaches a surface later than the whole one. The longer path makes up for that,
        // for any surface met at more than 2°.
        let path = length + (32.0 * slack).smaller(radius / 2.0) + 3.0 * self.penetration[1];
        let slack = (slack + length * (SLIDING / 2.0)).smaller(self.skin / 2.0);
        let sliding = SLIDING.smaller(slack / length);

        let (mut first, is_deep) = ((length, None), Cell::new(false));
        // Penetrating a moving surface must not let the shape sink as far into static ones, so those
        // get a pass of their own.
        let passes = if self.penetration[1] > self.penetration[0] { 2 } else { 1 };
        for (pass, penetration) in self.penetration.into_iter().enumerate().take(passes) {
            let thin = self.shape.grown(-penetration - slack);
            let blocks = |hit: &Hit| {
                is_deep.set(is_deep.get() | (f64::from(hit.depth) > radius / 4.0));
                (hit.hollow || widen(hit.normal).dot(direction) < -sliding)
                    && (pass + 1 == passes || self.world.rank(hit) == Some(Rank::Still))
            };
            let (leading_part, ahead) = if penetration == 0.0 {
                thin.leading_part(direction, self.rounding(ZERO))
            } else {
                (thin, ZERO)
            };
            let Some(hit) =
                self.world.sweep(&leading_part, from + ahead, direction * path, &blocks)
            else {
                continue;
            };
            let normal = normal_of(&hit);
            let (margin, closing) =
                (self.shape.reach(normal) - thin.reach(normal), -normal.dot(direction));
            let distance = f64::from(hit.t) * path - margin / closing.larger(sliding);
            if distance <= first.0 {
                first = (distance.larger(0.0), Some(hit));
            }
        }
        let (distance, hit) = first;
        if (is_deep.get() || self.penetration[1] > radius / 4.0)
            && let stopped @ (_, Some(_)) = self.advance_center(from, direction * distance)
        {
            return stopped;
        }
        match hit {
            None => (from + step, None),
            // A move no longer than the rounding error would gain nothing.
            Some(_) if distance <= self.rounding(from) => (from, hit),
            Some(_) => (from + direction * distance, hit),
        }
    }

    /// The contact with a flat surface that has this normal, if the shape rests on one at `position`. A ray
    /// finds it for a fraction of the cost of a sweep.
    pub(super) fn resting_on(&self, normal: Vector, position: Vector) -> Option<Hit> {
        let foot = position + self.shape.support(-normal);
        let hit = self.world.ray(foot + normal * self.skin, normal * (-2.0 * self.skin))?;
        let gap = (2.0 * f64::from(hit.t) - 1.0) * self.skin;
        (gap.abs() <= self.tolerance(position) && widen(hit.normal).dot(normal) >= 1.0 - SLIDING)
            .then_some(hit)
    }

    /// Sweeps only a sphere of the skin's radius at the centre, so the rest of the shape may penetrate.
    /// It may leave a solid that it is in, and pass the faces between solid voxels.
    pub(super) fn advance_center(&self, from: Vector, step: Vector) -> (Vector, Option<Hit>) {
        let sliding = step.length() * SLIDING;
        let blocks = |hit: &Hit| {
            let room = (self.skin - f64::from(hit.depth)).larger(0.0);
            hit.side != Side::Covered
                && hit.feature != Feature::Inside
                && (hit.hollow && hit.t > 0.0
                    || widen(hit.normal).dot(step) < -sliding.smaller(room / 2.0))
        };
        let hit = self.world.sweep(&Shape::sphere(self.skin), from, step, &blocks);
        (from + step * hit.map_or(1.0, |hit| hit.t.into()), hit)
    }
}

//! Depenetration: to the nearest free position, or else out of the surfaces of highest [`Rank`] first.
//!
//! The centre is swept along every push, so it crosses no surface.

use super::contacts::Contacts;
use super::ground::Rules;
use super::hit::{gap_of, is_triangle, normal_of};
use super::mover::Mover;
use super::nearby::is_seam;
use super::planes::{Plane, Planes};
use super::shape::Shape;
use super::world::Rank;
use crate::contact::{Vector, ZERO, perpendiculars, widen};
use crate::geometry::Feature;
use crate::search::Hit;
use hitscan_kernels::Real;

/// The most pushes in one try.
const MAX_ROUNDS: usize = 12;

/// With one more of each from the round before, the planes of all ranks fit in one list.
const MAX_PLANES_PER_RANK: usize = 4;

/// The farthest that a character is moved for each unit of penetration that this removes.
const MAX_TRAVEL_PER_DEPTH: f64 = 2.0;

const RANKS: [Rank; 5] = [Rank::Center, Rank::Ground, Rank::Still, Rank::Moving, Rank::Crowd];

/// Pushes a character out of whatever it is in. `mover` is left with the contacts near the result, and
/// any depth that remains. If nothing overlaps, those are all the contacts within `reach`.
pub(super) fn depenetrate(
    mover: &mut Mover,
    rules: Option<&Rules>,
    from: Vector,
    reach: f64,
    contacts: &mut Contacts,
) -> Vector {
    mover.gather(from, reach);
    let tolerance = mover.tolerance(from);
    if mover.nearby.depth() <= tolerance {
        return from;
    }
    Depenetration { mover, rules, from, tolerance }.run(contacts)
}

struct Depenetration<'m, 'a> {
    mover: &'m mut Mover<'a>,
    rules: Option<&'m Rules>,
    from: Vector,
    /// The depth that counts as none.
    tolerance: f64,
}

impl Depenetration<'_, '_> {
    #[inline(never)]
    fn run(&mut self, contacts: &mut Contacts) -> Vector {
        let (mover, from) = (&*self.mover, self.from);
        self.overlaps().for_each(|hit| contacts.add(mover.reported(hit)));
        let is_pushed = self.overlaps().any(|hit| mover.world.rank(hit) == Some(Rank::Moving));
        let (normal, depth) = penetration_of(&self.mover.shape, &mover.nearby.hits()[0], from);
        // Between two round things the way out is longer than the depth, by up to half the radius.
        let limit = MAX_TRAVEL_PER_DEPTH * depth + 0.75 * mover.shape.radius();
        // It climbs out of what it is deep in, but not onto the heads of a crowd.
        let is_still = self.overlaps().all(|hit| mover.world.rank(hit) == Some(Rank::Still));
        let climb = if is_still { 4.0 * depth } else { 0.0 };
        if let Some(free) = self.nearest_free(from, limit) {
            return free;
        }
        let held = self.resolve_by_rank(contacts);
        if !is_pushed
            && self.mover.nearby.depth() > self.mover.skin
            && let Some(free) = self.try_directions(normal, limit, climb)
        {
            self.gather(free);
            return self.nearest_free(free, f64::INFINITY).unwrap_or(free);
        }
        if self.mover.nearby.depth() > self.tolerance {
            let Mover { world, shape, nearby, .. } = &*self.mover;
            let still = |hit: &Hit| world.rank(hit).filter(|&rank| rank == Rank::Still);
            let depth =
                world.ranked(&still).deepest(shape, held).map_or(0.0, |hit| hit.depth.into());
            self.mover.penetration =
                [if depth > self.tolerance { depth } else { 0.0 }, nearby.depth()];
        }
        held
    }

    fn gather(&mut self, position: Vector) {
        self.mover.gather(position, self.mover.shape.radius() / 4.0 + 2.0 * self.mover.skin);
    }

    fn overlaps(&self) -> impl Iterator<Item = &Hit> {
        self.mover.nearby.within(-self.tolerance)
    }

    /// The half-space of the steps from the start that clear a contact found at `position`, as the
    /// normal and the `least` of a [`Plane`].
    fn plane(&self, hit: &Hit, position: Vector) -> (Vector, f64) {
        let (normal, depth) = penetration_of(&self.mover.shape, hit, position);
        (normal, depth + normal.dot(position - self.from))
    }

    /// From `position`, whose contacts are gathered, finds the free place nearest to the start, if that
    /// is within `limit`. Each round heads for the nearest place that the tangent planes allow. A
    /// tangent plane only holds near its contact, so contacts are gathered again after each round.
    fn nearest_free(&mut self, mut position: Vector, limit: f64) -> Option<Vector> {
        let (radius, mut free) = (self.mover.shape.radius(), None);
        for _ in 0..MAX_ROUNDS {
            let (nearby, mut planes) = (&self.mover.nearby, Planes::default());
            let is_free = nearby.depth() <= self.tolerance;
            for (index, hit) in nearby.hits().iter().enumerate() {
                // Other overlaps have unreliable normals if they are seams of the deepest, or if that
                // is very deep.
                let is_hidden = index > 0
                    && f64::from(hit.depth) > self.tolerance
                    && (nearby.depth() > radius / 2.0
                        || is_seam(hit, &nearby.hits()[0], self.tolerance));
                if !is_hidden {
                    let (normal, least) = self.plane(hit, position);
                    planes.push(normal, least, ());
                }
            }
            let distance = (position - self.from).length();
            free = if is_free && distance <= limit { Some(position) } else { free };
            let Some(goal) = planes.nearest(ZERO) else { break };
            let step = self.from + goal - position;
            let max_step = match nearby.hits().first() {
                Some(deepest) if !is_free => (MAX_TRAVEL_PER_DEPTH
                    * penetration_of(&self.mover.shape, deepest, position).1)
                    .larger(radius / 2.0),
                _ => nearby.reach,
            };
            let length = step.length().smaller(max_step);
            if length <= self.tolerance / 2.0
                || is_free && distance - goal.length() <= self.tolerance
            {
                break;
            }
            let stopped;
            (position, stopped) =
                self.mover.advance_center(position, step * (length / step.length()));
            self.gather(position);
            if stopped.is_some() || (position - self.from).length() > limit + radius {
                break;
            }
        }
        if let Some(free) = free.filter(|&free| free != position) {
            self.gather(free);
        }
        free
    }

    /// Looks for a free place where the planes lead to none: up, and each way along the deepest surface,
    /// whose `normal` is given. Upwards it may `climb` beyond the `limit`, by up to half its height.
    fn try_directions(&self, normal: Vector, limit: f64, climb: f64) -> Option<Vector> {
        let (mover, radius) = (&*self.mover, self.mover.shape.radius());
        let up = self.rules.map_or(normal, |rules| rules.up);
        let along = normal.cross(up).normalized().unwrap_or(perpendiculars(normal)[0]);
        let (across, near) = (normal.cross(along), limit.smaller(2.25 * radius));
        let far = limit + mover.shape.reach(up).smaller(climb);
        let directions = [up * far, along * near, along * -near, across * near, across * -near];
        let steps = (1..=4).flat_map(|quarters| {
            directions.map(|direction| direction * (f64::from(quarters) / 4.0))
        });
        let is_free = |&step: &Vector| {
            let deepest = mover.world.deepest(&mover.shape, self.from + step);
            deepest.is_none_or(|hit| f64::from(hit.depth) <= self.tolerance)
                && mover.advance_center(self.from, step).1.is_none()
        };
        let mut nearest: Option<Vector> = None;
        for step in steps {
            if nearest.is_none_or(|nearest| step.length() < nearest.length()) && is_free(&step) {
                nearest = Some(step);
            }
        }
        nearest.map(|step| self.from + step)
    }

    /// With no free position, reduces the penetration of each rank in turn, and gathers the contacts at
    /// the result. Surfaces of one rank share the remaining depth equally, so between two walls it
    /// keeps to the middle.
    ///
    /// A round moves no farther than contacts were gathered, so it never enters an unseen surface of a
    /// higher rank.
    fn resolve_by_rank(&mut self, contacts: &mut Contacts) -> Vector {
        let (mut position, mut last) = (self.from, [None; RANKS.len()]);
        let max_step = self.mover.shape.radius() / 4.0;
        for _ in 0..MAX_ROUNDS {
            // A surface of many triangles can fill the list of contacts and crowd out the surface just
            // left, so one plane of each rank is carried over from the last round.
            let (mut planes, mut surfaces) = (Planes::default(), Planes::default());
            for (rank, (normal, least)) in
                RANKS.into_iter().zip(last).filter_map(|(rank, plane)| Some((rank, plane?)))
            {
                planes.push(normal, least, rank);
            }
            let mut is_in_floor = false;
            for rank in RANKS.into_iter().skip(1) {
                self.gather_rank(position, rank);
                let mut count = 0;
                for hit in self.mover.nearby.hits() {
                    let (point, (normal, least)) = (widen(hit.point), self.plane(hit, position));
                    // The floor's inner edges can look like walls, but only go deep where the floor does.
                    let is_overlap = f64::from(hit.depth) > self.tolerance;
                    is_in_floor |= rank == Rank::Ground && is_overlap;
                    let may_be_floor = rank == Rank::Still && (is_in_floor || !is_overlap);
                    let hides = |surface: &Plane<Rank>| {
                        (surface.kind == rank || may_be_floor)
                            && surface.shortfall(point) >= -self.tolerance
                    };
                    if count == MAX_PLANES_PER_RANK || surfaces.all().iter().any(hides) {
                        continue;
                    }
                    if is_overlap {
                        contacts.add(self.mover.reported(hit));
                    }
                    if count == 0 {
                        last[rank as usize] = Some((normal, least));
                    }
                    surfaces.push(normal, normal.dot(point), rank);
                    planes.push(normal, least, rank);
                    count += 1;
                }
            }
            let step = self.from + relaxed_step(&planes) - position;
            let length = step.length();
            if length <= self.tolerance / 2.0 {
                break;
            }
            let stopped;
            (position, stopped) =
                self.mover.advance_center(position, step * (max_step / length).smaller(1.0));
            if let Some(normal) = stopped.as_ref().map(normal_of) {
                last[Rank::Center as usize] = Some((normal, normal.dot(position - self.from)));
            }
        }
        self.gather(position);
        position
    }

    /// Gathers the surfaces of one rank alone.
    fn gather_rank(&mut self, position: Vector, rank: Rank) {
        let (Mover { world, shape, skin, nearby, .. }, rules) = (&mut *self.mover, self.rules);
        let is_ground = |hit: &Hit| {
            rules.is_some_and(|rules| rules.is_walkable(penetration_of(shape, hit, position).0))
        };
        let ranks = |hit: &Hit| {
            let own = world
                .rank(hit)
                .map(|own| if own == Rank::Still && is_ground(hit) { Rank::Ground } else { own });
            own.filter(|&own| own == rank)
        };
        nearby.gather(&world.ranked(&ranks), shape, position, shape.radius() / 4.0 + 2.0 * *skin);
    }
}

/// The direction and length of the push out of one contact, for a shape at `position`.
fn penetration_of(shape: &Shape, hit: &Hit, position: Vector) -> (Vector, f64) {
    // Where the axis pierces a small triangle, the shortest way off it leads into the next.
    let is_flat = is_triangle(hit) || hit.solid != 0 && hit.feature != Feature::Inside;
    if is_flat && hit.depth >= shape.radius() as f32 {
        let face = widen(hit.face_normal).normalized().unwrap_or(ZERO);
        let height = face.dot(position - widen(hit.point));
        return (if height < 0.0 { -face } else { face }, shape.reach(face) - height.abs());
    }
    (normal_of(hit), -gap_of(hit))
}

/// The shortest step that the planes allow, once those of each rank in turn have been moved back by
/// some `give`.
///
/// The cost, the step's length plus [`MAX_TRAVEL_PER_DEPTH`] times the give, is convex in the give, so
/// ternary search finds its minimum.
fn relaxed_step(planes: &Planes<Rank>) -> Vector {
    let (mut gives, mut step) = ([0.0; RANKS.len()], ZERO);
    for rank in RANKS {
        let attempt = |give: f64| {
            planes.nearest_with(ZERO, &|plane| {
                let give = if plane.kind == rank { give } else { gives[plane.kind as usize] };
                (plane.kind <= rank).then_some(plane.least - give)
            })
        };
        let own = planes.all().iter().filter(|plane| plane.kind == rank);
        let (mut low, mut high) =
            (0.0, own.fold(0.0, |most, plane| plane.shortfall(step).larger(most)));
        if high == 0.0 {
            continue;
        }
        // Planes that are all but opposite make the search noisy, so it keeps the best that it has seen.
        let mut best = (step.length() + MAX_TRAVEL_PER_DEPTH * high, step, high);
        let mut cost = |give| {
            let Some(step) = attempt(give) else { return f64::INFINITY };
            let cost = step.length() + MAX_TRAVEL_PER_DEPTH * give;
            best = if cost < best.0 { (cost, step, give) } else { best };
            cost
        };
        for _ in 0..32 {
            let [first, second] = [7.0, 9.0].map(|share| low + (high - low) * (share / 16.0));
            let early = cost(first);
            if early < f64::INFINITY && early <= cost(second) { high = second } else { low = first }
        }
        (_, step, gives[rank as usize]) = best;
    }
    step
}

//! One move through a step in which other things move: they carry and push the character first, and it
//! then makes its own move among them where they end.
//!
//! The step is cut into slices in which nothing near goes more than half the radius, so each surface that
//! comes at the character is still on the same side of its centre, and depenetration pushes it the right way.

use super::character::{Character, MoveError};
use super::contacts::{Buffer, Collision, Contacts};
use super::depenetration::depenetrate;
use super::ground::Rules;
use super::hit::normal_of;
use super::moved::Moved;
use super::mover::{Mover, with_skin};
use super::sliding::Slide;
use super::solve::{crushing_contact, solve};
use super::world::{Rank, Ranks, World};
use crate::contact::{Vector, perpendiculars, widen};
use crate::geometry::Aabb;
use crate::placement::Trajectory;
use crate::search::{Hit, JointVisitor};
use hitscan_kernels::{Real, Vec3};

const MAX_SLICES: f64 = 64.0;

/// A scene through one step.
pub(crate) trait Step {
    /// Shows `visit` the world at a time from 0 to 1.
    fn at(&self, time: f32, visit: &mut dyn FnMut(World));

    /// Shows `visit` each instance that moves and may touch `bounds`, and how far any of it goes.
    fn movers(&self, bounds: Aabb, visit: &mut dyn FnMut(u32, f32));

    /// Shows the transforms that place what a hit is on, unless its whole instance stands still.
    fn joints(&self, hit: &Hit, visit: JointVisitor);
}

impl dyn Step + '_ {
    pub(super) fn rank(&self, hit: &Hit) -> Rank {
        let mut moves = false;
        self.joints(hit, &mut |[start, end]| moves |= start != end);
        if moves { Rank::Moving } else { Rank::Still }
    }

    /// Calls `ask` with the trajectory of the part that a hit is on, if that moves.
    fn along<R>(&self, hit: &Hit, ask: impl FnOnce(&Trajectory) -> R) -> Option<R> {
        let joints = |visit: JointVisitor| self.joints(hit, visit);
        (self.rank(hit) == Rank::Moving).then(|| ask(&Trajectory::new(&joints)))
    }

    fn velocity(&self, hit: &Hit) -> [f32; 3] {
        self.along(hit, |trajectory| trajectory.velocity_at(1.0, hit.point)).unwrap_or_default()
    }

    /// Fills in `push` and `velocity` for the contacts of a character that went at `velocity`.
    pub(super) fn describe(&self, contacts: &mut [Collision], velocity: Vector) {
        for contact in contacts {
            let (normal, own) = (normal_of(&contact.hit), self.velocity(&contact.hit));
            let closing = normal.dot(velocity - widen(own)).smaller(0.0);
            (contact.push, contact.velocity) = ((normal * closing).to_result(), own);
        }
    }
}

/// What the things that move have done to a character in one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Ride {
    /// How far it went.
    pub(super) offset: Vector,
    /// How far its ground would have taken it.
    pub(super) carried: Vector,
    /// The angle by which its ground turned about the up direction.
    pub(super) turn: f64,
    /// Whether anything but its ground moved it.
    pub(super) is_pushed: bool,
    /// The deepest contact that crushed it before the step's end.
    pub(super) crushed: Option<Hit>,
}

/// Carries and pushes a character through the step. It passes through the instances that are `ignored`.
pub(super) fn ride(
    step: &dyn Step,
    ignored: &dyn Fn(u32) -> bool,
    character: &Character,
    from: Vector,
    contacts: &mut Contacts,
) -> Ride {
    let (shape, skin) = with_skin(character, from.largest_magnitude());
    let travel_within = |margin: f64| {
        let reach = Vec3::splat(shape.size() * 2.0 + margin);
        let (bounds, mut most) =
            (Aabb::new((from - reach).to_result(), (from + reach).to_result()), None);
        step.movers(bounds, &mut |instance, travel| {
            if !ignored(instance) {
                most = Some(f64::from(travel).larger(most.unwrap_or(0.0)));
            }
        });
        most
    };
    // A platform may carry it within reach of a faster one, so the search is repeated that much wider.
    let Some(travel) =
        travel_within(2.0 * skin).and_then(|travel| travel_within(2.0 * skin + travel))
    else {
        return Ride::default();
    };
    let slices = (2.0 * travel / shape.radius() + 1.0).smaller(MAX_SLICES) as u8;
    let (rules, magnitude) = (character.walk.as_ref().map(Rules::new), from.largest_magnitude());
    let all = |hit: &Hit| (!ignored(hit.instance)).then(|| step.rank(hit));
    let still = |hit: &Hit| all(hit).filter(|&rank| rank == Rank::Still);

    let mut ground = None;
    if let Some(rules) = &rules {
        step.at(0.0, &mut |world| {
            let mover = &mut Mover::new(world.ranked(&all), character, magnitude);
            mover.gather(from, 2.0 * mover.skin);
            ground = rules.support(mover, from).map(|footing| (footing.hit, rules.up));
        });
    }
    let (mut ride, mut position) = (Ride::default(), from);
    for slice in 1..=slices {
        let times = [slice - 1, slice].map(|slice| f32::from(slice) / f32::from(slices));
        // The point carried is the centre of the lower sphere, so tilting ground does not roll a
        // capsule away.
        let (carry, turn) = ground
            .and_then(|(hit, up)| {
                let foot = position - up * (shape.reach(up) - shape.radius());
                step.along(&hit, |trajectory| carry(trajectory, times, foot, up))
            })
            .unwrap_or_default();
        step.at(times[1], &mut |world| {
            let mover = &mut Mover::new(world.ranked(&still), character, magnitude);
            let mut slide = Slide::new(position, carry);
            slide.fly(mover, contacts);
            mover.world = world.ranked(&all);
            position = depenetrate(mover, rules.as_ref(), slide.position, 0.0, contacts);
            if slice < slices && mover.penetration[1] > mover.skin {
                let worst = [ride.crushed, crushing_contact(mover.world, character, position)]
                    .into_iter()
                    .flatten();
                ride.crushed = worst.max_by(|a, b| a.depth.total_cmp(&b.depth));
            }
        });
        (ride.carried, ride.turn) = (ride.carried + carry, ride.turn + turn);
    }
    let offset = position - from;
    Ride { offset, is_pushed: (offset - ride.carried).largest_magnitude() > skin / 4.0, ..ride }
}

/// How far a point is carried between two times, and the angle by which it turns about `up`.
fn carry(trajectory: &Trajectory, times: [f32; 2], point: Vector, up: Vector) -> (Vector, f64) {
    let [start, end] = times.map(|time| trajectory.state(time.into()).0);
    let carried = |vector: Vector| end.linear.times(start.linear.inverse().times(vector));
    let (ahead, arm) = (perpendiculars(up)[0], point - start.translation);
    let turned = carried(ahead);
    match trajectory.turns() {
        true => (
            end.translation + carried(arm) - point,
            libm::atan2(ahead.cross(turned).dot(up), ahead.dot(turned)),
        ),
        false => (end.translation - start.translation, 0.0),
    }
}

/// A character's own move, from where its `ride` has left it.
pub(super) fn own_move(
    step: &dyn Step,
    ranks: Ranks,
    character: &Character,
    (position, ride): (Vector, &Ride),
    motion: Vector,
    contacts: &mut Contacts,
) -> Moved {
    let mut moved = None;
    step.at(1.0, &mut |world| {
        moved = Some(solve(world.ranked(ranks), character, position, motion, contacts))
    });
    let moved = moved.expect("a step shows its world");
    Moved {
        ground_velocity: moved.ground.map_or([0.0; 3], |ground| step.velocity(&ground)),
        ground_turn: ride.turn as f32 + 0.0,
        crushed: moved.crushed.or(ride.crushed),
        ..moved
    }
}

pub(crate) fn move_character(
    step: &dyn Step,
    character: &Character,
    position: [f32; 3],
    motion: [f32; 3],
    buffer: &mut [Collision],
) -> Result<Moved, MoveError> {
    character.check(position, motion)?;
    let (from, motion) = (widen(position), widen(motion));
    let contacts = &mut Contacts::new(Buffer::Collisions(buffer));
    let ride = ride(step, &|_| false, character, from, contacts);
    let moved = own_move(
        step,
        &|hit| Some(step.rank(hit)),
        character,
        (from + ride.offset, &ride),
        motion,
        contacts,
    );
    step.describe(&mut buffer[..moved.contacts.count], motion + ride.carried);
    Ok(moved)
}

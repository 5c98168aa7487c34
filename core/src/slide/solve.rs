//! One whole move among things that stay where they are: depenetration, then a walk or a slide.

use super::character::{Character, MoveError};
use super::contacts::Contacts;
use super::depenetration::depenetrate;
use super::ground::Rules;
use super::moved::{End, Moved, State};
use super::mover::{Mover, with_skin};
use super::sliding::Slide;
use super::walk::Walker;
use super::world::World;
use crate::contact::{Vector, ZERO, widen};
use crate::search::Hit;

pub(crate) fn move_and_slide(
    world: World,
    character: &Character,
    position: [f32; 3],
    motion: [f32; 3],
    contacts: &mut Contacts,
) -> Result<Moved, MoveError> {
    character.check(position, motion)?;
    Ok(solve(world, character, widen(position), widen(motion), contacts))
}

/// The same, for numbers that have been checked.
pub(super) fn solve(
    world: World,
    character: &Character,
    position: Vector,
    motion: Vector,
    contacts: &mut Contacts,
) -> Moved {
    let (rules, listed) = (character.walk.as_ref().map(Rules::new), contacts.written);
    let mut magnitude = position.largest_magnitude();
    loop {
        let mover = &mut Mover::new(world, character, magnitude);
        // Gather contacts a little beyond the motion, since a slope lengthens it. For a long motion,
        // sweeping is cheaper than gathering.
        let (wanted, radius) = (1.125 * motion.length(), mover.shape.radius());
        let reach = 2.0 * mover.skin + if wanted < radius / 2.0 { wanted } else { 0.0 };
        let start = depenetrate(mover, rules.as_ref(), position, reach, contacts);
        let End { position, velocity, ground, state } = match &rules {
            Some(rules) => Walker { mover, rules }.walk(start, motion, contacts),
            None => fly(mover, start, motion, contacts),
        };
        // The magnitude at least doubles each time, so this ends.
        if let Some(greater) = mover.retry_magnitude.get() {
            (magnitude, contacts.written) = (greater, listed);
            continue;
        }
        let squeezed = mover.penetration[1] > mover.skin;
        return Moved {
            position: position.to_result(),
            ground,
            contacts: contacts.written,
            squeezed,
            state,
            velocity: velocity.to_result(),
            crushed: if mover.penetration[1] > 0.0 {
                crushing_contact(world, character, position)
            } else {
                None
            },
            ground_velocity: [0.0; 3],
            ground_turn: 0.0,
        };
    }
}

fn fly(mover: &Mover, start: Vector, motion: Vector, contacts: &mut Contacts) -> End {
    let mut slide = Slide::new(start, motion);
    slide.fly(mover, contacts);
    End {
        position: slide.position,
        velocity: slide.clip(motion),
        ground: None,
        state: State::Airborne,
    }
}

/// The deepest penetration of a character's shape without its skin.
pub(super) fn crushing_contact(
    world: World,
    character: &Character,
    position: Vector,
) -> Option<Hit> {
    world.deepest(&character.form.into(), position).filter(|hit| hit.depth > 0.0)
}

pub(crate) fn change_shape(
    world: World,
    [from, to]: [&Character; 2],
    position: [f32; 3],
) -> Result<Option<[f32; 3]>, MoveError> {
    from.check(position, [0.0; 3])?;
    to.check(position, [0.0; 3])?;
    let position = widen(position);
    let height = |character, up| with_skin(character, position.largest_magnitude()).0.reach(up);
    let up = to.walk.as_ref().map(|walk| Rules::new(walk).up);
    let rise = up.map_or(ZERO, |up| up * (height(to, up) - height(from, up)));
    let (center, stopped) =
        Mover::new(world, to, position.largest_magnitude()).advance_center(position, rise);
    Ok((stopped.is_none() && crushing_contact(world, to, center).is_none())
        .then(|| center.to_result()))
}

//! Plays a level with a crowd in it, and draws the end. The player shoves a crate, goes through a turning
//! door and sets off a lift, which then comes down on a bystander and has to stop.
//!
//!     cargo run --release --example crowd -- [OUT.png]

mod level;
#[path = "../picture/mod.rs"]
mod picture;

use std::error::Error;

use hitscan::scene::{ContactEvent, Contacts, InstanceOptions};
use hitscan::slide::{Character, Member, Walk};
use hitscan::{Collider, Primitive, Scene, Transform};
use level::{DECK_HEIGHT, DOOR, LIFT, Level, PLAYER, SOLID, TRIGGER, door_at, lift_at};
use picture::Picture;

/// In metres and seconds.
const SPEED: f32 = 2.5;
const GRAVITY: f32 = 10.0;
const FRAME: f32 = 1.0 / 60.0;
const FRAMES: usize = 1200;

/// The places of those with a part to play among the members.
const HERO: usize = 0;
const CRATE: usize = 1;
const BYSTANDER: usize = 2;

/// Where the player heads for, in x and z. The lift is waited on.
const ROUTE: [[f32; 2]; 7] =
    [[-7.0, -2.0], [-6.5, 1.6], [-3.0, 4.0], [1.0, 4.0], LIFT, [6.0, -3.0], [3.5, -3.0]];

fn join(
    scene: &mut Scene,
    character: Character,
    [x, z]: [f32; 2],
    mask: u32,
) -> Result<Member, Box<dyn Error>> {
    let (shape, options) =
        (Primitive::new(character.to_solid())?, InstanceOptions::new().mask(mask));
    let handle = scene.edit().insert_with(
        shape.into(),
        Transform::from_translation([x, 1.3, z]),
        options,
    )?;
    let mut member = Member::new(handle, character);
    (member.mask, member.moved.position) = (SOLID, [x, 1.3, z]);
    Ok(member)
}

/// Sets a member walking towards a place, and says whether it is there.
fn head_for(member: &mut Member, [x, z]: [f32; 2], speed: f32) -> bool {
    let (dx, dz) = (x - member.moved.position[0], z - member.moved.position[2]);
    let share = (speed * FRAME / dx.hypot(dz)).min(1.0);
    member.motion = [dx * share, member.moved.velocity[1] - GRAVITY * FRAME * FRAME, dz * share];
    dx.hypot(dz) < 0.2
}

fn main() -> Result<(), Box<dyn Error>> {
    let out = std::env::args().nth(1).unwrap_or("crowd.png".into());
    let Level { mut scene, door, lift, trigger } = level::build()?;
    let walk = Walk::new([0.0, 1.0, 0.0]).step_height(0.3).snap_distance(0.3);
    let person = Character::capsule([0.0, 0.5, 0.0], 0.35).walking(walk);
    let crate_ =
        Character::oriented_box([0.5; 3], [0.0, 0.0, 0.0, 1.0]).walking(walk.step_height(0.0));
    let mut members = vec![
        join(&mut scene, person, [-7.5, -4.5], SOLID | PLAYER)?,
        join(&mut scene, crate_, [-6.8, -0.6], SOLID)?,
        join(&mut scene, person, [8.0, 3.0], SOLID)?,
    ];
    for i in 0..12 {
        members.push(join(
            &mut scene,
            person,
            [-4.2 + (i % 3) as f32, -5.0 + (i / 3) as f32],
            SOLID,
        )?);
    }

    let (mut sensor, mut events) =
        (Contacts::between(TRIGGER, PLAYER), [ContactEvent::default(); 4]);
    let (mut height, mut climb, mut leg, mut shove, mut trail) =
        (0.0f32, 0.0, 0, [0.0; 3], Vec::new());
    let mut was_shoved = false;
    for frame in 0..FRAMES {
        // First the level moves.
        height = (height + climb * FRAME).min(DECK_HEIGHT - 0.15);
        let mut edit = scene.edit();
        edit.begin_step();
        edit.move_to(door, door_at(0.9 * FRAME * frame as f32))?;
        edit.move_to(lift, lift_at(height))?;
        edit.commit()?;

        // Then everyone decides.
        let is_waiting = ROUTE[leg] == LIFT && height < DECK_HEIGHT - 0.2;
        if head_for(&mut members[HERO], ROUTE[leg], SPEED) && !is_waiting && leg + 1 < ROUTE.len() {
            leg += 1;
            if leg + 1 == ROUTE.len() {
                println!("frame {frame:4}: the player is on the deck, and the lift goes down");
                climb = -0.3;
            }
        }
        let [x, _, z] = members[CRATE].moved.position;
        head_for(&mut members[CRATE], [x + shove[0], z + shove[2]], SPEED);
        head_for(
            &mut members[BYSTANDER],
            if height > 2.0 || leg > 4 { [LIFT[0], LIFT[1] + 1.05] } else { [8.0, 3.0] },
            SPEED,
        );
        for (i, member) in members.iter_mut().enumerate().skip(3) {
            let goal = match member.moved.position {
                _ if frame < 75 * i - 100 => [-3.5, -1.5],
                [x, _, z] if x < DOOR[0] && z < DOOR[1] + 0.8 => [-3.2, 4.5],
                [x, _, _] if x < DOOR[0] + 1.0 => [1.0, 4.0],
                _ => [5.5, 4.0],
            };
            head_for(member, goal, 0.8 * SPEED);
        }

        // Then they all move, and the game answers what happened.
        let crate_instance = members[CRATE].handle.index();
        shove = [0.0; 3];
        scene.move_crowd(&mut members, |index, contact| {
            if index == HERO && contact.hit.instance == crate_instance {
                shove = contact.push;
            }
        })?;
        if shove != [0.0; 3] && !std::mem::replace(&mut was_shoved, true) {
            println!("frame {frame:4}: the player shoves the crate");
        }
        if let [ContactEvent::Began(_), ..] = sensor.update(&scene, &mut events)? {
            println!("frame {frame:4}: the player enters the trigger, and the lift goes up");
            climb = 1.0;
        }
        if let Some(hit) = members[BYSTANDER]
            .moved
            .crushed
            .filter(|hit| hit.instance == lift.index() && climb < 0.0)
        {
            println!(
                "frame {frame:4}: the lift is {:.1} mm into a bystander, and stops",
                1e3 * hit.depth
            );
            climb = 0.0;
        }
        trail.push((members[HERO].moved, members[CRATE].moved.position));
    }

    let color = |instance| match scene.handle(instance) {
        Some(handle) if handle == members[HERO].handle => [70, 130, 240],
        Some(handle) if handle == members[CRATE].handle => [190, 130, 70],
        Some(handle) if handle == door || handle == lift => [250, 200, 80],
        Some(handle) if handle == trigger || instance == 0 => [225; 3],
        _ if members
            .iter()
            .any(|member| member.handle.index() == instance && member.moved.crushed.is_some()) =>
        {
            [230, 50, 40]
        }
        _ => [150, 190, 170],
    };
    let mut picture = Picture::of(&scene.query().mask(SOLID), |hit| color(hit.instance));
    for (moved, [x, _, z]) in trail {
        let is_carried = moved.ground_velocity != [0.0; 3];
        let feet = [moved.position[0], moved.position[1] - 0.8, moved.position[2]];
        picture.ball(feet, 0.06, if is_carried { [200, 60, 220] } else { [70, 130, 240] });
        picture.ball([x, 0.0, z], 0.06, [190, 130, 70]);
    }
    picture.save(&out)?;
    println!("drew {out}: the player's path is blue, and purple where the lift carries it");
    Ok(())
}

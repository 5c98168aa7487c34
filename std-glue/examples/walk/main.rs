//! Walks a capsule through a level and draws its path: along a wall, up stairs, off a ledge, into a
//! slope that is too steep, and up one that is not.
//!
//!     cargo run --release --example walk -- [OUT.png]

mod level;
#[path = "../picture/mod.rs"]
mod picture;

use std::error::Error;

use hitscan::slide::{Character, Walk};
use hitscan::{Collider, Mesh};
use picture::Picture;

const RADIUS: f32 = 0.4;
const HALF_AXIS: [f32; 3] = [0.0, 0.5, 0.0];
/// In metres and seconds.
const SPEED: f32 = 3.0;
const GRAVITY: f32 = 10.0;
const FRAME: f32 = 1.0 / 60.0;

/// What the player does, the x and z that they head for, and for how many frames at most.
const ROUTE: [(&str, [f32; 2], usize); 7] = [
    ("slides along the wall", [-7.5, -1.0], 400),
    ("reaches the stairs", [-7.5, -4.0], 100),
    ("climbs them", [0.0, -4.0], 200),
    ("drops off the ledge", [0.0, 1.0], 200),
    ("is stopped by a slope of 60°", [6.0, 1.0], 110),
    ("goes round it", [1.0, 4.5], 200),
    ("climbs a slope of 25°", [7.5, 4.5], 200),
];

/// Where the capsule's centre is after one frame.
struct Step {
    position: [f32; 3],
    is_on_ground: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    let out = std::env::args().nth(1).unwrap_or("walk.png".into());
    let level = Mesh::from_soup(&level::triangles())?;
    let walk = Walk::new([0.0, 1.0, 0.0]).step_height(0.3).snap_distance(0.3);
    let player = Character::capsule(HALF_AXIS, RADIUS).walking(walk);

    let (mut position, mut fall_speed, mut trail) = ([-2.0, 1.0, 5.0], 0.0, Vec::new());
    for (deed, [x, z], frames) in ROUTE {
        for _ in 0..frames {
            let (dx, dz) = (x - position[0], z - position[2]);
            let share = SPEED * FRAME / dx.hypot(dz);
            if share >= 1.0 {
                break;
            }
            fall_speed += GRAVITY * FRAME;
            let motion = [dx * share, -fall_speed * FRAME, dz * share];
            let moved = level.move_and_slide(&player, position, motion, &mut [])?;
            if moved.ground.is_some() {
                fall_speed = 0.0;
            }
            position = moved.position;
            trail.push(Step { position, is_on_ground: moved.ground.is_some() });
        }
        println!("frame {:4}: {deed}, and is at {position:.2?}", trail.len());
    }
    draw(&level, &trail).save(&out)?;
    println!("drew {out}: the path is green on the ground and red in the air");
    Ok(())
}

fn draw(level: &Mesh, trail: &[Step]) -> Picture {
    let mut picture =
        Picture::of(level, |hit| if hit.point[1] > 0.01 { [250, 220, 170] } else { [225; 3] });
    for (frame, step) in trail.iter().enumerate() {
        let along = |share: f32| [0, 1, 2].map(|i| step.position[i] + HALF_AXIS[i] * share);
        let color = if step.is_on_ground { [40, 170, 70] } else { [230, 50, 40] };
        picture.ball(along(-1.6), 0.07, color);
        if frame % 110 == 0 || frame + 1 == trail.len() {
            (-16..=16).for_each(|i| picture.ball(along(i as f32 / 16.0), RADIUS, [70, 130, 240]));
        }
    }
    picture
}

//! A yard with a wall across it, a turning door in the wall, and a lift up to a deck.

use std::error::Error;

use hitscan::scene::{Handle, InstanceOptions};
use hitscan::solid::Solid;
use hitscan::{Aabb, Primitive, Scene, Shape, SolidSet, Transform};

/// The bits of the instances' masks.
pub const SOLID: u32 = 1;
pub const TRIGGER: u32 = 2;
pub const PLAYER: u32 = 4;

pub const DECK_HEIGHT: f32 = 2.5;
/// In x and z.
pub const DOOR: [f32; 2] = [-1.0, 2.5];
pub const LIFT: [f32; 2] = [6.0, -0.8];

pub struct Level {
    pub scene: Scene,
    pub door: Handle,
    pub lift: Handle,
    pub trigger: Handle,
}

pub fn door_at(radians: f32) -> Transform {
    Transform::from_axis_angle([0.0, 1.0, 0.0], radians).translated([DOOR[0], 0.0, DOOR[1]])
}

pub fn lift_at(height: f32) -> Transform {
    Transform::from_translation([LIFT[0], height, LIFT[1]])
}

fn blocks(corners: &[[[f32; 3]; 2]]) -> Result<Shape, Box<dyn Error>> {
    let solids: Vec<Solid> = corners.iter().map(|&[min, max]| Aabb::new(min, max).into()).collect();
    Ok(SolidSet::build(&solids)?.into())
}

pub fn build() -> Result<Level, Box<dyn Error>> {
    let yard = blocks(&[
        [[-9.0, -0.3, -6.0], [9.0, 0.0, 6.0]],
        [[-1.2, 0.0, -6.0], [-0.8, 1.2, -0.2]],
        [[-1.2, 0.0, 5.2], [-0.8, 1.2, 6.0]],
        [[2.5, 0.0, -6.0], [9.0, DECK_HEIGHT, -2.1]],
        [[-9.0, 0.0, -6.0], [-5.0, 0.25, -3.0]],
    ])?;
    let wings = blocks(&[[[-2.6, 0.05, -0.05], [2.6, 1.5, 0.05]]])?;
    let plate = Primitive::new(Aabb::new([-1.2, 0.0, -1.2], [1.2, 0.15, 1.2]))?;
    let zone = Primitive::new(Aabb::new([-0.3, 0.0, -0.3], [0.3, 1.0, 0.3]))?;

    let (mut scene, solid) = (Scene::new(), InstanceOptions::new().mask(SOLID));
    let mut edit = scene.edit();
    edit.insert_with(yard, Transform::IDENTITY, solid)?;
    let door = edit.insert_with(wings, door_at(0.0), solid)?;
    let lift = edit.insert_with(plate.into(), lift_at(0.0), solid)?;
    let trigger = edit.insert_with(zone.into(), lift_at(0.0), solid.mask(TRIGGER))?;
    edit.commit()?;
    Ok(Level { scene, door, lift, trigger })
}

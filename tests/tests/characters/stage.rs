//! Scenes for the tests in which things move.

use crate::support::{Place, block, mesh};
use glam::DQuat;
use hitscan::scene::{Handle, InstanceOptions};
use hitscan::slide::{Character, Member};
use hitscan::{OrientedBox, Primitive, Scene, Shape, Transform, Transform64};
use hitscan_tests::{Triangle, V, narrow};

pub fn placed(turn: DQuat, position: V) -> Transform64 {
    Transform::from_quaternion(turn.as_quat().to_array()).at(position.to_array())
}

/// A box about its own origin, as a solid or as triangles.
pub fn slab(half: V, is_solid: bool) -> Shape {
    match is_solid {
        true => Primitive::new(OrientedBox::new([0.0; 3], narrow(half))).unwrap().into(),
        false => mesh(&block(V::ZERO, half)).into(),
    }
}

/// A scene that is described in the frame of a place.
pub struct Stage {
    pub scene: Scene,
    pub place: Place,
}

impl Stage {
    pub fn new(place: Place, level: &[Triangle]) -> Stage {
        let mut stage = Stage { scene: Scene::new(), place };
        stage.add(mesh(level).into(), DQuat::IDENTITY, V::ZERO);
        stage
    }

    fn transform(&self, turn: DQuat, position: V) -> Transform64 {
        placed(self.place.turn * turn, self.place.origin + self.place.turn * position)
    }

    pub fn add(&mut self, shape: Shape, turn: DQuat, position: V) -> Handle {
        let transform = self.transform(turn, position);
        self.scene.edit().insert_with(shape, transform, InstanceOptions::new()).unwrap()
    }

    /// Adds a character, whose shape has already been turned.
    pub fn join(&mut self, character: Character, position: V) -> Member {
        let shape = Primitive::new(character.to_solid()).unwrap().into();
        let transform =
            Transform64::from_position(self.transform(DQuat::IDENTITY, position).position());
        let handle =
            self.scene.edit().insert_with(shape, transform, InstanceOptions::new()).unwrap();
        Member::new(handle, character)
    }

    /// Begins a step in which these things move.
    pub fn step(&mut self, moves: &[(Handle, DQuat, V)]) {
        let ends: Vec<_> =
            moves.iter().map(|&(handle, turn, at)| (handle, self.transform(turn, at))).collect();
        let mut edit = self.scene.edit();
        edit.begin_step();
        ends.into_iter().for_each(|(handle, end)| edit.move_to(handle, end).unwrap());
        edit.commit().unwrap();
    }

    pub fn position(&self, member: &Member) -> V {
        let position = V::from(self.scene.transform64(member.handle).unwrap().position());
        self.place.turn.inverse() * (position - self.place.origin)
    }
}

//! Levels and walkers that the tests share.

use glam::DQuat;
use hitscan::slide::{Character, Moved, Walk};
use hitscan::{Collider, Mesh};
use hitscan_tests::{Rng, Triangle, V, narrow, shapes, wide};

pub const UP: [f32; 3] = [0.0, 1.0, 0.0];
pub const GRAVITY: f64 = 10.0;

pub fn mesh(triangles: &[Triangle]) -> Mesh {
    Mesh::from_soup(triangles).unwrap()
}

pub fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    rng.range(low as f32, high as f32).into()
}

pub fn one_of<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.below(options.len())]
}

/// A box as triangles.
pub fn block(center: V, half: V) -> Vec<Triangle> {
    let triangles = shapes::cuboid(narrow(half)).into_iter();
    triangles.map(|triangle| shapes::moved(triangle, narrow(center))).collect()
}

/// An outline in x and y, drawn out along z to ±30.
pub fn profile(outline: &[[f64; 2]]) -> Vec<Triangle> {
    let strip = |pair: &[[f64; 2]]| {
        let corner = |end: usize, z: f64| narrow(V::new(pair[end][0], pair[end][1], z));
        let [a, b, c, d] = [corner(0, -30.0), corner(0, 30.0), corner(1, 30.0), corner(1, -30.0)];
        [[a, b, c], [a, c, d]]
    };
    outline.windows(2).flat_map(strip).collect()
}

/// Two triangles at y = 0.
pub fn floor() -> Vec<Triangle> {
    profile(&[[-30.0, 0.0], [30.0, 0.0]])
}

/// Where in the world a test's own frame is.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub origin: V,
    pub turn: DQuat,
}

impl Place {
    pub const HOME: Place = Place { origin: V::ZERO, turn: DQuat::IDENTITY };

    /// At home, or up to `far` away, and maybe turned about y or any way.
    pub fn any(rng: &mut Rng, far: f32) -> Place {
        let origin = wide(rng.point(far)) * one_of(rng, &[0.0, 0.03, 1.0]);
        let (any, angle) = (wide(rng.direction()).normalize(), between(rng, 0.0, 6.3));
        let turns =
            [DQuat::IDENTITY, DQuat::from_rotation_y(angle), DQuat::from_axis_angle(any, angle)];
        Place { origin, turn: one_of(rng, &turns) }
    }

    pub fn point(&self, point: V) -> [f32; 3] {
        narrow(self.origin + self.turn * point)
    }

    pub fn vector(&self, vector: V) -> [f32; 3] {
        narrow(self.turn * vector)
    }

    pub fn back(&self, point: [f32; 3]) -> V {
        self.turn.inverse() * (wide(point) - self.origin)
    }

    pub fn mesh(&self, triangles: &[Triangle]) -> Mesh {
        let place = |triangle: &Triangle| triangle.map(|corner| self.point(wide(corner)));
        mesh(&triangles.iter().map(place).collect::<Vec<_>>())
    }
}

/// An upright walker.
#[derive(Clone, Copy, Debug)]
pub struct Person {
    pub half_axis: f64,
    pub radius: f64,
    pub step: f64,
    /// If so it is the box around that capsule.
    pub is_box: bool,
}

impl Person {
    pub const USUAL: Person = Person { half_axis: 0.5, radius: 0.4, step: 0.3, is_box: false };

    pub fn any(rng: &mut Rng) -> Person {
        let (radius, is_box) = (between(rng, 0.2, 0.6), rng.below(4) == 0);
        let (half_axis, step) = (radius * between(rng, 0.8, 2.0), radius * between(rng, 0.5, 1.5));
        Person { half_axis, radius, step, is_box }
    }

    pub fn skin(&self) -> f64 {
        self.radius / 128.0
    }

    /// The height of its centre when it stands on a floor.
    pub fn waist(&self) -> f64 {
        self.half_axis + self.radius + self.skin()
    }

    pub fn walk(&self, place: &Place) -> Walk {
        let step = self.step as f32;
        Walk::new(place.vector(V::Y)).step_height(step).snap_distance(step)
    }

    pub fn at(&self, place: &Place) -> Character {
        let Person { half_axis, radius, .. } = *self;
        let shape = match self.is_box {
            true => {
                let half_size = narrow(V::new(radius, half_axis + radius, radius));
                Character::oriented_box(half_size, place.turn.as_quat().to_array())
            }
            false => Character::capsule(place.vector(V::Y * half_axis), radius as f32),
        };
        shape.walking(self.walk(place))
    }
}

/// Plays frames as a game would, under gravity. Positions and velocities are in the place's frame.
pub fn play(
    level: &impl Collider,
    character: &Character,
    place: &Place,
    start: V,
    velocity: V,
    (rate, frames): (f64, usize),
) -> Vec<(V, Moved)> {
    let (mut position, mut falling) = (place.point(start), 0.0);
    let frame = |_| {
        falling += GRAVITY / rate;
        let motion = place.vector((velocity - V::Y * falling) / rate);
        let moved = level.move_and_slide(character, position, motion, &mut []).unwrap();
        (position, falling) = (moved.position, if moved.ground.is_some() { 0.0 } else { falling });
        (place.back(position), moved)
    };
    (0..frames).map(frame).collect()
}

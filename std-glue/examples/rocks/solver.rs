//! A toy solver of sequential impulses. It needs nothing from the library but manifolds.

use std::collections::HashMap;

use glam::{Mat3, Quat, Vec3};
use hitscan::convex::{self, Manifold};
use hitscan::hull::HullError;
use hitscan::{Collider, ConvexHull, ConvexShape, OrientedBox, OrientedHull};

/// In metres and seconds.
pub const FRAME: f32 = 1.0 / 60.0;
pub const GRAVITY: f32 = 10.0;
pub const FRICTION: f32 = 0.3;
/// More than anything moves in a frame, so that a contact is known before it is made.
const MARGIN: f32 = 0.15;
/// A depth that is left alone, so that resting bodies do not tremble.
const SLOP: f32 = 0.002;
/// The share of its spin that a body loses each second, in place of rolling resistance.
const DRAG: f32 = 1.0;
const ITERATIONS: usize = 20;

/// A rigid body of density 1.
pub struct Body {
    shape: ConvexHull,
    /// For a box, whose own queries are faster than its hull's.
    pub half_size: Option<[f32; 3]>,
    /// Its centre of mass.
    pub center: Vec3,
    rotation: Quat,
    pub velocity: Vec3,
    pub spin: Vec3,
}

impl Body {
    pub fn rock(points: &[[f32; 3]], center: Vec3, rotation: Quat) -> Result<Body, HullError> {
        let (shape, velocity, spin) = (ConvexHull::build(points)?, Vec3::ZERO, Vec3::ZERO);
        Ok(Body { shape, half_size: None, center, rotation, velocity, spin })
    }

    pub fn cuboid(half: [f32; 3], center: Vec3, rotation: Quat) -> Result<Body, HullError> {
        let corner = |bits: usize| [0, 1, 2].map(|i| half[i] * [-1.0, 1.0][bits >> i & 1]);
        let corners: [_; 8] = std::array::from_fn(corner);
        Ok(Body { half_size: Some(half), ..Body::rock(&corners, center, rotation)? })
    }

    pub fn hull(&self) -> OrientedHull<'_> {
        let offset = self.rotation * Vec3::from(self.shape.view().center_of_mass());
        OrientedHull::new(&self.shape, self.center - offset).with_rotation(self.rotation)
    }

    fn as_box(&self) -> Option<OrientedBox> {
        Some(OrientedBox::new(self.center, self.half_size?).with_rotation(self.rotation))
    }

    fn manifold_with(&self, other: impl ConvexShape) -> Option<Manifold> {
        match self.as_box() {
            Some(cuboid) => convex::manifold(cuboid, other, MARGIN),
            None => convex::manifold(self.hull(), other, MARGIN),
        }
    }
}

/// One body's side of a contact.
struct Lever {
    body: usize,
    arm: Vec3,
    /// Both are negated for the second body, which an impulse pushes the other way.
    inverse_mass: f32,
    inverse_inertia: Mat3,
}

impl Lever {
    fn new(bodies: &[Body], index: usize, point: Vec3, sign: f32) -> Lever {
        let Body { shape, center, rotation, .. } = &bodies[index];
        let turn = Mat3::from_quat(*rotation);
        let inertia = turn * Mat3::from_cols_array_2d(&shape.view().inertia()) * turn.transpose();
        Lever {
            body: index,
            arm: point - *center,
            inverse_mass: sign / shape.view().volume(),
            inverse_inertia: inertia.inverse() * sign,
        }
    }
}

/// A body, the other body or else the ground, and the id of a point between them.
type Key = (usize, Option<usize>, u64);

struct Contact {
    key: Key,
    levers: Vec<Lever>,
    normal: Vec3,
    /// The least speed at which the two may part. It is negative across a gap.
    least_speed: f32,
    /// All that has been given to the first body in this frame.
    impulse: Vec3,
}

impl Contact {
    fn push(&mut self, bodies: &mut [Body], impulse: Vec3) {
        self.impulse += impulse;
        for Lever { body, arm, inverse_mass, inverse_inertia } in &self.levers {
            bodies[*body].velocity += impulse * inverse_mass;
            bodies[*body].spin += inverse_inertia * arm.cross(impulse);
        }
    }

    /// The velocity of the first body's point, as seen from the second.
    fn velocity(&self, bodies: &[Body]) -> Vec3 {
        let of = |Lever { body, arm, inverse_mass, .. }: &Lever| {
            (bodies[*body].velocity + bodies[*body].spin.cross(*arm)) * inverse_mass.signum()
        };
        self.levers.iter().map(of).sum()
    }

    /// The impulse that changes that by 1 along a unit vector.
    fn mass(&self, along: Vec3) -> f32 {
        let of = |lever: &Lever| {
            let torque = lever.arm.cross(along);
            (lever.inverse_mass + torque.dot(lever.inverse_inertia * torque)).abs()
        };
        self.levers.iter().map(of).sum::<f32>().recip()
    }

    fn solve(&mut self, bodies: &mut [Body]) {
        let (normal, before) = (self.normal, self.impulse.dot(self.normal));
        let lacking = self.least_speed - self.velocity(bodies).dot(normal);
        let pressure = (before + lacking * self.mass(normal)).max(0.0);
        self.push(bodies, normal * (pressure - before));

        let slip = self.velocity(bodies).reject_from_normalized(normal);
        let before = self.impulse - normal * pressure;
        let friction = before - slip * self.mass(slip.normalize_or_zero());
        self.push(bodies, friction.clamp_length_max(FRICTION * pressure) - before);
    }
}

pub struct Solver {
    pub bodies: Vec<Body>,
    /// Last frame's, from which this frame's start.
    impulses: HashMap<Key, Vec3>,
}

impl Solver {
    pub fn new(bodies: Vec<Body>) -> Solver {
        Solver { bodies, impulses: HashMap::new() }
    }

    /// Moves on by a frame. Gives the share of the contacts that the last frame had too.
    pub fn step(&mut self, ground: &impl Collider) -> f32 {
        let (mut contacts, mut known) = (self.contacts(ground), 0);
        for body in &mut self.bodies {
            body.velocity.y -= GRAVITY * FRAME;
            body.spin *= 1.0 - DRAG * FRAME;
        }
        for contact in &mut contacts {
            if let Some(&impulse) = self.impulses.get(&contact.key) {
                contact.push(&mut self.bodies, impulse);
                known += 1;
            }
        }
        for _ in 0..ITERATIONS {
            contacts.iter_mut().for_each(|contact| contact.solve(&mut self.bodies));
        }
        for body in &mut self.bodies {
            body.center += body.velocity * FRAME;
            body.rotation = (Quat::from_scaled_axis(body.spin * FRAME) * body.rotation).normalize();
        }
        self.impulses = contacts.iter().map(|contact| (contact.key, contact.impulse)).collect();
        known as f32 / contacts.len().max(1) as f32
    }

    fn contacts(&self, ground: &impl Collider) -> Vec<Contact> {
        let (bodies, mut contacts) = (&self.bodies, Vec::new());
        let mut add = |first: usize, second: Option<usize>, manifold: &Manifold| {
            for point in manifold.points() {
                let lever = |body, sign| Lever::new(bodies, body, point.point.into(), sign);
                let excess = point.depth - SLOP;
                contacts.push(Contact {
                    key: (first, second, point.id),
                    levers: second
                        .map(|it| lever(it, -1.0))
                        .into_iter()
                        .chain([lever(first, 1.0)])
                        .collect(),
                    normal: manifold.normal.into(),
                    least_speed: (point.depth.min(0.0) + 0.2 * excess.max(0.0)) / FRAME,
                    impulse: Vec3::ZERO,
                });
            }
        };
        for (index, body) in bodies.iter().enumerate() {
            let mut manifolds = [Manifold::default(); 8];
            let written = match body.as_box() {
                Some(cuboid) => ground.manifolds(cuboid, MARGIN, &mut manifolds),
                None => ground.manifolds(body.hull(), MARGIN, &mut manifolds),
            };
            manifolds[..written.count].iter().for_each(|manifold| add(index, None, manifold));
            for (earlier, other) in bodies[..index].iter().enumerate() {
                let manifold = match other.as_box() {
                    Some(cuboid) => body.manifold_with(cuboid),
                    None => body.manifold_with(other.hull()),
                };
                manifold.inspect(|manifold| add(index, Some(earlier), manifold));
            }
        }
        contacts
    }
}

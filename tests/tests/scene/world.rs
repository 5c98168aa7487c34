//! Random posed scenes, each beside its triangles as `f64` arithmetic places them in the world.

use glam::DAffine3;
use hitscan::scene::{Part, PartState};
use hitscan::{Collider, Hit, Mesh, Model, Pose, Scene, Transform};
use hitscan_tests::{Rng, Triangle, narrow, shapes, wide};

use crate::{mesh, scene_of};

/// Every coordinate in a world is about this or less.
pub const SIZE: f32 = 12.0;

/// A triangle in the world.
pub struct Placed {
    /// Instance, part and primitive.
    pub id: [u32; 3],
    /// In the mesh's order, which is what barycentrics refer to.
    pub corners: Triangle,
    pub mirrored: bool,
}

impl Placed {
    /// With its front where the mesh has it: a mirror swaps two vertices.
    pub fn oriented(&self) -> Triangle {
        let [a, b, c] = self.corners;
        if self.mirrored { [a, c, b] } else { [a, b, c] }
    }
}

/// The number, soup and transform of each part that collides.
type Pieces = Vec<(u32, usize, DAffine3)>;

/// What the instances of a world are. With `Shape`, every query would be compiled for every kind.
pub trait Item: Collider + Sized {
    /// How many make a world.
    const COUNT: u32;

    fn random(rng: &mut Rng, soups: &[Vec<Triangle>]) -> (Self, Pieces);
}

impl Item for Mesh {
    const COUNT: u32 = 40;

    fn random(rng: &mut Rng, soups: &[Vec<Triangle>]) -> (Self, Pieces) {
        let soup = rng.below(soups.len());
        (mesh(&soups[soup]), vec![(0, soup, DAffine3::IDENTITY)])
    }
}

impl Item for Pose {
    const COUNT: u32 = 10;

    fn random(rng: &mut Rng, soups: &[Vec<Triangle>]) -> (Self, Pieces) {
        random_pose(rng, soups)
    }
}

pub struct World<T> {
    pub scene: Scene<T>,
    /// All that collide by default, in the order of their ids.
    pub triangles: Vec<Placed>,
}

pub fn id(hit: &Hit) -> [u32; 3] {
    [hit.instance, hit.part, hit.primitive]
}

/// A rotation, and by `kind`: nothing more, an even scale, a mirror, an uneven scale or a shear.
pub fn random_transform(rng: &mut Rng, kind: usize, reach: f32) -> Transform {
    let turn = |rng: &mut Rng| Transform::from_axis_angle(rng.direction(), rng.range(0.0, 6.0));
    let (even, sign) = (rng.range(0.6, 1.6), [1.0, -1.0][rng.below(2)]);
    let uneven = Transform::from_scale([even, sign * rng.range(0.6, 1.6), rng.range(0.6, 1.6)]);
    let shape = match kind % 5 {
        0 => Transform::IDENTITY,
        1 => Transform::from_scale([even; 3]),
        2 => Transform::from_scale([even, -even, even]),
        3 => uneven,
        _ => uneven * turn(rng),
    };
    (turn(rng) * shape).translated(rng.point(reach))
}

fn affine(transform: Transform) -> DAffine3 {
    let [x, y, z, offset] = transform.columns().map(wide);
    DAffine3::from_cols(x, y, z, offset)
}

impl<T: Item> World<T> {
    pub fn random(seed: u64) -> Self {
        let rng = &mut Rng::new(seed);
        let soups = [shapes::cube(), shapes::blob(1, seed), shapes::soup(10, seed)];
        let (mut instances, mut triangles) = (Vec::new(), Vec::new());
        for instance in 0..T::COUNT {
            let transform = random_transform(rng, instance as usize, 0.5 * SIZE);
            let (item, pieces) = T::random(rng, &soups);
            instances.push((item, transform));
            for (part, soup, to_model) in pieces {
                let to_world = affine(transform) * to_model;
                triangles.extend((0..).zip(&soups[soup]).map(|(primitive, corners)| Placed {
                    id: [instance, part, primitive],
                    corners: corners.map(|corner| narrow(to_world.transform_point3(wide(corner)))),
                    mirrored: to_world.matrix3.determinant() < 0.0,
                }));
            }
        }
        World { scene: scene_of(instances), triangles }
    }

    /// The triangle that a hit names, which must be one that collides.
    pub fn triangle(&self, hit: &Hit) -> &Placed {
        let place = self.triangles.binary_search_by_key(&id(hit), |placed| placed.id);
        &self.triangles[place.unwrap_or_else(|_| panic!("{hit:?} is on nothing that collides"))]
    }
}

fn random_pose(rng: &mut Rng, soups: &[Vec<Triangle>]) -> (Pose, Pieces) {
    const PARTS: u32 = 12;
    let mut parts = Vec::new();
    for index in 0..PARTS {
        // Deep chains of uneven scales would make any tolerance meaningless.
        let kind = if index < 3 { 0 } else { rng.below(5) };
        let mut part = Part::new().placed(random_transform(rng, kind, 1.5));
        if index > 0 {
            part = part.child_of(rng.below(index.min(4) as usize) as u32);
        }
        if rng.below(6) > 0 {
            part = part.mesh(rng.below(soups.len()) as u32);
        }
        parts.push(match rng.below(10) {
            0 => part.shield(),
            1 | 2 => part.wreck_of((index + 1 + rng.below(PARTS as usize - 1) as u32) % PARTS),
            _ => part,
        });
    }
    let meshes = soups.iter().map(|soup| mesh(soup)).collect();
    let mut pose = Pose::new(Model::new(parts.clone(), meshes).unwrap()).unwrap();

    // Two frames, the second changing only some parts, since the others must follow their parents.
    let mut motions = vec![(Transform::IDENTITY, [0.0; 3], PartState::On); parts.len()];
    for _ in 0..2 {
        let mut edit = pose.edit();
        for (index, motion) in (0..).zip(&mut motions) {
            if rng.below(2) == 0 {
                let states = [PartState::Off, PartState::OffWithDescendants, PartState::Destroyed];
                let state = states.get(rng.below(12)).copied().unwrap_or(PartState::On);
                *motion = (random_transform(rng, 0, 0.0), rng.point(0.5), state);
                edit.set_rotation(index, motion.0).unwrap();
                edit.set_translation(index, motion.1).unwrap();
                edit.set_state(index, state).unwrap();
            }
        }
        edit.commit().unwrap();
    }

    let mut pieces = Vec::new();
    for (index, part) in (0..).zip(&parts) {
        let lineage = || std::iter::successors(Some(index), |&at| parts[at as usize].parent());
        let state = |at: u32| motions[at as usize].2;
        let is_there = |at: u32| {
            let is_due =
                parts[at as usize].replaces().is_none_or(|of| state(of) == PartState::Destroyed);
            is_due && [PartState::On, PartState::Off].contains(&state(at))
        };
        let to_parent = |at: u32| {
            let (rotation, offset, _) = motions[at as usize];
            let rest = affine(parts[at as usize].rest_transform());
            DAffine3::from_translation(wide(offset)) * rest * affine(rotation)
        };
        if let Some(soup) = part.mesh_at(0)
            && state(index) == PartState::On
            && !part.is_shield()
            && lineage().all(is_there)
        {
            let to_model = lineage().fold(DAffine3::IDENTITY, |below, at| to_parent(at) * below);
            pieces.push((index, soup as usize, to_model));
        }
    }
    (pose, pieces)
}

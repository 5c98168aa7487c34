//! Colliders of every kind, about 3 across, each with its primitives as the oracle holds them.

use crate::mesh;
use hitscan::body::Body;
use hitscan::mesh::Builder;
use hitscan::scene::Part;
use hitscan::solid::{Form, Solid};
use hitscan::voxel::Lattice;
use hitscan::{Collider, Hit, Model, Motion, Pose, Scene, Shape, SolidSet, Transform, VoxelGrid};
use hitscan_tests::heap::{self, Piece};
use hitscan_tests::polytope::Polytope;
use hitscan_tests::{Rng, Triangle, V, fleet, shapes, wide};

/// The instance, part, primitive and cell.
pub type Id = (u32, u32, u32, [i32; 3]);

pub fn id(hit: &Hit) -> Id {
    (hit.instance, hit.part, hit.primitive, hit.cell)
}

pub const KINDS: usize = 6;

/// Of those, how many take any transform. They come first.
pub const MESH_KINDS: usize = 3;

trait Placeable {
    fn body(&self, motion: Motion) -> Body<'_>;
}

impl<C: Collider> Placeable for C {
    fn body(&self, motion: Motion) -> Body<'_> {
        Body::moving(self, motion).unwrap()
    }
}

pub struct Subject {
    collider: Box<dyn Placeable>,
    primitives: Primitives,
}

pub type Primitives = Vec<(Id, Polytope)>;

impl Subject {
    /// A mesh of each layout, a pose, solids, voxels, or a scene of one of each.
    pub fn new(kind: usize, rng: &mut Rng) -> Subject {
        if kind < KINDS - 1 {
            let (shape, primitives) = shape(kind, rng);
            return Subject { collider: Box::new(shape), primitives };
        }
        let (mut scene, mut primitives) = (Scene::new(), Vec::new());
        for kind in [0, 2, 3, 4] {
            let ((shape, own), place) =
                (shape(kind, rng), fleet::turn(rng).translated(rng.point(1.5)));
            let instance = scene.edit().insert(shape, place).unwrap().index();
            primitives.extend(
                placed(&own, place).into_iter().map(|(id, it)| ((instance, id.1, id.2, id.3), it)),
            );
        }
        Subject { collider: Box::new(scene), primitives }
    }

    pub fn body(&self, motion: impl Into<Motion>) -> Body<'_> {
        self.collider.body(motion.into())
    }

    pub fn primitives(&self, place: Transform) -> Primitives {
        placed(&self.primitives, place)
    }
}

pub fn placed(primitives: &Primitives, place: Transform) -> Primitives {
    let [x, y, z, origin] = place.columns().map(wide);
    let map = |point: V| x * point.x + y * point.y + z * point.z + origin;
    primitives.iter().map(|(id, polytope)| (*id, polytope.mapped(map))).collect()
}

pub fn of_triangles(triangles: &[Triangle], part: u32) -> Primitives {
    let each = |(id, corners): (u32, &Triangle)| {
        ((0, part, id, [0; 3]), Polytope::new(corners.map(wide), 0.0))
    };
    (0..).zip(triangles).map(each).collect()
}

fn shape(kind: usize, rng: &mut Rng) -> (Shape, Primitives) {
    let triangles =
        if rng.below(2) == 0 { shapes::blob(1, rng.bits()) } else { shapes::soup(70, rng.bits()) };
    match kind {
        0 => (mesh(&triangles).into(), of_triangles(&triangles, 0)),
        1 => (
            mesh(&triangles).rebuilt(Builder::new().compact()).unwrap().into(),
            of_triangles(&triangles, 0),
        ),
        2 => {
            let bar = shapes::cuboid([0.6, 0.1, 0.2]);
            let mut joint = || {
                (fleet::turn(rng) * Transform::from_scale([1.0, -1.5, 0.8]))
                    .translated(rng.point(1.0))
            };
            let parts = vec![
                Part::new().mesh(0),
                Part::new().child_of(0).placed(joint()).mesh(1),
                Part::new().child_of(1).placed(joint()).mesh(1),
            ];
            let pose =
                Pose::new(Model::new(parts, vec![mesh(&triangles), mesh(&bar)]).unwrap()).unwrap();
            let of_part = |(part, triangles)| {
                placed(&of_triangles(triangles, part), pose.part_to_model(part).unwrap())
            };
            let primitives = (0..).zip([&triangles[..], &bar, &bar]).flat_map(of_part).collect();
            (pose.into(), primitives)
        }
        3 => {
            let piece = |kind| {
                Piece::of_kind(kind % heap::BOUNDED_KINDS, rng.point(1.3), rng.range(0.3, 1.0), rng)
            };
            let pieces = Vec::from_iter((0..12).map(piece));
            let solids =
                Vec::from_iter((0..).zip(&pieces).map(|(id, piece)| piece.solid().with_id(id)));
            let primitives = (0..)
                .zip(&solids)
                .map(|(id, solid)| ((0, 0, id, [0; 3]), of_solid(solid)))
                .collect();
            (SolidSet::build(&solids).unwrap().into(), primitives)
        }
        _ => {
            let (mut grid, mut primitives) =
                (VoxelGrid::new(Lattice::new([0.0; 3], 0.25).unwrap()), Primitives::new());
            for cell in (0..30).map(|_| rng.point(5.0).map(|x| x.floor() as i32)) {
                if primitives.iter().all(|(id, _)| id.3 != cell) {
                    grid.set(cell, 1).unwrap();
                    let center = (V::from(cell.map(f64::from)) + 0.5) * 0.25;
                    primitives
                        .push(((0, 0, 1, cell), Polytope::cuboid(V::splat(0.125)).moved(center)));
                }
            }
            (grid.into(), primitives)
        }
    }
}

fn of_solid(solid: &Solid) -> Polytope {
    match solid.form {
        Form::Sphere(ball) => Polytope::new([wide(ball.center)], ball.radius.into()),
        Form::Capsule(capsule) => {
            Polytope::new([capsule.a, capsule.b].map(wide), capsule.radius.into())
        }
        Form::Box(cuboid) => {
            let [x, y, z] = cuboid.axes.map(wide);
            Polytope::cuboid(wide(cuboid.half_size))
                .mapped(|p| x * p.x + y * p.y + z * p.z + wide(cuboid.center))
        }
        Form::Triangle(corners) => Polytope::new(corners.map(wide), 0.0),
        Form::Polygon(corners) => Polytope::new(corners.iter().copied().map(wide), 0.0),
        _ => unreachable!(),
    }
}

/// Every pair that is no more than `limit` apart, with its gap, which is negative for an overlap.
pub fn gaps(own: &Primitives, other: &Primitives, limit: f64) -> Vec<(Id, Id, f64)> {
    let boxes = |all: &Primitives| {
        Vec::from_iter(all.iter().map(|(_, it)| {
            [1.0, -1.0].map(|side| V::from(V::AXES.map(|axis| it.reach(axis * side))))
        }))
    };
    let (own_boxes, other_boxes, mut gaps) = (boxes(own), boxes(other), Vec::new());
    for ((a, first), [high, low]) in own.iter().zip(own_boxes) {
        for ((b, second), [top, bottom]) in other.iter().zip(&other_boxes) {
            if -(high + *bottom).min(low + *top).min_element() <= limit {
                gaps.extend(
                    Some((*a, *b, first.gap_up_to(second, limit))).filter(|it| it.2 <= limit),
                );
            }
        }
    }
    gaps
}

pub fn find<'a>(primitives: &'a Primitives, hit: &Hit) -> &'a Polytope {
    &primitives.iter().find(|it| it.0 == id(hit)).unwrap().1
}

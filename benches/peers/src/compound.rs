//! A heap of solids as a parry `Compound`. Each query writes the `t` of its hit, or infinity.

use hitscan::Ray;
use hitscan::solid::{Form, Solid};
use parry3d::math::{Matrix, Pose, Rotation, Vector};
use parry3d::query::{RayCast, ShapeCastOptions, cast_shapes};
use parry3d::shape::{Ball, Compound, SharedShape};
use std::hint::black_box;

/// Shapes that are ready for a `Compound`.
#[derive(Clone)]
pub struct Shapes(Vec<(Pose, SharedShape)>);

impl Shapes {
    /// parry has no flat polygon in three dimensions, so each is cut into triangles. With `one_each`,
    /// only the first of them is kept: that leaves one shape for each solid, to time a build with.
    #[inline(never)]
    pub fn new(solids: &[Solid], one_each: bool) -> Shapes {
        let mut shapes = Vec::new();
        let at = |center: [f32; 3]| Pose::from_translation(center.into());
        let triangle = |[a, b, c]: [[f32; 3]; 3]| {
            (Pose::IDENTITY, SharedShape::triangle(a.into(), b.into(), c.into()))
        };
        for solid in solids {
            match solid.form {
                Form::Sphere(ball) => {
                    shapes.push((at(ball.center), SharedShape::ball(ball.radius)))
                }
                Form::Capsule(rod) => {
                    let (a, b) = (Vector::from(rod.a), Vector::from(rod.b));
                    let shape = SharedShape::capsule((a - b) / 2.0, (b - a) / 2.0, rod.radius);
                    shapes.push((Pose::from_translation((a + b) / 2.0), shape));
                }
                Form::Box(cuboid) => {
                    let turn = Rotation::from_mat3(&Matrix::from_cols_array_2d(&cuboid.axes));
                    let [x, y, z] = cuboid.half_size;
                    let pose = Pose::from_parts(cuboid.center.into(), turn.normalize());
                    shapes.push((pose, SharedShape::cuboid(x, y, z)));
                }
                Form::Triangle(corners) => shapes.push(triangle(corners)),
                Form::Polygon(corners) => {
                    let fan = corners[1..].windows(2).take(if one_each { 1 } else { usize::MAX });
                    shapes.extend(fan.map(|pair| triangle([corners[0], pair[0], pair[1]])));
                }
                endless => panic!("parry's `Compound` takes only bounded shapes, not {endless:?}"),
            }
        }
        Shapes(shapes)
    }

    /// Builds the tree.
    #[inline(never)]
    pub fn build(self) -> Heap {
        Heap(Compound::new(self.0))
    }
}

/// A built `Compound`.
pub struct Heap(Compound);

impl Heap {
    /// Casts each ray.
    #[inline(never)]
    pub fn cast_rays(&self, rays: &[Ray], ts: &mut [f32]) {
        for (ray, t) in rays.iter().zip(ts) {
            let line = parry3d::query::Ray::new(ray.origin().into(), ray.direction().into());
            let hit = self.0.cast_local_ray_and_get_normal(&line, ray.t_max().min(f32::MAX), true);
            *t = black_box(hit).map_or(f32::INFINITY, |hit| hit.time_of_impact);
        }
    }

    /// Sweeps a sphere along each path.
    #[inline(never)]
    pub fn cast_spheres(&self, paths: &[Ray], radius: f32, ts: &mut [f32]) {
        let ball = Ball::new(radius);
        for (path, t) in paths.iter().zip(ts) {
            let (from, by) =
                (Pose::from_translation(path.origin().into()), path.direction().into());
            let options = ShapeCastOptions::with_max_time_of_impact(path.t_max().min(f32::MAX));
            let hit =
                cast_shapes(&Pose::IDENTITY, Vector::ZERO, &self.0, &from, by, &ball, options);
            let hit = black_box(hit).expect("parry can sweep a ball");
            *t = hit.map_or(f32::INFINITY, |hit| hit.time_of_impact);
        }
    }
}

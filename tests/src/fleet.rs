//! The ships and crowds of instances that benchmarks move and fire at.

use crate::{Rng, Triangle, shapes};
use hitscan::scene::Part;
use hitscan::{Aabb, Mesh, Model, Transform};

/// The half-lengths of the hull.
const HULL: [f32; 3] = [12.0, 8.0, 48.0];

fn stretched(triangles: Vec<Triangle>, factors: [f32; 3]) -> Mesh {
    let scale = Transform::from_scale(factors);
    let triangles: Vec<_> =
        triangles.into_iter().map(|corners| corners.map(|corner| scale.point(corner))).collect();
    Mesh::from_soup(&triangles).expect("the shape is sound")
}

/// A hull of 3,072 triangles and about 100 long, with turrets of 192 triangles all over it, each of
/// which carries a gun of 48: `parts` parts in all.
pub fn warship(parts: u32) -> Model {
    let mut rng = Rng::new(1);
    let meshes = vec![
        stretched(shapes::blob(4, 1), HULL),
        stretched(shapes::blob(2, 2), [1.5, 1.0, 1.5]),
        stretched(shapes::blob(1, 3), [0.3, 0.3, 2.0]),
    ];
    let part = |index: u32| match index {
        0 => Part::new().mesh(0),
        _ if index.is_multiple_of(2) => Part::new().child_of(index - 1).at([0.0, 0.5, 2.0]).mesh(2),
        _ => Part::new().child_of(0).at(Transform::from_scale(HULL).point(rng.direction())).mesh(1),
    };
    Model::new((0..parts).map(part).collect(), meshes).expect("the parts are sound")
}

/// A rotation about any axis.
pub fn turn(rng: &mut Rng) -> Transform {
    Transform::from_axis_angle(rng.direction(), rng.range(0.0, std::f32::consts::TAU))
}

/// Places for `count` randomly turned copies of something whose `bounds` then fill a tenth of a cube.
pub fn crowd(bounds: Aabb, count: usize, seed: u64) -> Vec<Transform> {
    let mut rng = Rng::new(seed);
    let side = libm::cbrtf(10.0 * count as f32 * bounds.size().iter().product::<f32>());
    let centered = Transform::from_translation(bounds.center().map(|x| -x));
    (0..count).map(|_| (turn(&mut rng) * centered).translated(rng.point(0.5 * side))).collect()
}

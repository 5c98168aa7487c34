//! Generated meshes. Closed ones face outward.

use crate::{Rng, Triangle, narrow, wide};
use hitscan::Aabb;

/// The triangle that many cases start from.
pub const T: Triangle = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]];

/// The square [0, 4]² at z = 0, split along x = y.
pub const Q: [Triangle; 2] = [
    [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [4.0, 4.0, 0.0]],
    [[0.0, 0.0, 0.0], [4.0, 4.0, 0.0], [0.0, 4.0, 0.0]],
];

/// Along −z.
pub const DOWN: [f32; 3] = [0.0, 0.0, -1.0];

/// A triangle moved by `offset`.
pub fn moved(triangle: Triangle, offset: [f32; 3]) -> Triangle {
    triangle.map(|corner| [0, 1, 2].map(|axis| corner[axis] + offset[axis]))
}

/// The box around some triangles.
pub fn bounds(triangles: &[Triangle]) -> Aabb {
    Aabb::around(triangles.iter().flatten().copied())
}

/// The box from −`half` to `half`, as 12 triangles.
pub fn cuboid(half: [f32; 3]) -> Vec<Triangle> {
    let mut triangles = Vec::new();
    for axis in 0..3 {
        for side in [-1.0, 1.0] {
            let [a, b, c, d] =
                [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(u, v)| {
                    let mut corner = [side, u * side, v];
                    corner.rotate_right(axis);
                    [0, 1, 2].map(|i| corner[i] * half[i])
                });
            triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    triangles
}

/// The cube [−1, 1]³.
pub fn cube() -> Vec<Triangle> {
    cuboid([1.0; 3])
}

/// `side` × `side` unit squares at z = 0, from the origin on.
pub fn grid(side: usize) -> Vec<Triangle> {
    let unit = Q.map(|triangle| triangle.map(|corner| corner.map(|part| part / 4.0)));
    let cell = |i: usize| unit.map(|half| moved(half, [(i % side) as f32, (i / side) as f32, 0.0]));
    (0..side * side).flat_map(cell).collect()
}

/// Each triangle as four. Neighbours agree on the middle of their edge, so closed stays closed.
pub fn subdivided(triangles: &[Triangle]) -> Vec<Triangle> {
    let middle = |p, q| narrow((wide(p) + wide(q)) / 2.0);
    let quarters = |&[a, b, c]: &Triangle| {
        let (ab, bc, ca) = (middle(a, b), middle(b, c), middle(c, a));
        [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
    };
    triangles.iter().flat_map(quarters).collect()
}

/// A closed, bumpy ball of 12 × 4^`level` triangles, between 0.7 and 1.3 from the origin. Every
/// point of it can be seen from the origin.
pub fn blob(level: u32, seed: u64) -> Vec<Triangle> {
    let mut rng = Rng::new(seed);
    let waves: [_; 3] =
        std::array::from_fn(|i| (wide(rng.point(1.0 + i as f32)), rng.range(0.0, 1.0)));
    let place = |corner| {
        let unit = wide(corner).normalize();
        // A parabolic wave, since `sin` is not the same on every target.
        let bump = |(along, phase): (crate::V, f32)| {
            let x = (unit.dot(along) + f64::from(phase)).rem_euclid(2.0) - 1.0;
            0.4 * x * (1.0 - x.abs())
        };
        narrow(unit * (1.0 + waves.into_iter().map(bump).sum::<f64>()))
    };
    let fine = (0..level).fold(cube(), |triangles, _| subdivided(&triangles));
    fine.into_iter().map(|triangle| triangle.map(place)).collect()
}

/// Unconnected triangles around [−1, 1]³, of sizes from 1 down to 2⁻¹⁰, a fifth of them slivers.
pub fn soup(count: usize, seed: u64) -> Vec<Triangle> {
    let mut rng = Rng::new(seed);
    let triangle = |_| {
        let (center, size) = (rng.point(1.0), 1.0 / (1 << rng.below(11)) as f32);
        let [a, b, c] = moved([(); 3].map(|()| rng.point(size)), center);
        let sliver = narrow(wide(a).lerp(wide(b), 0.5).lerp(wide(c), 1e-4));
        [a, b, if rng.below(5) == 0 { sliver } else { c }]
    };
    (0..count).map(triangle).collect()
}

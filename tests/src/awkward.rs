//! Meshes and rays that are made to find the limits of rounding.

use crate::{Rng, Triangle, narrow, shapes, wide};
use hitscan::Ray;

/// Triangles with whole coordinates from −2 to 2: full of shared edges, ties and zero areas.
fn lattice(count: usize, seed: u64) -> Vec<Triangle> {
    let mut rng = Rng::new(seed);
    (0..count).map(|_| [(); 3].map(|()| [(); 3].map(|()| rng.below(5) as f32 - 2.0))).collect()
}

/// One mesh of each awkward kind: slivers, closed, far from the origin, with an outlier, full of
/// ties, and flat.
pub fn meshes(seed: u64) -> Vec<Vec<Triangle>> {
    let far = shapes::blob(2, seed + 3)
        .into_iter()
        .map(|triangle| shapes::moved(triangle, [900.0, -70.0, 3.0]));
    let mut outlier = shapes::soup(100, seed + 4);
    outlier[50][0] = [3e5, -1e5, 2e5];
    vec![
        shapes::soup(250, seed + 1),
        shapes::blob(2, seed + 2),
        far.collect(),
        outlier,
        lattice(120, seed + 5),
        shapes::grid(9),
    ]
}

/// Rays at vertices, edges and faces, along axes and along faces, some starting or ending there.
pub fn rays(triangles: &[Triangle], count: usize, seed: u64) -> Vec<Ray> {
    let mut rng = Rng::new(seed);
    let ray = |_| {
        let [a, b, c] = triangles[rng.below(triangles.len())].map(wide);
        let mut share = || f64::from(rng.below(9) as u8) / 8.0;
        let (on_edge, on_face) = (a.lerp(b, share()), a.lerp(b, share()).lerp(c, share()));
        let target = [a, on_edge, on_face, on_face + wide(rng.point(0.1))][rng.below(4)];
        let mut on_axis = [0.0; 3];
        on_axis[rng.below(3)] = [-1.0, 1.0][rng.below(2)];
        let grazing =
            (c - a) + wide(rng.point(1.0)) * (c - a).length() * [0.0, 1e-7, 1e-4][rng.below(3)];
        let direction =
            [wide(rng.direction()), wide(rng.direction()), wide(on_axis), grazing][rng.below(4)];
        let back = [0.0, 0.25, 2.0, 2.0, 512.0][rng.below(5)];
        let ray = Ray::new(narrow(target - direction * back), narrow(direction));
        [ray, ray, ray.up_to(back as f32), ray.starting_at(back as f32)][rng.below(4)]
    };
    (0..count).map(ray).collect()
}

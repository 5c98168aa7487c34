//! No shape passes through a closed mesh, however small, flat or fast.

use crate::shape::{Form, Shape};
use crate::subject::with_sweep;
use hitscan::mesh::Builder;
use hitscan::{Collider, Isa, Mesh, Ray, Sweep};
use hitscan_tests::shapes::{blob, cube, moved, subdivided};
use hitscan_tests::{Rng, V, narrow, wide};

/// Each shape holds its own origin, which goes from inside a mesh through a corner, an edge or a
/// face. It must be stopped by the time that its origin is there.
fn check_sweeps(count: usize) {
    let (mut rng, backends) = (Rng::new(count as u64), Isa::available().collect::<Vec<_>>());
    let far = [700.0, -300.0, 50.0];
    let far_off = blob(2, 2).into_iter().map(|it| moved(it, far)).collect();
    let meshes = [(blob(3, 1), [0.0; 3]), (subdivided(&cube()), [0.0; 3]), (far_off, far)];
    for (triangles, center) in &meshes {
        let fast = Mesh::from_soup(triangles).unwrap();
        let compact = fast.rebuilt(Builder::new().compact()).unwrap();
        for _ in 0..count.div_ceil(meshes.len() * 200) {
            let size = [0.0, 1e-30, 1e-12, 1e-7, 1e-4, 1e-2, 0.1][rng.below(7)];
            let half = [(); 3].map(|()| size * [0.0, 0.01, 1.0, 1.0][rng.below(4)]);
            let spokes = [(); 5].map(|()| wide(rng.point(1.0)) * wide(half));
            let points: Vec<_> = spokes.iter().flat_map(|&it| [it, -it]).map(narrow).collect();
            let shape = match rng.below(4) {
                0 | 1 => Shape::cuboid(half),
                kind => Shape::hull(&points, size * (kind - 2) as f32),
            };
            let shape = shape.turned(crate::shape::rotation(&mut rng));
            let path = |_| {
                let [a, b, c] = triangles[rng.below(triangles.len())].map(wide);
                let mut share = || [0.0, 0.0, 0.5, rng.range(0.0, 1.0).into()][rng.below(4)];
                let target = a.lerp(b, share()).lerp(c, share());
                let start = wide(*center) + wide(rng.point(0.05)) * V::splat(rng.below(2) as f64);
                let path = Ray::new(narrow(start), narrow(target - wide(narrow(start))));
                [path, path.leaving_surface()][rng.below(2)]
            };
            let paths: Vec<_> = (0..200).map(path).collect();
            let (isa, mut hits) = (backends[rng.below(backends.len())], [None; 200]);
            with_sweep!(shape, |sweep| {
                let sweeps: Vec<_> = paths.iter().copied().map(sweep).collect();
                match rng.below(2) {
                    0 => fast.query().isa(isa).cast_sweeps(&sweeps, &mut hits).unwrap(),
                    _ => compact.query().isa(isa).cast_sweeps(&sweeps, &mut hits).unwrap(),
                }
            });
            for (path, hit) in paths.iter().zip(hits) {
                assert!(hit.is_some_and(|it| it.t < 1.001), "{isa}: {shape:?} {path:?} {hit:?}");
            }
        }
    }
}

#[test]
fn no_shape_leaves_a_closed_mesh() {
    check_sweeps(20_000);
}

#[test]
#[ignore = "slow"]
fn no_shape_leaves_a_closed_mesh_in_a_million_sweeps() {
    check_sweeps(1_000_000);
}

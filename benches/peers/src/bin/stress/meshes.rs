//! Large meshes: a surface, a tangle, and one made to be deep.

use hitscan::{Collider, Counters, Hit, Mesh, Ray};
use hitscan_tests::{Rng, Triangle, oracle, shapes, wide, workloads};
use peers::table::Column::Figure;
use peers::table::Table;
use rayon::prelude::*;

use crate::{SIZES, measure};

const RAYS: usize = 24;

pub fn run() {
    let columns = [
        Figure("Triangles", 0),
        Figure("Build, ms", 0),
        Figure("ns / (n log₂ n)", 1),
        Figure("Peak bytes a triangle", 0),
        Figure("Stack, worst case", 0),
        Figure("Stack, seen", 0),
    ];
    let mut table = Table::new("Meshes", &columns);
    let kinds =
        [("ground", ground as fn(_) -> _), ("soup", |n| shapes::soup(n, 1)), ("nested", nested)];
    for (name, generate) in kinds {
        for triangles in SIZES.into_iter().map(generate) {
            let count = triangles.len();
            let (mesh, [time, growth, bytes]) =
                measure(count, || Mesh::from_soup(&triangles).expect("they are sound"));
            let worst = mesh.view().validate().expect("the tree is valid");
            let seen = check_rays(&mesh, &triangles);
            assert!(seen <= worst && worst <= 64, "the stack takes {seen} of {worst} entries");
            table.row(name, &[count as f64, time, growth, bytes, worst as f64, seen as f64]);
        }
    }
}

/// A rough square of at least `count` triangles.
fn ground(count: usize) -> Vec<Triangle> {
    let raised =
        |[x, y, _]: [f32; 3]| [x, y, Rng::new((x as u64) << 32 | y as u64).range(0.0, 2.0)];
    shapes::grid((count / 2).isqrt() + 1).into_iter().map(|corners| corners.map(raised)).collect()
}

/// Clouds about the origin, each a third of the size of the last, which the heuristic peels off one at
/// a time.
fn nested(count: usize) -> Vec<Triangle> {
    const CLOUDS: usize = 40;
    let mut rng = Rng::new(2);
    let triangle = |index: usize| {
        let size = 1e10 / 3f32.powi((index % CLOUDS) as i32);
        shapes::moved([(); 3].map(|()| rng.point(0.02 * size)), rng.point(size))
    };
    (0..count).map(triangle).collect()
}

/// Checks a sample of rays against every triangle, and returns the deepest stack that they needed.
fn check_rays(mesh: &Mesh, triangles: &[Triangle]) -> usize {
    let (mut rng, counters) = (Rng::new(3), Counters::new());
    let mut rays = workloads::outside_rays(mesh.bounds(), RAYS / 2, 4);
    rays.resize_with(RAYS, || {
        let [a, b] = [(); 2].map(|()| triangles[rng.below(triangles.len())][0]);
        Ray::between(a.map(|x| 1.01 * x), b).up_to(2.0)
    });
    let hits: Vec<_> =
        rays.iter().map(|&ray| mesh.query().count(&counters).cast_ray(ray)).collect();
    assert!(hits.iter().flatten().count() >= RAYS / 4, "too few rays hit to show anything");
    rays.par_iter().zip(&hits).for_each(|(ray, hit)| check_closest(ray, triangles, hit));
    counters.deepest_stack()
}

/// The oracle, spared the triangles whose bounding spheres lie off the ray's line.
fn check_closest(ray: &Ray, triangles: &[Triangle], hit: &Option<Hit>) {
    let (origin, heading) = (wide(ray.origin()), wide(ray.direction()).normalize());
    let is_near = |corners: &&Triangle| {
        let [a, b, c] = corners.map(wide);
        let reach = a.distance_squared(b).max(a.distance_squared(c));
        (a - origin).cross(heading).length_squared() <= 1.01 * reach
    };
    hit.iter().for_each(|hit| oracle::check_hit(ray, triangles, hit));
    let t = hit.as_ref().map_or(f64::INFINITY, |hit| hit.t.into());
    for triangle in triangles.iter().filter(is_near) {
        if let Some((_, latest)) = oracle::certain_hit(ray, triangle) {
            assert!(t <= latest, "{triangle:?} is hit by {latest}: {ray:?} {hit:?}");
        }
    }
}

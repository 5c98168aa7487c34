//! Ten million random and adversarial queries, each on every backend, layout and builder:
//! `cargo bench -p hitscan-benches --features stress --bench agreement`.
//!
//! All must give the same bits, and one query in a hundred is checked against the oracle.

use hitscan::mesh::{Builder, Layout, Soup};
use hitscan::{Collider, Hit, Isa, Mesh, OrientedBox, Ray, Sphere};
use hitscan_tests::{Digest, Rng, Triangle, awkward, narrow, oracle, shapes, wide, workloads};

const QUERIES: usize = 10_000_000;
const ROUND: usize = 4000;
const SAMPLED_EVERY: usize = 100;

#[derive(Clone, Copy, Debug)]
enum Question {
    Ray(Ray),
    Crossings(Ray),
    Sphere(Ray, f32),
    Capsule(Ray, [f32; 3], f32),
    Closest([f32; 3]),
    SphereOverlap(Sphere),
    BoxOverlap(OrientedBox),
}

fn questions(triangles: &[Triangle], seed: u64) -> Vec<Question> {
    let mut rng = Rng::new(seed);
    let mut rays = awkward::rays(triangles, ROUND * 3 / 4, seed);
    rays.extend(workloads::inside_rays(shapes::bounds(triangles), ROUND / 4, seed));
    let ask = |ray: Ray| {
        // Powers of two make exact tangents common.
        let size = 1.0 / (1 << rng.below(12)) as f32;
        let axis = [[0.0, 0.0, size], ray.direction().map(|x| x * size), rng.point(size)];
        match rng.below(16) {
            0..=7 => Question::Ray(ray),
            8 => Question::Crossings(ray),
            9..=11 => Question::Sphere(ray, size),
            12 => Question::Capsule(ray, axis[rng.below(3)], size),
            13 => Question::Closest(ray.origin()),
            14 => Question::SphereOverlap(Sphere::new(ray.origin(), size)),
            _ => Question::BoxOverlap(OrientedBox::new(ray.origin(), [size; 3])),
        }
    };
    rays.into_iter().map(ask).collect()
}

/// For each question, its hit; of several crossings, the last that fits.
fn answers(mesh: &impl Collider, questions: &[Question]) -> Vec<Option<Hit>> {
    let ray_of = |question: &Question| match *question {
        Question::Ray(ray) => ray,
        _ => Ray::new([0.0; 3], [0.0; 3]),
    };
    let rays: Vec<_> = questions.iter().map(ray_of).collect();
    let mut batched = vec![None; rays.len()];
    mesh.cast_rays(&rays, &mut batched).expect("there is room");
    let answer = |(&question, batched): (&Question, Option<Hit>)| match question {
        Question::Ray(ray) => {
            let hit = mesh.cast_ray(ray);
            assert!(hit == batched && mesh.blocks(ray) == hit.is_some(), "{ray:?}");
            hit
        }
        Question::Crossings(ray) => {
            let mut hits = [Hit::default(); 3];
            let count = mesh.crossings(ray, &mut hits).count;
            hits[..count].last().copied()
        }
        Question::Sphere(path, radius) => mesh.cast_sphere(path, radius),
        Question::Capsule(path, half_axis, radius) => mesh.cast_capsule(path, half_axis, radius),
        Question::Closest(point) => mesh.closest_point(point, f32::INFINITY),
        Question::SphereOverlap(sphere) => mesh.deepest_overlap(sphere),
        Question::BoxOverlap(cuboid) => mesh.deepest_overlap(cuboid),
    };
    questions.iter().zip(batched).map(answer).collect()
}

fn compare<L: Layout>(
    builder: Builder<L>,
    triangles: &[Triangle],
    questions: &[Question],
    expected: &mut Vec<Option<Hit>>,
) {
    let mesh = Mesh::build_with(builder, &Soup::new(triangles)).expect("the triangles are sound");
    for isa in Isa::available() {
        let found = answers(&mesh.query().isa(isa), questions);
        if expected.is_empty() {
            expected.clone_from(&found);
        }
        for ((question, found), expected) in questions.iter().zip(found).zip(&*expected) {
            let same = Digest::of(found.as_ref()) == Digest::of(expected.as_ref());
            assert!(same, "{builder:?} on {isa}: {question:?} gave {found:?}, not {expected:?}");
        }
    }
}

/// Checks an answer by brute force, and says whether the oracle has a check for its kind.
fn check(question: Question, triangles: &[Triangle], hit: Option<Hit>) -> bool {
    let magnitude = |point| wide(point).abs().max_element();
    let largest = triangles.iter().flatten().copied().map(magnitude).fold(0.0, f64::max);
    let slack = |point| 4.0 * oracle::ACCURACY * (largest + magnitude(point));
    let distance = |point| {
        let each = triangles.iter().map(|triangle| oracle::distance(wide(point), triangle));
        each.fold(f64::INFINITY, f64::min)
    };
    let holds = match (question, hit) {
        (Question::Ray(ray), _) => {
            oracle::check_closest(&ray, triangles, hit.as_ref());
            true
        }
        (Question::Closest(point), Some(hit)) => {
            (f64::from(hit.t) - distance(point)).abs() <= slack(point)
        }
        (Question::SphereOverlap(Sphere { center, radius }), _) => {
            let depth = f64::from(radius) - distance(center);
            hit.map_or(depth, |hit| (f64::from(hit.depth) - depth).abs()) <= slack(center)
        }
        (Question::Sphere(path, radius), Some(hit)) => {
            let at = |t: f64| narrow(wide(path.origin()) + wide(path.direction()) * t);
            let gap = |t| distance(at(t)) - f64::from(radius);
            let (start, end, slack) =
                (f64::from(path.t_min()), f64::from(hit.t), slack(path.origin()));
            let on_the_way = |step: u8| start + (end - start) * f64::from(step) / 16.0;
            gap(end) <= slack && (end == start || (0..=16).all(|i| gap(on_the_way(i)) >= -slack))
        }
        _ => return false,
    };
    assert!(holds, "{question:?} gave {hit:?}");
    true
}

fn main() {
    let (mut hits, mut checked) = (0, 0);
    let meshes = (0..).step_by(8).flat_map(awkward::meshes).take(QUERIES / ROUND);
    for (seed, triangles) in (0..).zip(meshes) {
        let (questions, mut expected) = (questions(&triangles, seed), Vec::new());
        for builder in [Builder::new(), Builder::new().morton()] {
            compare(builder, &triangles, &questions, &mut expected);
            compare(builder.compact(), &triangles, &questions, &mut expected);
        }
        hits += expected.iter().flatten().count();
        let sample = questions.into_iter().zip(expected).step_by(SAMPLED_EVERY);
        checked += sample.filter(|&(question, hit)| check(question, &triangles, hit)).count();
    }
    let backends: Vec<_> = Isa::available().collect();
    println!("{QUERIES} queries, {hits} of them hits, agree on {backends:?} in both layouts");
    println!("from both builders, and {checked} agree with the oracle");
}

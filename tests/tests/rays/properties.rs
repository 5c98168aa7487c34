//! Seeded scenes and rays, many of them aimed at edges and vertices or along faces.

use crate::{OneByOne, Subject};
use hitscan::{Collider, Feature, Isa, Ray};
use hitscan_tests::{Rng, Triangle, narrow, oracle, shapes, wide};

/// Triangles with whole coordinates from −2 to 2: full of shared edges, ties and zero areas.
fn lattice(count: usize, seed: u64) -> Vec<Triangle> {
    let mut rng = Rng::new(seed);
    (0..count).map(|_| [(); 3].map(|()| [(); 3].map(|()| rng.below(5) as f32 - 2.0))).collect()
}

fn scenes() -> Vec<Vec<Triangle>> {
    let far =
        shapes::blob(2, 3).into_iter().map(|triangle| shapes::moved(triangle, [900.0, -70.0, 3.0]));
    let mut outlier = shapes::soup(100, 4);
    outlier[50][0] = [3e5, -1e5, 2e5];
    vec![
        shapes::soup(250, 1),
        shapes::blob(2, 2),
        far.collect(),
        outlier,
        lattice(120, 5),
        shapes::grid(9),
    ]
}

fn awkward_rays(triangles: &[Triangle], count: usize, seed: u64) -> Vec<Ray> {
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

#[test]
fn every_backend_gives_the_oracles_closest_hit() {
    for (seed, triangles) in (0..).zip(scenes()) {
        let rays = awkward_rays(&triangles, 1200, seed);
        let hits = Subject::new(&triangles).cast_all(&rays);
        assert!(hits.iter().flatten().count() > rays.len() / 3);
        rays.iter()
            .zip(hits)
            .for_each(|(ray, hit)| oracle::check_closest(ray, &triangles, hit.as_ref()));
    }
}

#[test]
fn all_hits_are_those_of_each_triangle_alone_and_include_the_oracles() {
    for (seed, triangles) in (10..).zip(scenes()) {
        let (subject, alone) = (Subject::new(&triangles), OneByOne::new(&triangles));
        for ray in awkward_rays(&triangles, 400, seed) {
            let expected = alone.hits(ray);
            for isa in Isa::available() {
                let mut hits = Vec::new();
                subject.mesh.query().isa(isa).for_each_hit(ray, |hit| hits.push(*hit));
                hits.sort_by(|a, b| a.t.total_cmp(&b.t).then(a.primitive.cmp(&b.primitive)));
                assert_eq!(hits, expected, "{isa}: {ray:?}");
            }
            assert_eq!(subject.cast_ray(ray), expected.first().copied());
            expected.iter().for_each(|hit| oracle::check_hit(&ray, &triangles, hit));
            for (primitive, triangle) in (0..).zip(&triangles) {
                let Some((least, greatest)) = oracle::certain_hit(&ray, triangle) else { continue };
                let hit = expected.iter().find(|hit| hit.primitive == primitive);
                assert!(
                    hit.is_some_and(|hit| (least..=greatest).contains(&hit.t.into())),
                    "{ray:?}"
                );
            }
        }
    }
}

#[test]
fn crossings_are_all_hits_less_repeated_edges_and_vertices() {
    let mut merged = 0;
    for (seed, triangles) in (20..).zip(scenes()) {
        let (subject, alone) = (Subject::new(&triangles), OneByOne::new(&triangles));
        for (i, ray) in awkward_rays(&triangles, 300, seed).into_iter().enumerate() {
            let (mut expected, mut sites) = (alone.hits(ray), Vec::new());
            expected.retain(|hit| {
                let corner =
                    |i: u8| triangles[hit.primitive as usize][usize::from(i) % 3].map(f32::to_bits);
                let (p, q) = match hit.feature {
                    Feature::Edge(i) => (corner(i), corner(i + 1)),
                    Feature::Vertex(i) => (corner(i), corner(i)),
                    _ => return true,
                };
                let repeated = sites.contains(&(p.min(q), p.max(q)));
                sites.push((p.min(q), p.max(q)));
                merged += usize::from(repeated);
                !repeated
            });
            let room = [1, 2, 5, 300][i % 4];
            let more = expected.len() > room;
            expected.truncate(room);
            assert_eq!(subject.crossings(ray, room), (expected, more), "{ray:?}");
        }
    }
    assert!(merged > 200, "only {merged} hits shared an edge or vertex");
}

#[test]
fn scaling_by_a_power_of_two_scales_the_answer() {
    let triangles = shapes::blob(2, 7);
    let rays = awkward_rays(&triangles, 500, 30);
    let hits = Subject::new(&triangles).cast_all(&rays);
    for scale in [1.0 / (1 << 26) as f32, (1 << 24) as f32] {
        let scaled = |point: [f32; 3]| point.map(|part| part * scale);
        let subject =
            Subject::new(&triangles.iter().map(|corners| corners.map(scaled)).collect::<Vec<_>>());
        for (ray, mut expected) in rays.iter().zip(hits.iter().copied()) {
            if let Some(hit) = &mut expected {
                (hit.t, hit.point) = (hit.t * scale, scaled(hit.point));
            }
            let interval =
                Ray::new(scaled(ray.origin()), ray.direction()).starting_at(ray.t_min() * scale);
            let hit = subject.cast_ray(interval.up_to(ray.t_max() * scale));
            assert_eq!(
                hitscan_tests::Digest::of(hit.as_ref()),
                hitscan_tests::Digest::of(expected.as_ref())
            );
        }
    }
}

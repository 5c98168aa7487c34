//! Seeded scenes and rays, many of them aimed at edges and vertices or along faces.

use crate::{OneByOne, Subject};
use hitscan::{Collider, Feature, Isa, Ray};
use hitscan_tests::{awkward, oracle, shapes};

#[test]
fn every_backend_gives_the_oracles_closest_hit() {
    for (seed, triangles) in (0..).zip(awkward::meshes(0)) {
        let rays = awkward::rays(&triangles, 1200, seed);
        let hits = Subject::new(&triangles).cast_all(&rays);
        assert!(hits.iter().flatten().count() > rays.len() / 3);
        rays.iter()
            .zip(hits)
            .for_each(|(ray, hit)| oracle::check_closest(ray, &triangles, hit.as_ref()));
    }
}

#[test]
fn all_hits_are_those_of_each_triangle_alone_and_include_the_oracles() {
    for (seed, triangles) in (10..).zip(awkward::meshes(0)) {
        let (subject, alone) = (Subject::new(&triangles), OneByOne::new(&triangles));
        for ray in awkward::rays(&triangles, 400, seed) {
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
    for (seed, triangles) in (20..).zip(awkward::meshes(0)) {
        let (subject, alone) = (Subject::new(&triangles), OneByOne::new(&triangles));
        for (i, ray) in awkward::rays(&triangles, 300, seed).into_iter().enumerate() {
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
    let rays = awkward::rays(&triangles, 500, 30);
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

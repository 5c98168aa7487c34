//! Rays that stay close together are cast in packets, and must give the bits that each gives alone.

use crate::{Subject, agrees};
use hitscan::mesh::Attributes;
use hitscan::{Collider, Feature, Mesh, Ray};
use hitscan_tests::{Rng, Triangle, awkward, narrow, shapes, wide, workloads};

/// The point, moved by up to two units in the last place on each axis. Zero may change its sign.
fn nudged(point: [f32; 3], rng: &mut Rng) -> [f32; 3] {
    point.map(|x| {
        [x, x, x.next_up(), x.next_down(), x.next_up().next_up(), -(0.0 - x)][rng.below(6)]
    })
}

/// Runs of 8 to 40 rays, each run around one awkward ray.
fn bundles(mesh: &Mesh, triangles: &[Triangle], count: usize, seed: u64) -> Vec<Ray> {
    let (mut rng, mut rays) = (Rng::new(seed), Vec::new());
    let leaders = awkward::rays(triangles, count, seed);
    for (number, &leader) in leaders.iter().enumerate() {
        let (origin, direction) = (leader.origin(), leader.direction());
        let like = |ray: Ray| ray.starting_at(leader.t_min()).up_to(leader.t_max());
        let (hit, spread) = (mesh.cast_ray(leader), [1e-6, 1e-3, 0.03][rng.below(3)]);
        let t = hit.map_or(1.0, |hit| hit.t);
        for place in 0..[32, 32, 8 + rng.below(33)][rng.below(3)] {
            let jitter = wide(rng.point(spread));
            let turned = narrow(wide(direction) + jitter * wide(direction).length());
            let near_t = [t, t.next_up(), t.next_down(), 0.0, 2.0 * t][rng.below(5)];
            let scale = 2.0_f32.powi(rng.below(200) as i32 - 100);
            rays.push(match number % 8 {
                0 => like(Ray::new(nudged(origin, &mut rng), nudged(direction, &mut rng))),
                1 => like(Ray::new(origin, turned)),
                2 => like(Ray::new(narrow(wide(origin) + jitter), direction)),
                3 => [leader.up_to(near_t), leader.starting_at(near_t)][rng.below(2)],
                4 => Ray::new(origin, turned.map(|part| part * scale)),
                5 => Ray::new(hit.map_or(origin, |hit| hit.point), turned).leaving_surface(),
                // A packet is judged by a few of its rays, so the others may be anything.
                _ if place % 8 == 0 || place % 8 == 7 => leader,
                _ => leaders[rng.below(count)],
            });
        }
    }
    rays
}

#[test]
fn bundles_of_awkward_rays_give_the_hits_of_single_rays() {
    let (mut inner, mut on_boundary) = (0, 0);
    for (seed, triangles) in (40..).zip(awkward::meshes(0)) {
        let subject = Subject::new(&triangles);
        let rays = bundles(&subject.mesh, &triangles, 96, seed);
        for hit in subject.cast_all(&rays).iter().flatten() {
            *if hit.feature == Feature::Face { &mut inner } else { &mut on_boundary } += 1;
        }
    }
    assert!(inner > 2000 && on_boundary > 200, "{inner} and {on_boundary} hits");
}

#[test]
fn filters_apply_within_a_packet() {
    fn check(collider: &impl Collider, rays: &[Ray]) {
        agrees(collider, rays, &rays.iter().map(|&ray| collider.cast_ray(ray)).collect::<Vec<_>>());
    }
    for (seed, triangles) in (50..).zip(awkward::meshes(0)) {
        let mut mesh = Mesh::from_soup(&triangles).unwrap();
        let rays = bundles(&mesh, &triangles, 24, seed);
        agrees(&mesh.query().mask(0), &rays, &vec![None; rays.len()]);
        check(&mesh.query().cull_back_faces(), &rays);
        check(&mesh.query().filter(|hit| hit.primitive % 3 != 0 && hit.normal[0] < 0.5), &rays);
        let masks: Vec<_> = (0..triangles.len() as u32).map(|i| i % 4).collect();
        mesh.set_attributes(Attributes::new().with_masks(&masks)).unwrap();
        check(&mesh.query().mask(2), &rays);
    }
}

#[test]
fn ray_that_cannot_be_cast_spoils_no_packet() {
    let subject = Subject::new(&shapes::blob(2, 1));
    let (origin, direction) = ([0.1, 0.2, 5.0], [0.01, 0.02, -1.0]);
    let good = Ray::new(origin, direction);
    let bad = [
        Ray::new([f32::NAN, 0.2, 5.0], direction),
        Ray::new([0.1, 0.2, 1e20], [0.0, 0.0, -1.0]),
        Ray::new(origin, [f32::NAN, 0.02, -1.0]),
        Ray::new(origin, [0.0, 0.0, f32::NEG_INFINITY]),
        Ray::new(origin, [0.0; 3]),
        good.starting_at(9.0).up_to(8.0),
        good.starting_at(f32::NAN),
        good.up_to(f32::NAN),
    ];
    for (bad, place) in bad.into_iter().flat_map(|bad| [0, 3, 7, 20, 31].map(|place| (bad, place)))
    {
        let mut rays = [good; 72];
        rays[place] = bad;
        let hits = subject.cast_all(&rays);
        assert!(hits.iter().enumerate().all(|(i, hit)| hit.is_none() == (i == place)), "{bad:?}");
    }
}

#[test]
fn packets_do_not_leak_through_edges_or_vertices() {
    let mut rng = Rng::new(6);
    for center in [[0.0; 3], [5000.0, -300.0, 20.0]] {
        let triangles: Vec<_> = shapes::blob(2, 2)
            .into_iter()
            .map(|triangle| shapes::moved(triangle, center))
            .collect();
        let aimed = workloads::leak_rays(&triangles, center).into_iter();
        let rays: Vec<_> = aimed
            .flat_map(|ray| [ray; 8])
            .map(|ray| Ray::new(center, nudged(ray.direction(), &mut rng)))
            .collect();
        assert!(Subject::new(&triangles).cast_all(&rays).iter().all(Option::is_some));
    }
}

#[test]
fn views_of_a_fine_mesh_give_the_hits_of_single_rays() {
    let subject = Subject::new(&shapes::blob(4, 3));
    let hits = subject.cast_all(&workloads::camera_rays(subject.mesh.bounds(), 75));
    assert!(hits.iter().flatten().count() > hits.len() / 8);
}

#[test]
fn sliver_with_no_area_gets_the_same_normal_in_a_packet() {
    // Its corners are in line, but rounding parts them once they are sheared.
    let subject = Subject::new(&[[[0.0; 3], [1.0, 2.0, 3.0], [3.0, 6.0, 9.0]]]);
    let mut rng = Rng::new(7);
    let aim = |_| {
        let origin = rng.point(0.5);
        [Ray::between(origin, [1.0, 2.0, 3.0].map(|part| part * 1.5)).up_to(2.0); 8]
    };
    let hits = subject.cast_all(&(0..200).flat_map(aim).collect::<Vec<_>>());
    assert!(hits.iter().flatten().any(|hit| hit.feature == Feature::Face));
}

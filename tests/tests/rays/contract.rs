//! Intervals, sides, filters, callbacks and odd rays.

use crate::{Subject, agrees};
use hitscan::mesh::Attributes;
use hitscan::{Collider, Counters, Feature, Flow, Isa, Mesh, ParallelCollider, Ray};
use hitscan_tests::shapes::{self, DOWN, Q, T, cube, moved};
use hitscan_tests::{oracle, wide, workloads};

fn layers(count: usize) -> Mesh {
    Mesh::from_soup(&(0..count).map(|i| moved(T, [0.0, 0.0, -(i as f32)])).collect::<Vec<_>>())
        .unwrap()
}

fn through_layers() -> Ray {
    Ray::new([1.0, 1.0, 5.0], DOWN)
}

#[test]
fn interval_is_closed_at_both_ends() {
    let (subject, ray) = (Subject::new(&[T]), through_layers());
    let hits = |ray| subject.cast_ray(ray).is_some();
    assert!(
        hits(ray.up_to(5.0)) && hits(ray.starting_at(5.0)) && hits(ray.starting_at(5.0).up_to(5.0))
    );
    assert!(!hits(ray.up_to(5f32.next_down())) && !hits(ray.starting_at(5f32.next_up())));
    assert!(!hits(ray.starting_at(6.0).up_to(4.0)) && !hits(ray.up_to(-1.0)));
    assert!(hits(Ray::between([1.0, 1.0, 5.0], [1.0, 1.0, 0.0])));
    assert!(hits(Ray::new([1.0, 1.0, 0.0], DOWN).up_to(-0.0)));
    assert!(!hits(Ray::new([1.0, 1.0, -1.0], DOWN).starting_at(-9.0)));
}

#[test]
fn ray_that_is_not_finite_or_has_no_direction_hits_nothing() {
    let (subject, good) = (Subject::new(&cube()), Ray::new([0.0; 3], DOWN));
    let mut rays =
        vec![Ray::new([1.0; 3], [0.0; 3]), good.up_to(f32::NAN), good.starting_at(f32::NAN)];
    rays.push(good.starting_at(f32::INFINITY));
    for (axis, bad) in (0..3).flat_map(|axis| [f32::NAN, f32::INFINITY].map(|bad| (axis, bad))) {
        let mut vector = [0.5; 3];
        vector[axis] = bad;
        rays.extend([Ray::new(vector, DOWN), Ray::new([0.0; 3], vector)]);
    }
    rays.push(good);
    let hits = subject.cast_all(&rays);
    assert_eq!(hits.iter().position(Option::is_some), Some(rays.len() - 1));
}

#[test]
fn direction_of_any_length_is_followed() {
    let subject = Subject::new(&shapes::blob(2, 1));
    let unit = subject.cast([0.0; 3], [0.5, -0.25, 1.0]).unwrap();
    for power in [-125, -100, -60, 60, 100, 125] {
        let length = f32::from_bits(((127 + power) as u32) << 23);
        let hit = subject.cast([0.0; 3], [0.5, -0.25, 1.0].map(|part| part * length)).unwrap();
        assert_eq!((hit.t, hit.point), (unit.t / length, unit.point));
    }
    assert_eq!(Subject::new(&[T]).t([1.0, 1.0, 1e18], DOWN), Some(1e18));
}

#[test]
fn hit_says_which_side_and_back_faces_can_be_culled() {
    let Subject { mesh, .. } = Subject::new(&cube());
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let (mut origin, mut direction) = ([0.25, 0.5, 0.125], [0.0; 3]);
        (origin[axis], direction[axis]) = (-5.0 * sign, sign);
        let (ray, back) = (Ray::new(origin, direction), direction.map(|part| -part));
        let (entry, exit) = (mesh.cast_ray(ray), mesh.cast_ray(ray.starting_at(5.0)).unwrap());
        assert!(
            entry
                .is_some_and(|hit| hit.front_face && hit.normal == back && hit.face_normal == back)
        );
        assert!(!exit.front_face && exit.normal == back && exit.face_normal == direction);
        agrees(&mesh.query().cull_back_faces(), &[ray, ray.starting_at(5.0)], &[entry, None]);
    }
}

#[test]
fn hit_names_the_edge_or_vertex() {
    let subject = Subject::new(&[T]);
    let feature = |x, y| subject.cast([x, y, 1.0], DOWN).unwrap().feature;
    assert_eq!(feature(1.0, 1.0), Feature::Face);
    assert_eq!(
        [feature(1.0, 0.0), feature(1.0, 3.0), feature(0.0, 1.0)],
        [0, 1, 2].map(Feature::Edge)
    );
    assert_eq!(
        [feature(0.0, 0.0), feature(4.0, 0.0), feature(0.0, 4.0)],
        [0, 1, 2].map(Feature::Vertex)
    );
}

#[test]
fn ray_in_the_plane_of_a_triangle_touches_it() {
    let (subject, along) = (Subject::new(&[T]), [1.0, 0.0, 0.0]);
    let touch = |ray| subject.cast_ray(ray).map(|hit| (hit.t, hit.point));
    let across = Ray::new([-2.0, 1.0, 0.0], along);
    assert_eq!(touch(across), Some((2.0, [0.0, 1.0, 0.0])));
    assert_eq!(touch(across.starting_at(3.0)), Some((3.0, [1.0, 1.0, 0.0])));
    assert_eq!(touch(across.starting_at(5.0)), Some((5.0, [3.0, 1.0, 0.0])));
    assert_eq!(touch(across.starting_at(5.5)), None);
    assert_eq!(touch(across.leaving_surface()), None);
    assert_eq!(touch(Ray::new([-2.0, 0.0, 0.0], along)), Some((2.0, [0.0; 3])));
    assert_eq!(touch(Ray::new([-2.0, 4.0, 0.0], along)), Some((2.0, [0.0, 4.0, 0.0])));
    assert_eq!(touch(Ray::new([-2.0, 4.5, 0.0], along)), None);
}

#[test]
fn coincident_faces_are_separate_crossings_but_a_fan_is_one() {
    let (hits, _) = Subject::new(&[T, T, T]).crossings(through_layers(), 8);
    assert!(hits.iter().map(|hit| hit.primitive).eq(0..3));
    // The same square split the other way shares the point, but not the edge.
    let crossed = [Q[0], Q[1], T, [[4.0, 4.0, 0.0], T[2], T[1]]];
    let (hits, _) = Subject::new(&crossed).crossings(Ray::new([2.0, 2.0, 5.0], DOWN), 8);
    assert!(hits.iter().map(|hit| hit.primitive).eq([0, 2]));
    let (hits, more) = Subject::new(&shapes::grid(8)).crossings(Ray::new([3.0, 4.0, 5.0], DOWN), 1);
    assert_eq!((hits[0].primitive, more), (2 * (3 * 8 + 2), false));
}

#[test]
fn rejected_hit_never_hides_another() {
    let (mut mesh, ray) = (layers(40), through_layers());
    let masks: Vec<_> = (0..40).map(|i| if i < 32 { 1 << i } else { 0 }).collect();
    let layer = |i: u32| layers(40).cast_ray(ray.starting_at(5.0 + i as f32));
    agrees(&mesh.query().mask(0), &[ray], &[None]);
    mesh.set_attributes(Attributes::new().with_masks(&masks)).unwrap();
    for i in 0..32 {
        agrees(&mesh.query().mask(u32::MAX << i), &[ray], &[layer(i)]);
        agrees(&mesh.query().filter(|hit| hit.primitive >= i), &[ray], &[layer(i)]);
    }
    agrees(&mesh, &[ray.starting_at(36.5)], &[None]);
    let odd = mesh.query().mask(!0b1111).filter(|hit| hit.primitive % 2 == 1);
    agrees(&odd.query().filter(|hit| hit.primitive % 3 == 0), &[ray], &[layer(9)]);
}

#[test]
fn attributes_come_back_with_a_hit() {
    let mut mesh = Mesh::from_soup(&Q).unwrap();
    let hit = mesh.cast_ray(Ray::new([1.0, 3.0, 5.0], DOWN)).unwrap();
    assert_eq!((mesh.material(&hit), mesh.polygon(&hit), mesh.uv(&hit)), (None, None, None));
    let uvs = Q.map(|half| half.map(|[x, y, _]| [x / 4.0, y / 4.0]));
    let attributes =
        Attributes::new().with_materials(&[7, 9]).with_polygons(&[3, 4]).with_uvs(&uvs);
    mesh.set_attributes(attributes).unwrap();
    let error = mesh.set_attributes(attributes.with_masks(&[1])).unwrap_err();
    assert_eq!(error.to_string(), "there are 1 masks for 2 triangles; give one for each");
    assert_eq!(
        (mesh.material(&hit), mesh.polygon(&hit), mesh.uv(&hit)),
        (Some(9), Some(4), Some([0.25, 0.75]))
    );
}

#[test]
fn callback_can_clip_and_stop() {
    let mesh = layers(200);
    for isa in Isa::available() {
        let (query, mut seen) = (mesh.query().isa(isa), Vec::new());
        query.for_each_hit(through_layers(), |hit| {
            seen.push(hit.t);
            Flow::Clip(20.0)
        });
        assert!(seen[1..].iter().all(|&t| t <= 20.0));
        assert_eq!(seen.iter().filter(|&&t| t <= 20.0).count(), 16);

        let mut calls = 0;
        let mut stop = || {
            calls += 1;
            Flow::Stop
        };
        query.for_each_hit(through_layers(), |_| stop());
        query.visit(through_layers(), 0.0, |_| stop());
        assert_eq!(calls, 2);
    }
}

#[test]
fn closest_hit_does_not_search_behind_itself() {
    let mesh = layers(4096);
    for isa in Isa::available() {
        let (single, batched) = (Counters::new(), Counters::new());
        mesh.query().isa(isa).count(&single).cast_ray(through_layers()).unwrap();
        mesh.query().isa(isa).count(&batched).cast_rays(&[through_layers()], &mut [None]).unwrap();
        assert!(
            (3..=5).contains(&single.nodes()) && (1..=8).contains(&single.primitives()),
            "{single:?}"
        );
        assert_eq!(single, batched);
    }
}

#[test]
fn visitor_meets_each_triangle_within_reach_once() {
    let triangles = shapes::soup(2000, 4);
    let (mesh, reach) = (Mesh::from_soup(&triangles).unwrap(), 0.05);
    let mut rays = workloads::inside_rays(mesh.bounds(), 10, 5);
    rays.push(Ray::new(triangles[0][0], [0.0; 3]));
    for (ray, isa) in
        rays.into_iter().flat_map(|ray| Isa::available().map(move |isa| (ray.up_to(0.5), isa)))
    {
        let mut visits = vec![0; triangles.len()];
        mesh.query().isa(isa).visit(ray, reach, |triangle| {
            assert_eq!(triangle.corners, triangles[triangle.primitive as usize]);
            visits[triangle.primitive as usize] += 1;
        });
        for (triangle, &visits) in triangles.iter().zip(&visits) {
            let near = |step: u8| {
                oracle::distance(wide(ray.at(f32::from(step) / 8.0)), triangle) <= reach.into()
            };
            assert!(visits == 1 || visits == 0 && !(0..=4).any(near));
        }
        assert!(visits.iter().sum::<usize>() < triangles.len() / 2, "nothing was culled");
    }
}

#[test]
fn batch_with_too_little_room_is_an_error() {
    let (mesh, rays) = (layers(1), [through_layers(); 3]);
    let error = mesh.cast_rays(&rays, &mut [None; 2]).unwrap_err();
    assert_eq!(error.to_string(), "the batch has 3 queries, but room for 2 results");
    assert_eq!(mesh.par_blocks_rays(&rays, &mut [false; 2]), Err(error));
}

#[test]
fn threaded_batch_gives_the_results_of_single_rays() {
    let mesh = Mesh::from_soup(&shapes::blob(3, 6)).unwrap();
    let rays = workloads::outside_rays(mesh.bounds(), 7001, 7);
    let (mut hits, mut blocked) = (vec![None; rays.len()], vec![false; rays.len()]);
    mesh.par_cast_rays(&rays, &mut hits).unwrap();
    mesh.par_blocks_rays(&rays, &mut blocked).unwrap();
    assert!(rays.iter().map(|&ray| mesh.cast_ray(ray)).eq(hits.iter().copied()));
    assert!(hits.iter().map(Option::is_some).eq(blocked));
}

//! Sources of triangles, memory and its limits.

use crate::{Subject, agrees, valid};
use hitscan::mesh::{BuildError, Builder, Fast, Indexed, Soup, Strided};
use hitscan::{Collider, Counters, Hit, Isa, Line, Mesh, Ray, fixed_mesh};
use hitscan_tests::shapes::{self, DOWN, T, moved};
use hitscan_tests::{Rng, Triangle, allocations, data, workloads};
use std::sync::Mutex;

#[test]
fn every_form_of_input_gives_the_same_mesh() {
    let soup = shapes::blob(2, 1);
    let vertices = soup.as_flattened();
    let wide: Vec<_> = (0..soup.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    let narrow: Vec<_> = wide.iter().map(|indices| indices.map(|index| index as u16)).collect();
    let vectors: Vec<_> = vertices.iter().copied().map(glam::Vec3A::from).collect();
    // An odd stride and offset, and nothing after the last position.
    let record =
        |vertex: &[f32; 3]| [0xFF; 7].into_iter().chain(vertex.map(f32::to_ne_bytes).concat());
    let bytes: Vec<_> = vertices.iter().flat_map(record).collect();

    let rays = workloads::outside_rays(shapes::bounds(&soup), 300, 2);
    let expected = Subject::new(&soup).cast_all(&rays);
    for mesh in [
        Mesh::build(vertices, &wide),
        Mesh::build(&vectors, &narrow),
        Mesh::from_source(&Strided::new(&bytes[7..], 19, &narrow).unwrap()),
    ] {
        agrees(&mesh.unwrap(), &rays, &expected);
    }
    let cut_short =
        Mesh::from_source(&Strided::new(&bytes[7..bytes.len() - 1], 19, &wide).unwrap());
    assert!(matches!(cut_short, Err(BuildError::BadIndex { triangle: 191, .. })));
    assert!(matches!(
        Strided::new(&bytes, 11, &wide),
        Err(BuildError::BadStride { stride: 11, .. })
    ));
}

#[test]
fn bad_index_or_coordinate_names_its_triangle() {
    let error = Mesh::build(&T, &[[0u16, 1, 2], [0, 3, 1]]).unwrap_err();
    assert_eq!(error.to_string(), "triangle 1 uses vertex 3, but there are 3 vertices");
    let limit = (1u64 << 40) as f32;
    for bad in [f32::INFINITY, f32::NEG_INFINITY, limit.next_up(), -limit.next_up()] {
        let error = Mesh::from_soup(&[T, T, [T[0], T[1], [0.0, 0.0, bad]]]).unwrap_err();
        assert!(matches!(error, BuildError::BadVertex { triangle: 2, .. }));
    }
    let largest = [[-limit, -limit, 0.0], [limit, -limit, 0.0], [0.0, limit, 0.0]];
    assert_eq!(Subject::new(&[largest]).t([0.0, 0.0, limit], DOWN), Some(limit));
    assert!(
        Mesh::build(&[T[0], T[1], T[2], [f32::NAN; 3]], &[[0u32, 1, 2]]).is_ok(),
        "it is not used"
    );
}

#[test]
fn too_little_room_says_exactly_how_much_is_needed() {
    let triangles = shapes::soup(500, 3);
    let (builder, source) = (Builder::new(), Soup::new(&triangles));
    let Err(BuildError::ScratchTooSmall { needed, given: 0, .. }) =
        builder.build(&source, [], &mut [])
    else {
        panic!("no scratch was enough")
    };
    assert_eq!(needed, Fast::scratch_for(500));
    let mut scratch = vec![Line::ZERO; needed];
    let Err(BuildError::StorageTooSmall { needed, .. }) = builder.build(&source, [], &mut scratch)
    else {
        panic!("no storage was enough")
    };
    let mut storage = vec![Line::ZERO; needed];
    assert!(builder.build(&source, &mut storage[1..], &mut scratch).is_err());
    assert_eq!(builder.build(&source, &mut storage[..], &mut scratch).unwrap().lines(), needed);
}

#[test]
fn static_mesh_is_rebuilt_in_place_and_survives_a_failed_rebuild() {
    static MESH: Mutex<fixed_mesh!(12)> = Mutex::new(<fixed_mesh!(12)>::new());
    let (mut mesh, mut scratch) = (MESH.lock().unwrap(), [Line::ZERO; Fast::scratch_for(192)]);
    let ray = Ray::new([0.5, 0.25, 5.0], DOWN);
    assert!(mesh.bounds().is_empty() && !mesh.blocks(ray));
    mesh.rebuild(&Soup::new(&shapes::cube()), &mut scratch).unwrap();
    assert!(mesh.rebuild(&Soup::new(&shapes::blob(2, 1)), &mut scratch).is_err());
    assert!(mesh.rebuild(&Indexed::new(&T, &[[0u32, 1, 9]]), &mut scratch).is_err());
    assert_eq!(mesh.cast_ray(ray).unwrap().t, 4.0);
    mesh.rebuild_with(Builder::new().morton(), &Soup::new(&[T]), &mut scratch).unwrap();
    assert_eq!(mesh.cast_ray(ray).unwrap().t, 5.0);
}

/// Nested shells of `copies` triangles each, every one `growth` times the last. They make the
/// surface area heuristic peel one shell at a time.
fn shells(count: usize, copies: usize, growth: f32) -> Vec<Triangle> {
    let sizes = std::iter::successors(Some(1e12f32), |size| Some(size / growth)).take(count);
    let shell = |s: f32| [[s, 0.0, 0.0], [0.0, s, 0.0], [0.0, 0.0, s]];
    sizes.flat_map(|size| std::iter::repeat_n(shell(size), copies)).collect()
}

#[test]
fn lopsided_trees_hold_the_stack_bound_and_fit_the_stated_storage() {
    let mut deepest = 0;
    for (count, copies, growth) in
        [(90, 1, 2.0), (70, 4, 2.0), (75, 5, 2.0), (100, 64, 1.7), (3000, 1, 1.02)]
    {
        let triangles = shells(count, copies, growth);
        let subject = Subject::new(&triangles);
        assert!(subject.mesh.size_in_bytes() <= 64 * Fast::storage_for(triangles.len()));
        let outward = Ray::new([0.0; 3], [1.0, 1.1, 1.2]);
        let innermost = subject.cast_ray(outward).unwrap();
        assert_eq!(innermost.primitive as usize, (count - 1) * copies);
        assert_eq!(subject.cast_all(&[outward; 40]), [Some(innermost); 40]);
        for isa in Isa::available() {
            let (counters, mut hits) = (Counters::new(), 0);
            subject.mesh.query().isa(isa).count(&counters).for_each_hit(outward, |_| hits += 1);
            assert_eq!(hits, triangles.len());
            assert!(counters.deepest_stack() <= subject.mesh.view().validate().unwrap());
            deepest = deepest.max(counters.deepest_stack());
        }
    }
    assert!((60..=64).contains(&deepest), "the stack reached {deepest}");
    assert!(64 * Fast::storage_for(1000) <= 160 * 1000);
}

#[test]
fn every_size_of_mesh_keeps_each_triangle_once() {
    for count in (0..80).chain([255, 1000]) {
        let triangles = shapes::soup(count, count as u64);
        let mesh = valid(Builder::new(), &triangles);
        let mut stored: Vec<_> =
            mesh.view().triangles().map(|found| (found.primitive, found.corners)).collect();
        stored.sort_by_key(|&(primitive, _)| primitive);
        assert!(stored.into_iter().eq((0..).zip(triangles.iter().copied())));
        assert_eq!(mesh.bounds(), shapes::bounds(&triangles));
        assert!(mesh.size_in_bytes() <= 64 * Fast::storage_for(count));
    }
}

#[test]
fn one_far_triangle_does_not_slow_rays_at_the_rest() {
    let (mut triangles, mut rng) = (shapes::grid(64), Rng::new(4));
    let rays: Vec<_> = (0..500)
        .map(|_| Ray::new([rng.range(0.0, 64.0), rng.range(0.0, 64.0), 5.0], DOWN))
        .collect();
    let tested = |triangles: &[Triangle]| {
        let (mesh, counters) = (Mesh::from_soup(triangles).unwrap(), Counters::new());
        assert!(rays.iter().all(|&ray| mesh.query().count(&counters).cast_ray(ray).is_some()));
        counters.primitives()
    };
    let alone = tested(&triangles);
    triangles.push(moved(T, [1e9, 1e9, -1e9]));
    assert!(tested(&triangles) <= 3 * alone);
}

#[test]
fn building_in_place_and_querying_allocate_nothing() {
    let triangles = shapes::blob(3, 5);
    let rays = workloads::outside_rays(shapes::bounds(&triangles), 100, 6);
    let mut storage = vec![Line::ZERO; Fast::storage_for(triangles.len())];
    let mut scratch = vec![Line::ZERO; Fast::scratch_for(triangles.len())];
    let mut found = 0;
    let allocations = allocations::during(|| {
        let mesh =
            Builder::new().build(&Soup::new(&triangles), &mut storage[..], &mut scratch).unwrap();
        for query in Isa::available().map(|isa| mesh.query().isa(isa)) {
            query.cast_rays(&rays, &mut [None; 100]).unwrap();
            query.blocks_rays(&rays, &mut [false; 100]).unwrap();
            for &ray in &rays {
                assert_eq!(query.cast_ray(ray).is_some(), query.blocks(ray));
                found += query.crossings(ray, &mut [Hit::default(); 4]).count;
                query.for_each_hit(ray, |_| found += 1);
                query.visit(ray, 0.0, |_| found += 1);
            }
        }
    });
    assert!(found > 0);
    assert_eq!(allocations, 0);
}

#[test]
#[ignore = "needs HITSCAN_DATA"]
fn real_meshes_build_valid_trees_that_agree_with_the_oracle() {
    for file in std::fs::read_dir(data::path("meshes")).unwrap() {
        let triangles = data::triangles(&format!("meshes/{}", file.unwrap().file_name().display()));
        let rays = workloads::outside_rays(shapes::bounds(&triangles), 5000, 7);
        let hits = Subject::new(&triangles).cast_all(&rays);
        for (ray, hit) in rays.iter().zip(hits).take(20) {
            hitscan_tests::oracle::check_closest(ray, &triangles, hit.as_ref());
        }
    }
}

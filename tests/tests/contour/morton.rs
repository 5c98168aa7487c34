//! The Morton mesh builder: another tree, and the same answers.

use hitscan::mesh::{Builder, Fast, Indexed, Soup};
use hitscan::{Collider, Counters, Isa, Line, Mesh, Ray};
use hitscan_tests::shapes::{self, DOWN, T};
use hitscan_tests::{Digest, Triangle, oracle, workloads};

fn build(triangles: &[Triangle]) -> Mesh {
    let mesh = Mesh::build_with(Builder::new().morton(), &Soup::new(triangles)).unwrap();
    mesh.view().validate().unwrap();
    assert!(mesh.size_in_bytes() <= 64 * Fast::storage_for(triangles.len()));
    mesh
}

#[test]
fn hits_have_the_same_bits_as_with_the_default_builder() {
    for triangles in [shapes::blob(3, 1), shapes::soup(700, 2), shapes::grid(20)] {
        let (quick, default) = (build(&triangles), Mesh::from_soup(&triangles).unwrap());
        let compact = Mesh::build_with(Builder::new().morton().compact(), &Soup::new(&triangles));
        let compact = compact.unwrap();
        compact.view().validate().unwrap();
        assert_eq!([quick.bounds(), compact.bounds()], [default.bounds(); 2]);
        for ray in workloads::outside_rays(default.bounds(), 300, 3) {
            let expected = default.cast_ray(ray);
            oracle::check_closest(&ray, &triangles, expected.as_ref());
            for isa in Isa::available() {
                let hit = quick.query().isa(isa).cast_ray(ray);
                assert_eq!(Digest::of(hit.as_ref()), Digest::of(expected.as_ref()));
            }
        }
    }
}

#[test]
fn empty_and_tiny_meshes_build_in_the_stated_memory() {
    for count in 0..=70 {
        let row: Vec<_> =
            (0..count).map(|i| shapes::moved(T, [8.0 * i as f32, 0.0, 0.0])).collect();
        let mut storage = vec![Line::ZERO; Fast::storage_for(count)];
        let mut scratch = vec![Line::ZERO; Fast::scratch_for(count)];
        let builder = Builder::new().morton();
        let mesh = builder.build(&Soup::new(&row), &mut storage[..], &mut scratch).unwrap();
        for i in 0..=count {
            let hit = mesh.cast_ray(Ray::new([8.0 * i as f32 + 1.0, 1.0, 5.0], DOWN));
            assert_eq!(hit.map(|hit| hit.primitive as usize), (i < count).then_some(i));
        }
    }
}

#[test]
fn identical_and_exponentially_spaced_triangles_stay_within_the_stack() {
    let hit = build(&vec![T; 70_000]).cast_ray(Ray::new([1.0, 1.0, 5.0], DOWN)).unwrap();
    assert_eq!((hit.t, hit.primitive), (5.0, 0));

    let wall =
        |k: i32| [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]].map(|[y, z]| [(k as f32).exp2(), y, z]);
    let walls: Vec<_> = (-30..=33).flat_map(|k| [wall(k); 100]).collect();
    let hit = build(&walls).cast_ray(Ray::new([0.0, 0.25, 0.25], [1.0, 0.0, 0.0])).unwrap();
    assert_eq!(hit.t, (-30.0_f32).exp2());
}

#[test]
fn one_far_triangle_does_not_spoil_the_tree() {
    let ball = shapes::blob(4, 1);
    let cost = |triangles: &[Triangle]| {
        let (mesh, counters) = (build(triangles), Counters::new());
        for ray in workloads::outside_rays(shapes::bounds(&ball), 200, 1) {
            mesh.query().count(&counters).cast_ray(ray);
        }
        counters.primitives()
    };
    assert!(cost(&[&ball[..], &[shapes::moved(T, [1e6; 3])]].concat()) < 3 * cost(&ball));
}

#[test]
fn first_bad_triangle_is_named_whichever_coordinate_is_bad() {
    let error = |vertices: &[[f32; 3]], triangles: &[[u32; 3]]| {
        let source = Indexed::new(vertices, triangles);
        let error = Mesh::build_with(Builder::new().morton(), &source).unwrap_err().to_string();
        assert_eq!(error, Mesh::from_source(&source).unwrap_err().to_string());
        error
    };
    let mut triangles = vec![[0, 1, 2]; 300];
    triangles[213] = [3, 4, 5];
    for later in [[0, 1, 2], [0, 1, 6]] {
        triangles[220] = later;
        for (place, bad) in (0..9).flat_map(|i| [f32::NAN, f32::INFINITY, -2e12].map(|x| (i, x))) {
            let mut vertices = [T, T].concat();
            vertices[3 + place / 3][place % 3] = bad;
            assert!(error(&vertices, &triangles).contains("triangle 213"));
        }
    }
    assert!(error(&[T, T].concat(), &triangles).contains("triangle 220"));
}

#[test]
fn negative_zeros_are_not_kept() {
    let flat = |zero: f32| {
        let corners = |i: u8| [[zero, zero, zero], [f32::from(i), zero, zero], [zero, 1.0, zero]];
        build(&(1..40).map(corners).collect::<Vec<_>>()).bake().unwrap().to_vec()
    };
    assert!(flat(-0.0) == flat(0.0));
}

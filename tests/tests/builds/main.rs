//! What the mesh builder promises beyond right answers: full leaves, and the same bytes on any threads.

use hitscan::load::{self, MeshData};
use hitscan::mesh::{BuildError, Builder, Layout, Soup};
use hitscan::{Collider, Line, Mesh, Threads};
use hitscan_tests::Triangle;
use hitscan_tests::shapes::{self, T};

fn on_threads<R: Send>(count: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap().install(work)
}

/// The lines of a valid mesh, built in memory that held `filler`.
fn lines<L: Layout>(builder: Builder<L>, triangles: &[Triangle], filler: u8) -> Vec<Line> {
    let dirty = |count: usize| {
        let mut lines = vec![Line::ZERO; count];
        Line::bytes_mut(&mut lines).fill(filler);
        lines
    };
    let (source, mut scratch) = (Soup::new(triangles), dirty(builder.scratch_for(triangles.len())));
    let plan = builder.plan(&source, &mut scratch).unwrap();
    let mesh = plan.write(dirty(plan.lines())).unwrap();
    mesh.view().validate().unwrap();
    mesh.into_storage()
}

fn same_on_any_threads<L: Layout>(builder: Builder<L>, triangles: &[Triangle]) {
    let alone = lines(builder, triangles, 0);
    for threads in [2, 5] {
        let shared = on_threads(threads, || lines(builder.workers(&Threads), triangles, 0xFF));
        assert!(shared == alone, "{builder:?} on {threads} threads");
    }
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let soup = shapes::soup(40_003, 1);
    same_on_any_threads(Builder::new(), &soup);
    same_on_any_threads(Builder::new().morton(), &soup);
    same_on_any_threads(Builder::new().compact(), &soup[..10_000]);
    // Ties everywhere, and then nothing to choose between at all.
    same_on_any_threads(Builder::new(), &shapes::grid(100));
    same_on_any_threads(Builder::new(), &vec![T; 20_000]);
}

#[test]
fn a_threaded_build_is_the_plain_one_and_names_the_first_bad_triangle() {
    let mut soup = shapes::soup(20_000, 2);
    let build = |soup: &[Triangle]| {
        on_threads(3, || Mesh::par_build_with(Builder::new(), &Soup::new(soup)))
    };
    for count in [0, 1, 20_000] {
        let (shared, alone) =
            (build(&soup[..count]).unwrap(), Mesh::from_soup(&soup[..count]).unwrap());
        assert!(shared.view().triangles().eq(alone.view().triangles()));
        assert_eq!(shared.triangle_count(), count);
    }
    (soup[7777][1][2], soup[19_000][0][0]) = (f32::NAN, f32::INFINITY);
    assert!(matches!(build(&soup), Err(BuildError::BadVertex { triangle: 7777, .. })));
}

#[test]
fn threads_list_the_same_open_edges() {
    let closed = shapes::blob(5, 3);
    // Loose triangles in one place crowd one thread's part of the list.
    let loose = shapes::soup(700, 4).into_iter().map(|loose| shapes::moved(loose, [3.0, 0.0, 0.0]));
    let holed =
        closed.iter().copied().enumerate().filter(|(at, _)| at % 97 != 0).map(|kept| kept.1);
    for triangles in [holed.collect(), closed.iter().copied().chain(loose).collect(), closed] {
        let alone = Mesh::from_soup(&triangles).unwrap();
        let shared =
            on_threads(4, || Mesh::par_build_with(Builder::new(), &Soup::new(&triangles)).unwrap());
        assert!(triangles.len() >= 8192, "too few for threads");
        assert_eq!(shared.size_in_bytes(), alone.size_in_bytes());
        for point in [[0.1, 0.2, 0.3], [2.0, 0.1, 0.0], [0.0, -1.5, 0.2]] {
            assert_eq!(shared.winding_number(point), alone.winding_number(point));
        }
    }
}

#[test]
fn a_file_gives_the_same_meshes_on_any_threads_and_names_the_first_bad_one() {
    let mut asset = load::parse(b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    for (count, seed) in [500, 0, 9000, 300, 7, 400].into_iter().zip(0..) {
        let mut mesh = MeshData::default();
        mesh.vertices = shapes::soup(count, seed).concat();
        mesh.triangles = (0..count as u32).map(|at| [0, 1, 2].map(|k| 3 * at + k)).collect();
        asset.meshes.push(mesh);
    }
    let model = on_threads(3, || asset.to_model()).unwrap();
    assert_eq!(model.meshes().len(), asset.meshes.len());
    for (shared, data) in model.meshes().iter().zip(&asset.meshes) {
        let alone = Mesh::build(&data.vertices, &data.triangles).unwrap();
        assert!(shared.view().triangles().eq(alone.view().triangles()));
    }
    (asset.meshes[1].vertices[9][0], asset.meshes[3].vertices[0][0]) = (f32::NAN, f32::NAN);
    let error = on_threads(3, || asset.to_model()).unwrap_err().to_string();
    assert!(error.contains("mesh 1"), "{error}");
}

#[test]
fn leaves_are_nearly_full_even_where_boxes_are_equal_or_have_no_area() {
    let point = [[1.0, 2.0, 3.0]; 3];
    let on_a_line = (0..3000).map(|x| [[x as f32, 0.0, 0.0]; 3]).collect();
    for triangles in
        [shapes::blob(4, 3), shapes::grid(40), vec![T; 3000], vec![point; 3000], on_a_line]
    {
        // Full leaves alone take 40 bytes a triangle, and half-empty ones 80.
        let bytes = 64 * lines(Builder::new(), &triangles, 0).len();
        assert!(bytes <= 56 * triangles.len(), "{bytes} bytes for {}", triangles.len());
    }
}

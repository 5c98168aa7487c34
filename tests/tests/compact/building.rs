//! Building: sizes, the caller's memory, and meshes beyond 16 bits.

use crate::{COMPACT, built, holds};
use hitscan::mesh::{BuildError, Compact, Soup};
use hitscan::{Collider, Line, Ray, fixed_mesh};
use hitscan_tests::{Triangle, allocations, data, shapes};

fn bytes_a_triangle(triangles: &[Triangle]) -> f64 {
    built(COMPACT, triangles).size_in_bytes() as f64 / triangles.len() as f64
}

/// Lines that hold anything but zeros.
fn dirty(lines: usize) -> Vec<Line> {
    let mut lines = vec![Line::ZERO; lines];
    Line::bytes_mut(&mut lines).fill(0xA5);
    lines
}

#[test]
fn a_closed_soup_is_welded_to_within_24_bytes_a_triangle() {
    // Unwelded, the corners alone would take 36.
    assert!(bytes_a_triangle(&shapes::blob(4, 1)) <= 24.0);
}

#[test]
#[ignore = "needs HITSCAN_DATA"]
fn real_meshes_take_at_most_24_bytes_a_triangle() {
    for file in ["koala.obj", "stanford-bunny.obj", "fandisk.obj"] {
        let bytes = bytes_a_triangle(&data::triangles(&format!("meshes/{file}")));
        assert!(bytes <= 24.0, "{file}: {bytes}");
    }
}

#[test]
fn an_empty_mesh_takes_no_room_and_is_never_hit() {
    let mut mesh = built(COMPACT, &[]);
    mesh.refit(&Soup::<[f32; 3]>::new(&[])).unwrap();
    assert_eq!((mesh.size_in_bytes(), mesh.view().triangles().count()), (0, 0));
    assert_eq!(mesh.cast_ray(Ray::new([0.0; 3], shapes::DOWN)), None);
}

#[test]
fn the_sizing_functions_suffice_and_nothing_is_allocated() {
    let shrinking = |i: i32| shapes::T.map(|corner| corner.map(|x| (x + 5.0) * 0.9f32.powi(i)));
    let awkward =
        [vec![shapes::T; 300], vec![[[1.0; 3]; 3]; 70], (0..400).map(shrinking).collect()];
    let soups = [1, 2, 16, 17, 33, 700].map(|count| shapes::soup(count, 4));
    for triangles in soups.iter().chain(&awkward) {
        for builder in [COMPACT, COMPACT.morton()] {
            let mut storage = dirty(Compact::storage_for(triangles.len()));
            let mut scratch = dirty(Compact::scratch_for(triangles.len()));
            let (mut mesh, storage) = (None, &mut storage[..]);
            let build = || mesh = Some(builder.build(&Soup::new(triangles), storage, &mut scratch));
            assert_eq!(allocations::during(build), 0);
            holds(mesh.unwrap().unwrap().view(), triangles);
        }
    }
    assert!(Compact::storage_for(100_000) * size_of::<Line>() <= 79 * 100_000);
    assert_eq!(
        [Compact::storage_for, Compact::scratch_for].map(|f| f(usize::MAX)),
        [usize::MAX; 2]
    );
}

#[test]
fn the_bytes_do_not_depend_on_what_the_memory_held() {
    let triangles = shapes::blob(2, 1);
    let mut scratch = dirty(Compact::scratch_for(triangles.len()));
    let mesh = COMPACT.build(&Soup::new(&triangles), dirty(500), &mut scratch).unwrap();
    let clean = built(COMPACT, &triangles).bake().unwrap();
    assert!(hitscan::Mesh::from(mesh.view()).bake().unwrap()[..] == clean[..]);
}

#[test]
fn a_failed_rebuild_says_what_is_needed_and_keeps_the_mesh() {
    let mut mesh = <fixed_mesh!(12, Compact)>::new();
    let (cube, ball) = (shapes::cube(), shapes::blob(2, 1));
    let mut scratch = dirty(Compact::scratch_for(ball.len()));
    mesh.rebuild(&Soup::new(&cube), &mut scratch).unwrap();

    let lines = built(COMPACT, &ball).size_in_bytes() / size_of::<Line>();
    let error = mesh.rebuild(&Soup::new(&ball), &mut scratch).unwrap_err();
    assert!(matches!(error, BuildError::StorageTooSmall { needed, .. } if needed == lines));
    let error = mesh.rebuild(&Soup::new(&ball), &mut scratch[1..]).unwrap_err();
    assert!(matches!(error, BuildError::ScratchTooSmall { needed, .. } if needed == scratch.len()));
    let error = mesh.rebuild(&Soup::new(&[shapes::T, [[f32::NAN; 3]; 3]]), &mut scratch);
    assert!(matches!(error, Err(BuildError::BadVertex { triangle: 1, .. })));
    holds(mesh.view(), &cube);
}

/// Both ids and vertices pass 65,536, and the fan needs its hub again long after that was stored.
#[test]
fn meshes_beyond_16_bits_lose_nothing() {
    let mut triangles = shapes::grid(280);
    let fan = |x: f32| [[140.0, 140.0, 0.0], [x, x, 1.0], [x, x + 0.5, 1.0]];
    triangles.extend((0..280).map(|x| fan(x as f32)));
    let mut mesh = built(COMPACT.morton(), &triangles);
    assert!(mesh.size_in_bytes() <= 24 * triangles.len());
    holds(mesh.view(), &triangles);

    triangles.iter_mut().flatten().for_each(|corner| corner[2] += corner[0] / 8.0);
    mesh.refit(&Soup::new(&triangles)).unwrap();
    holds(mesh.view(), &triangles);
}

/// With no corner shared, each group of leaves adds as many vertices as it ever can.
#[test]
fn a_soup_beyond_16_bits_loses_nothing() {
    let lift = |(index, triangle)| shapes::moved(triangle, [0.0, 0.0, index as f32 / 4096.0]);
    let triangles = Vec::from_iter(shapes::grid(110).into_iter().enumerate().map(lift));
    holds(built(COMPACT, &triangles).view(), &triangles);
}

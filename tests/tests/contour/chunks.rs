//! One chunk on its own.

use crate::support::*;
use crate::topology::Welded;
use hitscan::contour::*;
use hitscan::{Line, OrientedBox, Plane, Sphere};
use hitscan_tests::Rng;
use std::f64::consts::PI;

#[test]
fn sphere_is_a_closed_shell_of_the_right_size_with_outward_normals() {
    let (center, radius) = ([0.3, -0.2, 0.1], 28.0);
    let mesh = mesh_root(Grid::new(1.0, 0).unwrap(), &Sphere::new(center, radius));
    let welded = Welded::of([&mesh]);
    welded.assert_manifold();
    assert_eq!(welded.euler(), 2);
    assert!((welded.volume() / (4.0 / 3.0 * PI * 28_f64.powi(3)) - 1.0).abs() < 1e-3);
    for vertex in &mesh.vertices {
        // Tangent planes at points 0.87 away meet 0.87² / 2r above the sphere.
        assert!((distance(vertex.position, center) - 28.0).abs() < 0.014, "{vertex:?}");
        let outward = [0, 1, 2].map(|i| (vertex.position[i] - center[i]) / radius);
        assert!(distance(vertex.normal, outward) < 0.02, "{vertex:?}");
    }
}

#[test]
fn diagonal_solid_samples_stay_manifold() {
    let field = Samples(|p| if p == [0, 0, 0] || p == [1, 1, 0] { -1.0 } else { 1.0 });
    let welded = Welded::of([&mesh_root(grid(0, 8), &field)]);
    welded.assert_manifold();
    assert!(welded.volume() > 0.0);
}

#[test]
fn all_sign_patterns_of_two_adjacent_cells_are_manifold() {
    // Each pattern has an island of its own, 64 to a chunk, as it is and in solid rock.
    for (first, rock) in (0..4096).step_by(64).flat_map(|first| [(first, false), (first, true)]) {
        let long = first as usize / 64 % 3;
        let field = Samples(|point: [i32; 3]| {
            if point.iter().any(|c| !(-15..5).contains(c)) {
                return 1.0;
            }
            let island = point.iter().fold(0, |index, c| 4 * index + (c + 15) / 5);
            let [u, v, w] = [0, 1, 2].map(|i| (point[(long + i) % 3] + 15) % 5 - 1);
            let within = (0..3).contains(&u) && (0..2).contains(&v) && (0..2).contains(&w);
            let solid =
                if within { (first + island) >> (4 * u + 2 * v + w) & 1 != 0 } else { rock };
            if solid { -1.0 } else { 1.0 }
        });
        let bounded = field.intersection(OrientedBox::new([-5.5; 3], [10.0; 3]));
        Welded::of([&mesh_root(grid(0, 32), &bounded)]).assert_manifold();
    }
}

#[test]
fn random_signs_and_exact_zeros_are_manifold_with_vertices_strictly_inside_cells() {
    let mut rng = Rng::new(41);
    let choices: [&[f32]; 4] =
        [&[-1.0, 1.0], &[-1.0, 0.0], &[-1.0, -0.0, 0.0, 1.0], &[-1e-30, -1e30, 1e-30, 1e30, 0.3]];
    for choices in choices.iter().cycle().take(12) {
        let mesh = mesh_root(grid(0, 16), &random_samples(&mut rng, 8, choices));
        let welded = Welded::of([&mesh]);
        welded.assert_manifold();
        assert!(welded.volume() > 0.0);
        for vertex in mesh.vertices {
            assert!(vertex.position.iter().all(|c| c.fract() != 0.0), "{vertex:?}");
            assert!((distance(vertex.normal, [0.0; 3]) - 1.0).abs() < 1e-6, "{vertex:?}");
        }
    }
}

#[test]
fn each_vertex_is_in_a_cell_that_the_surface_crosses_even_at_the_edge_of_the_largest_grid() {
    let grid = Grid::with_chunk_cells(0.3, 15, 16).unwrap();
    let chunk = ChunkKey::new(15, [32767, 0, 32767]).unwrap();
    let center = grid.bounds(chunk).center();
    let field = Sphere::new(center, 1.2).displaced(Noise::new(3, 0.4, 0.4).octaves(2));
    let mesh = OwnedMesher::new().mesh(&grid, &field, &[], Piece::whole(chunk)).unwrap();
    Welded::of([&mesh]).assert_manifold();
    assert!(mesh.vertices.len() > 200);
    for vertex in mesh.vertices {
        let sides = vertex.position.map(|c| {
            let near = (c / 0.3) as i32;
            let mut cells = (near - 2..near + 2).map(|i| [i as f32 * 0.3, (i + 1) as f32 * 0.3]);
            cells.find(|&[low, high]| low < c && c < high).expect("strictly inside a cell")
        });
        let corner = |k: usize| [0, 1, 2].map(|axis| sides[axis][k >> axis & 1]);
        let solid = (0..8).filter(|&k| value_at(&field, corner(k)) < 0.0).count();
        assert!(0 < solid && solid < 8, "{vertex:?}");
    }
}

#[test]
fn box_whose_faces_lie_on_the_lattice_comes_out_exactly() {
    let welded =
        Welded::of([&mesh_root(grid(0, 16), &OrientedBox::new([0.0; 3], [3.0, 4.0, 5.0]))]);
    welded.assert_manifold();
    // The vertices stop 2⁻¹⁰ short of the faces, whose area is 376.
    assert!((welded.volume() - (480.0 - 376.0 / 1024.0)).abs() < 0.01, "{}", welded.volume());
}

/// The faces of `shape`, as axis and side, through which the edges of the unit cell at `cell` pass
/// from inside to outside.
fn faces_crossed(shape: &OrientedBox, cell: [f32; 3]) -> Vec<(usize, bool)> {
    let local = |corner: usize| {
        let offset =
            |i: usize| f64::from(cell[i] + (corner >> i & 1) as f32) - f64::from(shape.center[i]);
        shape.axes.map(|axis| (0..3).map(|i| offset(i) * f64::from(axis[i])).sum::<f64>())
    };
    let half = shape.half_size.map(f64::from);
    let inside = |corner: usize| (0..3).all(|i| local(corner)[i].abs() < half[i]);
    let edges = (0..8).flat_map(|from| [1, 2, 4].map(|bit| (from, from ^ bit)));
    let exit = |(from, to): (usize, usize)| {
        let (from, to) = (local(from), local(to));
        let time = |i: usize| (half[i].copysign(to[i] - from[i]) - from[i]) / (to[i] - from[i]);
        let axis = (0..3).min_by(|&i, &j| time(i).total_cmp(&time(j))).unwrap();
        (axis, to[axis] > from[axis])
    };
    edges.filter(|&(from, to)| inside(from) && !inside(to)).map(exit).collect()
}

#[test]
fn corners_of_a_rotated_box_are_kept() {
    let mut rng = Rng::new(40);
    let (mut errors, mut seen) = (Vec::new(), Vec::new());
    for _ in 0..100 {
        let half = [(); 3].map(|()| rng.range(3.0, 4.0));
        let center = [(); 3].map(|()| rng.range(-0.5, 0.5));
        let shape = OrientedBox::new(center, half).with_axes(rotation(&mut rng));
        let mesh = mesh_root(grid(0, 16), &shape);
        for sides in (0..8).map(|k| [0, 1, 2].map(|axis| k >> axis & 1 != 0)) {
            let reach = [0, 1, 2].map(|a| if sides[a] { half[a] } else { -half[a] });
            let corner =
                [0, 1, 2].map(|i| (0..3).fold(center[i], |c, a| c + shape.axes[a][i] * reach[a]));
            let distances = mesh.vertices.iter().map(|vertex| distance(vertex.position, corner));
            let error = distances.fold(f64::INFINITY, f64::min);
            let crossed = faces_crossed(&shape, corner.map(f32::floor));
            if (0..3).all(|axis| crossed.contains(&(axis, sides[axis]))) {
                assert!(error < 0.01, "{corner:?} of {shape:?} is missed by {error}");
                seen.push(error);
            }
            errors.push(error);
        }
    }
    assert!(seen.len() > 50, "only {} corners were put to the test", seen.len());
    for (name, mut errors) in [("crossed on three faces", seen), ("in all", errors)] {
        errors.sort_by(f64::total_cmp);
        let (count, median) = (errors.len(), errors[errors.len() / 2]);
        println!(
            "{count} corners {name}: median {median:.6}, worst {:.6} cells",
            errors[count - 1]
        );
    }
}

#[test]
fn materials_follow_the_solids() {
    let field = (Sphere::new([-3.0, 0.0, 0.0], 4.0).with_material(7))
        .union(Sphere::new([3.0, 0.0, 0.0], 4.0).with_material(9))
        .subtraction(Sphere::new([6.0, 2.0, 0.0], 2.0).with_material(1))
        .intersection(Plane::new([0.0, 2.5, 0.0], [0.0, 3.0, 0.0]).with_material(2));
    let mesh = mesh_root(grid(0, 16), &field);
    assert!(!mesh.vertices.is_empty());
    for vertex in mesh.vertices.iter().filter(|vertex| vertex.position[0].abs() > 1.0) {
        assert_eq!(vertex.material, if vertex.position[0] < 0.0 { 7 } else { 9 }, "{vertex:?}");
    }
}

#[test]
fn a_chunk_costs_the_same_at_every_level_and_scales_exactly() {
    let mut first = None;
    for level in 0..12 {
        let scale = (1 << level) as f32;
        let field = Counted::new(planet(5, 6.0 * scale), true);
        let mesh = mesh_root(grid(level, 16), &field);
        let positions: Vec<_> =
            mesh.vertices.iter().map(|v| v.position.map(|c| c / scale)).collect();
        let outcome = (field.take(), (positions, mesh.triangles));
        let (samples, expected) = first.get_or_insert_with(|| outcome.clone());
        assert!(outcome.1 == *expected, "level {level}");
        // The few points that happen to be right on the surface are checked for inner faces.
        assert!(outcome.0.abs_diff(*samples) <= *samples / 16, "level {level}: {}", outcome.0);
    }
}

#[test]
fn samples_have_a_ceiling_that_no_level_passes() {
    // Here the field stays the same, so to the coarser levels it is pure noise.
    let field = Counted::new(Plane::GROUND.displaced(Noise::new(1, 8.0, 1e4)), true);
    for level in [0, 3, 6, 9, 12] {
        let mesh = mesh_root(grid(level, 16), &field);
        // The signs take 20³, twice if the buffers have to grow. A crossed edge, which has a quad
        // or is on the outside, takes its two ends, twelve rounds and a normal.
        let edges = mesh.triangles.len() / 2 + 6 * 2 * 17 * 17;
        assert!(field.take() <= 2 * 8000 + 15 * edges, "level {level}");
    }
}

#[test]
fn bound_saves_samples_and_changes_nothing() {
    let [with, without] = [true, false].map(|bounded| {
        let field =
            Counted::new(Plane::GROUND.displaced(Noise::new(2, 32.0, 6.0).octaves(2)), bounded);
        (mesh_root(grid(0, 64), &field), field.take())
    });
    assert!(with.0 == without.0 && !with.0.triangles.is_empty());
    assert!(with.1 < without.1 / 2, "{} of {}", with.1, without.1);

    let far = Counted::new(Sphere::new([100.0; 3], 5.0), true);
    assert_eq!((mesh_root(grid(0, 64), &far), far.take()), (OwnedPieceMesh::default(), 0));
}

#[test]
fn small_buffer_is_an_error_that_says_what_will_do() {
    let (field, tree) = (planet(1, 6.0), tree_where(grid(1, 8), |_| true));
    for piece in tree.pieces().take(2).chain([Piece::whole(ChunkKey::ROOT)]) {
        let expected = OwnedMesher::new().mesh(tree.grid(), &field, &[], piece).unwrap();
        let (mut lens, mut errors) = ([0; 3], 0);
        let mesh = loop {
            let (mut vertices, mut triangles) =
                (vec![Vertex::default(); lens[0]], vec![[9; 3]; lens[1]]);
            let mut scratch = vec![Line::ZERO; lens[2]];
            let mut mesher = Mesher::new(&mut vertices, &mut triangles, &mut scratch);
            let (index, needed) = match mesher.mesh(tree.grid(), &field, &[], piece) {
                Ok(mesh) => break OwnedPieceMesh::from(mesh),
                Err(ContourError::TooSmall { buffer: BufferKind::Vertices, needed, .. }) => {
                    (0, needed)
                }
                Err(ContourError::TooSmall { buffer: BufferKind::Triangles, needed, .. }) => {
                    (1, needed)
                }
                Err(ContourError::TooSmall { buffer: BufferKind::Scratch, needed, .. }) => {
                    (2, needed)
                }
                Err(other) => panic!("{other}"),
            };
            assert!(needed > lens[index]);
            (lens[index], errors) = (needed, errors + 1);
        };
        // Once each for vertices and triangles, and for scratch at first and after each of those.
        assert_eq!((mesh, errors), (expected, 5));
    }
}

#[test]
fn worst_case_sizes_hold_a_checkerboard() {
    let field = Samples(|[x, y, z]: [i32; 3]| if (x + y + z) & 1 == 0 { -1.0 } else { 1.0 });
    let mut vertices = vec![Vertex::default(); Mesher::max_vertices(8)];
    let mut triangles = vec![[0; 3]; Mesher::max_triangles(8)];
    let mut scratch = vec![Line::ZERO; Mesher::scratch_for(8, vertices.len(), triangles.len())];
    let mut mesher = Mesher::new(&mut vertices, &mut triangles, &mut scratch);
    let mesh = mesher.mesh(&grid(0, 8), &field, &[], Piece::whole(ChunkKey::ROOT)).unwrap();
    assert_eq!(mesh.triangles.len(), 2 * 3 * 8 * 7 * 7);
    let tree = tree_where(grid(2, 8), |node| node.code() < 12);
    for piece in tree.pieces() {
        mesher.mesh(tree.grid(), &field, &[], piece).unwrap();
    }
}

#[test]
fn nan_is_an_error_with_its_position() {
    let error_of = |field: &dyn Field| {
        OwnedMesher::new().mesh(&grid(0, 8), field, &[], Piece::whole(ChunkKey::ROOT)).unwrap_err()
    };
    let at_point = FromFn::new(|p| if p == [1.0, -2.0, 3.0] { f32::NAN } else { p[1] - 0.5 });
    let ball = Sphere::new([0.0; 3], 3.0);
    let fields: [&dyn Field; 5] = [
        &at_point,
        &ball.union(at_point),
        &at_point.union(ball),
        &at_point.subtraction(ball),
        &at_point.intersection(Plane::GROUND),
    ];
    for field in fields {
        assert_eq!(error_of(field).to_string(), "the field is NaN at (1, -2, 3)");
    }
    let between = FromFn::new(|[_, y, _]| if y == 0.5 { f32::NAN } else { y - 0.5 });
    assert!(matches!(error_of(&between), ContourError::NotANumber { position: [_, 0.5, _], .. }));

    let nan = f32::NAN;
    let broken: [&dyn Field; 8] = [
        &Sphere::new([nan, 0.0, 0.0], 1.0),
        &Sphere::new([90.0; 3], nan),
        &hitscan::Capsule::new([90.0; 3], [nan; 3], 1.0),
        &OrientedBox::new([90.0; 3], [1.0, nan, 1.0]),
        &OrientedBox::new([90.0, nan, 90.0], [1.0; 3]),
        &Plane::new([90.0; 3], [0.0; 3]),
        &Sphere::new([90.0; 3], 1.0).displaced(Noise::new(0, nan, 1.0)),
        &Sphere::new([90.0; 3], 1.0).displaced(Noise::new(0, 1.0, nan)),
    ];
    for field in broken {
        assert!(matches!(error_of(field), ContourError::NotANumber { .. }));
    }
}

#[test]
fn steps_and_infinities_are_found_by_bisection() {
    for height in [1.0, f32::INFINITY] {
        let field = FromFn::new(|[_, y, _]| if y < 0.3 { -height } else { height });
        let mesh = mesh_root(grid(0, 8), &field);
        assert_eq!(mesh.vertices.len(), 64);
        for vertex in mesh.vertices {
            assert!((vertex.position[1] - 0.3).abs() < 1e-3, "{vertex:?}");
            assert_eq!(vertex.normal, [0.0, 1.0, 0.0]);
        }
    }
}

#[test]
fn wrong_bound_is_reported_where_it_shows() {
    let steep = FromFn::new(|[_, y, _]| 9.0 * (y - 0.5)).max_slope(1.0);
    let result = OwnedMesher::new().mesh(&grid(0, 16), &steep, &[], Piece::whole(ChunkKey::ROOT));
    assert!(matches!(result, Err(ContourError::Inconsistent { .. })), "{result:?}");
}

#[test]
fn settings_out_of_range_are_named() {
    let message =
        |size, depth, cells| Grid::with_chunk_cells(size, depth, cells).unwrap_err().to_string();
    assert_eq!(message(f32::NAN, 0, 64), "the cell size must be between 2^-16 and 2^16");
    assert_eq!(message(1.0, 0, 48), "the cells across a chunk must be 8, 16, 32 or 64");
    for depth in [14, u32::MAX] {
        assert_eq!(message(1.0, depth, 64), "the grid must be at most 524288 finest cells across");
    }
    let deep = Piece::whole(ChunkKey::new(21, [1 << 20; 3]).unwrap());
    let error = OwnedMesher::new().mesh(&grid(2, 8), &Plane::GROUND, &[], deep).unwrap_err();
    assert_eq!(error.to_string(), "the piece must be no deeper than the grid");
}

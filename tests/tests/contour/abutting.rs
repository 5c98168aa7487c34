//! Solids that abut fuse, and so do hollows: each must mesh as the one shape that they make up.

use crate::seams::fine_beside_coarse;
use crate::support::*;
use crate::topology::Welded;
use hitscan::contour::*;
use hitscan::{Collider, OrientedBox, Plane, Ray, Sphere};
use hitscan_tests::{Rng, narrow, wide};

fn block(min: [f32; 3], max: [f32; 3]) -> OrientedBox {
    let (min, max) = (wide(min), wide(max));
    OrientedBox::new(narrow((min + max) / 2.0), narrow((max - min) / 2.0))
}

/// The two parts of `whole` on either side of a plane `at` this far from its centre along an axis.
fn halves(whole: OrientedBox, axis: usize, at: f32) -> [OrientedBox; 2] {
    [-1.0, 1.0].map(|side| {
        let (mut part, face) = (whole, side * whole.half_size[axis]);
        part.center =
            narrow(wide(whole.center) + wide(whole.axes[axis]) * f64::from(at + face) / 2.0);
        part.half_size[axis] = (face - at).abs() / 2.0;
        part
    })
}

fn mesh_chunk(grid: Grid, chunk: ChunkKey, field: &dyn Field, edits: &[Edit]) -> Welded {
    Welded::of([&OwnedMesher::new().mesh(&grid, field, edits, Piece::whole(chunk)).unwrap()])
}

/// One closed shell, with no vertex more than `tolerance` from the surface of `shape`, and with the
/// area of that box to within a strip so wide along its edges.
#[track_caller]
fn assert_is(welded: &Welded, shape: OrientedBox, tolerance: f32, case: &str) {
    welded.assert_closed();
    assert_eq!(welded.euler(), 2, "{case}");
    let worst = welded.positions.iter().map(|&p| value_at(&shape, p).abs()).fold(0.0, f32::max);
    assert!(worst <= tolerance, "{case}: a vertex is {worst} from the surface");
    let [x, y, z] = shape.half_size.map(f64::from);
    let (area, expected) = (welded.area(), 8.0 * (x * y + y * z + z * x));
    let strip = 16.0 * (x + y + z) * f64::from(tolerance);
    assert!((area - expected).abs() <= strip, "{case}: the area is {area}, not {expected}");
}

/// Makes `whole` of two parts in every way that there is, in `chunk`.
#[track_caller]
fn assert_fuse(
    grid: Grid,
    chunk: ChunkKey,
    whole: OrientedBox,
    [a, b]: [OrientedBox; 2],
    tolerance: f32,
) {
    let bounds = grid.bounds(chunk);
    let rock = Sphere::new(bounds.center(), 2.0 * bounds.size()[0]);
    let air = rock.subtraction(Sphere { radius: 2.0 * rock.radius, ..rock });
    let (add, dig) = (|shape| Edit::add(shape, 0).unwrap(), |shape| Edit::subtract(shape).unwrap());
    let cases: [(&str, &dyn Field, &[Edit], OrientedBox); 10] = [
        ("union", &a.union(b), &[], whole),
        ("union the other way", &b.union(a), &[], whole),
        ("an edit on a shape", &a, &[add(b)], whole),
        ("two edits", &air, &[add(b), add(a)], whole),
        ("dug and refilled", &whole, &[dig(a), add(a)], whole),
        ("two hollows", &rock.subtraction(a).subtraction(b), &[], whole),
        ("a hollow of two parts", &rock.subtraction(b.union(a)), &[], whole),
        ("two digs", &rock, &[dig(a), dig(b)], whole),
        ("a flush cut", &whole.subtraction(b), &[], a),
        ("a flush dig", &whole, &[dig(a)], b),
    ];
    for (name, field, edits, shape) in cases {
        let case = format!("{name} of {a:?} and {b:?} in {grid:?}");
        assert_is(&mesh_chunk(grid, chunk, field, edits), shape, tolerance, &case);
    }
    assert!(mesh_chunk(grid, chunk, &a.intersection(b), &[]).triangles.is_empty(), "{a:?}, {b:?}");
}

#[test]
fn two_cubes_side_by_side_have_no_inner_walls_and_no_slit() {
    let [a, b] = [-5.0, 5.0].map(|x| OrientedBox::new([x, 0.0, 0.0], [5.0; 3]));
    let closure = FromFn::new(|point| value_at(&a, point).min(value_at(&b, point)));
    for field in [&a.union(b) as &dyn Field, &closure] {
        let area = Welded::of([&mesh_root(grid(0, 32), field)]).area();
        assert!((area - 1000.0).abs() < 0.5, "{area}");
    }

    let mut terrain = Terrain::new(a.union(b), grid(2, 16));
    terrain.update().unwrap();
    let hit = terrain.cast_ray(Ray::new([0.0, 20.0, 0.3], [0.0, -1.0, 0.0])).unwrap();
    assert!((hit.t - 15.0).abs() < 0.01, "{hit:?}");
    let mut top = terrain.meshes().flat_map(|(_, mesh)| &mesh.vertices).filter(|vertex| {
        let [x, y, z] = vertex.position;
        x.abs() < 8.0 && y > 0.0 && z.abs() < 3.0
    });
    assert!(top.all(|vertex| vertex.normal == [0.0, 1.0, 0.0]));
}

#[test]
fn parts_fuse_on_near_and_off_lattice_planes_at_every_level() {
    let mut rng = Rng::new(1);
    for (round, level) in [0, 1, 2, 3, 6, 12].into_iter().cycle().take(36).enumerate() {
        let cell_size = [1.0, 0.1, 0.7][rng.below(3)];
        let grid = Grid::with_chunk_cells(cell_size, level, 16).unwrap();
        let cell = cell_size * (1 << level) as f32;
        // Faces lie on the lattice, or on that of a finer level.
        let half = [(); 3].map(|()| cell * (4.0 + [0.0, 0.0, 0.25, 0.5, 0.75][rng.below(5)]));
        let at = cell * [0.0, 1.0, 0.5, -0.25, 3e-5, -2e-4][round / 6];
        let whole = OrientedBox::new([0.0; 3], half);
        assert_fuse(grid, ChunkKey::ROOT, whole, halves(whole, rng.below(3), at), 0.02 * cell);
    }
}

#[test]
fn parts_fuse_far_from_the_origin() {
    let mut rng = Rng::new(2);
    for depth in [5, 9, 12, 15].into_iter().cycle().take(16) {
        let cell = [1.0, 0.1, 0.3][rng.below(3)];
        let grid = Grid::with_chunk_cells(cell, depth, 16).unwrap();
        let chunk = ChunkKey::new(depth, [(); 3].map(|()| rng.below(1 << depth) as u32)).unwrap();
        let half = [(); 3].map(|()| cell * (5.0 + [0.0, 0.5][rng.below(2)]));
        let whole = OrientedBox::new(grid.bounds(chunk).center(), half);
        let rounding = 2.0 * f32::EPSILON * wide(whole.center).abs().max_element() as f32;
        let parts = halves(whole, rng.below(3), cell * (rng.below(3) as f32 - 1.0));
        assert_fuse(grid, chunk, whole, parts, 0.02 * cell + rounding);
    }
}

#[test]
fn turned_parts_fuse() {
    let mut rng = Rng::new(3);
    let turn = |cos: f32, sin: f32| [[cos, sin, 0.0], [-sin, cos, 0.0], [0.0, 0.0, 1.0]];
    let diagonal = std::f32::consts::FRAC_1_SQRT_2;
    for axes in [turn(diagonal, diagonal), turn(0.6, 0.8), turn(0.0, 1.0), rotation(&mut rng)] {
        for axis in 0..3 {
            let whole = OrientedBox::new([0.0; 3], [4.3; 3]).with_axes(axes);
            // The lattice cuts off some of a turned box's corners, so compare with the box alone.
            let [a, b] = halves(whole, axis, 0.0);
            let alone = mesh_chunk(grid(0, 16), ChunkKey::ROOT, &whole, &[]);
            let fused = mesh_chunk(grid(0, 16), ChunkKey::ROOT, &a.union(b), &[]);
            assert_eq!(fused.triangles.len(), alone.triangles.len(), "{a:?}");
            assert!((fused.area() / alone.area() - 1.0).abs() < 0.005, "{a:?}: {}", fused.area());
        }
    }
}

#[test]
fn eight_bricks_fuse_round_their_edges_and_corner_across_two_levels() {
    let whole = OrientedBox::new([0.0; 3], [8.0, 7.0, 6.5]);
    let bricks =
        halves(whole, 0, 0.0).map(|slab| halves(slab, 1, 0.0).map(|bar| halves(bar, 2, 0.0)));
    let bricks = bricks.as_flattened().as_flattened();
    let added: Vec<_> = bricks.iter().map(|&brick| Edit::add(brick, 0).unwrap()).collect();
    let dug: Vec<_> = bricks.iter().map(|&brick| Edit::subtract(brick).unwrap()).collect();
    let tree = fine_beside_coarse();
    assert_is(&mesh_tree(&tree, &Sphere::new([99.0; 3], 1.0), &added), whole, 0.02, "added");
    assert_is(&mesh_tree(&tree, &Sphere::new([0.0; 3], 99.0), &dug), whole, 0.02, "dug");
}

#[test]
fn thin_plate_on_a_block_is_the_surface_at_a_coarse_level() {
    // From y = 0 to 8, the ends' values are −2 and 2, so the first guess is where the two meet.
    let (base, plate) = (
        block([-20.0, -2.0, -20.0], [20.0, 4.0, 20.0]),
        block([-20.0, 4.0, -20.0], [20.0, 6.0, 20.0]),
    );
    let welded = mesh_chunk(grid(3, 8), ChunkKey::ROOT, &base.union(plate), &[]);
    assert_is(&welded, block([-20.0, -2.0, -20.0], [20.0, 6.0, 20.0]), 0.16, "a plate");
}

#[test]
fn box_on_the_ground_and_a_refilled_ball_leave_no_gap() {
    let slab = Plane::GROUND.intersection(block([-12.0, -6.0, -12.0], [12.0; 3]));
    let ball = Sphere::new([0.0, -3.0, 0.0], 2.0);
    let edits = [
        Edit::add(block([-4.0, 0.0, -4.0], [4.0; 3]), 1),
        Edit::subtract(ball),
        Edit::add(ball, 2),
    ];
    let welded = mesh_chunk(grid(0, 32), ChunkKey::ROOT, &slab, &edits.map(Result::unwrap));
    assert_eq!(welded.euler(), 2);
    let expected = 2.0 * 24.0 * 24.0 + 4.0 * 24.0 * 6.0 + 4.0 * 8.0 * 4.0;
    assert!((welded.area() - expected).abs() < 1.0, "{}", welded.area());
}

#[test]
fn gap_or_wall_closes_below_the_stated_width_and_stays_above_it() {
    let rock = Sphere::new([0.0; 3], 99.0);
    let shells =
        |field: &dyn Field| mesh_chunk(grid(0, 32), ChunkKey::ROOT, field, &[]).euler() / 2;
    let apart = |gap: f32| {
        [-1.0, 1.0].map(|x| OrientedBox::new([x * (4.0 + gap / 2.0), 0.0, 0.0], [4.0; 3]))
    };
    for (gap, expected) in [(0.0009, 1), (0.01, 2)] {
        let [a, b] = apart(gap);
        assert_eq!(shells(&a.union(b)), expected, "a gap of {gap}");
        assert_eq!(shells(&rock.subtraction(a).subtraction(b)), expected, "a wall of {gap}");
    }
    let [a, b] = apart(0.00006);
    assert_eq!(shells(&FromFn::new(|point| value_at(&a, point).min(value_at(&b, point)))), 1);
}

#[test]
fn fields_whose_values_are_all_tiny_are_not_taken_to_abut() {
    let ball = |x: f32, scale: f32| {
        FromFn::new(move |point| scale * (distance(point, [x, 0.2, 0.1]) as f32 - 4.0))
    };
    let [usual, tiny] = [1.0, 1.0 / 1048576.0]
        .map(|scale| mesh_root(grid(0, 16), &ball(-2.0, scale).union(ball(2.0, scale))));
    assert!(!usual.triangles.is_empty() && tiny == usual);
}

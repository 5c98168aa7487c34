//! Sweeps of capsules, boxes and hulls, and `convex-hull`.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use hitscan::voxel::{CellBox, Lattice};
use hitscan::{Shape, VoxelGrid};

use crate::{CUBE, Folder, assert_near, column, gltf, stack};

/// Its tip is 2 below its origin, and its top, 0.5 wide and 1 long, is 1 above. The last face is
/// inside it.
const SPIKE: &str = "v 0 0 -2\nv -0.25 -0.5 1\nv 0.25 -0.5 1\nv 0.25 0.5 1\nv -0.25 0.5 1\n\
    v 0 0 0.5\nf 1 3 2\nf 1 4 3\nf 1 5 4\nf 1 2 5\nf 2 3 6\n";

/// Each shape's flags, and how far it reaches down: unturned, after a quarter turn about x, after a
/// quarter turn about y, and upside down.
const SHAPES: [(&str, [f64; 4]); 4] = [
    ("--half-axis -0.25,0.5,1 --radius 0.125", [1.125, 0.625, 0.375, 1.125]),
    ("--box 0.25,0.5,2", [2.0, 0.5, 0.25, 2.0]),
    ("--convex spike.obj", [2.0, 0.5, 0.25, 1.0]),
    ("--convex spike.obj --radius 0.5", [2.5, 1.0, 0.75, 1.5]),
];

/// From 9 above the top of the cube.
const DOWN: &str = "0,0,10,0,0,-1";

fn folder() -> Folder {
    Folder::new().with("cube.obj", CUBE).with("spike.obj", SPIKE)
}

#[test]
fn each_row_turns_its_shape_in_every_mode() {
    let rows = ["", ",inf,1,0,0,1", ",,0,3,0,3", ",99,1,0,0,0", ",1,,,,", ",inf,nan,0,0,1"];
    let folder = folder().with("q.csv", rows.map(|rest| format!("{DOWN}{rest}\n")).concat());
    for (shape, reaches) in SHAPES {
        let cast = |mode: &str| folder.run(&format!("cast cube.obj q.csv {shape} {mode}"));
        let closest = cast("");
        let times = [&reaches.map(|reach| 9.0 - reach)[..], &[f64::NAN; 2]].concat();
        assert_near(&column(&closest, "t"), &times);
        assert_near(&column(&closest, "z")[..4], &[1.0; 4]);
        assert_near(&column(&closest, "nz")[..4], &[1.0; 4]);
        assert_eq!(column(&closest, "depth")[..4], [0.0; 4]);
        assert_eq!(column(&cast("--any"), "hit"), [1.0, 1.0, 1.0, 1.0, 0.0, 0.0]);
        for mode in ["--cull-back", "--isa scalar --threads 1", "--layout compact"] {
            assert_eq!(cast(mode), closest, "{shape} {mode}");
        }
        let all = cast("--all");
        let mut firsts = Vec::from_iter(all.lines());
        firsts.dedup_by_key(|row| row.split(',').next());
        assert!(firsts.into_iter().eq(closest.lines()), "{shape}: {all}");
    }
}

#[test]
fn positive_turn_is_anticlockwise() {
    // A quarter turn about x takes the tip from -z to +y, and about y it takes it to -x.
    let rows = "0,-10,0,0,1,0,inf,1,0,0,1\n10,0,0,-1,0,0,inf,0,1,0,1\n";
    let output = folder().with("q.csv", rows).run("cast cube.obj q.csv --convex spike.obj");
    assert_near(&column(&output, "t"), &[7.0, 7.0]);
}

#[test]
fn all_lists_each_triangle_that_a_box_passes_and_a_start_in_contact_has_a_depth() {
    let floor = |z| format!("v -9 -9 -{z}\nv 9 -9 -{z}\nv 0 9 -{z}\nf -3 -2 -1\n");
    let folder = Folder::new().with("floors.obj", String::from_iter((0..100).map(floor)));
    let (sine, cosine) = std::f64::consts::FRAC_PI_8.sin_cos();
    let folder = folder.with("q.csv", format!("0,0,0.5,0,0,-1,inf,{sine},0,0,{cosine}"));
    let output = folder.run("cast floors.obj q.csv --box 0.5,0.5,0.5 --all");
    let times = (0..100).map(|floor| (f64::from(floor) + 0.5 - FRAC_1_SQRT_2).max(0.0));
    assert_near(&column(&output, "t"), &Vec::from_iter(times));
    assert_near(&column(&output, "depth")[..2], &[FRAC_1_SQRT_2 - 0.5, 0.0]);
}

#[test]
fn rotation_stays_with_its_row_in_a_long_table() {
    let row = |i| format!("0,0,10,0,0,-1,{}\n", if i % 7 == 0 { "9,1,0,0,1" } else { "7.5" });
    let folder = folder().with("q.csv", String::from_iter((0..33_000).map(row)));
    // Unturned, it ends before the cube.
    let output = folder.run("cast cube.obj q.csv --half-axis 0,2,0 --radius 0.5");
    let times = (0..33_000).map(|i| if i % 7 == 0 { 6.5 } else { f64::NAN });
    assert_near(&column(&output, "t"), &Vec::from_iter(times));
}

#[test]
fn header_names_the_rotation_in_any_order_and_without_t_max() {
    let table =
        "Qw;Qx;Qy;Qz;ox;oy;oz;dx;dy;dz\n0,92388;0,382683;0;0;0;0;10;0;0;-1\n;;;;0;0;10;0;0;-1\n";
    let output = folder().with("q.csv", table).run("cast cube.obj q.csv --box 1,1,1");
    assert_near(&column(&output, "t"), &[9.0 - SQRT_2, 8.0]);
}

#[test]
fn partial_or_zero_rotation_is_refused_with_its_line() {
    for (table, cause) in [
        (format!("{DOWN}\n{DOWN},0,0,0,1\n"), "q.csv:2: qw is missing"),
        (format!("{DOWN},inf,0,,0,1\n"), "q.csv:1: qy is missing"),
        (format!("ox,oy,oz,dx,dy,dz,qz,qw\n{DOWN},0,1\n"), "q.csv:2: qx is missing"),
        (format!("{DOWN},9,0,-0,0,0\n{DOWN},x\n"), "q.csv:1: qx,qy,qz,qw are all 0"),
        (format!("{DOWN},9,0,0,0,1,0\n"), "q.csv:1: 12 values"),
    ] {
        let error = folder().with("q.csv", table).fail("cast cube.obj q.csv --box 1,1,1");
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn rays_and_spheres_have_no_columns_for_a_rotation() {
    let folder = folder().with("named.csv", format!("ox,oy,oz,dx,dy,dz,qx\n{DOWN},text\n"));
    let folder = folder.with("wide.csv", format!("{DOWN},inf,0,0,0,1"));
    for (flags, t) in [("", 9.0), ("--radius 1", 8.0)] {
        let (output, notes) = folder.run_with_notes(&format!("cast cube.obj named.csv {flags}"));
        assert_eq!(column(&output, "t"), [t]);
        assert_eq!(notes, "hitscan: named.csv: ignoring columns: qx\n");
        assert!(folder.fail(&format!("cast cube.obj wide.csv {flags}")).contains("11 values"));
    }
}

#[test]
fn wrong_flags_are_named() {
    let folder = folder().with("q.csv", DOWN);
    for (command, cause) in [
        ("cast cube.obj q.csv --half-axis 0,1,0", "--radius"),
        ("cast cube.obj q.csv --half-axis 0,1 --radius 1", "three numbers"),
        ("cast cube.obj q.csv --half-axis 0,1e30,0 --radius 1", "three numbers"),
        ("cast cube.obj q.csv --half-axis 0,1,0 --box 1,1,1", "cannot be used with"),
        (
            "cast cube.obj q.csv --half-axis 0,1,0 --radius 1 --convex spike.obj",
            "cannot be used with",
        ),
        ("cast cube.obj q.csv --box 1,1,1 --radius 1", "cannot be used with"),
        ("cast cube.obj q.csv --box 1,1,1 --convex spike.obj", "cannot be used with"),
        ("cast cube.obj q.csv --box -1,1,1", "three lengths"),
        ("cast cube.obj q.csv --box 1,nan,1", "three lengths"),
        ("cast cube.obj q.csv --box 1", "three lengths"),
        ("convex-hull cube.obj -o hull.obj --max-corners 3", "--max-corners"),
    ] {
        let output = folder.command(command).output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && error.contains(cause), "{command}: {error}");
    }
}

#[test]
fn hull_is_closed_and_holds_a_model_of_any_format() {
    let mut grid = VoxelGrid::new(Lattice::new([0.0; 3], 0.5).unwrap());
    for cells in [CellBox::new([0; 3], [1; 3]), CellBox::new([6, 0, 0], [7, 1, 1])] {
        grid.fill_box(cells, 1).unwrap();
    }
    let folder = folder().with("grid.hsb", &*Shape::from(grid).bake().unwrap());
    let folder = folder.with("row.gltf", gltf("row.bin", 3, 2)).with("row.bin", stack(3));
    folder.run_with_notes("bake row.gltf -o row.hsb");
    for (model, volume, counts) in [
        ("cube.obj", 8.0, "corners: 8, faces: 6"),
        ("spike.obj", 0.5, "corners: 5, faces: 5"),
        ("row.gltf", 3.0, "corners: 8, faces: 6"),
        ("row.hsb", 3.0, "corners: 8, faces: 6"),
        ("grid.hsb", 4.0, "corners: 8, faces: 6"),
    ] {
        let (_, notes) = folder.run_with_notes(&format!("convex-hull {model} -o hull.obj"));
        assert_eq!(notes, format!("wrote hull.obj ({counts})\n"));
        let hull = folder.info("hull.obj");
        assert_eq!(
            (&hull["closed"], &hull["bounds"]),
            (&true.into(), &folder.info(model)["bounds"])
        );
        assert_near(&[hull["volume"].as_f64().unwrap()], &[volume]);
    }
}

#[test]
fn hull_with_few_corners_still_holds_every_vertex() {
    let on_sphere = |i: i32| {
        let (z, (sine, cosine)) = (f64::from(i) / 100.0, (f64::from(i) * 2.4).sin_cos());
        format!("{} {} {z}\n", cosine * (1.0 - z * z).sqrt(), sine * (1.0 - z * z).sqrt())
    };
    let faces = (0..67).map(|i| format!("f {} {} {}\n", 3 * i + 1, 3 * i + 2, 3 * i + 3));
    let ball = (-100..=100).map(|i| format!("v {}", on_sphere(i))).chain(faces);
    let folder = Folder::new().with("ball.obj", String::from_iter(ball));
    let folder = folder.with("points.csv", String::from_iter((-100..=100).map(on_sphere)));
    for limit in [4, 8, 30] {
        folder.run_with_notes(&format!("convex-hull ball.obj -o hull.obj --max-corners {limit}"));
        assert!(folder.read("hull.obj").iter().filter(|&&byte| byte == b'v').count() <= limit);
        let distances = column(&folder.run("nearest hull.obj points.csv --signed"), "distance");
        assert!(distances.len() == 201 && distances.iter().all(|&it| it < 1e-5), "{distances:?}");
    }
}

#[test]
fn hull_of_a_point_a_segment_or_a_polygon_loads_and_sweeps() {
    for (vertices, area, reach) in [
        ("v 0 0 -1\nv 0 0 -1\nv 0 0 -1\nv 0 0 -1\n", 0.0, 1.0),
        ("v 0 0 0\nv 0 0 -2\nv 0 0 1\nv 0 0 -1\n", 0.0, 2.0),
        ("v 0 0 0\nv 1 0 0\nv 1 0 -3\nv 0 0 -3\n", 6.0, 3.0),
    ] {
        let folder =
            folder().with("thin.obj", format!("{vertices}f 1 2 3\nf 1 3 4\n")).with("q.csv", DOWN);
        folder.run_with_notes("convex-hull thin.obj -o hull.obj");
        let hull = folder.info("hull.obj");
        assert_eq!(hull["bounds"], folder.info("thin.obj")["bounds"]);
        assert_eq!(hull["area"].as_f64(), Some(area));
        let output = folder.run("cast cube.obj q.csv --convex hull.obj");
        assert_near(&column(&output, "t"), &[9.0 - reach]);
    }
}

#[test]
fn hull_replaces_no_input_and_a_bad_model_leaves_no_file() {
    let folder =
        folder().with("ball.toml", "solid = { type = 'sphere', radius = 1 }").with("q.csv", DOWN);
    let folder = folder.with("row.gltf", gltf("row.obj", 3, 2)).with("row.obj", stack(3));
    folder.run_with_notes("bake ball.toml -o ball.hsb");
    let before = folder.names();
    for (command, cause) in [
        ("convex-hull spike.obj -o ./spike.obj", "spike.obj"),
        ("convex-hull row.gltf -o row.obj", "row.obj"),
        ("convex-hull cube.obj -o hull.stl", "end the name in .obj"),
        ("convex-hull ball.toml -o hull.obj", "ball.toml: a hull needs"),
        ("convex-hull ball.hsb -o hull.obj", "ball.hsb: a hull needs"),
        ("cast cube.obj q.csv --convex absent.obj", "absent.obj"),
        ("cast spike.obj q.csv --convex cube.obj --limit triangles=6", "cube.obj"),
    ] {
        let error = folder.fail(command);
        assert!(error.contains(cause), "{command}: {error}");
    }
    assert_eq!(folder.names(), before);
    assert_eq!((folder.read("spike.obj"), folder.read("row.obj")), (SPIKE.into(), stack(3)));
}

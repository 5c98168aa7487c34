//! Two models at once: `distance` and `cast --body`. And a model against itself.

use std::f64::consts::SQRT_2;

use hitscan::scene::Part;
use hitscan::voxel::{CellBox, Lattice};
use hitscan::{Mesh, Model, Shape, VoxelGrid};

use crate::{CUBE, Folder, assert_near, column};

/// A quarter turn about z.
const QUARTER: &str = "0,0,1,1";

/// The cube, scaled and then moved. Its faces count back, so that copies can be joined.
fn block(scale: [f32; 3], center: [f32; 3]) -> String {
    let line = |line: &str| {
        let numbers = line[2..].split(' ').map(|word| word.parse::<f32>().unwrap()).enumerate();
        let is_vertex = line.starts_with('v');
        let placed =
            numbers.map(|(i, x)| if is_vertex { x * scale[i] + center[i] } else { x - 9.0 });
        placed.fold(line[..1].to_owned(), |line, x| format!("{line} {x}")) + "\n"
    };
    CUBE.lines().map(line).collect()
}

/// The cube as each kind of collider, and a bar along x.
fn folder() -> Folder {
    let mut grid = VoxelGrid::new(Lattice::new([-1.0; 3], 1.0).unwrap());
    grid.fill_box(CellBox::new([0; 3], [1; 3]), 7).unwrap();
    Folder::new()
        .with("cube.obj", CUBE)
        .with("cube.toml", "solid = { type = 'box', size = [2, 2, 2] }")
        .with("cube.hsb", &*Shape::from(grid).bake().unwrap())
        .with("bar.obj", block([5.0, 0.1, 0.1], [0.0; 3]))
}

#[test]
fn crossed_bars_are_measured_between_their_faces_and_not_their_vertices() {
    let folder =
        folder().with("p.csv", format!("1,2,0.3,{QUARTER}\n1,2,0.3\n1,2,0.15,{QUARTER}\n"));
    let output = folder.run("distance bar.obj bar.obj p.csv");
    assert!(output.starts_with("query,touching,distance,ax,ay,az,bx,by,bz,"), "{output}");
    assert_eq!(column(&output, "touching"), [0.0, 0.0, 1.0]);
    assert_near(&column(&output, "distance"), &[0.1, 1.8_f64.hypot(0.1), 0.0]);
    let [a, b] =
        ["a", "b"].map(|it| ["x", "y", "z"].map(|axis| column(&output, &format!("{it}{axis}"))));
    let [a, b] = [a, b].map(|axes| [0, 1, 2].map(|row| axes.each_ref().map(|axis| axis[row])));
    assert!((a[0][0] - 1.0).abs() < 0.1001 && a[0][1].abs() < 0.1001, "{output}");
    assert_near(&[a[0], b[0]].concat(), &[a[0][0], a[0][1], 0.1, a[0][0], a[0][1], 0.2]);
    assert_near(&[&a[1][1..], &b[1][1..]].concat(), &[0.1, 0.1, 1.9, 0.2]);
    assert_eq!(a[2], b[2]);
    // The top of the cube is triangles 0 and 1, and its bottom 2 and 3.
    let folder = folder
        .with("p.csv", "0.5,-0.5,3\n")
        .with("tip.obj", "v 0 0 0\nv 0 0 1\nv 1 0 1\nf 1 2 3\n");
    let output = folder.run("distance cube.obj tip.obj p.csv");
    assert!(output.ends_with("\n0,0,2,0.5,-0.5,1,0.5,-0.5,3,0,0,0,0\n"), "{output}");
    let output =
        folder.with("p.csv", "0.5,0.25,2\n").run("distance tip.obj cube.obj p.csv --within 0");
    assert!([2.0, 3.0].contains(&column(&output, "b_primitive")[0]), "{output}");
}

#[test]
fn every_kind_of_model_meets_every_other_with_any_flags() {
    let (sine, cosine) = std::f64::consts::FRAC_PI_8.sin_cos();
    let eighth = format!("0,0,{sine},{cosine}");
    let folder = folder().with("p.csv", format!("5,0,0\n5,0,0,{eighth}\n3,3,3\n1,1,1,{eighth}\n"));
    let folder = folder.with(
        "q.csv",
        format!("5,0,0,-2,0,0\n5,0,0,-2,0,0,,{eighth}\n5,0,0,-2,0,0,1\n5,0,0,0,1,0\n"),
    );
    let models = ["cube.obj", "cube.toml", "cube.hsb"];
    for (a, b) in models.iter().flat_map(|a| models.map(|b| (a, b))) {
        let commands = [format!("distance {a} {b} p.csv"), format!("cast {a} q.csv --body {b}")];
        let [distances, casts] = commands.each_ref().map(|command| folder.run(command));
        assert_near(&column(&distances, "distance"), &[3.0, 4.0 - SQRT_2, 3.0_f64.sqrt(), 0.0]);
        assert_near(&column(&casts, "t"), &[1.5, 2.0 - SQRT_2 / 2.0, f64::NAN, f64::NAN]);
        assert_near(&column(&casts, "x")[..2], &[1.0; 2]);
        assert_near(&column(&casts, "nx")[..1], &[1.0]);
        assert_eq!(
            column(&folder.run(&format!("{} --any", commands[1])), "hit"),
            [1.0, 1.0, 0.0, 0.0]
        );
        let others = commands
            .map(|it| folder.run(&format!("{it} --isa scalar --threads 1 --layout compact")));
        assert_eq!(others, [distances, casts], "{a} and {b}");
    }
}

#[test]
fn touching_is_exact_and_a_far_or_bad_pose_leaves_its_row_empty() {
    let gap = 2.0_f64.powi(-20);
    let poses =
        format!("2,0,0\n2,2,2\n{},0,0\n0,0,0\n4,0,0\nnan,0,0\n0,0,0,inf,0,0,1\n", 2.0 + gap);
    let output = folder().with("p.csv", poses).run("distance cube.obj cube.obj p.csv --within 1");
    assert_eq!(column(&output, "touching"), [1.0, 1.0, 0.0, 1.0, 0.0, 0.0, 0.0]);
    assert_eq!(column(&output, "distance")[2] as f32, gap as f32);
    assert!(output.ends_with("\n4,0,,,,,,,,,,,\n5,0,,,,,,,,,,,\n6,0,,,,,,,,,,,\n"), "{output}");
}

#[test]
fn model_wholly_inside_another_overlaps_it_and_does_not_touch() {
    let folder =
        folder().with("small.obj", block([0.25; 3], [0.0; 3])).with("p.csv", "0,0,0\n1,0,0\n2,0,0");
    for models in ["cube.obj small.obj", "small.obj cube.obj"] {
        let output = folder.run(&format!("distance {models} p.csv --overlapping"));
        assert_eq!(column(&output, "distance"), [0.75, 0.0, 0.75]);
        assert_eq!(column(&output, "touching"), [0.0, 1.0, 0.0]);
        assert_eq!(column(&output, "overlapping"), [1.0, 1.0, 0.0]);
    }
}

#[test]
fn pose_turns_b_about_its_origin_and_stays_with_its_row_in_a_long_table() {
    let row = |i| format!("{},{i},0,0\n", if i % 7 == 0 { "1,0,0,1" } else { ",,," });
    let table = format!("qw,qx,qy,qz,x,y,z\n{}", String::from_iter((10..2_100).map(row)));
    // The turn takes it from +y to -x.
    let folder = folder().with("p.csv", table).with("off.obj", block([1.0; 3], [0.0, 2.0, 0.0]));
    let distances = (10..2_100).map(|i| f64::from(i - if i % 7 == 0 { 4 } else { 2 }));
    let output = folder.run("distance cube.obj off.obj p.csv");
    assert_near(&column(&output, "distance"), &Vec::from_iter(distances));
    assert!(column(&output, "query").into_iter().eq((0..2_090).map(f64::from)));
}

#[test]
fn flags_choose_the_parts_of_the_first_model() {
    let floor = Mesh::from_soup(&[[[-9.0, -9.0, 0.0], [9.0, -9.0, 0.0], [0.0, 9.0, 0.0]]]).unwrap();
    let part = |z| Part::new().at([0.0, 0.0, z]).mesh(0);
    let ship = Model::new(vec![part(0.0), part(1.0), part(3.0).shield()], vec![floor]).unwrap();
    let folder = Folder::new().with("ship.hsb", &*ship.bake().unwrap());
    let folder = folder.with("p.csv", "0,0,10").with("q.csv", "0,0,10,0,0,-1");
    for (flag, gap, part) in [("", 9.0, 1.0), ("--shield", 7.0, 2.0)] {
        let output = folder.run(&format!("distance ship.hsb ship.hsb p.csv {flag}"));
        let found = ["distance", "a_part", "b_part"].map(|name| column(&output, name)[0]);
        assert_eq!(found, [gap, part, 0.0]);
        let output = folder.run(&format!("cast ship.hsb q.csv --body ship.hsb {flag}"));
        assert_eq!(["t", "part"].map(|name| column(&output, name)[0]), [gap, part]);
    }
}

#[test]
fn body_is_swept_as_it_is_and_not_as_its_hull() {
    let legs = [-3.0, 3.0].map(|x| block([1.0, 1.0, 4.0], [x, 0.0, -4.0])).concat();
    let folder = folder().with("arch.obj", legs + &block([4.0, 1.0, 0.5], [0.0, 0.0, 0.5]));
    let folder =
        folder.with("q.csv", "0,0,20,0,0,-1\n3,0,20,0,0,-1\n0,0,0.75,0,0,-1\nnan,0,20,0,0,-1");
    let output = folder.run("cast cube.obj q.csv --body arch.obj");
    assert_near(&column(&output, "t"), &[19.0, 11.0, 0.0, f64::NAN]);
    let folder = folder.with("q.csv", format!("0,0,0.3,0,0,-1,inf,{QUARTER}"));
    assert_near(&column(&folder.run("cast bar.obj q.csv --body bar.obj"), "t"), &[0.1]);
}

#[test]
fn bad_input_is_named() {
    let folder = folder().with("p.csv", "0,0,5").with("q.csv", "0,0,5,0,0,-1");
    let folder = folder.with("zero.csv", "0,0,5\n0,0,5,0,0,0,0").with("angles.csv", "0,0,5,0,90,0");
    for (command, cause) in [
        ("distance cube.obj absent.obj p.csv", "absent.obj"),
        ("distance cube.obj bar.obj zero.csv", "zero.csv:2: qx,qy,qz,qw are all 0"),
        ("distance cube.obj bar.obj angles.csv", "angles.csv:1: qw is missing"),
        ("distance cube.obj bar.obj p.csv --shield", "cube.obj: the model has no shield"),
        ("cast cube.obj q.csv --body absent.obj", "absent.obj"),
    ] {
        let error = folder.fail(command);
        assert!(error.contains(cause), "{command}: {error}");
    }
    for flag in ["--all", "--cull-back", "--radius 1", "--box 1,1,1", "--convex bar.obj"] {
        let output = folder.command(&format!("cast cube.obj q.csv --body bar.obj {flag}")).output();
        assert!(String::from_utf8(output.unwrap().stderr).unwrap().contains("cannot be used with"));
    }
}

#[test]
fn self_intersections_count_each_pair_once_and_no_neighbours() {
    // The first blade crosses one triangle of the top, and the second crosses both.
    let blade = |y: f32| format!("v 0.25 {y} 2\nv 0.75 {y} 2\nv 0.5 {y} 0\nf -3 -2 -1\n");
    let folder = folder().with("one.obj", CUBE.to_owned() + &blade(-0.5));
    let folder = folder.with("three.obj", CUBE.to_owned() + &blade(-0.5) + &blade(0.5));
    folder.run_with_notes("bake three.obj -o three.hsb --layout compact");
    let count =
        |model| folder.info(&format!("{model} --self-intersections"))["self_intersections"].clone();
    assert_eq!(["cube.obj", "one.obj", "three.obj", "three.hsb"].map(count), [0, 1, 3, 3]);
    assert!(count("cube.toml").is_null() && count("cube.hsb").is_null());
    assert!(folder.info("three.obj").get("self_intersections").is_none());
    assert!(folder.run("info three.obj --self-intersections").contains("self intersections   3\n"));
}

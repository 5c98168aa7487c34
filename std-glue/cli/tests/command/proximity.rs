//! `cast --radius` and `nearest`.

use std::fmt::Write;

use hitscan::Isa;

use crate::{CUBE, Folder, columns};

#[test]
fn radius_sweeps_a_sphere_in_each_mode() {
    // Onto the top, onto its edge, past the cube, and from a start in the top.
    let paths = "0.5,-0.5,5,0,0,-1\n1.1875,0,5,0,0,-1\n1.5,0,5,0,0,-1\n0.5,-0.5,1.25,0,0,1\n";
    let folder = Folder::new().with("cube.obj", CUBE).with("paths.csv", paths);
    let cast = |flags: &str, wanted: &[&str]| {
        columns(&folder.run(&format!("cast cube.obj paths.csv --radius 0.3125 {flags}")), wanted)
    };
    assert_eq!(
        cast("", &["hit", "t", "x", "y", "z", "nx", "ny", "nz", "primitive", "depth"]),
        [
            "1,3.6875,0.5,-0.5,1,0,0,1,0,0",
            "1,3.75,1,0,1,0.6,0,0.8,0,0",
            "0,,,,,,,,,",
            "1,0,0.5,-0.5,1,0,0,1,0,0.0625"
        ]
    );
    assert_eq!(cast("--any", &["hit", "t"]), ["1,", "1,", "0,", "1,"]);
    assert_eq!(cast("--all", &["query", "t", "primitive"])[..2], ["0,3.6875,0", "0,5.6875,2"]);
    assert_eq!(cast("--all --cull-back", &["query", "t"])[..2], ["0,3.6875", "1,3.75"]);
}

#[test]
fn nearest_gives_the_distance_and_the_point() {
    let points = "X;Y;Z\r\n0,5;-0,5;3\r\n4;5;1\r\n0,5;-0,5;-0,75\r\nnan;0;0\r\n";
    let folder = Folder::new().with("cube.obj", CUBE).with("points.csv", points);
    let nearest = |flags: &str| folder.run(&format!("nearest cube.obj points.csv {flags}"));
    assert_eq!(
        nearest(""),
        "query,distance,x,y,z,part,primitive,nx,ny,nz\n0,2,0.5,-0.5,1,0,0,0,0,1\n\
         1,5,1,1,1,0,0,0.6,0.8,0\n2,0.25,0.5,-0.5,-1,0,2,0,0,1\n3,,,,,,,,,\n"
    );
    assert_eq!(columns(&nearest("--signed --within 2"), &["distance"]), ["2", "", "-0.25", ""]);
    let (_, notes) = folder.run_with_notes("nearest cube.obj points.csv --stats --isa scalar");
    assert!(notes.starts_with("isa=scalar build_seconds="), "{notes}");
}

#[test]
fn nearest_numbers_many_points_alike_on_any_machine() {
    let points = (0..33_000).fold(String::new(), |mut text, i| {
        writeln!(text, "0.25,0.5,{}", i + 2).unwrap();
        text
    });
    let folder = Folder::new().with("cube.obj", CUBE).with("points.csv", points);
    let expected = folder.run("nearest cube.obj points.csv");
    let rows = columns(&expected, &["query", "distance"]);
    assert!(rows.into_iter().eq((0..33_000).map(|i| format!("{i},{}", i + 1))));
    for isa in Isa::available() {
        assert!(
            folder.run(&format!("nearest cube.obj points.csv --threads 3 --isa {isa}")) == expected
        );
    }
}

#[test]
fn bad_lengths_and_points_are_named() {
    let folder = Folder::new().with("cube.obj", CUBE).with("points.csv", "1,2,3\n1,two,3\n");
    assert!(folder.fail("nearest cube.obj points.csv").contains("points.csv:2: y"));
    for flag in ["cast cube.obj - --radius", "nearest cube.obj - --within"] {
        for length in ["-1", "nan", "1e30", "wide"] {
            let output = folder.command(&format!("{flag} {length}")).output().unwrap();
            let error = String::from_utf8(output.stderr).unwrap();
            assert!(!output.status.success() && error.contains("expected a length"), "{error}");
        }
    }
}

#[test]
fn signed_distance_inside_a_solid_is_its_depth() {
    let folder = Folder::new()
        .with("ball.toml", "solid = { type = 'sphere', radius = 2 }")
        .with("points.csv", "0.5,0,0\n1.5,0,0\n3,0,0\n");
    let distances = |flags: &str| {
        columns(&folder.run(&format!("nearest ball.toml points.csv {flags}")), &["distance"])
    };
    assert_eq!(distances(""), ["0", "0", "1"]);
    assert_eq!(distances("--signed"), ["-1.5", "-0.5", "1"]);
    assert_eq!(distances("--signed --within 1.25"), ["", "-0.5", "1"]);
    assert!(folder.run("nearest --help").contains("may have holes"));
}

use std::collections::HashSet;
use std::f64::consts::PI;
use std::fs;

use crate::Folder;

/// A ball of radius 20, in three levels.
const BALL: &str = "size = 64\nchunk_cells = 8\nrange = 0\ncamera = [3, 20, 3]\n\n\
    [[shape]]\ntype = \"sphere\"\nradius = 20\nmaterial = 4\n";

fn read(folder: &Folder, name: &str) -> Vec<u8> {
    fs::read(folder.0.join(name)).unwrap()
}

/// The volume of a model, which must be closed.
#[track_caller]
fn volume(folder: &Folder, name: &str) -> f64 {
    let json = folder.run(&format!("info {name} --json"));
    let (_, rest) = json.split_once(r#""closed": true, "volume": "#).expect(&json);
    rest.split(',').next().unwrap().parse().unwrap()
}

#[test]
fn ball_is_closed_across_its_levels_in_both_formats() {
    let folder = Folder::new().with("ball.toml", BALL);
    for name in ["ball.obj", "ball.PLY"] {
        let (results, notes) = folder.run_with_notes(&format!("contour ball.toml -o {name}"));
        assert_eq!(results, "");
        assert!((0..3).all(|level| notes.contains(&format!("level {level}: "))), "{notes}");
        assert!((volume(&folder, name) / (4.0 / 3.0 * PI * 8000.0) - 1.0).abs() < 0.02);
    }
    assert_eq!(volume(&folder, "ball.obj"), volume(&folder, "ball.PLY"));
    let obj = String::from_utf8(read(&folder, "ball.obj")).unwrap();
    assert!(obj.contains("\nvn ") && obj.contains("g level_2\nusemtl material_4\n"));
}

#[test]
fn shapes_and_edits_combine_in_order() {
    let scene = r#"
        size = 32
        chunk_cells = 16
        shape = [
            { type = "box", size = [10, 20, 10], axis = [0, 0, 1], degrees = 90 },
            { type = "plane", op = "intersect", point = [4, 0, 0], normal = [1, 0, 0] },
            { type = "box", op = "subtract", size = [2, 30, 2] },
        ]
        edit = [
            { type = "capsule", a = [10, -4, 0], b = [10, 4, 0], radius = 3, material = 1 },
            { type = "box", op = "subtract", center = [10, 0, 0], size = [8, 20, 8] },
            { type = "box", center = [0, 0, 10], size = [4, 4, 4], material = 2 },
        ]
    "#;
    let folder = Folder::new().with("parts.toml", scene);
    folder.run_with_notes("contour parts.toml -o parts.obj");
    let expected = 14.0 * 10.0 * 10.0 - 2.0 * 10.0 * 2.0 + 64.0;
    assert!((volume(&folder, "parts.obj") - expected).abs() < 5.0);
    let obj = String::from_utf8(read(&folder, "parts.obj")).unwrap();
    assert!(obj.contains("material_2") && !obj.contains("material_1"));
}

#[test]
fn camera_moves_the_detail_and_threads_change_nothing() {
    let folder = Folder::new().with("ball.toml", BALL);
    let obj = |flags: &str| {
        folder.run_with_notes(&format!("contour ball.toml -o ball.obj {flags}"));
        String::from_utf8(read(&folder, "ball.obj")).unwrap()
    };
    let share_on_the_left =
        |obj: &str| obj.matches("\nv -").count() as f64 / obj.matches("\nv ").count() as f64;
    let left = obj("--camera -20,3,3 --threads 1");
    assert!(left == obj("--camera -20,3,3 --threads 3"));
    assert!(share_on_the_left(&left) > 0.6 && share_on_the_left(&obj("--camera 20,3,3")) < 0.4);
}

#[test]
fn presets_are_a_closed_planet_round_the_origin_and_open_ground() {
    let folder = Folder::new().with("rays.csv", "0,0,0,1,2,3\n0,0,0,-3,-1,2\n");
    folder.run_with_notes("contour planet -o planet.ply --camera 0,1e6,0");
    assert!((volume(&folder, "planet.ply") / (4.0 / 3.0 * PI * 343e6) - 1.0).abs() < 0.15);
    let hits = folder.run("cast planet.ply rays.csv");
    assert!(hits.contains("\n0,1,") && hits.contains("\n1,1,"), "{hits}");

    let (_, notes) = folder.run_with_notes("contour terrain -o terrain.ply --camera 0,1e6,0");
    assert!(notes.starts_with("level 5: "), "{notes}");
    assert!(folder.run("info terrain.ply --json").contains(r#""closed": false"#));
}

#[test]
fn picture_has_a_hue_for_each_level() {
    let floor = "size = 128\nchunk_cells = 16\nrange = 0\ncamera = [60, 8, 60]\n\
        shape = { type = 'plane', point = [0, 9, 0] }";
    let folder = Folder::new().with("floor.toml", floor);
    folder.run_with_notes("contour floor.toml -o floor.obj --picture floor.png --size 120x100");
    let rows = folder.picture("floor.png");
    assert_eq!((rows[0].len(), rows.len()), (120, 100));
    // Above the legend, the share of green in what is plainly coloured: red, orange or yellow.
    let coloured = rows[..90].iter().flatten().filter(|[r, _, b]| *r > 100 && r / 5 * 3 > *b);
    let hue = |[r, g, _]: &[u8; 3]| (5 * u32::from(*g) / u32::from(*r)).max(2);
    assert_eq!(coloured.map(hue).collect::<HashSet<_>>(), [2, 3, 4].into());
}

#[test]
fn scene_reads_the_same_however_it_was_saved() {
    let windows = format!("\u{feff}{}", BALL.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let loose = BALL.replace("\"sphere\"", "'Sphere' # round").replace("= 8", "= 8.0");
    let [plain, others @ ..] = [BALL.into(), windows.into(), utf16, loose.into()].map(|scene| {
        let folder = Folder::new().with("ball.toml", scene);
        folder.run_with_notes("contour ball.toml -o ball.ply");
        read(&folder, "ball.ply")
    });
    assert!(others.iter().all(|other| *other == plain));
}

#[test]
fn bad_scene_is_named_by_line_and_the_old_output_stays() {
    for (from, to, expected) in [
        ("radius = 20", "radius = -1", "ball.toml:8: radius must be a finite number above 0"),
        ("radius = 20", "radius = nan", "ball.toml:8: radius must be"),
        ("radius = 20", "radius = 20,5", "ball.toml:8: "),
        ("radius = 20", "radius = '20'", "above 0, without quotes"),
        ("radius = 20", "radius =\u{a0}20", "retype U+00A0"),
        ("type = \"sphere\"", "", "ball.toml:6: type is missing"),
        ("radius = 20", "", "ball.toml:6: radius is missing"),
        ("material", "materail", "ball.toml:9: unknown key materail"),
        ("sphere", "torus", "ball.toml:7: type must be one of \"sphere\", \"box\""),
        ("[[shape]]", "[[shapes]]", "ball.toml:6: unknown key shapes"),
        ("material = 4", "op = 'subtract'", "ball.toml:6: the first shape's op must be"),
        ("material = 4", "noise = { wavelength = 5 }", "ball.toml:9: amplitude is missing"),
        ("= 8", "= 12", "ball.toml:2: the cells across a chunk must be 8, 16, 32 or 64"),
        ("= 64", "= 1e30", "ball.toml:1: the grid must be at most 524288"),
        ("[3, 20, 3]", "[3, 20]", "ball.toml:4: camera must be three finite numbers"),
        ("radius = 20", "radius = 900", "ball.toml: no surface was found"),
        (BALL, "", "ball.toml:1: the scene has no [[shape]]"),
    ] {
        let folder = Folder::new().with("ball.toml", BALL.replace(from, to)).with("old.obj", "old");
        let error = folder.fail("contour ball.toml -o old.obj");
        assert!(error.contains(expected), "{error} lacks {expected}");
        assert_eq!(read(&folder, "old.obj"), b"old");
    }
    let folder = Folder::new();
    assert!(folder.fail("contour moon -o moon.obj").contains("terrain or planet"));
    assert!(folder.fail("contour planet -o planet.stl").contains(".obj or .ply"));
}

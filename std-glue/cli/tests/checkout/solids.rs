use crate::Folder;

/// The example of the manual: a ground at y = 0, a crate up to y = 2, and a ball up to y = 3.
fn yard() -> &'static str {
    let page = include_str!("../../../../docs/solids.md");
    page.split_once("```toml\n").unwrap().1.split_once("```").unwrap().0
}

const EVERY_KIND: &str = include_str!("../../../../tests/fixtures/solids.toml");

/// These columns of each row, as numbers.
fn columns<const N: usize>(csv: &str, names: [&str; N]) -> Vec<[f32; N]> {
    let header: Vec<_> = csv.lines().next().unwrap().split(',').collect();
    let places = names.map(|name| header.iter().position(|&column| column == name).unwrap());
    let row = |line: &str| places.map(|at| line.split(',').nth(at).unwrap().parse().unwrap());
    csv.lines().skip(1).map(row).collect()
}

#[test]
fn every_command_takes_a_set_and_its_baked_file_alike() {
    let folder = Folder::new()
        .with("yard.toml", yard())
        .with("rays.csv", "5,9,0,0,-1,0\n5.9,9,0,0,-1,0\n-50,9,0,0,-1,0\n")
        .with("points.csv", "5,7,0\n-9,2,0\n");
    folder.run_with_notes("bake yard.toml -o yard.hsb");
    for model in ["yard.toml", "yard.hsb"] {
        let cast = folder.run(&format!("cast {model} rays.csv"));
        let expected = [[6.0, 3.0, 7.0], [7.0, 2.0, 1.0], [9.0, 1.0, 0.0]];
        assert_eq!(columns(&cast, ["t", "part", "primitive"]), expected);
        let swept = folder.run(&format!("cast {model} rays.csv --radius 0.25"));
        assert_eq!(columns(&swept, ["t"]), [[5.75], [6.75], [8.75]]);
        let nearest = folder.run(&format!("nearest {model} points.csv"));
        assert_eq!(columns(&nearest, ["distance", "part"]), [[4.0, 3.0], [2.0, 1.0]]);

        let json = folder.run(&format!("info {model} --json"));
        let row =
            r#"{"part": 2, "parent": 0, "solids": 1, "name": "crate", "tags": "material=wood"}"#;
        for expected in
            [r#""solids": 3,"#, r#""planes": 1,"#, r#""area": 27.14"#, r#""parts": 3,"#, row]
        {
            assert!(json.contains(expected), "{json} lacks {expected}");
        }
        folder.run_with_notes(&format!("render {model} -o {model}.png --size 64x48"));
    }
    assert_eq!(folder.picture("yard.toml.png"), folder.picture("yard.hsb.png"));
}

#[test]
fn every_kind_of_solid_is_read_and_numbered_in_order() {
    let rays: String = (0..7).map(|i| format!("{},9,0,0,-1,0\n", 10 * i)).collect();
    let folder =
        Folder::new().with("all.TOML", EVERY_KIND).with("rays.csv", rays + "0,9,0,0,1,0\n");
    let found = columns(&folder.run("cast all.TOML rays.csv"), ["t", "primitive"]);
    let expected = [[7, 0], [6, 1], [5, 2], [4, 3], [3, 4], [2, 8], [10, 5], [91, 6]];
    assert_eq!(found.len(), expected.len());
    for ([t, id], [expected_t, expected_id]) in found.into_iter().zip(expected) {
        assert!((t - expected_t as f32).abs() < 1e-5 && id == expected_id as f32, "{t}, {id}");
    }
    folder.run_with_notes("bake all.TOML -o all.hsb");
    let committed = include_bytes!("../../../../tests/fixtures/v1/solids-named.hsb");
    let folder = folder.with("committed.hsb", committed);
    for flags in ["", "--all", "--radius 0.25"] {
        let cast = |model: &str| folder.run(&format!("cast {model} rays.csv {flags}"));
        assert_eq!(cast("all.hsb"), cast("committed.hsb"), "{flags}");
    }
}

const ROCKS: &str = "
[[solid]]
type = 'hull'
points = [[-1, 0, -1], [1, 0, -1], [1, 0, 1], [-1, 0, 1], [0, 3, 0], [0, 1, 0]]

[[node]]
position = [10, 0, 0]
scale = 2
solid = { type = 'hull', points = [[0, 0, 0], [0, 1, 0]], radius = 0.5, max_corners = 8 }
";

#[test]
fn hulls_are_read_measured_and_baked() {
    let folder = Folder::new()
        .with("rocks.toml", ROCKS)
        .with("one.hsb", include_bytes!("../../../../tests/fixtures/v1/hulls/hull.hsb"))
        .with("rays.csv", "0.5,9,0,0,-1,0\n10,9,0,0,-1,0\n");
    folder.run_with_notes("bake rocks.toml -o rocks.hsb");
    for model in ["rocks.toml", "rocks.hsb"] {
        let cast = folder.run(&format!("cast {model} rays.csv"));
        assert_eq!(columns(&cast, ["t", "primitive"]), [[7.5, 0.0], [6.0, 1.0]]);
        // A pyramid of 4 + 4√10, and a capsule of 8π.
        let json = folder.run(&format!("info {model} --json"));
        assert!(json.contains(r#""hulls": 2,"#) && json.contains(r#""area": 41.78"#), "{json}");
    }
    let json = folder.run("info one.hsb --json");
    assert!(json.contains(r#""hulls": 1,"#) && json.contains(r#""area": 16.649"#), "{json}");

    for (sound, broken, expected) in [
        ("points = [[-1", "corners = [[-1", ":2: points is missing"),
        ("[[0, 0, 0], [0, 1, 0]]", "[]", ":9: a hull needs at least one point"),
        ("radius = 0.5", "radius = -1", ":9: the radius is -1.0"),
        ("max_corners = 8", "max_corners = 1", ":9: the limit on corners is 1, but it takes 2"),
        ("scale = 2", "scale = [1, 2, 1]", ":9: node \"#1\", solid 0: the transform would squash"),
    ] {
        let error = Folder::new().with("a.toml", ROCKS.replace(sound, broken)).fail("info a.toml");
        assert!(error.contains(&format!("a.toml{expected}")), "{error}");
    }
}

#[test]
fn picture_is_framed_on_the_finite_solids_and_sees_through_a_dome() {
    let ball = "[[solid]]\ntype = 'sphere'\nradius = 1\n";
    let dome = format!("{ball}[[solid]]\ntype = 'inverse_sphere'\nradius = 2\n");
    let folder = Folder::new().with("ball.toml", ball).with("dome.toml", dome);
    let [ball, dome] = ["ball", "dome"].map(|name| {
        folder.run_with_notes(&format!("render {name}.toml -o {name}.png --size 33x33"));
        folder.picture(&format!("{name}.png"))
    });
    assert!(ball == dome && ball[16][16][1] > ball[16][0][1] + 50);
}

#[test]
fn fault_names_its_line_and_its_node() {
    let cases = [
        (
            "position = [5, 1, 0]",
            "scale = [1, 2, 1]",
            ":20: node \"yard/crate/ball on the crate\", solid 0: the transform would squash",
        ),
        ("degrees = 30", "degres = 30", ":11: unknown key degres"),
        ("size = [2, 2, 2]", "size = [2, 2]", ":15: size must be three"),
        ("type = \"box\"", "type = \"cube\"", ":14: type must be one of"),
        (
            "type = \"plane\"",
            "type = \"polygon\"\ncorners = [[0, 0, 0], [1, 0, 0]]",
            ":3: node \"yard/ground\", solid 0: a polygon must have",
        ),
        ("\"wood\" }", "\"wood\"", ":10: "),
    ];
    for (sound, broken, expected) in cases {
        let error =
            Folder::new().with("yard.toml", yard().replace(sound, broken)).fail("info yard.toml");
        assert!(error.contains(&format!("yard.toml{expected}")), "{error}");
    }
    assert!(Folder::new().with("empty.toml", "").fail("info empty.toml").contains("no [[solid]]"));
}

#[test]
fn file_is_read_as_windows_saves_it_and_under_any_name() {
    let windows = format!("\u{feff}{}", yard().replace('\n', "\r\n"));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder =
        Folder::new().with("a.toml", yard()).with("b.toml.txt", windows).with("c.toml", wide);
    let expected = folder.run("info a.toml");
    assert_eq!([folder.run("info b.toml.txt"), folder.run("info c.toml")], [&*expected; 2]);
}

#[test]
fn solid_that_nothing_can_hit_is_neither_measured_nor_framed() {
    let ball = "[[solid]]\ntype = 'sphere'\nradius = 1\n";
    let ghost = "[[solid]]\ntype = 'triangle'\ncorners = [[0,0,0], [90,0,0], [0,90,0]]\nmask = 0\n";
    let folder = Folder::new()
        .with("ball.toml", ball)
        .with("both.toml", format!("{ball}{ghost}"))
        .with("ghost.toml", ghost);
    let [ball, both, ghost] = ["ball", "both", "ghost"].map(|name| {
        folder.run(&format!("render {name}.toml -o {name}.png --size 33x33"));
        let json = folder.run(&format!("info {name}.toml --json"));
        (json.split_once("\"bytes\"").unwrap().0.to_owned(), folder.picture(&format!("{name}.png")))
    });
    assert_eq!(ball.0, both.0);
    assert!(ball.1 == both.1);
    assert!(ghost.0.contains(r#""solids": 0,"#) && ghost.0.contains(r#""bounds": null"#));
}

#[test]
fn names_in_windows_1252_keep_their_letters() {
    let legacy = b"name = 'Ren\xe9\x92s caf\xe9'\nsolid = { type = 'sphere', radius = 1 }\n";
    let info = Folder::new().with("a.toml", legacy).run("info a.toml");
    assert!(info.contains("René’s café"), "{info}");
}

use hitscan::scene::Part;
use hitscan::{Mesh, Model};

use crate::{CUBE, Folder};

#[test]
fn json_describes_a_closed_mesh() {
    let json = Folder::new().with("cube.obj", CUBE).run("info cube.obj --json");
    let start = r#"{"triangles": 12, "bounds": [[-1, -1, -1], [1, 1, 1]], "area": 24, "closed": true, "volume": 8,"#;
    assert!(json.starts_with(start) && json.contains(r#""parts": 1, "bytes": "#), "{json}");
}

#[test]
fn text_says_what_to_mend() {
    let folder =
        Folder::new().with("cube.obj", CUBE).with("open.obj", CUBE.replace("f 5 6 7\n", ""));
    let text = folder.run("info open.obj");
    let has =
        |words: &[&str]| text.lines().any(|line| line.split_whitespace().eq(words.iter().copied()));
    assert!(has(&["closed", "false"]) && has(&["open", "edges", "3"]), "{text}");
    assert!(text.contains("holes") && !folder.run("info cube.obj").contains("holes"));
}

#[test]
fn model_lists_every_part_and_measures_those_that_collide() {
    let triangle = Mesh::from_soup(&[[[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]]]).unwrap();
    let part = |z| Part::new().at([0.0, 0.0, z]).mesh(0);
    let parts = vec![part(0.0), part(2.0).child_of(0), part(9.0).wreck_of(1), part(9.0).shield()];
    let names = ["hull", "5\" gun", "stump", "bubble"].map(String::from);
    let model = Model::new(parts, vec![triangle]).unwrap().with_part_names(names.into());
    let json = Folder::new().with("ship.hsb", &*model.bake().unwrap()).run("info ship.hsb --json");
    for expected in [
        r#""triangles": 2, "bounds": [[0, 0, 0], [4, 4, 2]], "area": 16,"#,
        r#""parts": 2,"#,
        r#"{"part": 1, "parent": 0, "role": "hull", "triangles": 1, "levels": 1, "name": "5\" gun"}"#,
        r#"{"part": 2, "parent": null, "role": "wreck","#,
        r#"{"part": 3, "parent": null, "role": "shield","#,
    ] {
        assert!(json.contains(expected), "{json} lacks {expected}");
    }
}

#[test]
fn allowed_folder_must_exist() {
    let folder = Folder::new().with("cube.obj", CUBE);
    for name in ["absent", "cube.obj"] {
        let error = folder.fail(&format!("info cube.obj --allow-folder {name}"));
        assert!(error.contains(&format!("{name}: --allow-folder needs a folder")), "{error}");
    }
    assert_eq!(folder.run("info cube.obj --allow-folder ."), folder.run("info cube.obj"));
}

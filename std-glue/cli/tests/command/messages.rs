//! Warnings, limits, and text from files on its way to a terminal.

use crate::{CUBE, Folder, gltf, stack};

#[test]
fn every_command_prints_the_loaders_warnings_and_goes_on() {
    let folder = Folder::new().with("a.obj", format!("{CUBE}f 1\n")).with("r.csv", "0,0,5,0,0,-1");
    let folder = folder.with("p.csv", "0,0,5");
    let commands = ["info a.obj", "cast a.obj r.csv", "nearest a.obj p.csv", "bake a.obj -o a.hsb"];
    for command in commands.into_iter().chain(["render a.obj -o a.png --size 4x4"]) {
        let (_, notes) = folder.run_with_notes(command);
        assert!(notes.starts_with("hitscan: a.obj:17: "), "{command}: {notes}");
    }
}

#[test]
fn error_about_a_limit_names_the_flag_that_raises_it() {
    let folder = Folder::new().with("a.gltf", gltf("a.bin", 2, 3)).with("a.bin", stack(2));
    folder.run_with_notes("bake a.gltf -o a.hsb");
    for model in ["a.gltf", "a.hsb"] {
        for name in ["bytes", "triangles", "placed_triangles", "parts"] {
            let error = folder.fail(&format!("info {model} --limit {name}=1"));
            assert!(error.ends_with(&format!(", with --limit {name}=N\n")), "{error}");
            folder.run(&format!("info {model} --limit {name}=1 --limit {name}=9000000000"));
        }
    }
    // One corner more than the default allows.
    let corner = |i| {
        format!("v {} {} 0\n", (f64::from(i) * 9.587e-5).cos(), (f64::from(i) * 9.587e-5).sin())
    };
    let face: String = (1..=65_537).map(|i| format!(" {i}")).collect();
    let folder =
        folder.with("disc.obj", format!("{}f{face}\n", String::from_iter((0..65_537).map(corner))));
    assert!(folder.fail("info disc.obj").contains("--limit polygon_corners=N"));
    assert!(folder.run("info disc.obj --json --limit polygon_corners=65537").contains(": 65535,"));
}

#[test]
fn very_long_name_is_shown_whole_and_pads_no_other_row() {
    let name = "n".repeat(70_000);
    let level =
        format!("name = '{name}'\nsolid = {{ type = 'sphere', radius = 1, name = 'ball' }}");
    let text = Folder::new().with("a.toml", level).run("info a.toml");
    assert!(text.contains(&name) && text.len() < 71_000);
}

#[test]
fn controls_in_keys_names_and_arguments_are_shown_as_escapes() {
    let ball = "[[solid]]\ntype = 'sphere'\nradius = 1\n";
    for control in ['\x1b', '\x07', '\u{9b}', '\u{202e}', '\u{2066}', '\u{200f}'] {
        let escape = format!("\\u{:04x}", u32::from(control));
        let folder = Folder::new()
            .with("key.toml", format!("\"a{escape}\" = 1\n{ball}"))
            .with("name.toml", format!("{ball}name = \"a{escape}\"\ntags = [\"{escape}\"]"))
            .with("column.csv", format!("x,y,z,r,a{control}\n"))
            .with("cell.csv", format!("0,0,0,1\n0,0,0,a{control}\n"));
        let mut commands = ["info key.toml", "info name.toml", "info name.toml --json"].to_vec();
        commands.extend(["contacts column.csv", "contacts cell.csv"]);
        // Windows allows no control in a file's name.
        if cfg!(unix) {
            commands.extend(["contacts a@", "bake name.toml -o a@.hsb", "render name.toml -o a@"]);
            commands.push("demo --ships 2 --frames 1 --size 1x1 -o absent/a@.png");
        }
        for command in commands.into_iter().chain(["info a@", "info name.toml a@", "a@"]) {
            let output =
                folder.command(&command.replace('@', &control.to_string())).output().unwrap();
            let shown = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            assert!(!shown.contains(control) && shown.contains('a'), "{command}: {shown:?}");
        }
        let error = folder.fail("info key.toml");
        assert!(error.contains(&format!("unknown key a{}", control.escape_unicode())), "{error}");
    }
}

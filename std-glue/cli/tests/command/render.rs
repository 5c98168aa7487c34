use std::fs;

use crate::{CUBE, Folder};

fn is_background([red, green, blue]: [u8; 3]) -> bool {
    red < green && green < blue && blue < 70
}

#[test]
fn model_of_any_size_and_place_fills_the_frame_without_touching_it() {
    let far = CUBE.lines().map(|line| match line.strip_prefix("v ") {
        Some(corner) => format!("v {}\n", corner.replace("-1", "8e6").replace('1', "9e6")),
        None => format!("{line}\n"),
    });
    let folder = Folder::new().with("cube.obj", CUBE).with("far.obj", far.collect::<String>());
    for (model, size) in [("cube", [80, 60]), ("far", [50, 90])] {
        folder.run(&format!("render {model}.obj -o out.png --size {}x{}", size[0], size[1]));
        let rows = folder.picture("out.png");
        assert_eq!([rows[0].len(), rows.len()], size);
        let sides = rows.iter().flat_map(|row| [&row[0], &row[size[0] - 1]]);
        assert!(sides.chain(&rows[0]).chain(&rows[size[1] - 1]).all(|&pixel| is_background(pixel)));
        let covered = rows.concat().into_iter().filter(|&pixel| !is_background(pixel)).count();
        assert!(covered * 3 > size[0] * size[1], "only {covered} pixels show the cube");
    }
}

#[test]
fn camera_inside_sees_walls_unless_back_faces_are_culled() {
    let folder = Folder::new().with("cube.obj", CUBE);
    for (flag, is_empty) in [("", false), ("--cull-back", true)] {
        folder.run(&format!("render cube.obj -o out.png --size 8x8 --camera -0.5,0,0 {flag}"));
        assert!(folder.picture("out.png").concat().iter().all(|&at| is_background(at) == is_empty));
    }
    assert!(folder.fail("render cube.obj -o out.png --camera 0,0,0").contains("--target"));
}

#[test]
fn heat_is_brighter_on_the_model_and_has_a_legend() {
    let folder = Folder::new().with("cube.obj", CUBE);
    folder.run("render cube.obj -o out.png --heat --size 320x200");
    let rows = folder.picture("out.png");
    let brightness = |pixel: [u8; 3]| pixel.map(u32::from).iter().sum::<u32>();
    assert!(brightness(rows[100][160]) > brightness(rows[0][0]) + 100);
    let ramp: Vec<_> = rows[187][3..130].iter().map(|&pixel| brightness(pixel)).collect();
    assert!(ramp[0] < 50 && ramp[0] < ramp[60] && ramp[60] < ramp[126] && ramp[126] > 600);
    // Too small for its legend, which is cut off.
    folder.run("render cube.obj -o out.png --heat --size 1x1");
}

#[test]
fn failure_leaves_the_old_picture_and_no_litter() {
    let folder =
        Folder::new().with("cube.obj", CUBE).with("torn.obj", "f 1 2 3\n").with("out.png", "old");
    folder.fail("render torn.obj -o out.png");
    assert!(folder.fail("render cube.obj --size 4x4 -o absent/out.png").contains("absent/out.png"));
    assert_eq!(fs::read(folder.0.join("out.png")).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 3);
}

//! The names that commands refuse to write to.

use std::fs;

use crate::{CUBE, Folder};

#[test]
fn bad_output_is_refused_before_the_work_and_nothing_is_written() {
    let folder = Folder::new().with("cube.obj", CUBE).with("cube.png", CUBE);
    // `absent` is no file, so a run that got as far as its input would fail in other words.
    let cases = [
        ("bake cube.obj -o ./cube.obj", "the input itself"),
        ("render cube.png -o cube.png", "the input itself"),
        ("contour cube.obj -o cube.obj", "the input itself"),
        ("contour cube.png -o a.obj --picture cube.png", "the input itself"),
        ("contour absent -o a.obj --picture ./a.obj", "two outputs"),
        ("render absent -o a.jpg", "a.jpg: the name of a picture must end in .png"),
        ("contour absent -o a.obj --picture a", "must end in .png"),
        ("demo -o a.jpg", "must end in .png"),
        ("bake absent -o no/a.hsb", "no/a.hsb: cannot write: its folder does not exist"),
        ("render absent -o no/a.png", "folder does not exist"),
        ("contour absent -o a.obj --picture no/a.png", "folder does not exist"),
        ("demo -o no/a.png", "folder does not exist"),
        ("bake absent -o .", "this is a folder"),
        ("bake cube.obj -o -", "standard output"),
        ("render cube.obj -o -", "standard output"),
        ("contour absent -o -", "standard output"),
        ("demo -o -", "standard output"),
    ];
    for (arguments, cause) in cases {
        let error = folder.fail(arguments);
        assert!(error.contains(cause), "{arguments}: {error}");
    }
    let files = fs::read_dir(&folder.0).unwrap();
    let files: Vec<_> =
        files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    assert_eq!(files, [CUBE; 2]);
    folder.run("render cube.obj -o A.PNG --size 4x4");
}

#[cfg(unix)]
#[test]
fn link_to_the_input_is_the_input() {
    let folder = Folder::new().with("cube.obj", CUBE);
    std::os::unix::fs::symlink("cube.obj", folder.0.join("link.png")).unwrap();
    assert!(folder.fail("render cube.obj -o link.png").contains("the input itself"));
}

//! Outputs replace no input, and are written whole or not at all.

use std::fs;

use crate::{CUBE, Folder, gltf, stack};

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
        ("bake absent -o new/", "this is a folder"),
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

#[test]
fn no_output_replaces_a_buffer_of_the_model() {
    for (buffer, command) in [("a.bin", "bake"), ("a.png", "render --size 4x4")] {
        let folder = Folder::new().with("a.gltf", gltf(buffer, 1, 1)).with(buffer, stack(1));
        fs::create_dir(folder.0.join("sub")).unwrap();
        for output in [buffer.to_owned(), format!("sub/../{buffer}")] {
            let error = folder.fail(&format!("{command} a.gltf -o {output}"));
            assert!(error.contains(&format!("{output}: this is the input itself")), "{error}");
        }
        assert_eq!(folder.read(buffer), stack(1));
        folder.run_with_notes(&format!("{command} a.gltf -o sub/{buffer}"));
    }
}

#[cfg(unix)]
#[test]
fn link_to_an_input_is_that_input() {
    use std::os::unix::fs::symlink;
    let folder = Folder::new().with("a.gltf", gltf("link.bin", 1, 1)).with("a.bin", stack(1));
    symlink("a.bin", folder.0.join("link.bin")).unwrap();
    symlink(".", folder.0.join("here")).unwrap();
    for input in ["a.gltf", "a.bin"] {
        symlink(input, folder.0.join(format!("soft-{input}"))).unwrap();
        fs::hard_link(folder.0.join(input), folder.0.join(format!("hard-{input}"))).unwrap();
        for prefix in ["", "soft-", "hard-", "here/here/"] {
            let error = folder.fail(&format!("bake a.gltf -o {prefix}{input}"));
            assert!(error.contains("the input itself"), "{error}");
        }
    }
    assert_eq!(folder.read("a.bin"), stack(1));
}

#[cfg(target_os = "linux")]
#[test]
fn standard_output_is_not_added_to_an_input() {
    let folder = Folder::new().with("cube.obj", CUBE).with("p.csv", "0,0,9\n");
    for input in ["cube.obj", "p.csv"] {
        let output = folder.shell(&format!("hitscan nearest cube.obj p.csv >>{input}")).output();
        let error = String::from_utf8(output.unwrap().stderr).unwrap();
        assert!(error.contains(&format!("{input}: standard output goes to this input")), "{error}");
    }
    assert_eq!([folder.read("cube.obj"), folder.read("p.csv")], [CUBE.as_bytes(), b"0,0,9\n"]);
}

#[cfg(unix)]
#[test]
fn output_goes_through_a_link_and_keeps_its_permissions_or_gets_the_usual_ones() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new().with("cube.obj", CUBE).with("old.hsb", "old");
    fs::set_permissions(folder.0.join("old.hsb"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("old.hsb", folder.0.join("link.hsb")).unwrap();
    let script = "umask 022; for out in link.hsb new.hsb /dev/stdout; do hitscan bake cube.obj -o $out; done";
    let piped = folder.shell(script).output().unwrap().stdout;
    let mode = |name| folder.0.join(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!([mode("old.hsb"), mode("new.hsb")], [0o640, 0o644]);
    assert!(folder.read("old.hsb") == piped && folder.read("new.hsb") == piped);
}

#[cfg(target_os = "linux")]
#[test]
fn contour_keeps_the_old_mesh_if_the_picture_cannot_be_written() {
    let ball = "size = 16\nchunk_cells = 16\nshape = { type = 'sphere', radius = 5 }";
    let folder = Folder::new().with("ball.toml", ball).with("old.obj", "old");
    std::os::unix::fs::symlink("/dev/full", folder.0.join("full.png")).unwrap();
    // The first cannot be created, which shows before the work. The second fails when written.
    for picture in ["/proc/a.png", "full.png"] {
        let error =
            folder.fail(&format!("contour ball.toml -o old.obj --picture {picture} --size 8x8"));
        assert!(error.contains(&format!("{picture}: cannot write")), "{error}");
        assert_eq!(folder.read("old.obj"), b"old");
    }
    assert!(folder.fail("contour absent -o a.obj --picture /proc/a.png").contains("cannot write"));
    assert_eq!(folder.names(), ["ball.toml", "full.png", "old.obj"]);
}

#[cfg(unix)]
#[test]
fn signal_while_writing_leaves_the_old_file_and_no_temporary_one() {
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    let folder = Folder::new().with("floor.toml", "size = 256\nlevels = 1\nshape.type = 'plane'");
    let folder = folder.with("old.obj", "old");
    let is_draft = |name: &String| {
        name.starts_with('.') && folder.0.join(name).metadata().is_ok_and(|file| file.len() > 0)
    };
    for signal in [libc::SIGINT, libc::SIGTERM] {
        let mut command = folder.command("contour floor.toml -o old.obj");
        // A shell's background jobs, which these tests may be, ignore SIGINT.
        // SAFETY: `signal` may be called between `fork` and `exec`.
        let mut child = unsafe {
            command.pre_exec(move || {
                libc::signal(signal, libc::SIG_DFL);
                Ok(())
            })
        }
        .spawn()
        .unwrap();
        while !folder.names().iter().any(is_draft) {
            assert!(child.try_wait().unwrap().is_none(), "it ended before the draft was seen");
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        // SAFETY: `kill` takes no pointers, and the child has not been waited for.
        unsafe { libc::kill(child.id().cast_signed(), signal) };
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!(folder.names(), ["floor.toml", "old.obj"]);
        assert_eq!(folder.read("old.obj"), b"old");
    }
}

//! Large jobs under `ulimit -v`. Each succeeds, or is refused before the work.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::{CUBE, Folder, gltf, stack};

fn limited(folder: &Folder, megabytes: usize, arguments: &str) -> Command {
    let mut shell =
        folder.shell(&format!("ulimit -v {}; exec hitscan {arguments}", 1024 * megabytes));
    // Each thread's stack, and each of glibc's arenas, takes address space that is never used.
    shell.env("RAYON_NUM_THREADS", "2").env("MALLOC_ARENA_MAX", "1");
    shell
}

/// Gives `check` each line of a run that must succeed, and returns their number.
fn lines(mut command: Command, mut check: impl FnMut(&str)) -> usize {
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let (mut output, mut line, mut count) =
        (BufReader::new(child.stdout.take().unwrap()), String::new(), 0);
    while output.read_line(&mut line).unwrap() > 0 {
        check(line.trim_end());
        line.clear();
        count += 1;
    }
    assert!(child.wait().unwrap().success());
    count
}

fn refusal(mut command: Command) -> String {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
#[ignore = "prints 1.8 million hits"]
fn cast_streams_more_hits_than_memory_holds_in_order() {
    // Each sweep starts on every triangle, so its hits are in the order of parts and primitives.
    let folder = Folder::new().with("a.gltf", gltf("a.bin", 1000, 300)).with("a.bin", stack(1000));
    let folder = folder.with("r.csv", "0,0,0,0,0,1\n".repeat(6));
    let mut expected = (0..1_800_000).map(|i| [i / 300_000, i / 1000 % 300, i % 1000]);
    let command = limited(&folder, 150, "cast a.gltf r.csv --all --radius 5000");
    let count = lines(command, |line| {
        let cells: Vec<_> = line.split(',').collect();
        if cells[0] != "query" {
            assert_eq!(Some([0, 9, 10].map(|at| cells[at].parse().unwrap())), expected.next());
        }
    });
    assert_eq!(count, 1 + 1_800_000);
}

#[test]
#[ignore = "prints 12 million pairs"]
fn contacts_streams_more_pairs_than_memory_holds_in_order() {
    const COUNT: u32 = 5000;
    let spheres: String = (0..COUNT).map(|i| format!("{},0,0,9000\n", i * 7919 % COUNT)).collect();
    let folder = Folder::new().with("s.csv", spheres);
    let mut expected = (0..COUNT).flat_map(|a| (a + 1..COUNT).map(move |b| (a, b)));
    lines(limited(&folder, 90, "contacts s.csv"), |line| {
        let (a, b) = line.split_once(',').unwrap();
        assert!(a == "a" || expected.next() == Some((a.parse().unwrap(), b.parse().unwrap())));
    });
    assert_eq!(expected.next(), None);
}

#[test]
fn info_copies_no_instance() {
    let folder =
        Folder::new().with("a.gltf", gltf("a.bin", 1000, 10_000)).with("a.bin", stack(1000));
    let start =
        r#"{"triangles": 10000000, "bounds": [[0, 0, 0], [10000, 1, 999]], "area": 5000000,"#;
    let command = limited(&folder, 100, "info a.gltf --json");
    assert_eq!(lines(command, |line| assert!(line.starts_with(start), "{}", &line[..200])), 1);
}

#[test]
#[ignore = "reads 200,000 solids"]
fn solids_take_a_few_times_their_file_however_it_is_laid_out() {
    let solid = |i| format!("type = 'sphere'; center = [{i}, 0.25, 0.25]; radius = 0.5");
    let solids = || (0..100_000).map(solid);
    let headed = solids().map(|keys| format!("[[node.solid]]\n{}\n", keys.replace("; ", "\n")));
    let inline = solids().map(|keys| format!("{{ {} }},\n", keys.replace(';', ",")));
    let inline = format!("solid = [\n{}]", String::from_iter(inline));
    for level in [String::from_iter(headed), inline] {
        let megabytes = 30 + 10 * level.len() / 1_000_000;
        let command =
            limited(&Folder::new().with("a.toml", level), megabytes, "info a.toml --json");
        assert_eq!(lines(command, |line| assert!(line.starts_with(r#"{"solids": 100000,"#))), 1);
    }
}

#[test]
#[ignore = "renders 4 million pixels"]
fn picture_takes_only_its_pixels() {
    let folder = Folder::new().with("cube.obj", CUBE);
    lines(limited(&folder, 60, "render cube.obj -o a.png --heat --size 2048x2048"), |_| ());
    assert_eq!(folder.names(), ["a.png", "cube.obj"]);
}

#[test]
fn picture_that_is_too_large_is_refused() {
    let folder = Folder::new().with("cube.obj", CUBE);
    for command in ["render cube.obj --heat -o", "contour planet -o b.obj --picture", "demo -o"] {
        let error = refusal(limited(&folder, 500, &format!("{command} b.png --size 16384x16384")));
        assert!(error.contains("b.png: no memory for 806 MB of pixels"), "{error}");
    }
    assert_eq!(folder.names(), ["cube.obj"]);
}

#[test]
#[ignore = "estimates 33 million triangles, twice"]
fn scene_that_is_too_large_is_refused_with_its_size() {
    // Two triangles for each of 4096² cells.
    let folder = Folder::new().with("a.toml", "size = 4096\nlevels = 1\nshape.type = 'plane'");
    let error = refusal(limited(&folder, 1000, "contour a.toml -o a.ply"));
    let estimate: f64 = error.split(' ').nth(3).unwrap().parse().unwrap();
    assert!((estimate / 33_554_432.0 - 1.0).abs() < 0.4 && error.contains("no memory"), "{error}");
    let error = folder.fail("contour a.toml -o a.ply --limit triangles=1000000");
    assert!(error.contains("raise it with --limit triangles=N"), "{error}");
}

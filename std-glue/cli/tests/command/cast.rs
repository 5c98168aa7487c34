use std::fmt::Write;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use hitscan::scene::Part;
use hitscan::{Isa, Mesh, Model};

use crate::{CUBE, Folder};

const HEADER: &str = "query,hit,t,x,y,z,nx,ny,nz,part,primitive";

/// Down onto the top, down past it, too short to reach it, and out from the middle.
const RAYS: &str = "0.5,-0.5,5,0,0,-1\n3,0,5,0,0,-1\n0.5,-0.5,5,0,0,-1,3.5\n0.5,-0.5,0,0,0,-2\n";

/// The rows below the header, without the columns that follow `primitive`.
fn rows(output: &str) -> Vec<String> {
    let widths: Vec<_> = output.lines().map(|line| line.split(',').count()).collect();
    assert!(
        output.starts_with(HEADER) && widths.iter().all(|&width| width == widths[0]),
        "{output}"
    );
    output
        .lines()
        .skip(1)
        .map(|line| line.split(',').take(11).collect::<Vec<_>>().join(","))
        .collect()
}

#[test]
fn each_mode_answers_each_query_in_order() {
    let folder = Folder::new().with("cube.obj", CUBE).with("rays.csv", RAYS);
    let cast = |flags: &str| rows(&folder.run(&format!("cast cube.obj rays.csv {flags}")));
    let (top, inside) = ("0,1,4,0.5,-0.5,1,0,0,1,0,0", "3,1,0.5,0.5,-0.5,-1,0,0,1,0,2");
    let bare = |query: u32, hit: u32| format!("{query},{hit},,,,,,,,,");
    assert_eq!(cast(""), [top, &bare(1, 0), &bare(2, 0), inside]);
    assert_eq!(cast("--cull-back"), [top, &bare(1, 0), &bare(2, 0), &bare(3, 0)]);
    assert_eq!(cast("--any"), [bare(0, 1), bare(1, 0), bare(2, 0), bare(3, 1)]);
    let bottom = "0,1,6,0.5,-0.5,-1,0,0,1,0,2";
    assert_eq!(cast("--all"), [top, bottom, &bare(1, 0), &bare(2, 0), inside]);
}

#[test]
fn all_lists_any_number_of_crossings() {
    let floor = |z| format!("v 0 0 -{z}\nv 4 0 -{z}\nv 0 4 -{z}\nf -3 -2 -1\n");
    let floors: String = (0..300).map(floor).collect();
    let folder = Folder::new().with("floors.obj", floors).with("ray.csv", "1,1,5,0,0,-1");
    let rows = rows(&folder.run("cast floors.obj ray.csv --all"));
    let ts = rows.iter().map(|row| row.split(',').nth(2).unwrap().parse::<u32>().unwrap());
    assert!(ts.eq(5..305));
}

#[test]
fn flags_choose_the_shield_and_the_level_of_detail() {
    let plate = |z| Mesh::from_soup(&[[[0.0, 0.0, z], [4.0, 0.0, z], [0.0, 4.0, z]]]).unwrap();
    let parts = vec![Part::new().mesh(0).coarser(1, 1), Part::new().mesh(2).shield()];
    let model = Model::new(parts, [0.0, 1.0, 2.0].map(plate).into()).unwrap();
    let folder = Folder::new().with("ship.hsb", &*model.bake().unwrap()).with("cube.obj", CUBE);
    let folder = folder.with("ray.csv", "1,1,5,0,0,-1");
    let cast = |flags: &str| rows(&folder.run(&format!("cast ship.hsb ray.csv --all {flags}")));
    let (hull, shield) = ("0,1,5,1,1,0,0,0,1,0,0", "0,1,3,1,1,2,0,0,1,1,0");
    assert_eq!(cast(""), [hull]);
    assert_eq!(cast("--shield"), [shield]);
    assert_eq!(cast("--hull-and-shield"), [shield, hull]);
    assert_eq!(cast("--detail 3"), ["0,1,4,1,1,1,0,0,1,0,0"]);
    assert!(
        folder.fail("cast cube.obj ray.csv --shield").contains("cube.obj: the model has no shield")
    );
}

/// More rays than the command answers at a time.
const MANY: u32 = 40_000;

/// Rays from all round, aimed near the origin.
fn scattered_rays(count: u32) -> String {
    (0..count).fold(String::new(), |mut text, i| {
        let wave = |rate: f64| (f64::from(i) * rate).sin() as f32;
        let [x, y, z] = [1.1, 2.3, 3.7].map(|rate| 9.0 * wave(rate));
        let [dx, dy, dz] = [2.0 * wave(5.3) - x, 2.0 * wave(7.1) - y, 2.0 * wave(8.9) - z];
        writeln!(text, "{x},{y},{z},{dx},{dy},{dz}").unwrap();
        text
    })
}

fn assert_same_on_any_machine(folder: Folder, model: &str, rays: u32) {
    let folder = folder.with("rays.csv", scattered_rays(rays));
    for mode in ["", "--all"] {
        let cast = |flags: String| {
            let output =
                folder.command(&format!("cast {mode} {flags}")).args([model, "rays.csv"]).output();
            String::from_utf8(output.unwrap().stdout).unwrap()
        };
        let expected = cast(String::new());
        let hits = expected.lines().filter(|row| row.split(',').nth(1) == Some("1")).count();
        let last = format!("{},", rays - 1);
        assert!(hits > rays as usize / 4 && expected.lines().last().unwrap().starts_with(&last));
        for (isa, threads) in Isa::available().flat_map(|isa| [(isa, 1), (isa, 3)]) {
            assert!(
                cast(format!("--isa {isa} --threads {threads}")) == expected,
                "{isa}, {threads}"
            );
        }
    }
}

#[test]
fn output_is_the_same_for_every_backend_and_thread_count() {
    assert_same_on_any_machine(Folder::new().with("cube.obj", CUBE), "cube.obj", 1500);
}

#[test]
#[ignore = "casts 40,000 rays a dozen times"]
fn output_of_several_rounds_is_the_same_for_every_backend_and_thread_count() {
    assert_same_on_any_machine(Folder::new().with("cube.obj", CUBE), "cube.obj", MANY);
}

#[test]
#[ignore = "needs the models in HITSCAN_DATA"]
fn real_mesh_gives_the_same_output_for_every_backend_and_thread_count() {
    let data = std::fs::canonicalize(std::env::var("HITSCAN_DATA").unwrap()).unwrap();
    assert_same_on_any_machine(
        Folder::new(),
        data.join("meshes/koala.obj").to_str().unwrap(),
        MANY,
    );
}

#[test]
fn stats_go_to_standard_error() {
    let folder = Folder::new().with("cube.obj", CUBE).with("rays.csv", RAYS);
    let (output, notes) = folder.run_with_notes("cast cube.obj rays.csv --stats");
    assert_eq!(output, folder.run("cast cube.obj rays.csv"));
    assert!(notes.starts_with(&format!("isa={} build_seconds=", Isa::detect())), "{notes}");
    assert!(notes.contains(" query_seconds="));
}

#[test]
fn bad_input_is_one_line_with_file_line_and_cause() {
    let folder = Folder::new().with("cube.obj", CUBE).with("rays.csv", RAYS);
    let folder = folder
        .with("typo.csv", "0,0,5,0,0,-1\n\n0,O,5,0,0,-1\n")
        .with("torn.obj", "v 0 0 0\nf 1 2 3\n");
    assert_eq!(
        folder.fail("cast cube.obj typo.csv"),
        "hitscan: typo.csv:3: oy: \"O\" is not a number\n"
    );
    assert!(folder.fail("cast torn.obj rays.csv").starts_with("hitscan: torn.obj:2: "));
    assert!(folder.fail("cast cube.obj absent.csv").starts_with("hitscan: absent.csv: "));
    assert!(folder.fail("cast absent.obj rays.csv").starts_with("hitscan: absent.obj: "));
    assert!(folder.fail("cast rays.csv cube.obj").contains("cube.obj:1: "));
}

#[test]
fn queries_can_come_from_standard_input() {
    let folder = Folder::new().with("cube.obj", CUBE).with("rays.csv", RAYS);
    let rays = std::fs::File::open(folder.0.join("rays.csv")).unwrap();
    let output = folder.command("cast cube.obj -").stdin(rays).output().unwrap();
    assert_eq!(output.stdout, folder.run("cast cube.obj rays.csv").as_bytes());
}

#[test]
fn closed_pipe_ends_the_command_quietly() {
    // Several times the output that a pipe holds.
    let folder = Folder::new().with("cube.obj", CUBE).with("rays.csv", scattered_rays(8000));
    let mut command = folder.command("cast cube.obj rays.csv");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let header = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(header.starts_with(HEADER) && output.status.success() && output.stderr.is_empty());
}

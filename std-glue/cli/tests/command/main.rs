//! The command, run as a user runs it.

mod bodies;
mod cast;
mod contacts;
mod contour;
mod convex;
mod demo;
#[cfg(unix)]
mod examples;
mod heights;
mod info;
#[cfg(target_os = "linux")]
mod memory;
mod messages;
mod outputs;
mod proximity;
mod render;
mod solids;
mod tables;
mod voxels;
mod winding;

use std::fs;
use std::io::Cursor;
use std::path::PathBuf;
use std::process::{Command, Output};

/// The cube [−1, 1]³, facing outward. Its top is triangles 0 and 1, and its bottom 2 and 3.
const CUBE: &str = "v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\n\
    v -1 1 1\nf 5 6 7\nf 5 7 8\nf 1 3 2\nf 1 4 3\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";

/// A glTF file that places the `triangles` in the file `buffer`, three corners each, in a row.
fn gltf(buffer: &str, triangles: usize, instances: usize) -> String {
    let (corners, bytes) = (3 * triangles, 36 * triangles);
    let node = |x| format!(r#"{{"mesh": 0, "translation": [{x}, 0, 0]}}"#);
    let (roots, nodes) = (Vec::from_iter(0..instances), Vec::from_iter((0..instances).map(node)));
    format!(
        r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": {roots:?}}}], "nodes": [{}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": {corners}, "type": "VEC3"}}],
        "bufferViews": [{{"buffer": 0, "byteLength": {bytes}}}],
        "buffers": [{{"uri": "{buffer}", "byteLength": {bytes}}}]}}"#,
        nodes.join(", ")
    )
}

/// A buffer for [`gltf`]: a stack of triangles of area 0.5, one at each whole z.
fn stack(triangles: u16) -> Vec<u8> {
    let corners = |z: f32| [0.0, 0.0, z, 1.0, 0.0, z, 0.0, 1.0, z];
    (0..triangles).map(f32::from).flat_map(corners).flat_map(f32::to_le_bytes).collect()
}

/// The given columns of each row below the header, which all rows must be as wide as.
fn columns(output: &str, wanted: &[&str]) -> Vec<String> {
    let mut lines = output.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let header = lines.next().unwrap();
    let place = |name| header.iter().position(|column| column == name).unwrap();
    let pick = |cells: Vec<&str>| {
        assert_eq!(cells.len(), header.len(), "{output}");
        wanted.iter().map(|name| cells[place(name)]).collect::<Vec<_>>().join(",")
    };
    lines.map(pick).collect()
}

/// The numbers under `name`, with NaN for an empty cell.
fn column(output: &str, name: &str) -> Vec<f64> {
    columns(output, &[name]).iter().map(|cell| cell.parse().unwrap_or(f64::NAN)).collect()
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64]) {
    let is_near = |(a, b): (&f64, &f64)| (a - b).abs() < 1e-4 || a.is_nan() && b.is_nan();
    let agree = found.len() == expected.len() && found.iter().zip(expected).all(is_near);
    assert!(agree, "{found:?}, not {expected:?}");
}

/// An empty folder in which one test runs the command.
struct Folder(PathBuf);

impl Folder {
    fn new() -> Folder {
        let test = std::thread::current().name().unwrap().replace(':', "-");
        let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("command").join(test);
        let _ = fs::remove_dir_all(&path);
        fs::create_dir_all(&path).unwrap();
        Folder(path)
    }

    fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Folder {
        fs::write(self.0.join(name), contents).unwrap();
        self
    }

    /// The command with these arguments, which hold no spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hitscan"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command
    }

    /// Standard output and standard error of a run that must succeed.
    #[track_caller]
    fn run_with_notes(&self, arguments: &str) -> (String, String) {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(status.success(), "hitscan {arguments}: {stderr}");
        (stdout, stderr)
    }

    /// Standard output of a run that must succeed, with nothing on standard error.
    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        let (stdout, stderr) = self.run_with_notes(arguments);
        assert_eq!(stderr, "");
        stdout
    }

    /// The one line of a run that must fail, with nothing on standard output.
    #[track_caller]
    fn fail(&self, arguments: &str) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let stderr = String::from_utf8(stderr).unwrap();
        assert_eq!(
            (status.code(), stdout.len(), stderr.lines().count()),
            (Some(1), 0, 1),
            "{stderr}"
        );
        stderr
    }

    /// What `info` says with these arguments.
    fn info(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("info {arguments} --json"))).unwrap()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.join(name)).unwrap()
    }

    /// The names of its files, sorted.
    fn names(&self) -> Vec<String> {
        let names = fs::read_dir(&self.0).unwrap().map(|file| file.unwrap().file_name());
        let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A shell that runs `script`, with the command on its path.
    #[cfg(unix)]
    fn shell(&self, script: &str) -> Command {
        let bin = PathBuf::from(env!("CARGO_BIN_EXE_hitscan")).with_file_name("");
        let path = format!("{}:{}", bin.display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).env("PATH", path).current_dir(&self.0);
        shell
    }

    /// The rows of pixels of a PNG file.
    fn picture(&self, name: &str) -> Vec<Vec<[u8; 3]>> {
        let file = Cursor::new(fs::read(self.0.join(name)).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut bytes).unwrap().width as usize;
        bytes.as_chunks().0.chunks(width).map(<[_]>::to_vec).collect()
    }
}

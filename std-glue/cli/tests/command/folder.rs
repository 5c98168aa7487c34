//! Where a test runs the command.

use std::fs;
use std::io::Cursor;
use std::path::PathBuf;
use std::process::{Command, Output};

/// An empty folder in which one test runs the command.
pub struct Folder(pub PathBuf);

impl Folder {
    pub fn new() -> Folder {
        let test = std::thread::current().name().unwrap().replace(':', "-");
        let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("command").join(test);
        let _ = fs::remove_dir_all(&path);
        fs::create_dir_all(&path).unwrap();
        Folder(path)
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Folder {
        fs::write(self.0.join(name), contents).unwrap();
        self
    }

    /// The command with these arguments, which hold no spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hitscan"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command
    }

    /// Standard output and standard error of a run that must succeed.
    #[track_caller]
    pub fn run_with_notes(&self, arguments: &str) -> (String, String) {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(status.success(), "hitscan {arguments}: {stderr}");
        (stdout, stderr)
    }

    /// Standard output of a run that must succeed, with nothing on standard error.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        let (stdout, stderr) = self.run_with_notes(arguments);
        assert_eq!(stderr, "");
        stdout
    }

    /// The one line of a run that must fail, with nothing on standard output.
    #[track_caller]
    pub fn fail(&self, arguments: &str) -> String {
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
    pub fn info(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("info {arguments} --json"))).unwrap()
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.join(name)).unwrap()
    }

    /// The names of its files, sorted.
    pub fn names(&self) -> Vec<String> {
        let names = fs::read_dir(&self.0).unwrap().map(|file| file.unwrap().file_name());
        let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A shell that runs `script`, with the command on its path.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Command {
        let bin = PathBuf::from(env!("CARGO_BIN_EXE_hitscan")).with_file_name("");
        let path = format!("{}:{}", bin.display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).env("PATH", path).current_dir(&self.0);
        shell
    }

    /// The rows of pixels of a PNG file.
    pub fn picture(&self, name: &str) -> Vec<Vec<[u8; 3]>> {
        let file = Cursor::new(fs::read(self.0.join(name)).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut bytes).unwrap().width as usize;
        bytes.as_chunks().0.chunks(width).map(<[_]>::to_vec).collect()
    }
}

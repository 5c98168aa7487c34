//! The files that a command writes: all of them or none, and never over a file that it read.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::error::{Error, Result};
use crate::interrupt;

/// Writes the contents of one file.
pub type Content<'a> = &'a dyn Fn(&mut BufWriter<Interruptible>) -> io::Result<()>;

/// Where a command writes, besides standard output.
pub struct Outputs(Vec<Output>);

struct Output {
    /// As the user gave it.
    path: PathBuf,
    /// With links followed, so that a link is written through and not replaced.
    target: PathBuf,
    /// Whether it is a pipe or a device, which is written to and not replaced.
    is_stream: bool,
}

impl Outputs {
    /// Standard output alone.
    pub const STANDARD: Self = Self(Vec::new());

    /// Refuses, before the work, outputs that cannot be written or would replace each other.
    pub fn new(paths: &[&Path]) -> Result<Self> {
        let mut outputs = Vec::<Output>::new();
        for path in paths {
            let output = Output::new(path).map_err(|cause| Error::in_file(path, cause))?;
            if outputs.iter().any(|other| other.target == output.target) {
                let cause = "two outputs would be this one file; give each its own name";
                return Err(Error::in_file(path, cause));
            }
            if !output.is_stream {
                interrupt::defer(|| output.create_draft().map(drop)).map_err(output.error())?;
            }
            outputs.push(output);
        }
        Ok(Self(outputs))
    }

    /// Fails if `input` is one of the outputs, under any name.
    pub fn protect(&self, input: &Path) -> Result {
        let Some(file) = identity(input) else { return Ok(()) };
        let is_input = |path: &Path| identity(path).as_ref() == Some(&file);
        if let Some(output) = self.0.iter().find(|output| is_input(&output.path)) {
            let cause = "this is the input itself, or a file of it; give the output another name";
            return Err(Error::in_file(&output.path, cause));
        }
        match is_input(Path::new("/dev/stdout")) {
            true => {
                Err(Error::in_file(input, "standard output goes to this input; send it elsewhere"))
            }
            false => Ok(()),
        }
    }

    /// Writes each output's content. On an error or Ctrl-C, every file is left as it was.
    pub fn write(&self, contents: &[Content]) -> Result {
        assert_eq!(contents.len(), self.0.len());
        let (streams, files): (Vec<_>, Vec<_>) =
            self.0.iter().zip(contents).partition(|(output, _)| output.is_stream);
        // These come first, since they can block, and Ctrl-C must then act at once.
        for (output, content) in streams {
            match File::create(&output.path).and_then(|file| fill(&file, content)) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
                result => result.map_err(output.error())?,
            }
        }
        interrupt::defer(|| {
            let mut drafts = Vec::new();
            for (output, content) in files {
                drafts.push((output, output.write_draft(content).map_err(output.error())?));
            }
            interrupt::check()?;
            commit(drafts)
        })
    }
}

/// Moves each draft into its place. If one fails, puts back the files that were replaced.
fn commit(mut drafts: Vec<(&Output, TempPath)>) -> Result {
    let Some((output, draft)) = drafts.pop() else { return Ok(()) };
    let Output { target, .. } = output;
    let needs_backup = !drafts.is_empty() && target.exists();
    let backup = needs_backup.then(|| output.back_up()).transpose().map_err(output.error())?;
    draft.persist(target).map_err(|error| output.error()(error.error))?;
    // The first error is the one to report.
    commit(drafts).inspect_err(|_| match backup {
        Some(backup) => drop(backup.persist(target)),
        None => drop(fs::remove_file(target)),
    })
}

impl Output {
    fn new(path: &Path) -> std::result::Result<Self, &'static str> {
        if path == Path::new("-") {
            return Err("cannot write this to standard output; give the name of a file");
        }
        let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        let name = path.file_name().filter(|_| !is_folder);
        let name = name.ok_or("cannot write: this is a folder; give the name of a file")?;
        let folder = Path::new(".").join(path.with_file_name(""));
        if !folder.is_dir() {
            return Err("cannot write: its folder does not exist");
        }
        let new = |_| folder.canonicalize().unwrap_or(folder).join(name);
        let (target, is_stream) =
            (path.canonicalize().unwrap_or_else(new), path.exists() && !path.is_file());
        Ok(Self { path: path.to_owned(), target, is_stream })
    }

    fn error(&self) -> impl Fn(io::Error) -> Error {
        |error| Error::in_file(&self.path, format_args!("cannot write: {error}"))
    }

    /// What `create` makes at a new name beside the target. It is deleted when dropped.
    fn temporary<T>(
        &self,
        create: impl FnMut(&Path) -> io::Result<T>,
    ) -> io::Result<NamedTempFile<T>> {
        let folder = self.target.with_file_name("");
        tempfile::Builder::new().prefix(".hitscan-").suffix(".tmp").make_in(folder, create)
    }

    fn create_draft(&self) -> io::Result<NamedTempFile> {
        // With the permissions of any new file, where `tempfile`'s own would be private.
        self.temporary(|path| File::create_new(path))
    }

    fn write_draft(&self, content: &Content) -> io::Result<TempPath> {
        let draft = self.create_draft()?;
        if let Ok(old) = self.target.metadata() {
            draft.as_file().set_permissions(old.permissions())?;
        }
        fill(draft.as_file(), content)?;
        draft.as_file().sync_all()?;
        Ok(draft.into_temp_path())
    }

    /// A second name for the target, or a copy on a file system that has no links.
    fn back_up(&self) -> io::Result<TempPath> {
        let link = self.temporary(|path| fs::hard_link(&self.target, path));
        link.map(NamedTempFile::into_temp_path).or_else(|_| {
            let copy = self.create_draft()?.into_temp_path();
            fs::copy(&self.target, &copy).map(|_| copy)
        })
    }
}

fn fill(file: &File, content: &Content) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, Interruptible(file));
    content(&mut out).and_then(|()| out.flush())
}

/// A file whose writes fail after Ctrl-C.
pub struct Interruptible<'a>(&'a File);

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        interrupt::check()?;
        self.0.write(&bytes[..bytes.len().min(1 << 20)])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// What is equal for all the names of one regular file.
#[cfg(unix)]
fn identity(path: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    path.metadata().ok().filter(fs::Metadata::is_file).map(|file| (file.dev(), file.ino()))
}

/// What is equal for all the names of one regular file but its hard links, which keep their
/// contents when another name is replaced.
#[cfg(not(unix))]
fn identity(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().filter(|path| path.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The name and text of each file in the folder.
    fn files(folder: &Path) -> Vec<(String, String)> {
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        let name = |path: &Path| path.file_name().unwrap().to_string_lossy().into_owned();
        let files = paths.filter(|path| path.is_file());
        let mut files =
            Vec::from_iter(files.map(|it| (name(&it), fs::read_to_string(it).unwrap())));
        files.sort();
        files
    }

    #[test]
    fn failure_at_any_step_leaves_the_old_files_and_nothing_else() {
        for (failing, in_rename) in (0..3).flat_map(|failing| [(failing, false), (failing, true)]) {
            let folder = tempfile::tempdir().unwrap();
            let paths = ["a", "b", "c"].map(|name| folder.path().join(name));
            // Of the other two, one exists and one is new.
            fs::write(&paths[(failing + 1) % 3], "old").unwrap();
            let before = files(folder.path());
            let mut contents: [Content; 3] = [&|out| out.write_all(b"new"); 3];
            let fail = |out: &mut BufWriter<Interruptible>| {
                out.write_all(&[b'x'; 100_000])?;
                // A file cannot be renamed over a folder.
                if in_rename {
                    fs::create_dir(&paths[failing])
                } else {
                    Err(io::ErrorKind::StorageFull.into())
                }
            };
            contents[failing] = &fail;
            let outputs = Outputs::new(&paths.each_ref().map(PathBuf::as_path)).unwrap();
            let Err(Error::Failed(message)) = outputs.write(&contents) else { panic!("written") };
            assert!(message.starts_with(&format!("{}: cannot write", paths[failing].display())));
            assert_eq!(files(folder.path()), before);
        }
    }
}

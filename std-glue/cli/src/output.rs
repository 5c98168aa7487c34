//! Where results go. Nothing here panics on a closed pipe, as `println!` would.

use std::fmt::{self, Display, LowerExp};
use std::fs::{self, File};
use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// Lends `write` the buffered standard output, and flushes it.
pub fn print(write: impl FnOnce(&mut BufWriter<StdoutLock>) -> io::Result<()>) -> Result {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    write(&mut out).and_then(|()| out.flush()).map_err(|error| match Error::from(error) {
        Error::Failed(cause) => Error::new(format_args!("standard output: {cause}")),
        Error::ClosedPipe => Error::ClosedPipe,
    })
}

/// Writes a line to standard error.
pub fn note(line: impl Display) {
    // With standard error gone, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{line}");
}

/// Refuses, before the work, outputs that have no place or would replace `input` or each other.
pub fn check_files(input: Option<&Path>, outputs: &[&Path]) -> Result {
    let input = input.and_then(|input| input.canonicalize().ok());
    let mut taken = Vec::new();
    for path in outputs {
        let refuse = |cause| Error::in_file(path, cause);
        let place = place_of(path).map_err(refuse)?;
        if input.as_ref() == Some(&place) {
            return Err(refuse("this is the input itself; give the output another name"));
        }
        if taken.contains(&place) {
            return Err(refuse("two outputs would be this one file; give each its own name"));
        }
        taken.push(place);
    }
    Ok(())
}

/// Where a file would be written, with links followed.
fn place_of(path: &Path) -> std::result::Result<PathBuf, &'static str> {
    if path == Path::new("-") {
        return Err("cannot write this to standard output; give the name of a file");
    }
    let name = path.file_name().filter(|_| !path.is_dir());
    let name = name.ok_or("cannot write: this is a folder; give the name of a file")?;
    let folder = Path::new(".").join(path.with_file_name(""));
    if !folder.is_dir() {
        return Err("cannot write: its folder does not exist");
    }
    Ok(path.canonicalize().unwrap_or_else(|_| folder.canonicalize().unwrap_or(folder).join(name)))
}

/// Replaces the file at `path` with what `write` writes, or leaves it as it was.
pub fn replace_file(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> Result {
    replace(path, write).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Error::ClosedPipe,
        _ => Error::in_file(path, format_args!("cannot write: {error}")),
    })
}

fn replace(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> io::Result<()> {
    let fill = |file| {
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        out.into_inner().map_err(io::IntoInnerError::into_error)
    };
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A pipe or a device is there to be written to, not replaced.
        return fill(File::create(path)?).map(drop);
    }
    // Replace what a link points at, and not the link.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let draft = target.with_file_name(format!(".hitscan-{}.tmp", std::process::id()));
    let file = File::create_new(&draft)?;
    let result = fill(file).and_then(|file| {
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
        }
        file.sync_all()?;
        drop(file);
        fs::rename(&draft, &target)
    });
    if result.is_err() {
        // The first error is the one to report.
        let _ = fs::remove_file(&draft);
    }
    result
}

/// Prints a float with the fewest digits that read back to the same bits, and with an exponent
/// in place of a long run of zeros.
#[derive(Clone, Copy)]
pub struct Float<T>(pub T);

impl<T: Copy + Display + LowerExp + Into<f64>> Display for Float<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let size = self.0.into().abs();
        if size == 0.0 || (1e-4..1e9).contains(&size) {
            write!(f, "{}", self.0)
        } else {
            write!(f, "{:e}", self.0)
        }
    }
}

/// Prints a point as three columns: `x,y,z`.
#[derive(Clone, Copy)]
pub struct Point(pub [f32; 3]);

impl Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [x, y, z] = self.0.map(Float);
        write!(f, "{x},{y},{z}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_read_back_to_the_same_bits() {
        for value in (0..0x7f80_0000).step_by(104_729).map(f32::from_bits) {
            let text = Float(-value).to_string();
            assert_eq!(text.parse::<f32>().unwrap().to_bits(), (-value).to_bits());
            assert!(text.len() <= 16, "{text}");
        }
        assert_eq!(Point([5.0, 0.1, 1e-30]).to_string(), "5,0.1,1e-30");
    }

    #[test]
    fn failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = std::env::temp_dir().join(format!("hitscan-replace-{}", std::process::id()));
        fs::create_dir_all(&folder).unwrap();
        let path = folder.join("out.txt");
        replace_file(&path, |out| out.write_all(b"old")).unwrap();
        let failed = replace_file(&path, |out| {
            out.write_all(&[0; 100_000])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(matches!(failed, Err(Error::Failed(line)) if line.contains("out.txt")));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        fs::remove_dir_all(folder).unwrap();
    }
}

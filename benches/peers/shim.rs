//! Compiles the `shim.cpp` of a C++ peer at its best: a recent clang, every instruction this CPU has,
//! no assertions. The build scripts of those peers share this file.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs};

/// A C++ library whose sources a crate bundles, or `run` fetches.
pub struct Peer {
    /// Names its archive, and its folder in hitscan's cache.
    pub name: &'static str,
    /// The crate, if there is one.
    pub bundle: Option<&'static str>,
    /// The folder of the crate, or else of hitscan's cache, that the paths below start from.
    pub root: &'static str,
    /// Where headers are looked for. Like the other lists, it has spaces between its items.
    pub folders: &'static str,
    /// Folders whose every source is compiled beside the shim.
    pub units: &'static str,
    /// What it needs beside [`FLAGS`].
    pub flags: &'static str,
}

/// Sections let the linker drop the code that names parts of a peer which its shim leaves out.
const FLAGS: &str = "-O3 -march=native -DNDEBUG -fno-rtti -fno-exceptions -fPIC \
    -ffunction-sections -fdata-sections";

fn run(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(
        output.status.success(),
        "{command:?} failed:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

fn cache() -> Option<PathBuf> {
    env::home_dir().map(|home| home.join(".cache/hitscan"))
}

/// `JOLT_CXX`, or else the clang in hitscan's cache, or else the one on the path. Never g++,
/// which slows Jolt's sweeps and would flatter hitscan.
fn clang() -> PathBuf {
    let cached = cache().map(|cache| cache.join("clang/bin/clang++"));
    env::var_os("JOLT_CXX")
        .map(PathBuf::from)
        .or(cached.filter(|path| path.exists()))
        .unwrap_or_else(|| "clang++".into())
}

impl Peer {
    /// For a crate, asks cargo where it unpacked it.
    fn sources(&self) -> PathBuf {
        let Some(bundle) = self.bundle else { return cache().unwrap_or_default().join(self.root) };
        let cargo = env::var_os("CARGO").expect("cargo names itself to build scripts");
        let metadata = run(Command::new(cargo).args(["metadata", "--format-version=1"]));
        let metadata = String::from_utf8(metadata).expect("cargo prints JSON");
        let manifest = metadata
            .split('"')
            .find(|text| text.contains(bundle) && text.ends_with("Cargo.toml"))
            .expect("the crate is a dependency");
        Path::new(manifest).with_file_name(self.root)
    }

    fn compiler(&self) -> Command {
        let mut command = Command::new(clang());
        command.args(FLAGS.split(' ')).args(self.flags.split(' '));
        command
    }

    /// The compiled shim. It is kept in hitscan's cache, so that every checkout shares one build.
    fn object(&self, out: &Path) -> PathBuf {
        // The compiler's own macros name its version and the features of this CPU.
        let macros = run(self.compiler().args(["-dM", "-E", "-x", "c++", "/dev/null"]));
        let files =
            ["shim.cpp", "Cargo.toml"].map(|file| fs::read(file).expect("it is in the package"));
        let mut key = DefaultHasher::new();
        (files, FLAGS, self.flags, self.units, macros).hash(&mut key);
        let folder = cache().map(|cache| cache.join(self.name));
        let folder =
            folder.filter(|folder| fs::create_dir_all(folder).is_ok()).unwrap_or(out.into());
        let object = folder.join(format!("shim-{:016x}.o", key.finish()));
        if !object.exists() {
            let (draft, sources) =
                (object.with_extension(process::id().to_string()), self.sources());
            let mut compiler = self.compiler();
            for folder in self.folders.split(' ') {
                compiler.arg("-I").arg(sources.join(folder));
            }
            for folder in self.units.split_whitespace() {
                let files = fs::read_dir(sources.join(folder)).expect("the crate has the folder");
                let files = files.map(|file| file.expect("the folder can be read").path());
                compiler.args(files.filter(|file| file.extension() == Some("cpp".as_ref())));
            }
            run(compiler.args(["-r", "-nostdlib", "shim.cpp", "-o"]).arg(&draft));
            fs::rename(draft, &object).expect("the folder was just written to");
        }
        object
    }

    /// Compiles the shim and tells cargo to link it. Clippy needs neither.
    pub fn link(&self) {
        println!("cargo::rerun-if-changed=shim.cpp");
        println!("cargo::rerun-if-env-changed=JOLT_CXX");
        println!("cargo::rerun-if-env-changed=CLIPPY_ARGS");
        if env::var_os("CLIPPY_ARGS").is_some() {
            return;
        }
        let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
        let archive = out.join(format!("lib{}_shim.a", self.name));
        // `ar` would add to an archive that is already there.
        _ = fs::remove_file(&archive);
        run(Command::new("ar").arg("crs").arg(archive).arg(self.object(&out)));
        println!("cargo::rustc-link-search=native={}", out.display());
        println!("cargo::rustc-link-lib=static={}_shim", self.name);
        println!("cargo::rustc-link-lib=stdc++");
    }
}

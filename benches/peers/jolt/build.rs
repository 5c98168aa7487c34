//! Compiles Jolt at its best: a recent clang, every instruction this CPU has, no assertions.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs};

fn run(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(
        output.status.success(),
        "{command:?} failed:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

/// Asks cargo where it unpacked the crate that bundles Jolt.
fn jolt_sources() -> PathBuf {
    let cargo = env::var_os("CARGO").expect("cargo names itself to build scripts");
    let metadata = run(Command::new(cargo).args(["metadata", "--format-version=1"]));
    let metadata = String::from_utf8(metadata).expect("cargo prints JSON");
    let manifest = metadata
        .split('"')
        .find(|text| text.contains("oxijolt-sys-") && text.ends_with("Cargo.toml"))
        .expect("oxijolt-sys is a dependency");
    Path::new(manifest).with_file_name("vendor/JoltPhysics")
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

/// Jolt derives its JPH_USE_* family from the features that -march=native turns on. Sections let
/// the linker drop the code that names parts of Jolt which the shim leaves out.
const FLAGS: &str = "-std=c++17 -O3 -march=native -DNDEBUG -ffp-contract=fast -fno-rtti \
    -fno-exceptions -fPIC -ffunction-sections -fdata-sections";

fn compiler() -> Command {
    let mut command = Command::new(clang());
    command.args(FLAGS.split(' '));
    command
}

/// The compiled shim. It is kept in hitscan's cache, so that every checkout shares one build.
fn object(out: &Path) -> PathBuf {
    // The compiler's own macros name its version and the features of this CPU.
    let macros = run(compiler().args(["-dM", "-E", "-x", "c++", "/dev/null"]));
    let mut key = DefaultHasher::new();
    (include_str!("shim.cpp"), include_str!("Cargo.toml"), FLAGS, macros).hash(&mut key);
    let folder = cache().map(|cache| cache.join("jolt"));
    let folder = folder.filter(|folder| fs::create_dir_all(folder).is_ok()).unwrap_or(out.into());
    let object = folder.join(format!("shim-{:016x}.o", key.finish()));
    if !object.exists() {
        let draft = object.with_extension(process::id().to_string());
        run(compiler().arg("-I").arg(jolt_sources()).args(["-c", "shim.cpp", "-o"]).arg(&draft));
        fs::rename(draft, &object).expect("the folder was just written to");
    }
    object
}

fn main() {
    println!("cargo::rerun-if-changed=shim.cpp");
    println!("cargo::rerun-if-env-changed=JOLT_CXX");
    println!("cargo::rerun-if-env-changed=CLIPPY_ARGS");
    if env::var_os("CLIPPY_ARGS").is_some() {
        return;
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let archive = out.join("libjolt_shim.a");
    // `ar` would add to an archive that is already there.
    _ = fs::remove_file(&archive);
    run(Command::new("ar").arg("crs").arg(archive).arg(object(&out)));
    println!("cargo::rustc-link-search=native={}", out.display());
    println!("cargo::rustc-link-lib=static=jolt_shim");
    println!("cargo::rustc-link-lib=stdc++");
}

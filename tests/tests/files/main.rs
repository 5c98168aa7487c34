//! Model files: the loaders and the baked format.

mod baked;
mod damage;
mod expected;
mod fixtures;
mod forged;
mod gltf;
mod gltf_buffers;
mod gltf_compression;
mod loader;
mod obj;
mod ply;
mod pof;
mod polygons;
mod saving;
mod stl;
mod survey;

use hitscan::load::{self, Asset, Format, LoadErrorKind, Loader, MeshData};

fn asset(file: impl AsRef<[u8]>) -> Asset {
    let asset = load::parse(file.as_ref()).unwrap_or_else(|error| panic!("{error}"));
    hitscan_tests::files::assert_sound(&asset);
    asset
}

fn world(file: impl AsRef<[u8]>) -> MeshData {
    asset(file).flatten()
}

/// The names of an asset's materials.
fn materials(asset: &Asset) -> Vec<&str> {
    asset.materials.iter().map(|material| material.name.as_str()).collect()
}

fn warnings(asset: &Asset) -> Vec<String> {
    asset.warnings.iter().map(ToString::to_string).collect()
}

/// The names and triangles of a mesh's groups.
fn groups(mesh: &MeshData) -> Vec<(&str, std::ops::Range<u32>)> {
    mesh.groups.iter().map(|group| (group.name.as_str(), group.triangles.clone())).collect()
}

#[track_caller]
fn assert_fails<T>(result: Result<T, load::LoadError>, kind: LoadErrorKind, words: &str) {
    let error = result.err().unwrap_or_else(|| panic!("no error, in place of `{words}`"));
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}

#[track_caller]
fn assert_damaged(format: Format, file: impl AsRef<[u8]>, words: &str) {
    assert_fails(Loader::new().format(format).parse(file.as_ref()), LoadErrorKind::Damaged, words);
}

/// A new folder that is removed when this is dropped.
struct Folder(std::path::PathBuf);

impl Folder {
    fn new(name: &str) -> Self {
        let path = std::env::temp_dir().join(format!("hitscan-{name}-{}", std::process::id()));
        std::fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> std::path::PathBuf {
        let path = self.0.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.0);
    }
}

//! Where a glTF file may and may not read from. Every file here is one that the test has written.

use hitscan::load::{self, LoadErrorKind, Loader};
use hitscan_tests::files::{Gltf, Surface};

use crate::{Folder, assert_fails};

fn cube() -> Gltf {
    Gltf::of(&Surface::cube(1.0))
}

#[test]
fn buffers_come_from_within_the_models_folder() {
    let folder = Folder::new("inside");
    folder.write("data/a cube.bin", cube().buffer);
    folder.write("100%25.bin", cube().buffer);
    let open = |uri| load::open(folder.write("cube.gltf", cube().json(Gltf::MESH, uri)));
    for uri in ["data/a%20cube.bin", "./data/../data/a cube.bin", r"data\\a cube.bin", "100%25.bin"]
    {
        assert_eq!(open(uri).unwrap().flatten().volume(), 8.0);
    }
    let read = open("./data/a%20cube.bin").unwrap().referenced_files;
    assert_eq!(read, [folder.0.join("data/a cube.bin").canonicalize().unwrap()]);
    let missing = LoadErrorKind::Io(std::io::ErrorKind::NotFound);
    assert_fails(open("gone.bin"), missing, "cube.gltf: buffers[0]: `gone.bin`");
    assert_fails(open("data"), LoadErrorKind::Forbidden, "not a regular file");
}

#[test]
fn buffers_elsewhere_need_the_callers_leave() {
    let folder = Folder::new("outside");
    let outside = folder.write("models-shared/cube.bin", cube().buffer);
    let absolute = outside.to_str().unwrap().replace('\\', "/");
    let mut uris = vec!["../models-shared/cube.bin", "%2e%2e/models-shared/cube.bin", &absolute];
    let model = |uri| folder.write("models/cube.gltf", cube().json(Gltf::MESH, uri));
    assert_fails(load::open(model("../gone.bin")), LoadErrorKind::Forbidden, "outside");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, folder.0.join("models/link.bin")).unwrap();
        uris.push("link.bin");
    }
    let lenient = Loader::new().allow_folder(outside.parent().unwrap());
    for uri in uris {
        assert_fails(
            load::open(model(uri)),
            LoadErrorKind::Forbidden,
            "outside the model's folder",
        );
        assert_eq!(lenient.open(model(uri)).unwrap().flatten().volume(), 8.0);
    }
    let url = format!("file://{absolute}");
    assert_fails(lenient.open(model(&url)), LoadErrorKind::Forbidden, "a URL is never fetched");
}

#[test]
fn bytes_have_no_folder_but_may_have_a_resolver() {
    let file = cube().json(Gltf::MESH, "a%20cube.bin");
    assert_fails(load::parse(file.as_bytes()), LoadErrorKind::Forbidden, "give a resolver");
    let archive = |uri: &str| {
        assert_eq!(uri, "a cube.bin");
        Ok(cube().buffer)
    };
    let asset = Loader::new().resolver(&archive).parse(file.as_bytes()).unwrap();
    assert_eq!(asset.flatten().volume(), 8.0);
}

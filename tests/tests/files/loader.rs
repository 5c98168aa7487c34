//! What all formats share: recognition, limits and progress.

use std::cell::RefCell;

use hitscan::load::{self, Format, Limits, LoadErrorKind, Loader, Location};
use hitscan::voxel::Lattice;
use hitscan::{Shape, VoxelGrid};
use hitscan_tests::files::{Gltf, PlyEncoding, Surface, samples, ship};

use crate::{Folder, assert_fails};

const FORMATS: [Format; 6] =
    [Format::Obj, Format::Stl, Format::Ply, Format::Gltf, Format::Pof, Format::Baked];

#[test]
fn the_contents_outweigh_the_extension() {
    let folder = Folder::new("formats");
    for format in FORMATS {
        for sample in samples(format) {
            for name in ["model", "model.obj", "model.STL"] {
                assert_eq!(Format::detect(&sample, Some(name.as_ref())), Some(format));
            }
            Shape::open(folder.write("model.bin", &sample)).unwrap();
        }
    }
}

#[test]
fn an_error_names_the_file_and_what_it_is() {
    let folder = Folder::new("errors");
    let path = folder.write("ship.OBJ", "# only a face\nf 1 2 3\n");
    let error = load::open(&path).unwrap_err();
    assert_eq!((error.path(), error.location()), (Some(&*path), Some(Location::Line(2))));
    assert!(error.to_string().ends_with("ship.OBJ:2: face uses vertex 1, but the file has 0"));
    let open = |name, bytes: &[u8]| Shape::open(folder.write(name, bytes));
    assert_fails(open("a.glb", b""), LoadErrorKind::Empty, "a.glb: the file is empty");
    assert_fails(open("a.txt", b"hello"), LoadErrorKind::UnknownFormat, "POF or .vox");
    assert_fails(open("a.ply", b"\x1f\x8b\x08\0"), LoadErrorKind::Unsupported, "unpack it first");
    assert_fails(
        open("a.obj", b"version https://git-lfs"),
        LoadErrorKind::Unsupported,
        "git lfs pull",
    );
    assert_fails(open("a.hsb", b"hello"), LoadErrorKind::Damaged, "not the start of a baked file");
    assert_fails(
        open("far.obj", b"v 0 0 0\nv 1 0 0\nv 0 1e20 0\nf 1 2 3"),
        LoadErrorKind::OutOfRange,
        "triangle 0",
    );
    let missing = LoadErrorKind::Io(std::io::ErrorKind::NotFound);
    assert_fails(load::open(folder.0.join("gone.obj")), missing, "gone.obj");
}

#[test]
fn each_limit_admits_its_value_and_no_more() {
    let check = |name: &str, needed: u32, set: fn(&mut Limits, u32), file: &[u8]| {
        let load = |value| {
            let mut limits = Limits::default();
            set(&mut limits, value);
            Loader::new().limits(limits).parse(file)
        };
        load(needed).unwrap();
        assert_fails(load(needed - 1), LoadErrorKind::Limit, &format!("the limit `{name}`"));
    };
    let cube = Surface::cube(1.0);
    let chain = r#""nodes":[{"mesh":0,"children":[1,2]},{"mesh":0,"children":[2]},{"mesh":0}]"#;
    let glb = Gltf::of(&cube).glb(&format!("{},{chain}", Gltf::MESH));
    let ply = cube.ply(PlyEncoding::Ascii);
    for file in
        [cube.obj().as_bytes(), cube.ascii_stl("").as_bytes(), &cube.binary_stl(), &ply, &glb]
    {
        check("bytes", file.len() as u32, |limits, n| limits.bytes = n.into(), file);
        check("triangles", 12, |limits, n| limits.triangles = n, file);
    }
    let pof = ship().bytes(2117);
    check("triangles", 9 * 12, |limits, n| limits.triangles = n, &pof);
    for file in [cube.obj().as_bytes(), &ply, &pof] {
        check("polygon_corners", 4, |limits, n| limits.polygon_corners = n, file);
    }
    check("placed_triangles", 48, |limits, n| limits.placed_triangles = n, &glb);
    for (file, parts) in [(&glb, 4), (&pof, 8)] {
        check("parts", parts, |limits, n| limits.parts = n, file);
        check("depth", 3, |limits, n| limits.depth = n, file);
    }
}

#[test]
fn a_baked_shape_keeps_to_the_limits() {
    let load = |set: &dyn Fn(&mut Limits), shape: &Shape| {
        let mut limits = Limits::default();
        set(&mut limits);
        Loader::new().limits(limits).parse_shape(&shape.bake().unwrap())
    };
    let check = |name: &str, needed: u32, set: fn(&mut Limits, u32), shape: &Shape| {
        load(&|limits| set(limits, needed), shape).unwrap();
        let over = load(&|limits| set(limits, needed - 1), shape);
        assert_fails(over, LoadErrorKind::Limit, &format!("the limit `{name}`"));
    };
    let cube = Surface::cube(1.0);
    let nodes = r#""nodes":[{"mesh":0,"children":[1,2]},{"mesh":0},{"mesh":0}]"#;
    let glb = Gltf::of(&cube).glb(&format!("{},{nodes}", Gltf::MESH));
    for loader in [Loader::new(), Loader::new().compact()] {
        let [mesh, model] =
            [cube.obj().as_bytes(), &glb].map(|file| loader.parse_shape(file).unwrap());
        for (shape, placed) in [(&mesh, 12), (&model, 36)] {
            check("triangles", 12, |limits, n| limits.triangles = n, shape);
            check("placed_triangles", placed, |limits, n| limits.placed_triangles = n, shape);
        }
        check("parts", 3, |limits, n| limits.parts = n, &model);
    }
    let mut grid = VoxelGrid::new(Lattice::UNIT);
    for x in 0..5 {
        grid.set([x, 0, 0], 1).unwrap();
    }
    let grid = Shape::from(grid);
    load(&|limits| limits.voxels = 1, &grid).unwrap();
    let over = load(&|limits| limits.grid_bytes = 1, &grid);
    assert_fails(over, LoadErrorKind::Limit, "the limit `grid_bytes`");
}

#[test]
fn nodes_that_double_at_each_level_meet_the_default_limit() {
    let levels = (1..60).map(|next| format!(r#"{{"children":[{next},{next}]}},"#));
    let nodes = format!(r#"{},"nodes":[{}{{"mesh":0}}]"#, Gltf::MESH, String::from_iter(levels));
    let file = Gltf::of(&Surface::cube(1.0)).glb(&nodes);
    assert_fails(load::parse(&file), LoadErrorKind::Limit, "the limit `parts` is 1000000");
}

#[test]
fn progress_rises_to_one() {
    let ground = Surface::ground(30, 30);
    let (ply, glb) = (ground.ply(PlyEncoding::BigEndian), Gltf::of(&ground).glb(Gltf::MESH));
    for file in [ground.obj().into(), ground.binary_stl(), ply, glb, ship().bytes(2301)] {
        let calls = RefCell::new(Vec::new());
        let record = |fraction| calls.borrow_mut().push(fraction);
        Loader::new().progress(&record).parse_shape(&file).unwrap();
        let calls = calls.take();
        assert!(
            calls.is_sorted() && calls.last() == Some(&1.0) && (5..600).contains(&calls.len()),
            "{calls:?}"
        );
    }
}

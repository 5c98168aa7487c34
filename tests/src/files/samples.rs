//! Small sound files that use all that each parser reads: the seeds of fuzzing.

use hitscan::height::{Diagonal, Grid, HOLE};
use hitscan::hull::Builder;
use hitscan::load::{self, Format, Loader};
use hitscan::solid::{Form, Solid};
use hitscan::{
    Capsule, ConvexHull, HeightField, Mesh, OrientedBox, OrientedHull, Plane, Shape, SolidSet,
    Sphere,
};

use super::{Gltf, PlyEncoding, Pof, Submodel, Surface, draco_cubes, floats, meshopt_cubes};
use crate::{shapes, vox};

const OBJ: &str = "mtllib a.mtl\no slab\nv 0 0 0\nv 4 0 0 1\nv 4 4 0 1 1 1\nv 2 1 0\nv 0 4 0\n\
    v 1 0.5 0\nv 2 0 0\nvt 0 0\nvt 1 0.5\nvn 0 0 1\ng top\nusemtl stone\nf 1/1/1 2/2/1 3/1/1 \\\n\
    4/2/1 5/1/1 # notch\ng rest\nusemtl moss\nf -1//1 -2//1 -3//1\nf 1 7 2 3 3 4 6 4 5\nl 1 2\n";

const PLY: &str = "ply\nformat ascii 1.0\ncomment TextureFile a.png\nelement tristrips 1\n\
    property list int int vertex_indices\nelement face 1\nproperty list uchar uint vertex_index\n\
    property list uchar float texcoord\nproperty int texnumber\nelement vertex 4\n\
    property short x\nproperty float y\nproperty float z\nproperty float s\nproperty float t\n\
    element material 1\nproperty char shine\nend_header\n8 0 1 2 3 -1\n3 2 1\n\
    3 0 1 2 6 0 0 1 0 0 1 0\n0 0 0 0 0\n1 0 0 1 0\n0 1 0 0 1\n1 1 0 1 1\n5\n";

/// The samples of a format.
pub fn samples(format: Format) -> Vec<Vec<u8>> {
    let cube = Surface::cube(1.0);
    match format {
        Format::Obj => vec![cube.obj().into(), OBJ.into()],
        Format::Stl => {
            vec![Surface::ground(1, 1).ascii_stl("a b").repeat(2).into(), cube.binary_stl()]
        }
        Format::Ply => [PlyEncoding::Ascii, PlyEncoding::LittleEndian, PlyEncoding::BigEndian]
            .map(|encoding| cube.ply(encoding))
            .into_iter()
            .chain([PLY.into()])
            .collect(),
        Format::Gltf => {
            let (gltf, fields) = busy_gltf();
            let plain =
                [Gltf::of(&cube).glb(Gltf::MESH), gltf.glb(fields), gltf.embedded(fields).into()];
            [&plain[..], &draco_cubes(), &meshopt_cubes()].concat()
        }
        Format::Pof => [1900, 2117, 2301].map(|version| ship().bytes(version)).into(),
        Format::Vox => vec![vox::plain(), vox::scene()],
        Format::Baked => {
            let shapes = baked_samples().into_iter().chain(height_samples());
            let shapes = shapes.map(|shape| shape.bake().unwrap().to_vec());
            shapes.chain(hull_samples()).collect()
        }
        _ => Vec::new(),
    }
}

/// A small structure of each kind that can be baked.
pub fn baked_samples() -> Vec<Shape> {
    vec![
        loaded(OBJ.as_bytes()),
        loaded(Surface::ground(7, 6).obj().as_bytes()),
        loaded(&ship().bytes(2117)),
        Loader::new().compact().parse_shape(Surface::ground(7, 6).obj().as_bytes()).unwrap(),
        Loader::new().compact().parse_shape(&ship().bytes(2117)).unwrap(),
        solids(),
        Loader::new().parse_shape(&vox::scene()).unwrap(),
    ]
}

/// A slope that is 1.25 high at (1, 0.5) and has a hole at (−0.75, 0.25), in each type of sample.
pub fn height_samples() -> [Shape; 2] {
    let grid = Grid::new(35, 4).with_cell_size(0.5).with_height_scale(0.25).starting_at([-2, 0]);
    let samples = Vec::from_iter((0..35 * 4).map(|at| at % 35 + at / 35));
    let materials = Vec::from_iter((0..34 * 3).map(|cell| if cell % 9 == 0 { HOLE } else { cell }));
    let floats = Vec::from_iter(samples.iter().copied().map(f32::from));
    let float = HeightField::new(grid.with_diagonal(Diagonal::Anti), &floats).unwrap();
    let whole = HeightField::<u16>::new(grid, &samples).unwrap();
    [
        whole.with_materials(&materials).unwrap().into(),
        float.with_materials(&materials).unwrap().into(),
    ]
}

/// The baked files of a pyramid 3 high, and of a set with that, a rod and a turned slab along x.
pub fn hull_samples() -> [Vec<u8>; 2] {
    let square = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, y]| [x, y, 0.0]);
    let pyramid = ConvexHull::build(&[&square[..], &[[0.0, 0.0, 3.0]]].concat()).unwrap();
    let rod = ConvexHull::build_with(Builder::new().radius(0.5), &[square[0], square[2]]).unwrap();
    let slab = ConvexHull::build_with(Builder::new().radius(1.0), &square).unwrap();
    let solids = [
        OrientedHull::new(&pyramid, [0.0; 3]),
        OrientedHull::new(&rod, [3.0, 0.0, 0.0]),
        OrientedHull::new(&slab, [6.0, 0.0, 0.0]).with_rotation([0.0, 0.0, 1.0, 2.0]),
    ];
    let set = SolidSet::build(&solids.map(Solid::from)).unwrap();
    [pyramid.bake(), set.bake()].map(|file| file.unwrap().to_vec())
}

fn busy_gltf() -> (Gltf, &'static str) {
    let mut gltf = Gltf::of(&Surface::ground(1, 1));
    let uvs = gltf.view(&[7; 8], "");
    gltf.accessor(5121, "VEC2", 4, &format!(r#","bufferView":{uvs}"#));
    gltf.floats("VEC4", 4, &[0.25; 16]);
    let small = gltf.view(&[0, 0, 0, 0, 9, 0, 0, 0, 0, 9, 0, 0, 9, 9, 9, 0], r#","byteStride":4"#);
    gltf.accessor(5120, "VEC3", 4, &format!(r#","bufferView":{small},"normalized":true"#));
    let (indices, values) = (gltf.view(&[1, 3], ""), gltf.view(&floats(&[2.0; 6]), ""));
    let sparse = format!(
        r#","sparse":{{"count":2,"indices":{{"bufferView":{indices},"componentType":5121}},"values":{{"bufferView":{values}}}}}"#
    );
    gltf.accessor(5126, "VEC3", 4, &sparse);
    gltf.accessor(5123, "VEC4", 4, "");
    gltf.floats("MAT4", 16, &[1.0; 16]);
    let fields = r#""extensionsRequired":["KHR_mesh_quantization"],"materials":[{"name":"m",
"normalTexture":{"extensions":{"KHR_texture_transform":{"rotation":1,"scale":[2,3]}}}}],
"meshes":[{"name":"a","weights":[0.5],"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":2,
"JOINTS_0":6,"WEIGHTS_0":3},"indices":1,"material":0,"targets":[{"POSITION":5}]}]},
{"primitives":[{"attributes":{"POSITION":4},"mode":5},{"attributes":{"POSITION":5},"mode":6}]}],
"skins":[{"joints":[1],"inverseBindMatrices":7}],"scene":0,"scenes":[{"nodes":[0,4]}],
"nodes":[{"name":"n","mesh":0,"children":[1,2],"rotation":[0,0.6,0,0.8],"translation":[1,2,3]},
{"mesh":1,"scale":[1,0,-2],"children":[3]},{"mesh":0,"skin":0},
{"mesh":0,"weights":[1],"matrix":[1,0,0,0,0,1,0,0,0,0,-1,0,5,0,0,1]},{"mesh":1,"extensions":
{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":0,"ROTATION":3,"SCALE":4}}}}]"#;
    (gltf, fields)
}

/// A ship of cubes: a hull with one invisible face and a coarser level, a turret with a coarser
/// level and a wreck, a barrel, a thruster, a piece of debris and a shield.
pub fn ship() -> Pof {
    let piece = |name, parent, offset, half| {
        let (surface, textures) = (Surface::cube(half), vec![0; 4]);
        Submodel { name, parent, offset, surface, textures, ..Submodel::default() }
    };
    let submodels = vec![
        Submodel { textures: vec![0, 1, 0], ..piece("detail0", None, [9.0; 3], 4.0) },
        piece("turret01a", Some(0), [0.0, 5.0, 0.0], 1.0),
        piece("detail1", None, [0.0; 3], 3.5),
        piece("barrel", Some(1), [0.0, 0.0, 2.0], 0.5),
        piece("turret01b", Some(2), [0.0, 5.0, 0.0], 0.75),
        piece("Turret01a-Destroyed", Some(0), [0.0, 4.5, 0.0], 0.25),
        piece("thruster01", Some(0), [0.0, 0.0, -6.0], 2.0),
        piece("debris01", None, [0.0; 3], 1.5),
    ];
    let textures = vec!["plating", "Invisible"];
    let (shield, guns) = (
        Surface::cube(10.0),
        vec![(1, 3, vec![[0.0, 2.0, 0.0], [0.25, 0.0, 0.5], [-0.25, 0.0, 0.5]])],
    );
    Pof { submodels, details: vec![0, 2], debris: vec![7], textures, shield, guns }
}

/// What the files of `tests/fixtures` were baked from, by name.
pub fn fixtures() -> [(&'static str, Shape); 7] {
    [
        ("square.hsb", Mesh::from_soup(&shapes::Q).unwrap().into()),
        ("ground.hsb", loaded(Surface::ground(8, 8).obj().as_bytes())),
        ("ship.hsb", loaded(&ship().bytes(2117))),
        ("ground-compact.hsb", super::compact::ground()),
        ("outpost-compact.hsb", super::compact::outpost()),
        ("solids.hsb", solids()),
        ("cave.hsb", crate::hills::cave().into()),
    ]
}

/// One solid of each form in a row along x, from a unit ball at the origin, over a floor at z = -2.
fn solids() -> Shape {
    let pentagon = [[11.0, -1.0], [13.0, -1.0], [13.0, 1.0], [12.0, 2.0], [11.0, 1.0]]
        .map(|[x, y]| [x, y, 0.0]);
    let solids = [
        Solid::new(Form::Sphere(Sphere::new([0.0; 3], 1.0))),
        Solid::new(Form::Capsule(Capsule::new([3.0, -1.0, 0.0], [3.0, 1.0, 0.0], 0.5))),
        Solid::new(Form::Box(OrientedBox::new([6.0, 0.0, 0.0], [1.0, 1.0, 2.0]))),
        Solid::triangle([[8.0, -1.0, 0.0], [10.0, -1.0, 0.0], [9.0, 1.0, 0.0]]),
        Solid::polygon(&pentagon),
        Solid::new(Form::Plane(Plane::new([0.0, 0.0, -2.0], [0.0, 0.0, 1.0]))),
        Solid::inverse_sphere([0.0; 3], 50.0),
    ];
    SolidSet::build(&solids).unwrap().into()
}

fn loaded(bytes: &[u8]) -> Shape {
    load::parse(bytes).unwrap().to_shape().unwrap()
}

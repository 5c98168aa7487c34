use hitscan::load::{self, Format, LoadErrorKind};
use hitscan::{Collider, Ray};
use hitscan_tests::files::{Gltf, Surface, floats};

use crate::{assert_damaged, assert_fails, asset, materials, world};

const T: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]];

fn triangle() -> Gltf {
    Gltf::of(&Surface { vertices: T.into(), faces: vec![vec![0, 1, 2]] })
}

fn with_nodes(gltf: &Gltf, nodes: &str) -> Vec<u8> {
    gltf.glb(&format!(r#"{},"nodes":[{nodes}]"#, Gltf::MESH))
}

fn one_primitive(fields: &str) -> String {
    format!(r#""meshes":[{{"primitives":[{{{fields}}}]}}]"#)
}

fn soup(file: impl AsRef<[u8]>) -> Vec<[[f32; 3]; 3]> {
    world(file).soup().collect()
}

#[test]
fn nodes_become_parts_that_share_meshes() {
    let nodes = r#"{"name":"gun","mesh":0,"translation":[1,0,0]},{"name":"unplaced","mesh":0},
        {"name":"hull","children":[0,3],"scale":[2,2,2],"rotation":[0,0,1,1],"translation":[0,0,5]},
        {"mesh":0,"matrix":[1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,3,1]}"#;
    let scenes = r#""scene":1,"scenes":[{"nodes":[1]},{"nodes":[2]}]"#;
    let asset = asset(triangle().glb(&format!(r#"{},{scenes},"nodes":[{nodes}]"#, Gltf::MESH)));
    let parts: Vec<_> =
        asset.parts.iter().map(|p| (&*p.name, p.source, p.parent, p.mesh)).collect();
    assert_eq!(
        parts,
        [("hull", 2, None, None), ("gun", 0, Some(0), Some(0)), ("", 3, Some(0), Some(0))]
    );
    let gun = [[0.0, 2.0, 5.0], [0.0, 10.0, 5.0], [-8.0, 2.0, 5.0]];
    assert_eq!((asset.meshes.len(), asset.flatten().soup().next()), (1, Some(gun)));
    let hit = asset.to_shape().unwrap().cast_ray(Ray::new([-1.0, 3.0, 0.0], [0.0, 0.0, 1.0]));
    assert_eq!(hit.map(|hit| (hit.t, hit.part)), Some((5.0, 1)));
}

#[test]
fn a_mirror_keeps_the_outside_outside() {
    let asset = asset(with_nodes(&Gltf::of(&Surface::cube(1.0)), r#"{"mesh":0,"scale":[-1,2,1]}"#));
    assert_eq!(asset.flatten().volume(), 16.0);
    let hit = asset.to_shape().unwrap().cast_ray(Ray::new([5.0, 0.25, 0.5], [-1.0, 0.0, 0.0]));
    assert_eq!(hit.map(|hit| (hit.t, hit.front_face)), Some((4.0, true)));
}

#[test]
fn a_flattening_scale_goes_into_the_mesh() {
    for scale in ["0", "1e-9"] {
        let nodes = format!(
            r#"{{"mesh":0,"children":[1],"scale":[2,1,{scale}]}},{{"mesh":0,"translation":[9,0,7]}},
            {{"mesh":0,"scale":[{scale},{scale},{scale}]}},
            {{"mesh":0,"scale":[1,1,{scale}],"rotation":[1,2,3,4],"translation":[0,50,0]}}"#
        );
        let asset = asset(with_nodes(&triangle(), &nodes));
        assert!((asset.flatten().area() - 40.0).abs() < 1e-4);
        let hit = asset.to_shape().unwrap().cast_ray(Ray::new([25.0, 0.25, 5.0], [0.0, 0.0, -1.0]));
        assert_eq!(hit.map(|hit| (hit.t, hit.part)), Some((5.0, 1)));
    }
}

#[test]
fn strips_and_fans_face_one_way_and_lines_are_left_out() {
    let mut gltf = Gltf::default();
    gltf.floats("VEC3", 3, &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0]);
    let view = gltf.view(&[0, 1, 3, 2], "");
    gltf.accessor(5121, "SCALAR", 4, &format!(r#","bufferView":{view}"#));
    let file =
        |fields| gltf.glb(&one_primitive(&format!(r#""attributes":{{"POSITION":0}},{fields}"#)));
    for fields in [r#""mode":5"#, r#""mode":6,"indices":1"#] {
        let mesh = world(file(fields));
        assert_eq!(
            (mesh.area(), mesh.survey().open_edges, mesh.survey().inconsistent_edges),
            (1.0, 4, 0)
        );
        assert!(
            mesh.to_mesh()
                .unwrap()
                .cast_ray(Ray::new([0.2, 0.3, 1.0], [0.0, 0.0, -1.0]))
                .unwrap()
                .front_face
        );
    }
    assert_fails(load::parse(&file(r#""mode":1"#)), LoadErrorKind::Empty, "no triangles");
    assert_damaged(
        Format::Gltf,
        file(r#""mode":4"#),
        "meshes[0]: 4 corners do not make whole triangles",
    );
}

#[test]
fn accessors_may_be_quantised_strided_and_sparse() {
    let mut gltf = Gltf::default();
    let shorts = [-32768_i16, 0, 0, 9, 32767, 0, 0, 9, 0, 32767, 0, 9].map(i16::to_le_bytes);
    gltf.view(shorts.as_flattened(), r#","byteStride":8"#);
    gltf.view(&[2], "");
    gltf.view(&floats(&[7.0, 8.0, 9.0]), "");
    gltf.accessor(5122, "VEC3", 3, r#","bufferView":0,"normalized":true"#);
    gltf.accessor(5123, "VEC3", 3, r#","bufferView":0,"byteOffset":2"#);
    let sparse =
        r#""count":1,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":2}"#;
    gltf.accessor(5126, "VEC3", 3, &format!(r#","sparse":{{{sparse}}}"#));
    let of = |accessor| {
        soup(gltf.glb(&one_primitive(&format!(r#""attributes":{{"POSITION":{accessor}}}"#))))
    };
    assert_eq!(of(0), [[[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]]);
    assert_eq!(of(1), [[[0.0, 0.0, 9.0], [0.0, 0.0, 9.0], [32767.0, 0.0, 9.0]]]);
    assert_eq!(of(2), [[[0.0; 3], [0.0; 3], [7.0, 8.0, 9.0]]]);
}

#[test]
fn instances_become_child_parts() {
    let node =
        r#"{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":0}}}}"#;
    let asset = asset(with_nodes(&triangle(), node));
    assert_eq!((asset.parts.len(), asset.meshes.len()), (4, 1));
    assert!(asset.flatten().soup().map(|triangle| triangle[0]).eq(T));
}

#[test]
fn morph_targets_and_skins_give_the_rest_shape() {
    let mut gltf = triangle();
    gltf.floats("VEC4", 4, &[0.0, 1.0, 0.0, 0.0].repeat(3));
    gltf.floats("VEC4", 4, &[1.0, 0.0, 0.0, 0.0, 0.5, 0.5, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    let back = glam::Mat4::from_translation([0.0, 0.0, -1.0].into()).to_cols_array();
    gltf.floats("MAT4", 16, &back.repeat(2));
    let mesh = one_primitive(
        r#""attributes":{"POSITION":0,"JOINTS_0":2,"WEIGHTS_0":3},"targets":[{"POSITION":0}]"#,
    );
    let morphed =
        gltf.glb(&format!(r#"{mesh},"nodes":[{{"mesh":0,"weights":[0.5]}},{{"mesh":0}}]"#));
    assert_eq!(soup(morphed), [T.map(|corner| corner.map(|x| 1.5 * x)), T]);
    let skinned = gltf.glb(&format!(
        r#"{mesh},"skins":[{{"joints":[1,2],"inverseBindMatrices":4}}],"nodes":[{{"mesh":0,"skin":0,
        "scale":[9,9,9]}},{{"translation":[0,0,1],"children":[2]}},{{"translation":[0,0,2]}}]"#
    ));
    assert_eq!(soup(skinned), [[[0.0; 3], [4.0, 0.0, 1.0], [0.0, 4.0, 2.0]]]);
}

#[test]
fn materials_and_uvs_reach_a_hit_though_textures_are_missing() {
    let mut gltf = triangle();
    gltf.floats("VEC2", 2, &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0]);
    let asset = asset(gltf.glb(
        r#""images":[{"uri":"missing.png"}],"materials":[{"name":"a"},{"name":"steel"}],
        "extensionsRequired":["KHR_texture_basisu"],"meshes":[{"primitives":[
        {"attributes":{"POSITION":0,"TEXCOORD_0":2},"material":1},{"attributes":{"POSITION":0}}]}]"#,
    ));
    assert_eq!(
        (materials(&asset), &asset.meshes[0].materials[..]),
        (vec!["a", "steel", ""], &[1, 2][..])
    );
    let shape = asset.to_shape().unwrap();
    let hit = shape.cast_ray(Ray::new([1.0, 2.0, 5.0], [0.0, 0.0, -1.0])).unwrap();
    assert_eq!((shape.material(&hit), shape.uv(&hit)), (Some(1), Some([0.25, 0.5])));
}

#[test]
fn what_cannot_be_read_names_the_way_round() {
    let refused =
        |file: &[u8], words| assert_fails(load::parse(file), LoadErrorKind::Unsupported, words);
    for name in ["KHR_draco_mesh_compression", "EXT_meshopt_compression"] {
        let file = triangle().glb(&format!(r#"{},"extensionsRequired":["{name}"]"#, Gltf::MESH));
        refused(&file, name);
        refused(&file, "export it without compression");
    }
    let mut gltf = Gltf::default();
    gltf.accessor(5126, "VEC3", 3, "");
    let draco = r#""attributes":{"POSITION":0},"extensions":{"KHR_draco_mesh_compression":{}}"#;
    refused(&gltf.glb(&one_primitive(draco)), "Draco");
    refused(br#"{"asset":{"version":"1.0"}}"#, "export it as glTF 2.0");
}

#[test]
fn damage_is_reported_with_its_place() {
    let text = triangle().embedded(Gltf::MESH);
    let broken = |from: &str, to: &str, words| {
        assert_damaged(Format::Gltf, text.replacen(from, to, 1), words)
    };
    broken(r#""accessors":["#, r#""accessors":[,"#, "line 4: invalid JSON");
    broken(
        r#""POSITION":0"#,
        r#""POSITION":7"#,
        "meshes[0]: it uses accessors[7], but there are 2",
    );
    broken(r#""count":3"#, r#""count":2"#, "accessors[0]: element 2 is used, but it has 2");
    broken(r#""count":3"#, r#""count":4e15"#, "but its buffer view has 36");
    broken(r#""count":3,"bufferView":1"#, r#""count":3e7"#, "but no `bufferView`");
    broken(
        r#""byteOffset":36"#,
        r#""byteOffset":40"#,
        "bufferViews[1]: it needs 12 bytes at offset 40",
    );
    broken(r#""byteLength":48"#, r#""byteLength":99"#, "buffers[0]: cut short");
    broken("base64,A", "base64,*", "buffers[0]: invalid base64");
    let nodes =
        |nodes: &str, words| assert_damaged(Format::Gltf, with_nodes(&triangle(), nodes), words);
    nodes(
        r#"{"children":[1]},{"children":[2]},{"children":[1]}"#,
        "nodes[1]: it is its own ancestor",
    );
    nodes(r#"{"children":[0],"mesh":0}"#, "cycle");
    nodes(r#"{"mesh":0,"scale":[1e39,1,1]}"#, "nodes[0]: its transform is not finite");
    nodes(r#"{"mesh":0,"scale":[1,1]}"#, "`scale` must be 3 numbers");
    nodes(&"[".repeat(100_000), "recursion limit");
}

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
fn a_mirror_that_goes_into_the_vertices_keeps_the_outside_outside() {
    let mut cube = Gltf::of(&Surface::cube(1.0));
    let thin = "500,0.005";
    for nodes in [
        format!(r#"{{"mesh":0,"scale":[-500,{thin}]}}"#),
        format!(r#"{{"scale":[500,{thin}],"children":[1]}},{{"mesh":0,"scale":[1,-1,1]}}"#),
        format!(r#"{{"scale":[-500,{thin}],"children":[1]}},{{"mesh":0,"scale":[1,-1,1]}}"#),
        format!(r#"{{"scale":[-1,1,1],"children":[1]}},{{"mesh":0,"scale":[500,{thin}]}}"#),
        format!(r#"{{"scale":[-1,1,1],"children":[1]}},{{"mesh":0,"scale":[-500,{thin}]}}"#),
    ] {
        let asset = asset(with_nodes(&cube, &nodes));
        assert!((asset.flatten().volume() - 10_000.0).abs() < 0.01, "{nodes}");
        let hit = asset.to_shape().unwrap().cast_ray(Ray::new([9.0, 2.0, 5.0], [0.0, 0.0, -1.0]));
        assert!(hit.unwrap().front_face, "{nodes}");
    }
    let mirror = glam::Mat4::from_scale([1.0, 1.0, -1.0].into()).to_cols_array();
    cube.floats("MAT4", 16, &mirror);
    for (bind, scale) in
        [("", -2), (r#","inverseBindMatrices":2"#, 2), (r#","inverseBindMatrices":2"#, -2)]
    {
        let nodes = format!(r#"{{"scale":[{scale},1,1]}},{{"mesh":0,"skin":0}}"#);
        assert_eq!(world(skinned(cube.clone(), bind, &nodes)).volume(), 16.0);
    }
}

/// A mesh of up to 8 vertices that all follow node 0, with `more` fields in its skin.
fn skinned(mut gltf: Gltf, more: &str, nodes: &str) -> Vec<u8> {
    let joints = gltf.floats("VEC4", 4, &[0.0; 32]);
    let weights = gltf.floats("VEC4", 4, &[1.0, 0.0, 0.0, 0.0].repeat(8));
    let mesh = one_primitive(&format!(
        r#""attributes":{{"POSITION":0,"JOINTS_0":{joints},"WEIGHTS_0":{weights}}},"indices":1"#
    ));
    gltf.glb(&format!(r#"{mesh},"skins":[{{"joints":[0]{more}}}],"nodes":[{nodes}]"#))
}

#[test]
fn what_is_scaled_to_nothing_does_not_collide() {
    let cube = Gltf::of(&Surface::cube(1.0));
    for hidden in [
        r#"{"mesh":0,"scale":[0,0,0],"translation":[10,0,0]},{}"#,
        r#"{"mesh":0,"scale":[0,3,0],"translation":[10,0,0]},{}"#,
        r#"{"scale":[0,3,0],"rotation":[1,2,3,5],"translation":[10,0,0],"children":[1]},{"mesh":0,"rotation":[4,3,2,1]}"#,
        r#"{"scale":[0,0,0],"translation":[10,0,0]},{"mesh":0,"skin":0}"#,
    ] {
        let asset = asset(skinned(cube.clone(), "", &format!(r#"{hidden},{{"mesh":0}}"#)));
        assert_eq!(asset.measure().bounds, hitscan::Aabb::new([-1.0; 3], [1.0; 3]), "{hidden}");
        let path = Ray::new([10.0, 0.0, 5.0], [0.0, 0.0, -1.0]);
        assert_eq!(asset.to_shape().unwrap().cast_sphere(path, 1.0), None, "{hidden}");
    }
}

#[test]
fn a_node_that_is_only_invisible_collides() {
    let node = r#"{"mesh":0,"extensions":{"KHR_node_visibility":{"visible":false}}}"#;
    let required = r#""extensionsRequired":["KHR_node_visibility"]"#;
    assert_eq!(
        soup(triangle().glb(&format!(r#"{},{required},"nodes":[{node}]"#, Gltf::MESH))),
        [T]
    );
}

#[test]
fn quantised_uvs_go_through_the_texture_transform() {
    let mut gltf = triangle();
    let view = gltf.view(&[0, 0, 255, 0, 0, 255], "");
    gltf.accessor(5121, "VEC2", 3, &format!(r#","bufferView":{view},"normalized":true"#));
    gltf.floats("VEC2", 2, &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0]);
    let uvs = |accessor: u32, transform: &str| {
        let texture =
            format!(r#"{{"index":0,"extensions":{{"KHR_texture_transform":{{{transform}}}}}}}"#);
        let mesh = one_primitive(&format!(
            r#""attributes":{{"POSITION":0,"TEXCOORD_0":{accessor}}},"material":0"#
        ));
        let material = format!(r#"{{"pbrMetallicRoughness":{{"baseColorTexture":{texture}}}}}"#);
        world(gltf.glb(&format!(r#"{mesh},"materials":[{material}]"#))).uvs[0]
    };
    let (stored, moved) = ([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]], r#""offset":[5,7],"scale":[2,3]"#);
    assert_eq!(uvs(2, moved), [[5.0, 7.0], [7.0, 7.0], [5.0, 10.0]]);
    // A quarter turn is anticlockwise in a picture whose v runs down.
    let turned = format!(r#"{moved},"rotation":{}"#, std::f64::consts::FRAC_PI_2);
    assert_eq!(uvs(2, &turned), [[5.0, 7.0], [5.0, 5.0], [8.0, 7.0]]);
    assert_eq!([uvs(2, &format!(r#"{moved},"texCoord":1"#)), uvs(3, moved)], [stored; 2]);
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
fn instances_need_no_transforms_and_may_be_skinned() {
    let instancing = |attributes| {
        format!(r#""extensions":{{"EXT_mesh_gpu_instancing":{{"attributes":{{{attributes}}}}}}}"#)
    };
    let node = |attributes| format!(r#"{{"mesh":0,{}}}"#, instancing(attributes));
    assert_eq!(soup(with_nodes(&triangle(), &node(r#""_ID":1"#))), [T; 3]);
    assert_eq!(soup(with_nodes(&triangle(), &node(""))), [T]);
    let nodes = format!(
        r#"{{"translation":[0,0,7]}},{{"mesh":0,"skin":0,{}}}"#,
        instancing(r#""TRANSLATION":0"#)
    );
    let firsts: Vec<_> =
        soup(skinned(triangle(), "", &nodes)).iter().map(|corners| corners[0]).collect();
    assert_eq!(firsts, T.map(|[x, y, _]| [x, y, 7.0]));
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
    let file = triangle().glb(&format!(r#"{},"extensionsRequired":["EXT_new"]"#, Gltf::MESH));
    refused(&file, "`EXT_new`, which is not supported: export it without");
    let needing = |version: &str| {
        let fields = format!(r#""version":"2.1","minVersion":"{version}""#);
        triangle().embedded(Gltf::MESH).replace(r#""version":"2.0""#, &fields)
    };
    assert_eq!(soup(needing("2.0")), [T]);
    for version in ["2.1", "2.10", "3.0"] {
        refused(needing(version).as_bytes(), "`minVersion`: glTF version");
    }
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

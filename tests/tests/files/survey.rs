use hitscan_tests::files::{Gltf, Surface};

use crate::asset;

/// Open, non-manifold and inconsistent edges, zero-area triangles, and whether it is closed.
fn faults(change: impl FnOnce(&mut Surface)) -> ([usize; 4], bool) {
    let mut cube = Surface::cube(1.0);
    change(&mut cube);
    let survey = asset(cube.obj()).survey();
    let edges = [survey.open_edges, survey.nonmanifold_edges, survey.inconsistent_edges];
    ([edges[0], edges[1], edges[2], survey.zero_area_triangles], survey.is_closed())
}

#[test]
fn each_fault_is_counted() {
    assert_eq!(faults(|_| {}), ([0; 4], true));
    assert_eq!(faults(|cube| drop(cube.faces.pop())), ([4, 0, 0, 0], false));
    assert_eq!(faults(|cube| cube.faces.push(vec![0, 1, 6])), ([1, 2, 0, 0], false));
    assert_eq!(faults(|cube| cube.faces[0].reverse()), ([0, 0, 4, 0], false));
    assert_eq!(faults(|cube| cube.faces[0].insert(1, 0)), ([0, 0, 0, 1], true));
}

#[test]
fn parts_join_only_where_they_meet_exactly() {
    let square = Surface::polygon(&[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]);
    let open_edges = |offset: &str| {
        let nodes = format!(r#""nodes":[{{"mesh":0}},{{"mesh":0,"translation":[1,{offset},0]}}]"#);
        asset(Gltf::of(&square).glb(&format!("{},{nodes}", Gltf::MESH))).survey().open_edges
    };
    assert_eq!([open_edges("0"), open_edges("1e-9")], [6, 8]);
}

#[test]
fn many_instances_are_surveyed_and_measured_without_copies() {
    // 300 sheets of 1,000 triangles, edge to edge.
    let sheet = Surface::ground(20, 25);
    let node = |i| format!(r#"{{"mesh":0,"translation":[{},0,0]}}"#, 20 * i);
    let nodes: Vec<String> = (0..300).map(node).collect();
    let file = Gltf::of(&sheet).glb(&format!(r#"{},"nodes":[{}]"#, Gltf::MESH, nodes.join(",")));
    let (field, one) = (hitscan::load::parse(&file).unwrap(), crate::world(sheet.obj()));
    assert_eq!(field.survey().open_edges, 300 * 90);
    let measures = field.measure();
    assert_eq!((measures.triangles, measures.bounds.max[0]), (300_000, 6000.0));
    assert!((measures.area / one.area() - 300.0).abs() < 1e-6);
}

#[test]
fn measures_are_those_of_the_flattened_asset() {
    // The cube's faces are in two meshes, so that each one's volume depends on where it is.
    let cube = Surface::cube(1.0);
    let mut gltf = Gltf::of(&cube);
    gltf.accessor(5125, "SCALAR", 6, r#","bufferView":1"#);
    gltf.accessor(5125, "SCALAR", 30, r#","bufferView":1,"byteOffset":24"#);
    let place = r#""scale":[-2,3,5],"rotation":[1,2,3,4],"translation":[70,-20,9]"#;
    let asset = asset(gltf.glb(&format!(
        r#""meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}},"indices":2}}]}},
        {{"primitives":[{{"attributes":{{"POSITION":0}},"indices":3}}]}}],
        "nodes":[{{"mesh":0}},{{"mesh":1,{place}}},{{"mesh":0,{place}}},{{"mesh":1}}]"#
    )));
    let measures = asset.measure();
    assert!((measures.volume - (8.0 + 240.0)).abs() < 1e-3, "{measures:?}");
    assert!((measures.area - (24.0 + 8.0 * 31.0)).abs() < 1e-3, "{measures:?}");
}

//! The command, run as a user runs it.

mod bodies;
mod cast;
mod contacts;
mod contour;
mod convex;
mod demo;
mod folder;
mod heights;
mod info;
#[cfg(target_os = "linux")]
mod memory;
mod messages;
mod outputs;
mod proximity;
mod render;
mod tables;
mod voxels;
mod winding;

use folder::Folder;

/// The cube [−1, 1]³, facing outward. Its top is triangles 0 and 1, and its bottom 2 and 3.
const CUBE: &str = "v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\n\
    v -1 1 1\nf 5 6 7\nf 5 7 8\nf 1 3 2\nf 1 4 3\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";

/// A glTF file that places the `triangles` in the file `buffer`, three corners each, in a row.
fn gltf(buffer: &str, triangles: usize, instances: usize) -> String {
    let (corners, bytes) = (3 * triangles, 36 * triangles);
    let node = |x| format!(r#"{{"mesh": 0, "translation": [{x}, 0, 0]}}"#);
    let (roots, nodes) = (Vec::from_iter(0..instances), Vec::from_iter((0..instances).map(node)));
    format!(
        r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": {roots:?}}}], "nodes": [{}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": {corners}, "type": "VEC3"}}],
        "bufferViews": [{{"buffer": 0, "byteLength": {bytes}}}],
        "buffers": [{{"uri": "{buffer}", "byteLength": {bytes}}}]}}"#,
        nodes.join(", ")
    )
}

/// A buffer for [`gltf`]: a stack of triangles of area 0.5, one at each whole z.
fn stack(triangles: u16) -> Vec<u8> {
    let corners = |z: f32| [0.0, 0.0, z, 1.0, 0.0, z, 0.0, 1.0, z];
    (0..triangles).map(f32::from).flat_map(corners).flat_map(f32::to_le_bytes).collect()
}

/// The given columns of each row below the header, which all rows must be as wide as.
fn columns(output: &str, wanted: &[&str]) -> Vec<String> {
    let mut lines = output.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let header = lines.next().unwrap();
    let place = |name| header.iter().position(|column| column == name).unwrap();
    let pick = |cells: Vec<&str>| {
        assert_eq!(cells.len(), header.len(), "{output}");
        wanted.iter().map(|name| cells[place(name)]).collect::<Vec<_>>().join(",")
    };
    lines.map(pick).collect()
}

/// The numbers under `name`, with NaN for an empty cell.
fn column(output: &str, name: &str) -> Vec<f64> {
    columns(output, &[name]).iter().map(|cell| cell.parse().unwrap_or(f64::NAN)).collect()
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64]) {
    let is_near = |(a, b): (&f64, &f64)| (a - b).abs() < 1e-4 || a.is_nan() && b.is_nan();
    let agree = found.len() == expected.len() && found.iter().zip(expected).all(is_near);
    assert!(agree, "{found:?}, not {expected:?}");
}

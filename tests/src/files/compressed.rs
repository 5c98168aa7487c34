//! Compressed glTF files of `Surface::cube(1.0)`.
//!
//! The streams were made from that cube by the formats' reference encoders: Draco 1.5 with 8-bit
//! positions, and meshoptimizer 1.3. Draco's also have normalised 16-bit UVs: (x + 1, y + 1) / 2.

use base64::Engine;

use super::Gltf;

const EDGEBREAKER: &str = "RFJBQ08CAgEBAAAACAwBCwAAA19LFQEBEP8CNUEC/wAAAAAAAQAJAwAAAgEDBAIAAQEBAQEAAwMBIAEgAwCwQpwgAgUI\
    AAAAAP8AAAAAAIC/AACAvwAAgL8AAABACAEBAQADAwEoARgDAMiwLAICAAAAAP//AAA=";
const SEQUENTIAL: &str = "RFJBQ08CAgEAAAAMCAEAAgMAAwEEBQcEBwYAAQUABQQCBgcCBwMABAYABgIBAwcBBwUBAgAJAwAAAwQCAAECAQABAQAD\
    AwEoARgDAEixiBEtRgAAAAAA/wAAAAABAQADAwEoARgDAEixZGkWAAAAAP//AAAAAIC/AACAvwAAgL8AAABACA==";
const VERTICES_V0: &str =
    "oAAAAAE//wAA/////////wAAAAEMzAAA////AAAAAQDAAAD/AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIC/AACAvwAAgL8=";
const VERTICES_V1_EXPONENTIAL: &str =
    "oZ6WlgAQDxAPEA8QASZmAAAAVAAQDxABCEgAAAAQABAAEAACAAAAAAAAAAAAAPz/9gD8//YA/P/2AAAA";
const TRIANGLES: &str = "4f4A/w1SA1YVTwdVE/8EAv8CAgQAAHaHVmd4qYZliWiYAWkAAA==";
const INDICES: &str = "0QAIBAoMBgwECAoMAhYEEBIUAgYQBBIUDgoQCBYYDgIIEBYYBgAAAAA=";

fn bytes(base64: &str) -> Vec<u8> {
    base64::engine::general_purpose::STANDARD.decode(base64).unwrap()
}

/// The cube as a GLB file in each of Draco's two methods.
pub fn draco_cubes() -> [Vec<u8>; 2] {
    [EDGEBREAKER, SEQUENTIAL].map(|stream| {
        let mut gltf = Gltf::default();
        gltf.view(&bytes(stream), "");
        gltf.accessor(5126, "VEC3", 8, "");
        gltf.accessor(5123, "SCALAR", 36, "");
        gltf.accessor(5123, "VEC2", 8, r#","normalized":true"#);
        gltf.glb(
            r#""extensionsRequired":["KHR_draco_mesh_compression"],"meshes":[{"primitives":[{
            "attributes":{"POSITION":0,"TEXCOORD_0":2},"indices":1,"extensions":{
            "KHR_draco_mesh_compression":{"bufferView":0,"attributes":{"POSITION":0,"TEXCOORD_0":1}}}}]}]"#,
        )
    })
}

/// The cube as a GLB file under each of meshopt's two extensions.
pub fn meshopt_cubes() -> [Vec<u8>; 2] {
    [
        ("EXT", VERTICES_V0, "NONE", TRIANGLES, "TRIANGLES"),
        ("KHR", VERTICES_V1_EXPONENTIAL, "EXPONENTIAL", INDICES, "INDICES"),
    ]
    .map(|(prefix, vertices, filter, indices, mode)| {
        let (mut gltf, name) = (Gltf::default(), format!("{prefix}_meshopt_compression"));
        for (stream, fields) in [
            (
                vertices,
                format!(r#""count":8,"byteStride":12,"mode":"ATTRIBUTES","filter":"{filter}""#),
            ),
            (indices, format!(r#""count":36,"byteStride":2,"mode":"{mode}""#)),
        ] {
            let (stream, offset) = (bytes(stream), gltf.buffer.len());
            let range =
                format!(r#""buffer":0,"byteOffset":{offset},"byteLength":{}"#, stream.len());
            gltf.view(&stream, &format!(r#","extensions":{{"{name}":{{{range},{fields}}}}}"#));
        }
        gltf.accessor(5126, "VEC3", 8, r#","bufferView":0"#);
        gltf.accessor(5123, "SCALAR", 36, r#","bufferView":1"#);
        gltf.glb(&format!(r#""extensionsRequired":["{name}"],{}"#, Gltf::MESH))
    })
}

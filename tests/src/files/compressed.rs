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
    [EDGEBREAKER, SEQUENTIAL].map(|stream| draco(&bytes(stream)))
}

/// The cube as a GLB file under each of meshopt's two extensions.
pub fn meshopt_cubes() -> [Vec<u8>; 2] {
    [
        meshopt("EXT", &bytes(VERTICES_V0), "NONE", &bytes(TRIANGLES), "TRIANGLES"),
        meshopt("KHR", &bytes(VERTICES_V1_EXPONENTIAL), "EXPONENTIAL", &bytes(INDICES), "INDICES"),
    ]
}

/// The compressed streams, as seeds for [`around_stream`].
pub fn streams() -> [Vec<u8>; 6] {
    [EDGEBREAKER, SEQUENTIAL, VERTICES_V0, VERTICES_V1_EXPONENTIAL, TRIANGLES, INDICES].map(bytes)
}

/// A GLB file that gives any bytes to the decoder that their first byte belongs to.
pub fn around_stream(stream: &[u8]) -> Vec<u8> {
    let filter = ["NONE", "EXPONENTIAL", "OCTAHEDRAL", "QUATERNION", "COLOR"][stream.len() % 5];
    match stream.first() {
        Some(0xa0..0xb0) => meshopt("KHR", stream, filter, &bytes(TRIANGLES), "TRIANGLES"),
        Some(0xd0..0xe0) => meshopt("KHR", &bytes(VERTICES_V0), "NONE", stream, "INDICES"),
        Some(0xe0..0xf0) => meshopt("KHR", &bytes(VERTICES_V0), "NONE", stream, "TRIANGLES"),
        _ => draco(stream),
    }
}

fn draco(stream: &[u8]) -> Vec<u8> {
    let mut gltf = Gltf::default();
    gltf.view(stream, "");
    gltf.accessor(5126, "VEC3", 8, "");
    gltf.accessor(5123, "SCALAR", 36, "");
    gltf.accessor(5123, "VEC2", 8, r#","normalized":true"#);
    gltf.glb(
        r#""extensionsRequired":["KHR_draco_mesh_compression"],"meshes":[{"primitives":[{
        "attributes":{"POSITION":0,"TEXCOORD_0":2},"indices":1,"extensions":{
        "KHR_draco_mesh_compression":{"bufferView":0,"attributes":{"POSITION":0,"TEXCOORD_0":1}}}}]}]"#,
    )
}

fn meshopt(prefix: &str, vertices: &[u8], filter: &str, indices: &[u8], mode: &str) -> Vec<u8> {
    let (mut gltf, name) = (Gltf::default(), format!("{prefix}_meshopt_compression"));
    for (stream, fields) in [
        (vertices, format!(r#""count":8,"byteStride":12,"mode":"ATTRIBUTES","filter":"{filter}""#)),
        (indices, format!(r#""count":36,"byteStride":2,"mode":"{mode}""#)),
    ] {
        let (offset, length) = (gltf.buffer.len(), stream.len());
        let range = format!(r#""buffer":0,"byteOffset":{offset},"byteLength":{length}"#);
        gltf.view(stream, &format!(r#","extensions":{{"{name}":{{{range},{fields}}}}}"#));
    }
    gltf.accessor(5126, "VEC3", 8, r#","bufferView":0"#);
    gltf.accessor(5123, "SCALAR", 36, r#","bufferView":1"#);
    gltf.glb(&format!(r#""extensionsRequired":["{name}"],{}"#, Gltf::MESH))
}

//! Writes glTF. The caller gives the meshes and nodes as JSON; this adds buffers and accessors.

use base64::Engine;

use super::{Surface, floats, words};

/// A buffer, with the views and accessors into it.
#[derive(Clone, Debug, Default)]
pub struct Gltf {
    /// The bytes of the one buffer.
    pub buffer: Vec<u8>,
    views: Vec<String>,
    accessors: Vec<String>,
}

impl Gltf {
    /// A buffer whose accessor 0 is the surface's positions, and 1 its triangles.
    pub fn of(surface: &Surface) -> Self {
        let mut gltf = Self::default();
        let indices: Vec<u32> = surface.fans().flatten().collect();
        gltf.floats("VEC3", 3, surface.vertices.as_flattened());
        let view = gltf.view(&words(&indices), "");
        gltf.accessor(5125, "SCALAR", indices.len(), &format!(r#","bufferView":{view}"#));
        gltf
    }

    /// The `meshes` of a file made by [`Gltf::of`].
    pub const MESH: &str =
        r#""meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1}]}]"#;

    /// Adds a view of new bytes, with `more` fields that each follow a comma.
    pub fn view(&mut self, bytes: &[u8], more: &str) -> usize {
        let (offset, length) = (self.buffer.len(), bytes.len());
        self.views
            .push(format!(r#"{{"buffer":0,"byteOffset":{offset},"byteLength":{length}{more}}}"#));
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    /// Adds an accessor, with `more` fields that each follow a comma.
    pub fn accessor(&mut self, component: u32, kind: &str, count: usize, more: &str) -> usize {
        let fields = format!(r#""componentType":{component},"type":"{kind}","count":{count}"#);
        self.accessors.push(format!("{{{fields}{more}}}"));
        self.accessors.len() - 1
    }

    /// Adds an accessor of new floats, `width` to an element.
    pub fn floats(&mut self, kind: &str, width: usize, values: &[f32]) -> usize {
        let view = self.view(&floats(values), "");
        self.accessor(5126, kind, values.len() / width, &format!(r#","bufferView":{view}"#))
    }

    /// The JSON, with the top-level `fields` and the buffer at `uri`, if that is not empty.
    pub fn json(&self, fields: &str, uri: &str) -> String {
        let uri = if uri.is_empty() { String::new() } else { format!(r#","uri":"{uri}""#) };
        format!(
            "{{\"asset\":{{\"version\":\"2.0\"}},\n\"buffers\":[{{\"byteLength\":{}{uri}}}],\n\
             \"bufferViews\":[{}],\n\"accessors\":[{}],\n{fields}}}\n",
            self.buffer.len(),
            self.views.join(","),
            self.accessors.join(","),
        )
    }

    /// The JSON, with the buffer in a data URI.
    pub fn embedded(&self, fields: &str) -> String {
        let data = base64::engine::general_purpose::STANDARD.encode(&self.buffer);
        self.json(fields, &format!("data:application/octet-stream;base64,{data}"))
    }

    /// A GLB file.
    pub fn glb(&self, fields: &str) -> Vec<u8> {
        let mut json = self.json(fields, "").into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let chunk = |kind: &[u8], data: &[u8]| [&words(&[data.len() as u32]), kind, data].concat();
        let chunks = [chunk(b"JSON", &json), chunk(b"BIN\0", &self.buffer)].concat();
        [&b"glTF"[..], &words(&[2, chunks.len() as u32 + 12]), &chunks].concat()
    }
}

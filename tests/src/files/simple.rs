//! Writes the formats that hold one mesh.

use std::fmt::Write;

use super::{Surface, floats, words};

/// How a PLY file stores its numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlyEncoding {
    /// As text.
    Ascii,
    /// As binary, low byte first.
    LittleEndian,
    /// As binary, high byte first.
    BigEndian,
}

impl Surface {
    /// The surface as an OBJ file.
    pub fn obj(&self) -> String {
        let mut text = String::new();
        for [x, y, z] in &self.vertices {
            writeln!(text, "v {x:?} {y:?} {z:?}").unwrap();
        }
        for face in &self.faces {
            text += "f";
            face.iter().for_each(|index| write!(text, " {}", index + 1).unwrap());
            text += "\n";
        }
        text
    }

    /// The surface as an ASCII STL file, whose normals are all wrong.
    pub fn ascii_stl(&self, name: &str) -> String {
        let mut text = format!("solid {name}\n");
        for triangle in self.soup() {
            text += "facet normal 1 0 0\n outer loop\n";
            for [x, y, z] in triangle {
                writeln!(text, "  vertex {x:?} {y:?} {z:?}").unwrap();
            }
            text += " endloop\nendfacet\n";
        }
        text + "endsolid " + name + "\n"
    }

    /// The surface as a binary STL file, whose header starts as an ASCII one does.
    pub fn binary_stl(&self) -> Vec<u8> {
        let mut bytes = format!("{:80}", "solid binary").into_bytes();
        bytes.extend(words(&[self.fans().count() as u32]));
        for triangle in self.soup() {
            bytes.extend(
                [&floats(&[f32::NAN; 3]), &floats(triangle.as_flattened()), &[0; 2][..]].concat(),
            );
        }
        bytes
    }

    /// The surface as a PLY file, with a property that is not needed on each element.
    pub fn ply(&self, encoding: PlyEncoding) -> Vec<u8> {
        let format = match encoding {
            PlyEncoding::Ascii => "ascii",
            PlyEncoding::LittleEndian => "binary_little_endian",
            PlyEncoding::BigEndian => "binary_big_endian",
        };
        let mut bytes = format!(
            "ply\nformat {format} 1.0\nelement vertex {}\nproperty float x\nproperty float y\n\
             property double z\nproperty uchar red\nelement face {}\n\
             property list uchar int vertex_indices\nproperty short flags\nend_header\n",
            self.vertices.len(),
            self.faces.len(),
        )
        .into_bytes();
        let mut put = |text: std::fmt::Arguments, little_endian: &[u8]| match encoding {
            PlyEncoding::Ascii => bytes.extend(text.to_string().bytes()),
            PlyEncoding::LittleEndian => bytes.extend(little_endian),
            PlyEncoding::BigEndian => bytes.extend(little_endian.iter().rev()),
        };
        for &[x, y, z] in &self.vertices {
            put(format_args!("{x:?} "), &x.to_le_bytes());
            put(format_args!("{y:?} "), &y.to_le_bytes());
            put(format_args!("{z:?} "), &f64::from(z).to_le_bytes());
            put(format_args!("9\n"), &[9]);
        }
        for face in &self.faces {
            put(format_args!("{} ", face.len()), &[face.len() as u8]);
            face.iter().for_each(|index| put(format_args!("{index} "), &index.to_le_bytes()));
            put(format_args!("7\n"), &[7, 0]);
        }
        bytes
    }
}

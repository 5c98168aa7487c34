//! A terrain's pieces as one mesh, in OBJ or PLY.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;

use hitscan::contour::{Terrain, Vertex};

use crate::error::{Error, Result};
use crate::output::Float;
use crate::progress;

#[derive(Clone, Copy)]
pub enum Format {
    Obj,
    Ply,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "obj" => Ok(Self::Obj),
            Some(extension) if extension == "ply" => Ok(Self::Ply),
            _ => Err(Error::in_file(path, "the name must end in .obj or .ply")),
        }
    }
}

pub struct Triangle {
    pub corners: [u32; 3],
    pub level: u8,
    pub material: u32,
}

/// A mesh that has each shared vertex once, so that other programs see it as joined.
#[derive(Default)]
pub struct Surface {
    pub vertices: Vec<Vertex>,
    /// By level, and then by material.
    pub triangles: Vec<Triangle>,
}

impl Surface {
    pub fn of(terrain: &Terrain) -> Self {
        let (mut surface, mut numbers) = (Self::default(), HashMap::new());
        for (piece, mesh) in terrain.meshes() {
            let number = |vertex: &Vertex| {
                *numbers.entry(vertex.position.map(f32::to_bits)).or_insert_with(|| {
                    surface.vertices.push(*vertex);
                    surface.vertices.len() as u32 - 1
                })
            };
            let numbers: Vec<u32> = mesh.vertices.iter().map(number).collect();
            let level = terrain.grid().level(piece.chunk()) as u8;
            for (corners, material) in mesh.triangles.iter().zip(mesh.materials()) {
                let corners = corners.map(|corner| numbers[corner as usize]);
                surface.triangles.push(Triangle { corners, level, material });
            }
        }
        surface.triangles.sort_by_key(|triangle| (triangle.level, triangle.material));
        surface
    }

    pub fn write(&self, format: Format, out: &mut impl Write) -> io::Result<()> {
        match format {
            Format::Obj => self.write_obj(out),
            Format::Ply => self.write_ply(out),
        }
    }

    fn write_obj(&self, out: &mut impl Write) -> io::Result<()> {
        let bar = progress::bar("writing", (self.vertices.len() + self.triangles.len()) as u64);
        for vertices in self.vertices.chunks(4096) {
            for vertex in vertices {
                let ([x, y, z], [i, j, k]) = (vertex.position.map(Float), vertex.normal.map(Float));
                writeln!(out, "v {x} {y} {z}\nvn {i} {j} {k}")?;
            }
            bar.inc(vertices.len() as u64);
        }
        for group in self.triangles.chunk_by(|a, b| (a.level, a.material) == (b.level, b.material))
        {
            writeln!(out, "g level_{}\nusemtl material_{}", group[0].level, group[0].material)?;
            for triangle in group {
                let [a, b, c] = triangle.corners.map(|corner| corner + 1);
                writeln!(out, "f {a}//{a} {b}//{b} {c}//{c}")?;
            }
            bar.inc(group.len() as u64);
        }
        Ok(())
    }

    fn write_ply(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "ply\nformat binary_little_endian 1.0")?;
        writeln!(out, "element vertex {}", self.vertices.len())?;
        for name in ["x", "y", "z", "nx", "ny", "nz"] {
            writeln!(out, "property float {name}")?;
        }
        writeln!(out, "element face {}", self.triangles.len())?;
        writeln!(out, "property list uchar uint vertex_indices")?;
        writeln!(out, "property uint material_index\nproperty uchar level\nend_header")?;
        for vertex in &self.vertices {
            let numbers = [vertex.position, vertex.normal].map(|part| part.map(f32::to_le_bytes));
            out.write_all(numbers.as_flattened().as_flattened())?;
        }
        for &Triangle { corners: [a, b, c], level, material } in &self.triangles {
            out.write_all(&[3])?;
            out.write_all([a, b, c, material].map(u32::to_le_bytes).as_flattened())?;
            out.write_all(&[level])?;
        }
        Ok(())
    }
}

//! Model files written from generated geometry, for the tests, fuzzers and benchmarks of loading.

pub mod baked;
mod compact;
mod compressed;
mod gltf;
pub mod maps;
mod pof;
mod samples;
mod simple;
mod soundness;

pub use compressed::{around_stream, draco_cubes, meshopt_cubes, streams};
pub use gltf::Gltf;
pub use pof::{Pof, Submodel};
pub use samples::{baked_samples, fixtures, height_samples, hull_samples, samples, ship};
pub use simple::PlyEncoding;
pub use soundness::{assert_sound, load_untrusted};

/// Polygons over shared vertices.
#[derive(Clone, Debug, Default)]
pub struct Surface {
    /// The positions.
    pub vertices: Vec<[f32; 3]>,
    /// The corners of each polygon, anticlockwise from outside.
    pub faces: Vec<Vec<u32>>,
}

impl Surface {
    /// The cube from `-half` to `half`, as six quads.
    pub fn cube(half: f32) -> Self {
        let corner = |i: u32| [1, 2, 4].map(|bit| if i & bit == 0 { -half } else { half });
        let faces =
            [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
        Self { vertices: (0..8).map(corner).collect(), faces: faces.map(Vec::from).into() }
    }

    /// One polygon in the plane z = 0.
    pub fn polygon(outline: &[[f32; 2]]) -> Self {
        let vertices = outline.iter().map(|&[x, y]| [x, y, 0.0]).collect();
        Self { vertices, faces: vec![(0..outline.len() as u32).collect()] }
    }

    /// Rough ground of `columns` by `rows` unit cells, each of two triangles.
    pub fn ground(columns: u32, rows: u32) -> Self {
        let height = |x: u32, y: u32| ((x * 31 + y * 17 + x * y) % 61) as f32 / 64.0;
        let row = |y| (0..=columns).map(move |x| [x as f32, y as f32, height(x, y)]);
        let cells = (0..rows).flat_map(|y| (0..columns).map(move |x| y * (columns + 1) + x));
        let split =
            |a: u32| [vec![a, a + 1, a + columns + 2], vec![a, a + columns + 2, a + columns + 1]];
        Self {
            vertices: (0..=rows).flat_map(row).collect(),
            faces: cells.flat_map(split).collect(),
        }
    }

    /// The indices of each polygon's fan.
    pub fn fans(&self) -> impl Iterator<Item = [u32; 3]> {
        self.faces
            .iter()
            .flat_map(|face| face[1..].windows(2).map(|edge| [face[0], edge[0], edge[1]]))
    }

    /// The positions of each polygon's fan.
    pub fn soup(&self) -> impl Iterator<Item = [[f32; 3]; 3]> {
        self.fans().map(|triangle| triangle.map(|index| self.vertices[index as usize]))
    }
}

/// The bytes of some floats.
pub fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// The bytes of some 32-bit words.
pub fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

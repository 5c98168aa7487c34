//! Turns the polygons that a parser finds into a [`MeshData`].

use super::context::Context;
use super::error::{LoadError, Location};
use super::mesh_data::{Group, MeshData};
use super::triangulate::{fan, triangulate};
use super::weld::{NONE, Welder};

/// A polygon as a parser hands it over.
#[derive(Clone, Copy)]
pub(super) struct Polygon<'a> {
    /// Three or more indices that the [`Assembler`] gave out.
    pub corners: &'a [u32],
    /// One for each corner, or none.
    pub uvs: &'a [[f32; 2]],
    /// Given for all polygons of a mesh, or for none.
    pub material: Option<u32>,
}

/// A file's own list of vertices, of which only those that polygons use reach the mesh.
pub(super) struct Pool {
    positions: Vec<[f32; 3]>,
    merged: Vec<u32>,
}

impl Pool {
    pub fn new(positions: Vec<[f32; 3]>) -> Self {
        Self { merged: vec![NONE; positions.len()], positions }
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }
}

#[derive(Default)]
pub(super) struct Assembler {
    mesh: MeshData,
    welder: Welder,
    polygons: u32,
    /// The split of the current polygon, as numbers of its corners.
    split: Vec<[usize; 3]>,
}

impl Assembler {
    /// The mesh's index for a position.
    pub fn vertex(&mut self, position: [f32; 3]) -> u32 {
        self.welder.index(position)
    }

    /// The mesh's index for a vertex of `pool`, if it has a finite one of that number.
    pub fn pooled_vertex(&mut self, pool: &mut Pool, index: usize) -> Option<u32> {
        let merged = pool.merged.get_mut(index)?;
        if *merged == NONE {
            *merged = self.vertex(Some(pool.positions[index]).filter(is_finite)?);
        }
        Some(*merged)
    }

    pub fn triangle_count(&self) -> u32 {
        self.mesh.triangles.len() as u32
    }

    /// Adds a polygon, split as its own geometry demands.
    pub fn add(&mut self, polygon: Polygon) {
        triangulate(self.welder.vertices(), polygon.corners, &mut self.split);
        self.emit(polygon);
    }

    /// Adds a polygon as the fan from its first corner, whatever its shape.
    pub fn add_fan(&mut self, polygon: Polygon) {
        fan(polygon.corners.len(), &mut self.split);
        self.emit(polygon);
    }

    /// Counts a polygon that is left out, so that later ones keep the file's numbers.
    pub fn skip_polygon(&mut self) {
        self.polygons += 1;
    }

    /// Names the triangles from `start` to the last added, if there are any.
    pub fn add_group(&mut self, name: String, start: u32) {
        let triangles = start..self.triangle_count();
        if !triangles.is_empty() && !name.is_empty() {
            self.mesh.groups.push(Group { name, triangles });
        }
    }

    fn emit(&mut self, Polygon { corners, uvs, material }: Polygon) {
        let mesh = &mut self.mesh;
        for triangle in self.split.drain(..) {
            let index = mesh.triangles.len();
            mesh.triangles.push(triangle.map(|corner| corners[corner]));
            mesh.materials.extend(material);
            // The optional columns stay empty until the first triangle that needs them.
            if index as u32 != self.polygons || !mesh.polygons.is_empty() {
                mesh.polygons.extend(mesh.polygons.len() as u32..index as u32);
                mesh.polygons.push(self.polygons);
            }
            if !uvs.is_empty() {
                // Exporters write NaN for faces that were never unwrapped.
                let finite = |value: f32| if value.is_finite() { value } else { 0.0 };
                mesh.uvs.resize(index, [[0.0; 2]; 3]);
                mesh.uvs.push(triangle.map(|corner| uvs[corner].map(finite)));
            }
        }
        self.polygons += 1;
    }

    pub fn finish(self) -> MeshData {
        let mut mesh = MeshData { vertices: self.welder.into_vertices(), ..self.mesh };
        if !mesh.uvs.is_empty() {
            mesh.uvs.resize(mesh.triangles.len(), [[0.0; 2]; 3]);
        }
        mesh
    }
}

/// The vertices of a file that are not finite, with their places. They are an error only if used.
#[derive(Default)]
pub(super) struct NonFinite(Vec<(usize, Location)>);

impl NonFinite {
    /// Notes the vertex `index` if it is not finite. Indices must rise.
    pub fn note(&mut self, index: usize, position: &[f32; 3], at: Location, context: &mut Context) {
        if !is_finite(position) {
            context.warn(at, "a vertex that is not finite, and that no face uses, is left out");
            self.0.push((index, at));
        }
    }

    /// The error for a face that uses the vertex `index`, if that is one of these.
    pub fn error(&self, index: usize) -> Option<LoadError> {
        let (_, at) = self.0[self.0.binary_search_by_key(&index, |vertex| vertex.0).ok()?];
        Some(LoadError::damaged("this vertex is not finite, and a face uses it").at(at))
    }
}

fn is_finite(position: &[f32; 3]) -> bool {
    position.iter().all(|coordinate| coordinate.is_finite())
}

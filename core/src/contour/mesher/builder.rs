//! A mesh under construction: vertices that are not yet placed, and quads between them.
//!
//! What does not fit the caller's buffers is still counted, so that the error can say how much
//! room is needed.

use super::qef::{Qef, place_vertices};
use super::vertex::{PieceMesh, Vertex};
use crate::contour::error::{BufferKind, ContourError};
use crate::contour::grid::ChunkFrame;
use hitscan_kernels::Vec3;

/// The four cells round an edge, anticlockwise as seen from its end. Each is given by where the
/// edge is in it: bits 0 and 1 are its coordinates on the next axis and the one after.
pub(super) const RING: [usize; 4] = [0, 1, 3, 2];

/// The cell in which the edge from `start` along `axis` is at `across`.
#[cfg_attr(optimized, inline(always))]
pub(super) fn cell_beside(mut start: [i32; 3], axis: usize, across: usize) -> [i32; 3] {
    start[(axis + 1) % 3] -= across as i32 & 1;
    start[(axis + 2) % 3] -= across as i32 >> 1;
    start
}

pub(super) struct MeshBuilder<'a> {
    pub qefs: &'a mut [Qef],
    vertex_count: usize,
    /// A quad waits in the room of its two triangles, as its corners in order and two spare.
    triangles: &'a mut [[u32; 3]],
    pub quad_count: usize,
}

impl<'a> MeshBuilder<'a> {
    pub fn new(qefs: &'a mut [Qef], triangles: &'a mut [[u32; 3]]) -> Self {
        Self { qefs, vertex_count: 0, triangles, quad_count: 0 }
    }

    /// Adds the `count` vertices of one cell, and returns the index of the first.
    #[cfg_attr(optimized, inline(always))]
    pub fn add_vertices(&mut self, count: u32, qef: Qef) -> u32 {
        let first = self.vertex_count;
        self.vertex_count += count as usize;
        match self.qefs.get_mut(first..self.vertex_count) {
            Some([only]) => *only = qef,
            Some(several) => several.fill(qef),
            None => {}
        }
        first as u32
    }

    /// Adds the quad round an edge, from its vertices in the order of [`RING`]. It faces along
    /// the edge if that starts in the solid.
    #[cfg_attr(optimized, inline(always))]
    pub fn add_quad(&mut self, [a, b, c, d]: [u32; 4], starts_solid: bool) {
        if let Some(quad) = self.triangles.as_chunks_mut().0.get_mut(self.quad_count) {
            let (b, d) = if starts_solid { (b, d) } else { (d, b) };
            *quad = [[a, b, c], [d, 0, 0]];
        }
        self.quad_count += 1;
    }

    /// Replaces each corner of every quad by `vertex` of it.
    pub fn renumber(&mut self, vertex: impl Fn(u32) -> u32) {
        for [[a, b, c], [d, ..]] in &mut self.triangles.as_chunks_mut().0[..self.quad_count] {
            [*a, *b, *c, *d] = [*a, *b, *c, *d].map(&vertex);
        }
    }

    /// Whether all has fitted so far. If not, only the counts matter.
    pub fn fits(&self) -> bool {
        self.vertex_count <= self.qefs.len() && 2 * self.quad_count <= self.triangles.len()
    }

    pub fn check_triangles(&self) -> Result<(), ContourError> {
        ContourError::require_room(BufferKind::Triangles, self.triangles.len(), 2 * self.quad_count)
    }

    /// Places the vertices, cuts the quads into triangles, and drops the vertices that none uses.
    pub fn finish(
        self,
        frame: &ChunkFrame,
        vertices: &'a mut [Vertex],
    ) -> Result<PieceMesh<'a>, ContourError> {
        self.check_triangles()?;
        ContourError::require_room(BufferKind::Vertices, self.qefs.len(), self.vertex_count)?;
        let Self { qefs, vertex_count, triangles, quad_count } = self;
        let (qefs, vertices) = (&mut qefs[..vertex_count], &mut vertices[..vertex_count]);
        place_vertices(frame, qefs, vertices);

        let mut len = 0;
        for quad in 0..quad_count {
            let ([a, b, c], [d, ..]) = (triangles[2 * quad], triangles[2 * quad + 1]);
            let halves = match splits_along_first(qefs, vertices, [a, b, c, d]) {
                true => [[a, b, c], [a, c, d]],
                false => [[b, c, d], [b, d, a]],
            };
            // A coarse cell can be on two sides of a fine edge, whose quad is then one triangle.
            for half @ [a, b, c] in halves {
                triangles[len] = half;
                len += usize::from((a != b) & (b != c) & (c != a));
            }
        }
        let triangles = &mut triangles[..len];
        let indices = &mut bytemuck::cast_slice_mut(qefs)[..vertex_count];
        let used = drop_unused(vertices, triangles, indices);
        Ok(PieceMesh { vertices: &vertices[..used], triangles })
    }
}

/// Whether to cut a quad along the diagonal from its first corner, or along the other.
#[cfg_attr(optimized, inline(always))]
fn splits_along_first(qefs: &[Qef], vertices: &[Vertex], [a, b, c, d]: [u32; 4]) -> bool {
    // Between two coarse cells there may be two fine edges, one on either side of the vertex that
    // they enclose. Cutting both quads from coarse to coarse would double a face.
    let size = |vertex: u32| qefs[vertex as usize].size;
    if size(a).min(size(c)) != size(b).min(size(d)) {
        return size(a).min(size(c)) < size(b).min(size(d));
    }
    // A quad that is not convex folds over if cut the wrong way. Otherwise the shorter cut is best.
    let at = |vertex: u32| Vec3::from(vertices[vertex as usize].position);
    let (first, second, side) = (at(c) - at(a), at(d) - at(b), at(b) - at(a));
    let (first_squared, second_squared) = (first.length_squared(), second.length_squared());
    let both = first.dot(second);
    // Where the first diagonal passes nearest the second, as a fraction of the second over `whole`.
    let whole = first_squared * second_squared - both * both;
    let on_second = both * side.dot(first) - first_squared * side.dot(second);
    let on_first = second_squared * side.dot(first) - both * side.dot(second);
    let inside = |fraction: f32| (0.0 < fraction) & (fraction < whole);
    match (inside(on_second), inside(on_first)) {
        (true, false) => true,
        (false, true) => false,
        _ => first_squared <= second_squared,
    }
}

/// Moves the vertices that `triangles` use to the front, in order, and returns how many they are.
fn drop_unused(vertices: &mut [Vertex], triangles: &mut [[u32; 3]], indices: &mut [u32]) -> usize {
    indices.fill(0);
    for &corner in triangles.as_flattened() {
        indices[corner as usize] = 1;
    }
    if indices.iter().sum::<u32>() as usize == vertices.len() {
        return vertices.len();
    }
    let mut len = 0;
    for (old, index) in indices.iter_mut().enumerate() {
        vertices[len] = vertices[old];
        len += core::mem::replace(index, len as u32) as usize;
    }
    for corner in triangles.as_flattened_mut() {
        *corner = indices[*corner as usize];
    }
    len
}

//! The forms in which callers hold triangles.

use super::error::BuildError;
use crate::geometry::{MAX_COORDINATE, within};

/// Triangles that a mesh can be built from. They are numbered from 0, and hits give those numbers.
///
/// A build reads each triangle more than once, and must get the same corners each time. A
/// threaded build reads from several threads.
pub trait TriangleSource: Sync {
    /// How many there are.
    fn triangle_count(&self) -> usize;

    /// The corners of the triangle numbered `triangle`, which is less than the count.
    ///
    /// # Errors
    /// If it names a vertex that does not exist.
    fn corners(&self, triangle: usize) -> Result<[[f32; 3]; 3], BuildError>;
}

/// A triangle's corners, which are in range and hold no −0.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn checked_corners(
    source: &(impl TriangleSource + ?Sized),
    triangle: usize,
) -> Result<[[f32; 3]; 3], BuildError> {
    let mut corners = source.corners(triangle)?;
    for corner in &mut corners {
        if !within(*corner, MAX_COORDINATE) {
            return Err(BuildError::BadVertex { triangle, position: *corner });
        }
        *corner = [corner[0] + 0.0, corner[1] + 0.0, corner[2] + 0.0];
    }
    Ok(corners)
}

/// A vertex index: `u16` or `u32`.
pub trait Index: Copy + Into<u32> + Sync + sealed::Sealed {}

mod sealed {
    pub trait Sealed {}
    impl Sealed for u16 {}
    impl Sealed for u32 {}
}
impl Index for u16 {}
impl Index for u32 {}

/// Looks a triangle's corners up among `vertices` of them.
#[cfg_attr(optimized, inline(always))]
fn gather<I: Index>(
    triangle: usize,
    indices: [I; 3],
    vertices: usize,
    position: impl Fn(usize) -> [f32; 3],
) -> Result<[[f32; 3]; 3], BuildError> {
    let corner = |index: I| match index.into() {
        index if (index as usize) < vertices => Ok(position(index as usize)),
        index => Err(BuildError::BadIndex { triangle, index, vertices }),
    };
    Ok([corner(indices[0])?, corner(indices[1])?, corner(indices[2])?])
}

/// A slice of vertices, and three indices into it for each triangle.
#[derive(Clone, Copy, Debug)]
pub struct Indexed<'a, V, I> {
    vertices: &'a [V],
    triangles: &'a [[I; 3]],
}

impl<'a, V: Copy + Into<[f32; 3]> + Sync, I: Index> Indexed<'a, V, I> {
    /// For a flat list of indices, pass `indices.as_chunks().0`.
    pub const fn new(vertices: &'a [V], triangles: &'a [[I; 3]]) -> Self {
        Indexed { vertices, triangles }
    }
}

impl<V: Copy + Into<[f32; 3]> + Sync, I: Index> TriangleSource for Indexed<'_, V, I> {
    fn triangle_count(&self) -> usize {
        self.triangles.len()
    }

    #[cfg_attr(optimized, inline(always))]
    fn corners(&self, triangle: usize) -> Result<[[f32; 3]; 3], BuildError> {
        gather(triangle, self.triangles[triangle], self.vertices.len(), |i| self.vertices[i].into())
    }
}

/// Indexed triangles whose positions lie among other data, as in a renderer's vertex buffer.
#[derive(Clone, Copy, Debug)]
pub struct Strided<'a, I> {
    bytes: &'a [u8],
    stride: usize,
    vertices: usize,
    triangles: &'a [[I; 3]],
}

impl<'a, I: Index> Strided<'a, I> {
    /// Vertex i is the three native `f32` at `bytes[i * stride..]`, which need not be aligned. The
    /// bytes may end with the last position.
    ///
    /// # Errors
    /// If `stride` is less than the 12 bytes of a position.
    pub const fn new(
        bytes: &'a [u8],
        stride: usize,
        triangles: &'a [[I; 3]],
    ) -> Result<Self, BuildError> {
        if stride < size_of::<[f32; 3]>() {
            return Err(BuildError::BadStride { stride });
        }
        let vertices = match bytes.len().checked_sub(size_of::<[f32; 3]>()) {
            Some(last) => last / stride + 1,
            None => 0,
        };
        Ok(Strided { bytes, stride, vertices, triangles })
    }
}

impl<I: Index> TriangleSource for Strided<'_, I> {
    fn triangle_count(&self) -> usize {
        self.triangles.len()
    }

    #[cfg_attr(optimized, inline(always))]
    fn corners(&self, triangle: usize) -> Result<[[f32; 3]; 3], BuildError> {
        gather(triangle, self.triangles[triangle], self.vertices, |i| {
            bytemuck::pod_read_unaligned(&self.bytes[i * self.stride..][..size_of::<[f32; 3]>()])
        })
    }
}

/// Triangles that each have their own three corners.
#[derive(Clone, Copy, Debug)]
pub struct Soup<'a, V>(&'a [[V; 3]]);

impl<'a, V: Copy + Into<[f32; 3]> + Sync> Soup<'a, V> {
    /// For a flat list of corners, pass `corners.as_chunks().0`.
    pub const fn new(triangles: &'a [[V; 3]]) -> Self {
        Soup(triangles)
    }
}

impl<V: Copy + Into<[f32; 3]> + Sync> TriangleSource for Soup<'_, V> {
    fn triangle_count(&self) -> usize {
        self.0.len()
    }

    #[cfg_attr(optimized, inline(always))]
    fn corners(&self, triangle: usize) -> Result<[[f32; 3]; 3], BuildError> {
        let [a, b, c] = self.0[triangle];
        Ok([a.into(), b.into(), c.into()])
    }
}

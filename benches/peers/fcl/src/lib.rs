//! FCL 0.7's triangle mesh, driven through `shim.cpp`.

use std::ffi::c_void;
use std::ptr::NonNull;

/// Where one body is in the frame of another.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Pose {
    /// Where its origin is.
    pub origin: [f32; 3],
    /// A unit quaternion.
    pub rotation: [f32; 4],
}

unsafe extern "C" {
    fn fcl_mesh_new(
        vertices: *const [f32; 3],
        vertex_count: usize,
        triangles: *const [u32; 3],
        triangle_count: usize,
    ) -> Option<NonNull<c_void>>;
    fn fcl_mesh_free(mesh: NonNull<c_void>);
    fn fcl_touches(a: NonNull<c_void>, b: NonNull<c_void>, pose: &Pose) -> bool;
    fn fcl_distance(a: NonNull<c_void>, b: NonNull<c_void>, pose: &Pose) -> f32;
}

/// A `BVHModel` of oriented boxes, and one of swept rectangles.
#[derive(Debug)]
pub struct Mesh(NonNull<c_void>);

impl Mesh {
    /// Builds both.
    pub fn new(vertices: &[[f32; 3]], triangles: &[[u32; 3]]) -> Self {
        assert!(triangles.as_flattened().iter().all(|&index| (index as usize) < vertices.len()));
        // SAFETY: the pointers and counts come from slices, and every index was just checked.
        let mesh = unsafe {
            fcl_mesh_new(vertices.as_ptr(), vertices.len(), triangles.as_ptr(), triangles.len())
        };
        Self(mesh.expect("FCL accepts the mesh"))
    }

    /// Whether the surfaces meet. It stops at the first pair of triangles that do.
    pub fn touches(&self, other: &Mesh, pose: &Pose) -> bool {
        // SAFETY: both meshes live until `drop`.
        unsafe { fcl_touches(self.0, other.0, pose) }
    }

    /// The distance between the surfaces. Their closest points are found too.
    pub fn distance(&self, other: &Mesh, pose: &Pose) -> f32 {
        // SAFETY: both meshes live until `drop`.
        unsafe { fcl_distance(self.0, other.0, pose) }
    }
}

impl Drop for Mesh {
    fn drop(&mut self) {
        // SAFETY: the mesh came from `fcl_mesh_new`, and is not used again.
        unsafe { fcl_mesh_free(self.0) }
    }
}

//! PhysX 5.1's triangle mesh, driven through `shim.cpp`. Both sides of a face hit.

use std::ffi::c_void;
use std::ptr::NonNull;

/// The motion of a box.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Cast {
    /// A unit quaternion.
    pub rotation: [f32; 4],
    /// Where its centre starts.
    pub origin: [f32; 3],
    /// A unit vector.
    pub direction: [f32; 3],
    /// How far it goes.
    pub length: f32,
}

unsafe extern "C" {
    fn physx_mesh_new(
        vertices: *const [f32; 3],
        vertex_count: usize,
        triangles: *const [u32; 3],
        triangle_count: usize,
        tuned: bool,
    ) -> Option<NonNull<c_void>>;
    fn physx_mesh_free(mesh: NonNull<c_void>);
    fn physx_cast_boxes(
        mesh: NonNull<c_void>,
        half_size: &[f32; 3],
        casts: *const Cast,
        count: usize,
        distances: *mut f32,
    );
    fn physx_distances(
        mesh: NonNull<c_void>,
        points: *const [f32; 3],
        count: usize,
        distances: *mut f32,
    );
}

/// A `PxTriangleMesh`.
#[derive(Debug)]
pub struct Mesh(NonNull<c_void>);

impl Mesh {
    /// Cooks it: by default, or `tuned` with the surface area heuristic and boxes that are not quantised.
    pub fn new(vertices: &[[f32; 3]], triangles: &[[u32; 3]], tuned: bool) -> Self {
        assert!(triangles.as_flattened().iter().all(|&index| (index as usize) < vertices.len()));
        // SAFETY: the pointers and counts come from slices, and every index was just checked.
        let mesh = unsafe {
            physx_mesh_new(
                vertices.as_ptr(),
                vertices.len(),
                triangles.as_ptr(),
                triangles.len(),
                tuned,
            )
        };
        Self(mesh.expect("PhysX accepts the mesh"))
    }

    /// Writes how far each box goes, or infinity for a miss.
    pub fn cast_boxes(&self, half_size: [f32; 3], casts: &[Cast], distances: &mut [f32]) {
        assert_eq!(casts.len(), distances.len());
        let (count, distances) = (casts.len(), distances.as_mut_ptr());
        // SAFETY: the mesh lives until `drop`, and both slices have the length given.
        unsafe { physx_cast_boxes(self.0, &half_size, casts.as_ptr(), count, distances) }
    }

    /// Writes the distance from each point to its closest point on the mesh.
    pub fn distances(&self, points: &[[f32; 3]], distances: &mut [f32]) {
        assert_eq!(points.len(), distances.len());
        // SAFETY: the mesh lives until `drop`, and both slices have the length given.
        unsafe { physx_distances(self.0, points.as_ptr(), points.len(), distances.as_mut_ptr()) }
    }
}

impl Drop for Mesh {
    fn drop(&mut self) {
        // SAFETY: this releases the one reference that `new` took.
        unsafe { physx_mesh_free(self.0) }
    }
}

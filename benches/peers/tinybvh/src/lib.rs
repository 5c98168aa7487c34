//! tinybvh 1.6.8's 8-wide layout for CPUs, driven through `shim.cpp`.

use std::ffi::c_void;
use std::ptr::NonNull;

/// An endless ray. tinybvh makes its direction a unit vector, so its `t` is a distance.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Ray {
    /// Where it starts.
    pub origin: [f32; 3],
    /// Where it goes.
    pub direction: [f32; 3],
}

unsafe extern "C" {
    fn tinybvh_mesh_new(corners: *const [[f32; 3]; 3], triangles: u32) -> NonNull<c_void>;
    fn tinybvh_mesh_free(mesh: NonNull<c_void>);
    fn tinybvh_closest(mesh: NonNull<c_void>, rays: *const Ray, ts: *mut f32, count: usize);
    fn tinybvh_any(mesh: NonNull<c_void>, rays: *const Ray, blocked: *mut bool, count: usize);
}

/// A `BVH8_CPU`, from the default builder.
#[derive(Debug)]
pub struct Mesh(NonNull<c_void>);

impl Mesh {
    /// Builds the tree.
    pub fn new(triangles: &[[[f32; 3]; 3]]) -> Self {
        let count = triangles.len().try_into().expect("the count fits 32 bits");
        // SAFETY: the pointer and the count come from a slice, which the shim copies.
        Self(unsafe { tinybvh_mesh_new(triangles.as_ptr(), count) })
    }

    /// Writes the `t` of each ray's closest hit, or infinity.
    pub fn closest(&self, rays: &[Ray], ts: &mut [f32]) {
        assert_eq!(rays.len(), ts.len());
        // SAFETY: the mesh lives until `drop`, and both slices have the length given.
        unsafe { tinybvh_closest(self.0, rays.as_ptr(), ts.as_mut_ptr(), rays.len()) }
    }

    /// Writes whether each ray hits.
    pub fn any(&self, rays: &[Ray], blocked: &mut [bool]) {
        assert_eq!(rays.len(), blocked.len());
        // SAFETY: the mesh lives until `drop`, and both slices have the length given.
        unsafe { tinybvh_any(self.0, rays.as_ptr(), blocked.as_mut_ptr(), rays.len()) }
    }
}

impl Drop for Mesh {
    fn drop(&mut self) {
        // SAFETY: the mesh came from `tinybvh_mesh_new`, and is not used again.
        unsafe { tinybvh_mesh_free(self.0) }
    }
}

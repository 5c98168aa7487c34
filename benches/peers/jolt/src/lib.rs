//! Jolt 5.6's mesh shape, driven through `shim.cpp`. Both sides of a face hit.
//!
//! Every query writes the fraction of its motion at the first hit, or infinity for a miss.

use std::ffi::c_void;
use std::ptr::NonNull;

/// A motion from `origin` to `origin + motion`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Cast {
    origin: [f32; 3],
    motion: [f32; 3],
    rotation: [f32; 4],
}

impl Cast {
    /// A cast of a ray, a sphere or a capsule whose axis is y.
    pub fn new(origin: [f32; 3], motion: [f32; 3]) -> Self {
        Self { origin, motion, rotation: [0.0, 0.0, 0.0, 1.0] }
    }

    /// Turns the capsule so that it lies along the unit vector `axis`.
    pub fn with_axis(self, axis: [f32; 3]) -> Self {
        // A capsule is the same both ways up, and the upper way is never a half turn from y.
        let [x, y, z] = axis.map(|value| value * axis[1].signum());
        let length = (2.0 + 2.0 * y).sqrt();
        Self { rotation: [z, 0.0, -x, 1.0 + y].map(|value| value / length), ..self }
    }
}

unsafe extern "C" {
    fn jolt_mesh_new(
        vertices: *const [f32; 3],
        vertex_count: usize,
        triangles: *const [u32; 3],
        triangle_count: usize,
        triangles_per_leaf: u32,
    ) -> Option<NonNull<c_void>>;
    fn jolt_mesh_free(mesh: NonNull<c_void>);
    fn jolt_mesh_bytes(mesh: NonNull<c_void>) -> usize;
    fn jolt_cast_rays(mesh: NonNull<c_void>, casts: *const Cast, count: usize, fractions: *mut f32);
    fn jolt_cast_spheres(
        mesh: NonNull<c_void>,
        radius: f32,
        casts: *const Cast,
        count: usize,
        fractions: *mut f32,
    );
    fn jolt_cast_capsules(
        mesh: NonNull<c_void>,
        radius: f32,
        half_axis: f32,
        casts: *const Cast,
        count: usize,
        fractions: *mut f32,
    );
}

/// A Jolt `MeshShape`.
#[derive(Debug)]
pub struct Mesh(NonNull<c_void>);

impl Mesh {
    /// Builds the shape. Jolt's default is 8 triangles a leaf.
    pub fn new(vertices: &[[f32; 3]], triangles: &[[u32; 3]], triangles_per_leaf: u32) -> Self {
        assert!(triangles.as_flattened().iter().all(|&index| (index as usize) < vertices.len()));
        // SAFETY: the pointers and counts come from slices, and every index was just checked.
        let shape = unsafe {
            jolt_mesh_new(
                vertices.as_ptr(),
                vertices.len(),
                triangles.as_ptr(),
                triangles.len(),
                triangles_per_leaf,
            )
        };
        Self(shape.expect("Jolt accepts the mesh"))
    }

    /// The memory that the shape takes.
    pub fn bytes(&self) -> usize {
        // SAFETY: the shape lives until `drop`.
        unsafe { jolt_mesh_bytes(self.0) }
    }

    /// Casts rays.
    pub fn cast_rays(&self, casts: &[Cast], fractions: &mut [f32]) {
        assert_eq!(casts.len(), fractions.len());
        // SAFETY: the shape is live, and both slices have the length given.
        unsafe { jolt_cast_rays(self.0, casts.as_ptr(), casts.len(), fractions.as_mut_ptr()) }
    }

    /// Sweeps spheres.
    pub fn cast_spheres(&self, radius: f32, casts: &[Cast], fractions: &mut [f32]) {
        assert_eq!(casts.len(), fractions.len());
        // SAFETY: the shape is live, and both slices have the length given.
        unsafe {
            jolt_cast_spheres(self.0, radius, casts.as_ptr(), casts.len(), fractions.as_mut_ptr())
        }
    }

    /// Sweeps capsules whose axes reach `half_axis` each way from the origin.
    pub fn cast_capsules(
        &self,
        radius: f32,
        half_axis: f32,
        casts: &[Cast],
        fractions: &mut [f32],
    ) {
        assert_eq!(casts.len(), fractions.len());
        // SAFETY: the shape is live, and both slices have the length given.
        unsafe {
            jolt_cast_capsules(
                self.0,
                radius,
                half_axis,
                casts.as_ptr(),
                casts.len(),
                fractions.as_mut_ptr(),
            )
        }
    }
}

impl Drop for Mesh {
    fn drop(&mut self) {
        // SAFETY: this releases the one reference that `new` took.
        unsafe { jolt_mesh_free(self.0) }
    }
}

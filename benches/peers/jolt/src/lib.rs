//! Jolt 5.6's mesh shape, driven through `shim.cpp`. Both sides of a face hit.
//!
//! Every cast writes the fraction of its motion at the first hit, or infinity for a miss.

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
    /// A cast of a ray or of a shape that is not turned. A capsule's axis is then y.
    pub fn new(origin: [f32; 3], motion: [f32; 3]) -> Self {
        Self { origin, motion, rotation: [0.0, 0.0, 0.0, 1.0] }
    }

    /// Turns the shape by a unit quaternion.
    pub fn with_rotation(self, rotation: [f32; 4]) -> Self {
        Self { rotation, ..self }
    }

    /// Turns the capsule so that it lies along the unit vector `axis`.
    pub fn with_axis(self, axis: [f32; 3]) -> Self {
        // A capsule is the same both ways up, and the upper way is never a half turn from y.
        let [x, y, z] = axis.map(|value| value * axis[1].signum());
        let length = (2.0 + 2.0 * y).sqrt();
        self.with_rotation([z, 0.0, -x, 1.0 + y].map(|value| value / length))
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
    fn jolt_height_field_new(
        heights: *const f32,
        side: u32,
        block_size: u32,
    ) -> Option<NonNull<c_void>>;
    fn jolt_box_new(half_size: &[f32; 3]) -> Option<NonNull<c_void>>;
    fn jolt_hull_new(points: *const [f32; 3], count: usize) -> Option<NonNull<c_void>>;
    fn jolt_shape_free(shape: NonNull<c_void>);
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
    fn jolt_cast_convex(
        mesh: NonNull<c_void>,
        shape: NonNull<c_void>,
        casts: *const Cast,
        count: usize,
        fractions: *mut f32,
    );
    fn jolt_manifolds(
        mesh: NonNull<c_void>,
        shape: NonNull<c_void>,
        margin: f32,
        poses: *const Cast,
        count: usize,
        depths: *mut f32,
    ) -> usize;
}

/// A Jolt `BoxShape` or `ConvexHullShape`, with sharp edges.
#[derive(Debug)]
pub struct Convex(NonNull<c_void>);

impl Convex {
    /// A box.
    pub fn cuboid(half_size: [f32; 3]) -> Self {
        // SAFETY: the function only reads the three numbers.
        Self(unsafe { jolt_box_new(&half_size) }.expect("Jolt accepts the box"))
    }

    /// The hull of these points.
    pub fn hull(points: &[[f32; 3]]) -> Self {
        // SAFETY: the pointer and the count come from a slice.
        Self(
            unsafe { jolt_hull_new(points.as_ptr(), points.len()) }.expect("Jolt accepts the hull"),
        )
    }
}

impl Drop for Convex {
    fn drop(&mut self) {
        // SAFETY: this releases the one reference that was taken when it was made.
        unsafe { jolt_shape_free(self.0) }
    }
}

/// A Jolt `MeshShape` or `HeightFieldShape`.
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

    /// A square height field of unit cells, with the default of 8 bits a sample. Jolt's default block
    /// is 2 cells across.
    pub fn height_field(heights: &[f32], block_size: u32) -> Self {
        let side = heights.len().isqrt() as u32;
        // SAFETY: the slice has at least the square of `side` values.
        let shape = unsafe { jolt_height_field_new(heights.as_ptr(), side, block_size) };
        Self(shape.expect("Jolt accepts the height field"))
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

    /// Sweeps a box or a hull.
    pub fn cast_convex(&self, shape: &Convex, casts: &[Cast], fractions: &mut [f32]) {
        assert_eq!(casts.len(), fractions.len());
        let (count, fractions) = (casts.len(), fractions.as_mut_ptr());
        // SAFETY: the shapes are live, and both slices have the length given.
        unsafe { jolt_cast_convex(self.0, shape.0, casts.as_ptr(), count, fractions) }
    }

    /// Finds the manifolds of a shape at the start of each cast, and writes the greatest depth, or
    /// minus infinity. Returns how many contact points there are in all.
    pub fn manifolds(
        &self,
        shape: &Convex,
        margin: f32,
        poses: &[Cast],
        depths: &mut [f32],
    ) -> usize {
        assert_eq!(poses.len(), depths.len());
        let (count, depths) = (poses.len(), depths.as_mut_ptr());
        // SAFETY: the shapes are live, and both slices have the length given.
        unsafe { jolt_manifolds(self.0, shape.0, margin, poses.as_ptr(), count, depths) }
    }
}

impl Drop for Mesh {
    fn drop(&mut self) {
        // SAFETY: this releases the one reference that `new` took.
        unsafe { jolt_shape_free(self.0) }
    }
}

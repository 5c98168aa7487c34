//! Jolt 5.6's `CharacterVirtual` with steps and snapping, driven through `shim.cpp`. y is up.

use std::ffi::c_void;
use std::ptr::NonNull;

/// The size of an upright capsule, and how it walks.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Build {
    /// How far its axis reaches each way from its centre.
    pub half_axis: f32,
    /// Its radius.
    pub radius: f32,
    /// The highest ledge that it steps onto.
    pub step_height: f32,
    /// How far it is pulled down to stay on the ground.
    pub snap_distance: f32,
}

unsafe extern "C" {
    fn jolt_level_new(
        vertices: *const [f32; 3],
        vertex_count: usize,
        triangles: *const [u32; 3],
        triangle_count: usize,
        triangles_per_leaf: u32,
    ) -> Option<NonNull<c_void>>;
    fn jolt_level_free(level: NonNull<c_void>);
    fn jolt_level_populate(
        level: NonNull<c_void>,
        build: &Build,
        centers: *const [f32; 3],
        count: usize,
        is_crowd: bool,
    );
    fn jolt_level_place(level: NonNull<c_void>, index: usize, center: &[f32; 3]);
    fn jolt_level_step(
        level: NonNull<c_void>,
        seconds: f32,
        velocities: *const [f32; 3],
        centers: *mut [f32; 3],
        on_ground: *mut bool,
    );
}

/// A physics system with one still mesh, and the characters on it.
#[derive(Debug)]
pub struct Level {
    raw: NonNull<c_void>,
    count: usize,
}

impl Level {
    /// Builds it, with no characters.
    ///
    /// # Panics
    /// If an index is out of range, or Jolt refuses the mesh.
    pub fn new(vertices: &[[f32; 3]], triangles: &[[u32; 3]], triangles_per_leaf: u32) -> Level {
        assert!(triangles.as_flattened().iter().all(|&index| (index as usize) < vertices.len()));
        // SAFETY: the pointers and counts are those of slices, and the indices are in range.
        let raw = unsafe {
            jolt_level_new(
                vertices.as_ptr(),
                vertices.len(),
                triangles.as_ptr(),
                triangles.len(),
                triangles_per_leaf,
            )
        };
        Level { raw: raw.expect("Jolt takes the mesh"), count: 0 }
    }

    /// Replaces the characters. In a crowd they block each other.
    pub fn populate(&mut self, build: &Build, centers: &[[f32; 3]], is_crowd: bool) {
        self.count = centers.len();
        // SAFETY: the level is alive, and the pointer and count are those of a slice.
        unsafe { jolt_level_populate(self.raw, build, centers.as_ptr(), self.count, is_crowd) }
    }

    /// Puts one character somewhere else.
    pub fn place(&mut self, index: usize, center: [f32; 3]) {
        assert!(index < self.count);
        // SAFETY: the level is alive, and has that character.
        unsafe { jolt_level_place(self.raw, index, &center) }
    }

    /// Moves each character at its velocity, and writes where it is and whether on the ground.
    pub fn step(
        &mut self,
        seconds: f32,
        velocities: &[[f32; 3]],
        centers: &mut [[f32; 3]],
        on_ground: &mut [bool],
    ) {
        assert_eq!([velocities.len(), centers.len(), on_ground.len()], [self.count; 3]);
        let (centers, on_ground) = (centers.as_mut_ptr(), on_ground.as_mut_ptr());
        // SAFETY: the level is alive, and each slice has an item for each character.
        unsafe { jolt_level_step(self.raw, seconds, velocities.as_ptr(), centers, on_ground) }
    }
}

impl Drop for Level {
    fn drop(&mut self) {
        // SAFETY: the level is alive, and nothing else points to it.
        unsafe { jolt_level_free(self.raw) }
    }
}

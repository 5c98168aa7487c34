//! Jolt 5.6's broad phase over instances of one shape, driven through `shim.cpp`.

use std::ffi::c_void;
use std::ptr::NonNull;

/// Where one instance is.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Place {
    /// Which instance.
    pub number: u32,
    /// Of its origin.
    pub position: [f32; 3],
    /// A unit quaternion.
    pub rotation: [f32; 4],
}

/// An origin and a motion.
pub type Segment = [[f32; 3]; 2];

unsafe extern "C" {
    fn jolt_world_new(
        corners: *const [[f32; 3]; 3],
        triangles: usize,
        half_size: &[f32; 3],
        places: *const Place,
        count: usize,
        moving: u32,
    ) -> NonNull<c_void>;
    fn jolt_world_free(world: NonNull<c_void>);
    fn jolt_world_update(
        world: NonNull<c_void>,
        moved: *const Place,
        moves: usize,
        replaced: *const Place,
        replacements: usize,
    );
    fn jolt_world_cast(
        world: NonNull<c_void>,
        segments: *const Segment,
        count: usize,
        fractions: *mut f32,
    );
}

/// Bodies in a `BroadPhaseQuadTree`.
pub struct World {
    world: NonNull<c_void>,
    count: usize,
}

impl World {
    /// Instances of the triangles or, if there are none, of a box. The first `moving` have a layer of
    /// their own.
    pub fn new(
        triangles: &[[[f32; 3]; 3]],
        half_size: [f32; 3],
        places: &[Place],
        moving: u32,
    ) -> World {
        assert!((0..).zip(places).all(|(number, place)| place.number == number));
        let count = places.len();
        // SAFETY: the pointers come with their slices' lengths, and every number is below the count.
        let world = unsafe {
            jolt_world_new(
                triangles.as_ptr(),
                triangles.len(),
                &half_size,
                places.as_ptr(),
                count,
                moving,
            )
        };
        World { world, count }
    }

    /// One frame: moves some, and removes others to insert new ones with their numbers, which must rise.
    pub fn update(&mut self, moved: &[Place], replaced: &[Place]) {
        assert!(moved.iter().chain(replaced).all(|place| (place.number as usize) < self.count));
        assert!(replaced.is_sorted_by(|a, b| a.number < b.number));
        // SAFETY: the pointers come with their lengths, each number names a body, and none is removed twice.
        unsafe {
            jolt_world_update(
                self.world,
                moved.as_ptr(),
                moved.len(),
                replaced.as_ptr(),
                replaced.len(),
            )
        }
    }

    /// Writes the fraction of each segment at its first hit, or infinity for a miss.
    pub fn cast(&self, segments: &[Segment], fractions: &mut [f32]) {
        assert_eq!(segments.len(), fractions.len());
        // SAFETY: both slices have the length that is passed.
        unsafe {
            jolt_world_cast(self.world, segments.as_ptr(), segments.len(), fractions.as_mut_ptr())
        }
    }
}

impl Drop for World {
    fn drop(&mut self) {
        // SAFETY: it came from `jolt_world_new`, and is not used again.
        unsafe { jolt_world_free(self.world) }
    }
}

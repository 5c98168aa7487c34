//! Embree 4 on one thread, through the few functions of its C API that the benchmarks need.

use hitscan::Ray;
use std::ffi::{c_char, c_void};
use std::hint::black_box;
use std::ptr::{copy_nonoverlapping, null_mut};

type Handle = *mut c_void;

/// `RTCRayHit` for `N` rays: rows of origin, start, direction, time and end; of mask, id and flags;
/// of normal and barycentrics; and of primitive, geometry and instance.
#[repr(C, align(32))]
struct RayHits<const N: usize> {
    ray: [[f32; N]; 9],
    tags: [[u32; N]; 3],
    surface: [[f32; N]; 5],
    ids: [[u32; N]; 4],
}

/// `RTCIntersectArguments`, with every pointer null.
#[repr(C)]
struct Arguments {
    flags: u32,
    features: u32,
    pointers: [usize; 3],
}

#[link(name = "embree4")]
unsafe extern "C" {
    fn rtcNewDevice(config: *const c_char) -> Handle;
    fn rtcGetDeviceError(device: Handle) -> u32;
    fn rtcNewScene(device: Handle) -> Handle;
    fn rtcSetSceneBuildQuality(scene: Handle, quality: u32);
    fn rtcCommitScene(scene: Handle);
    fn rtcReleaseScene(scene: Handle);
    fn rtcNewGeometry(device: Handle, kind: u32) -> Handle;
    fn rtcSetGeometryBuildQuality(geometry: Handle, quality: u32);
    fn rtcSetNewGeometryBuffer(
        geometry: Handle,
        kind: u32,
        slot: u32,
        format: u32,
        stride: usize,
        count: usize,
    ) -> *mut c_void;
    fn rtcSetGeometryInstancedScene(geometry: Handle, scene: Handle);
    fn rtcSetGeometryTransform(geometry: Handle, step: u32, format: u32, matrix: *const f32);
    fn rtcCommitGeometry(geometry: Handle);
    fn rtcAttachGeometry(scene: Handle, geometry: Handle) -> u32;
    fn rtcReleaseGeometry(geometry: Handle);
    fn rtcIntersect1(scene: Handle, ray: *mut RayHits<1>, arguments: *mut Arguments);
    fn rtcOccluded1(scene: Handle, ray: *mut RayHits<1>, arguments: *mut Arguments);
    fn rtcIntersect8(
        valid: *const RayMask,
        scene: Handle,
        rays: *mut RayHits<8>,
        arguments: *mut Arguments,
    );
}

#[repr(C, align(32))]
struct RayMask([i32; 8]);

const TRIANGLES: u32 = 0;
const INSTANCE: u32 = 121;
const INDEX_BUFFER: u32 = 0;
const VERTEX_BUFFER: u32 = 1;
const UINT3: u32 = 0x5003;
const FLOAT3: u32 = 0x9003;
const FLOAT3X4_COLUMNS: u32 = 0x9234;
const COHERENT: u32 = 1 << 16;

thread_local! {
    // SAFETY: the configuration is a C string.
    static DEVICE: Handle = unsafe { rtcNewDevice(c"threads=1".as_ptr()) };
}

impl<const N: usize> RayHits<N> {
    #[inline(always)]
    fn new(rays: &[Ray; N]) -> Self {
        let rows = |ray: &Ray| {
            let ([x, y, z], [dx, dy, dz]) = (ray.origin(), ray.direction());
            [x, y, z, ray.t_min(), dx, dy, dz, 0.0, ray.t_max()]
        };
        RayHits {
            ray: std::array::from_fn(|row| std::array::from_fn(|lane| rows(&rays[lane])[row])),
            tags: [[u32::MAX; N], [0; N], [0; N]],
            surface: [[0.0; N]; 5],
            ids: [[u32::MAX; N]; 4],
        }
    }

    #[inline(always)]
    fn t(&self, lane: usize) -> f32 {
        if black_box(self).ids[1][lane] == u32::MAX { f32::INFINITY } else { self.ray[8][lane] }
    }
}

/// How hard Embree works on a tree.
#[derive(Clone, Copy)]
pub enum Quality {
    /// Its Morton builder.
    Low = 0,
    /// Its default.
    Medium = 1,
}

/// A committed scene in Embree's default mode.
pub struct Scene(Handle);

impl Scene {
    /// A scene of the geometries that `fill` makes of the device and passes to its second argument.
    fn new(quality: Quality, fill: impl FnOnce(Handle, &dyn Fn(Handle))) -> Scene {
        let device = DEVICE.with(|device| *device);
        // SAFETY: every handle is live, and a scene keeps the geometries that are attached to it.
        unsafe {
            let scene = rtcNewScene(device);
            rtcSetSceneBuildQuality(scene, quality as u32);
            fill(device, &|geometry| {
                rtcCommitGeometry(geometry);
                rtcAttachGeometry(scene, geometry);
                rtcReleaseGeometry(geometry);
            });
            rtcCommitScene(scene);
            assert_eq!(rtcGetDeviceError(device), 0, "Embree failed");
            Scene(scene)
        }
    }

    /// One mesh.
    #[inline(never)]
    pub fn mesh(vertices: &[[f32; 3]], triangles: &[[u32; 3]], quality: Quality) -> Scene {
        assert!(triangles.as_flattened().iter().all(|&index| (index as usize) < vertices.len()));
        // SAFETY: each buffer is made as large as what is copied to it, and the indices are in range.
        Scene::new(quality, |device, attach| unsafe {
            let geometry = rtcNewGeometry(device, TRIANGLES);
            rtcSetGeometryBuildQuality(geometry, quality as u32);
            let buffer =
                rtcSetNewGeometryBuffer(geometry, VERTEX_BUFFER, 0, FLOAT3, 12, vertices.len());
            copy_nonoverlapping(vertices.as_ptr(), buffer.cast(), vertices.len());
            let buffer =
                rtcSetNewGeometryBuffer(geometry, INDEX_BUFFER, 0, UINT3, 12, triangles.len());
            copy_nonoverlapping(triangles.as_ptr(), buffer.cast(), triangles.len());
            attach(geometry);
        })
    }

    /// Scenes of one mesh, each placed by the three columns of a matrix and a translation.
    #[inline(never)]
    pub fn instances(placed: &[(&Scene, [[f32; 3]; 4])]) -> Scene {
        Scene::new(Quality::Medium, |device, attach| {
            for (scene, columns) in placed {
                // SAFETY: an instance keeps its scene alive, and the matrix has twelve numbers.
                unsafe {
                    let geometry = rtcNewGeometry(device, INSTANCE);
                    rtcSetGeometryInstancedScene(geometry, scene.0);
                    rtcSetGeometryTransform(
                        geometry,
                        0,
                        FLOAT3X4_COLUMNS,
                        columns.as_flattened().as_ptr(),
                    );
                    attach(geometry);
                }
            }
        })
    }

    /// Writes the `t` of each ray's closest hit, or infinity.
    #[inline(never)]
    pub fn closest(&self, rays: &[Ray], ts: &mut [f32]) {
        for (ray, t) in rays.iter().zip(ts) {
            let mut query = RayHits::new(std::array::from_ref(ray));
            // SAFETY: the scene is committed, and the query has the layout of `RTCRayHit`.
            unsafe { rtcIntersect1(self.0, &mut query, null_mut()) };
            *t = query.t(0);
        }
    }

    /// Writes whether each ray hits.
    #[inline(never)]
    pub fn any(&self, rays: &[Ray], blocked: &mut [bool]) {
        for (ray, blocked) in rays.iter().zip(blocked) {
            let mut query = RayHits::new(std::array::from_ref(ray));
            // SAFETY: the scene is committed, and the query starts with an `RTCRay`.
            unsafe { rtcOccluded1(self.0, &mut query, null_mut()) };
            *blocked = query.ray[8][0] < 0.0;
        }
    }

    /// As [`Scene::closest`], in coherent packets of eight.
    #[inline(never)]
    pub fn closest_in_packets(&self, rays: &[Ray], ts: &mut [f32]) {
        assert!(rays.len().is_multiple_of(8));
        for (rays, ts) in rays.as_chunks::<8>().0.iter().zip(ts.as_chunks_mut::<8>().0) {
            let mut query = RayHits::new(rays);
            let mut arguments = Arguments { flags: COHERENT, features: u32::MAX, pointers: [0; 3] };
            // SAFETY: the scene is committed, and the query has the layout of `RTCRayHit8`.
            unsafe { rtcIntersect8(&RayMask([-1; 8]), self.0, &mut query, &mut arguments) };
            *ts = std::array::from_fn(|lane| query.t(lane));
        }
    }
}

impl Drop for Scene {
    fn drop(&mut self) {
        // SAFETY: the handle is this value's own reference to the scene.
        unsafe { rtcReleaseScene(self.0) }
    }
}

//! A ray against a mesh's boxes and triangles.

use super::Attributes;
use super::view::Blocks;
use crate::query::{Options, Sink};
use crate::tree::Probe;
use crate::{Aabb, Feature, Hit, Ray};
use hitscan_kernels::{
    Backend, Block, Corners, Entered, Job, Node, Pierce, Real, Shear, Slabs, Vec3, padding,
};

/// One ray on its way through one mesh.
pub(crate) struct RayTest<'a, T, S: ?Sized> {
    slabs: Slabs,
    shear: Shear,
    /// The least of the ray's end and the sink's limit, and finite.
    limit: f32,
    ray: &'a Ray,
    attributes: &'a Attributes<'a>,
    options: &'a Options<'a, T>,
    sink: &'a mut S,
}

impl<'a, T, S: Sink + ?Sized> RayTest<'a, T, S> {
    #[inline(always)]
    pub(crate) fn new(
        ray: &'a Ray,
        attributes: &'a Attributes<'a>,
        options: &'a Options<'a, T>,
        sink: &'a mut S,
    ) -> Self {
        RayTest {
            slabs: Slabs::new(ray.origin, ray.direction, ray.t_min, [0.0; 3]),
            shear: Shear::new(ray.origin, ray.direction),
            limit: ray.t_max.smaller(f32::MAX).smaller(sink.limit()),
            ray,
            attributes,
            options,
            sink,
        }
    }
}

/// A test for each castable ray of a batch. Every sink is reset as its ray comes up.
pub(crate) struct RayTests<'a, T, S> {
    rays: core::slice::Iter<'a, Ray>,
    attributes: &'a Attributes<'a>,
    options: &'a Options<'a, T>,
    sinks: core::slice::IterMut<'a, S>,
}

impl<'a, T, S> RayTests<'a, T, S> {
    #[inline(always)]
    pub(crate) fn new(
        rays: &'a [Ray],
        attributes: &'a Attributes<'a>,
        options: &'a Options<'a, T>,
        sinks: &'a mut [S],
    ) -> Self {
        RayTests { rays: rays.iter(), attributes, options, sinks: sinks.iter_mut() }
    }
}

impl<'a, T, S: Sink + Default> Iterator for RayTests<'a, T, S> {
    type Item = RayTest<'a, T, S>;

    #[inline(always)]
    fn next(&mut self) -> Option<RayTest<'a, T, S>> {
        loop {
            let (ray, sink) = (self.rays.next()?, self.sinks.next()?);
            *sink = S::default();
            if ray.is_castable() {
                return Some(RayTest::new(ray, self.attributes, self.options, sink));
            }
        }
    }
}

impl<T, S: Sink + ?Sized> Probe for RayTest<'_, T, S> {
    const PLAIN: bool = true;

    #[inline(always)]
    fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        distance: f32,
    ) -> Entered<W> {
        backend.enter(&self.slabs, node, distance)
    }

    #[inline(always)]
    fn takes_any(&self) -> bool {
        // Asking a `dyn Sink` would be a call at every node.
        size_of::<&S>() == size_of::<usize>() && self.sink.ends_at_first()
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[inline(always)]
    fn distance(&self, t: f32) -> f32 {
        self.slabs.distance(t)
    }
}

impl<T, S: Sink + ?Sized> Blocks for RayTest<'_, T, S> {
    #[inline(always)]
    fn block<B: Backend>(&mut self, backend: B, block: &Block, count: usize) {
        // The ids are on a line of their own, which would otherwise be a second wait for memory.
        backend.prefetch(block.ids.as_ptr().cast());
        let lanes = backend.candidates(&self.shear, block, count);
        if lanes != 0 {
            backend.call(Settle { test: self, block, lanes });
        }
    }

    #[cfg(microcontroller)]
    #[inline(always)]
    fn stored<B: Backend, L: super::Layout>(
        &mut self,
        backend: B,
        stored: &super::view::Stored<'_, '_, L>,
    ) {
        let lanes =
            stored.sift(backend, |block, count| backend.candidates(&self.shear, block, count));
        for lane in (0..Block::LANES).filter(|lane| lanes >> lane & 1 != 0) {
            let triangle = stored.triangle(lane);
            self.settle(triangle.primitive, &triangle.corners);
        }
    }
}

/// The triangles of a block that the lanes could not rule out. Settling them is a function of its
/// own, which leaves the registers to the loop over nodes.
struct Settle<'t, 'a, T, S: ?Sized> {
    test: &'t mut RayTest<'a, T, S>,
    block: &'t Block,
    lanes: u32,
}

impl<T, S: Sink + ?Sized> Job for Settle<'_, '_, T, S> {
    type Output = ();

    #[inline(always)]
    fn run<B: Backend>(self, _: B) {
        let Settle { test, block, mut lanes } = self;
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize % Block::LANES;
            lanes &= lanes - 1;
            test.settle(block.ids[lane], (block, lane));
        }
    }
}

impl<T, S: Sink + ?Sized> RayTest<'_, T, S> {
    /// Gives one triangle the exact test and the filters.
    #[cfg_attr(not(microcontroller), inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn settle(&mut self, id: u32, triangle: impl Corners) {
        let (ray, options) = (self.ray, self.options);
        let Some(pierce) = self.shear.pierce(triangle, ray.t_min) else { return };
        let counts = (ray.t_min <= pierce.t) & (pierce.t <= self.limit)
            && !(options.cull_back_faces && pierce.facing > 0.0)
            && self.attributes.admits(id, options.mask)
            && (ray.leaving.is_none()
                || !is_left(ray, options.origin_errors, triangle.get(), pierce.facing));
        if counts {
            self.offer(id, triangle, &pierce);
        }
    }

    #[cfg_attr(not(microcontroller), inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn offer(&mut self, id: u32, triangle: impl Corners, pierce: &Pierce) {
        let ray = self.ray;
        self.options.offer(
            self.sink,
            #[inline(always)]
            || describe(ray, triangle.get(), id, pierce),
        );
        self.limit = self.limit.smaller(self.sink.limit());
    }
}

/// (b − a) × (c − a). In `f64` even a sliver's is accurate, and it neither overflows nor underflows.
#[cfg_attr(not(microcontroller), inline(always))]
pub(crate) fn area_normal([a, b, c]: [Vec3<f64>; 3]) -> Vec3<f64> {
    (b - a).cross(c - a)
}

#[cfg_attr(not(microcontroller), inline(always))]
fn widen([a, b, c]: [[f32; 3]; 3]) -> [Vec3<f64>; 3] {
    [Vec3::from(a).widen(), Vec3::from(b).widen(), Vec3::from(c).widen()]
}

/// Whether a triangle is part of the surface that the ray leaves.
#[inline(never)]
pub(crate) fn is_left(
    ray: &Ray,
    errors: Option<&[f32; 3]>,
    corners: [[f32; 3]; 3],
    facing: f64,
) -> bool {
    let Some(origin_error) = ray.leaving else { return false };
    let bounds = Aabb::around(corners);
    let errors = errors.map_or(Vec3::splat(origin_error), |&errors| errors.into());
    let margin = errors.larger(Vec3::splat(padding(bounds.largest_magnitude())));
    let near = Aabb::new(
        (Vec3::from(bounds.min) - margin).to_array(),
        (Vec3::from(bounds.max) + margin).to_array(),
    );
    let corners = widen(corners);
    let normal = area_normal(corners);
    let height = normal.dot(Vec3::from(ray.origin).widen() - corners[0]);
    let margin = margin.widen();
    let leeway = Vec3::new(normal.x * margin.x, normal.y * margin.y, normal.z * margin.z);
    // Without the box, a far triangle seen edge-on would be left too, and the ray could leak there.
    facing == 0.0 || near.contains(ray.origin) && height * height <= leeway.length_squared()
}

/// Fills in a hit. The point comes from the corners, not from the ray, so it is on the surface to
/// within its own rounding however far the ray has come.
#[inline(always)]
pub(crate) fn describe(ray: &Ray, corners: [[f32; 3]; 3], primitive: u32, pierce: &Pierce) -> Hit {
    let [u, v, w] = pierce.weights;
    let weights = Vec3::from(pierce.weights) * (1.0 / (u + v + w));
    let [a, b, c] = widen(corners);
    let front_face = pierce.facing <= 0.0;
    let (normal, face_normal) = match area_normal([a, b, c]).normalized() {
        Some(front) => (front * if front_face { 1.0 } else { -1.0 }, front),
        None => {
            let normal = against(ray);
            (normal, normal)
        }
    };
    let (feature, site) =
        if u * v * w == 0.0 { boundary(corners, pierce.weights) } else { (Feature::Face, 0) };
    Hit {
        t: pierce.t,
        point: (a * weights.x + b * weights.y + c * weights.z).to_result(),
        normal: normal.to_result(),
        face_normal: face_normal.to_result(),
        barycentrics: weights.to_result(),
        primitive,
        feature,
        front_face,
        site,
        ..Hit::default()
    }
}

/// The normal of a triangle that has none of its own.
#[cold]
fn against(ray: &Ray) -> Vec3<f64> {
    (-Vec3::from(ray.direction).widen()).normalized().unwrap_or_default()
}

/// The feature that the weights name, and a digest of the corners that make it.
#[cold]
fn boundary(corners: [[f32; 3]; 3], weights: [f64; 3]) -> (Feature, u16) {
    let feature = match weights.map(|weight| weight != 0.0) {
        [true, true, true] => return (Feature::Face, 0),
        [true, true, false] => Feature::Edge(0),
        [false, true, true] => Feature::Edge(1),
        [true, false, true] => Feature::Edge(2),
        [_, false, false] => Feature::Vertex(0),
        [false, true, false] => Feature::Vertex(1),
        [false, false, true] => Feature::Vertex(2),
    };
    let mix = |digest: u32, value: &f32| {
        let product = (digest ^ value.to_bits()).wrapping_mul(0x9E37_79B1);
        (product ^ product >> 16).wrapping_mul(0x85EB_CA6B).rotate_left(13)
    };
    // A sum, because neighbours list the ends of their edge in opposite orders.
    let used = corners.iter().zip(weights).filter(|&(_, weight)| weight != 0.0);
    let digest = used.fold(0u32, |sum, (corner, _)| sum.wrapping_add(corner.iter().fold(1, mix)));
    (feature, ((digest >> 16) as u16).max(1))
}

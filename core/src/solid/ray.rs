//! A ray against one solid. One copy serves every backend.
//!
//! Triangles and polygons get the watertight test of meshes. For the rest, a ray is a sweep with no
//! radius, and hits where it first has a point in the solid.

use super::fan::Fan;
use super::form::Form;
use super::record::SolidSource;
use super::shape::ExactShape;
use crate::contact::{Contact, Convex, Path, Round, Vector, ZERO};
use crate::geometry::{Feature, Ray, within};
use crate::search::{Hit, is_left, triangle_hit};
use hitscan_kernels::{Block, Shear, Vec3, padding};

/// A castable ray, and if it leaves a surface, the error that its origin may have on each axis.
#[derive(Clone, Copy)]
pub(super) struct RayTest<'a> {
    pub ray: &'a Ray,
    pub origin_errors: Option<&'a [f32; 3]>,
}

impl RayTest<'_> {
    /// The hit of a solid, no later than `limit`.
    #[inline(never)]
    pub fn hit(&self, entry: &impl SolidSource, limit: f32) -> Option<Hit> {
        let hit = match entry.shape()? {
            Form::Triangle(corners) => self.triangle(corners, limit),
            Form::Polygon(corners) => self.polygon(Fan(corners), limit),
            form => self.volume(&form.into(), limit),
        };
        hit.map(|hit| entry.identify(hit))
    }

    #[cfg_attr(optimized, inline(always))]
    fn triangle(&self, corners: [[f32; 3]; 3], limit: f32) -> Option<Hit> {
        let (ray, mut block) = (self.ray, Block::ZERO);
        block.set(0, 0, corners);
        let exact = Shear::new(ray.origin, ray.direction).exact_test((&block, 0), ray.t_min)?;
        let counts = (ray.t_min..=limit).contains(&exact.t)
            && (ray.leaving.is_none() || !is_left(ray, self.origin_errors, corners, exact.facing));
        counts.then(|| triangle_hit(ray, corners, 0, &exact))
    }

    fn polygon(&self, fan: Fan, limit: f32) -> Option<Hit> {
        let mut first: Option<Hit> = None;
        for (second, corners) in fan.triangles() {
            if let Some(hit) = self.triangle(corners, limit)
                && first.is_none_or(|first| hit.t < first.t)
            {
                first = Some(Hit { feature: fan.feature(second, hit.feature), ..hit });
            }
        }
        // A triangle of collinear corners has no reliable normal, so the polygon's is used.
        let (hit, front) = (first?, fan.front()?);
        let front_face = front.dot(Vec3::from(self.ray.direction).widen()) <= 0.0;
        Some(Hit {
            normal: if front_face { front } else { -front }.to_result(),
            face_normal: front.to_result(),
            barycentrics: [0.0; 3],
            front_face,
            site: if hit.feature == Feature::Face { 0 } else { hit.site },
            ..hit
        })
    }

    fn volume(&self, solid: &ExactShape, limit: f32) -> Option<Hit> {
        let ray = self.ray;
        let (origin, motion) = (Vec3::from(ray.origin).widen(), Vec3::from(ray.direction).widen());
        let (start, speed) = (origin + motion * f64::from(ray.t_min), motion.length());
        let path = Path::<false>::new(start, motion * (1.0 / speed), ZERO);

        let mut touch = match solid {
            ExactShape::Box(cuboid) => cuboid.first_point(&path),
            _ => solid.first_touch(&path, 0.0, f64::INFINITY),
        }?;
        if let Some(normal) = self.surface_left(solid, origin) {
            let again = solid.touch_again(&path, 0.0).filter(|_| normal.dot(motion) > 0.0)?;
            touch = if again.distance > 0.0 { again } else { touch };
        }
        let t = (f64::from(ray.t_min) + touch.distance / speed) as f32;
        let hit = if touch.depth > 0.0 {
            let inside = Contact::after(0.0, start, -path.direction());
            Hit { feature: Feature::Inside, front_face: false, ..inside.to_hit(t) }
        } else {
            touch.on_surface().to_hit(t)
        };
        (t <= limit && within(hit.point, f32::MAX)).then_some(hit)
    }

    /// The normal of the solid's surface at the origin, if that is the surface which the ray leaves.
    fn surface_left(&self, solid: &ExactShape, origin: Vector) -> Option<Vector> {
        let tolerance = self.ray.leaving?.max(padding(solid.magnitude() as f32));
        let gap =
            solid.separation(&Round::<false> { center: origin, half_axis: ZERO, radius: 0.0 });
        (gap.distance + gap.depth <= tolerance.into()).then_some(gap.normal)
    }
}

//! The second half of the ray-triangle test: one surviving lane, decided in `f64`.
//!
//! About one triangle a ray gets here. In `f32`, the weights of a triangle seen nearly edge-on are so
//! wrong that the hit can fall outside the triangle's box, and the answer would then depend on the
//! tree. In `f64` the products are exact, and the hit stays within rounding of the triangle.

use crate::shear::edge_value;
use crate::{Block, Real, Shear, Vec3};

/// Where a ray's line meets a triangle.
#[derive(Clone, Copy, Debug)]
pub struct TriangleHit {
    /// The ray's parameter: never −0, but perhaps negative or infinite.
    pub t: f32,
    /// The barycentric coordinates times some factor. One is zero on an edge, and two at a vertex.
    pub weights: [f64; 3],
    /// Negative if the ray meets the front, positive if the back, zero if it lies in the plane.
    pub facing: f64,
}

/// Where one triangle's corners are: in a lane of a block, or by themselves.
pub trait Corners: Copy {
    /// The corners.
    fn get(self) -> [[f32; 3]; 3];

    /// One corner, along the axes that serve a ray as x, y and z.
    fn turned(self, shear: &Shear, corner: usize) -> [f32; 3];
}

impl Corners for (&Block, usize) {
    #[cfg_attr(optimized, inline(always))]
    fn get(self) -> [[f32; 3]; 3] {
        self.0.triangle(self.1)
    }

    #[cfg_attr(optimized, inline(always))]
    fn turned(self, shear: &Shear, corner: usize) -> [f32; 3] {
        let ([x, y, z], lane) = (shear.rows(self.0), self.1 % Block::LANES);
        [x[corner][lane], y[corner][lane], z[corner][lane]]
    }
}

impl Corners for &[[f32; 3]; 3] {
    #[cfg_attr(optimized, inline(always))]
    fn get(self) -> [[f32; 3]; 3] {
        *self
    }

    #[cfg_attr(optimized, inline(always))]
    fn turned(self, shear: &Shear, corner: usize) -> [f32; 3] {
        let corner = &self[corner];
        [shear.pick(corner, 0), shear.pick(corner, 1), shear.pick(corner, 2)]
    }
}

impl Shear {
    /// Tests a triangle. A ray that lies in the triangle's plane gets the first point
    /// that they share from `t_min` on.
    #[cfg_attr(optimized, inline(always))]
    pub fn exact_test(&self, triangle: impl Corners, t_min: f32) -> Option<TriangleHit> {
        let flat = self.flatten(triangle);
        let [u, v, w] = flat.edges;
        if u.smaller(v).smaller(w) * u.larger(v).larger(w) > 0.0 {
            return Some(at([u, v, w], &flat, self.along));
        }
        if cfg!(microcontroller) {
            return on_boundary(&flat, self.along, t_min);
        }
        // Taken apart, so that the common case stays in registers.
        let TriangleHit { t, weights: [u, v, w], facing } = self.test_boundary(triangle, t_min)?;
        Some(TriangleHit { t, weights: [u, v, w], facing })
    }

    #[cold]
    #[inline(never)]
    fn test_boundary(&self, triangle: impl Corners, t_min: f32) -> Option<TriangleHit> {
        on_boundary(&self.flatten(triangle), self.along, t_min)
    }

    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn flatten(&self, triangle: impl Corners) -> Flat {
        let (a, b, c) = (self.place(triangle, 0), self.place(triangle, 1), self.place(triangle, 2));
        Flat { corners: [a, b, c], edges: [edge_value(b, c), edge_value(c, a), edge_value(a, b)] }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn place(&self, triangle: impl Corners, corner: usize) -> Vec3<f64> {
        let [x, y, z] = triangle.turned(self, corner);
        self.project(x, y, z).widen()
    }
}

/// A triangle where the ray is the z axis.
struct Flat {
    corners: [Vec3<f64>; 3],
    /// The edge value opposite each corner.
    edges: [f64; 3],
}

impl Flat {
    /// The sum of the corners' depths, each times its weight.
    #[cfg_attr(for_speed, inline(always))]
    fn depth(&self, weights: Vec3<f64>) -> f64 {
        let [a, b, c] = &self.corners;
        weights.dot(Vec3::new(a.z, b.z, c.z))
    }
}

#[cfg_attr(for_speed, inline(always))]
fn at(weights: [f64; 3], flat: &Flat, along: f32) -> TriangleHit {
    let times_along = |[u, v, w]: [f64; 3]| (u + v + w) * f64::from(along);
    let t = flat.depth(weights.into()) / times_along(weights);
    TriangleHit { t: t as f32 + 0.0, weights, facing: times_along(flat.edges) }
}

/// Deals with edge values that are not all of one strict sign.
#[inline(never)]
fn on_boundary(flat: &Flat, along: f32, t_min: f32) -> Option<TriangleHit> {
    let Flat { corners, edges } = flat;
    if edges.iter().any(|&edge| edge < 0.0) && edges.iter().any(|&edge| edge > 0.0) {
        return None;
    }

    // The ray touches the outline at one point, or at two if it lies in the plane.
    let mut span: Option<[TriangleHit; 2]> = None;
    for opposite in (0..3).filter(|&opposite| edges[opposite] == 0.0) {
        let (p, q) = ((opposite + 1) % 3, (opposite + 2) % 3);
        let Some(ends) = weights_on_edge(corners[p], corners[q]) else { continue };
        let mut weights = [0.0; 3];
        [weights[p], weights[q]] = ends;
        let touch = at(weights, flat, along);
        match &mut span {
            None => span = Some([touch; 2]),
            Some([first, _]) if touch.t < first.t => *first = touch,
            Some([_, last]) if touch.t > last.t => *last = touch,
            Some(_) => {}
        }
    }

    let [first, last] = span.as_ref()?;
    if first.t >= t_min || last.t <= t_min {
        return Some(*if first.t >= t_min { first } else { last });
    }
    Some(between([first, last], flat, along, t_min))
}

/// The point at `t` of a ray that lies in the plane, and meets the outline before and after it.
#[inline(never)]
fn between([first, last]: [&TriangleHit; 2], flat: &Flat, along: f32, t: f32) -> TriangleHit {
    let share = |hit: &TriangleHit, part: f64| {
        let [u, v, w] = hit.weights;
        Vec3::from(hit.weights) * (part / (u + v + w))
    };
    let first_t = flat.depth(share(first, 1.0)) / f64::from(along);
    let last_t = flat.depth(share(last, 1.0)) / f64::from(along);
    let weights = share(first, last_t - f64::from(t)) + share(last, f64::from(t) - first_t);
    TriangleHit { t, weights: weights.to_array(), facing: first.facing }
}

/// The weights of the ends of an edge whose line meets the ray, unless that is beyond the ends.
///
/// They come from the two ends alone, so all triangles on an edge agree on `t` to the bit.
fn weights_on_edge(p: Vec3<f64>, q: Vec3<f64>) -> Option<[f64; 2]> {
    let (to_p, to_q) = (p.x.abs() + p.y.abs(), q.x.abs() + q.y.abs());
    if to_p == 0.0 {
        Some([1.0, 0.0])
    } else if to_q == 0.0 {
        Some([0.0, 1.0])
    } else {
        (p.x * q.x + p.y * q.y < 0.0).then_some([to_q, to_p])
    }
}

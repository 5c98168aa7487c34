//! The second half of the ray-triangle test: one surviving lane, decided in `f64`.
//!
//! About one triangle a ray gets here. In `f32`, the weights of a triangle seen nearly edge-on are so
//! wrong that the hit can fall outside the triangle's box, and the answer would then depend on the
//! tree. In `f64` the products are exact, and the hit stays within rounding of the triangle.

use crate::shear::{edge_value, is_missed};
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
    /// [`Backend::candidates`](crate::Backend::candidates) for one triangle.
    #[inline(never)]
    pub fn is_candidate(&self, triangle: impl Corners) -> bool {
        let (a, b, c) = (self.place(triangle, 0), self.place(triangle, 1), self.place(triangle, 2));
        !is_missed([edge_value(b, c), edge_value(c, a), edge_value(a, b)])
    }

    /// Tests a triangle. A ray that lies in the triangle's plane gets the first point
    /// that they share from `t_min` on.
    #[cfg_attr(optimized, inline(always))]
    pub fn exact_test(&self, triangle: impl Corners, t_min: f32) -> Option<TriangleHit> {
        if cfg!(microcontroller) {
            return self.test_any(triangle, t_min);
        }
        if let (hit, true) = inner_test(Flat::new(self, triangle).corners, self.along) {
            return Some(hit);
        }
        // Taken apart, so that the common case stays in registers.
        let TriangleHit { t, weights: [u, v, w], facing } = self.test_any(triangle, t_min)?;
        Some(TriangleHit { t, weights: [u, v, w], facing })
    }

    /// The whole test, with the cases in which an edge value is zero.
    #[cfg_attr(not(microcontroller), cold)]
    #[inline(never)]
    fn test_any(&self, triangle: impl Corners, t_min: f32) -> Option<TriangleHit> {
        Flat::new(self, triangle).test(t_min)
    }

    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn place(&self, triangle: impl Corners, corner: usize) -> Vec3<f32> {
        let [x, y, z] = triangle.turned(self, corner);
        self.project(x, y, z)
    }
}

/// The test of projected corners with no branch: a hit, which holds only if the ray passes strictly
/// inside, and whether it does.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn inner_test(corners: [Vec3<f32>; 3], along: f32) -> (TriangleHit, bool) {
    let flat = Flat { corners, along };
    let weights @ [u, v, w] = flat.edges();
    let hit = TriangleHit { t: flat.t_at(&weights), weights, facing: flat.times_along(&weights) };
    (hit, u.smaller(v).smaller(w) * u.larger(v).larger(w) > 0.0)
}

/// A triangle where the ray is the z axis.
struct Flat {
    corners: [Vec3<f32>; 3],
    along: f32,
}

impl Flat {
    #[cfg_attr(optimized, inline(always))]
    fn new(shear: &Shear, triangle: impl Corners) -> Flat {
        let corners =
            [shear.place(triangle, 0), shear.place(triangle, 1), shear.place(triangle, 2)];
        Flat { corners, along: shear.along }
    }

    /// The edge value opposite each corner.
    #[cfg_attr(optimized, inline(always))]
    fn edges(&self) -> [f64; 3] {
        let [a, b, c] = &self.corners;
        [exact_edge_value(b, c), exact_edge_value(c, a), exact_edge_value(a, b)]
    }

    /// The sum of the corners' depths, each times its weight.
    #[cfg_attr(for_speed, inline(always))]
    fn depth(&self, weights: Vec3<f64>) -> f64 {
        let [a, b, c] = &self.corners;
        weights.dot(Vec3::widened(&[a.z, b.z, c.z]))
    }

    #[cfg_attr(for_speed, inline(always))]
    fn times_along(&self, &[u, v, w]: &[f64; 3]) -> f64 {
        (u + v + w) * f64::from(self.along)
    }

    #[cfg_attr(for_speed, inline(always))]
    fn t_at(&self, weights: &[f64; 3]) -> f32 {
        (self.depth((*weights).into()) / self.times_along(weights)) as f32 + 0.0
    }

    #[cfg_attr(not(microcontroller), inline(never))]
    fn test(&self, t_min: f32) -> Option<TriangleHit> {
        let (edges, mut negative, mut positive) = (self.edges(), 0, 0);
        for (opposite, &edge) in edges.iter().enumerate() {
            if edge < 0.0 {
                negative |= 1 << opposite;
            } else if edge > 0.0 {
                positive |= 1 << opposite;
            }
        }
        if negative != 0 && positive != 0 {
            return None;
        }
        let (t, weights) = match 0b111 ^ (negative | positive) {
            0 => (self.t_at(&edges), edges),
            zeros => self.on_outline(&edges, zeros, t_min)?,
        };
        Some(TriangleHit { t, weights, facing: self.times_along(&edges) })
    }

    /// The `t` and the weights where the `edges` with a bit in `zeros` are zero. The ray touches
    /// the outline at one point, or at two if it lies in the plane.
    fn on_outline(&self, edges: &[f64; 3], zeros: u32, t_min: f32) -> Option<(f32, [f64; 3])> {
        let mut touches = [*edges; 3];
        // Each is a `t` and its edge, and a NaN gives way to any.
        let (mut first, mut last) = ((f32::NAN, 0), (f32::NAN, 0));
        for opposite in 0..3 {
            let (p, q) = ([1, 2, 0][opposite], [2, 0, 1][opposite]);
            if zeros >> opposite & 1 != 0
                && let Some(ends) = weights_on_edge(&self.corners[p], &self.corners[q])
            {
                let weights = &mut touches[opposite];
                (weights[opposite], [weights[p], weights[q]]) = (0.0, ends);
                let touch = (self.t_at(weights), opposite);
                first = if first.0 <= touch.0 { first } else { touch };
                last = if last.0 >= touch.0 { last } else { touch };
            }
        }
        if first.0 < t_min && t_min < last.0 {
            return Some((
                t_min,
                self.between([&touches[first.1], &touches[last.1]], t_min).to_array(),
            ));
        }
        let (t, opposite) = if first.0 >= t_min { first } else { last };
        (!t.is_nan()).then(|| (t, touches[opposite]))
    }

    /// The weights at `t` of a ray that lies in the plane, and meets the outline before and after it.
    fn between(&self, [first, last]: [&[f64; 3]; 2], t: f32) -> Vec3<f64> {
        let (before, after) =
            (f64::from(t) - self.exact_t_at(first), self.exact_t_at(last) - f64::from(t));
        share(first, after) + share(last, before)
    }

    #[inline(never)]
    fn exact_t_at(&self, weights: &[f64; 3]) -> f64 {
        self.depth(share(weights, 1.0)) / f64::from(self.along)
    }
}

/// The weights, scaled so that they add up to `sum`.
#[inline(never)]
fn share(&[u, v, w]: &[f64; 3], sum: f64) -> Vec3<f64> {
    Vec3::new(u, v, w) * (sum / (u + v + w))
}

/// [`edge_value`] in `f64`, where its products are exact.
#[cfg_attr(for_speed, inline(always))]
fn exact_edge_value(p: &Vec3<f32>, q: &Vec3<f32>) -> f64 {
    product(p.x, q.y) - product(p.y, q.x)
}

#[cfg_attr(for_speed, inline(always))]
fn product(a: f32, b: f32) -> f64 {
    f64::from(a) * f64::from(b)
}

/// The weights of the ends of an edge whose line meets the ray, unless that is beyond the ends.
///
/// They come from the two ends alone, so all triangles on an edge agree on `t` to the bit.
fn weights_on_edge(p: &Vec3<f32>, q: &Vec3<f32>) -> Option<[f64; 2]> {
    let distance = |end: &Vec3<f32>| f64::from(end.x.abs()) + f64::from(end.y.abs());
    if p.x == 0.0 && p.y == 0.0 {
        Some([1.0, 0.0])
    } else if q.x == 0.0 && q.y == 0.0 {
        Some([0.0, 1.0])
    } else {
        (product(p.x, q.x) + product(p.y, q.y) < 0.0).then(|| [distance(q), distance(p)])
    }
}

//! The second half of the ray-triangle test: one surviving lane, settled in `f64`.
//!
//! About one triangle a ray gets here. In `f32`, the weights of a triangle seen nearly edge-on are so
//! wrong that the hit can fall outside the triangle's box, and the answer would then depend on the
//! tree. In `f64` the products are exact, and the hit stays within rounding of the triangle.

use crate::shear::edge_value;
use crate::{Block, Real, Shear, Vec3};

/// Where a ray's line meets a triangle.
#[derive(Clone, Copy, Debug)]
pub struct Pierce {
    /// The ray's parameter: never −0, but perhaps negative or infinite.
    pub t: f32,
    /// The barycentric coordinates times some factor. One is zero on an edge, and two at a vertex.
    pub weights: [f64; 3],
    /// Negative if the ray meets the front, positive if the back, zero if it lies in the plane.
    pub facing: f64,
}

impl Shear {
    /// Tests the triangle in `lane`. A ray that lies in the triangle's plane gets the first point
    /// that they share from `t_min` on.
    #[inline(always)]
    pub fn pierce(&self, block: &Block, lane: usize, t_min: f32) -> Option<Pierce> {
        let (corners, [u, v, w]) = self.flatten(block, lane);
        if u.smaller(v).smaller(w) * u.larger(v).larger(w) > 0.0 {
            let (along, [a, b, c]) = (f64::from(self.along), corners);
            return Some(at([u, v, w], [a.z, b.z, c.z], along, (u + v + w) * along));
        }
        // Taken apart, so that the common case stays in registers.
        let Pierce { t, weights: [u, v, w], facing } = on_boundary(self, block, lane, t_min)?;
        Some(Pierce { t, weights: [u, v, w], facing })
    }

    /// A triangle's corners where the ray is the z axis, and its edge values.
    #[inline(always)]
    fn flatten(&self, block: &Block, lane: usize) -> ([Vec3<f64>; 3], [f64; 3]) {
        let ([x, y, z], i) = (self.rows(block), lane % Block::LANES);
        let a = self.project(x[0][i], y[0][i], z[0][i]).widen();
        let b = self.project(x[1][i], y[1][i], z[1][i]).widen();
        let c = self.project(x[2][i], y[2][i], z[2][i]).widen();
        ([a, b, c], [edge_value(b, c), edge_value(c, a), edge_value(a, b)])
    }
}

#[inline(always)]
fn at(weights: [f64; 3], depths: [f64; 3], along: f64, facing: f64) -> Pierce {
    let [u, v, w] = weights;
    let t = Vec3::from(weights).dot(depths.into()) / ((u + v + w) * along);
    Pierce { t: t as f32 + 0.0, weights, facing }
}

/// Deals with edge values that are not all of one strict sign.
#[cold]
#[inline(never)]
fn on_boundary(shear: &Shear, block: &Block, lane: usize, t_min: f32) -> Option<Pierce> {
    let ((corners, edges), along) = (shear.flatten(block, lane), f64::from(shear.along));
    if edges.iter().any(|&edge| edge < 0.0) && edges.iter().any(|&edge| edge > 0.0) {
        return None;
    }
    let depths = [corners[0].z, corners[1].z, corners[2].z];
    let facing = (edges[0] + edges[1] + edges[2]) * along;

    // The ray touches the outline at one point, or at two if it lies in the plane.
    let mut span: Option<(Pierce, Pierce)> = None;
    for (opposite, p, q) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
        if edges[opposite] != 0.0 {
            continue;
        }
        let Some(ends) = weights_on_edge(corners[p], corners[q]) else { continue };
        let mut weights = [0.0; 3];
        [weights[p], weights[q]] = ends;
        let touch = at(weights, depths, along, facing);
        let (first, last) = span.get_or_insert((touch, touch));
        if touch.t < first.t {
            *first = touch;
        } else if touch.t > last.t {
            *last = touch;
        }
    }

    let (first, last) = span?;
    if first.t >= t_min || last.t <= t_min {
        return Some(if first.t >= t_min { first } else { last });
    }
    let share = |pierce: Pierce, part: f64| {
        let [u, v, w] = pierce.weights;
        Vec3::from(pierce.weights) * (part / (u + v + w))
    };
    let exact_t = |pierce: Pierce| share(pierce, 1.0).dot(depths.into()) / along;
    let start = f64::from(t_min);
    let weights = share(first, exact_t(last) - start) + share(last, start - exact_t(first));
    Some(Pierce { t: t_min, weights: weights.to_array(), facing })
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

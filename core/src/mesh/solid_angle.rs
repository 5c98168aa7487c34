//! The solid angle of a triangle, split into terms that neighbours cancel exactly.
//!
//! It is a whole turn, with a sign, if the ray from the point along +z crosses the triangle, plus for
//! each edge the angle of the spherical triangle that joins it to −z. An edge's term changes only its
//! sign when the edge is reversed, so a surface needs just its crossings and its open edges. The term
//! jumps by a turn as the edge passes over the ray, and [`side`] decides that for both.

use crate::geometry::{Aabb, Matrix};
use crate::search::TURN;
use core::cmp::Ordering;
use core::f32::consts::TAU;
use hitscan_kernels::{Backend, Block, Lanes, Mask, Real, Vec3};

/// A point, and the scale at which a mesh is seen from it.
#[derive(Clone, Copy)]
pub(super) struct Viewpoint {
    point: Vec3<f32>,
    /// The power of two that takes the farthest coordinate to about 2⁵⁴, so that no product
    /// overflows, and none that matters underflows.
    scale: f32,
}

impl Viewpoint {
    pub fn new(point: [f32; 3], bounds: Aabb) -> Self {
        let point = Vec3::from(point);
        let [low, high] = bounds.corners().map(|corner| (Vec3::from(corner) - point).abs());
        let exponent = low.larger(high).largest_magnitude().to_bits() >> 23;
        Viewpoint { point, scale: f32::from_bits((2 * 127 + 54 - exponent).min(254) << 23) }
    }

    /// From the point to a vertex. Its x is never zero, so no vertex lies on the ray.
    #[cfg_attr(optimized, inline(always))]
    fn offset<T: Real>(&self, vertex: Vec3<T>) -> Vec3<T> {
        let (Vec3 { x, y, z }, any) = (self.point, vertex.x);
        let point = Vec3::new(any.constant(x), any.constant(y), any.constant(z));
        let offset = (vertex - point) * any.constant(self.scale);
        let nudge = any.constant(1.0 / (1u64 << 40) as f32);
        Vec3 { x: T::select(offset.x.equal(any.constant(0.0)), nudge, offset.x), ..offset }
    }

    /// If the line through the point along z crosses a triangle: 1 where it meets the back or −1
    /// where it meets the front, and whether that is on the ray.
    #[cfg_attr(optimized, inline(always))]
    pub fn crossing(&self, [a, b, c]: [[f32; 3]; 3]) -> Option<(i64, bool)> {
        let is_left = |corner: [f32; 3]| corner[0] < self.point.x;
        if is_left(a) == is_left(b) && is_left(b) == is_left(c) {
            return None;
        }
        let (a, b, c) = (self.offset(a.into()), self.offset(b.into()), self.offset(c.into()));
        let turn = side(a, b);
        if turn.is_eq() || side(b, c) != turn || side(c, a) != turn {
            return None;
        }
        let (a, b, c) = (a.widen(), b.widen(), c.widen());
        Some((turn as i64, a.dot(b.cross(c)).partial_cmp(&0.0) == Some(turn)))
    }
}

/// Whether the edge between two offsets goes anticlockwise about the z axis. The sign is exact, and a
/// tie is broken as if the axis were moved a little along +y.
#[cfg_attr(optimized, inline(always))]
fn side(a: Vec3<f32>, b: Vec3<f32>) -> Ordering {
    let (a, b) = (a.widen(), b.widen());
    (a.x * b.y, b.x).partial_cmp(&(a.y * b.x, a.x)).unwrap_or(Ordering::Equal)
}

/// One end of an edge in each lane.
#[derive(Clone, Copy)]
pub(super) struct End<R> {
    /// In the mesh's frame.
    offset: Vec3<R>,
    /// In the world, where the ray is again the z axis: x, y, and the length less z.
    seen: Vec3<R>,
}

/// The sum of some edges' terms.
pub(super) struct EdgeSum {
    viewpoint: Viewpoint,
    /// The columns of the transform to the world, turned and mirrored so that z stays z and sides
    /// stay sides. It is the triangular factor of a QR decomposition.
    shear: [Vec3<f32>; 3],
    sums: [i64; Block::LANES],
}

impl EdgeSum {
    pub fn new(viewpoint: Viewpoint, Matrix([x, y, z]): Matrix) -> Self {
        let up = z.normalized().unwrap_or(z);
        let across = up.cross(x).normalized().unwrap_or(y);
        let along = across.cross(up);
        let shrink = 1.0 / x.length().larger(y.length()).larger(z.length());
        let column = |x: f64, y: f64, z: f64| (Vec3::new(x, y, z) * shrink).narrow();
        let shear = [
            column(x.dot(along), 0.0, x.dot(up)),
            column(y.dot(along), y.dot(across).abs(), y.dot(up)),
            column(0.0, 0.0, z.dot(up)),
        ];
        EdgeSum { viewpoint, shear, sums: [0; Block::LANES] }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn end<B: Backend>(&self, backend: B, vertex: Vec3<B::Lanes>) -> End<B::Lanes> {
        let (offset, [u, v, w]) = (self.viewpoint.offset(vertex), self.shear);
        let x = offset.x * backend.splat(u.x) + offset.y * backend.splat(v.x);
        let y = offset.y * backend.splat(v.y);
        let z = offset.dot(Vec3::new(u.z, v.z, w.z).broadcast(x));
        let flat = x * x + y * y;
        let sum = (flat + z * z).square_root() + z.abs();
        // Near the ray, the plain difference would cancel.
        let rest = Real::select(backend.splat(0.0).less(z), flat / sum, sum);
        End { offset, seen: Vec3::new(x, y, rest) }
    }

    /// Adds the edge from `a` to `b` in each lane, times a weight of 0 or 1.
    #[cfg_attr(optimized, inline(always))]
    pub fn add<R: Lanes>(&mut self, a: End<R>, b: End<R>, weight: R) {
        /// An `f64` this large counts in [`TURN`]ths, and rounds the same way on either side.
        const FIXED: f64 = (3u64 << 51) as f64 / TURN as f64;

        let zero = weight.constant(0.0);
        // From the mesh's own frame, so that rounding can make it zero but never gives the wrong side.
        let area = a.offset.x * b.offset.y - a.offset.y * b.offset.x;
        let sine = area * weight.constant(self.shear[0].x * self.shear[1].y);
        let cosine = a.seen.dot(b.seen);
        let mut turns = [0.0; Block::LANES];
        (angle(sine, cosine) * weight).store(&mut turns, 0);

        let ties = (sine.equal(zero) & cosine.less(zero)).bits();
        if ties != 0 {
            let mut rows = [[0.0; Block::LANES]; 4];
            for (row, lanes) in
                rows.iter_mut().zip([a.offset.x, a.offset.y, b.offset.x, b.offset.y])
            {
                lanes.store(row, 0);
            }
            for lane in (0..R::WIDTH).filter(|lane| ties >> lane & 1 != 0) {
                let end = |row: usize| Vec3::new(rows[row][lane], rows[row + 1][lane], 0.0);
                turns[lane] *= f32::from(side(end(0), end(2)) as i8);
            }
        }
        for (sum, turns) in self.sums.iter_mut().zip(turns).take(R::WIDTH) {
            let fixed = (FIXED - f64::from(turns)).to_bits().wrapping_sub(FIXED.to_bits());
            *sum = sum.wrapping_add(fixed.cast_signed());
        }
    }

    /// In [`TURN`]ths.
    pub fn total(&self) -> i64 {
        self.sums.into_iter().fold(0, i64::wrapping_add)
    }
}

/// `atan2(y, x)` in turns, and exactly odd in `y`, except that a zero counts as positive.
#[cfg_attr(optimized, inline(always))]
fn angle<R: Real>(y: R, x: R) -> R {
    /// Of atan(t) / t in powers of t², from Abramowitz and Stegun's 4.4.49.
    const SERIES: [f32; 9] = [
        1.0,
        -0.333_331_45,
        0.199_935_51,
        -0.142_089,
        0.106_562_64,
        -0.075_289_64,
        0.042_909_615,
        -0.016_165_737,
        0.002_866_225_8,
    ];
    let (zero, rise, run) = (y.constant(0.0), y.abs(), x.abs());
    let t = rise.smaller(run) / rise.larger(run).larger(y.constant(f32::MIN_POSITIVE));
    let mut series = y.constant(SERIES[8] / TAU);
    for power in (0..8).rev() {
        series = series * (t * t) + y.constant(SERIES[power] / TAU);
    }
    let angle = series * t;
    let angle = R::select(run.less(rise), y.constant(0.25) - angle, angle);
    let angle = R::select(x.less(zero), y.constant(0.5) - angle, angle);
    R::select(y.less(zero), -angle, angle)
}

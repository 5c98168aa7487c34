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

    /// The lanes whose triangles the line through the point along z may cross.
    #[cfg_attr(optimized, inline(always))]
    pub fn candidates<B: Backend>(&self, backend: B, block: &Block, count: usize) -> u32 {
        let (x, y, mut lanes) = (backend.splat(self.point.x), backend.splat(self.point.y), 0);
        for first in (0..count.div_ceil(B::Lanes::WIDTH)).map(|step| step * B::Lanes::WIDTH) {
            let (a, b) = (block.corner(backend, 0, first), block.corner(backend, 1, first));
            let c = block.corner(backend, 2, first);
            let (low, high) = (a.smaller(b).smaller(c), a.larger(b).larger(c));
            let spans_x = low.x.less(x) & x.less_equal(high.x);
            lanes |= (spans_x & low.y.less_equal(y) & y.less_equal(high.y)).bits() << first;
        }
        lanes & ((1 << count) - 1)
    }

    /// If that line crosses a candidate: 1 where it meets the back or −1 where it meets the front, and
    /// whether that is on the ray.
    #[cfg_attr(optimized, inline(always))]
    pub fn crossing(&self, [a, b, c]: [[f32; 3]; 3]) -> Option<(i64, bool)> {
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
    world: Vec3<R>,
}

/// How many blocks of edges wait for their angles. One loop from vertices to angles would be a chain of
/// dependent steps too long for the CPU to overlap with the next.
const ROWS: usize = if cfg!(microcontroller) { 1 } else { 16 };

/// The sum of some edges' terms.
#[derive(Clone, Copy)]
pub(super) struct EdgeSum {
    viewpoint: Viewpoint,
    /// The columns of the transform to the world, turned and mirrored so that z stays z and sides
    /// stay sides. It is the triangular factor of a QR decomposition.
    /// `None` is the identity.
    shear: Option<[Vec3<f32>; 3]>,
    /// The sines and cosines of the first `waiting` edges' angles. Each pair may have any positive scale.
    sines: [[f32; Block::LANES]; ROWS],
    cosines: [[f32; Block::LANES]; ROWS],
    waiting: usize,
    total: i64,
}

/// See [`EdgeSum::shear`].
#[inline(never)]
fn shear(&Matrix([x, y, z]): &Matrix) -> [Vec3<f32>; 3] {
    let up = z.normalized().unwrap_or(z);
    let across = up.cross(x).normalized().unwrap_or(y);
    let along = across.cross(up);
    let shrink = 1.0 / x.length().larger(y.length()).larger(z.length());
    let column = |x: f64, y: f64, z: f64| (Vec3::new(x, y, z) * shrink).narrow();
    [
        column(x.dot(along), 0.0, x.dot(up)),
        column(y.dot(along), y.dot(across).abs(), y.dot(up)),
        column(0.0, 0.0, z.dot(up)),
    ]
}

impl EdgeSum {
    #[cfg_attr(optimized, inline(always))]
    pub fn new(viewpoint: Viewpoint, to_world: Option<&Matrix>) -> Self {
        let (shear, rows) = (to_world.map(shear), [[0.0; Block::LANES]; ROWS]);
        EdgeSum { viewpoint, shear, sines: rows, cosines: rows, waiting: 0, total: 0 }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn end<B: Backend>(&self, backend: B, vertex: Vec3<B::Lanes>) -> End<B::Lanes> {
        let offset = self.viewpoint.offset(vertex);
        let Vec3 { mut x, mut y, mut z } = offset;
        if let Some([u, v, w]) = self.shear {
            x = offset.x * backend.splat(u.x) + offset.y * backend.splat(v.x);
            y = offset.y * backend.splat(v.y);
            z = offset.dot(Vec3::new(u.z, v.z, w.z).broadcast(x));
        }
        let flat = x * x + y * y;
        let sum = (flat + z * z).square_root() + z.abs();
        // Near the ray, the plain difference would cancel.
        let rest = Real::select(backend.splat(0.0).less(z), flat / sum, sum);
        End { offset, world: Vec3::new(x, y, rest) }
    }

    /// Adds the edge from `a` to `b` in each lane whose weight is 1 and not 0.
    #[cfg_attr(optimized, inline(always))]
    pub fn add<B: Backend>(&mut self, backend: B, [a, b]: [End<B::Lanes>; 2], weight: B::Lanes) {
        // From the mesh's own frame, so that rounding can make it zero but never gives the wrong side.
        let area = a.offset.x * b.offset.y - a.offset.y * b.offset.x;
        let sine = area * backend.splat(self.shear.map_or(1.0, |[u, v, _]| u.x * v.y));
        let (zero, cosine) = (backend.splat(0.0), a.world.dot(b.world));
        let sine = Real::select(zero.less(weight), sine, zero);
        let cosine = Real::select(zero.less(weight), cosine, zero);
        let (row, first) = (self.waiting / Block::LANES % ROWS, self.waiting % Block::LANES);
        sine.store(&mut self.sines[row], first);
        cosine.store(&mut self.cosines[row], first);

        // Half a turn, in a direction that only an exact test can tell.
        let ties = (sine.equal(zero) & cosine.less(zero)).bits();
        if ties != 0 {
            let mut ends = [[0.0; Block::LANES]; 4];
            a.offset.x.store(&mut ends[0], 0);
            a.offset.y.store(&mut ends[1], 0);
            b.offset.x.store(&mut ends[2], 0);
            b.offset.y.store(&mut ends[3], 0);
            self.break_ties(ties, &ends);
        }
        self.waiting += B::Lanes::WIDTH;
        if self.waiting == ROWS * Block::LANES {
            self.total(backend);
        }
    }

    #[cold]
    #[inline(never)]
    fn break_ties(&mut self, ties: u32, ends: &[[f32; Block::LANES]; 4]) {
        for lane in (0..Block::LANES).filter(|lane| ties >> lane & 1 != 0) {
            let end = |row: usize| Vec3::new(ends[row][lane], ends[row + 1][lane], 0.0);
            let sign = f32::from(side(end(0), end(2)) as i8);
            self.sines.as_flattened_mut()[self.waiting + lane] = sign * f32::MIN_POSITIVE;
            self.cosines.as_flattened_mut()[self.waiting + lane] = -sign.abs();
        }
    }

    /// Adds the angles that wait, and gives the sum so far in [`TURN`]ths.
    #[cfg_attr(optimized, inline(always))]
    pub fn total<B: Backend>(&mut self, backend: B) -> i64 {
        /// Adding this puts a number of [`TURN`]ths in the low bits of an `f64`, and rounds both signs
        /// alike.
        const FIXED: f64 = (3u64 << 51) as f64 / TURN as f64;

        backend.out_of_line(
            #[cfg_attr(optimized, inline(always))]
            move || {
                let count = core::mem::take(&mut self.waiting);
                for step in 0..count / B::Lanes::WIDTH {
                    let lane = step * B::Lanes::WIDTH;
                    let (row, first) = (lane / Block::LANES % ROWS, lane % Block::LANES);
                    let sine = backend.load(&self.sines[row], first);
                    let turns = angle(sine, backend.load(&self.cosines[row], first));
                    turns.store(&mut self.sines[row], first);
                }
                let mut total = self.total;
                for &turns in &self.sines.as_flattened()[..count] {
                    let fixed = (FIXED - f64::from(turns)).to_bits().wrapping_sub(FIXED.to_bits());
                    total = total.wrapping_add(fixed.cast_signed());
                }
                self.total = total;
                total
            },
        )
    }
}

/// `atan2(y, x)` in turns, and exactly odd in `y`, except that a zero counts as positive.
#[cfg_attr(optimized, inline(always))]
fn angle<R: Real>(y: R, x: R) -> R {
    /// The coefficients of atan(t) / t in powers of t², from Abramowitz and Stegun's 4.4.49.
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
    // By Estrin's scheme, which waits half as long as Horner's.
    let (t2, t4) = (t * t, (t * t) * (t * t));
    let mut term = [zero; SERIES.len()];
    for (term, factor) in term.iter_mut().zip(SERIES) {
        *term = y.constant(factor / TAU);
    }
    let low = (term[0] + term[1] * t2) + (term[2] + term[3] * t2) * t4;
    let high = (term[4] + term[5] * t2) + ((term[6] + term[7] * t2) + term[8] * t4) * t4;
    let angle = (low + high * (t4 * t4)) * t;
    let angle = R::select(run.less(rise), y.constant(0.25) - angle, angle);
    let angle = R::select(x.less(zero), y.constant(0.5) - angle, angle);
    R::select(y.less(zero), -angle, angle)
}

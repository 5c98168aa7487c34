//! Points and samples in batches, laid out in rows so that loops over them vectorise.

use crate::geometry::Aabb;
use hitscan_kernels::{Real, Vec3};

/// The number of points that a field is asked about at once.
pub const BATCH: usize = 64;

/// One value for each point of a batch.
pub type Row<T = f32> = [T; BATCH];

/// Calls `body` for each lane, compiled for the widest vectors that the CPU has.
///
/// Whatever `body` reads by lane should come through `input`, and whatever it writes through
/// `output`: as arguments they are known not to overlap. No target fuses or reorders arithmetic,
/// so all give the same bits.
#[cfg_attr(feature = "std", multiversion::multiversion(targets("x86_64+avx2")))]
pub(in crate::contour) fn each_lane<I, O, F: Fn(&I, &mut O, usize)>(
    input: &I,
    output: &mut O,
    body: F,
) {
    for lane in 0..BATCH {
        body(input, output, lane);
    }
}

/// Bit i is what `test` says of lane i.
#[cfg_attr(optimized, inline(always))]
pub(in crate::contour) fn lanes_where<I>(input: &I, test: impl Fn(&I, usize) -> bool) -> u64 {
    let mut flags = [0_u8; BATCH];
    each_lane(
        input,
        &mut flags,
        #[cfg_attr(optimized, inline(always))]
        move |input, flags, lane| flags[lane] = u8::from(test(input, lane)),
    );
    // The product gathers the low bits of eight bytes into its top byte.
    let pack = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080);
    flags.as_chunks().0.iter().fold(0, |bits, bytes| bits >> 8 | pack(bytes) & 0xff << 56)
}

/// The numbers of the set bits, rising.
#[cfg_attr(optimized, inline(always))]
pub(in crate::contour) fn ones(mut bits: u128) -> impl Iterator<Item = u32> {
    core::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros());
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// A vector for each point of a batch, as a row of x, a row of y and a row of z.
#[derive(Clone, Debug, PartialEq)]
#[repr(align(32))]
pub struct Points {
    pub(in crate::contour) rows: [Row; 3],
    /// Where two combined fields are both nearer zero than this, their surfaces are taken to
    /// coincide, and the result is exactly zero. Only the mesher sets it, for lattice points.
    pub(in crate::contour) snap: f32,
}

impl Points {
    /// The same point in every lane.
    #[inline]
    pub fn splat(point: impl Into<[f32; 3]>) -> Self {
        let [x, y, z] = point.into();
        Self { rows: [[x; BATCH], [y; BATCH], [z; BATCH]], snap: 0.0 }
    }

    /// The rows of x, y and z.
    #[cfg_attr(optimized, inline(always))]
    pub fn rows(&self) -> &[Row; 3] {
        &self.rows
    }

    /// The point in `lane`, which must be below [`BATCH`].
    #[cfg_attr(optimized, inline(always))]
    pub fn get(&self, lane: usize) -> [f32; 3] {
        [self.rows[0][lane], self.rows[1][lane], self.rows[2][lane]]
    }

    /// Replaces the point in `lane`, which must be below [`BATCH`].
    #[cfg_attr(optimized, inline(always))]
    pub fn set(&mut self, lane: usize, point: impl Into<[f32; 3]>) {
        [self.rows[0][lane], self.rows[1][lane], self.rows[2][lane]] = point.into();
    }

    /// Sets each of `values` to `function` of its point. A function that inlines and has no
    /// loops or calls of its own runs on the CPU's widest vectors.
    #[inline]
    pub fn map(&self, values: &mut Row, function: impl Fn([f32; 3]) -> f32) {
        each_lane(
            self,
            values,
            #[cfg_attr(optimized, inline(always))]
            move |points, values, lane| values[lane] = function(points.get(lane)),
        );
    }

    #[cfg_attr(optimized, inline(always))]
    pub(in crate::contour) fn vector(&self, lane: usize) -> Vec3<f32> {
        self.get(lane).into()
    }

    #[cfg_attr(optimized, inline(always))]
    pub(in crate::contour) fn set_vector(&mut self, lane: usize, vector: Vec3<f32>) {
        self.set(lane, vector.to_array());
    }

    /// Every combination of four values of x, y and z, with x changing fastest.
    #[cfg_attr(optimized, inline(always))]
    pub(in crate::contour) fn lattice([x, y, z]: [[f32; 4]; 3]) -> Self {
        let mut points = Self::default();
        for line in 0..16 {
            points.rows[0].as_chunks_mut().0[line] = x;
            points.rows[1].as_chunks_mut().0[line] = [y[line % 4]; 4];
            points.rows[2].as_chunks_mut().0[line] = [z[line / 4]; 4];
        }
        points
    }

    pub(in crate::contour) fn bounds(&self) -> Aabb {
        let [x, y, z] = self.rows.each_ref().map(extremes);
        Aabb::new([x[0], y[0], z[0]], [x[1], y[1], z[1]])
    }
}

/// The least and greatest of a row.
pub(super) fn extremes(row: &Row) -> [f32; 2] {
    // Eight side by side, because one running minimum is a chain that cannot be vectorised.
    let (mut min, mut max) = ([row[0]; 8], [row[0]; 8]);
    for values in row.as_chunks::<8>().0 {
        for (i, &value) in values.iter().enumerate() {
            (min[i], max[i]) = (min[i].smaller(value), max[i].larger(value));
        }
    }
    [min.into_iter().fold(row[0], f32::smaller), max.into_iter().fold(row[0], f32::larger)]
}

impl Default for Points {
    #[inline]
    fn default() -> Self {
        Self::splat([0.0; 3])
    }
}

/// What a field is like at a batch of points near its surface.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Surface {
    /// The field's values.
    pub distances: Row,
    /// The field's gradients, which point out of the solid. They need not be unit vectors.
    pub gradients: Points,
    /// The material of the solid.
    pub materials: Row<u32>,
}

impl Surface {
    /// [`Self::estimate`], compiled once for every field.
    pub(super) fn differentiate(
        &mut self,
        sample: &dyn Fn(&Points, &mut Row),
        points: &Points,
        step: f32,
    ) {
        sample(points, &mut self.distances);
        self.materials = [0; BATCH];
        let mut moved = points.clone();
        for (axis, row) in points.rows.iter().enumerate() {
            // Far from the origin, the step has to grow to stay many floats long.
            let stepped = |sign: f32| row.map(|c| c + sign * step.larger(c.abs() / 65536.0));
            let (before, after) = (stepped(-1.0), stepped(1.0));
            let (mut low, mut high) = ([0.0; BATCH], [0.0; BATCH]);
            moved.rows[axis] = before;
            sample(&moved, &mut low);
            moved.rows[axis] = after;
            sample(&moved, &mut high);
            moved.rows[axis] = *row;
            for lane in 0..BATCH {
                let slope = (high[lane] - low[lane]) / (after[lane] - before[lane]);
                self.gradients.rows[axis][lane] = slope;
                let failed = low[lane].is_nan() | high[lane].is_nan();
                self.distances[lane] = f32::select(failed, f32::NAN, self.distances[lane]);
            }
        }
    }
}

impl Default for Surface {
    #[inline]
    fn default() -> Self {
        Self { distances: [0.0; BATCH], gradients: Points::default(), materials: [0; BATCH] }
    }
}

//! Exact orientation tests of finite points. Each is tried in `f64`, and is summed exactly only if
//! rounding could have changed its sign (Shewchuk, 1997).

use core::cmp::Ordering;
use hitscan_kernels::Vec3;

/// Rounding moves a determinant by less than this fraction of the sum of its terms' magnitudes.
const ROUNDING: f64 = 1.0 / (1u64 << 50) as f64;

/// The sign of ((b − a) × (c − a)) · (d − a): `Greater` if `d` is in front of the triangle, on the
/// side from which its corners run anticlockwise.
#[cfg_attr(for_speed, inline(always))]
pub(crate) fn orient3d<T: Into<f64>>(a: [T; 3], b: [T; 3], c: [T; 3], d: [T; 3]) -> Ordering {
    sign(filtered([widen(a), widen(b), widen(c), widen(d)], ROUNDING))
}

/// ((b − a) × (c − a)) · (d − a), to within 2⁻³⁰ of itself.
pub(crate) fn signed_volume(points: [Vec3<f64>; 4]) -> f64 {
    filtered(points, ROUNDING * (1 << 30) as f64)
}

/// That volume in `f64`, or summed exactly if it is below `threshold` times the magnitude of its terms.
#[cfg_attr(for_speed, inline(always))]
fn filtered([a, b, c, d]: [Vec3<f64>; 4], threshold: f64) -> f64 {
    let (u, v, w) = (b - a, c - a, d - a);
    let value = u.cross(v).dot(w);
    let (u, v) = (u.abs(), v.abs());
    let terms = Vec3::new(u.y * v.z + u.z * v.y, u.z * v.x + u.x * v.z, u.x * v.y + u.y * v.x);
    if value.abs() >= terms.dot(w.abs()) * threshold { value } else { exact3d([a, b, c, d]) }
}

#[inline]
fn widen<T: Into<f64>>([x, y, z]: [T; 3]) -> Vec3<f64> {
    Vec3::new(x.into(), y.into(), z.into())
}

/// The sign of (b − a) × (c − a): `Greater` if the points run anticlockwise.
#[inline]
pub(crate) fn orient2d<T: Into<f64>>(a: [T; 2], b: [T; 2], c: [T; 2]) -> Ordering {
    let widen = |[x, y]: [T; 2]| [x.into(), y.into()];
    let (a, b, c) = (widen(a), widen(b), widen(c));
    let (left, right) = ((b[0] - a[0]) * (c[1] - a[1]), (b[1] - a[1]) * (c[0] - a[0]));
    if (left - right).abs() >= (left.abs() + right.abs()) * ROUNDING {
        return sign(left - right);
    }
    sign(exact2d(a, b, c))
}

/// (b − a) × (c − a), to within 2⁻³⁰ of its length however thin the triangle is. It is zero only if
/// the points are in line.
#[inline]
pub(crate) fn area_normal(a: [f32; 3], b: [f32; 3], c: [f32; 3]) -> Vec3<f64> {
    let from_a = |point: [f32; 3]| Vec3::from(point).widen() - Vec3::from(a).widen();
    let (u, v) = (from_a(b), from_a(c));
    let (normal, threshold) = (u.cross(v), ROUNDING * (1u64 << 31) as f64);
    if normal.length_squared() >= u.length_squared() * v.length_squared() * (threshold * threshold)
    {
        return normal;
    }
    let [a, b, c] = [a, b, c].map(|point| point.map(f64::from));
    let minor = |i: usize, j: usize| exact2d([a[i], a[j]], [b[i], b[j]], [c[i], c[j]]);
    Vec3::new(minor(1, 2), minor(2, 0), minor(0, 1))
}

/// The determinant of three rows, to within rounding however nearly it cancels.
pub(crate) fn determinant(rows: [[f32; 3]; 3]) -> f64 {
    let mut sum = Expansion::ZERO;
    sum.add_determinant(rows.map(|row| row.map(f64::from)));
    sum.rounded()
}

#[inline(never)]
fn exact2d(a: [f64; 2], b: [f64; 2], c: [f64; 2]) -> f64 {
    let mut sum = Expansion::ZERO;
    for (from, to) in [(a, b), (b, c), (c, a)] {
        sum.add_product(from[0], to[1]);
        sum.add_product(-from[1], to[0]);
    }
    sum.rounded()
}

#[inline(never)]
fn exact3d(points: [Vec3<f64>; 4]) -> f64 {
    let [a, b, c, d] = points.map(Vec3::to_array);
    if d == b || d == c || b == c {
        return 0.0;
    }
    // Ties come mostly from lattices, where differences are exact and one determinant will do.
    let mut is_exact = true;
    let differences = [b, c, d].map(|point| {
        core::array::from_fn(|axis| {
            let difference = point[axis] - a[axis];
            is_exact &=
                (point[axis] - difference == a[axis]) & (a[axis] + difference == point[axis]);
            difference
        })
    });
    let mut sum = Expansion::ZERO;
    if is_exact {
        sum.add_determinant(differences);
    } else {
        for rows in [[b, c, d], [a, d, c], [a, b, d], [a, c, b]] {
            sum.add_determinant(rows);
        }
    }
    sum.rounded()
}

fn sign(value: f64) -> Ordering {
    value.partial_cmp(&0.0).unwrap_or(Ordering::Equal)
}

/// A product and its rounding error, with no fused multiply (Dekker, 1971).
fn two_product(a: f64, b: f64) -> [f64; 2] {
    let halves = |value: f64| {
        let spread = value * ((1 << 27) + 1) as f64;
        let high = spread - (spread - value);
        (high, value - high)
    };
    let ((a_high, a_low), (b_high, b_low), product) = (halves(a), halves(b), a * b);
    [product, a_low * b_low - (product - a_high * b_high - a_low * b_high - a_high * b_low)]
}

/// An exact sum of up to 96 numbers, as parts that are not zero and whose bits do not overlap, from
/// the smallest.
struct Expansion {
    parts: [f64; 96],
    count: usize,
}

impl Expansion {
    const ZERO: Expansion = Expansion { parts: [0.0; 96], count: 0 };

    fn add(&mut self, mut value: f64) {
        if value == 0.0 {
            return;
        }
        let mut kept = 0;
        for at in 0..self.count {
            let (part, sum) = (self.parts[at], self.parts[at] + value);
            let taken = sum - value;
            let lost = (value - (sum - taken)) + (part - taken);
            self.parts[kept] = lost;
            kept += usize::from(lost != 0.0);
            value = sum;
        }
        self.parts[kept] = value;
        self.count = kept + usize::from(value != 0.0);
    }

    fn add_product(&mut self, a: f64, b: f64) {
        if a != 0.0 {
            two_product(a, b).into_iter().for_each(|part| self.add(part));
        }
    }

    /// Adds 24 numbers.
    fn add_determinant(&mut self, [u, v, w]: [[f64; 3]; 3]) {
        for (i, j, k) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
            for (first, second) in [(u[i], v[j]), (-u[j], v[i])] {
                two_product(first, second)
                    .into_iter()
                    .for_each(|part| self.add_product(part, w[k]));
            }
        }
    }

    /// The sum, with its true sign.
    fn rounded(&self) -> f64 {
        self.parts[..self.count].iter().sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Integers that `f32` holds, of up to 36 bits, so that `i128` gives the true sign.
    fn integers() -> impl FnMut(u32) -> f32 {
        let mut state = 1u64;
        move |shifts| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (((state as i64) >> 41) << ((state >> 20) as u32 % shifts)) as f32
        }
    }

    #[test]
    fn signs_of_nearly_flat_points_match_integer_arithmetic() {
        let (mut next, mut ties) = (integers(), 0);
        for round in 0..20_000 {
            let shifts = [1, 14][round % 2];
            // On the plane z = x, or one step off it.
            let mut points = [(); 4].map(|()| [next(shifts), next(shifts)]).map(|[x, y]| [x, y, x]);
            points[round / 2 % 4][2] += (round % 3) as f32 - 1.0;
            let [u, v, w] = [1, 2, 3]
                .map(|at| [0, 1, 2].map(|axis| points[at][axis] as i128 - points[0][axis] as i128));
            let minor = |i: usize, j: usize| u[i] * v[j] - u[j] * v[i];
            let truth = (minor(1, 2) * w[0] + minor(2, 0) * w[1] + minor(0, 1) * w[2]).cmp(&0);
            ties += usize::from(truth.is_eq());

            for scale in [1.0, f32::MIN_POSITIVE, 2f32.powi(80)] {
                let [a, b, c, d] = points.map(|point| point.map(|value| value * scale));
                let exact = sign(exact3d([a, b, c, d].map(widen)));
                assert_eq!((orient3d(a, b, c, d), exact), (truth, truth));
                let [a, b, c] = [a, b, c].map(|[x, _, z]| [x, z]);
                assert_eq!(orient2d(a, b, c), minor(0, 2).cmp(&0));
            }
        }
        assert!((5_000..15_000).contains(&ties), "{ties} ties");
    }

    #[test]
    fn signs_of_points_with_more_bits_than_f32_match_integer_arithmetic() {
        let mut next = integers();
        let mut wide = || ((next(1) as i128) << 16) + next(1) as i128;
        for round in 0..5_000 {
            let [a, u, v] = [(); 3].map(|()| [wide(), wide(), wide()]);
            // The fourth corner of a parallelogram, or one step off it.
            let step = round % 3 - 1;
            let at = |i: i128, j: i128| [0, 1, 2].map(|k| (a[k] + i * u[k] + j * v[k]) as f64);
            let [x, y, z] = at(1, 1);
            let truth = ((u[0] * v[1] - u[1] * v[0]) * step).cmp(&0);
            assert_eq!(orient3d(at(0, 0), at(1, 0), at(0, 1), [x, y, z + step as f64]), truth);
        }
    }

    #[test]
    fn a_point_far_smaller_than_rounding_still_has_a_side() {
        let (a, b, c) = ([1e30f32, 0.0, 1e30], [-1e30, 1e30, -1e30], [-1e30, -1e30, -1e30]);
        for (z, side) in
            [(1e-40, Ordering::Greater), (0.0, Ordering::Equal), (-1e-40, Ordering::Less)]
        {
            assert_eq!(orient3d(a, b, c, [0.0, 3.0, z]), side);
            assert_eq!(orient2d([b[0], b[2]], [a[0], a[2]], [0.0, z]), side);
        }
    }
}

//! Exact orientation tests of finite points. Each is tried in `f64`, and is summed exactly only if
//! rounding could have changed its sign (Shewchuk, 1997).

use core::cmp::Ordering;
use hitscan_kernels::Vec3;

/// Rounding moves a determinant by less than this fraction of the sum of its terms' magnitudes.
const ROUNDING: f64 = 1.0 / (1u64 << 50) as f64;

/// The sign of ((b − a) × (c − a)) · (d − a): `Greater` if `d` is in front of the triangle, on the
/// side from which its corners run anticlockwise.
#[inline]
pub(crate) fn orient3d(a: [f32; 3], b: [f32; 3], c: [f32; 3], d: [f32; 3]) -> Ordering {
    let from_a = |point: [f32; 3]| Vec3::from(point).widen() - Vec3::from(a).widen();
    let (u, v, w) = (from_a(b), from_a(c), from_a(d));
    let value = u.cross(v).dot(w);
    let (u, v) = (u.abs(), v.abs());
    let terms = Vec3::new(u.y * v.z + u.z * v.y, u.z * v.x + u.x * v.z, u.x * v.y + u.y * v.x);
    if value.abs() >= terms.dot(w.abs()) * ROUNDING { sign(value) } else { exact3d(a, b, c, d) }
}

/// The sign of (b − a) × (c − a): `Greater` if the points run anticlockwise.
#[inline]
pub(crate) fn orient2d(a: [f32; 2], b: [f32; 2], c: [f32; 2]) -> Ordering {
    let from_a = |point: [f32; 2], axis: usize| f64::from(point[axis]) - f64::from(a[axis]);
    let (left, right) = (from_a(b, 0) * from_a(c, 1), from_a(b, 1) * from_a(c, 0));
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
    let (normal, least) = (u.cross(v), ROUNDING * (1u64 << 31) as f64);
    if normal.length_squared() >= u.length_squared() * v.length_squared() * (least * least) {
        return normal;
    }
    let minor = |i: usize, j: usize| exact2d([a[i], a[j]], [b[i], b[j]], [c[i], c[j]]);
    Vec3::new(minor(1, 2), minor(2, 0), minor(0, 1))
}

/// The determinant of three rows, to within rounding however nearly it cancels.
pub(crate) fn determinant(rows: [[f32; 3]; 3]) -> f64 {
    let mut sum = Expansion::ZERO;
    sum.add_determinant(rows);
    sum.rounded()
}

#[inline(never)]
fn exact2d(a: [f32; 2], b: [f32; 2], c: [f32; 2]) -> f64 {
    let mut sum = Expansion::ZERO;
    for (from, to) in [(a, b), (b, c), (c, a)] {
        sum.add(f64::from(from[0]) * f64::from(to[1]));
        sum.add(-f64::from(from[1]) * f64::from(to[0]));
    }
    sum.rounded()
}

#[inline(never)]
fn exact3d(a: [f32; 3], b: [f32; 3], c: [f32; 3], d: [f32; 3]) -> Ordering {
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
    sign(sum.rounded())
}

fn sign(value: f64) -> Ordering {
    value.partial_cmp(&0.0).unwrap_or(Ordering::Equal)
}

/// An exact sum of up to 48 numbers, as parts that are not zero and whose bits do not overlap, from
/// the smallest.
struct Expansion {
    parts: [f64; 48],
    count: usize,
}

impl Expansion {
    const ZERO: Expansion = Expansion { parts: [0.0; 48], count: 0 };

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

    /// Adds twelve numbers. The product of two `f32`s is exact, as is either half of it times a third.
    fn add_determinant(&mut self, [u, v, w]: [[f32; 3]; 3]) {
        for (i, j, k) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
            for (first, second) in [(u[i], v[j]), (-u[j], v[i])] {
                let product = f64::from(first) * f64::from(second);
                let high = f64::from_bits(product.to_bits() & (u64::MAX << 29));
                self.add(high * f64::from(w[k]));
                self.add((product - high) * f64::from(w[k]));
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
                assert_eq!((orient3d(a, b, c, d), exact3d(a, b, c, d)), (truth, truth));
                let [a, b, c] = [a, b, c].map(|[x, _, z]| [x, z]);
                assert_eq!(orient2d(a, b, c), minor(0, 2).cmp(&0));
            }
        }
        assert!((5_000..15_000).contains(&ties), "{ties} ties");
    }

    #[test]
    fn a_point_far_smaller_than_rounding_still_has_a_side() {
        let (a, b, c) = ([1e30, 0.0, 1e30], [-1e30, 1e30, -1e30], [-1e30, -1e30, -1e30]);
        for (z, side) in
            [(1e-40, Ordering::Greater), (0.0, Ordering::Equal), (-1e-40, Ordering::Less)]
        {
            assert_eq!(orient3d(a, b, c, [0.0, 3.0, z]), side);
            assert_eq!(orient2d([b[0], b[2]], [a[0], a[2]], [0.0, z]), side);
        }
    }
}

//! Each kind of volume as a node: its rows of eight, how it is merged, and how it is tested.
//!
//! An unused lane holds NaN, which fails every comparison. An inverted box would not do, since an
//! infinite one overlaps it. Used lanes always come first in their group.

use hitscan_kernels::{Backend, Lanes, Mask, Real, Vec3};

use super::double::{Aabb64, Sphere64};
use super::error::Flaw;
use super::layout::LANES;
use super::leaf::LeafTest;
use super::shape::{AnyVolume, padded, within};
use crate::geometry::{Aabb, Sphere};
use crate::morton::Coordinate;

/// The arithmetic of a [`Volume`](crate::broad::Volume).
pub trait Kind:
    Copy
    + Send
    + Sync
    + 'static
    + LeafTest<Aabb>
    + LeafTest<Aabb64>
    + LeafTest<Sphere>
    + LeafTest<Sphere64>
{
    type Scalar: Coordinate;
    /// Eight volumes, with a row for each of their numbers.
    type Rows: Copy + Send + Sync + core::fmt::Debug;

    const IS_SPHERE: bool;
    const ZERO: Self;
    const ZERO_ROWS: Self::Rows;
    /// What an unused lane holds.
    const UNUSED: Self;

    fn shape(self) -> AnyVolume;

    /// A volume of this kind that holds `shape`.
    fn enclosing(shape: AnyVolume) -> Self;

    /// The point by which it is sorted.
    fn sort_point(self) -> [Self::Scalar; 3];

    /// Whether it has no [`Flaw`]. This takes no branch.
    fn is_sound(self) -> bool;

    fn flaw(self) -> Option<Flaw> {
        let finite = |point: [f64; 3]| point.iter().all(|x| x.is_finite());
        (!self.is_sound()).then(|| match self.shape() {
            AnyVolume::Box(aabb) if finite(aabb.min) && finite(aabb.max) => Flaw::Inverted,
            AnyVolume::Sphere(sphere) if finite(sphere.center) && sphere.radius.is_finite() => {
                Flaw::NegativeRadius
            }
            _ => Flaw::NotFinite,
        })
    }

    fn get(rows: &Self::Rows, lane: usize) -> Self;

    fn set(self, rows: &mut Self::Rows, lane: usize);

    /// A volume that holds all the used lanes.
    fn merge(rows: &Self::Rows) -> Self;

    /// Bit i is set if it may touch lane i.
    fn overlaps<B: Backend>(self, backend: B, rows: &Self::Rows) -> u32;
}

/// Whether two volumes have a point in common. The answer is the same either way round.
#[cfg_attr(optimized, inline(always))]
pub(super) fn touches<V: Kind, W: Kind>(a: V, b: W) -> bool {
    let within = |a: Vec3<f64>, b: Vec3<f64>, radius_a: f64, radius_b: f64| {
        // The square of an `f32` can neither overflow nor underflow in `f64`.
        if size_of::<(V::Scalar, W::Scalar)>() == size_of::<[f32; 2]>() {
            (a - b).length_squared() <= (radius_a + radius_b) * (radius_a + radius_b)
        } else {
            within(a, b, radius_a, radius_b)
        }
    };
    match (a.shape(), b.shape()) {
        (AnyVolume::Sphere(a), AnyVolume::Sphere(b)) => {
            within(a.center.into(), b.center.into(), a.radius, b.radius)
        }
        (AnyVolume::Sphere(sphere), AnyVolume::Box(aabb))
        | (AnyVolume::Box(aabb), AnyVolume::Sphere(sphere)) => {
            let center = Vec3::from(sphere.center);
            let nearest = center.larger(aabb.min.into()).smaller(aabb.max.into());
            within(center, nearest, sphere.radius, 0.0)
        }
        (AnyVolume::Box(a), AnyVolume::Box(b)) => {
            let meet = |axis: usize| (a.min[axis] <= b.max[axis]) & (b.min[axis] <= a.max[axis]);
            meet(0) & meet(1) & meet(2)
        }
    }
}

/// Bit i is what `test` says of lane i.
#[cfg_attr(optimized, inline(always))]
pub(super) fn lanes_where(test: impl Fn(usize) -> bool) -> u32 {
    let mut mask = 0;
    for lane in 0..LANES {
        mask |= u32::from(test(lane)) << lane;
    }
    mask
}

/// The greatest value of type `T` that is at most `value`, or the least that is at least it.
macro_rules! rounded {
    (down $value:expr => $scalar:ty) => {{
        let nearest = $value as $scalar;
        if f64::from(nearest) > $value { nearest.next_down() } else { nearest }
    }};
    (up $value:expr => $scalar:ty) => {
        -rounded!(down -$value => $scalar)
    };
}

/// Reduces a row pairwise. `pick` must return its second argument when the first is NaN.
#[cfg_attr(optimized, inline(always))]
fn fold<T: Copy>(row: &[T; LANES], pick: impl Fn(T, T) -> T) -> T {
    let [a, b, c, d, e, f, g, h] = *row;
    let [a, b, c, d] = [pick(e, a), pick(f, b), pick(g, c), pick(h, d)];
    pick(pick(d, b), pick(c, a))
}

macro_rules! boxes {
    ($name:ident, $scalar:ty, $overlaps:ident) => {
        impl Kind for $name {
            type Scalar = $scalar;
            type Rows = [[[$scalar; LANES]; 3]; 2];

            const IS_SPHERE: bool = false;
            const ZERO: Self = Self { min: [0.0; 3], max: [0.0; 3] };
            const ZERO_ROWS: Self::Rows = [[[0.0; LANES]; 3]; 2];
            const UNUSED: Self = Self { min: [<$scalar>::NAN; 3], max: [<$scalar>::NAN; 3] };

            #[cfg_attr(optimized, inline(always))]
            fn shape(self) -> AnyVolume {
                AnyVolume::Box(self.into())
            }

            #[cfg_attr(optimized, inline(always))]
            fn enclosing(shape: AnyVolume) -> Self {
                let Aabb64 { min, max } = shape.bounds();
                Self {
                    min: min.map(|min| rounded!(down min => $scalar)),
                    max: max.map(|max| rounded!(up max => $scalar)),
                }
            }

            #[cfg_attr(optimized, inline(always))]
            fn sort_point(self) -> [$scalar; 3] {
                (Vec3::from(self.min) * 0.5 + Vec3::from(self.max) * 0.5).to_array()
            }

            #[cfg_attr(optimized, inline(always))]
            fn is_sound(self) -> bool {
                let valid = |axis: usize| {
                    let (min, max) = (self.min[axis], self.max[axis]);
                    (<$scalar>::MIN <= min) & (min <= max) & (max <= <$scalar>::MAX)
                };
                valid(0) & valid(1) & valid(2)
            }

            #[cfg_attr(optimized, inline(always))]
            fn get([min, max]: &Self::Rows, lane: usize) -> Self {
                Self {
                    min: [min[0][lane], min[1][lane], min[2][lane]],
                    max: [max[0][lane], max[1][lane], max[2][lane]],
                }
            }

            #[cfg_attr(optimized, inline(always))]
            fn set(self, [min, max]: &mut Self::Rows, lane: usize) {
                [min[0][lane], min[1][lane], min[2][lane]] = self.min;
                [max[0][lane], max[1][lane], max[2][lane]] = self.max;
            }

            #[cfg_attr(optimized, inline(always))]
            fn merge([min, max]: &Self::Rows) -> Self {
                let (least, most) = (|row| fold(row, Real::smaller), |row| fold(row, Real::larger));
                Self {
                    min: [least(&min[0]), least(&min[1]), least(&min[2])],
                    max: [most(&max[0]), most(&max[1]), most(&max[2])],
                }
            }

            #[cfg_attr(optimized, inline(always))]
            fn overlaps<B: Backend>(self, backend: B, rows: &Self::Rows) -> u32 {
                $overlaps(backend, self, rows)
            }
        }
    };
}
boxes!(Aabb, f32, overlaps_simd);
boxes!(Aabb64, f64, overlaps_scalar);

#[cfg_attr(optimized, inline(always))]
fn overlaps_simd<B: Backend>(backend: B, aabb: Aabb, [min, max]: &<Aabb as Kind>::Rows) -> u32 {
    let (mut mask, mut first) = (0, 0);
    while first < LANES {
        macro_rules! meet {
            ($axis:literal) => {
                backend.load(&min[$axis], first).less_equal(backend.splat(aabb.max[$axis]))
                    & backend.splat(aabb.min[$axis]).less_equal(backend.load(&max[$axis], first))
            };
        }
        mask |= (meet!(0) & meet!(1) & meet!(2)).bits() << first;
        first += B::Lanes::WIDTH;
    }
    mask
}

#[cfg_attr(optimized, inline(always))]
fn overlaps_scalar<B>(_: B, aabb: Aabb64, rows: &<Aabb64 as Kind>::Rows) -> u32 {
    lanes_where(|lane| touches(aabb, Aabb64::get(rows, lane)))
}

macro_rules! spheres {
    ($name:ident, $scalar:ty) => {
        impl Kind for $name {
            type Scalar = $scalar;
            type Rows = [[$scalar; LANES]; 4];

            const IS_SPHERE: bool = true;
            const ZERO: Self = Self { center: [0.0; 3], radius: 0.0 };
            const ZERO_ROWS: Self::Rows = [[0.0; LANES]; 4];
            const UNUSED: Self = Self { center: [<$scalar>::NAN; 3], radius: <$scalar>::NAN };

            #[cfg_attr(optimized, inline(always))]
            fn shape(self) -> AnyVolume {
                AnyVolume::Sphere(self.into())
            }

            #[cfg_attr(optimized, inline(always))]
            fn enclosing(shape: AnyVolume) -> Self {
                let center = shape.center().map(<$scalar>::saturating_from);
                let reach = shape.bounding_radius(center.map(f64::from));
                Self { center, radius: rounded!(up reach => $scalar) }
            }

            #[cfg_attr(optimized, inline(always))]
            fn sort_point(self) -> [$scalar; 3] {
                self.center
            }

            #[cfg_attr(optimized, inline(always))]
            fn is_sound(self) -> bool {
                let ([x, y, z], radius) = (self.center, self.radius);
                x.is_finite() & y.is_finite() & z.is_finite() & radius.is_finite() & (radius >= 0.0)
            }

            #[cfg_attr(optimized, inline(always))]
            fn get([x, y, z, radius]: &Self::Rows, lane: usize) -> Self {
                Self { center: [x[lane], y[lane], z[lane]], radius: radius[lane] }
            }

            #[cfg_attr(optimized, inline(always))]
            fn set(self, [x, y, z, radius]: &mut Self::Rows, lane: usize) {
                [x[lane], y[lane], z[lane]] = self.center;
                radius[lane] = self.radius;
            }

            #[inline]
            fn merge(rows: &Self::Rows) -> Self {
                let (center, reach) = merge_spheres::<Self>(rows);
                Self { center, radius: rounded!(up reach => $scalar) }
            }

            #[cfg_attr(optimized, inline(always))]
            fn overlaps<B: Backend>(self, _: B, rows: &Self::Rows) -> u32 {
                let sphere = Sphere64::from(self);
                // A square that overflows or underflows can only add candidates.
                lanes_where(|lane| {
                    let other = Sphere64::from(Self::get(rows, lane));
                    let reach = sphere.radius + other.radius;
                    let offset = Vec3::from(sphere.center) - other.center.into();
                    offset.length_squared() <= padded(reach * reach)
                })
            }
        }
    };
}
spheres!(Sphere, f32);
spheres!(Sphere64, f64);

/// The centre and radius of a sphere around the used lanes, about the middle of their bounds.
#[inline]
fn merge_spheres<N: Kind>(rows: &N::Rows) -> ([N::Scalar; 3], f64) {
    let mut boxes = Aabb64::ZERO_ROWS;
    for lane in 0..LANES {
        N::get(rows, lane).shape().bounds().set(&mut boxes, lane);
    }
    let center = Aabb64::merge(&boxes).shape().center().map(N::Scalar::saturating_from);
    let reaches =
        (0..LANES).map(|lane| N::get(rows, lane).shape().bounding_radius(center.map(Into::into)));
    (center, reaches.fold(0.0, f64::max))
}

//! Three axes as three scalars.

use super::Axes;
use crate::{Mask, Real};
use core::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

/// The target's [`Axes`].
#[derive(Clone, Copy, Debug)]
pub struct Xyz<T = f32>([T; 3]);

/// Applies `$each` on every axis, with the operands of that axis under the names given.
macro_rules! by_axis {
    ($($name:ident = $xyz:expr),+ => $each:expr) => {{
        let on = |axis: usize| {
            $(let $name = $xyz.0[axis];)+
            $each
        };
        Xyz([on(0), on(1), on(2)])
    }};
}

/// Defines inlined methods.
macro_rules! inlined {
    ($($method:item)+) => { $(#[cfg_attr(optimized, inline(always))] $method)+ };
}

macro_rules! operators {
    ($type:ty: $($operator:ident $method:ident),+) => {$(
        impl $operator for Xyz<$type> {
            type Output = Self;
            inlined! { fn $method(self, other: Self) -> Self { by_axis!(a = self, b = other => a.$method(b)) } }
        }
    )+};
}
operators!(f32: Add add, Sub sub, Mul mul, Div div);
operators!(bool: BitAnd bitand, BitOr bitor);

impl Neg for Xyz {
    type Output = Self;
    inlined! { fn neg(self) -> Self { by_axis!(a = self => -a) } }
}

impl Not for Xyz<bool> {
    type Output = Self;
    inlined! { fn not(self) -> Self { by_axis!(a = self => !a) } }
}

impl Mask for Xyz<bool> {
    inlined! { fn bits(self) -> u32 { self.0[0].bits() | self.0[1].bits() << 1 | self.0[2].bits() << 2 } }
}

impl Real for Xyz {
    type Mask = Xyz<bool>;
    inlined! {
        fn constant(self, value: f32) -> Self { Xyz([value, value, value]) }
        fn abs(self) -> Self { by_axis!(a = self => a.abs()) }
        fn square_root(self) -> Self { by_axis!(a = self => a.square_root()) }
        fn less(self, other: Self) -> Xyz<bool> { by_axis!(a = self, b = other => a < b) }
        fn less_equal(self, other: Self) -> Xyz<bool> { by_axis!(a = self, b = other => a <= b) }
        fn equal(self, other: Self) -> Xyz<bool> { by_axis!(a = self, b = other => a == b) }
        fn select(mask: Xyz<bool>, yes: Self, no: Self) -> Self { by_axis!(m = mask, a = yes, b = no => f32::select(m, a, b)) }
    }
}

impl Axes for Xyz {
    inlined! {
        fn of(vector: [f32; 3]) -> Self { Xyz(vector) }
        fn from_array([x, y, z, _]: [f32; 4]) -> Self { Xyz([x, y, z]) }
        fn transposed([a, b, c]: [Self; 3]) -> [Self; 3] { by_axis!(a = a, b = b, c = c => Xyz([a, b, c])).0 }
        fn greatest(self) -> Self { self.constant(self.0[0].larger(self.0[1]).larger(self.0[2])) }
        fn signed_as(self, other: Self) -> Self { by_axis!(a = self, b = other => a.copysign(b)) }
        fn signs(self) -> u32 { by_axis!(a = self => a.is_sign_negative()).bits() }
        fn to_array(self) -> [f32; 4] { [self.0[0], self.0[1], self.0[2], self.0[2]] }
    }
}

//! The range of stored coordinates.

/// The greatest magnitude of a stored coordinate: 2⁴⁰.
pub const MAX_COORDINATE: f32 = (1u64 << 40) as f32;

/// A ray's reach that takes in every box from every origin, yet cannot overflow a slab test.
pub(crate) const MAX_REACH: f32 = (1u128 << 65) as f32;

/// Whether every component's magnitude is at most `bound`, which a NaN's never is.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn within([x, y, z]: [f32; 3], bound: f32) -> bool {
    (x.abs() <= bound) & (y.abs() <= bound) & (z.abs() <= bound)
}

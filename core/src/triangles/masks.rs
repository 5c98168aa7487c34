//! Which triangles a query's mask lets it see.

/// A mask for each triangle, or none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Masks<'a>(pub &'a [u32]);

impl Masks<'_> {
    /// Every triangle is seen by every query whose mask is not zero.
    pub const NONE: Masks<'static> = Masks(&[]);

    /// Whether a query with this mask sees the triangle.
    #[cfg_attr(optimized, inline(always))]
    pub fn admits(&self, triangle: u32, mask: u32) -> bool {
        self.0.get(triangle as usize).map_or(mask, |own| own & mask) != 0
    }
}

//! What a mesh can know about each triangle besides its corners.

use super::error::BuildError;
use crate::search::Hit;
use crate::triangles::Masks;

/// Optional values for each triangle, in the caller's own order. An empty slice means "none".
///
/// They stay outside the tree, so they cost nothing until a triangle is hit, and can be changed
/// without a rebuild.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Attributes<'a> {
    pub(super) masks: Masks<'a>,
    materials: &'a [u32],
    polygons: &'a [u32],
    uvs: &'a [[[f32; 2]; 3]],
}

impl<'a> Attributes<'a> {
    /// No attributes.
    #[inline]
    pub const fn new() -> Self {
        Attributes { masks: Masks::NONE, materials: &[], polygons: &[], uvs: &[] }
    }

    /// A triangle is hit only by queries whose mask shares a bit with its own.
    #[inline]
    pub const fn with_masks(self, masks: &'a [u32]) -> Self {
        Attributes { masks: Masks(masks), ..self }
    }

    /// The caller's number for each triangle's material.
    #[inline]
    pub const fn with_materials(self, materials: &'a [u32]) -> Self {
        Attributes { materials, ..self }
    }

    /// The polygon that each triangle was cut from.
    #[inline]
    pub const fn with_polygons(self, polygons: &'a [u32]) -> Self {
        Attributes { polygons, ..self }
    }

    /// The texture coordinates of each triangle's corners.
    #[inline]
    pub const fn with_uvs(self, uvs: &'a [[[f32; 2]; 3]]) -> Self {
        Attributes { uvs, ..self }
    }

    /// Each triangle's mask.
    pub const fn masks(&self) -> &'a [u32] {
        self.masks.0
    }

    /// Each triangle's material.
    pub const fn materials(&self) -> &'a [u32] {
        self.materials
    }

    /// Each triangle's source polygon.
    pub const fn polygons(&self) -> &'a [u32] {
        self.polygons
    }

    /// The texture coordinates of each triangle's corners.
    pub const fn uvs(&self) -> &'a [[[f32; 2]; 3]] {
        self.uvs
    }

    /// The texture coordinates at the point that was hit.
    pub(super) fn uv(&self, hit: &Hit) -> Option<[f32; 2]> {
        let ([a, b, c], [u, v, w]) = (self.uvs.get(hit.primitive as usize)?, hit.barycentrics);
        Some([0, 1].map(|axis| a[axis] * u + b[axis] * v + c[axis] * w + 0.0))
    }

    /// The bytes that the values take.
    pub(super) fn size_in_bytes(&self) -> usize {
        size_of_val(self.masks.0)
            + size_of_val(self.materials)
            + size_of_val(self.polygons)
            + size_of_val(self.uvs)
    }

    #[inline]
    pub(super) fn check(&self, triangles: usize) -> Result<(), BuildError> {
        let counts = [
            ("masks", self.masks.0.len()),
            ("materials", self.materials.len()),
            ("source polygons", self.polygons.len()),
            ("sets of UVs", self.uvs.len()),
        ];
        match counts.into_iter().find(|&(_, values)| values != 0 && values != triangles) {
            Some((attribute, values)) => {
                Err(BuildError::AttributeCount { attribute, values, triangles })
            }
            None => Ok(()),
        }
    }
}

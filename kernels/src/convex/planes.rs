//! Eight faces of a convex hull in lanes.

use bytemuck::{Pod, Zeroable};

/// Eight planes. No corner of the hull is higher along a plane's normal than its offset, to within
/// 2⁻²² of the hull's largest coordinate.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Planes {
    /// Outward unit normals, by axis and lane.
    pub normals: [[f32; Planes::LANES]; 3],
    /// How far each plane is from the origin along its normal.
    pub offsets: [f32; Planes::LANES],
}

impl Planes {
    /// How many fit.
    pub const LANES: usize = 8;

    /// The normal in `lane`.
    #[inline]
    pub fn normal(&self, lane: usize) -> [f32; 3] {
        let ([x, y, z], lane) = (&self.normals, lane % Self::LANES);
        [x[lane], y[lane], z[lane]]
    }
}

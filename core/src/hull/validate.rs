//! Validates a hull from untrusted bytes.
//!
//! To show that each plane supports all the corners would take quadratic time. A hull in which one
//! does not gives wrong answers, but every query of it still ends.

use super::layout::{Edge, Header, Pieces};
use super::view::HullRef;
use crate::geometry::{MAX_COORDINATE, within};
use hitscan_kernels::{Planes, Vec3};

impl HullRef<'_> {
    /// Checks that every number is in range and every index names something, or says which is not.
    pub(crate) fn validate(self) -> Result<(), &'static str> {
        let Pieces { header, planes, corners, edges, starts, outlines } = self.pieces();
        let Header { faces, radius, bounds, center_of_mass, .. } = *header;
        let require = |holds: bool, cause| if holds { Ok(()) } else { Err(cause) };

        let adds_up = match faces {
            0 => (1..=2).contains(&corners.len()) && edges.len() == corners.len() - 1,
            _ => self.lines.len() <= Header::lines_for(corners.len()),
        };
        require(adds_up, "the hull's counts of corners, edges and faces do not go together")?;

        // A point within the corners' range can be √3 times as far along a direction.
        let far = 4.0 * MAX_COORDINATE;
        let is_unit = |axis: [f32; 3]| (Vec3::from(axis).length_squared() - 1.0).abs() < 1e-5;
        let is_valid = |planes: &Planes| {
            (0..Planes::LANES)
                .all(|lane| is_unit(planes.normal(lane)) && planes.offsets[lane].abs() <= far)
        };
        let in_range = corners.iter().all(|&corner| within(corner, MAX_COORDINATE))
            && (0.0..=MAX_COORDINATE).contains(&radius)
            && [bounds.center, bounds.half_size, center_of_mass].iter().all(|&at| within(at, far))
            && bounds.half_size.iter().all(|&half| half >= 0.0)
            && bounds.axes.into_iter().all(is_unit)
            && planes.iter().all(is_valid);
        require(in_range, "a number of the hull is out of range")?;

        let is_corner = |&corner: &u32| (corner as usize) < corners.len();
        let is_joined = |edge: &Edge| {
            [edge.from, edge.to].iter().all(is_corner)
                && edge.faces.iter().all(|&face| face < faces.max(1))
        };
        let has_outlines = starts.first() == Some(&0)
            && starts.windows(2).all(|ends| ends[1].saturating_sub(ends[0]) >= 3)
            && starts[faces as usize] as usize == outlines.len()
            && outlines.iter().all(is_corner);
        require(has_outlines && edges.iter().all(is_joined), "an index of the hull is out of range")
    }
}

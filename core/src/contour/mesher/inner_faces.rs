//! Inner faces: where two solids, or two hollows, abut.
//!
//! The field touches zero there, give or take rounding, without changing sign. By its sign alone, a
//! lattice point on such a face would open a slit in the solid, or leave a film across the hollow.
//! So a point whose value is zero, or very nearly, is judged by the corners of a tiny box around it.

use crate::contour::field::{BATCH, Field, Points, Row, each_lane, lanes_where};
use hitscan_kernels::Vec3;

/// Four of the box's corners, in units of its size. Its sides differ, so that no plane through simple
/// coordinates holds a diagonal.
const DIAGONALS: [[f32; 3]; 4] =
    [[3.1, 3.7, 4.5], [-3.1, 3.7, 4.5], [3.1, -3.7, 4.5], [3.1, 3.7, -4.5]];

/// The lanes that lie on a face between two solids, and those between two hollows.
#[derive(Clone, Copy, Default)]
pub(super) struct InnerFaces {
    pub solid: u64,
    pub empty: u64,
}

impl InnerFaces {
    /// Looks among the lanes `open`, where the field's `values` at `points` are nearly zero. The
    /// box is about eight times `size` across, and a value within `tolerance` of zero has no side.
    #[cold]
    pub fn find(
        field: &dyn Field,
        (points, values): (&Points, &Row),
        mut open: u64,
        size: f32,
        tolerance: f32,
    ) -> Self {
        // The lanes in which some corner is clearly on each side, and in which two opposite ones are.
        let (mut any, mut both, mut sloped) = (Self::default(), Self::default(), 0);
        let (mut corners, mut beside) = (Points::default(), [0.0; BATCH]);
        for (round, diagonal) in DIAGONALS.into_iter().map(Vec3::from).enumerate() {
            if open == 0 {
                break;
            }
            let mut pair = Self { solid: open, empty: open };
            for offset in [diagonal, -diagonal] {
                each_lane(points, &mut corners, |points, corners, lane| {
                    corners.set_vector(lane, points.vector(lane) + offset * size);
                });
                field.sample(&corners, &mut beside);
                let solid = lanes_where(&beside, |beside, lane| beside[lane] < -tolerance);
                let empty = lanes_where(&beside, |beside, lane| beside[lane] > tolerance);
                (any.solid, any.empty) = (any.solid | solid, any.empty | empty);
                (pair.solid, pair.empty) = (pair.solid & solid, pair.empty & empty);
                sloped |= lanes_where(&beside, |beside, lane| {
                    8.0 * (beside[lane] - values[lane]).abs() >= values[lane].abs()
                });
            }
            (both.solid, both.empty) = (both.solid | pair.solid, both.empty | pair.empty);
            // A lane with corners on both sides is on an outer face. One whose value has hardly
            // changed along two diagonals is near zero only because the field's slope is small.
            open &= !(any.solid & any.empty) & if round > 0 { sloped } else { !0 };
        }
        Self { solid: open & both.solid, empty: open & both.empty }
    }

    /// The lanes of either kind.
    pub fn all(self) -> u64 {
        self.solid | self.empty
    }
}

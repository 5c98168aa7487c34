//! Two poses as the ends of a body's step.

use super::pose_view::PoseRef;
use crate::body::Body;
use crate::placement::{Joints, ModelError};

impl<'a> Body<'a> {
    /// Moves the parts of a posed model through the step, for [`time_of_impact`](crate::body::time_of_impact).
    ///
    /// `start` is the pose that this body was made from, and `end` is another of the same model. Each
    /// part follows the [`Motion`](crate::Motion) between its two placements in its parent's frame.
    /// Whether a part collides is decided by `start` alone.
    ///
    /// # Errors
    /// If the two have different numbers of parts, or a part cannot go from one placement to the other.
    pub fn with_moving_parts<M>(
        self,
        start: PoseRef<'a, M>,
        end: PoseRef<'a, M>,
    ) -> Result<Self, ModelError> {
        Ok(self.with_joints(Joints::new(&start.posed, &end.posed)?))
    }
}

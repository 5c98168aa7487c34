//! The trajectory of a part or an instance through the step: the motions of its joints, composed.

use crate::geometry::{Affine, Matrix, Motion, MotionBounds, Transform, Transform64};
use crate::search::Chain;
use hitscan_kernels::Vec3;

pub(crate) struct Trajectory<'a> {
    joints: Chain<'a>,
    /// The index and motion of the first joint that turns, cached because it is usually the only one.
    first_turn: Option<(usize, Motion)>,
}

impl<'a> Trajectory<'a> {
    pub fn new(joints: Chain<'a>) -> Self {
        let (mut first_turn, mut number) = (None, 0);
        joints(&mut |[start, end]| {
            if first_turn.is_none() && start.axes != end.axes {
                first_turn = Some((number, Motion::between(start.at_origin(), end.at_origin())));
            }
            number += 1;
        });
        Self { joints, first_turn }
    }

    /// Whether any joint turns, or changes its scale.
    pub fn turns(&self) -> bool {
        self.first_turn.is_some()
    }

    /// Calls `visit` with each joint, and its rotation about its own origin if it has one.
    fn each(&self, mut visit: impl FnMut(&[Transform64; 2], Option<&Motion>)) {
        let mut number = 0;
        (self.joints)(&mut |joint @ [start, end]| {
            match &self.first_turn {
                _ if start.axes == end.axes => visit(&joint, None),
                Some((first, turn)) if *first == number => visit(&joint, Some(turn)),
                _ => visit(&joint, Some(&Motion::between(start.at_origin(), end.at_origin()))),
            }
            number += 1;
        });
    }

    /// The placement at `t`, and its derivative, which takes a point to its velocity.
    pub fn state(&self, t: f64) -> (Affine, Affine) {
        let mut state: Option<(Affine, Affine)> = None;
        self.each(|[start, end], turn| {
            let (mut place, mut rate) = match turn {
                Some(turn) => turn.state(t),
                None => {
                    let place = Affine::of(&end.at_origin());
                    (place, Affine { linear: Matrix([Vec3::splat(0.0); 3]), ..place })
                }
            };
            let (from, to) = (Vec3::from(start.position), Vec3::from(end.position));
            (place.translation, rate.translation) = (from + (to - from) * t, to - from);
            if t == 1.0 {
                place = Affine { translation: to, ..Affine::of(&end.at_origin()) };
            }
            state = Some(state.map_or((place, rate), |inner| composed(inner, (place, rate))));
        });
        state.expect("whatever is placed has a joint")
    }

    /// An upper bound on the acceleration of any point within `reach` of the member's origin, in its own
    /// frame.
    pub fn acceleration(&self, reach: f64) -> f64 {
        self.motion_bounds(reach).acceleration
    }

    /// Bounds on the distance, speed and acceleration of those points.
    pub fn motion_bounds(&self, reach: f64) -> MotionBounds {
        let mut bounds = MotionBounds::at_rest(reach);
        self.each(|[start, end], turn| {
            let (from, to) = (Vec3::from(start.position), Vec3::from(end.position));
            bounds = turn.unwrap_or(&Motion::still(end.at_origin())).bounds_to_outer(bounds);
            bounds.reach += from.length().max(to.length());
            bounds.speed += (to - from).length();
        });
        bounds
    }

    /// The placement at `t`, rounded.
    pub fn transform_at(&self, t: f32) -> Transform {
        rounded(&self.state(t.into()).0).relative_to([0.0; 3])
    }

    /// The velocity at `t` of the point that is then at `point`.
    pub fn velocity_at(&self, t: f32, point: [f32; 3]) -> [f32; 3] {
        let (place, rate) = self.state(t.into());
        let local = place.linear.inverse().times(Vec3::from(point).widen() - place.translation);
        rate.point(local).to_result()
    }
}

/// Composes two transforms, inner first, and their derivatives by the product rule.
pub(crate) fn composed(
    (inner, inner_rate): (Affine, Affine),
    (place, rate): (Affine, Affine),
) -> (Affine, Affine) {
    let (own, carried) = (rate.after(&inner), vectors_of(&place).after(&inner_rate));
    let linear = Matrix([0, 1, 2].map(|axis| own.linear.0[axis] + carried.linear.0[axis]));
    (
        place.after(&inner),
        Affine { linear, translation: own.translation + carried.translation, ..own },
    )
}

/// The linear part of a transform.
pub(super) fn vectors_of(place: &Affine) -> Affine {
    Affine { translation: Vec3::splat(0.0), ..*place }
}

/// A placement with its axes in `f32`.
pub(super) fn rounded(place: &Affine) -> Transform64 {
    Transform64 {
        axes: place.linear.0.map(Vec3::to_result),
        position: place.translation.to_array(),
    }
}

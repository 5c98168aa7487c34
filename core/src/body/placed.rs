//! A collider of any type, with its transform or motion.

use crate::collider::Collider;
use crate::geometry::{Aabb, Affine, Frame, Motion, RANGE, Transform, TransformError};
use crate::search::{
    AcceptedFlag, ColliderKind, Entry, InstanceBounds, JointVisitor, Movement, Options, Piece,
    PieceOwner, PieceQuery, Resolve, Target, UNBOUNDED, drift,
};
use crate::tree::Measure;
use core::fmt;
use hitscan_kernels::Vec3;

/// A type-erased collider. Only these methods are compiled in the caller's crate.
trait Geometry {
    fn show_pieces(&self, query: &PieceQuery, frame: &Affine);

    fn contains(&self, point: [f32; 3]) -> bool;

    fn local_bounds(&self) -> (Aabb, InstanceBounds);

    fn joints(&self, member: PieceOwner, visit: JointVisitor);
}

impl<C: Collider> Geometry for C {
    fn show_pieces(&self, query: &PieceQuery, frame: &Affine) {
        let view = self.view();
        let options = &Options { affine: Some(frame), ..view.options() };
        view.target().general(query, options, &mut { query.accepted });
    }

    fn joints(&self, PieceOwner { instance, part }: PieceOwner, visit: JointVisitor) {
        self.view().target().joints_in_step(instance, part.map_or(0, |(part, _)| part), visit);
    }

    fn contains(&self, point: [f32; 3]) -> bool {
        self.contains_point(point)
    }

    fn local_bounds(&self) -> (Aabb, InstanceBounds) {
        let view = self.view();
        (view.target().extent(), view.target().instance_bounds())
    }
}

/// A borrowed collider under a transform, or on its way from one to another.
///
/// Meshes and models of meshes take any invertible transform. Solids, voxels and whole scenes must keep
/// their shape.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    geometry: &'a dyn Geometry,
    pub(super) motion: Motion,
    /// How far its own parts and instances may be within the step from where they end, in its frame.
    pub(super) inner_travel: f32,
    /// Its transform at the start of the motion.
    pub(super) frame: Affine,
    /// In its own frame, padded and finite, unless it is empty.
    pub(super) bounds: Aabb,
    /// How far its solids may be out of their boxes, in the world.
    pub(super) slack: f32,
    pub(super) has_meshes: bool,
}

impl<'a> Body<'a> {
    /// A collider under a transform.
    ///
    /// # Errors
    /// If the transform could not place it in a scene.
    #[inline]
    pub fn new(collider: &'a impl Collider, transform: Transform) -> Result<Self, TransformError> {
        Self::checked(collider, &Motion::still(transform))
    }

    /// A collider that moves through a step. Every query but [`time_of_impact`](super::time_of_impact)
    /// sees it at the motion's start.
    ///
    /// # Errors
    /// If either end could not place it, if only one is mirrored, or if it turns too far.
    #[inline]
    pub fn moving(collider: &'a impl Collider, motion: Motion) -> Result<Self, TransformError> {
        Self::checked(collider, &motion)
    }

    fn checked(geometry: &'a dyn Geometry, motion: &Motion) -> Result<Self, TransformError> {
        let local_bounds @ (bounds, InstanceBounds { kind, .. }) = geometry.local_bounds();
        let is_bounded = bounds.largest_magnitude() < f32::MAX;
        for frame in &motion.check()?[..1 + usize::from(motion.start() != motion.end())] {
            let is_rigid = kind.is_rigid() || kind == ColliderKind::Scene;
            if is_rigid && frame.uniform_scale(Frame::DRIFTED).is_none() {
                return Err(TransformError::NotUniform);
            }
            if is_bounded
                && f64::from(Affine::new(frame, None).bounds(bounds).largest_magnitude()) > RANGE
            {
                return Err(TransformError::OutOfRange);
            }
        }
        Ok(Self::unchecked(geometry, local_bounds, motion))
    }

    fn unchecked(
        geometry: &'a dyn Geometry,
        (mut bounds, InstanceBounds { kind, margin, movement, .. }): (Aabb, InstanceBounds),
        motion: &Motion,
    ) -> Self {
        if !bounds.is_empty() {
            let Aabb { min, max } = bounds.padded();
            let (min, max) = (
                Vec3::from(min).larger(Vec3::splat(-UNBOUNDED)),
                Vec3::from(max).smaller(Vec3::splat(UNBOUNDED)),
            );
            bounds = Aabb::new(min.to_array(), max.to_array());
        }
        let frame = Affine::of(&motion.start());
        let is_uniform = kind != ColliderKind::Mesh
            && (kind != ColliderKind::Model || frame.unevenness() < 0.01);
        let slack = if is_uniform { drift(&frame, bounds) } else { 0.0 };
        Body {
            geometry,
            motion: *motion,
            inner_travel: if movement == Movement::Still { 0.0 } else { 2.0 * margin },
            frame,
            bounds,
            slack,
            has_meshes: kind != ColliderKind::Rigid,
        }
    }

    /// The same body, starting elsewhere.
    pub(super) fn placed_at(&self, frame: Affine) -> Self {
        Body { frame, ..*self }
    }

    /// Shows the transforms that move a piece within it through the step.
    pub(super) fn joints(&self, piece: &Piece, visit: JointVisitor) {
        if self.inner_travel > 0.0 {
            self.geometry.joints(piece.member, visit);
        }
    }

    /// Shows `visit` each of its pieces that may be within `limit` of a box in another `frame`, which is
    /// the second of the measure's.
    pub(super) fn pieces_near(
        &self,
        (bounds, frame): (Aabb, &Affine),
        (measure, slack): (Measure, f32),
        limit: &dyn Fn() -> f32,
        visit: &dyn Fn(&Piece) -> bool,
    ) {
        if !bounds.is_empty() {
            let (slack, accepted, member) =
                (slack + self.slack, &AcceptedFlag::default(), PieceOwner::default());
            let query =
                PieceQuery { bounds, frame, measure, slack, limit, accepted, member, visit };
            self.geometry.show_pieces(&query, &self.frame);
        }
    }

    /// [`Collider::contains_point`] for a point of its own frame.
    pub(super) fn contains(&self, point: [f32; 3]) -> bool {
        self.bounds.contains(point) && self.geometry.contains(point)
    }
}

/// A collider where it is, such as a scene or a level.
impl<'a, C: Collider> From<&'a C> for Body<'a> {
    #[inline]
    fn from(collider: &'a C) -> Self {
        Self::unchecked(collider, collider.local_bounds(), &Motion::still(Transform::IDENTITY))
    }
}

impl fmt::Debug for Body<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Body").field("motion", &self.motion).finish_non_exhaustive()
    }
}

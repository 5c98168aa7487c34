//! A sweep, overlap or distance query on its way through a group.
//!
//! Under uniform scale the query is transformed into the member's frame. Otherwise the member is
//! transformed into the query's, by an [`Affine`].

use super::group::{Descent, Group, GroupQuery, Member, Tolerance};
use crate::geometry::{Affine, Frame};
use crate::search::{Course, Options, Redirection, ShapeQuery};
use crate::tree::BoxTest;
use hitscan_kernels::{Backend, Entered, Node, Vec3};

impl<S: ShapeQuery> GroupQuery for S {
    #[cfg_attr(optimized, inline(always))]
    fn t_max(&self) -> Option<f32> {
        Some(self.limit())
    }

    #[cfg_attr(optimized, inline(always))]
    fn boxes<'a>(
        &'a self,
        tolerance: Tolerance,
        mask: Option<u32>,
        options: &Options<'a>,
    ) -> impl BoxTest + 'a {
        let (reach, path) = self.envelope(0.0);
        let growth =
            tolerance.at(Vec3::from(path.origin).largest_magnitude() + reach.largest_magnitude());
        GrownBoxes { shape: self, affine: options.affine, growth, mask }
    }

    #[inline]
    fn course(&self) -> Option<Course> {
        S::SWEEPS.then(|| {
            let (reach, path) = self.envelope(f32::MAX);
            let path = if self.is_leaving() { path.leaving_surface() } else { path };
            Course { path, size: reach.widen().length() as f32 }
        })
    }

    #[inline]
    fn redirected(&self, to: &Redirection) -> Option<Self> {
        ShapeQuery::redirected(self, to)
    }

    #[cfg_attr(optimized, inline(always))]
    fn enter_member<'a>(
        &self,
        group: &impl Group<Self>,
        member: Member<'a>,
        descent: &mut Descent<'a>,
    ) {
        let (Member { id, placement }, Descent { outer, inner, to_world }) = (member, descent);
        if let (None, Some(scale)) = (outer.affine, placement.uniform_scale()) {
            let Some(shape) = &moved_in(self, &placement.frame, scale) else { return };
            to_world.begin(id, Some(&placement.frame));
            (to_world.depth_scale, to_world.t_scale) = (scale, if S::SWEEPS { 1.0 } else { scale });
            group.search(id, shape, inner, to_world);
        } else {
            to_world.begin(id, None);
            (to_world.depth_scale, to_world.t_scale) = (1.0, 1.0);
            let affine = Affine::new(&placement.frame, outer.affine);
            group.search(id, self, &Options { affine: Some(&affine), ..*inner }, to_world);
        }
    }
}

/// The query within a frame of uniform scale. One copy serves every backend and kind of group.
#[inline(never)]
fn moved_in<S: ShapeQuery>(shape: &S, frame: &Frame, scale: f32) -> Option<S> {
    shape.moved(frame, 1.0 / f64::from(scale))
}

/// A shape's test of boxes that are first grown, or moved out to it.
struct GrownBoxes<'a, S> {
    shape: &'a S,
    /// From the group's frame to the shape's, if they differ.
    affine: Option<&'a Affine>,
    growth: f32,
    mask: Option<u32>,
}

impl<S: ShapeQuery> BoxTest for GrownBoxes<'_, S> {
    #[cfg_attr(optimized, inline(always))]
    fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        distance: f32,
    ) -> Entered<W> {
        let mut moved = *node;
        if let Some(affine) = self.affine {
            affine.move_boxes(backend, &mut moved);
        } else {
            for [low, high] in &mut moved.planes {
                for slot in 0..W {
                    (low[slot], high[slot]) = (low[slot] - self.growth, high[slot] + self.growth);
                }
            }
        }
        let mut entered = self.shape.enter(backend, &moved, distance);
        if let Some(mask) = self.mask {
            entered.slots = backend.slots_sharing(node, entered.slots, mask);
        }
        entered
    }

    #[cfg_attr(optimized, inline(always))]
    fn distance(&self, t: f32) -> f32 {
        self.shape.distance(t)
    }
}

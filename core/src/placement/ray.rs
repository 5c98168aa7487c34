//! A ray on its way through a group.
//!
//! The direction is transformed but not normalised, so `t` means the same in every frame.

use super::group::{Descent, Group, GroupQuery, Member, Tolerance};
use crate::geometry::{Frame, Ray};
use crate::search::{Course, Options, Redirection};
use crate::tree::BoxTest;
use hitscan_kernels::{Backend, Entered, Node, Real, Slabs, Vec3, padding};

impl GroupQuery for Ray {
    const IS_RAY: bool = true;

    #[cfg_attr(optimized, inline(always))]
    fn t_max(&self) -> Option<f32> {
        self.is_castable().then_some(self.t_max.smaller(f32::MAX))
    }

    #[cfg_attr(optimized, inline(always))]
    fn boxes<'a>(
        &'a self,
        tolerance: Tolerance,
        mask: Option<u32>,
        _: &Options<'a>,
    ) -> impl BoxTest + 'a {
        slabs_in(self, tolerance, mask)
    }

    #[inline]
    fn course(&self) -> Option<Course> {
        Some(Course { path: *self, size: 0.0 })
    }

    fn redirected(&self, to: &Redirection) -> Option<Self> {
        let origin = (Vec3::from(self.origin).widen() + to.offset).to_result();
        let direction = (Vec3::from(self.direction).widen() + to.velocity).to_result();
        Some(Ray { origin, direction, t_min: to.span[0], t_max: to.span[1], ..*self })
    }

    #[cfg_attr(optimized, inline(always))]
    fn enter_member<'a>(
        &self,
        group: &impl Group<Self>,
        member: Member<'a>,
        descent: &mut Descent<'a>,
    ) {
        let (frame, Descent { outer, inner, to_world }) = (&member.placement.frame, descent);
        to_world.begin(member.id, Some(frame));
        enter_frame(
            self,
            frame,
            (outer, inner),
            #[cfg_attr(optimized, inline(always))]
            |ray, options| group.search(member.id, ray, options, to_world),
        );
    }
}

/// A ray's test of a group's boxes.
#[cfg_attr(optimized, inline(always))]
pub(super) fn slabs_in(ray: &Ray, tolerance: Tolerance, mask: Option<u32>) -> MaskedSlabs {
    let reach = tolerance.at(Vec3::from(ray.origin).largest_magnitude());
    MaskedSlabs { slabs: Slabs::new(ray.origin, ray.direction, ray.t_min, [reach; 3]), mask }
}

/// Gives `search` the ray in a member's frame, and the `inner` options with what that frame adds.
#[cfg_attr(optimized, inline(always))]
pub(super) fn enter_frame(
    ray: &Ray,
    frame: &Frame,
    (outer, inner): (&Options, &Options),
    search: impl FnOnce(&Ray, &Options),
) {
    let (mut ray, mut options) = (ray_in(ray, frame), inner);
    let (errors, with_errors);
    if let Some(error) = ray.leaving {
        errors =
            origin_errors(outer.origin_errors.map_or([error; 3], |&errors| errors), &ray, frame);
        ray.leaving = Some(Vec3::from(errors).largest_magnitude());
        with_errors = Options { origin_errors: Some(&errors), ..*inner };
        options = &with_errors;
    }
    search(&ray, options);
}

pub(super) struct MaskedSlabs<S = Slabs> {
    pub slabs: S,
    pub mask: Option<u32>,
}

impl<S: BoxTest> BoxTest for MaskedSlabs<S> {
    #[cfg_attr(optimized, inline(always))]
    fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        distance: f32,
    ) -> Entered<W> {
        let masked;
        let node = match self.mask {
            Some(mask) => {
                masked = mask_out_children(node, mask);
                &masked
            }
            None => node,
        };
        self.slabs.enter(backend, node, distance)
    }

    #[cfg_attr(optimized, inline(always))]
    fn distance(&self, t: f32) -> f32 {
        self.slabs.distance(t)
    }

    #[cfg_attr(optimized, inline(always))]
    fn is_slab_test(&self) -> bool {
        true
    }
}

/// A copy of the node in which each child that shares no bit with `mask` has an empty box. Unlike
/// clearing those slots after the test, this keeps it a plain slab test, which sorts faster.
#[cfg_attr(optimized, inline(always))]
fn mask_out_children<const W: usize>(node: &Node<W>, mask: u32) -> Node<W> {
    let mut masked = *node;
    let [low, high] = &mut masked.planes[0];
    for slot in 0..W {
        let is_masked = node.spare[slot] & mask == 0;
        low[slot] = if is_masked { f32::INFINITY } else { low[slot] };
        high[slot] = if is_masked { f32::NEG_INFINITY } else { high[slot] };
    }
    masked
}

#[cfg_attr(optimized, inline(always))]
pub(super) fn ray_in(ray: &Ray, frame: &Frame) -> Ray {
    if frame.is_identity() {
        // Turn −0 into 0, as the general case below does.
        let tidied = |vector: [f32; 3]| (Vec3::from(vector) + Vec3::splat(0.0)).to_array();
        return Ray { origin: tidied(ray.origin), direction: tidied(ray.direction), ..*ray };
    }
    let origin = frame.point_in(Vec3::from(ray.origin).widen()).to_result();
    let direction = frame.vector_in(Vec3::from(ray.direction).widen()).to_result();
    Ray { origin, direction, ..*ray }
}

/// The error on each axis of a leaving ray's origin in a member's frame: that of the outer frame,
/// transformed, or the rounding in the inner one if that is greater.
fn origin_errors(outer: [f32; 3], inner: &Ray, frame: &Frame) -> [f32; 3] {
    let carried = frame.inverse().spread(Vec3::from(outer).widen()).to_result();
    Vec3::from(carried).larger(inner.origin.map(|x| padding(x.abs())).into()).to_array()
}

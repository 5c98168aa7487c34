//! A ray on its way through a group.
//!
//! The direction is transformed but not normalised, so `t` means the same in every frame.

use hitscan_kernels::{Backend, Entered, Node, Real, Slabs, Vec3, padding};

use super::frame::Frame;
use super::group::{Inquiry, Lift, Member};
use crate::Ray;
use crate::query::{Options, Resolve, Sink, Tally, cast_on};
use crate::tree::Probe;

pub(super) struct RayInquiry<'a, T> {
    slabs: Slabs,
    /// The least of the ray's end and the sink's limit, and finite.
    limit: f32,
    ray: &'a Ray,
    options: &'a Options<'a, T>,
    sink: &'a mut dyn Sink,
}

impl<'a, T> RayInquiry<'a, T> {
    /// `slack` is that of the group's cover, and `overhang` how far members reach out of their boxes.
    #[inline(always)]
    pub fn new(
        ray: &'a Ray,
        (slack, overhang): (f32, f32),
        options: &'a Options<'a, T>,
        sink: &'a mut dyn Sink,
    ) -> Self {
        let reach = slack * padding(Vec3::from(ray.origin).largest_magnitude()) + overhang;
        let slabs = Slabs::new(ray.origin, ray.direction, ray.t_min, [reach; 3]);
        Self { slabs, limit: ray.t_max.smaller(f32::MAX).smaller(sink.limit()), ray, options, sink }
    }
}

impl<T> Probe for RayInquiry<'_, T> {
    #[inline(always)]
    fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        distance: f32,
    ) -> Entered<W> {
        backend.enter(&self.slabs, node, distance)
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[inline(always)]
    fn distance(&self, t: f32) -> f32 {
        self.slabs.distance(t)
    }
}

impl<T: Tally> Inquiry for RayInquiry<'_, T> {
    #[inline(always)]
    fn member<B: Backend, V: Resolve>(&mut self, backend: B, member: Member<'_, V>) {
        let Member { view, placed, label, .. } = member;
        let mut lift = Lift::new(label, self.options.predicate, self.sink, self.limit);
        lift.frame = Some(&placed.frame);
        let mut ray = ray_in(self.ray, &placed.frame);
        let mut options = member.options(self.options);
        let errors;
        if let Some(error) = ray.leaving {
            let outer = self.options.origin_errors.map_or([error; 3], |&errors| errors);
            errors = origin_errors(outer, &ray, &placed.frame);
            ray.leaving = Some(Vec3::from(errors).largest_magnitude());
            options.origin_errors = Some(&errors);
        }
        cast_on(backend, view.target(), &ray, &options, &mut lift);
        self.limit = lift.outer_limit;
    }
}

#[inline(always)]
fn ray_in(ray: &Ray, frame: &Frame) -> Ray {
    let origin = frame.point_in(Vec3::from(ray.origin).widen()).to_result();
    let direction = frame.vector_in(Vec3::from(ray.direction).widen()).to_result();
    Ray { origin, direction, ..*ray }
}

/// A leaving ray's origin was rounded at its size in the outer frame, and has now been again.
fn origin_errors(outer: [f32; 3], inner: &Ray, frame: &Frame) -> [f32; 3] {
    let carried = frame.inverse().spread(Vec3::from(outer).widen()).to_result();
    Vec3::from(carried).larger(inner.origin.map(|x| padding(x.abs())).into()).to_array()
}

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
        let ray = ray_in(self.ray, &placed.frame);
        cast_on(backend, view.target(), &ray, &member.options(self.options), &mut lift);
        self.limit = lift.outer_limit;
    }
}

#[inline(always)]
fn ray_in(ray: &Ray, frame: &Frame) -> Ray {
    let origin = frame.point_in(Vec3::from(ray.origin).widen()).to_result();
    let direction = frame.vector_in(Vec3::from(ray.direction).widen()).to_result();
    let mut inner = Ray { origin, direction, ..*ray };
    if let Some(error) = ray.leaving {
        // The origin was rounded at its size in the outer frame, and has now been again.
        let error = (f64::from(error) * frame.inverse().gain()) as f32;
        inner.leaving = Some(error.larger(padding(Vec3::from(origin).largest_magnitude())));
    }
    inner
}

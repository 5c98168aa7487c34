//! A ray on its way through a group.
//!
//! The direction is transformed but not normalised, so `t` means the same in every frame.

use hitscan_kernels::{Backend, Entered, Job, Node, Real, Slabs, Vec3, padding};

use super::frame::Frame;
use super::group::{Group, Inquiry, Lent, Lift, Member};
use crate::Ray;
use crate::query::{Options, Resolve, Sink, Tally, cast_on};
use crate::tree::Probe;

/// Casts a ray through a group. The walk is compiled once, whatever sinks a program has.
#[inline(always)]
pub(super) fn cast_through<B: Backend, T: Tally, S: Sink + ?Sized>(
    backend: B,
    group: &impl Group,
    ray: &Ray,
    options: &Options<'_, T>,
    sink: &mut S,
) {
    backend.call(Through { group, ray, options, sink: &mut Lent(sink) });
}

struct Through<'a, G, T> {
    group: &'a G,
    ray: &'a Ray,
    options: &'a Options<'a, T>,
    sink: &'a mut dyn Sink,
}

impl<G: Group, T: Tally> Job for Through<'_, G, T> {
    type Output = ();

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) {
        let Self { group, ray, options, sink } = self;
        let (slack, overhang) = group.leeway();
        let reach = slack * padding(Vec3::from(ray.origin).largest_magnitude()) + overhang;
        let slabs = Slabs::new(ray.origin, ray.direction, ray.t_min, [reach; 3]);
        let limit = ray.t_max.smaller(f32::MAX).smaller(sink.limit());
        group.search(backend, options, &mut RayInquiry { slabs, limit, ray, options, sink });
    }
}

struct RayInquiry<'a, T> {
    slabs: Slabs,
    /// The least of the ray's end and the sink's limit, and finite.
    limit: f32,
    ray: &'a Ray,
    options: &'a Options<'a, T>,
    sink: &'a mut dyn Sink,
}

impl<T> Probe for RayInquiry<'_, T> {
    const PLAIN: bool = true;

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

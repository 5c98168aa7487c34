//! A query on its way through a set: down the list, then the giants' tree, then the main one.
//!
//! The large solids come first because they are the likeliest to be hit, which shortens the rest.

use super::SetRef;
use super::body::{self, Body};
use super::layout::Pieces;
use super::ray::RayTest;
use super::record::{Entry, Record};
use crate::contact::Convex;
use crate::query::{Options, Search, Sink, Tally};
use crate::scene::{Cover, Kind};
use crate::sensor::Sensor;
use crate::tree::morton::slots_sharing;
use crate::tree::{Leaves, Probe, walk, walk_batch};
use crate::{Aabb, Hit, Ray};
use hitscan_kernels::{Backend, Entered, Node, Real, Slabs};

/// What tells a ray from a sensor. Every method is `#[inline(always)]`.
trait Question {
    /// As [`Probe::enter`].
    fn enter<B: Backend, const W: usize>(&self, backend: B, node: &Node<W>, far: f32)
    -> Entered<W>;

    /// As [`Probe::distance`].
    fn distance(&self, t: f32) -> f32;

    /// The hit of a solid, no later than `limit`.
    fn hit(&self, entry: &Entry, limit: f32) -> Option<Hit>;
}

impl Question for (Slabs, RayTest<'_>) {
    #[inline(always)]
    fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        far: f32,
    ) -> Entered<W> {
        backend.enter(&self.0, node, far)
    }

    #[inline(always)]
    fn distance(&self, t: f32) -> f32 {
        self.0.distance(t)
    }

    #[inline(always)]
    fn hit(&self, entry: &Entry, limit: f32) -> Option<Hit> {
        // A copy, so that the slabs' address stays unknown to the call and they can live in registers.
        let test = self.1;
        test.hit(entry, limit)
    }
}

impl<S: Sensor> Question for &S {
    #[inline(always)]
    fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        far: f32,
    ) -> Entered<W> {
        S::enter(self, backend, node, far)
    }

    #[inline(always)]
    fn distance(&self, t: f32) -> f32 {
        S::distance(self, t)
    }

    #[inline(always)]
    fn hit(&self, entry: &Entry, limit: f32) -> Option<Hit> {
        body::sense(*self, entry, limit)
    }
}

struct Visit<'a, Q, T, S: ?Sized> {
    question: Q,
    /// The least of the question's own limit and the sink's, and finite.
    limit: f32,
    records: &'a [Record],
    options: &'a Options<'a, T>,
    sink: &'a mut S,
}

impl<'a, T, S: Sink + ?Sized> Visit<'a, (Slabs, RayTest<'a>), T, S> {
    #[inline(always)]
    fn of_ray(
        ray: &'a Ray,
        records: &'a [Record],
        options: &'a Options<'a, T>,
        sink: &'a mut S,
    ) -> Self {
        let slabs = Slabs::new(ray.origin, ray.direction, ray.t_min, [0.0; 3]);
        let question = (slabs, RayTest { ray, origin_errors: options.origin_errors });
        let limit = ray.t_max.smaller(f32::MAX).smaller(sink.limit());
        Visit { question, limit, records, options, sink }
    }
}

impl<Q: Question, T: Tally, S: Sink + ?Sized> Visit<'_, Q, T, S> {
    #[inline(always)]
    fn run<B: Backend>(mut self, backend: B, listed: &[u32], trees: &[&[Node<8>]]) {
        for &line in listed {
            if self.limit >= 0.0 && self.records[line as usize].mask & self.options.mask != 0 {
                self.leaf(backend, line);
            }
        }
        for nodes in trees {
            if self.limit >= 0.0 {
                walk(backend, nodes, self.options.tally, &mut self);
            }
        }
    }
}

impl<Q: Question, T, S: ?Sized> Probe for Visit<'_, Q, T, S> {
    #[inline(always)]
    fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        distance: f32,
    ) -> Entered<W> {
        let mut entered = self.question.enter(backend, node, distance);
        entered.slots &= slots_sharing(node, self.options.mask);
        entered
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[inline(always)]
    fn distance(&self, t: f32) -> f32 {
        self.question.distance(t)
    }
}

impl<Q: Question, T: Tally, S: Sink + ?Sized> Leaves for Visit<'_, Q, T, S> {
    #[inline(always)]
    fn leaf<B: Backend>(&mut self, _: B, line: u32) {
        self.options.tally.primitives(1);
        if let Some(entry) = &Entry::at(self.records, line)
            && let Some(hit) = self.question.hit(entry, self.limit)
            && (hit.front_face || !self.options.cull_back_faces)
        {
            self.options.offer(self.sink, || hit);
            self.limit = self.limit.smaller(self.sink.limit());
        }
    }

    #[inline(always)]
    fn address(&self, line: u32) -> Option<*const u8> {
        Some(self.records.as_ptr().wrapping_add(line as usize).cast())
    }
}

impl Search for SetRef<'_> {
    #[inline]
    fn extent(&self) -> Aabb {
        match self.header.endless {
            0 => self.finite_bounds(),
            _ => Aabb::new([f32::NEG_INFINITY; 3], [f32::INFINITY; 3]),
        }
    }

    fn cover(&self) -> Cover {
        if self.header.endless == 0 {
            return Cover::new(self.finite_bounds(), Kind::Rigid);
        }
        let Pieces { records, listed, .. } = self.header.pieces(self.lines);
        let forms = listed.iter().filter_map(|&line| Entry::at(records, line)?.form());
        let reaches = forms.map(|form| Body::from(form).magnitude() as f32);
        let bounds = self.finite_bounds();
        let reach = if bounds.is_empty() { 0.0 } else { bounds.largest_magnitude() };
        Cover::endless(reaches.fold(reach, f32::max), Kind::Rigid)
    }

    #[inline(always)]
    fn ray<B: Backend, T: Tally, S: Sink + ?Sized>(
        &self,
        backend: B,
        ray: &Ray,
        options: &Options<'_, T>,
        sink: &mut S,
    ) {
        let Pieces { trees, records, listed } = self.header.pieces(self.lines);
        Visit::of_ray(ray, records, options, sink).run(backend, listed, &trees);
    }

    #[inline(always)]
    fn sense<B: Backend, T: Tally, S: Sensor>(
        &self,
        backend: B,
        sensor: &S,
        options: &Options<'_, T>,
        sink: &mut dyn Sink,
    ) {
        let Pieces { trees, records, listed } = self.header.pieces(self.lines);
        let limit = sensor.limit().smaller(sink.limit());
        Visit { question: sensor, limit, records, options, sink }.run(backend, listed, &trees);
    }

    #[inline(always)]
    fn rays<B: Backend, T: Tally, S: Sink + Default>(
        &self,
        backend: B,
        rays: &[Ray],
        options: &Options<'_, T>,
        sinks: &mut [S],
    ) {
        let Pieces { trees: [giants, main], records, listed } = self.header.pieces(self.lines);
        for (ray, sink) in rays.iter().zip(&mut *sinks) {
            *sink = S::default();
            if ray.is_castable() && !(listed.is_empty() && giants.is_empty()) {
                Visit::of_ray(ray, records, options, sink).run(backend, listed, &[giants]);
            }
        }
        let open =
            rays.iter().zip(sinks).filter(|(ray, sink)| ray.is_castable() && sink.limit() >= 0.0);
        let visits = open.map(|(ray, sink)| Visit::of_ray(ray, records, options, sink));
        walk_batch(backend, main, options.tally, visits);
    }
}

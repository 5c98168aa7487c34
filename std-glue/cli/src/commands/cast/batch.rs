//! Rays, sweeps and bodies behind one interface, so that each mode of `cast` is written once.

use hitscan::body::{self, Body};
use hitscan::mesh::Compact;
use hitscan::scene::AnyRef;
use hitscan::{Collider, Hit, Isa, Mesh, ParallelCollider, Query, Ray, Shape};
use hitscan::{Sweep, Swept, Transform, Written};
use rayon::prelude::*;

use super::all::Rank;
use crate::error::Result;

pub type Model<'a> = Query<AnyRef<'a, Mesh, Mesh<Compact>>>;

pub trait Batch: Sync {
    fn closest(&self, model: Model, hits: &mut [Option<Hit>]) -> Result;

    fn any(&self, model: Model, blocked: &mut [bool]) -> Result;

    /// Writes, in order, the first hits of one query that are of rank `start` or later.
    fn all(&self, model: Model, query: usize, start: Rank, hits: &mut [Hit]) -> Written;
}

impl Batch for Vec<Ray> {
    fn closest(&self, model: Model, hits: &mut [Option<Hit>]) -> Result {
        Ok(model.par_cast_rays(self, hits)?)
    }

    fn any(&self, model: Model, blocked: &mut [bool]) -> Result {
        Ok(model.par_blocks_rays(self, blocked)?)
    }

    fn all(&self, model: Model, query: usize, start: Rank, hits: &mut [Hit]) -> Written {
        model.filter(|hit| Rank::of_crossing(hit) >= start).crossings(self[query], hits)
    }
}

impl<S: Swept> Batch for Vec<Sweep<S>> {
    fn closest(&self, model: Model, hits: &mut [Option<Hit>]) -> Result {
        Ok(model.par_cast_sweeps(self, hits)?)
    }

    fn any(&self, model: Model, blocked: &mut [bool]) -> Result {
        Ok(model.par_blocks_sweeps(self, blocked)?)
    }

    fn all(&self, model: Model, query: usize, start: Rank, hits: &mut [Hit]) -> Written {
        model.filter(|hit| Rank::of_contact(hit) >= start).sweep_hits(self[query], hits)
    }
}

/// A model on each of these paths, with its rotation.
pub struct Bodies<'a> {
    pub shape: &'a Shape,
    pub isa: Isa,
    pub queries: Vec<(Ray, [f32; 4])>,
}

impl Bodies<'_> {
    /// Where the body strikes `model`.
    fn cast(&self, model: Model, query: usize) -> Option<Hit> {
        let ((path, rotation), shape) = (self.queries[query], self.shape.query().isa(self.isa));
        let turned = Body::new(&shape, Transform::from_quaternion(rotation)).ok()?;
        let pair = body::cast(&turned, path, &Body::from(&model))?;
        let mut hit = pair.b;
        (hit.t, hit.depth) = (pair.t, pair.depth);
        Some(hit)
    }
}

impl Batch for Bodies<'_> {
    fn closest(&self, model: Model, hits: &mut [Option<Hit>]) -> Result {
        hits.par_iter_mut().enumerate().for_each(|(query, hit)| *hit = self.cast(model, query));
        Ok(())
    }

    fn any(&self, model: Model, blocked: &mut [bool]) -> Result {
        let blocked = blocked.par_iter_mut().enumerate();
        blocked.for_each(|(query, blocked)| *blocked = self.cast(model, query).is_some());
        Ok(())
    }

    fn all(&self, _: Model, _: usize, _: Rank, _: &mut [Hit]) -> Written {
        unreachable!("--body conflicts with --all")
    }
}

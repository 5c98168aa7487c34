//! Rays and sweeps behind one interface, so that each mode of `cast` is written once.

use hitscan::mesh::Compact;
use hitscan::scene::AnyRef;
use hitscan::{Collider, Hit, Mesh, ParallelCollider, Query, Ray, Sweep, Swept, Written};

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

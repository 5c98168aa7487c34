//! Where the surface crosses cell edges, and its normal and material there.
//!
//! Edges queue up until they fill a batch. A lane's result depends on its own edge alone, and
//! results reach the vertices in the order queued, so batching never changes a bit.

use super::builder::MeshBuilder;
use super::qef::TangentPlane;
use super::roots::RootFinder;
use super::sampler::Sampler;
use crate::contour::error::ContourError;
use crate::contour::field::{BATCH, Surface};
use crate::contour::grid::Lattice;

/// Stands for a cell that is not being meshed.
pub(super) const NO_VERTEX: u32 = u32::MAX;

/// A cell edge with one solid end.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    pub start: Lattice,
    pub axis: usize,
    /// In finest cells.
    pub length: i32,
    /// The vertices that its crossing helps to place.
    pub vertices: [u32; 4],
}

/// The queue of edges.
pub(super) struct Crossings<'a> {
    sampler: Sampler<'a>,
    edges: [Edge; BATCH],
    len: usize,
}

impl<'a> Crossings<'a> {
    pub fn new(sampler: Sampler<'a>) -> Self {
        Self { sampler, edges: [Edge::default(); BATCH], len: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self, edge: Edge, builder: &mut MeshBuilder) -> Result<(), ContourError> {
        self.edges[self.len] = edge;
        self.len += 1;
        if self.len == BATCH { self.flush(builder) } else { Ok(()) }
    }

    /// Finds the queued crossings and adds each to its vertices.
    pub fn flush(&mut self, builder: &mut MeshBuilder) -> Result<(), ContourError> {
        let edges = &self.edges[..core::mem::take(&mut self.len)];
        let Some(last) = edges.last().filter(|_| builder.fits()) else { return Ok(()) };
        let mut finder = RootFinder::default();
        for lane in 0..BATCH {
            let edge = edges.get(lane).unwrap_or(last);
            let start = self.sampler.frame.position(edge.start);
            finder.start.set(lane, start);
            finder.points.set(lane, start);
            finder.points.rows[edge.axis][lane] =
                self.sampler.frame.coordinate(edge.start[edge.axis] + edge.length);
        }
        finder.run(&self.sampler)?;

        let mut surface = Surface::default();
        self.sampler.describe(&finder.points, &mut surface)?;
        finder.normalize(&mut surface.gradients);
        for (lane, edge) in edges.iter().enumerate() {
            let mut offset = [0.0; 3];
            offset[edge.axis] = finder.next[lane] * edge.length as f32;
            let (normal, material) = (surface.gradients.vector(lane), surface.materials[lane]);
            let tangent = TangentPlane::new(edge.start, offset, normal, material);
            for &vertex in &edge.vertices {
                if let Some(qef) = builder.qefs.get_mut(vertex as usize) {
                    qef.add(&tangent);
                }
            }
        }
        Ok(())
    }
}

//! Where the surface crosses cell edges, and its normal and material there.
//!
//! Edges queue up until they fill a batch. A lane's result depends on its own edge alone, and
//! results reach the vertices in the order queued, so batching never changes a bit.

use super::builder::MeshBuilder;
use super::qef::TangentPlane;
use super::roots::RootFinder;
use super::sampler::Sampler;
use crate::contour::error::ContourError;
use crate::contour::field::{BATCH, Surface, ones};
use crate::contour::grid::Lattice;
use hitscan_kernels::Vec3;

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

    #[cfg_attr(optimized, inline(always))]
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
        let mut inner = finder.bracket(&self.sampler)?;
        if finder.outward.contains(&0.0) {
            let lane = finder.outward.iter().take_while(|&&outward| outward != 0.0).count();
            return Err(ContourError::Inconsistent { position: finder.start.get(lane) });
        }
        let mut surface = Surface::default();
        inner |= finder.solve(&self.sampler, &mut surface)?;
        let moved = if inner == 0 {
            0
        } else {
            solve_beside(&self.sampler, inner, &mut finder, &mut surface)?
        };

        for (lane, edge) in edges.iter().enumerate() {
            let mut offset = [0.0; 3];
            offset[edge.axis] = finder.next[lane] * edge.length as f32;
            if moved >> lane & 1 != 0 {
                let from_start = finder.points.vector(lane) - finder.start.vector(lane);
                offset = (from_start / self.sampler.frame.cell_size).to_array();
            }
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

/// Replaces the crossings of `lanes`, which an inner face has misled, with those of slightly longer
/// edges just beside theirs. Returns the lanes for which one of four such edges crosses cleanly.
#[cold]
fn solve_beside(
    sampler: &Sampler,
    lanes: u64,
    original: &mut RootFinder,
    surface: &mut Surface,
) -> Result<u64, ContourError> {
    let mut pending = lanes;
    // The factors are unequal and not round, so that the new edge lies in none of the faces that the
    // old one touches.
    for (across, up) in [(1.0, 0.71), (-1.0, -0.71), (1.0, -0.71), (-1.0, 0.71)] {
        let Some(spare) = ones(pending.into()).next() else { break };
        let (mut finder, mut found) = (RootFinder::default(), Surface::default());
        for lane in 0..BATCH {
            let source = if pending >> lane & 1 != 0 { lane } else { spare as usize };
            let (start, step) = (original.start.vector(source), original.step.vector(source));
            let along = step * (4.0 * sampler.tolerance / step.largest_magnitude()).max(1.0 / 64.0);
            let aside = Vec3::new(along.z, along.x, along.y) * across
                + Vec3::new(along.y, along.z, along.x) * up;
            finder.start.set_vector(lane, start + aside - along * 0.59);
            finder.points.set_vector(lane, start + step + aside + along * 0.87);
        }
        let inner = finder.bracket(sampler)? | finder.solve(sampler, &mut found)?;
        for lane in ones((pending & !inner).into()).map(|lane| lane as usize) {
            if finder.outward[lane] == original.outward[lane] {
                original.points.set(lane, finder.points.get(lane));
                surface.gradients.set(lane, found.gradients.get(lane));
                surface.materials[lane] = found.materials[lane];
                pending &= !(1 << lane);
            }
        }
    }
    Ok(lanes & !pending)
}

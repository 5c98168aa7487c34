//! Meshing pieces on every core, and holding them until all can be shown at once.

use super::budget::RemainingBudget;
use super::edits::EditList;
use super::mesher::{OwnedMesher, OwnedPieceMesh};
use crate::mesh::{Attributes, Builder, Indexed, Mesh};
use hitscan_core::contour::{ContourError, Field, Grid, Piece};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};

/// A piece that has triangles, ready to draw and to collide with.
pub(super) struct Built {
    pub mesh: OwnedPieceMesh,
    pub collider: Mesh,
}

/// The field, its edits and the meshers that turn them into pieces.
pub(super) struct PieceBuilder {
    pub grid: Grid,
    pub field: Box<dyn Field + Send + Sync>,
    pub edits: EditList,
    /// One for each thread.
    pub meshers: Vec<OwnedMesher>,
}

type Outcome = Result<Option<Built>, ContourError>;

impl PieceBuilder {
    /// Builds as many of `pieces`, which are sorted, as `remaining` permits, and stops soon after an
    /// error. Threads take them in order, so the first that fails is always among the outcomes, which
    /// are sorted too.
    fn build(&mut self, pieces: &[Piece], remaining: &RemainingBudget) -> Vec<(Piece, Outcome)> {
        pieces.iter().for_each(|piece| self.edits.prepare(piece.chunk()));
        let Self { grid, field, edits, meshers } = self;
        let next = AtomicUsize::new(0);
        let work = |mesher: &mut OwnedMesher| {
            let mut outcomes = Vec::new();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(&piece) = pieces.get(index).filter(|_| remaining.permits(index)) else {
                    return outcomes;
                };
                let outcome = mesher.mesh(grid, field, &edits.touching(&piece), piece);
                if outcome.is_err() {
                    next.store(pieces.len(), Ordering::Relaxed);
                }
                outcomes.push((piece, outcome.map(with_collider)));
            }
        };

        #[cfg(feature = "rayon")]
        if !remaining.on_this_thread {
            use rayon::prelude::*;
            meshers.resize_with(rayon::current_num_threads(), OwnedMesher::new);
            let busy = meshers.par_iter_mut().take(pieces.len()).with_max_len(1);
            let mut outcomes: Vec<_> = busy.flat_map_iter(work).collect();
            outcomes.sort_unstable_by_key(|(piece, _)| *piece);
            return outcomes;
        }
        meshers.resize_with(1, OwnedMesher::new);
        work(&mut meshers[0])
    }
}

fn with_collider(mesh: OwnedPieceMesh) -> Option<Built> {
    const VALID: &str = "a grid's positions are in range, and a mesher's indices are right";
    if mesh.triangles.is_empty() {
        return None;
    }
    let source = Indexed::new(&mesh.vertices, &mesh.triangles);
    let mut collider = Mesh::build_with(Builder::new().morton(), &source).expect(VALID);
    let materials: Vec<u32> = mesh.materials().collect();
    collider.set_attributes(Attributes::new().with_materials(&materials)).expect(VALID);
    Some(Built { mesh, collider })
}

/// The pieces of one change to a terrain, which are shown only when all are meshed.
#[derive(Default)]
pub(super) struct Stage {
    waiting: BTreeSet<Piece>,
    ready: BTreeMap<Piece, Option<Built>>,
}

impl Stage {
    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    /// Has `piece` meshed, or meshed again.
    pub fn add(&mut self, piece: Piece) {
        self.ready.remove(&piece);
        self.waiting.insert(piece);
    }

    /// Has `piece` meshed again, if that has been done already.
    pub fn redo(&mut self, piece: Piece) {
        if self.ready.contains_key(&piece) {
            self.add(piece);
        }
    }

    /// Meshes what `remaining` permits. Once nothing is waiting, hands over all the pieces.
    pub fn advance(
        &mut self,
        builder: &mut PieceBuilder,
        remaining: &mut RemainingBudget,
    ) -> Result<Option<BTreeMap<Piece, Option<Built>>>, ContourError> {
        while !self.waiting.is_empty() && remaining.permits(0) {
            let pieces: Vec<Piece> = self.waiting.iter().take(remaining.pieces).copied().collect();
            for (piece, outcome) in builder.build(&pieces, remaining) {
                let built = outcome?;
                remaining.meshed += 1;
                remaining.pieces -= usize::from(built.is_some());
                self.waiting.remove(&piece);
                self.ready.insert(piece, built);
            }
        }
        Ok(self.waiting.is_empty().then(|| std::mem::take(&mut self.ready)))
    }
}

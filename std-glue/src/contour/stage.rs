//! Pieces that are meshed out of sight, on every core, until all can be shown at once.

use super::budget::Allowance;
use super::edits::EditList;
use super::{ContourError, Field, Grid, OwnedMesher, OwnedPieceMesh, Piece};
use crate::Mesh;
use crate::mesh::{Attributes, Builder, Indexed};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};

/// A piece that has triangles, ready to draw and to collide with.
pub(super) struct Built {
    pub mesh: OwnedPieceMesh,
    pub collider: Mesh,
}

/// All that meshing a piece takes.
pub(super) struct Workshop {
    pub grid: Grid,
    pub field: Box<dyn Field + Send + Sync>,
    pub edits: EditList,
    /// One for each thread.
    pub meshers: Vec<OwnedMesher>,
}

type Outcome = Result<Option<Built>, ContourError>;

impl Workshop {
    /// Builds as many of `pieces` as `allowance` permits, and stops soon after an error. Threads
    /// take them in order, so the first that fails is always among the outcomes, which are sorted.
    fn build(&mut self, pieces: &[Piece], allowance: &Allowance) -> Vec<(Piece, Outcome)> {
        pieces.iter().for_each(|piece| self.edits.prepare(piece.chunk()));
        let Self { grid, field, edits, meshers } = self;
        let next = AtomicUsize::new(0);
        let work = |mesher: &mut OwnedMesher| {
            let mut outcomes = Vec::new();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(&piece) = pieces.get(index).filter(|_| allowance.permits(index)) else {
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
        let mut outcomes: Vec<_> = {
            use rayon::prelude::*;
            meshers.resize_with(rayon::current_num_threads(), OwnedMesher::new);
            meshers.par_iter_mut().take(pieces.len()).with_max_len(1).flat_map_iter(work).collect()
        };
        #[cfg(not(feature = "rayon"))]
        let mut outcomes = {
            meshers.resize_with(1, OwnedMesher::new);
            work(&mut meshers[0])
        };
        outcomes.sort_unstable_by_key(|(piece, _)| *piece);
        outcomes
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

/// One change to a terrain, in the making.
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

    /// Meshes what `allowance` permits. Once nothing is waiting, hands over all the pieces.
    pub fn advance(
        &mut self,
        workshop: &mut Workshop,
        allowance: &mut Allowance,
    ) -> Result<Option<BTreeMap<Piece, Option<Built>>>, ContourError> {
        while !self.waiting.is_empty() && allowance.permits(0) {
            let pieces: Vec<Piece> = self.waiting.iter().take(allowance.pieces).copied().collect();
            for (piece, outcome) in workshop.build(&pieces, allowance) {
                let built = outcome?;
                allowance.meshed += 1;
                allowance.pieces -= usize::from(built.is_some());
                self.waiting.remove(&piece);
                self.ready.insert(piece, built);
            }
        }
        Ok(self.waiting.is_empty().then(|| std::mem::take(&mut self.ready)))
    }
}

//! The pieces that a terrain shows: their meshes, their place in its scene, and what has changed.

use super::mesher::OwnedPieceMesh;
use super::stage::Built;
use crate::mesh::Mesh;
use crate::scene::{Handle, Scene, SceneError, Transform};
use hitscan_core::contour::{ChunkKey, Grid, Piece};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// What an update did. To keep a renderer in step, drop what was removed and then take what was
/// added. A piece that was meshed again is in both lists; one with no triangles is in neither.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes {
    /// The pieces that have a new [mesh](crate::contour::Terrain::mesh), in order.
    pub added: Vec<Piece>,
    /// The pieces whose meshes are gone, in order.
    pub removed: Vec<Piece>,
    /// How many pieces were meshed, counting those that are empty or not yet shown.
    pub meshed: usize,
    /// How many are known to be waiting. If none is, the terrain is up to date.
    pub waiting: usize,
}

pub(super) struct Shown {
    pub scene: Scene,
    pub transform: Transform,
    pub meshes: BTreeMap<Piece, (OwnedPieceMesh, Handle)>,
    pub pieces: HashMap<Handle, Piece>,
    /// The net changes that have not been reported.
    added: BTreeSet<Piece>,
    removed: BTreeSet<Piece>,
}

impl Shown {
    pub fn new() -> Self {
        Self {
            scene: Scene::new(),
            transform: Transform::IDENTITY,
            meshes: BTreeMap::new(),
            pieces: HashMap::new(),
            added: BTreeSet::new(),
            removed: BTreeSet::new(),
        }
    }

    /// Drops `gone` and shows `built`, in one step.
    pub fn swap(&mut self, gone: Vec<Piece>, built: BTreeMap<Piece, Option<Built>>) {
        if gone.is_empty() && built.is_empty() {
            return;
        }
        let mut scene = self.scene.edit();
        for piece in gone.iter().chain(built.keys()) {
            let Some((_, handle)) = self.meshes.remove(piece) else { continue };
            // The caller can edit the scene, and may have removed it already.
            scene.remove(handle).ok();
            self.pieces.remove(&handle);
            if !self.added.remove(piece) {
                self.removed.insert(*piece);
            }
        }
        for (piece, built) in built {
            let Some(Built { mesh, collider }) = built else { continue };
            let handle = scene.insert(collider.into(), self.transform);
            let handle = handle.expect("the transform was tried on the whole grid");
            self.meshes.insert(piece, (mesh, handle));
            self.pieces.insert(handle, piece);
            self.added.insert(piece);
        }
    }

    pub fn set_transform(&mut self, grid: &Grid, transform: Transform) -> Result<(), SceneError> {
        // If it can place the whole grid, it can place every piece that there will ever be.
        let whole = grid.bounds(ChunkKey::ROOT);
        let diagonal = Mesh::from_soup(&[[whole.min, whole.max, whole.max]]);
        Scene::new().edit().insert(diagonal.expect("a grid's corners are in range"), transform)?;

        self.transform = transform;
        let mut scene = self.scene.edit();
        for (_, handle) in self.meshes.values() {
            scene.set_transform(*handle, transform).ok();
        }
        Ok(())
    }

    pub fn report(&mut self, meshed: usize, waiting: usize) -> Changes {
        let take = |pieces: &mut BTreeSet<Piece>| std::mem::take(pieces).into_iter().collect();
        Changes { added: take(&mut self.added), removed: take(&mut self.removed), meshed, waiting }
    }
}

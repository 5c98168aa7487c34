//! The terrain object: what to mesh next, and when to show it.
//!
//! What is shown is always the complete surface of one octree after one list of edits, so it is
//! never cracked. Two changes can be under way. One brings the pieces that are shown up to
//! date with the edits, and goes first. The other moves to a new octree. Each keeps to the goal
//! that it began with, so a camera or a brush that never rests cannot keep it from finishing.

use super::budget::{Budget, RemainingBudget};
use super::edits::EditList;
use super::mesher::OwnedPieceMesh;
use super::shown::{Changes, Shown};
use super::stage::{PieceBuilder, Stage};
use crate::scene::{Heap, InstanceSlot, Scene, SceneEdit, SceneError, Shape, Transform};
use hitscan_core::contour::{ChunkKey, ContourError, Detail, Edit, Field, Grid, Octree, Piece};
use hitscan_core::{Collider, Hit};
use std::fmt;

type Tree = Octree<Vec<ChunkKey>>;

/// A field, meshed in detail near a camera and coarsely far from it, that can be dug and built on.
///
/// Moving the camera and applying edits only take note; [`update`](Self::update) does the work,
/// on every core of rayon's current pool. The terrain is a [`Collider`], and the meshes are the
/// same whatever the number of threads.
pub struct Terrain {
    builder: PieceBuilder,
    shown: Shown,
    detail: Detail,
    camera: [f32; 3],
    /// Whether the camera or the detail has changed since an octree was last chosen.
    moved: bool,
    /// The octree that is shown.
    octree: Option<Tree>,
    /// The next update truncates the builder's edits to `kept`, and then appends `queued`.
    kept: usize,
    queued: Vec<Edit>,
    editing: Stage,
    /// Whether `editing` has failed, so that only further edits can help it.
    failed: bool,
    moving: Option<(Tree, Stage)>,
}

impl Terrain {
    /// A terrain of `field` over `grid`, with the camera at the origin. It is empty until updated.
    pub fn new(field: impl Field + Send + Sync + 'static, grid: Grid) -> Self {
        Self::from_boxed(Box::new(field), grid)
    }

    fn from_boxed(field: Box<dyn Field + Send + Sync>, grid: Grid) -> Self {
        let edits = EditList::new(grid);
        Self {
            builder: PieceBuilder { grid, field, edits, meshers: Vec::new() },
            shown: Shown::new(),
            detail: Detail::new(),
            camera: [0.0; 3],
            moved: true,
            octree: None,
            kept: 0,
            queued: Vec::new(),
            editing: Stage::default(),
            failed: false,
            moving: None,
        }
    }

    /// Changes how finely the terrain is meshed.
    ///
    /// # Errors
    /// A setting is out of range. Nothing is changed.
    pub fn set_detail(&mut self, detail: Detail) -> Result<(), ContourError> {
        detail.check(self.grid(), self.camera)?;
        (self.moved, self.detail) = (self.moved || detail != self.detail, detail);
        Ok(())
    }

    /// Moves the camera to `position`, in the terrain's frame.
    ///
    /// # Errors
    /// The position is not finite. Nothing is changed.
    pub fn set_camera(&mut self, position: impl Into<[f32; 3]>) -> Result<(), ContourError> {
        let camera = position.into();
        self.detail.check(self.grid(), camera)?;
        (self.moved, self.camera) = (self.moved || camera != self.camera, camera);
        Ok(())
    }

    /// Places the terrain's frame in the world, at once. Queries are in the world; the field,
    /// the camera, edits and meshes stay in the terrain's frame.
    ///
    /// # Errors
    /// The transform cannot place the grid. Nothing is changed.
    pub fn set_transform(&mut self, transform: Transform) -> Result<(), SceneError> {
        self.shown.set_transform(&self.builder.grid, transform)
    }

    /// Appends `edit` to the list.
    pub fn apply(&mut self, edit: Edit) {
        self.queued.push(edit);
    }

    /// Takes the last edit off the list, and returns it.
    pub fn undo(&mut self) -> Option<Edit> {
        self.queued.pop().or_else(|| {
            self.kept = self.kept.checked_sub(1)?;
            Some(self.builder.edits.as_slice()[self.kept])
        })
    }

    /// Meshes and shows all that has changed.
    ///
    /// # Errors
    /// As for [`update_within`](Self::update_within).
    pub fn update(&mut self) -> Result<Changes, ContourError> {
        self.update_within(Budget::new())
    }

    /// Meshes as much of what has changed as `budget` allows, edits first. The old pieces stay
    /// until all their replacements are ready. While edits take the whole of every budget, the
    /// levels do not follow the camera.
    ///
    /// # Errors
    /// The field is NaN or contradicts itself somewhere. What is shown is still whole, and the
    /// next update that succeeds reports every change. Moving the camera away, or undoing the
    /// edit that exposed the place, gets past it.
    pub fn update_within(&mut self, budget: Budget) -> Result<Changes, ContourError> {
        let mut remaining = budget.start();
        loop {
            let finished = self.advance_edits(&mut remaining)?;
            self.choose_octree()?;
            if !(finished && self.advance_move(&mut remaining)? && self.moved) {
                break;
            }
        }
        let moving = self.moving.as_ref().map_or(0, |(_, stage)| stage.waiting());
        Ok(self.shown.report(remaining.meshed, self.editing.waiting() + moving))
    }

    /// Returns whether what is shown has every edit.
    fn advance_edits(&mut self, remaining: &mut RemainingBudget) -> Result<bool, ContourError> {
        loop {
            let fresh = self.editing.waiting() == 0 || self.failed;
            if fresh {
                self.take_edits();
            }
            let outcome = self.editing.advance(&mut self.builder, remaining);
            self.failed = outcome.is_err();
            let Some(built) = outcome? else { return Ok(false) };
            self.shown.swap(Vec::new(), built);
            if fresh {
                return Ok(true);
            }
        }
    }

    /// Brings the builder's edits up to date, and stages the pieces that this touches.
    fn take_edits(&mut self) {
        let edits = &mut self.builder.edits;
        let undone = self.kept..edits.as_slice().len();
        let mut changed: Vec<Edit> = undone.filter_map(|_| edits.pop()).collect();
        self.queued.iter().for_each(|&edit| edits.push(edit));
        changed.append(&mut self.queued);
        self.kept = edits.as_slice().len();

        for edit in &changed {
            for piece in self.octree.iter().flat_map(|tree| tree.pieces_touched_by(edit)) {
                self.editing.add(piece);
            }
            if let Some((tree, stage)) = &mut self.moving {
                tree.pieces_touched_by(edit).for_each(|piece| stage.redo(piece));
            }
        }
    }

    /// Begins the move to the octree for the camera, unless one is under way.
    fn choose_octree(&mut self) -> Result<(), ContourError> {
        if !self.moved || self.moving.is_some() {
            return Ok(());
        }
        let (grid, shown) = (self.builder.grid, self.octree.as_ref());
        let storage = vec![ChunkKey::ROOT; self.detail.storage_for(grid.depth())];
        let tree = Octree::around(grid, self.camera, &self.detail, shown, storage)?;
        self.moved = false;
        let mut stage = Stage::default();
        match shown {
            Some(shown) if *shown == tree => return Ok(()),
            Some(shown) => tree.pieces_not_in(shown).for_each(|piece| stage.add(piece)),
            None => tree.pieces().for_each(|piece| stage.add(piece)),
        }
        self.moving = Some((tree, stage));
        Ok(())
    }

    /// Returns whether a move was finished.
    fn advance_move(&mut self, remaining: &mut RemainingBudget) -> Result<bool, ContourError> {
        let Some((tree, mut stage)) = self.moving.take() else { return Ok(false) };
        // A move that fails is given up, so that the next update starts from the camera again.
        let outcome = stage.advance(&mut self.builder, remaining);
        let Some(built) = outcome.inspect_err(|_| self.moved = true)? else {
            self.moving = Some((tree, stage));
            return Ok(false);
        };
        let gone = self.octree.iter().flat_map(|old| old.pieces_not_in(&tree)).collect();
        self.shown.swap(gone, built);
        self.builder.edits.prune(|node| tree.is_split(node));
        self.octree = Some(tree);
        Ok(true)
    }

    /// The grid.
    pub fn grid(&self) -> &Grid {
        &self.builder.grid
    }

    /// Where the terrain's frame is in the world.
    pub fn transform(&self) -> Transform {
        self.shown.transform
    }

    /// The edits in order, shown yet or not. With the field, they are all that a save needs.
    pub fn edits(&self) -> impl Iterator<Item = &Edit> {
        self.builder.edits.as_slice()[..self.kept].iter().chain(&self.queued)
    }

    /// The octree that is shown, once there is one.
    pub fn octree(&self) -> Option<&Octree<Vec<ChunkKey>>> {
        self.octree.as_ref()
    }

    /// The pieces that are shown and have triangles, in order.
    pub fn meshes(&self) -> impl ExactSizeIterator<Item = (Piece, &OwnedPieceMesh)> {
        self.shown.meshes.iter().map(|(&piece, (mesh, _))| (piece, mesh))
    }

    /// The mesh of `piece`, if it is shown and has triangles.
    pub fn mesh(&self, piece: Piece) -> Option<&OwnedPieceMesh> {
        self.shown.meshes.get(&piece).map(|(mesh, _)| mesh)
    }

    /// The piece that a query hit since the last update, unless it hit something else in the
    /// scene. The hit's `primitive` is a triangle of its mesh.
    pub fn piece(&self, hit: &Hit) -> Option<Piece> {
        self.shown.pieces.get(&self.shown.scene.handle(hit.instance)?).copied()
    }

    /// The scene, which has an instance for each of [`meshes`](Self::meshes).
    pub fn scene(&self) -> &Scene {
        &self.shown.scene
    }

    /// Begins to change the scene, so that one query can meet the terrain and what stands on it.
    /// Updates leave the caller's instances alone.
    pub fn edit_scene(&mut self) -> SceneEdit<'_, Shape, Heap<InstanceSlot<Shape>>> {
        self.shown.scene.edit()
    }
}

impl Collider for Terrain {
    type View<'a> = <Scene as Collider>::View<'a>;

    #[inline]
    fn view(&self) -> Self::View<'_> {
        self.shown.scene.view()
    }
}

impl fmt::Debug for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Terrain")
            .field("grid", self.grid())
            .field("detail", &self.detail)
            .field("camera", &self.camera)
            .field("edits", &self.edits().count())
            .field("meshes", &self.meshes().len())
            .finish_non_exhaustive()
    }
}

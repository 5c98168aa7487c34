//! One part of a model, as it is stored and baked.

use super::error::ModelError;
use crate::geometry::{Frame, Transform};
use bytemuck::{Pod, Zeroable};

/// Stands for no part or no mesh.
const NONE: u32 = u32::MAX;

const SHIELD: u32 = 1 << 0;
const COLLIDE_INVISIBLE: u32 = 1 << 1;
const OFF: u32 = 1 << 2;
const OFF_WITH_DESCENDANTS: u32 = 1 << 3;
const ALL_FLAGS: u32 = (1 << 4) - 1;

/// Whether a part collides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PartState {
    /// It collides, unless an ancestor takes it away.
    #[default]
    On,
    /// It does not collide, but its descendants do.
    Off,
    /// Neither it nor its descendants collide.
    OffWithDescendants,
    /// Neither it nor its descendants collide, and its wrecks do.
    Destroyed,
}

/// A rigid piece of a model. Its mesh is in its own frame, whose origin is its pivot.
///
/// Parts name each other and their meshes by their places in the model's two lists, so any number
/// of parts can share a mesh. A parent comes before its children; there may be several roots.
///
/// ```
/// # use hitscan_core::scene::Part;
/// let hull = Part::new().mesh(0).coarser(1, 1);
/// let turret = Part::new().child_of(0).at([0.0, 2.0, 5.0]).mesh(2);
/// let stump = Part::new().child_of(0).at([0.0, 2.0, 5.0]).mesh(3).wreck_of(1);
/// let shield = Part::new().mesh(4).shield();
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[must_use]
pub struct Part {
    rest: Transform,
    parent: u32,
    wreck_of: u32,
    mask: u32,
    flags: u32,
    /// By level of detail, finest first.
    meshes: [u32; Part::LEVELS],
}
const _: () = assert!(size_of::<Part>() == 96, "part of the baked format");

impl Part {
    /// How many levels of detail a part can have, the finest included.
    pub const LEVELS: usize = 8;

    /// A root at the model's origin, with every mask bit set and no mesh.
    pub const fn new() -> Self {
        Self {
            rest: Transform::IDENTITY,
            parent: NONE,
            wreck_of: NONE,
            mask: u32::MAX,
            flags: 0,
            meshes: [NONE; Self::LEVELS],
        }
    }

    /// Hangs it from an earlier part.
    pub const fn child_of(mut self, parent: u32) -> Self {
        self.parent = parent;
        self
    }

    /// Puts its pivot here in its parent's frame, unrotated.
    pub fn at(self, pivot: impl Into<[f32; 3]>) -> Self {
        self.placed(Transform::from_translation(pivot))
    }

    /// Sets the transform from its frame to its parent's, at rest.
    pub const fn placed(mut self, rest: Transform) -> Self {
        self.rest = rest;
        self
    }

    /// Gives it its finest mesh, which is level 0.
    pub const fn mesh(mut self, mesh: u32) -> Self {
        self.meshes[0] = mesh;
        self
    }

    /// Gives it a mesh for queries at this level of detail and, failing another, the coarser ones.
    ///
    /// A level that is not below [`Self::LEVELS`] is an error when the model is made.
    pub const fn coarser(mut self, level: usize, mesh: u32) -> Self {
        if level < Self::LEVELS {
            self.meshes[level] = mesh;
        } else {
            self.flags |= !ALL_FLAGS;
        }
        self
    }

    /// Lets only queries that share a bit with `mask` meet it. Its descendants have their own.
    pub const fn mask(mut self, mask: u32) -> Self {
        self.mask = mask;
        self
    }

    /// Makes it a shield, which only queries that ask for shields meet.
    pub const fn shield(self) -> Self {
        self.flagged(SHIELD)
    }

    /// Makes its invisible triangles collide with every query.
    pub const fn collide_invisible(self) -> Self {
        self.flagged(COLLIDE_INVISIBLE)
    }

    /// Makes it and its descendants absent until `part` is [destroyed](PartState::Destroyed).
    pub const fn wreck_of(mut self, part: u32) -> Self {
        self.wreck_of = part;
        self
    }

    /// Makes it [`PartState::Off`] at rest.
    pub const fn off(self) -> Self {
        self.flagged(OFF)
    }

    /// Makes it [`PartState::OffWithDescendants`] at rest.
    pub const fn off_with_descendants(self) -> Self {
        self.flagged(OFF_WITH_DESCENDANTS)
    }

    const fn flagged(mut self, flag: u32) -> Self {
        self.flags |= flag;
        self
    }

    /// The part that it hangs from.
    #[inline]
    pub fn parent(&self) -> Option<u32> {
        some(self.parent)
    }

    /// The transform from its frame to its parent's, at rest.
    #[inline]
    pub fn rest_transform(&self) -> Transform {
        self.rest
    }

    /// Whether it collides at rest.
    pub fn rest_state(&self) -> PartState {
        match self.flags {
            flags if flags & OFF_WITH_DESCENDANTS != 0 => PartState::OffWithDescendants,
            flags if flags & OFF != 0 => PartState::Off,
            _ => PartState::On,
        }
    }

    /// The mesh that answers at this level of detail: that level's own, or else the next finer.
    #[inline]
    pub fn mesh_at(&self, level: usize) -> Option<u32> {
        self.level_at(level).map(|(_, mesh)| mesh)
    }

    /// That mesh's own level, and the mesh.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn level_at(&self, level: usize) -> Option<(usize, u32)> {
        let finer = &self.meshes[..=level.min(Self::LEVELS - 1)];
        finer.iter().rposition(|&mesh| mesh != NONE).map(|level| (level, finer[level]))
    }

    /// The mesh of a level that has one of its own.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn mesh_of_level(&self, level: usize) -> u32 {
        self.meshes[level % Self::LEVELS]
    }

    /// The bits that a query must share one of.
    #[inline]
    pub fn mask_bits(&self) -> u32 {
        self.mask
    }

    /// Whether it is a shield.
    #[inline]
    pub fn is_shield(&self) -> bool {
        self.flags & SHIELD != 0
    }

    /// Whether its invisible triangles collide with every query.
    #[inline]
    pub fn collides_invisible(&self) -> bool {
        self.flags & COLLIDE_INVISIBLE != 0
    }

    /// The part that it takes the place of, if it is a wreck.
    #[inline]
    pub fn replaces(&self) -> Option<u32> {
        some(self.wreck_of)
    }

    /// Its meshes at every level.
    pub(crate) fn meshes(&self) -> impl Iterator<Item = u32> {
        self.meshes.into_iter().filter_map(some)
    }

    /// Whether it holds only what this version can have put there.
    pub(crate) fn is_understood(&self) -> bool {
        self.flags & !ALL_FLAGS == 0
    }
}

impl Default for Part {
    fn default() -> Self {
        Self::new()
    }
}

#[inline]
fn some(index: u32) -> Option<u32> {
    (index != NONE).then_some(index)
}

/// Checks every index, and every part's own transform, in a model with this many meshes.
pub(crate) fn check_parts(parts: &[Part], meshes: usize) -> Result<(), ModelError> {
    (0..).zip(parts).try_for_each(|(index, part)| check_part(index, part, parts.len(), meshes))
}

fn check_part(index: u32, part: &Part, parts: usize, meshes: usize) -> Result<(), ModelError> {
    if !part.is_understood() {
        return Err(ModelError::Unsupported { part: index });
    }
    if let Some(parent) = part.parent().filter(|&parent| parent >= index) {
        return Err(ModelError::Parent { part: index, parent });
    }
    if let Some(mesh) = part.meshes().find(|&mesh| mesh as usize >= meshes) {
        return Err(ModelError::Mesh { part: index, mesh, meshes });
    }
    let is_wrong = |&of: &u32| of as usize >= parts || of == index;
    if let Some(of) = part.replaces().filter(is_wrong) {
        return Err(ModelError::Wreck { part: index, of });
    }
    match Frame::new(part.rest_transform()) {
        Ok(_) => Ok(()),
        Err(cause) => Err(ModelError::Transform { part: index, cause }),
    }
}

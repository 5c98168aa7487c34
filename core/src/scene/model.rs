//! A model: the parts and meshes that every pose of it shares.

use super::cover::{Cover, Kind};
use super::frame::Frame;
use super::{ModelError, Part};
use crate::Collider;
use crate::query::{Resolve, Search};

/// A checked hierarchy of parts over a list of meshes. To query it, make a [`StoredPose`](super::StoredPose).
///
/// `M` is a mesh, or any other [`Collider`] that is not a model or a scene.
#[derive(Debug)]
pub struct ModelRef<'a, M> {
    parts: &'a [Part],
    meshes: &'a [M],
    invisible_materials: &'a [u32],
}

impl<M> Clone for ModelRef<'_, M> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<M> Copy for ModelRef<'_, M> {}

impl<'a, M: Collider> ModelRef<'a, M> {
    /// Checks every index and every part's own transform.
    ///
    /// Triangles of the `invisible_materials`, which are in ascending order, are passed over unless
    /// the query or the part asks for them.
    pub fn new(
        parts: &'a [Part],
        meshes: &'a [M],
        invisible_materials: &'a [u32],
    ) -> Result<Self, ModelError> {
        if !invisible_materials.is_sorted() {
            return Err(ModelError::UnsortedMaterials);
        }
        let is_nested = |mesh: &M| mesh.view().target().cover().kind > Kind::Rigid;
        if let Some(mesh) = meshes.iter().position(is_nested) {
            return Err(ModelError::Nested { mesh: mesh as u32 });
        }
        let model = Self { parts, meshes, invisible_materials };
        (0..).zip(parts).try_for_each(|(index, part)| model.check(index, part))?;
        Ok(model)
    }

    fn check(&self, index: u32, part: &Part) -> Result<(), ModelError> {
        if !part.is_understood() {
            return Err(ModelError::Unsupported { part: index });
        }
        if let Some(parent) = part.parent().filter(|&parent| parent >= index) {
            return Err(ModelError::Parent { part: index, parent });
        }
        let meshes = self.meshes.len();
        if let Some(mesh) = part.meshes().find(|&mesh| mesh as usize >= meshes) {
            return Err(ModelError::Mesh { part: index, mesh, meshes });
        }
        let is_wrong = |&of: &u32| of as usize >= self.parts.len() || of == index;
        if let Some(of) = part.replaces().filter(is_wrong) {
            return Err(ModelError::Wreck { part: index, of });
        }
        match Frame::new(part.rest_transform()) {
            Ok(_) => Ok(()),
            Err(cause) => Err(ModelError::Transform { part: index, cause }),
        }
    }

    /// Of a part's meshes at every level, in its own frame.
    pub(super) fn cover(&self, part: &Part) -> Cover {
        let meshes = part.meshes().filter_map(|mesh| self.meshes.get(mesh as usize));
        meshes.fold(Cover::NOTHING, |cover, mesh| cover.union(mesh.view().target().cover()))
    }
}

impl<'a, M> ModelRef<'a, M> {
    /// For an owning model: lends again what [`Self::new`] has accepted.
    #[doc(hidden)]
    pub fn checked_before(parts: &'a [Part], meshes: &'a [M], invisible: &'a [u32]) -> Self {
        Self { parts, meshes, invisible_materials: invisible }
    }

    /// The parts, parents first.
    pub fn parts(&self) -> &'a [Part] {
        self.parts
    }

    /// The meshes that the parts share.
    pub fn meshes(&self) -> &'a [M] {
        self.meshes
    }

    /// The materials that queries pass through, in ascending order.
    pub fn invisible_materials(&self) -> &'a [u32] {
        self.invisible_materials
    }

    /// Whether `part` is `root` or hangs from it.
    pub(super) fn descends_from(&self, mut part: u32, root: u32) -> bool {
        while part > root {
            let Some(parent) = self.parts[part as usize].parent() else { return false };
            part = parent;
        }
        part == root
    }
}

/// What a [`StoredPose`](super::StoredPose) can be a pose of: a [`ModelRef`], or whatever owns one's contents.
pub trait AsModel {
    /// The type of its meshes.
    type Mesh: Collider;

    /// The model, which must be the same at every call.
    fn as_model(&self) -> ModelRef<'_, Self::Mesh>;
}

impl<M: Collider> AsModel for ModelRef<'_, M> {
    type Mesh = M;

    fn as_model(&self) -> ModelRef<'_, M> {
        *self
    }
}

impl<T: AsModel> AsModel for &T {
    type Mesh = T::Mesh;

    fn as_model(&self) -> ModelRef<'_, T::Mesh> {
        T::as_model(self)
    }
}

//! A model: the parts and meshes that every pose of it shares.

use crate::collider::Collider;
use crate::placement::{ModelError, Part, check_parts};
use crate::search::{ColliderKind, InstanceBounds, Resolve, Target};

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
        let is_nested =
            |mesh: &M| mesh.view().target().instance_bounds().kind > ColliderKind::Rigid;
        if let Some(mesh) = meshes.iter().position(is_nested) {
            return Err(ModelError::Nested { mesh: mesh as u32 });
        }
        check_parts(parts, meshes.len())?;
        Ok(Self { parts, meshes, invisible_materials })
    }

    /// The bounds of a part's meshes at every level, in its own frame.
    pub(super) fn bounds_of(&self, part: &Part) -> InstanceBounds {
        let meshes = part.meshes().filter_map(|mesh| self.meshes.get(mesh as usize));
        meshes.fold(InstanceBounds::NOTHING, |all, mesh| {
            all.union(mesh.view().target().instance_bounds())
        })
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

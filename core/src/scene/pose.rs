//! A model with each of its parts in some position and state.

use super::model::AsModel;
use super::pose_view::PoseRef;
use crate::collider::Collider;
use crate::geometry::Transform;
use crate::placement::{
    ModelError, PartSlot, PartState, PoseData, PoseEdit, Storage, TopTree, make_room,
};
use crate::search::Selection;

/// One copy of a model, whose parts turn, slide and come off. It is a [`Collider`] in the model's
/// frame, and goes in a [`StoredScene`](super::StoredScene) to be placed in the world.
///
/// ```
/// # use hitscan_core::scene::{Fixed, ModelRef, Part, StoredPose, Transform};
/// # use hitscan_core::{Collider, Ray};
/// # fn turn<M: Collider>(meshes: &[M]) -> Result<(), hitscan_core::scene::ModelError> {
/// let parts = [Part::new().mesh(0), Part::new().child_of(0).at([0.0, 2.0, 0.0]).mesh(1)];
/// let model = ModelRef::new(&parts, meshes, &[])?;
/// let mut ship: hitscan_core::fixed_pose!(_, 16) = StoredPose::new(model)?;
///
/// let mut edit = ship.edit();
/// edit.set_rotation(1, Transform::from_axis_angle([0.0, 1.0, 0.0], 0.5))?;
/// edit.commit()?;
/// let hit = ship.cast_ray(Ray::new([0.0, 9.0, 0.0], [0.0, -1.0, 0.0]));
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct StoredPose<M, S> {
    model: M,
    storage: S,
    /// Over the hull's parts, and over the shield's.
    trees: [TopTree; 2],
}

impl<M: AsModel, S: Storage<PartSlot>> StoredPose<M, S> {
    /// The model at rest, in new storage.
    pub fn new(model: M) -> Result<Self, ModelError>
    where
        S: Default,
    {
        Self::new_in(model, S::default())
    }

    /// The model at rest, in `storage`.
    pub fn new_in(model: M, mut storage: S) -> Result<Self, ModelError> {
        let view = model.as_model();
        let needed = view.parts().len();
        make_room(&mut storage, needed)
            .map_err(|capacity| ModelError::Full { needed, capacity })?;
        for (slot, part) in storage.get_mut().0.iter_mut().zip(view.parts()) {
            *slot = PartSlot::at_rest(part, view.bounds_of(part));
        }
        let mut pose = Self { model, storage, trees: [TopTree::EMPTY; 2] };
        pose.edit().commit()?;
        Ok(pose)
    }

    /// Begins to move parts or change their state. Nothing can query the pose until the edit ends.
    pub fn edit(&mut self) -> PoseEdit<'_> {
        PoseEdit::new(self.model.as_model().parts(), self.storage.get_mut(), &mut self.trees)
    }

    /// The same pose, for queries that meet only what `selection` chooses.
    #[inline]
    pub fn select<'a>(&'a self, selection: &'a Selection<'a>) -> PoseRef<'a, M::Mesh> {
        let (model, (slots, lines)) = (self.model.as_model(), self.storage.get());
        let (parts, invisible) = (model.parts(), model.invisible_materials());
        let pose = PoseData { parts, invisible, slots, lines, trees: &self.trees, selection };
        PoseRef { pose, meshes: model.meshes() }
    }

    /// What it is a pose of.
    pub fn model(&self) -> &M {
        &self.model
    }

    /// The transform from a part's frame to the model's, or `None` if there is no such part.
    pub fn part_to_model(&self, part: u32) -> Option<Transform> {
        self.slot(part).map(|slot| slot.to_model)
    }

    /// The state that a part was given, or `None` if there is no such part.
    pub fn state(&self, part: u32) -> Option<PartState> {
        self.slot(part).map(|slot| slot.state)
    }

    /// Whether a part has a mesh that collides, given its state and its ancestors'.
    pub fn collides(&self, part: u32) -> bool {
        self.slot(part).and_then(PartSlot::colliding).is_some()
    }

    fn slot(&self, part: u32) -> Option<&PartSlot> {
        self.storage.get().0[..self.model.as_model().parts().len()].get(part as usize)
    }
}

impl<M: AsModel, S: Storage<PartSlot>> Collider for StoredPose<M, S> {
    type View<'a>
        = PoseRef<'a, M::Mesh>
    where
        Self: 'a;

    #[inline]
    fn view(&self) -> Self::View<'_> {
        self.select(&Selection::DEFAULT)
    }
}

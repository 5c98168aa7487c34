//! Takes the entities' transforms to their instances.
//!
//! Bevy propagates transforms once a frame. A fixed step cannot wait for that, so it works out those that
//! it needs by the same products, which give the same bits. At the frame's end `GlobalTransform` has the last
//! word, so that what collides is what is drawn even where Bevy has not propagated a change.

use crate::CharacterController;
use crate::scene::{ColliderScene, Phase};
use crate::sync::with_descendants;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_mesh::Mesh3d;
use bevy_transform::prelude::*;

type MayCollide = Or<(With<crate::Collider>, With<Mesh3d>)>;

/// The transforms from an entity up to its root.
pub(crate) type Lineage<'w, 's> = Query<'w, 's, (&'static Transform, Option<&'static ChildOf>)>;

/// What an entity's `GlobalTransform` will be, unless an ancestor is disabled or has no `Transform`.
pub(crate) fn propagated(entity: Entity, lineage: &Lineage) -> Option<GlobalTransform> {
    match lineage.get(entity).ok()? {
        (local, None) => Some((*local).into()),
        (local, Some(child)) => Some(propagated(child.parent(), lineage)?.mul_transform(*local)),
    }
}

pub(crate) fn follow_global_transforms(
    mut colliders: ResMut<ColliderScene>,
    moved: Query<(Entity, &GlobalTransform), (Changed<GlobalTransform>, MayCollide)>,
    globals: Query<(Entity, &GlobalTransform)>,
    names: Query<NameOrEntity>,
) {
    let mut unplaced = std::mem::take(&mut colliders.unplaced);
    unplaced.append(&mut colliders.predicted);
    let places = globals.iter_many(unplaced).chain(&moved);
    colliders.place(Phase::Frame, places.map(|(entity, global)| (entity, global.affine())), &names);
}

#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's> {
    lineage: Lineage<'w, 's>,
    children: Query<'w, 's, &'static Children>,
    globals: Query<'w, 's, &'static GlobalTransform>,
    names: Query<'w, 's, NameOrEntity>,
}

impl Hierarchy<'_, '_> {
    /// Places these entities and their descendants.
    fn place(&self, roots: Vec<Entity>, phase: Phase, colliders: &mut ColliderScene) {
        let mut entities = with_descendants(roots, &self.children);
        entities.retain(|entity| colliders.entries.contains_key(entity));
        colliders.predicted.extend(&entities);
        let places = entities.into_iter().filter_map(|entity| {
            let global = propagated(entity, &self.lineage);
            Some((entity, global.or_else(|| self.globals.get(entity).ok().copied())?.affine()))
        });
        colliders.place(phase, places, &self.names);
    }
}

pub(crate) fn follow_local_transforms(
    mut colliders: ResMut<ColliderScene>,
    moved: Query<(Entity, Has<Children>), Changed<Transform>>,
    hierarchy: Hierarchy,
) {
    let mut roots = std::mem::take(&mut colliders.unplaced);
    for (entity, is_parent) in &moved {
        if is_parent || colliders.entries.contains_key(&entity) {
            roots.push(entity);
        }
    }
    hierarchy.place(roots, Phase::BeforeCharacters, &mut colliders);
}

/// Brings along what the characters bear, so that sensors see it where it now is.
pub(crate) fn follow_characters(
    mut colliders: ResMut<ColliderScene>,
    moved: Query<Entity, (With<CharacterController>, Changed<Transform>)>,
    hierarchy: Hierarchy,
) {
    hierarchy.place(moved.iter().collect(), Phase::AfterCharacters, &mut colliders);
}

//! The one scene, and what it knows of each entity that has a shape.
//!
//! An entity has an instance while it has both a shape and a transform that can place it. The instance's
//! user data is the entity.

use crate::meshes::MeshKey;
use crate::{EntityHit, Layers, stretch};
use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_math::{Affine3A, Mat3};
use hitscan::scene::{Handle, Heap, InstanceOptions, InstanceSlot, SceneEdit};
use hitscan::{Hit, Scene, Shape, Transform};
use std::error::Error;
use tracing::warn;

/// The whole mask of a sensor, so that no character meets it.
pub(crate) const SENSOR: u32 = 1 << 31;
/// Likewise of a collider below a character, which would otherwise block its own bearer.
pub(crate) const ATTACHED: u32 = 1 << 30;

type Edit<'a> = SceneEdit<'a, Shape, Heap<InstanceSlot<Shape>>>;

#[derive(Resource, Default)]
pub(crate) struct ColliderScene {
    pub scene: Scene,
    pub entries: EntityHashMap<Entry>,
    /// Entities whose components, and whose descendants', must be read again.
    pub dirty: Vec<Entity>,
    /// Entities whose instances must be placed again, whether or not they have moved.
    pub unplaced: Vec<Entity>,
    /// Those that have been left out, with a warning, for having too many ancestors.
    pub too_deep: EntityHashSet,
    /// Those that a fixed step has placed in this frame, ahead of their `GlobalTransform`.
    pub predicted: Vec<Entity>,
    /// Whether any role has changed since the sensors last reported.
    pub roles_changed: bool,
    /// Whether the motions in the scene are those of a fixed step that has been taken.
    step_is_over: bool,
}

/// What an entity's components and its ancestors' say of it, besides its shape and its place.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Role {
    /// The entity that has the `Collider`.
    pub owner: Entity,
    pub layers: Layers,
    /// The entity that has the `Sensor`, and what that detects.
    pub sensor: Option<(Entity, Layers)>,
    /// The character that it is, or is below.
    pub character: Option<Entity>,
    pub is_kinematic: bool,
}

impl Role {
    fn mask(&self, entity: Entity) -> u32 {
        match self {
            _ if self.layers.bits() == 0 => 0,
            Self { sensor: Some(_), .. } => SENSOR,
            Self { character: Some(character), .. } if *character != entity => ATTACHED,
            _ => self.layers.bits(),
        }
    }
}

/// Where a shape comes from. While this is the same, so is the shape, unless a mesh is built again.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    Mesh(MeshKey),
    /// The `Collider` itself, as it was at this tick.
    Component(Tick),
}

pub(crate) struct Entry {
    pub role: Role,
    pub source: Source,
    pub handle: Option<Handle>,
    shape: Option<Shape>,
    /// Whether the instance has yet to take `shape`.
    is_stale: bool,
    /// The transform that it was last given, and the part of that which went into the instance's shape.
    affine: Affine3A,
    stretch: Option<Mat3>,
    /// Whether it has been warned of since it was last placed.
    has_failed: bool,
}

/// When in the frame instances are placed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Phase {
    Frame,
    BeforeCharacters,
    AfterCharacters,
}

impl ColliderScene {
    pub fn handle(&self, entity: Entity) -> Option<Handle> {
        self.entries.get(&entity)?.handle
    }

    /// The entity of an instance, and its role.
    pub fn at(&self, instance: u32) -> Option<(Entity, &Role)> {
        let entity = Entity::from_bits(self.scene.user_data(self.scene.handle(instance)?)?);
        Some((entity, &self.entries.get(&entity)?.role))
    }

    pub fn entity_hit(&self, hit: &Hit) -> Option<EntityHit> {
        self.at(hit.instance).map(|(entity, role)| EntityHit::new(entity, role.owner, hit))
    }

    /// Gives an entity another shape, or none, from when it is next placed.
    pub fn set_shape(&mut self, entity: Entity, shape: Option<Shape>) {
        if let Some(entry) = self.entries.get_mut(&entity) {
            (entry.shape, entry.is_stale) = (shape, true);
            self.unplaced.push(entity);
        }
    }

    /// Puts each of these entities that has a shape under its transform, in one edit.
    pub fn place(
        &mut self,
        phase: Phase,
        places: impl Iterator<Item = (Entity, Affine3A)>,
        names: &Query<NameOrEntity>,
    ) {
        let mut edit = self.scene.edit();
        // What moves between fixed steps belongs to the next one, so a step begins as the last one ends.
        if phase != Phase::AfterCharacters
            && std::mem::replace(&mut self.step_is_over, phase == Phase::BeforeCharacters)
        {
            edit.begin_step();
        }
        for (entity, affine) in places {
            let Some(entry) = self.entries.get_mut(&entity) else { continue };
            let outcome = entry.place(&mut edit, phase, entity, affine);
            if let Err(cause) = &outcome {
                entry.remove(&mut edit);
                if !entry.has_failed {
                    warn!("the collider of {} is left out: {cause}", name_of(entity, names));
                }
            }
            entry.has_failed = outcome.is_err();
        }
    }
}

impl Entry {
    pub fn new(role: Role, source: Source) -> Self {
        Self {
            role,
            source,
            handle: None,
            shape: None,
            is_stale: true,
            affine: Affine3A::NAN,
            stretch: None,
            has_failed: false,
        }
    }

    pub fn remove(&mut self, edit: &mut Edit) {
        if let Some(handle) = self.handle.take() {
            edit.remove(handle).expect("only an entry removes its instance");
        }
    }

    pub fn set_role(&mut self, edit: &mut Edit, entity: Entity, role: Role) {
        self.role = role;
        if let Some(handle) = self.handle {
            edit.set_mask(handle, role.mask(entity)).expect("only an entry removes its instance");
        }
    }

    fn place(
        &mut self,
        edit: &mut Edit,
        phase: Phase,
        entity: Entity,
        affine: Affine3A,
    ) -> Result<(), Box<dyn Error>> {
        let Some(shape) = &self.shape else {
            self.remove(edit);
            return Ok(());
        };
        if self.handle.is_some() && !self.is_stale && affine == self.affine {
            return Ok(());
        }
        let (axes, stretch) = stretch::split(shape, affine.matrix3.into());
        let axes = Transform::from(Affine3A::from_mat3(axes).to_cols_array_2d());
        let transform = axes.at(affine.translation.as_dvec3());
        let fitted = || stretch.map_or_else(|| Ok(shape.clone()), |by| stretch::apply(shape, by));

        if let Some(handle) = self.handle {
            if self.is_stale || !stretch::is_same(stretch, self.stretch) {
                *edit.get_mut(handle)? = fitted()?;
                self.stretch = stretch;
            }
            // A character's instance is in `f64`, and its transform is only that rounded.
            let has_walked = phase == Phase::AfterCharacters && self.role.character == Some(entity);
            let end = match edit.transform64(handle) {
                Some(own) if has_walked || affine.translation == self.affine.translation => {
                    axes.at(own.position())
                }
                _ => transform,
            };
            let is_carried = self.role.is_kinematic && self.role.character.is_none();
            let has_motion = is_carried || phase == Phase::AfterCharacters;
            // No motion leads to a mirror image, so that is a jump.
            if !has_motion || edit.move_to(handle, end).is_err() {
                edit.set_transform64(handle, end).map_err(cause_of)?;
            }
        } else {
            let options =
                InstanceOptions::new().mask(self.role.mask(entity)).user_data(entity.to_bits());
            self.handle = Some(edit.insert_with(fitted()?, transform, options).map_err(cause_of)?);
            self.stretch = stretch;
        }
        (self.affine, self.is_stale) = (affine, false);
        Ok(())
    }
}

/// The error without the instance's number, which means nothing to a game.
fn cause_of(error: hitscan::scene::SceneError) -> Box<dyn Error> {
    match error {
        hitscan::scene::SceneError::Transform { cause, .. } => cause.into(),
        other => other.into(),
    }
}

/// An entity as a warning gives it: its id, after its `Name` if it has one.
pub(crate) fn name_of(entity: Entity, names: &Query<NameOrEntity>) -> String {
    match names.get(entity).ok().and_then(|it| it.name) {
        Some(name) => format!("{:?} ({entity})", name.as_str()),
        None => format!("entity {entity}"),
    }
}

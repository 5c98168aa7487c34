//! Which colliders a query meets.

use crate::Layers;
use crate::scene::{ATTACHED, Role, SENSOR};
use bevy_ecs::entity::Entity;
use std::fmt;

/// Which colliders a query meets: by default all but sensors. It applies during the search, so what it
/// rejects never hides anything.
#[derive(Clone, Copy)]
#[must_use]
pub struct HitFilter<'a> {
    layers: Layers,
    excluded: &'a [Entity],
    predicate: Option<&'a dyn Fn(Entity) -> bool>,
    sensors: bool,
    pub(crate) cull_back_faces: bool,
    pub(crate) time: f32,
}

impl<'a> HitFilter<'a> {
    /// Meets all but sensors.
    pub const fn new() -> Self {
        Self {
            layers: Layers::ALL,
            excluded: &[],
            predicate: None,
            sensors: false,
            cull_back_faces: false,
            time: 1.0,
        }
    }

    /// Meets only what is in one of these layers.
    pub const fn layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Passes through these entities, the meshes that they own and, for a character, all below it.
    pub const fn excluding(self, excluded: &'a [Entity]) -> Self {
        Self { excluded, ..self }
    }

    /// Meets only the entities that `predicate` accepts. It is given each hit's `entity`.
    pub const fn matching(self, predicate: &'a dyn Fn(Entity) -> bool) -> Self {
        Self { predicate: Some(predicate), ..self }
    }

    /// Meets sensors too.
    pub const fn with_sensors(self) -> Self {
        Self { sensors: true, ..self }
    }

    /// Passes through faces that are met from behind.
    pub const fn cull_back_faces(self) -> Self {
        Self { cull_back_faces: true, ..self }
    }

    /// Meets characters and [kinematic](crate::Kinematic) colliders where they were at a moment of the
    /// fixed step, from 0 to 1. Ask in `FixedPostUpdate`, after the characters have moved.
    pub const fn at_time(self, time: f32) -> Self {
        Self { time, ..self }
    }

    pub(crate) fn mask(&self) -> u32 {
        self.layers.bits() | ATTACHED | if self.sensors { SENSOR } else { 0 }
    }

    /// Whether the mask says it all. Those of sensors and attached colliders do not hold their layers.
    pub(crate) fn is_mask_alone(&self) -> bool {
        self.layers == Layers::ALL && self.excluded.is_empty() && self.predicate.is_none()
    }

    pub(crate) fn accepts(&self, entity: Entity, role: &Role) -> bool {
        let names = |&it: &Entity| it == entity || it == role.owner || Some(it) == role.character;
        self.layers.intersects(role.layers)
            && !self.excluded.iter().any(names)
            && self.predicate.is_none_or(|predicate| predicate(entity))
    }
}

impl Default for HitFilter<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for HitFilter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HitFilter")
            .field("layers", &self.layers)
            .field("excluded", &self.excluded)
            .field("sensors", &self.sensors)
            .finish_non_exhaustive()
    }
}

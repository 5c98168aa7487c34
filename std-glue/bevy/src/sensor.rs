//! Triggers. hitscan reports pairs of instances; a game is told of pairs of entities, so a model of many
//! meshes enters once, and a mesh that is built again does not leave.

use crate::Layers;
use crate::scene::{ColliderScene, SENSOR};
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use hitscan::scene::{Contact, ContactError, ContactEvent, Contacts};
use std::collections::BTreeSet;

/// Makes this entity's collider a trigger: characters and queries pass through it, and it reports what
/// [enters](SensorEntered) and [leaves](SensorExited). It detects no other sensor, nor the character that
/// bears it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
pub struct Sensor {
    /// The layers that it detects. By default that is all, the floor's included.
    pub detects: Layers,
}

impl Default for Sensor {
    fn default() -> Self {
        Self { detects: Layers::ALL }
    }
}

/// A collider has begun to touch a sensor. It is triggered on the sensor, and written as a message.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct SensorEntered {
    /// The entity that has the [`Sensor`].
    #[event_target]
    pub sensor: Entity,
    /// The entity that has the other [`Collider`](crate::Collider).
    pub other: Entity,
}

/// A collider no longer touches a sensor. It is triggered on the sensor, and written as a message.
/// Either entity may have been despawned.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct SensorExited {
    /// The entity that has the [`Sensor`].
    #[event_target]
    pub sensor: Entity,
    /// The entity that has the other [`Collider`](crate::Collider).
    pub other: Entity,
}

#[derive(Resource)]
pub(crate) struct SensorContacts {
    contacts: Contacts,
    events: Vec<ContactEvent>,
    /// The bits of each sensor and of what is in it.
    pairs: BTreeSet<[u64; 2]>,
}

impl Default for SensorContacts {
    fn default() -> Self {
        let contacts = Contacts::between(SENSOR, !SENSOR);
        Self { contacts, events: Vec::new(), pairs: BTreeSet::new() }
    }
}

impl SensorContacts {
    pub fn inside(&self, sensor: Entity) -> impl Iterator<Item = Entity> {
        let bits = sensor.to_bits();
        self.pairs.range([bits, 0]..=[bits, u64::MAX]).map(|&[_, other]| Entity::from_bits(other))
    }

    /// Whether any two instances have begun or ceased to touch.
    fn update(&mut self, colliders: &ColliderScene) -> bool {
        loop {
            match self.contacts.update(&colliders.scene, &mut self.events) {
                Ok(events) => return !events.is_empty(),
                Err(ContactError::Events { needed, .. }) => {
                    self.events.resize(needed, ContactEvent::default());
                }
                Err(error) => unreachable!("the pairs are on the heap: {error}"),
            }
        }
    }
}

pub(crate) fn report(
    mut colliders: ResMut<ColliderScene>,
    mut contacts: ResMut<SensorContacts>,
    mut entered: MessageWriter<SensorEntered>,
    mut exited: MessageWriter<SensorExited>,
    mut commands: Commands,
) {
    let roles_changed = std::mem::take(&mut colliders.roles_changed);
    if !contacts.update(&colliders) && !roles_changed {
        return;
    }
    let pair_of = |contact: Contact| {
        let [own, other] = contact.instances.map(|handle| colliders.at(handle.index()));
        let ((_, own), (_, other)) = own.zip(other)?;
        let (sensor, detects) = own.sensor?;
        let is_bearer = own.character.is_some() && own.character == other.character;
        (detects.intersects(other.layers) && !is_bearer)
            .then(|| [sensor, other.owner].map(Entity::to_bits))
    };
    let pairs: BTreeSet<_> = contacts.contacts.iter().filter_map(pair_of).collect();
    for [sensor, other] in contacts.pairs.difference(&pairs).map(|it| it.map(Entity::from_bits)) {
        exited.write(SensorExited { sensor, other });
        commands.trigger(SensorExited { sensor, other });
    }
    for [sensor, other] in pairs.difference(&contacts.pairs).map(|it| it.map(Entity::from_bits)) {
        entered.write(SensorEntered { sensor, other });
        commands.trigger(SensorEntered { sensor, other });
    }
    contacts.pairs = pairs;
}

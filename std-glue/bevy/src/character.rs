//! The character controller. All characters move as one crowd, so they block each other.

use crate::scene::{ColliderScene, name_of};
use crate::transforms::{Lineage, propagated};
use crate::{Collider, EntityHit, Layers};
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_math::prelude::*;
use bevy_math::{Affine3A, DVec3};
use bevy_reflect::prelude::*;
use bevy_time::Time;
use bevy_transform::prelude::*;
use hitscan::Shape;
use hitscan::scene::Handle;
use hitscan::slide::{Character, CrowdError, Member, State, Walk};
use hitscan::solid::Form;
use tracing::warn;

/// Moves an entity by its `velocity` in each fixed step, sliding along what it meets, climbing steps and
/// riding what is [`Kinematic`](crate::Kinematic). To teleport it, set its `Transform`.
///
/// Its shape is its [`Collider`], which must be a sphere, a capsule or a cuboid. The default is a capsule
/// 1.8 tall, and its origin is its centre.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(CharacterState, Collider::capsule(0.4, 1.0))]
pub struct CharacterController {
    /// In lengths a second, in the world's axes, and measured against the ground while it has one. Each step
    /// adds gravity and takes away what went into a surface. Any upward part leaves the ground.
    pub velocity: Vec3,
    /// The acceleration against `up`.
    pub gravity: f32,
    /// Which way is up. The shape turns with the entity, not with this.
    pub up: Dir3,
    /// Whether it tells ground from walls. If not, it slides along every surface alike.
    pub walks: bool,
    /// The steepest ground, in radians.
    pub max_slope: f32,
    /// The highest ledge that it steps onto.
    pub step_height: f32,
    /// How far it is pulled down to stay on the ground, as when going down stairs.
    pub snap_distance: f32,
    /// Whether ground that turns also turns its `Transform` about `up`.
    pub turns_with_ground: bool,
    /// The layers that block it.
    pub blocked_by: Layers,
}

impl Default for CharacterController {
    /// A person on Earth, in metres.
    fn default() -> Self {
        Self {
            velocity: Vec3::ZERO,
            gravity: 9.81,
            up: Dir3::Y,
            walks: true,
            max_slope: std::f32::consts::FRAC_PI_4,
            step_height: 0.3,
            snap_distance: 0.3,
            turns_with_ground: true,
            blocked_by: Layers::ALL,
        }
    }
}

/// What came of a character's last step. Velocities are in lengths a second.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CharacterState {
    /// What it stands on.
    pub ground: Option<EntityHit>,
    /// Whether it is falling down a face that is too steep to stand on.
    pub is_sliding: bool,
    /// The velocity of the ground under its feet.
    pub ground_velocity: Vec3,
    /// How far it went, in the world. A camera can use it to follow smoothly between steps.
    pub motion: Vec3,
    /// What it is left in, if there was no room for it.
    pub crushed: Option<EntityHit>,
    /// What pushed, stopped or turned it.
    pub collisions: Vec<CharacterCollision>,
}

/// A surface that pushed, stopped or turned a character.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterCollision {
    /// What was met and where.
    pub hit: EntityHit,
    /// How fast the character went into it. Times a mass, that is the impulse to give a crate.
    pub push: Vec3,
}

impl CharacterState {
    /// Whether it has ground, and so can jump.
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }
}

impl CharacterController {
    /// One with no gravity that slides along every surface alike: a drone, or a free camera.
    pub fn flying() -> Self {
        Self { gravity: 0.0, walks: false, ..Self::default() }
    }

    /// Its part in a step of `seconds`, unless its instance has a shape that no character can have.
    fn member(&self, handle: Handle, scene: &hitscan::Scene, seconds: f32) -> Option<Member> {
        let Shape::Primitive(primitive) = scene.get(handle)? else { return None };
        let frame = Affine3A::from_cols_array_2d(&scene.transform(handle)?.columns());
        let (scale, rotation, _) = frame.to_scale_rotation_translation();
        let character = match primitive.solid().form {
            Form::Sphere(it) if it.center == [0.0; 3] => Character::sphere(it.radius * scale.y),
            Form::Capsule(it) if Vec3::from(it.a) == -Vec3::from(it.b) => {
                Character::capsule(frame.transform_vector3(it.b.into()), it.radius * scale.y)
            }
            Form::Box(it) if it == hitscan::OrientedBox::new([0.0; 3], it.half_size) => {
                Character::oriented_box(Vec3::from(it.half_size) * scale.y, rotation)
            }
            _ => return None,
        };
        let walk = Walk::new(*self.up)
            .max_slope(self.max_slope)
            .step_height(self.step_height)
            .snap_distance(self.snap_distance);
        let mut member =
            Member::new(handle, if self.walks { character.walking(walk) } else { character });
        member.motion = ((self.velocity - self.up * self.gravity * seconds) * seconds).into();
        member.mask = self.blocked_by.bits();
        Some(member)
    }
}

pub(crate) fn move_characters(
    mut colliders: ResMut<ColliderScene>,
    mut characters: Query<(Entity, &mut CharacterController, &mut CharacterState)>,
    mut transforms: ParamSet<(Lineage, Query<&mut Transform>)>,
    (time, names): (Res<Time>, Query<NameOrEntity>),
    mut stuck: Local<EntityHashSet>,
) {
    let seconds = time.delta_secs();
    if seconds == 0.0 {
        // No velocity could be worked out from the motion.
        return;
    }
    let were_stuck = std::mem::take(&mut *stuck);
    let mut refuse = |entity: Entity, cause: &dyn std::fmt::Display| {
        if stuck.insert(entity) && !were_stuck.contains(&entity) {
            warn!("the character {} cannot move: {cause}", name_of(entity, &names));
        }
    };
    let position = |colliders: &ColliderScene, handle| {
        colliders.scene.transform64(handle).map_or(DVec3::ZERO, |it| it.position().into())
    };

    let (mut members, mut starts) = (Vec::new(), Vec::new());
    for (entity, controller, mut state) in &mut characters {
        state.collisions.clear();
        state.motion = Vec3::ZERO;
        let handle = colliders.handle(entity);
        match handle.and_then(|handle| controller.member(handle, &colliders.scene, seconds)) {
            Some(member) => {
                starts.push((entity, position(&colliders, member.handle)));
                members.push(member);
            }
            None => refuse(entity, &"it needs a cuboid, or an evenly scaled sphere or capsule"),
        }
    }

    let mut collisions = Vec::new();
    while let Err(error) =
        colliders.scene.move_crowd(&mut members, |at, it| collisions.push((at, *it)))
    {
        match error {
            // Nothing has moved, so the others can go on without it.
            CrowdError::BadMember { index, cause, .. } => {
                members.swap_remove(index);
                refuse(starts.swap_remove(index).0, &cause);
            }
            CrowdError::Unplaced { index, cause, .. } => {
                refuse(starts[index].0, &cause);
                break;
            }
            other => unreachable!("each character has an instance of its own: {other}"),
        }
    }
    for (at, collision) in collisions {
        if let Ok((.., mut state)) = characters.get_mut(starts[at].0)
            && let Some(hit) = colliders.entity_hit(&collision.hit)
        {
            let push = Vec3::from(collision.push) / seconds;
            state.collisions.push(CharacterCollision { hit, push });
        }
    }

    for (Member { handle, moved, .. }, (entity, start)) in members.into_iter().zip(starts) {
        let Ok((_, mut controller, mut state)) = characters.get_mut(entity) else { continue };
        let end = position(&colliders, handle);
        controller.velocity = Vec3::from(moved.velocity) / seconds;
        // Whoever leaves moving ground takes its velocity along.
        if state.is_grounded() && moved.ground.is_none() {
            controller.velocity += state.ground_velocity;
        }
        state.ground = moved.ground.and_then(|hit| colliders.entity_hit(&hit));
        state.crushed = moved.crushed.and_then(|hit| colliders.entity_hit(&hit));
        state.is_sliding = moved.state == State::Sliding;
        state.ground_velocity = Vec3::from(moved.ground_velocity) / seconds;
        state.motion = (end - start).as_vec3();

        let lineage = transforms.p0();
        let parent = lineage.get(entity).ok().and_then(|(_, child)| child);
        let parent = parent.and_then(|child| propagated(child.parent(), &lineage));
        let to_local = parent.unwrap_or_default().affine().inverse();
        if let Ok(mut transform) = transforms.p1().get_mut(entity) {
            let mut local = transform.with_translation(to_local.transform_point3(end.as_vec3()));
            if controller.turns_with_ground && moved.ground_turn != 0.0 {
                let up = to_local.transform_vector3(*controller.up).normalize();
                local.rotate(Quat::from_axis_angle(up, moved.ground_turn));
                local.rotation = local.rotation.normalize();
            }
            transform.set_if_neq(local);
        }
    }
}

//! From components to the scene's entries. A change only marks an entity; `reconcile` then reads all that
//! bears on it, so the order of changes does not matter.

use crate::meshes::{Kind, MeshCache, MeshKey};
use crate::scene::{ColliderScene, Entry, Role, Source, name_of};
use crate::{CharacterController, Collider, Kinematic, Layers, Sensor};
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::world::DeferredWorld;
use bevy_math::Vec3;
use bevy_mesh::Mesh3d;
use hitscan::solid::{Flaw, Solid};
use hitscan::{Primitive, Shape};
use tracing::warn;

/// Bevy lets parents form a loop, so every walk up from a collider needs an end.
const MAX_ANCESTORS: usize = 256;

type Altered = Or<(
    Changed<Collider>,
    Changed<Mesh3d>,
    Changed<ChildOf>,
    Changed<Layers>,
    Changed<Sensor>,
    Added<Kinematic>,
    Added<CharacterController>,
)>;

pub(crate) fn note_changes(altered: Query<Entity, Altered>, mut colliders: ResMut<ColliderScene>) {
    colliders.dirty.extend(&altered);
}

/// Watches for what no query shows: removed components and disabled entities. It runs at startup, when the
/// game has registered its own disabling components.
pub(crate) fn observe_removals(world: &mut World) {
    let disabling: Vec<_> = world.resource::<DefaultQueryFilters>().disabling_ids().collect();
    let read = [
        world.register_component::<Collider>(),
        world.register_component::<Mesh3d>(),
        world.register_component::<ChildOf>(),
        world.register_component::<Layers>(),
        world.register_component::<Sensor>(),
        world.register_component::<Kinematic>(),
        world.register_component::<CharacterController>(),
    ];
    let added = Observer::new(|on: On<Add>, world: DeferredWorld| mark(on.entity, world));
    let removed = Observer::new(|on: On<Remove>, world: DeferredWorld| mark(on.entity, world));
    world.spawn(disabling.iter().copied().fold(added, Observer::with_component));
    world.spawn(disabling.into_iter().chain(read).fold(removed, Observer::with_component));
}

fn mark(entity: Entity, mut world: DeferredWorld) {
    // Once it is disabled, no query will find its children.
    let children = world.get::<Children>(entity).map_or_else(Vec::new, |it| it.to_vec());
    if let Some(mut colliders) = world.get_resource_mut::<ColliderScene>() {
        colliders.dirty.push(entity);
        colliders.dirty.extend(children);
    }
}

/// These entities and their descendants, once each.
pub(crate) fn with_descendants(
    mut entities: Vec<Entity>,
    children: &Query<&Children>,
) -> Vec<Entity> {
    let mut seen = EntityHashSet::new();
    entities.retain(|&entity| seen.insert(entity));
    let mut next = 0;
    while let Some(&parent) = entities.get(next) {
        let own = children.get(parent).into_iter().flatten();
        entities.extend(own.filter(|&&child| seen.insert(child)));
        next += 1;
    }
    entities
}

#[derive(QueryData)]
pub(crate) struct Node {
    entity: Entity,
    parent: Option<&'static ChildOf>,
    collider: Option<Ref<'static, Collider>>,
    mesh: Option<&'static Mesh3d>,
    layers: Option<&'static Layers>,
    sensor: Option<&'static Sensor>,
    is_kinematic: Has<Kinematic>,
    is_character: Has<CharacterController>,
}

/// Makes, changes or drops the entry of each marked entity.
pub(crate) fn reconcile(
    mut colliders: ResMut<ColliderScene>,
    mut meshes: ResMut<MeshCache>,
    nodes: Query<Node>,
    children: Query<&Children>,
    names: Query<NameOrEntity>,
) {
    let ColliderScene { scene, entries, dirty, unplaced, too_deep, roles_changed, .. } =
        &mut *colliders;
    let (mut edit, mut shapes) = (scene.edit(), Vec::new());
    for entity in with_descendants(std::mem::take(dirty), &children) {
        let mut found = describe(entity, &nodes);
        if found.take_if(|_| lineage(entity, &nodes).skip(1).count() > MAX_ANCESTORS).is_none() {
            too_deep.remove(&entity);
        } else if too_deep.insert(entity) {
            let name = name_of(entity, &names);
            warn!(
                "the collider of {name} is left out: its ancestors loop, or are over {MAX_ANCESTORS}"
            );
        }
        let old = entries.get(&entity).map(|entry| entry.source);
        let is_new = old != found.map(|(_, source, _)| source);
        if is_new && let Some(Source::Mesh(key)) = old {
            meshes.release(key, entity);
        }
        let Some((role, source, collider)) = found else {
            if let Some(mut entry) = entries.remove(&entity) {
                entry.remove(&mut edit);
            }
            continue;
        };
        let entry = entries.entry(entity).or_insert_with(|| Entry::new(role, source));
        if entry.role != role {
            entry.set_role(&mut edit, entity, role);
            *roles_changed = true;
        }
        entry.source = source;
        if !is_new {
            // It may have moved while it had another parent.
            unplaced.push(entity);
            continue;
        }
        let shape = match source {
            Source::Mesh(key) => meshes.acquire(key, entity),
            Source::Component(_) => shape_of(collider).unwrap_or_else(|flaw| {
                warn!("the collider of {} is left out: {flaw}", name_of(entity, &names));
                None
            }),
        };
        shapes.push((entity, shape));
    }
    drop(edit);
    shapes.into_iter().for_each(|(entity, shape)| colliders.set_shape(entity, shape));
}

/// An entity and its ancestors, up to one more of those than is allowed.
fn lineage<'a, 's>(
    entity: Entity,
    nodes: &'a Query<'_, 's, Node>,
) -> impl Iterator<Item = NodeItem<'a, 's>> {
    std::iter::successors(nodes.get(entity).ok(), |node| nodes.get(node.parent?.parent()).ok())
        .take(MAX_ANCESTORS + 2)
}

/// What an entity collides as, if it is enabled and has a shape.
fn describe<'a>(entity: Entity, nodes: &'a Query<Node>) -> Option<(Role, Source, &'a Collider)> {
    let lineage = || lineage(entity, nodes);
    let (depth, owner) = lineage().enumerate().find(|(_, node)| node.collider.is_some())?;
    let collider = owner.collider?;
    let own_mesh = || Some(nodes.get(entity).ok()?.mesh?.id());
    let source = match &*collider {
        Collider::Meshes => Source::Mesh(MeshKey(own_mesh()?, Kind::Triangles)),
        Collider::Hulls => Source::Mesh(MeshKey(own_mesh()?, Kind::Hull)),
        _ if depth > 0 => return None,
        Collider::Mesh(mesh) => Source::Mesh(MeshKey(mesh.id(), Kind::Triangles)),
        Collider::Hull(mesh) => Source::Mesh(MeshKey(mesh.id(), Kind::Hull)),
        _ => Source::Component(collider.last_changed()),
    };
    let role = Role {
        owner: owner.entity,
        layers: lineage().find_map(|node| node.layers.copied()).unwrap_or_default(),
        sensor: lineage()
            .take(depth + 1)
            .find_map(|node| Some((node.entity, node.sensor?.detects))),
        character: lineage().find(|node| node.is_character).map(|node| node.entity),
        is_kinematic: lineage().any(|node| node.is_kinematic),
    };
    Some((role, source, collider.into_inner()))
}

/// The shape of a collider that needs no mesh.
fn shape_of(collider: &Collider) -> Result<Option<Shape>, Flaw> {
    let solid: Solid = match collider {
        Collider::Sphere(sphere) => hitscan::Sphere::new(Vec3::ZERO, sphere.radius).into(),
        Collider::Capsule(capsule) => {
            let end = Vec3::Y * capsule.half_length;
            hitscan::Capsule::new(-end, end, capsule.radius).into()
        }
        Collider::Cuboid(cuboid) => hitscan::OrientedBox::new(Vec3::ZERO, cuboid.half_size).into(),
        Collider::HalfSpace(plane) => hitscan::Plane::new(Vec3::ZERO, *plane.normal).into(),
        Collider::Custom(shape) => return Ok(Some(shape.0.clone())),
        Collider::Meshes | Collider::Hulls | Collider::Mesh(_) | Collider::Hull(_) => {
            return Ok(None);
        }
    };
    Ok(Some(Primitive::new(solid)?.into()))
}

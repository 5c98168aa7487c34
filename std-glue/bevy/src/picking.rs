//! A backend for `bevy_picking`.

use crate::{EntityHit, HitFilter, Hitscan, Layers};
use bevy_app::prelude::*;
use bevy_camera::Camera;
use bevy_camera::visibility::{InheritedVisibility, RenderLayers};
use bevy_ecs::prelude::*;
use bevy_picking::backend::prelude::*;
use bevy_reflect::prelude::*;

/// Lets pointers pick colliders. Add it beside [`HitscanPlugin`](crate::HitscanPlugin), in place of
/// Bevy's `MeshPickingPlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct HitscanPickingPlugin;

/// What pointers can pick.
#[derive(Resource, Clone, Copy, Debug, Reflect)]
#[reflect(Resource, Clone, Debug, Default)]
pub struct HitscanPickingSettings {
    /// Only colliders in these layers. By default that is all.
    pub layers: Layers,
    /// Only colliders that have a `Pickable`, or whose owner has. By default this is off.
    pub require_pickable: bool,
}

impl Default for HitscanPickingSettings {
    fn default() -> Self {
        Self { layers: Layers::ALL, require_pickable: false }
    }
}

impl Plugin for HitscanPickingPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<HitscanPickingSettings>()
            .register_type::<HitscanPickingSettings>()
            .add_systems(PreUpdate, pick.in_set(PickingSystems::Backend));
    }
}

fn pick(
    hitscan: Hitscan,
    settings: Res<HitscanPickingSettings>,
    rays: Res<RayMap>,
    cameras: Query<(&Camera, Option<&RenderLayers>)>,
    looks: Query<(Option<&InheritedVisibility>, Option<&RenderLayers>)>,
    pickables: Query<&Pickable>,
    mut output: MessageWriter<PointerHits>,
) {
    let pickable = |entity: Entity| {
        let owner = || hitscan.colliders.entries.get(&entity).map(|entry| entry.role.owner);
        pickables.get(entity).ok().or_else(|| pickables.get(owner()?).ok())
    };
    let first_layer = RenderLayers::default();
    for (id, &ray) in rays.iter() {
        let Ok((camera, seen)) = cameras.get(id.camera) else { continue };
        let is_shown = |entity| {
            looks.get(entity).is_ok_and(|(visibility, layers)| {
                visibility.is_none_or(|it| it.get())
                    && seen.unwrap_or(&first_layer).intersects(layers.unwrap_or(&first_layer))
            })
        };
        let mut picks: Vec<(Entity, HitData)> = Vec::new();
        loop {
            let counts = |entity| {
                pickable(entity).map_or(!settings.require_pickable, |it| *it != Pickable::IGNORE)
                    && is_shown(entity)
                    && picks.iter().all(|&(picked, _)| picked != entity)
            };
            let filter = HitFilter::new().layers(settings.layers).cull_back_faces();
            let hit = hitscan.cast_ray(ray, &filter.matching(&counts));
            let Some(EntityHit { entity, t, point, normal, .. }) = hit else { break };
            picks.push((entity, HitData::new(id.camera, t, Some(point), Some(normal))));
            if pickable(entity).is_none_or(|it| it.should_block_lower) {
                break;
            }
        }
        if !picks.is_empty() {
            output.write(PointerHits::new(id.pointer, picks, camera.order as f32));
        }
    }
}

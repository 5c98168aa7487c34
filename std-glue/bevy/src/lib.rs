#![doc = include_str!("../README.md")]

mod character;
mod collider;
mod filter;
#[cfg(feature = "gizmos")]
mod gizmos;
mod hit;
mod layers;
mod meshes;
#[cfg(feature = "picking")]
mod picking;
mod query;
mod scene;
mod sensor;
mod stretch;
mod sync;
mod transforms;

pub use character::{CharacterCollision, CharacterController, CharacterState};
pub use collider::{Collider, CustomShape, Kinematic};
pub use filter::HitFilter;
#[cfg(feature = "gizmos")]
pub use gizmos::{ColliderGizmos, HitscanGizmosPlugin};
pub use hit::{EntityHit, IntoRay};
pub use hitscan;
pub use layers::Layers;
#[cfg(feature = "picking")]
pub use picking::{HitscanPickingPlugin, HitscanPickingSettings};
pub use query::Hitscan;
pub use sensor::{Sensor, SensorEntered, SensorExited};

/// What most games need, and `hitscan` itself for its shapes.
pub mod prelude {
    pub use crate::{
        CharacterController, CharacterState, Collider, EntityHit, HitFilter, Hitscan,
        HitscanPlugin, HitscanSystems, IntoRay, Kinematic, Layers, Sensor, SensorEntered,
        SensorExited,
    };
    #[cfg(feature = "gizmos")]
    pub use crate::{ColliderGizmos, HitscanGizmosPlugin};
    #[cfg(feature = "picking")]
    pub use crate::{HitscanPickingPlugin, HitscanPickingSettings};
    pub use hitscan::{self, Sweep};
}

use bevy_app::prelude::*;
use bevy_asset::{AssetEventSystems, Assets};
use bevy_ecs::prelude::*;
use bevy_mesh::Mesh;
use bevy_transform::TransformSystems;

/// Keeps a scene of every [`Collider`] for [`Hitscan`] to query, moves characters and watches sensors.
#[derive(Clone, Copy, Debug, Default)]
pub struct HitscanPlugin;

/// The plugin's systems. In `FixedPostUpdate` all three run, in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HitscanSystems {
    /// Brings the scene up to date. It also runs in `PostStartup` and `PostUpdate`, once transforms
    /// have been propagated.
    Sync,
    /// Moves each [`CharacterController`].
    Characters,
    /// Reports what has entered or left each [`Sensor`].
    Sensors,
}

impl Plugin for HitscanPlugin {
    fn build(&self, app: &mut App) {
        use HitscanSystems::{Characters, Sensors, Sync};

        let reconcile = || (sync::note_changes, sync::reconcile).chain();
        // A server may have plain shapes alone, and no assets.
        let start_builds = meshes::start_builds.run_if(resource_exists::<Assets<Mesh>>);

        app.init_resource::<scene::ColliderScene>()
            .init_resource::<meshes::MeshCache>()
            .init_resource::<sensor::SensorContacts>()
            .add_message::<SensorEntered>()
            .add_message::<SensorExited>()
            .register_type::<Collider>()
            .register_type::<Layers>()
            .register_type::<Kinematic>()
            .register_type::<Sensor>()
            .register_type::<CharacterController>()
            .configure_sets(PostStartup, Sync.after(TransformSystems::Propagate))
            .configure_sets(
                PostUpdate,
                Sync.after(TransformSystems::Propagate).after(AssetEventSystems),
            )
            .configure_sets(FixedPostUpdate, (Sync, Characters, Sensors).chain())
            .add_systems(PreStartup, sync::observe_removals)
            .add_systems(
                PostStartup,
                (reconcile(), transforms::follow_global_transforms).chain().in_set(Sync),
            )
            .add_systems(
                PostUpdate,
                (
                    reconcile(),
                    meshes::finish_builds,
                    start_builds,
                    transforms::follow_global_transforms,
                )
                    .chain()
                    .in_set(Sync),
            )
            .add_systems(
                FixedPostUpdate,
                (
                    (reconcile(), transforms::follow_local_transforms).chain().in_set(Sync),
                    (character::move_characters, transforms::follow_characters)
                        .chain()
                        .in_set(Characters),
                    sensor::report.in_set(Sensors),
                ),
            );
    }
}

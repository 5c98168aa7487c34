//! An app that takes one fixed step in each frame, and the warnings that it logs.

use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_hitscan::prelude::*;
use std::fmt::Debug;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use tracing::{Level, Metadata, Subscriber, field::Field, span};

pub const ANY: HitFilter = HitFilter::new();
/// Bevy's default for the fixed step.
pub const STEPS_A_SECOND: usize = 64;

#[derive(Deref, DerefMut)]
pub struct Game {
    #[deref]
    app: App,
    /// What the asset server reads.
    pub files: Dir,
}

impl Game {
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn with(configure: fn(&mut App)) -> Self {
        // Only the first test to come here can set it.
        let _ = tracing::subscriber::set_global_default(Warnings);
        let (mut app, files) = (App::new(), Dir::default());
        let root = files.clone();
        let source =
            AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
        app.register_asset_source(AssetSourceId::Default, source)
            .add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default(), HitscanPlugin))
            .init_asset::<Mesh>()
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        configure(&mut app);
        app.finish();
        app.update();
        Self { app, files }
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    pub fn get<T: Component>(&self, entity: Entity) -> &T {
        self.world().get(entity).unwrap()
    }

    pub fn transform(&mut self, entity: Entity) -> Mut<'_, Transform> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn position(&self, entity: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).translation()
    }

    pub fn meshes(&mut self) -> Mut<'_, Assets<Mesh>> {
        self.world_mut().resource_mut()
    }

    pub fn run(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.update());
    }

    /// Runs frames until other threads have made `is_done` true.
    #[track_caller]
    pub fn until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        self.update();
        while !is_done(self) {
            assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
            std::thread::sleep(Duration::from_millis(1));
            self.update();
        }
    }

    #[track_caller]
    pub fn until_ready(&mut self, owner: Entity) {
        self.until(|game| game.hitscan().is_ready(owner));
    }

    pub fn hitscan(&mut self) -> Hitscan<'_> {
        SystemState::<Hitscan>::new(self.world_mut()).get(self.world()).unwrap()
    }

    /// The highest surface over a point of the map.
    pub fn top(&mut self, x: f32, z: f32) -> Option<EntityHit> {
        self.hitscan().cast_ray(down(x, z), &ANY)
    }

    pub fn height(&mut self, x: f32, z: f32) -> Option<f32> {
        self.top(x, z).map(|hit| hit.point.y)
    }
}

pub fn down(x: f32, z: f32) -> Ray3d {
    Ray3d::new(Vec3::new(x, 100.0, z), Dir3::NEG_Y)
}

pub fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_xyz(x, y, z)
}

#[track_caller]
pub fn assert_near(found: impl Into<Option<f32>>, expected: f32, tolerance: f32) {
    let found = found.into();
    assert!(
        found.is_some_and(|it| (it - expected).abs() <= tolerance),
        "{found:?} is not {expected}"
    );
}

static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// The warnings, of all tests, that hold `name`.
pub fn warnings_of(name: &str) -> Vec<String> {
    WARNINGS.lock().unwrap().iter().filter(|it| it.contains(name)).cloned().collect()
}

#[track_caller]
pub fn assert_warned_once(name: &str, cause: &str) {
    let warnings = warnings_of(name);
    assert!(matches!(&warnings[..], [only] if only.contains(cause)), "{name}: {warnings:?}");
}

struct Warnings;

impl Subscriber for Warnings {
    fn enabled(&self, metadata: &Metadata) -> bool {
        *metadata.level() <= Level::WARN
    }

    fn event(&self, event: &tracing::Event) {
        event.record(&mut |_: &Field, text: &dyn Debug| {
            WARNINGS.lock().unwrap().push(format!("{text:?}"))
        });
    }

    fn new_span(&self, _: &span::Attributes) -> span::Id {
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}

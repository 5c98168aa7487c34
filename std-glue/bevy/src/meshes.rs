//! Shapes from mesh assets, each built once on the async compute pool and shared.
//!
//! A mesh has one build running at a time, and one waiting. So a mesh that changes in every frame still
//! gets built, and its old shape serves until then.

use crate::scene::{ColliderScene, name_of};
use bevy_asset::prelude::*;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_mesh::{Mesh, MeshAccessError, PrimitiveTopology};
use bevy_tasks::futures::check_ready;
use bevy_tasks::{AsyncComputeTaskPool, Task};
use hitscan::{ConvexHull, Shape};
use std::collections::{BTreeMap, BTreeSet};
use tracing::warn;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Triangles,
    Hull,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct MeshKey(pub AssetId<Mesh>, pub Kind);

type BuildError = Box<dyn std::error::Error + Send + Sync>;

#[derive(Resource, Default)]
pub(crate) struct MeshCache {
    /// Each lasts as long as its asset, so that a mesh which is spawned now and then is built once.
    meshes: BTreeMap<MeshKey, Cached>,
    /// Those whose assets must be read.
    wanted: BTreeSet<MeshKey>,
    builds: BTreeMap<MeshKey, Build>,
}

#[derive(Default)]
struct Cached {
    users: EntityHashSet,
    shape: Option<Shape>,
    /// Whether a build has ended, well or badly.
    is_ready: bool,
}

struct Build {
    task: Task<Result<Shape, BuildError>>,
    /// A later version. It is copied at once, since the renderer may take the data at the frame's end.
    next: Option<Result<Geometry, BuildError>>,
}

impl MeshCache {
    /// Adds a user, and gives the shape if there is one yet.
    pub fn acquire(&mut self, key: MeshKey, user: Entity) -> Option<Shape> {
        let cached = self.meshes.entry(key).or_insert_with(|| {
            self.wanted.insert(key);
            Cached::default()
        });
        cached.users.insert(user);
        cached.shape.clone()
    }

    pub fn release(&mut self, key: MeshKey, user: Entity) {
        let Some(cached) = self.meshes.get_mut(&key) else { return };
        cached.users.remove(&user);
        // If its asset is gone or never comes, no event would drop it.
        if cached.users.is_empty() && !cached.is_ready && !self.builds.contains_key(&key) {
            self.meshes.remove(&key);
        }
    }

    pub fn is_ready(&self, key: MeshKey) -> bool {
        self.meshes.get(&key).is_some_and(|cached| cached.is_ready)
    }
}

impl Cached {
    fn set_shape(&mut self, shape: Option<Shape>, colliders: &mut ColliderScene) {
        self.users.iter().for_each(|&user| colliders.set_shape(user, shape.clone()));
        self.shape = shape;
    }
}

pub(crate) fn start_builds(
    mut cache: ResMut<MeshCache>,
    mut colliders: ResMut<ColliderScene>,
    mut events: MessageReader<AssetEvent<Mesh>>,
    assets: Res<Assets<Mesh>>,
) {
    let MeshCache { meshes, wanted, builds } = &mut *cache;
    for event in events.read() {
        if let AssetEvent::Added { id } | AssetEvent::Modified { id } | AssetEvent::Removed { id } =
            *event
        {
            wanted.extend([Kind::Triangles, Kind::Hull].map(|kind| MeshKey(id, kind)));
        }
    }
    for key @ MeshKey(id, kind) in std::mem::take(wanted) {
        let Some(cached) = meshes.get_mut(&key) else { continue };
        match assets.get(id) {
            _ if cached.users.is_empty() => drop((meshes.remove(&key), builds.remove(&key))),
            None => {
                builds.remove(&key);
                cached.set_shape(None, &mut colliders);
                cached.is_ready = false;
            }
            Some(mesh) => match builds.get_mut(&key) {
                Some(build) => build.next = Some(Geometry::of(mesh)),
                None => drop(builds.insert(key, Build::start(Geometry::of(mesh), kind))),
            },
        }
    }
}

pub(crate) fn finish_builds(
    mut cache: ResMut<MeshCache>,
    mut colliders: ResMut<ColliderScene>,
    server: Option<Res<AssetServer>>,
    names: Query<NameOrEntity>,
) {
    let MeshCache { meshes, builds, .. } = &mut *cache;
    builds.retain(|key @ &MeshKey(id, kind), build| {
        let Some(cached) = meshes.get_mut(key) else { return false };
        let Some(outcome) = check_ready(&mut build.task) else { return true };
        if let Err(cause) = &outcome {
            let path = server.as_ref().and_then(|server| server.get_path(id));
            let mesh = path.map_or_else(|| id.to_string(), |path| format!("\"{path}\""));
            let user = cached.users.iter().min_by_key(|user| user.index());
            let user = user.map_or_else(String::new, |&it| format!(" of {}", name_of(it, &names)));
            warn!("the mesh {mesh}{user} cannot be a collider: {cause}");
        }
        cached.set_shape(outcome.ok(), &mut colliders);
        cached.is_ready = true;
        build.next.take().map(|next| *build = Build::start(next, kind)).is_some()
    });
}

impl Build {
    fn start(geometry: Result<Geometry, BuildError>, kind: Kind) -> Self {
        let task = AsyncComputeTaskPool::get().spawn(async move { geometry?.build(kind) });
        Self { task, next: None }
    }
}

/// A copy of as much of a mesh as a build needs.
struct Geometry {
    topology: PrimitiveTopology,
    positions: Vec<[f32; 3]>,
    indices: Option<bevy_mesh::Indices>,
}

impl Geometry {
    fn of(mesh: &Mesh) -> Result<Self, BuildError> {
        let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).map_err(|error| match error {
            MeshAccessError::NotFound => "it has no positions",
            MeshAccessError::ExtractedToRenderWorld => {
                "the renderer has taken its data; add RenderAssetUsages::MAIN_WORLD to its asset_usage"
            }
        })?;
        Ok(Self {
            topology: mesh.primitive_topology(),
            positions: positions.as_float3().ok_or("its positions are not Float32x3")?.to_vec(),
            indices: mesh.try_indices_option()?.cloned(),
        })
    }

    fn build(self, kind: Kind) -> Result<Shape, BuildError> {
        if kind == Kind::Hull {
            return Ok(ConvexHull::build(&self.positions)?.into());
        }
        let indices: Vec<u32> = match &self.indices {
            Some(indices) => indices.iter().map(|index| index as u32).collect(),
            None => (0..u32::try_from(self.positions.len())?).collect(),
        };
        let mesh = match (self.topology, indices.as_chunks::<3>()) {
            (PrimitiveTopology::TriangleList, (triangles, [])) => {
                hitscan::Mesh::build(&self.positions, triangles)
            }
            (PrimitiveTopology::TriangleList, _) => {
                Err(format!("its {} corners do not make whole triangles", indices.len()))?
            }
            (PrimitiveTopology::TriangleStrip, _) => {
                let is_short = matches!(self.indices, Some(bevy_mesh::Indices::U16(_)));
                let restart = if is_short { u16::MAX.into() } else { u32::MAX };
                hitscan::Mesh::build(&self.positions, &strip_triangles(&indices, restart))
            }
            (other, _) => Err(format!("it is a {other:?}, which has no triangles"))?,
        };
        Ok(mesh?.into())
    }
}

/// The triangles of a strip, all facing the same way. The index `restart` begins another strip.
fn strip_triangles(indices: &[u32], restart: u32) -> Vec<[u32; 3]> {
    let strips = indices.split(|&index| index == restart);
    let triangles = strips.flat_map(|strip| strip.array_windows().enumerate());
    triangles.map(|(at, &[a, b, c])| if at % 2 == 0 { [a, b, c] } else { [b, a, c] }).collect()
}

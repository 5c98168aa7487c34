//! The system parameter that asks the scene.

use crate::meshes::MeshCache;
use crate::scene::{ColliderScene, Source};
use crate::sensor::SensorContacts;
use crate::{EntityHit, HitFilter, IntoRay};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use hitscan::body::Body;
use hitscan::convex::Manifold;
use hitscan::slide::{Character, MoveError, Moved};
use hitscan::{Collider as _, ConvexShape, Flow, Hit, Region, Scene, Sweep, Swept, Written};

/// Every query, of all the colliders. It only reads, so systems that use it run in parallel.
///
/// Each verb is that of [`hitscan::Collider`], which has the details. The shapes that it takes are
/// hitscan's, whose constructors accept `Vec3` and `Quat`.
#[derive(SystemParam)]
pub struct Hitscan<'w> {
    pub(crate) colliders: Res<'w, ColliderScene>,
    meshes: Res<'w, MeshCache>,
    contacts: Res<'w, SensorContacts>,
}

/// Evaluates `$body` with `$it` as the scene, or a `$view` of it, seen through a filter. The two arms differ
/// in type: a query with no predicate is faster.
macro_rules! ask {
    ($self:ident, $filter:ident, $it:ident => $body:expr) => {
        ask!($self, $filter, $self.scene().at_time($filter.time), $it => $body)
    };
    ($self:ident, $filter:ident, $view:expr, $it:ident => $body:expr) => {{
        let view = $view;
        let $it = view.query().mask($filter.mask());
        let $it = if $filter.cull_back_faces { $it.cull_back_faces() } else { $it };
        if $filter.is_mask_alone() {
            $body
        } else {
            let $it = $it.filter(|hit| $self.accepts($filter, hit));
            $body
        }
    }};
}

impl Hitscan<'_> {
    /// The closest hit of a ray.
    pub fn cast_ray(&self, ray: impl IntoRay, filter: &HitFilter) -> Option<EntityHit> {
        self.entity_hit(&ask!(self, filter, it => it.cast_ray(ray.into_ray()))?)
    }

    /// Whether a ray hits anything: the test for a line of sight.
    pub fn blocks(&self, ray: impl IntoRay, filter: &HitFilter) -> bool {
        ask!(self, filter, it => it.blocks(ray.into_ray()))
    }

    /// Every surface that a ray crosses, nearest first.
    pub fn crossings(&self, ray: impl IntoRay, filter: &HitFilter) -> Vec<EntityHit> {
        let ray = ray.into_ray();
        self.entity_hits(|hits| ask!(self, filter, it => it.crossings(ray, hits)))
    }

    /// Calls back for every primitive that a ray touches, in no promised order and with no allocation. The
    /// callback returns `()`, or a [`Flow`] to shorten or end the search.
    pub fn for_each_hit<R: Into<Flow>>(
        &self,
        ray: impl IntoRay,
        filter: &HitFilter,
        mut callback: impl FnMut(EntityHit) -> R,
    ) {
        let each = |hit: &Hit| self.entity_hit(hit).map_or(().into(), |hit| callback(hit).into());
        ask!(self, filter, it => it.for_each_hit::<Flow>(ray.into_ray(), each));
    }

    /// The first contact of a moving sphere, capsule, box or hull.
    pub fn cast_sweep<S: Swept>(&self, sweep: Sweep<S>, filter: &HitFilter) -> Option<EntityHit> {
        self.entity_hit(&ask!(self, filter, it => it.cast_sweep(sweep))?)
    }

    /// Whether a sweep touches anything.
    pub fn blocks_sweep<S: Swept>(&self, sweep: Sweep<S>, filter: &HitFilter) -> bool {
        ask!(self, filter, it => it.blocks_sweep(sweep))
    }

    /// The first contact of a sweep with each primitive, earliest first.
    pub fn sweep_hits<S: Swept>(&self, sweep: Sweep<S>, filter: &HitFilter) -> Vec<EntityHit> {
        self.entity_hits(|hits| ask!(self, filter, it => it.sweep_hits(sweep, hits)))
    }

    /// The first contact of a sweep that takes the whole fixed step, from a `t` of 0 to 1, while characters
    /// and kinematic colliders move too. Ask in `FixedPostUpdate`, after the characters have moved. For a
    /// bullet, sweep a sphere with no radius.
    pub fn cast_through_step<S: Swept>(
        &self,
        sweep: Sweep<S>,
        filter: &HitFilter,
    ) -> Option<EntityHit> {
        self.entity_hit(
            &ask!(self, filter, self.scene().through_step(), it => it.cast_sweep(sweep))?,
        )
    }

    /// Whether a sphere, capsule, box or hull touches anything.
    pub fn overlaps(&self, shape: impl Region, filter: &HitFilter) -> bool {
        ask!(self, filter, it => it.overlaps(shape))
    }

    /// A contact for each primitive that a shape touches. Those of one entity are together.
    pub fn overlap_hits(&self, shape: impl Region, filter: &HitFilter) -> Vec<EntityHit> {
        self.entity_hits(|hits| ask!(self, filter, it => it.overlap_hits(shape, hits)))
    }

    /// The deepest of those contacts.
    pub fn deepest_overlap(&self, shape: impl Region, filter: &HitFilter) -> Option<EntityHit> {
        self.entity_hit(&ask!(self, filter, it => it.deepest_overlap(shape))?)
    }

    /// The contact manifolds of a shape, with the points that are within `margin` of touching.
    pub fn manifolds(
        &self,
        shape: impl ConvexShape,
        margin: f32,
        filter: &HitFilter,
    ) -> Vec<(Entity, Manifold)> {
        let all = all(|buffer| ask!(self, filter, it => it.manifolds(shape, margin, buffer)));
        all.into_iter().filter_map(|it| Some((self.colliders.at(it.instance)?.0, it))).collect()
    }

    /// The closest point of any surface, if it is no farther than `within`.
    pub fn closest_point(&self, point: Vec3, within: f32, filter: &HitFilter) -> Option<EntityHit> {
        self.entity_hit(&ask!(self, filter, it => it.closest_point(point, within))?)
    }

    /// The point of any surface that is closest to a shape, if it is no farther than `within`.
    pub fn closest_to(
        &self,
        shape: impl ConvexShape,
        within: f32,
        filter: &HitFilter,
    ) -> Option<EntityHit> {
        self.entity_hit(&ask!(self, filter, it => it.closest_to(shape, within))?)
    }

    /// Whether a point is inside a solid or a closed mesh. If the filter names layers or entities, this and
    /// the next two cost every triangle of the meshes in its layers.
    pub fn contains_point(&self, point: Vec3, filter: &HitFilter) -> bool {
        ask!(self, filter, it => it.contains_point(point))
    }

    /// The distance to the closest surface, negative inside, if it is no farther than `within`.
    pub fn signed_distance(&self, point: Vec3, within: f32, filter: &HitFilter) -> Option<f32> {
        ask!(self, filter, it => it.signed_distance(point, within))
    }

    /// The generalised winding number: 1 inside a closed mesh, and 0 outside.
    pub fn winding_number(&self, point: Vec3, filter: &HitFilter) -> f32 {
        ask!(self, filter, it => it.winding_number(point))
    }

    /// Where a shape would end if it slid along what it meets, for a controller of your own.
    ///
    /// # Errors
    /// If a number is NaN or out of range.
    pub fn move_and_slide(
        &self,
        character: &Character,
        position: Vec3,
        motion: Vec3,
        filter: &HitFilter,
    ) -> Result<Moved, MoveError> {
        ask!(self, filter, it => it.move_and_slide(character, position, motion, &mut []))
    }

    /// Where a character's centre goes if it changes shape, as to stand up, or `None` if there is no room.
    ///
    /// # Errors
    /// If a number is NaN or out of range.
    pub fn change_shape(
        &self,
        from: &Character,
        to: &Character,
        position: Vec3,
        filter: &HitFilter,
    ) -> Result<Option<Vec3>, MoveError> {
        Ok(ask!(self, filter, it => it.change_shape(from, to, position))?.map(Vec3::from))
    }

    /// An entity's shape where it stands, for the queries between two bodies in [`hitscan::body`].
    pub fn body(&self, entity: Entity) -> Option<Body<'_>> {
        let handle = self.colliders.handle(entity)?;
        Body::new(self.scene().get(handle)?, self.scene().transform(handle)?).ok()
    }

    /// What was in a [`Sensor`](crate::Sensor) at the last fixed step.
    pub fn inside(&self, sensor: Entity) -> impl Iterator<Item = Entity> {
        self.contacts.inside(sensor)
    }

    /// Whether an entity's collider has its meshes, and each has been built or has failed to be. It looks
    /// at every collider, so ask only while a level loads. A file that fails to load is never ready: the
    /// `AssetServer` tells that apart.
    pub fn is_ready(&self, owner: Entity) -> bool {
        let entries = self.colliders.entries.values();
        let mut own = entries.filter(|entry| entry.role.owner == owner).peekable();
        own.peek().is_some()
            && own.all(|entry| match entry.source {
                Source::Mesh(key) => self.meshes.is_ready(key),
                Source::Component(_) => true,
            })
    }

    /// The scene itself, for batches, materials and the rest of hitscan. It holds the sensors too.
    pub fn scene(&self) -> &Scene {
        &self.colliders.scene
    }

    /// One of the scene's hits, with its entity.
    pub fn entity_hit(&self, hit: &Hit) -> Option<EntityHit> {
        self.colliders.entity_hit(hit)
    }

    fn entity_hits(&self, write: impl FnMut(&mut [Hit]) -> Written) -> Vec<EntityHit> {
        all(write).iter().filter_map(|hit| self.entity_hit(hit)).collect()
    }

    fn accepts(&self, filter: &HitFilter, hit: &Hit) -> bool {
        self.colliders.at(hit.instance).is_some_and(|(entity, role)| filter.accepts(entity, role))
    }
}

/// Repeats a query with more room until all its results fit.
fn all<T: Clone + Default>(mut write: impl FnMut(&mut [T]) -> Written) -> Vec<T> {
    let mut buffer = vec![T::default(); 16];
    loop {
        let written = write(&mut buffer);
        if !written.more {
            buffer.truncate(written.count);
            return buffer;
        }
        buffer.resize(buffer.len() * 4, T::default());
    }
}

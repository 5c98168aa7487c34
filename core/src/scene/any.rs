//! A view of whichever kind, chosen at run time: what lets one scene hold several kinds.

use hitscan_kernels::{Backend, Node};

use super::sense::sense_on;
use super::{Cover, PoseRef, Warp};
use crate::mesh::{Compact, MeshRef};
use crate::query::{Batch, Options, Search, Sink, Tally, cast_batch_on, cast_on, sense_batch_on};
use crate::sensor::Sensor;
use crate::solid::SetRef;
use crate::voxel::GridRef;
use crate::{Aabb, Collider, Hit, Ray};

/// Any kind of collider that can be an instance. A program that names it holds the code of them all.
///
/// `M` is the type of the models' meshes, and `C` that of the compact models'.
#[derive(Debug)]
#[non_exhaustive]
pub enum AnyRef<'a, M = MeshRef<'a>, C = MeshRef<'a, Compact>> {
    /// A mesh.
    Mesh(MeshRef<'a>),
    /// A mesh of the compact layout.
    CompactMesh(MeshRef<'a, Compact>),
    /// A posed model of such meshes.
    CompactPose(PoseRef<'a, C>),
    /// A posed model.
    Pose(PoseRef<'a, M>),
    /// A set of solids.
    Solids(SetRef<'a>),
    /// A voxel grid.
    Voxels(GridRef<'a>),
}

/// Evaluates `$body` with `$view` as whichever view `$any` holds.
macro_rules! each {
    ($any:expr, $view:ident => $body:expr) => {
        match $any {
            AnyRef::Mesh($view) => $body,
            AnyRef::CompactMesh($view) => $body,
            AnyRef::CompactPose($view) => $body,
            AnyRef::Pose($view) => $body,
            AnyRef::Solids($view) => $body,
            AnyRef::Voxels($view) => $body,
        }
    };
}

impl<M: Collider, C: Collider> Search for AnyRef<'_, M, C> {
    fn extent(&self) -> Aabb {
        each!(self, view => view.extent())
    }

    fn cover(&self) -> Cover {
        each!(self, view => view.cover())
    }

    fn wide_nodes(&self) -> &[Node<8>] {
        each!(self, view => view.wide_nodes())
    }

    #[inline(always)]
    fn ray<B: Backend, T: Tally, S: Sink + ?Sized>(
        &self,
        backend: B,
        ray: &Ray,
        options: &Options<'_, T>,
        sink: &mut S,
    ) {
        each!(self, view => cast_on(backend, view, ray, options, sink));
    }

    #[inline(always)]
    fn rays<B: Backend, T: Tally, S: Sink + Default>(
        &self,
        backend: B,
        rays: &[Ray],
        options: &Options<'_, T>,
        sinks: &mut [S],
    ) {
        each!(self, view => cast_batch_on(backend, view, rays, options, sinks));
    }

    #[inline(always)]
    fn sense<B: Backend, T: Tally, S: Sensor>(
        &self,
        backend: B,
        sensor: &S,
        options: &Options<'_, T>,
        sink: &mut dyn Sink,
    ) {
        self.sense_placed(backend, sensor, None, options, sink);
    }

    #[inline(always)]
    fn sense_batch<B: Backend, T: Tally, S: Sensor>(
        &self,
        backend: B,
        batch: Batch<'_, '_, S>,
        options: &Options<'_, T>,
    ) {
        each!(self, view => sense_batch_on(backend, view, batch, options));
    }

    #[inline(always)]
    fn sense_placed<B: Backend, T: Tally, S: Sensor>(
        &self,
        backend: B,
        sensor: &S,
        warp: Option<&Warp>,
        options: &Options<'_, T>,
        sink: &mut dyn Sink,
    ) {
        each!(self, view => sense_on(backend, view, sensor, warp, options, sink));
    }

    fn material_at(&self, hit: &Hit) -> Option<u32> {
        each!(self, view => view.material_at(hit))
    }

    fn polygon_at(&self, hit: &Hit) -> Option<u32> {
        each!(self, view => view.polygon_at(hit))
    }

    fn uv_at(&self, hit: &Hit) -> Option<[f32; 2]> {
        each!(self, view => view.uv_at(hit))
    }

    fn local_hit(&self, hit: &Hit) -> Option<Hit> {
        each!(self, view => view.local_hit(hit))
    }
}

impl<M: Collider, C: Collider> Collider for AnyRef<'_, M, C> {
    type View<'a>
        = Self
    where
        Self: 'a;

    #[inline]
    fn view(&self) -> Self {
        *self
    }
}

impl<M, C> Clone for AnyRef<'_, M, C> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<M, C> Copy for AnyRef<'_, M, C> {}

//! The [`Collider`] trait, which has every query.

use super::cast::{BatchError, cast_ray, cast_rays, cast_sweeps};
use super::query::Query;
use crate::convex::{Manifold, manifolds};
use crate::geometry::{Aabb, Ray, Sphere};
use crate::hull::HullRef;
use crate::search::{
    Callback, ConvexShape, Crossings, Deepest, FirstHits, Flow, Hit, OverlapEntry, Region, Resolve,
    Search, Sweep, Swept, Target, Unculled, View, Written, contains, near_points, near_sphere,
    signed_distance, winding_number,
};
use crate::slide::{
    Buffer, Character, Contacts, MoveError, Moved, World, change_shape, move_and_slide,
};

/// Anything that can be queried. All colliders have the same queries, which give the same [`Hit`].
///
/// Queries allocate nothing, may run on many threads at once, and may be nested. Both sides of a
/// face are hit. Among hits at the same `t`, the lowest instance wins, then part, then primitive.
pub trait Collider {
    /// The borrowed form that queries run on.
    type View<'a>: View
    where
        Self: 'a;

    /// Borrows the geometry.
    fn view(&self) -> Self::View<'_>;

    /// Starts a query with a mask, a predicate, culling, counters or a forced backend.
    #[inline]
    #[expect(clippy::type_complexity)]
    fn query(&self) -> Query<Self::View<'_>, fn(&Hit) -> bool, <Self::View<'_> as Resolve>::Tally> {
        Query::new(self.view())
    }

    /// A box around everything that can be hit.
    #[inline]
    fn bounds(&self) -> Aabb {
        self.view().target().extent()
    }

    /// The material at one of this collider's hits, if it has materials.
    #[inline]
    fn material(&self, hit: &Hit) -> Option<u32> {
        self.view().target().material_at(hit)
    }

    /// The polygon from which the triangle of a hit was cut, if the mesh knows.
    #[inline]
    fn polygon(&self, hit: &Hit) -> Option<u32> {
        self.view().target().polygon_at(hit)
    }

    /// The texture coordinates at a hit, if the mesh has them.
    #[inline]
    fn uv(&self, hit: &Hit) -> Option<[f32; 2]> {
        self.view().target().uv_at(hit)
    }

    /// One of this collider's hits, with its point and normals in the frame of the part or instance
    /// that it is on: where to put a decal that moves with it. `None` if that is no longer there.
    #[inline]
    fn in_part_frame(&self, hit: &Hit) -> Option<Hit> {
        self.view().target().local_hit(hit)
    }

    /// The closest hit of a ray.
    #[inline]
    fn cast_ray(&self, ray: Ray) -> Option<Hit> {
        let mut closest = None;
        cast_ray(&self.view(), &ray, &mut closest, Target::closest_hit);
        closest
    }

    /// Whether a ray hits anything. It stops at the first hit that it finds.
    #[inline]
    fn blocks(&self, ray: Ray) -> bool {
        let mut any = false;
        cast_ray(&self.view(), &ray, &mut any, Target::any_hit);
        any
    }

    /// Calls back for every primitive that a ray touches, in no promised order. The callback returns
    /// `()`, or a [`Flow`] to shorten or end the search.
    #[inline]
    fn for_each_hit<R: Into<Flow>>(&self, ray: Ray, callback: impl FnMut(&Hit) -> R) {
        self.view().search(&ray, &mut Callback::new(callback));
    }

    /// Writes the nearest crossings of a ray that fit in `hits`, in order.
    ///
    /// A ray through an edge or a vertex crosses once, however many triangles meet there. Faces that
    /// coincide are crossed one by one. The first crossing is the closest hit.
    #[inline]
    fn crossings(&self, ray: Ray, hits: &mut [Hit]) -> Written {
        let mut crossings = Crossings::new(hits);
        self.view().search(&ray, &mut crossings);
        crossings.written
    }

    /// [`cast_ray`](Collider::cast_ray) for each ray. With SIMD, many are kept in flight, which is
    /// faster than a loop and takes about 35 KB of stack. At a mesh, neighbours in `rays` that stay
    /// close together also share their steps, so keep a camera's or a lidar's rays in order.
    ///
    /// # Errors
    /// If `hits` is shorter than `rays`. Nothing is cast.
    #[inline]
    fn cast_rays(&self, rays: &[Ray], hits: &mut [Option<Hit>]) -> Result<(), BatchError> {
        cast_rays(&self.view(), rays, hits, Target::closest_hits)
    }

    /// [`blocks`](Collider::blocks) for each ray, batched as in [`cast_rays`](Collider::cast_rays).
    ///
    /// # Errors
    /// If `blocked` is shorter than `rays`. Nothing is cast.
    #[inline]
    fn blocks_rays(&self, rays: &[Ray], blocked: &mut [bool]) -> Result<(), BatchError> {
        cast_rays(&self.view(), rays, blocked, Target::any_hits)
    }

    /// The first contact of a sphere whose centre follows `path`. See [`Sweep`].
    #[inline]
    fn cast_sphere(&self, path: Ray, radius: f32) -> Option<Hit> {
        self.cast_sweep(Sweep::sphere(path, radius))
    }

    /// The first contact of a capsule whose centre follows `path`, and whose axis reaches
    /// `half_axis` each way from there. See [`Sweep`].
    #[inline]
    fn cast_capsule(&self, path: Ray, half_axis: impl Into<[f32; 3]>, radius: f32) -> Option<Hit> {
        self.cast_sweep(Sweep::capsule(path, half_axis, radius))
    }

    /// The first contact of a box whose centre follows `path`, turned by the quaternion `[x, y, z, w]`.
    /// See [`Sweep`].
    #[inline]
    fn cast_box(
        &self,
        path: Ray,
        half_size: impl Into<[f32; 3]>,
        rotation: impl Into<[f32; 4]>,
    ) -> Option<Hit> {
        self.cast_sweep(Sweep::oriented_box(path, half_size, rotation))
    }

    /// The first contact of a convex hull whose origin follows `path`, turned likewise.
    #[inline]
    fn cast_hull<'h>(
        &self,
        path: Ray,
        hull: impl Into<HullRef<'h>>,
        rotation: impl Into<[f32; 4]>,
    ) -> Option<Hit> {
        self.cast_sweep(Sweep::hull(path, hull, rotation))
    }

    /// The first contact of a sweep.
    #[inline]
    fn cast_sweep<S: Swept>(&self, sweep: Sweep<S>) -> Option<Hit> {
        let mut closest = None;
        S::cast(&sweep, &self.view(), &mut closest);
        closest
    }

    /// Whether a sweep touches anything. It stops at the first contact that it finds.
    #[inline]
    fn blocks_sweep<S: Swept>(&self, sweep: Sweep<S>) -> bool {
        let mut any = false;
        S::cast(&sweep, &self.view(), &mut any);
        any
    }

    /// Calls back with the first contact of each primitive that a sweep touches, in no promised
    /// order. The callback returns `()`, or a [`Flow`] to shorten or end the search.
    #[inline]
    fn for_each_sweep_hit<S: Swept, R: Into<Flow>>(
        &self,
        sweep: Sweep<S>,
        callback: impl FnMut(&Hit) -> R,
    ) {
        S::cast(&sweep, &self.view(), &mut Callback::new(callback));
    }

    /// Writes the earliest of those contacts that fit in `hits`, in order.
    #[inline]
    fn sweep_hits<S: Swept>(&self, sweep: Sweep<S>, hits: &mut [Hit]) -> Written {
        let mut first = FirstHits::new(hits);
        S::cast(&sweep, &self.view(), &mut first);
        first.finish()
    }

    /// [`cast_sweep`](Collider::cast_sweep) for each sweep. With SIMD, many are kept in flight
    /// through a mesh, which is faster than a loop and takes about 35 KB of stack.
    ///
    /// # Errors
    /// If `hits` is shorter than `sweeps`. Nothing is cast.
    #[inline]
    fn cast_sweeps<S: Swept>(
        &self,
        sweeps: &[Sweep<S>],
        hits: &mut [Option<Hit>],
    ) -> Result<(), BatchError> {
        cast_sweeps(&self.view(), sweeps, hits)
    }

    /// [`blocks_sweep`](Collider::blocks_sweep) for each sweep.
    ///
    /// # Errors
    /// If `blocked` is shorter than `sweeps`. Nothing is cast.
    #[inline]
    fn blocks_sweeps<S: Swept>(
        &self,
        sweeps: &[Sweep<S>],
        blocked: &mut [bool],
    ) -> Result<(), BatchError> {
        cast_sweeps(&self.view(), sweeps, blocked)
    }

    /// Whether a sphere, capsule, box or hull touches anything. A mesh is its triangles, so a shape that is
    /// wholly inside a closed one does not touch it.
    #[inline]
    fn overlaps(&self, shape: impl Region) -> bool {
        let mut any = false;
        OverlapEntry::search_region(shape, &self.view(), &mut any);
        any
    }

    /// Calls back for every primitive that a shape touches, in no promised order. Moving the shape
    /// by `depth` along `normal` is the shortest way out of that one primitive, and `t` is zero.
    #[inline]
    fn for_each_overlap<R: Into<Flow>>(&self, shape: impl Region, callback: impl FnMut(&Hit) -> R) {
        OverlapEntry::search_region(shape, &self.view(), &mut Callback::new(callback));
    }

    /// Writes as many of those contacts as fit in `hits`, lowest instance, part and primitive first.
    #[inline]
    fn overlap_hits(&self, shape: impl Region, hits: &mut [Hit]) -> Written {
        let mut first = FirstHits::new(hits);
        OverlapEntry::search_region(shape, &self.view(), &mut first);
        first.finish()
    }

    /// The deepest of those contacts.
    #[inline]
    fn deepest_overlap(&self, shape: impl Region) -> Option<Hit> {
        let mut deepest = Deepest::default();
        OverlapEntry::search_region(shape, &self.view(), &mut deepest);
        deepest.0
    }

    /// Writes the contact manifolds of a shape that fit in `buffer`, deepest first: one for each normal
    /// on each instance and part. They include the points that are no more than `margin` from touching.
    ///
    /// The seams within a surface give no normals of their own, whether they lie between triangles,
    /// voxels, solids or instances. It takes tens of kilobytes of stack.
    #[inline]
    fn manifolds(&self, shape: impl ConvexShape, margin: f32, buffer: &mut [Manifold]) -> Written {
        manifolds([&self.view(), &Unculled(self.view())], &shape.to_polytope(), margin, buffer)
    }

    /// The point of any surface that is closest to `point`, if it is no farther than `within`, which
    /// may be infinite. The hit's `t` is the distance. Inside a solid that is zero, and `depth` is
    /// the distance to its surface.
    #[inline]
    fn closest_point(&self, point: impl Into<[f32; 3]>, within: f32) -> Option<Hit> {
        let mut closest = None;
        near_sphere(&self.view(), Sphere::new(point, 0.0), within, &mut closest);
        closest
    }

    /// [`closest_point`](Collider::closest_point) for each point. With SIMD, many are kept in flight
    /// through a mesh, which is faster than a loop and takes about 25 KB of stack.
    ///
    /// # Errors
    /// If `hits` is shorter than `points`. Nothing is searched.
    #[inline]
    fn closest_points(
        &self,
        points: &[[f32; 3]],
        within: f32,
        hits: &mut [Option<Hit>],
    ) -> Result<(), BatchError> {
        BatchError::check(points, hits)?;
        near_points(&self.view(), points, within, hits);
        Ok(())
    }

    /// The point of any surface that is closest to a shape, if it is no farther than `within`, which
    /// may be infinite. The hit's `t` is the distance, and [`Hit::point_on_shape`] is the other end of
    /// it. A shape that touches has a `t` of zero, and its `depth` in the primitive that wins the tie.
    #[inline]
    fn closest_to(&self, shape: impl ConvexShape, within: f32) -> Option<Hit> {
        let mut closest = None;
        shape.search_near(&self.view(), within, &mut closest);
        closest
    }

    /// The generalised winding number at `point`: the solid angle that the triangles of meshes cover
    /// as seen from there, over 4π, counting their backs as positive. It is 1 inside a closed mesh
    /// that faces out and 0 outside, and goes smoothly from one to the other through a hole. Being
    /// within any solids or voxels adds 1. Back faces are never culled here.
    ///
    /// It costs a ray and the open edges where those are
    /// [listed](crate::mesh::MeshRef::with_open_edges). Otherwise, or under a predicate or triangles'
    /// own masks, it costs every triangle. A predicate is shown hits on the triangles' middles.
    #[inline]
    fn winding_number(&self, point: impl Into<[f32; 3]>) -> f32 {
        winding_number(&Unculled(self.view()), point.into())
    }

    /// Whether `point` is inside a mesh, a solid or a voxel, or on any surface.
    ///
    /// Meshes hold it where their [winding number](Collider::winding_number) is beyond ±½, so a hole,
    /// a stray triangle or a flat floor below changes nothing. Open surfaces that together fill over
    /// half the view can: mask those out. The triangles of each piece must all face out, or all face
    /// in. Pieces may overlap, and one that faces in makes a hollow in one that faces out. Back faces
    /// are never culled here.
    #[inline]
    fn contains_point(&self, point: impl Into<[f32; 3]>) -> bool {
        contains(&Unculled(self.view()), point.into())
    }

    /// The distance to the closest surface if it is no farther than `within`: negative where
    /// [`contains_point`](Collider::contains_point) holds, and zero on the surface. Where pieces
    /// overlap, the surfaces that they hide still count.
    #[inline]
    fn signed_distance(&self, point: impl Into<[f32; 3]>, within: f32) -> Option<f32> {
        signed_distance(&Unculled(self.view()), point.into(), within)
    }

    /// Moves a character's centre from `position` by `motion`, or as nearly so as the surfaces allow.
    /// It is first pushed out of whatever it is in, and never passes through anything.
    ///
    /// The primitives that pushed, stopped or turned it are written to `contacts` in the order met,
    /// once each, with a `t` of zero. The buffer may be empty.
    ///
    /// # Errors
    /// If a number is NaN or out of range.
    #[inline]
    fn move_and_slide(
        &self,
        character: &Character,
        position: impl Into<[f32; 3]>,
        motion: impl Into<[f32; 3]>,
        contacts: &mut [Hit],
    ) -> Result<Moved, MoveError> {
        let (view, contacts) = (&self.view(), &mut Contacts::new(Buffer::Hits(contacts)));
        move_and_slide(
            World::new(view, character),
            character,
            position.into(),
            motion.into(),
            contacts,
        )
    }

    /// Where the centre of a character at `position` goes if it changes from one shape to another, as when
    /// it stands up, or `None` if there is no room. A walker keeps its feet where they are.
    ///
    /// # Errors
    /// If a number is NaN or out of range.
    #[inline]
    fn change_shape(
        &self,
        from: &Character,
        to: &Character,
        position: impl Into<[f32; 3]>,
    ) -> Result<Option<[f32; 3]>, MoveError> {
        change_shape(World::new(&self.view(), to), [from, to], position.into())
    }
}

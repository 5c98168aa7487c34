//! A ray inside one of a group's meshes.

use super::best::{Best, FirstHit};
use super::group::{FirstHitTarget, RayGroup};
use crate::geometry::Ray;
use crate::placement::group::Member;
use crate::placement::placed::Placement;
use crate::placement::ray::ray_in;
use crate::placement::to_world::MemberId;
use crate::search::{Options, WideMesh, triangle_hit};
use crate::triangles::Masks;
use hitscan_kernels::{Backend, Block, Shear, Slabs};

/// What a ray's triangle tests need of the mesh that it is in.
pub(super) struct InMesh<'a> {
    pub mesh: WideMesh<'a>,
    member: Member<'a>,
    /// The materials to pass through, in ascending order.
    invisible: &'a [u32],
    shear: Shear,
    direction: [f32; 3],
    t_min: f32,
}

impl<'a> InMesh<'a> {
    /// A placeholder, until [`enter`](Self::enter) is called.
    #[cfg_attr(optimized, inline(always))]
    pub fn new() -> Self {
        let member = Member { id: MemberId::Instance(0), placement: &Placement::IDENTITY };
        let (mesh, shear) = Default::default();
        InMesh { mesh, member, invisible: &[], shear, direction: [0.0; 3], t_min: 0.0 }
    }

    /// Transforms the ray into the member at `leaf`, and returns its slab test for that mesh. `None` if
    /// there is no mesh to walk: the member was skipped, or has been searched through its own entry.
    #[cfg_attr(optimized, inline(always))]
    pub fn enter(
        &mut self,
        (target, leaf): (&'a FirstHitTarget<impl RayGroup>, u32),
        (ray, options): (&Ray, &Options),
        (best, first): (&mut Best, &mut impl FirstHit),
    ) -> Option<Slabs> {
        let member = target.group.member(leaf)?;
        let (index, invisible) = target.group.entry(member.id);
        if ray.leaving.is_some() || !target.entries.wide_mesh(index, &mut self.mesh) {
            best.ask((target, member), ray, options, first);
            return None;
        }
        let ray @ Ray { origin, direction, t_min, .. } = ray_in(ray, &member.placement.frame);
        if !ray.is_castable() {
            return None;
        }
        (self.member, self.invisible) = (member, invisible);
        (self.shear, self.direction, self.t_min) =
            (Shear::new(origin, direction), direction, t_min);
        Some(Slabs::new(origin, direction, t_min, [0.0; 3]))
    }

    /// A leaf's block, and its lanes that the ray may hit.
    #[cfg_attr(optimized, inline(always))]
    pub fn candidates(&self, backend: impl Backend, leaf: u32) -> (&'a Block, u32) {
        let (block, count) = self.mesh.leaf(leaf);
        (block, backend.candidates(&self.shear, block, count))
    }

    /// Gives those lanes the exact test and the filters. Every walk on a backend shares one copy of this.
    #[cfg_attr(optimized, inline(always))]
    pub fn exact_tests(
        &self,
        backend: impl Backend,
        (block, mut lanes): (&Block, u32),
        options: &Options,
        (best, first): (&mut Best, &mut impl FirstHit),
    ) {
        backend.out_of_line(
            #[cfg_attr(optimized, inline(always))]
            move || {
                while lanes != 0 {
                    let lane = lanes.trailing_zeros() as usize % Block::LANES;
                    lanes &= lanes - 1;
                    self.exact_test((block, lane), options, (best, first));
                }
            },
        );
    }

    #[cfg_attr(optimized, inline(always))]
    fn exact_test(
        &self,
        (block, lane): (&Block, usize),
        options: &Options,
        (best, first): (&mut Best, &mut impl FirstHit),
    ) {
        let Some(exact) = self.shear.exact_test((block, lane), self.t_min) else { return };
        let id = block.ids[lane];
        let counts = (self.t_min <= exact.t) & (exact.t <= best.limit)
            && !(options.cull_back_faces && exact.facing > 0.0)
            && Masks(self.mesh.masks).admits(id, options.mask)
            && (self.invisible.is_empty() || self.is_visible(id));
        if counts {
            best.offer(
                (exact.t, self.member, id),
                #[cfg_attr(optimized, inline(always))]
                || {
                    triangle_hit(
                        &Ray::new([0.0; 3], self.direction),
                        block.triangle(lane),
                        id,
                        &exact,
                    )
                },
                first,
            );
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn is_visible(&self, triangle: u32) -> bool {
        let material = self.mesh.materials.get(triangle as usize);
        material.is_none_or(|material| self.invisible.binary_search(material).is_err())
    }
}

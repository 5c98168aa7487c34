//! The result of every query.

use crate::contact::Contact;
use crate::geometry::{Affine, Feature, Side};
use core::cmp::Ordering;
use hitscan_kernels::Vec3;

/// Where a query met a surface. It holds the same bits on every CPU, and no −0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// How far along the ray or path, in lengths of its direction.
    pub t: f32,
    /// The point on the surface, in the world.
    pub point: [f32; 3],
    /// The unit normal of the contact, pointing from the surface towards the query.
    pub normal: [f32; 3],
    /// The unit normal on the front of the face, whichever side was struck. A triangle's front is
    /// along (b − a) × (c − a) in its mesh's own frame. One with no area repeats `normal`.
    pub face_normal: [f32; 3],
    /// The weights of a triangle's three corners that give `point`. Zero for other primitives.
    pub barycentrics: [f32; 3],
    /// How deep a shape that starts in contact is. Otherwise zero.
    pub depth: f32,
    /// The caller's own index of the triangle, the id of the solid, or the voxel's material.
    pub primitive: u32,
    /// The part of a model, or the part or node of a solid. Zero elsewhere.
    pub part: u32,
    /// The level of detail of the part's mesh. Zero elsewhere.
    pub detail: u8,
    /// The instance in a scene. Zero elsewhere.
    pub instance: u32,
    /// The cell of a voxel grid. Zero elsewhere.
    pub cell: [i32; 3],
    /// The part of the primitive that was struck.
    pub feature: Feature,
    /// Whether the query met the front. A voxel's is any face that borders on an empty cell.
    pub front_face: bool,
    /// For a ray through an edge or vertex, a digest of its position that is never zero. Hits that
    /// share it, `t` and `point` are one crossing.
    pub(crate) site: u16,
    pub(crate) side: Side,
    /// On a solid of a set, a number above zero that rises with its place among the solids. It tells
    /// apart those that share an id.
    pub(crate) solid: u32,
    /// Whether the surface curves towards the query, as an inverse sphere's does.
    pub(crate) hollow: bool,
}

/// Not derived, so that it is always inlined: most of a new hit is then never written twice.
impl Default for Hit {
    #[cfg_attr(optimized, inline(always))]
    fn default() -> Hit {
        const ZERO: [f32; 3] = [0.0; 3];
        Hit {
            t: 0.0,
            point: ZERO,
            normal: ZERO,
            face_normal: ZERO,
            barycentrics: ZERO,
            depth: 0.0,
            primitive: 0,
            part: 0,
            detail: 0,
            instance: 0,
            cell: [0, 0, 0],
            feature: Feature::default(),
            front_face: false,
            site: 0,
            side: Side::default(),
            solid: 0,
            hollow: false,
        }
    }
}

impl Hit {
    /// The empty cell across the face of the voxel that was struck: where a new block would go.
    ///
    /// `None` if the hit is not on a voxel, or is inside solid cells.
    #[inline]
    pub fn cell_before(&self) -> Option<[i32; 3]> {
        if let Side::Open(face) = self.side { Some(face.neighbour(self.cell)) } else { None }
    }

    /// For a distance, the point of the shape that is closest to `point`. In an overlap it is `depth`
    /// behind `point`, which for a hull, and in [`convex`](crate::convex), is the shape's deepest point.
    #[inline]
    pub fn point_on_shape(&self) -> [f32; 3] {
        let gap = f64::from(self.t) - f64::from(self.depth);
        (Vec3::from(self.point).widen() + Vec3::from(self.normal).widen() * gap).to_result()
    }

    /// The same hit with its point and normals in the frame that `to_outer` leads out of.
    pub(crate) fn to_local(self, to_outer: &Affine) -> Hit {
        let Affine { linear, translation, .. } = to_outer;
        Hit {
            point: linear
                .inverse()
                .times(Vec3::from(self.point).widen() - *translation)
                .to_result(),
            normal: linear.normal_to_local(self.normal),
            face_normal: linear.normal_to_local(self.face_normal),
            ..self
        }
    }

    /// The order of the tie rule: by `t`, then instance, part and primitive. Among voxels,
    /// those met on an open face come first.
    #[inline]
    pub(crate) fn order(&self, other: &Hit) -> Ordering {
        let rank = |hit: &Hit| {
            let ([x, y, z], is_covered) = (hit.cell, hit.side == Side::Covered);
            let rising = |layer: i32| layer.cast_unsigned() ^ 1 << 31;
            let (cell, solid) = ([rising(x), rising(y), rising(z)], hit.solid);
            [
                hit.instance,
                hit.part,
                is_covered.into(),
                hit.primitive,
                cell[0],
                cell[1],
                cell[2],
                solid,
            ]
        };
        self.t.total_cmp(&other.t).then_with(|| rank(self).cmp(&rank(other)))
    }
}

impl Contact {
    /// Rounded into a hit at `t`, with no barycentrics and every id zero.
    #[inline]
    pub(crate) fn to_hit(self, t: f32) -> Hit {
        Hit {
            t,
            point: self.point.to_result(),
            normal: self.normal.to_result(),
            face_normal: self.face_normal.to_result(),
            depth: self.depth as f32 + 0.0,
            feature: self.feature,
            front_face: self.is_in_front(),
            ..Hit::default()
        }
    }
}

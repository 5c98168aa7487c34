//! Solid boxes: a query, an oriented box in a set of solids, or a voxel.

use super::convex::{Convex, PieceVisitor};
use super::gjk;
use super::point::Contact;
use super::polygon::Polygon;
use super::polytope::Polytope;
use super::separating::{LeastOverlap, Mean};
use super::shapes::{Cuboid, Path, Round};
use super::vector::{AXES, THINNEST, TOUCHING, Vector, ZERO, is_thin, perpendiculars};
use crate::geometry::{Aabb, Feature, OrientedBox};
use bytemuck::cast;
use hitscan_kernels::{Real, Vec3};

impl From<OrientedBox> for Cuboid {
    fn from(OrientedBox { center, axes, half_size }: OrientedBox) -> Cuboid {
        let widen = |vector: [f32; 3]| Vec3::from(vector).widen();
        // Orthonormalising the identity would change no bit of it.
        if cast::<_, [u32; 9]>(axes) == cast::<_, [u32; 9]>(AXES.map(Vec3::to_result)) {
            return Cuboid { center: widen(center), axes: AXES, half_size: widen(half_size) };
        }
        Cuboid::new(widen(center), axes.map(widen), widen(half_size))
    }
}

impl From<Aabb> for Cuboid {
    #[inline]
    fn from(Aabb { min, max }: Aabb) -> Cuboid {
        Cuboid::between(Vec3::from(min).widen(), Vec3::from(max).widen())
    }
}

impl Cuboid {
    /// A box whose axes are orthonormalised, since they may have been rounded. They keep their
    /// handedness, and any NaN.
    pub(crate) fn new(center: Vector, [x, y, z]: [Vector; 3], half_size: Vector) -> Cuboid {
        let first = x.normalized().unwrap_or(AXES[0]);
        let third = first.cross(y).normalized().unwrap_or_else(|| perpendiculars(first)[0]);
        let last = if third.dot(z) < 0.0 { -third } else { third };
        Cuboid { center, axes: [first, third.cross(first), last + (x + y + z) * 0.0], half_size }
    }

    /// A box that is not turned.
    #[inline]
    pub(crate) fn between(low: Vector, high: Vector) -> Cuboid {
        Cuboid { center: (low + high) * 0.5, axes: AXES, half_size: (high - low) * 0.5 }
    }

    /// How far it reaches from its centre along the unit vector `axis`.
    #[inline]
    pub(crate) fn reach(&self, axis: Vector) -> f64 {
        self.vector_in(axis).abs().dot(self.half_size)
    }

    pub(super) fn size(&self) -> f64 {
        self.half_size.largest_magnitude()
    }

    /// A vector of the world in the box's frame.
    fn vector_in(&self, vector: Vector) -> Vector {
        Vec3::new(vector.dot(self.axes[0]), vector.dot(self.axes[1]), vector.dot(self.axes[2]))
    }

    /// A vector of the box's frame in the world.
    fn vector_out(&self, vector: Vector) -> Vector {
        self.axes[0] * vector.x + self.axes[1] * vector.y + self.axes[2] * vector.z
    }

    /// Adds the corners, in the box's frame, of the part of a polygon that lies within it.
    pub(super) fn clip(&self, corners: &[Vector], size: f64, mean: &mut Mean) {
        let half_size = self.half_size + Vec3::splat(size * THINNEST);
        let local =
            |corner: usize| self.vector_in(corners[corner.min(corners.len() - 1)] - self.center);
        for fan in 1..corners.len().max(3) - 1 {
            Polygon([local(0), local(fan), local(fan + 1)]).clip(half_size, mean);
        }
    }

    /// The point of the world at a mean of points in the box's frame.
    pub(super) fn point(&self, mean: Mean) -> Round<false> {
        let center = self.center + self.vector_out(mean.sum / mean.count.larger(1.0));
        Round { center, half_axis: ZERO, radius: 0.0 }
    }

    /// The face on one `side` of an axis, 1 or −1.
    fn face(&self, axis: usize, side: f64) -> Polygon<[Vector; 4]> {
        let half = self.half_size.to_array();
        let [out, u, v] =
            [axis, (axis + 1) % 3, (axis + 2) % 3].map(|axis| self.axes[axis] * half[axis]);
        let middle = self.center + out * side;
        Polygon([middle - u - v, middle + u - v, middle + u + v, middle - u + v])
    }

    /// Gives a contact with the surface the box's own feature, and the face most like its normal.
    fn with_feature(&self, contact: Contact) -> Contact {
        let (point, half) =
            (self.vector_in(contact.point - self.center).to_array(), self.half_size.to_array());
        let (normal, slack) =
            (self.vector_in(contact.normal).to_array(), self.magnitude() * TOUCHING);
        let free = |axis: &usize| point[*axis].abs() < half[*axis] - slack;
        let high = |axis: usize| u8::from(point[axis % 3] > 0.0);
        let mut along = (0..3).filter(free);
        let feature = match (along.next(), along.next()) {
            (None, _) => Feature::Vertex(high(0) | high(1) << 1 | high(2) << 2),
            (Some(axis), None) => {
                Feature::Edge(4 * axis as u8 + (high(axis + 1) | high(axis + 2) << 1))
            }
            _ => Feature::Face,
        };
        let face =
            (1..3).fold(
                0,
                |best, axis| if normal[axis].abs() > normal[best].abs() { axis } else { best },
            );
        Contact { face_normal: self.axes[face] * 1.0f64.copysign(normal[face]), feature, ..contact }
    }

    /// Where a point that follows `path` is first in the box: [`Convex::first_touch`] with no radius,
    /// by the slab test. Of a start inside, it gives only the depth.
    pub(crate) fn first_point(&self, path: &Path<false>) -> Option<Contact> {
        let (start, direction) =
            (self.vector_in(path.start - self.center), self.vector_in(path.direction()));
        let slack = (start.largest_magnitude() + self.size()) * TOUCHING;
        let gaps = start.abs() - self.half_size;
        let gap = gaps.x.larger(gaps.y).larger(gaps.z);
        if gap < -slack {
            return Some(Contact { depth: -gap, ..Contact::after(0.0, path.start, ZERO) });
        } else if gap <= slack {
            return Some(Contact { distance: 0.0, ..self.separation(&path.at_start(0.0)) });
        }

        let (from, along, half) =
            (start.to_array(), direction.to_array(), self.half_size.to_array());
        let (mut enters, mut leaves, mut face) = (0.0, f64::INFINITY, 0);
        for axis in 0..3 {
            let (reach, inverse) = ((half[axis] + slack).copysign(along[axis]), 1.0 / along[axis]);
            let near = (-reach - from[axis]) * inverse;
            face = if near > enters { axis } else { face };
            enters = near.larger(enters);
            leaves = ((reach - from[axis]) * inverse).smaller(leaves);
        }
        if enters > leaves {
            return None;
        }
        let side = -1.0f64.copysign(along[face]);
        let distance = ((half[face] * side - from[face]) / along[face]).smaller(leaves);
        let point = (start + direction * distance).larger(-self.half_size).smaller(self.half_size);
        let mut point = point.to_array();
        point[face] = half[face] * side;
        let point = self.center + self.vector_out(point.into());
        Some(self.with_feature(Contact::after(distance, point, self.axes[face] * side)))
    }

    /// The separation of a shape whose axis is outside the box.
    fn nearest_face<const CAPSULE: bool>(&self, shape: &Round<CAPSULE>) -> Contact {
        let (center, half_axis) =
            (self.vector_in(shape.center - self.center), self.vector_in(shape.half_axis));
        let (center, lean, half) =
            (center.to_array(), half_axis.abs().to_array(), self.half_size.to_array());
        let mut best = self.face(0, 1.0f64.copysign(center[0])).separation(shape);
        for (axis, side) in [(0, -1.0), (1, 1.0), (1, -1.0), (2, 1.0), (2, -1.0)] {
            let side = if axis == 0 { side * 1.0f64.copysign(center[0]) } else { side };
            if center[axis] * side + lean[axis] >= half[axis] {
                let contact = self.face(axis, side).separation(shape);
                if contact.distance - contact.depth < best.distance - best.depth {
                    best = contact;
                }
            }
        }
        best
    }
}

impl Convex for Cuboid {
    fn separation<const CAPSULE: bool>(&self, shape: &Round<CAPSULE>) -> Contact {
        let offset = shape.center - self.center;
        let size = offset.largest_magnitude() + self.size() + shape.size();
        let nearest = self.vector_in(offset).larger(-self.half_size).smaller(self.half_size);
        if !CAPSULE {
            let away = self.vector_in(offset) - nearest;
            let apart = away.length();
            if apart > size * TOUCHING {
                let (point, normal) =
                    (self.center + self.vector_out(nearest), self.vector_out(away / apart));
                return self.with_feature(Contact::across(
                    apart - shape.radius,
                    size,
                    point,
                    normal,
                ));
            }
        }

        let mut least = LeastOverlap::new(|axis| {
            let (middle, reach) = (-offset.dot(axis), self.reach(axis));
            (shape.half_axis.dot(axis).abs(), [middle - reach, middle + reach])
        });
        self.axes.into_iter().for_each(|axis| least.try_axis(axis));
        if CAPSULE {
            self.axes.into_iter().for_each(|axis| least.try_axis(axis.cross(shape.half_axis)));
            if least.overlap < -size * 8.0 * TOUCHING {
                return self.with_feature(self.nearest_face(shape));
            }
        }
        let LeastOverlap { overlap, normal, .. } = least;
        let outside =
            Round { center: shape.center + normal * (overlap + size * THINNEST), ..*shape };
        let point = self.nearest_face(&outside).point;
        let contact =
            self.with_feature(Contact::across(-overlap - shape.radius, size, point, normal));
        if overlap > size * TOUCHING {
            Contact { feature: Feature::Inside, ..contact }
        } else {
            contact
        }
    }

    fn first_touch<const CAPSULE: bool>(
        &self,
        path: &Path<CAPSULE>,
        radius: f64,
        mut limit: f64,
    ) -> Option<Contact> {
        let shape = path.at_start(radius);
        let gap = self.vector_in(path.start - self.center).abs() - self.half_size;
        if gap.x.larger(gap.y).larger(gap.z) <= 2.0 * shape.size() + self.magnitude() * THINNEST {
            let start = self.separation(&shape);
            if start.distance == 0.0 {
                return Some(start);
            }
        }
        // The first touch is on one of the three faces that look towards the shape.
        let (direction, mut first) = (self.vector_in(path.direction()).to_array(), None);
        for (axis, along) in direction.into_iter().enumerate() {
            if along != 0.0
                && let Some(touch) =
                    self.face(axis, -1.0f64.copysign(along)).first_touch(path, radius, limit)
                && first.is_none_or(|first: Contact| touch.distance < first.distance)
            {
                (first, limit) = (Some(touch), touch.distance);
            }
        }
        let mut touch = first?;
        // A shape with no radius can touch a face's edge with a normal that points into the box.
        let size = (path.start - self.center).largest_magnitude() + self.size() + shape.size();
        let depth = self.reach(touch.normal) - (touch.point - self.center).dot(touch.normal);
        if is_thin(radius, 4.0 * size) && depth > size * THINNEST {
            touch.normal = path.axis_normal(|axis| self.separation(axis), touch.distance, size);
        }
        Some(self.with_feature(touch))
    }

    fn box_contact(&self, cuboid: &Cuboid) -> Option<Contact> {
        let offset = self.center - cuboid.center;
        let mut least = LeastOverlap::new(|axis| {
            let (middle, reach) = (offset.dot(axis), self.reach(axis));
            (cuboid.reach(axis), [middle - reach, middle + reach])
        });
        self.axes.into_iter().chain(cuboid.axes).for_each(|axis| least.try_axis(axis));
        for own in self.axes {
            cuboid.axes.into_iter().for_each(|axis| least.try_axis(own.cross(axis)));
        }
        let size = offset.largest_magnitude() + self.size() + cuboid.size();
        let contact = Contact::across(-least.overlap, size, ZERO, least.normal);
        if contact.distance > 0.0 {
            return None;
        }
        // Once the query is pushed out by the depth, the boxes meet only on the surface, where the
        // contact point belongs.
        let outside = Cuboid { center: cuboid.center + contact.normal * contact.depth, ..*cuboid };
        let mut mean = Mean::default();
        for axis in 0..3 {
            outside.clip(&self.face(axis, 1.0).0, size, &mut mean);
            outside.clip(&self.face(axis, -1.0).0, size, &mut mean);
        }
        Some(self.with_feature(Contact {
            point: self.separation(&outside.point(mean)).point,
            ..contact
        }))
    }

    fn polytope_separation(&self, shape: &Polytope, within: f64) -> Option<Contact> {
        gjk::separation(&(*self).into(), shape, within).map(|contact| self.with_feature(contact))
    }

    fn polytope_touch(&self, shape: &Polytope, direction: Vector, limit: f64) -> Option<Contact> {
        gjk::first_touch(&(*self).into(), shape, direction, limit)
            .map(|touch| self.with_feature(touch))
    }

    fn pieces(&self, _: &Polytope, _: f64, visit: PieceVisitor) {
        visit(&(*self).into(), None);
    }

    fn magnitude(&self) -> f64 {
        self.center.largest_magnitude() + self.size()
    }
}

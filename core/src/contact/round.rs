//! Spheres and capsules, as queries and as primitives.

use super::convex::{Convex, PieceVisitor};
use super::gjk;
use super::point::Contact;
use super::polytope::Polytope;
use super::shapes::{Cuboid, Path, Round};
use super::vector::{TOUCHING, Vector, ZERO, is_thin, perpendiculars};
use crate::geometry::{Capsule, Feature, Sphere};
use hitscan_kernels::{Around, Gauge, Vec3};

impl From<Sphere> for Round<false> {
    #[inline]
    fn from(Sphere { center, radius }: Sphere) -> Self {
        Round { center: Vec3::from(center).widen(), half_axis: ZERO, radius: radius.into() }
    }
}

impl From<Capsule> for Round<true> {
    #[inline]
    fn from(Capsule { a, b, radius }: Capsule) -> Self {
        let (a, b) = (Vec3::from(a).widen(), Vec3::from(b).widen());
        Round { center: (a + b) * 0.5, half_axis: (b - a) * 0.5, radius: radius.into() }
    }
}

impl<const CAPSULE: bool> Round<CAPSULE> {
    /// About the farthest that it reaches from its centre.
    #[inline]
    pub(crate) fn size(&self) -> f64 {
        if CAPSULE { self.radius + self.half_axis.largest_magnitude() } else { self.radius }
    }

    /// The end of the axis that lies farthest along `direction`, relative to the centre.
    #[inline]
    pub(crate) fn end_towards(&self, direction: Vector) -> Vector {
        match CAPSULE {
            true if self.half_axis.dot(direction) < 0.0 => -self.half_axis,
            true => self.half_axis,
            false => ZERO,
        }
    }

    /// How far along an edge its nearest point to the axis is, and the step from there to the axis.
    #[inline]
    pub(super) fn nearest_on_edge(&self, [from, to]: [&Vector; 2]) -> (f64, Vector) {
        let (along, offset) =
            Around.on_edge::<CAPSULE>(*from - self.center, *to - *from, self.half_axis);
        (along, -offset)
    }

    /// The direction of least penetration from a line along `edge` that the axis touches.
    pub(super) fn separating_direction(&self, edge: Vector) -> Vector {
        let line = edge.normalized().or(if CAPSULE { self.half_axis.normalized() } else { None });
        let any = line.map_or(Vec3::new(0.0, 0.0, 1.0), |line| perpendiculars(line)[0]);
        if !CAPSULE {
            return any;
        }
        let across = edge.cross(self.half_axis);
        let crossing =
            across.largest_magnitude() > edge.largest_magnitude() * self.size() * TOUCHING;
        across.normalized().filter(|_| crossing).unwrap_or(any)
    }

    fn ends(&self) -> [Vector; 2] {
        [self.center - self.half_axis, self.center + self.half_axis]
    }

    /// The point of the surface along `normal` from a point of the axis.
    fn surface(&self, along: f64, normal: Vector) -> Vector {
        self.center + self.half_axis * (2.0 * along - 1.0) + normal * self.radius
    }
}

impl<const LONG: bool> Convex for Round<LONG> {
    fn separation<const CAPSULE: bool>(&self, shape: &Round<CAPSULE>) -> Contact {
        let (along, offset) = shape.nearest_on_edge(self.ends().each_ref());
        let size = (shape.center - self.center).largest_magnitude() + self.size() + shape.size();
        let apart = offset.length();
        let normal = if apart > size * TOUCHING {
            offset / apart
        } else {
            shape.separating_direction(self.half_axis)
        };
        let contact = Contact::across(
            apart - self.radius - shape.radius,
            size,
            self.surface(along, normal),
            normal,
        );
        Contact {
            feature: if apart < self.radius { Feature::Inside } else { Feature::Face },
            ..contact
        }
    }

    fn first_touch<const CAPSULE: bool>(
        &self,
        path: &Path<CAPSULE>,
        radius: f64,
        limit: f64,
    ) -> Option<Contact> {
        let shape = path.at_start(radius);
        let (away, reach) =
            ((path.start - self.center).largest_magnitude(), self.size() + shape.size());
        if away <= 2.0 * reach {
            let start = self.separation(&shape);
            if start.distance == 0.0 {
                return Some(start);
            }
        }
        let (radius, size) = (radius + self.radius, away + reach);
        if LONG && !CAPSULE && is_thin(radius, size) {
            // A point can travel along the axis of a capsule with no radius. Only the test for swept
            // capsules handles that.
            let Path { start, axes, half_axis } = *path;
            return self.first_touch(&Path::<true> { start, axes, half_axis }, shape.radius, limit);
        }
        let touch = path.touch_edge(self.ends().each_ref(), radius, size)?;
        let normal = path.normal(&touch.offset, radius, size).unwrap_or_else(|| match CAPSULE {
            true => path.axis_normal(|axis| self.separation(axis), touch.distance, size),
            false => -path.direction(),
        });
        Some(Contact::after(touch.distance, self.surface(touch.along, normal), normal))
    }

    fn box_contact(&self, cuboid: &Cuboid) -> Option<Contact> {
        let seen = cuboid.separation(self);
        let (point, normal) = (seen.point - seen.normal * seen.depth, -seen.normal);
        (seen.distance == 0.0)
            .then_some(Contact { depth: seen.depth, ..Contact::after(0.0, point, normal) })
    }

    fn polytope_separation(&self, shape: &Polytope, within: f64) -> Option<Contact> {
        gjk::separation(&(*self).into(), shape, within)
    }

    fn polytope_touch(&self, shape: &Polytope, direction: Vector, limit: f64) -> Option<Contact> {
        gjk::first_touch(&(*self).into(), shape, direction, limit)
    }

    fn pieces(&self, _: &Polytope, _: f64, visit: PieceVisitor) {
        visit(&(*self).into(), None);
    }

    fn magnitude(&self) -> f64 {
        self.center.largest_magnitude() + self.size()
    }
}

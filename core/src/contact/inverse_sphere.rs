//! All that lies outside a sphere: the one primitive that is not convex.

use super::convex::{Convex, PieceVisitor};
use super::half_space::HalfSpace;
use super::point::Contact;
use super::polytope::{Core, Polytope};
use super::shapes::{Cuboid, Path, Round};
use super::vector::{Vector, ZERO, highest};
use hitscan_kernels::{Real, Vec3};

/// The points at least `radius` from `center`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct InverseSphere {
    pub(crate) center: Vector,
    pub(crate) radius: f64,
}

impl InverseSphere {
    /// The contact of a ball that is `offset` from the centre.
    fn contact(&self, offset: Vector, radius: f64) -> Contact {
        let out = offset.normalized().unwrap_or(Vec3::new(0.0, 0.0, -1.0));
        let (height, size) = (self.radius - offset.length(), self.radius + radius);
        Contact::across(height - radius, size, self.center + out * self.radius, -out)
            .with_height(height, size)
    }

    /// Gives a `contact` the least translation that frees a shape that is symmetric about three `axes`,
    /// and whose farthest point is at `corner` along them from its own centre and at `far` from ours.
    ///
    /// Moving straight towards the centre could push the opposite corner through the sphere, so the
    /// shape stops on each axis once it is centred on it. The point is where it then touches. A shape
    /// that cannot fit keeps the contact as it is.
    fn with_depenetration(
        &self,
        contact: Contact,
        room: f64,
        axes: [Vector; 3],
        [corner, far]: [Vector; 2],
    ) -> Contact {
        if contact.depth == 0.0 || corner.length() > room || room == 0.0 {
            return contact;
        }
        let mut scale = room / far.length();
        for _ in 0..2 {
            let (mut left, mut free) = (room * room, 0.0);
            for (corner, far) in corner.to_array().into_iter().zip(far.to_array()) {
                match far * scale < corner {
                    true => left -= corner * corner,
                    false => free += far * far,
                }
            }
            scale = (left.larger(0.0) / free).square_root().smaller(scale);
        }
        let outward = |local: Vector| axes[0] * local.x + axes[1] * local.y + axes[2] * local.z;
        let end = (far * scale).larger(corner);
        let step = outward(end - far);
        let Some(normal) = step.normalized() else { return contact };
        let Contact { point, face_normal, .. } = self.contact(outward(end), 0.0);
        Contact { depth: step.length(), point, normal, face_normal, ..contact }
    }
}

impl Convex for InverseSphere {
    fn separation<const CAPSULE: bool>(&self, shape: &Round<CAPSULE>) -> Contact {
        let offset = shape.center - self.center;
        let end = shape.end_towards(offset);
        let contact = self.contact(offset + end, shape.radius);
        let Some(along) = end.normalized().filter(|_| CAPSULE) else { return contact };
        let across = offset - along * offset.dot(along);
        let corner = Vec3::new(end.length(), 0.0, 0.0);
        let far = corner + Vec3::new(offset.dot(along), across.length(), 0.0);
        let axes = [along, across.normalized().unwrap_or(ZERO), ZERO];
        self.with_depenetration(contact, self.radius - shape.radius, axes, [corner, far])
    }

    fn first_touch<const CAPSULE: bool>(
        &self,
        path: &Path<CAPSULE>,
        radius: f64,
        _: f64,
    ) -> Option<Contact> {
        let start = self.separation(&path.at_start(radius));
        if start.distance == 0.0 { Some(start) } else { self.touch_again(path, radius) }
    }

    fn touch_again<const CAPSULE: bool>(
        &self,
        path: &Path<CAPSULE>,
        radius: f64,
    ) -> Option<Contact> {
        let (direction, room) = (path.direction(), self.radius - radius);
        let exit = |end: Vector| {
            let offset = path.start - self.center + end;
            let (along, aside) = (offset.dot(direction), offset.cross(direction));
            let half_chord = (room * room - aside.length_squared()).larger(0.0).square_root();
            ((half_chord - along).larger(0.0), offset)
        };
        let mut first = exit(path.half_axis);
        if CAPSULE {
            let other = exit(-path.half_axis);
            first = if other.0 < first.0 { other } else { first };
        }
        let Contact { point, normal, .. } = self.contact(first.1 + direction * first.0, radius);
        Some(Contact::after(first.0, point, normal))
    }

    fn box_contact(&self, cuboid: &Cuboid) -> Option<Contact> {
        let offset = cuboid.center - self.center;
        let axes = cuboid.axes.map(|axis| if axis.dot(offset) < 0.0 { -axis } else { axis });
        let far = Vec3::from(axes.map(|axis| axis.dot(offset))) + cuboid.half_size;
        let contact = self.contact(axes[0] * far.x + axes[1] * far.y + axes[2] * far.z, 0.0);
        (contact.distance == 0.0).then(|| {
            self.with_depenetration(
                contact.on_surface(),
                self.radius,
                axes,
                [cuboid.half_size, far],
            )
        })
    }

    fn polytope_separation(&self, shape: &Polytope, _: f64) -> Option<Contact> {
        let offset = |corner| shape.to_world(shape.corner(corner)) - self.center;
        let far = highest((0..shape.corner_count()).map(|corner| offset(corner).length_squared()));
        let contact = self.contact(offset(far), shape.radius).on_surface();
        let room = InverseSphere { radius: self.radius - shape.radius, ..*self };
        match shape.core {
            Core::Box(_) if contact.depth > 0.0 && room.radius > 0.0 => {
                let Contact { depth, normal, face_normal, .. } = room.box_contact(&shape.bounds)?;
                let point = self.center - face_normal * self.radius;
                Some(Contact { depth, normal, face_normal, point, ..contact })
            }
            _ => Some(contact),
        }
    }

    fn polytope_touch(&self, shape: &Polytope, direction: Vector, limit: f64) -> Option<Contact> {
        let start = self.polytope_separation(shape, f64::INFINITY)?;
        if start.distance == 0.0 {
            Some(start)
        } else {
            self.polytope_touch_at_depth(shape, direction, 0.0, limit)
        }
    }

    fn polytope_touch_at_depth(
        &self,
        shape: &Polytope,
        direction: Vector,
        depth: f64,
        limit: f64,
    ) -> Option<Contact> {
        let exits = (0..shape.corner_count()).filter_map(|corner| {
            let path = Path::<false>::new(shape.to_world(shape.corner(corner)), direction, ZERO);
            self.touch_again(&path, shape.radius - depth)
        });
        exits.min_by(|a, b| a.distance.total_cmp(&b.distance)).filter(|exit| exit.distance <= limit)
    }

    /// The tangent half-space at each corner that is within `margin` of the sphere.
    fn pieces(&self, shape: &Polytope, margin: f64, visit: PieceVisitor) {
        for corner in 0..shape.corner_count() {
            let offset = shape.to_world(shape.corner(corner)) - self.center;
            let Contact { distance, point, normal, .. } = self.contact(offset, shape.radius);
            if distance <= margin {
                HalfSpace { point, normal }.pieces(shape, margin, visit);
            }
        }
    }

    fn magnitude(&self) -> f64 {
        self.center.largest_magnitude() + self.radius
    }
}

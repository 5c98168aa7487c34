//! One primitive of any kind against another.
//!
//! Each test puts its two in an order that depends on their geometry alone, so swapping them swaps the
//! answer to the bit.

use super::convex::Convex;
use super::crossing::{Corners, Crossing};
use super::gjk;
use super::half_space::HalfSpace;
use super::inverse_sphere::InverseSphere;
use super::point::Contact;
use super::polygon::Polygon;
use super::polytope::{Core, Polytope};
use super::triangle_pair::{SeparatingAxes, closest_points};
use super::vector::{AXES, THINNEST, Vector, ZERO};
use crate::geometry::Affine;
use core::cmp::Ordering;
use hitscan_kernels::{Real, Vec3};

/// A triangle or a solid.
#[derive(Clone, Copy)]
#[expect(clippy::large_enum_variant, reason = "there is no heap")]
pub(crate) enum PairPrimitive<'a> {
    /// With whether a mirror has turned its front to the back.
    Triangle(Corners, bool),
    Convex(Polytope<'a>),
    Plane(HalfSpace),
    InverseSphere(InverseSphere),
}

/// Where two primitives meet, or come nearest.
#[derive(Clone, Copy)]
pub(crate) struct PairContact {
    /// The gap between them, or the length that the first travels.
    pub distance: f64,
    /// How far the first must move along `normal` to get out.
    pub depth: f64,
    pub points: [Vector; 2],
    /// A unit vector, from the second towards the first.
    pub normal: Vector,
    /// Where two triangles cross, along the second's front crossed with the first's.
    pub segment: Option<[Vector; 2]>,
}

impl PairContact {
    /// From a contact on the second, with the first so far away along its normal.
    fn across(Contact { distance, depth, point, normal, .. }: Contact, gap: f64) -> PairContact {
        PairContact {
            distance,
            depth,
            points: [point + normal * gap, point],
            normal,
            segment: None,
        }
    }

    pub fn swapped(self) -> PairContact {
        let PairContact { points: [a, b], normal, segment, .. } = self;
        PairContact {
            points: [b, a],
            normal: -normal,
            segment: segment.map(|[p, q]| [q, p]),
            ..self
        }
    }
}

impl<'a> PairPrimitive<'a> {
    /// Transformed by `frame`. A vertex goes to the same bits in every triangle that has it, so no seam
    /// opens. Only a triangle or a plane can take uneven scale.
    #[cfg_attr(for_speed, inline(always))]
    pub fn placed(&self, frame: &Affine) -> Self {
        match *self {
            PairPrimitive::Triangle([a, b, c], is_flipped) => PairPrimitive::Triangle(
                [frame.point(a), frame.point(b), frame.point(c)],
                is_flipped != frame.mirrors,
            ),
            _ => self.solid_placed(frame),
        }
    }

    #[inline(never)]
    fn solid_placed(&self, frame: &Affine) -> Self {
        let scale = frame.linear.0[0].length();
        match *self {
            PairPrimitive::Convex(solid) => PairPrimitive::Convex(solid.mapped(
                |point| frame.point(point),
                |vector| frame.linear.times(vector),
                scale,
            )),
            PairPrimitive::Plane(HalfSpace { point, normal }) => {
                let normal = frame.linear.inverse().transpose_times(normal);
                let normal = normal.normalized().unwrap_or(normal);
                PairPrimitive::Plane(HalfSpace { point: frame.point(point), normal })
            }
            PairPrimitive::InverseSphere(InverseSphere { center, radius }) => {
                PairPrimitive::InverseSphere(InverseSphere {
                    center: frame.point(center),
                    radius: radius * scale,
                })
            }
            triangle => triangle,
        }
    }

    /// `None` if it is unbounded.
    pub fn polytope(&self) -> Option<Polytope<'a>> {
        match *self {
            PairPrimitive::Triangle(corners, _) => Some(Polytope::triangle(corners)),
            PairPrimitive::Convex(solid) => Some(solid),
            _ => None,
        }
    }

    /// The corners of its core. An unbounded one gives one point of its surface.
    pub fn corners(&self) -> impl Iterator<Item = Vector> {
        let count = match self {
            PairPrimitive::Triangle(..) => 3,
            PairPrimitive::Convex(solid) => solid.corner_count(),
            _ => 1,
        };
        (0..count).map(move |index| match self {
            PairPrimitive::Triangle(corners, _) => corners[index],
            PairPrimitive::Convex(solid) => solid.to_world(solid.corner(index)),
            PairPrimitive::Plane(plane) => plane.point,
            PairPrimitive::InverseSphere(sphere) => sphere.center + AXES[0] * sphere.radius,
        })
    }

    /// The unit normal on the front of a triangle that has a face.
    pub fn front(&self) -> Option<Vector> {
        let &PairPrimitive::Triangle(corners, is_flipped) = self else { return None };
        Polygon(corners).front().map(|front| if is_flipped { -front } else { front })
    }

    /// A contact at a point of its surface, with the feature and the face there, and the weights of a
    /// triangle's corners.
    pub fn contact_at(&self, point: Vector, normal: Vector) -> (Contact, [f32; 3]) {
        let contact = Contact::after(0.0, point, normal);
        match self {
            &PairPrimitive::Triangle(corners, _) => {
                let named = Polygon(corners).with_feature(contact);
                let face_normal = self.front().unwrap_or(normal);
                (Contact { face_normal, ..named }, Polygon(corners).barycentrics(&named))
            }
            PairPrimitive::Convex(solid @ Polytope { core: Core::Polygon(corners), .. }) => {
                let spoke = |index: usize| solid.corner(index) - solid.corner(0);
                let areas = (2..corners.len()).map(|last| spoke(last - 1).cross(spoke(last)));
                let front = solid.axes.times(areas.fold(ZERO, |sum, area| sum + area));
                (Contact { face_normal: front.normalized().unwrap_or(normal), ..contact }, [0.0; 3])
            }
            PairPrimitive::Convex(solid) => (solid.with_feature(contact), [0.0; 3]),
            _ => (contact, [0.0; 3]),
        }
    }

    /// Whether it comes second in the canonical order: by kind, then by radius, then by its corners.
    pub fn goes_second(&self, other: &PairPrimitive) -> bool {
        if let (PairPrimitive::Triangle(a, _), PairPrimitive::Triangle(b, _)) = (self, other)
            && a[0].x != b[0].x
        {
            return a[0].x > b[0].x;
        }
        let kind = |primitive: &PairPrimitive| match primitive {
            PairPrimitive::Convex(solid) => (0, solid.radius),
            PairPrimitive::Triangle(..) => (1, 0.0),
            _ => (2, 0.0),
        };
        let order = kind(self).partial_cmp(&kind(other)).unwrap_or(Ordering::Equal);
        let by_corners =
            || self.corners().map(Vec3::to_array).gt(other.corners().map(Vec3::to_array));
        if order.is_eq() { by_corners() } else { order.is_gt() }
    }

    /// Whether they share a point: exactly, for two triangles.
    #[inline]
    pub fn touches(&self, other: &PairPrimitive) -> bool {
        match (self, other) {
            (PairPrimitive::Triangle(a, _), PairPrimitive::Triangle(b, _)) => {
                Crossing::of(a, b).is_some()
            }
            _ => self.separation(other, 0.0).is_some_and(|contact| contact.distance == 0.0),
        }
    }

    /// Where they are nearest, or overlap. The distance is zero just if they [touch](Self::touches). A
    /// gap beyond `within` may be left out, and two unbounded primitives never meet.
    pub fn separation(&self, other: &PairPrimitive, within: f64) -> Option<PairContact> {
        if self.goes_second(other) {
            return other.ordered_separation(self, within).map(PairContact::swapped);
        }
        self.ordered_separation(other, within)
    }

    /// Where two triangles touch, with no depth, and a normal that is only the mean of their fronts.
    pub fn crossing(&self, other: &PairPrimitive) -> Option<PairContact> {
        let (PairPrimitive::Triangle(a, own), PairPrimitive::Triangle(b, theirs)) = (self, other)
        else {
            return None;
        };
        if self.goes_second(other) {
            return other.crossing(self).map(PairContact::swapped);
        }
        let segment =
            Crossing::of(a, b)?.segment().map(|[p, q]| if own == theirs { [p, q] } else { [q, p] });
        let point = segment.map_or_else(|| closest_points(a, b)[0], |[p, q]| (p + q) * 0.5);
        let normal = (other.front().unwrap_or(ZERO) - self.front().unwrap_or(ZERO))
            .normalized()
            .unwrap_or(AXES[2]);
        Some(PairContact { distance: 0.0, depth: 0.0, points: [point; 2], normal, segment })
    }

    fn ordered_separation(&self, other: &PairPrimitive, within: f64) -> Option<PairContact> {
        if let (PairPrimitive::Triangle(a, _), PairPrimitive::Triangle(b, _)) = (self, other) {
            let Some(crossing) = self.crossing(other) else {
                return (within > 0.0).then(|| apart(a, b));
            };
            let fronts = [other.front(), self.front().map(|front| -front)];
            let (normal, depth) = SeparatingAxes::new(a, b).shortest(&fronts);
            return Some(PairContact { normal, depth, ..crossing });
        }
        let shape = &self.polytope()?;
        let contact = match other {
            PairPrimitive::Triangle(corners, _) => {
                Polygon(*corners).polytope_separation(shape, within)
            }
            PairPrimitive::Convex(solid) => gjk::separation(solid, shape, within),
            PairPrimitive::Plane(plane) => plane.polytope_separation(shape, within),
            PairPrimitive::InverseSphere(sphere) => sphere.polytope_separation(shape, within),
        }?;
        Some(PairContact::across(contact, contact.distance - contact.depth))
    }

    /// Where it first touches `other` as it moves along the unit vector `direction`, with each point
    /// where it is at the start. A start in contact, or within rounding of it, gives the
    /// [`separation`](Self::separation). A touch beyond the length `limit` may be left out.
    pub fn first_touch(
        &self,
        other: &PairPrimitive,
        direction: Vector,
        limit: f64,
    ) -> Option<PairContact> {
        let is_swapped = self.goes_second(other);
        let (moving, still, heading) =
            if is_swapped { (other, self, -direction) } else { (self, other, direction) };
        let shape = &moving.polytope()?;
        let contact = match still {
            PairPrimitive::Plane(plane) => plane.polytope_touch(shape, heading, limit),
            PairPrimitive::InverseSphere(sphere) => sphere.polytope_touch(shape, heading, limit),
            _ => gjk::first_touch(&still.polytope()?, shape, heading, limit),
        }?;
        if contact.distance == 0.0 {
            return self.separation(other, f64::INFINITY);
        }
        let points = [contact.point - heading * contact.distance, contact.point];
        let contact = PairContact { points, ..PairContact::across(contact, 0.0) };
        Some(if is_swapped { contact.swapped() } else { contact })
    }
}

/// Two triangles that do not touch.
fn apart(a: &Corners, b: &Corners) -> PairContact {
    let points @ [p, q] = closest_points(a, b);
    let (distance, size) = ((p - q).length(), Polygon(*a).reach_from(&ZERO));
    // A gap as small as rounding gives no reliable direction, so the separating axes supply the normal.
    let normal = match distance > size * THINNEST * THINNEST * 4096.0 {
        true => (p - q) * (1.0 / distance),
        false => SeparatingAxes::new(a, b).shortest(&[]).0,
    };
    let distance = distance.larger(f32::MIN_POSITIVE.into());
    PairContact { distance, depth: 0.0, points, normal, segment: None }
}

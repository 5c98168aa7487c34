//! A convex polygon, as the fan of triangles from its first corner.
//!
//! Corners that have been rounded to `f32` are not in one plane, and a face through some of them
//! would part from the edges through the others. The fan has no such gap, within the polygon or
//! between it and a neighbour.

use super::form::MAX_CORNERS;
use crate::contact::{
    Contact, Convex, Cuboid, Path, PieceVisitor, Polygon, Polytope, Round, Vector, ZERO,
};
use crate::geometry::{Aabb, Feature};
use hitscan_kernels::Vec3;

/// From 3 to [`MAX_CORNERS`] corners.
#[derive(Clone, Copy)]
pub(super) struct Fan<'a>(pub &'a [[f32; 3]]);

impl Fan<'_> {
    /// Each triangle, with the number of its second corner.
    #[cfg_attr(optimized, inline(always))]
    pub fn triangles(self) -> impl Iterator<Item = (usize, [[f32; 3]; 3])> {
        (2..self.0.len()).map(move |last| (last - 1, [self.0[0], self.0[last - 1], self.0[last]]))
    }

    /// The unit normal of the front, unless there is no area.
    #[inline]
    pub fn front(self) -> Option<Vector> {
        let area = |(_, corners)| {
            let Polygon([a, b, c]) = Polygon::triangle(corners);
            (b - a).cross(c - a)
        };
        self.triangles().map(area).fold(ZERO, |sum, area| sum + area).normalized()
    }

    /// The polygon's number for a feature of the triangle with this `second` corner.
    pub fn feature(self, second: usize, feature: Feature) -> Feature {
        let (second, last) = (second as u8, self.0.len() as u8 - 1);
        match feature {
            Feature::Vertex(corner @ 1..) => Feature::Vertex(second + corner - 1),
            Feature::Edge(1) => Feature::Edge(second),
            Feature::Edge(2) if second + 1 == last => Feature::Edge(last),
            Feature::Edge(2) => Feature::Face,
            Feature::Edge(0) if second > 1 => Feature::Face,
            same => same,
        }
    }

    /// The nearest or deepest of the triangles' contacts.
    fn best(self, test: &dyn Fn(Polygon<[Vector; 3]>) -> Option<Contact>) -> Option<Contact> {
        let gap = |contact: &Contact| contact.distance - contact.depth;
        let mut best: Option<Contact> = None;
        for (second, corners) in self.triangles() {
            if let Some(contact) = test(Polygon::triangle(corners))
                && best.is_none_or(|best| gap(&contact) < gap(&best))
            {
                best = Some(Contact { feature: self.feature(second, contact.feature), ..contact });
            }
        }
        best.map(|best| Contact { face_normal: self.front().unwrap_or(best.normal), ..best })
    }

    /// Tests the polygon as one piece: the way off one triangle may lead into the next.
    #[inline(never)]
    fn whole(self, test: &dyn Fn(Polygon<&[Vector]>) -> Option<Contact>) -> Option<Contact> {
        let mut corners = [ZERO; MAX_CORNERS];
        for (wide, &corner) in corners.iter_mut().zip(self.0) {
            *wide = Vec3::from(corner).widen();
        }
        test(Polygon(&corners[..self.0.len()]))
    }

    /// Where the shape's axis touches the polygon at the start, takes the depth and normal from the
    /// whole polygon.
    fn with_depenetration<const CAPSULE: bool>(
        self,
        found: Contact,
        shape: &Round<CAPSULE>,
    ) -> Contact {
        if found.distance > 0.0 || found.depth < shape.radius {
            return found;
        }
        let whole = self.whole(&|polygon| Some(polygon.separation(shape)));
        let whole = whole.filter(|whole| whole.distance == 0.0).unwrap_or(found);
        Contact { depth: whole.depth, normal: whole.normal, ..found }
    }
}

impl Convex for Fan<'_> {
    fn separation<const CAPSULE: bool>(&self, shape: &Round<CAPSULE>) -> Contact {
        let nearest = self.best(&|triangle| Some(triangle.separation(shape)));
        self.with_depenetration(nearest.expect("a polygon has a triangle"), shape)
    }

    fn first_touch<const CAPSULE: bool>(
        &self,
        path: &Path<CAPSULE>,
        radius: f64,
        limit: f64,
    ) -> Option<Contact> {
        let first = self.best(&|triangle| triangle.first_touch(path, radius, limit))?;
        if CAPSULE && radius == 0.0 && first.distance > 0.0 {
            // One triangle's normal at a corner may lead into the next triangle.
            let whole = self.whole(&|polygon| polygon.first_touch(path, 0.0, f64::INFINITY));
            return Some(Contact { normal: whole.unwrap_or(first).normal, ..first });
        }
        // A triangle of collinear corners has no normal, and with no radius the shape gives none, so
        // the polygon's is used.
        let closing = path.direction().dot(first.face_normal);
        if radius == 0.0 && first.distance > 0.0 && closing != 0.0 {
            return Some(Contact { normal: first.face_normal * -closing.signum(), ..first });
        }
        Some(self.with_depenetration(first, &path.at_start(radius)))
    }

    fn box_contact(&self, cuboid: &Cuboid) -> Option<Contact> {
        let contact = self.whole(&|polygon| polygon.box_contact(cuboid))?;
        let touches = |(_, corners)| Polygon::triangle(corners).box_contact(cuboid).is_some();
        self.triangles().any(touches).then_some(contact)
    }

    fn polytope_separation(&self, shape: &Polytope, within: f64) -> Option<Contact> {
        let found = self.best(&|triangle| triangle.polytope_separation(shape, within))?;
        if found.distance > 0.0 {
            return Some(found);
        }
        let whole = Polytope::polygon(self.0).polytope_separation(shape, f64::INFINITY)?;
        let Contact { point, feature, .. } =
            self.separation(&Round::<false> { center: whole.point, half_axis: ZERO, radius: 0.0 });
        Some(Contact { depth: whole.depth, normal: whole.normal, point, feature, ..found })
    }

    fn polytope_touch(&self, shape: &Polytope, direction: Vector, limit: f64) -> Option<Contact> {
        let first = self.best(&|triangle| triangle.polytope_touch(shape, direction, limit))?;
        if first.distance == 0.0 {
            return self
                .polytope_separation(shape, f64::INFINITY)
                .map(|start| Contact { distance: 0.0, ..start });
        }
        let whole = Polytope::polygon(self.0).polytope_touch(shape, direction, f64::INFINITY);
        Some(Contact { normal: whole.unwrap_or(first).normal, ..first })
    }

    fn pieces(&self, _: &Polytope, _: f64, visit: PieceVisitor) {
        visit(&Polytope::polygon(self.0), None);
    }

    fn magnitude(&self) -> f64 {
        Aabb::around(self.0.iter().copied()).largest_magnitude().into()
    }
}

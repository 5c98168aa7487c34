//! Triangles and other flat convex polygons, which have two sides and no inside.

use super::point::Contact;
use super::separating::{LeastOverlap, Mean, heights};
use super::shapes::{Cuboid, Path, Round};
use super::vector::{AXES, THINNEST, Vector, ZERO};
use crate::geometry::Feature;
use hitscan_kernels::{Real, Vec3};

/// The corners of a flat convex polygon in order: at least one, and it may have no area.
///
/// `C` is an array where the count is known, so that the loops unroll, and otherwise a slice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Polygon<C>(pub(crate) C);

impl Polygon<[Vector; 3]> {
    #[inline]
    pub(crate) fn triangle(corners: [[f32; 3]; 3]) -> Self {
        let [a, b, c] = &corners;
        Polygon([Vec3::widened(a), Vec3::widened(b), Vec3::widened(c)])
    }

    /// The barycentric coordinates of a contact's point.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn barycentrics(&self, contact: &Contact) -> [f32; 3] {
        let mut weights = [0.0, 0.0, 0.0];
        match contact.feature {
            Feature::Vertex(corner) => weights[usize::from(corner) % 3] = 1.0,
            Feature::Edge(edge) => {
                let edge = usize::from(edge) % 3;
                let [from, to] = self.ends(edge);
                let along = *to - *from;
                weights[edge] = (*to - contact.point).dot(along);
                weights[self.next(edge)] = (contact.point - *from).dot(along);
            }
            _ => {
                for edge in 0..3 {
                    weights[(edge + 2) % 3] =
                        self.edge_value(edge, &contact.point, &contact.face_normal);
                }
            }
        }
        weights.iter_mut().for_each(|weight| *weight = weight.larger(0.0));
        let sum = weights[0] + weights[1] + weights[2];
        if sum > 0.0 { (Vec3::from(weights) * (1.0 / sum)).to_result() } else { [1.0, 0.0, 0.0] }
    }
}

impl<C: AsRef<[Vector]>> Polygon<C> {
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn corners(&self) -> &[Vector] {
        self.0.as_ref()
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn next(&self, corner: usize) -> usize {
        if corner + 1 < self.corners().len() { corner + 1 } else { 0 }
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn ends(&self, edge: usize) -> [&Vector; 2] {
        [&self.corners()[edge], &self.corners()[self.next(edge)]]
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn edge(&self, edge: usize) -> [Vector; 2] {
        [self.corners()[edge], self.corners()[self.next(edge)]]
    }

    /// The largest coordinate of a corner, relative to `origin`.
    #[inline]
    pub(super) fn reach_from(&self, origin: &Vector) -> f64 {
        self.corners()
            .iter()
            .fold(0.0, |most, corner| (*corner - *origin).largest_magnitude().larger(most))
    }

    /// The unit normal of the front, unless there is no face.
    #[inline]
    pub(crate) fn front(&self) -> Option<Vector> {
        let corners = self.corners();
        let mut area = ZERO;
        for pair in corners[1..].windows(2) {
            area = area + (pair[0] - corners[0]).cross(pair[1] - corners[0]);
        }
        let (length, span) = (area.length(), self.reach_from(&corners[0]));
        (length > span * span * (THINNEST / 4.0)).then(|| area * (1.0 / length))
    }

    /// Positive if `point` is on the inner side of an edge.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn edge_value(&self, edge: usize, point: &Vector, front: &Vector) -> f64 {
        let [from, to] = self.ends(edge);
        (*to - *from).cross(*point - *from).dot(*front)
    }

    /// The feature that `point` lies over, or else the edges that it is outside, of the first 32.
    #[inline]
    pub(super) fn locate(&self, point: &Vector, front: &Vector) -> Result<Feature, Edges> {
        let (mut outside, mut feature) = (0, Feature::Face);
        for edge in 0..self.corners().len() {
            if cfg!(microcontroller)
                && let Some(is_outside) = is_outside(self.ends(edge), point, front)
            {
                outside |= u32::from(is_outside) << edge.min(31);
                continue;
            }
            let value = self.edge_value(edge, point, front);
            outside |= u32::from(value < 0.0) << edge.min(31);
            if value == 0.0 {
                feature = match feature {
                    Feature::Edge(0) if edge > 1 => Feature::Vertex(0),
                    Feature::Edge(_) => Feature::Vertex(edge as u8),
                    _ => Feature::Edge(edge as u8),
                };
            }
        }
        if outside == 0 { Ok(feature) } else { Err(Edges(outside)) }
    }

    /// How far `point` is in front of the plane.
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    pub(super) fn height(&self, point: &Vector, front: &Vector) -> f64 {
        (*point - self.corners()[0]).dot(*front)
    }

    /// Gives a contact the point so far `along` an edge, and the feature there.
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    pub(super) fn place_on_edge(&self, edge: usize, along: f64, contact: &mut Contact) {
        let [from, to] = self.ends(edge);
        (contact.point, contact.feature) = match along {
            0.0 => (*from, Feature::Vertex(edge as u8)),
            1.0 => (*to, Feature::Vertex(self.next(edge) as u8)),
            _ => (from.advanced(*to - *from, along), Feature::Edge(edge as u8)),
        };
    }

    /// The penetration depth of a shape's axis that touches the polygon. Its normal is written to
    /// `way`.
    #[cold]
    #[inline(never)]
    pub(super) fn axis_overlap<const CAPSULE: bool>(
        &self,
        shape: &Round<CAPSULE>,
        front: &Option<Vector>,
        way: &mut Vector,
    ) -> f64 {
        let edges =
            (0..self.corners().len()).map(|edge| self.ends(edge)).map(|[from, to]| *to - *from);
        let Some(front) = *front else {
            let longer =
                |a: Vector, b: Vector| if b.length_squared() > a.length_squared() { b } else { a };
            *way = shape.separating_direction(edges.fold(ZERO, longer));
            return 0.0;
        };
        if !CAPSULE {
            *way = front;
            return 0.0;
        }
        let corners = self.corners().iter().map(|&corner| corner - shape.center);
        let mut least = LeastOverlap::new(|axis| {
            (shape.half_axis.dot(axis).abs(), heights(corners.clone(), axis))
        });
        least.try_axis(front);
        edges.for_each(|edge| least.try_axis(edge.cross(shape.half_axis)));
        *way = least.normal;
        least.overlap.larger(0.0)
    }

    /// Adds the corners of the part that lies within the box of `half_size` about the origin.
    pub(super) fn clip(&self, half_size: Vector, mean: &mut Mean) {
        let half = half_size.to_array();
        for edge in 0..self.corners().len() {
            let [from, to] = self.edge(edge);
            let (start, step) = (from.to_array(), (to - from).to_array());
            let (mut enters, mut leaves) = (0.0, 1.0);
            for axis in 0..3 {
                let reach = half[axis].copysign(step[axis]);
                enters = ((-reach - start[axis]) / step[axis]).larger(enters);
                leaves = ((reach - start[axis]) / step[axis]).smaller(leaves);
            }
            if enters <= leaves {
                mean.add(from + (to - from) * ((enters + leaves) * 0.5));
            }
        }
        let Some(front) = self.front() else { return };
        for (axis, along) in AXES.into_iter().enumerate() {
            let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
            for [i, j] in [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]] {
                let middle = AXES[u] * (half[u] * i) + AXES[v] * (half[v] * j);
                let offset = (self.corners()[0] - middle).dot(front) / along.dot(front);
                if offset.abs() <= half[axis]
                    && self.locate(&(middle + along * offset), &front).is_ok()
                {
                    mean.add(middle + along * offset);
                }
            }
        }
    }
}

/// Whether [`Polygon::edge_value`] is negative, if `f32` is enough to tell. That takes a quarter of the
/// instructions where `f64` is done in software.
///
/// With u = 2⁻²⁴, `size` the sum of the largest components of the two steps, and M a bound on the
/// coordinates, rounding moves each step by at most 4 u M and the value by 72 u M `size` + 96 u² M².
/// The value is less than M `size`, so the bound overflows before it does.
#[inline(never)]
fn is_outside([from, to]: [&Vector; 2], point: &Vector, front: &Vector) -> Option<bool> {
    const SLACK: f32 = 1.0 / (1 << 16) as f32;
    let from = from.narrow();
    let (along, aside) = (to.narrow() - from, point.narrow() - from);
    let size = along.largest_magnitude() + aside.largest_magnitude();
    let magnitude = from.largest_magnitude() + size;
    let bound = magnitude * (size + magnitude * SLACK) * SLACK + f32::MIN_POSITIVE;
    let value = along.cross(aside).dot(front.narrow());
    (value.abs() > bound).then_some(value < 0.0)
}

/// The edges on which the best point can lie. The last bit stands for all the rest.
#[derive(Clone, Copy)]
pub(super) struct Edges(pub u32);

impl Edges {
    pub const ALL: Edges = Edges(u32::MAX);

    /// A sphere that misses the face meets one of the edges that it is outside, if any. A capsule
    /// may lie across another.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn has<const CAPSULE: bool>(self, edge: usize) -> bool {
        CAPSULE || self.0 >> edge.min(31) & 1 != 0
    }
}

/// The tests that serve a polygon with any number of corners.
impl<C: AsRef<[Vector]>> Polygon<C> {
    /// Where `shape` is nearest to it, or deepest in it.
    pub(crate) fn separation<const CAPSULE: bool>(&self, shape: &Round<CAPSULE>) -> Contact {
        self.nearest(shape)
    }

    /// Where the path's shape, with this `radius`, first touches it.
    pub(crate) fn first_touch<const CAPSULE: bool>(
        &self,
        path: &Path<CAPSULE>,
        radius: f64,
        limit: f64,
    ) -> Option<Contact> {
        let mut contact = Contact::BLANK;
        self.sweep(path, radius, limit, &mut contact).then_some(contact)
    }

    /// The contact with a box, if they touch.
    pub(crate) fn box_contact(&self, cuboid: &Cuboid) -> Option<Contact> {
        let front = self.front();
        let corners = self.corners().iter().map(|&corner| corner - cuboid.center);
        let mut least =
            LeastOverlap::new(|axis| (cuboid.reach(axis), heights(corners.clone(), axis)));
        front.into_iter().chain(cuboid.axes).for_each(|axis| least.try_axis(axis));
        for edge in 0..self.corners().len() {
            let [from, to] = self.edge(edge);
            cuboid.axes.into_iter().for_each(|axis| least.try_axis((to - from).cross(axis)));
        }
        let size = self.reach_from(&cuboid.center) + cuboid.size();
        let contact = Contact::across(-least.overlap, size, ZERO, least.normal);
        if contact.distance > 0.0 {
            return None;
        }
        // The point of the polygon nearest to the middle of what they share, which names a feature.
        let mut mean = Mean::default();
        cuboid.clip(self.corners(), size, &mut mean);
        let Contact { point, feature, .. } = self.separation(&cuboid.point(mean));
        Some(Contact { point, feature, face_normal: front.unwrap_or(contact.normal), ..contact })
    }
}

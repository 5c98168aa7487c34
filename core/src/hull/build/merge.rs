//! Gathers the triangles that are coplanar to within rounding into convex faces.
//!
//! A face grows from the largest triangle left, and keeps that one's plane, so errors do not add up
//! and the plane supports the hull. It stays a disc as it grows, so the faces make a manifold.

use super::surface::{NONE, Surface, Vector, best, half_edge, widen};
use bytemuck::{Pod, Zeroable};

/// The fractions of the tolerance that are tried in turn, until a face comes out convex.
const TRIES: [f64; 3] = [1.0, 1.0 / 8.0, 1.0 / (1 << 20) as f64];

/// The label of a triangle with no face, less the number of tries that have failed with it. It takes
/// no part in those again, which keeps the time linear.
const UNTRIED: u32 = NONE;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Face {
    /// The triangle whose plane it has.
    pub seed: u32,
    /// A half-edge of its border.
    pub edge: u32,
    /// How many corners its outline has.
    pub sides: u32,
}

pub(super) struct Merger<'a, 'b> {
    pub surface: &'a mut Surface<'b>,
    pub tolerance: f64,
    /// Each has room for every corner and one more.
    pub ring: &'a mut [u32],
    pub stack: &'a mut [u32],
}

impl Merger<'_, '_> {
    /// Labels each triangle with its face, and returns those, roughly from the largest. A corner's
    /// link is then zero unless it is in an outline. Both slices have room for every triangle.
    pub fn merge<'f>(&mut self, order: &mut [u64], faces: &'f mut [Face]) -> &'f [Face] {
        let order = &mut order[..self.surface.triangles.len()];
        for (triangle, key) in (0..).zip(&mut *order) {
            let size = self.surface.normal(triangle).length_squared();
            *key = !size.to_bits() >> 32 << 32 | u64::from(triangle);
            self.surface.triangle(triangle).label = UNTRIED;
        }
        order.sort_unstable();
        self.surface.points.iter_mut().for_each(|point| point.link = NONE);

        let (mut count, mut stamp) = (0, 0);
        for seed in order.iter().map(|&key| key as u32) {
            while let tries @ 0..=3 = UNTRIED - self.surface.triangle(seed).label {
                stamp += 1;
                if let Some(face) = self.grow(seed, count as u32, tries, stamp) {
                    faces[count] = face;
                    count += 1;
                }
            }
        }
        self.straighten(&mut faces[..count]);
        &faces[..count]
    }

    /// Makes a face, if it comes out convex. Its corners' links become `stamp`.
    fn grow(&mut self, seed: u32, label: u32, tries: u32, stamp: u32) -> Option<Face> {
        let surface = &mut *self.surface;
        let (normal, origin) = (surface.normal(seed), widen(surface.corners(seed)[0]));
        let depth = TRIES.get(tries as usize).map(|part| part * self.tolerance * normal.length());
        (surface.triangle(seed).label, surface.triangle(seed).link) = (label, NONE);
        for corner in surface.triangle(seed).corners {
            *surface.link(corner) = stamp;
        }

        let (mut member, mut last) = (seed, seed);
        while let Some(depth) = depth.filter(|_| member != NONE) {
            for twin in surface.triangle(member).twins {
                if surface.label(twin) < UNTRIED - tries {
                    continue;
                }
                let (neighbor, corner) = (twin >> 2, surface.opposite(twin));
                if normal.dot(origin - widen(surface.at(corner))) > depth {
                    continue;
                }
                // A triangle must bring a new corner or fill a notch. Any other would close a ring.
                let twins = surface.triangle(neighbor).twins;
                let shared = twins.iter().filter(|&&twin| surface.label(twin) == label).count();
                let keeps_disc = shared == 1 + usize::from(*surface.link(corner) == stamp);
                if keeps_disc && surface.normal(neighbor).dot(normal) > 0.0 {
                    *surface.link(corner) = stamp;
                    (surface.triangle(neighbor).label, surface.triangle(neighbor).link) =
                        (label, NONE);
                    (surface.triangle(last).link, last) = (neighbor, neighbor);
                }
            }
            member = surface.triangle(member).link;
        }
        if last == seed {
            return Some(Face { seed, edge: half_edge(seed, 0), sides: 3 });
        }

        // The last triangle to join left at least one of its edges on the border.
        let mut edges = (0..3).map(|side| half_edge(last, side));
        let edge = edges.find(|&edge| surface.across(edge) != label)?;
        let face = Face { seed, edge, sides: surface.border(edge).count() as u32 };
        if self.turns(face).is_some() {
            return Some(face);
        }
        let mut member = seed;
        while member != NONE {
            let triangle = self.surface.triangle(member);
            (triangle.label, member) = (UNTRIED - tries - 1, triangle.link);
        }
        None
    }

    /// Puts the corners at which a face's border turns by more than the tolerance at the start of the
    /// ring, as Douglas and Peucker would, and counts them. `None` if it has a dent.
    fn turns(&mut self, face: Face) -> Option<usize> {
        let (surface, count) = (&*self.surface, face.sides as usize);
        let (ring, normal) = (&mut self.ring[..=count], surface.normal(face.seed).normalized()?);
        ring.iter_mut()
            .zip(surface.border(face.edge))
            .for_each(|(at, edge)| *at = surface.origin(edge));
        let at = |ring: &[u32], place: usize| widen(surface.at(ring[place]));
        let farthest = |ring: &[u32]| {
            Some(best(0..count, |&place| (at(ring, place) - at(ring, 0)).length_squared())?.0)
        };
        let first = farthest(ring)?;
        ring[..count].rotate_left(first);
        ring[count] = ring[0];

        (self.stack[0], self.stack[1]) = (count as u32, farthest(ring)? as u32);
        let (mut from, mut depth, mut kept) = (0, 2, 0);
        while depth > 0 {
            let (to, start) = (self.stack[depth - 1] as usize, at(ring, from));
            let outward = (at(ring, to) - start).cross(normal);
            let tolerance = self.tolerance * outward.length();
            let height = |&place: &usize| (at(ring, place) - start).dot(outward);
            if (from + 1..to).any(|place| height(&place) < -tolerance) {
                return None;
            }
            if let Some((place, _)) = best(from + 1..to, height).filter(|peak| peak.1 > tolerance) {
                self.stack[depth] = place as u32;
                depth += 1;
            } else {
                ring[kept] = ring[from];
                (from, depth, kept) = (to, depth - 1, kept + 1);
            }
        }
        Some(kept)
    }

    /// Counts the faces at each corner in its link, and takes out of the outlines those that only
    /// rounding keeps off an edge.
    fn straighten(&mut self, faces: &mut [Face]) {
        self.surface.points.iter_mut().for_each(|point| point.link = 0);
        if let [front, back] = faces
            && let Some(sides @ 3..) = self.turns(*front)
        {
            self.ring[..sides].iter().for_each(|&corner| *self.surface.link(corner) = 2);
            (front.sides, back.sides) = (sides as u32, sides as u32);
            return;
        }
        let surface = &mut *self.surface;
        let edges = |surface: &Surface| {
            (0..surface.triangles.len() as u32)
                .flat_map(|at| (0..3).map(move |side| half_edge(at, side)))
        };
        for edge in edges(surface) {
            *surface.link(surface.origin(edge)) +=
                u32::from(surface.label(edge) != surface.across(edge));
        }
        if surface.points.iter().all(|point| point.link != 2) {
            return;
        }
        for edge in edges(surface) {
            let (left, right) = (surface.label(edge) as usize, surface.across(edge) as usize);
            if left >= right || *surface.link(surface.origin(edge)) < 3 {
                continue;
            }
            // The corners between this meeting of faces and the next.
            let mut count = 0;
            for corner in surface.border(edge).skip(1).map(|edge| surface.origin(edge)) {
                self.ring[count] = corner;
                if surface.points[corner as usize].link != 2 {
                    break;
                }
                count += 1;
            }
            let at = |corner: u32| widen(surface.at(corner));
            let (between, ends) =
                (&self.ring[..count], [surface.origin(edge), self.ring[count]].map(at));
            if faces[left].sides.min(faces[right].sides) as usize >= count + 3
                && between.iter().all(|&corner| distance(at(corner), ends) <= 2.0 * self.tolerance)
            {
                between.iter().for_each(|&corner| *surface.link(corner) = 0);
                faces[left].sides -= count as u32;
                faces[right].sides -= count as u32;
            }
        }
    }
}

/// From a point to a segment.
fn distance(point: Vector, [from, to]: [Vector; 2]) -> f64 {
    let (offset, along) = (point - from, to - from);
    (offset - along * (offset.dot(along) / along.length_squared()).clamp(0.0, 1.0)).length()
}

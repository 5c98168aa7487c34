//! Quickhull (Barber, Dobkin and Huhdanpaa, 1996), with every side decided exactly.
//!
//! Each triangle lists the points that wait outside it, the farthest first, through their links.

use super::surface::{NONE, Point, Surface, Triangle, Vector, half_edge, next, widen};
use crate::geometry::orient3d;

/// Ends a list of triangles, in which a link of `NONE` would mean that one is not in it.
const END: u32 = NONE - 1;

/// How many new triangles take their points at once.
const BATCH: usize = 8;

pub(super) struct Quickhull<'a> {
    pub surface: Surface<'a>,
    /// How many slots for triangles have ever been used.
    pub slots: u32,
    /// How many triangles there are.
    pub count: usize,
    /// The list of slots to use again.
    free: u32,
    /// No two points differ by more on any axis.
    extent: f64,
}

/// A new triangle while it takes its points.
#[derive(Clone, Copy)]
struct Bin {
    normal: Vector,
    /// A height that is nearer zero than this may have the wrong sign.
    error: f64,
    triangle: u32,
    farthest: u32,
    height: f64,
    others: u32,
}

impl<'a> Quickhull<'a> {
    /// Starts from a tetrahedron whose last corner is behind the triangle of the others. There must
    /// be two slots for each corner that the hull will have.
    pub fn new(surface: Surface<'a>, [a, b, c, d]: [u32; 4], extent: f64) -> Self {
        let mut hull = Quickhull { surface, slots: 0, count: 0, free: END, extent };
        let base = hull.allocate([a, b, c]);
        let mut waiting = NONE;
        for (point, Point { link, .. }) in hull.surface.points.iter_mut().enumerate().rev() {
            if ![a, b, c, d].contains(&(point as u32)) {
                (*link, waiting) = (waiting, point as u32);
            }
        }
        for (side, to) in [(0, b), (1, c), (2, a)] {
            *hull.surface.link(to) = half_edge(base, side);
        }
        let cone = hull.raise_cone(a, d);
        waiting = hull.distribute(waiting, cone, d);
        hull.surface.triangle(base).link = END;
        hull.distribute(waiting, base, a);
        hull
    }

    /// Adds every point. Going round the triangles refines the hull evenly, so that no late point
    /// sees very many of them.
    pub fn finish(&mut self) {
        let mut is_growing = true;
        while core::mem::take(&mut is_growing) {
            for triangle in 0..self.slots {
                if self.surface.triangle(triangle).label != NONE {
                    self.expand(triangle);
                    is_growing = true;
                }
            }
        }
    }

    /// Adds the first `count` points, however near they are.
    pub fn add_first(&mut self, count: u32) {
        let mut triangle = 0;
        while triangle < self.slots {
            let head = self.surface.triangle(triangle).label;
            let (mut previous, mut point) = (NONE, head);
            while point != NONE && point >= count {
                (previous, point) = (point, *self.surface.link(point));
            }
            if point == NONE {
                triangle += 1;
                continue;
            }
            if previous != NONE {
                *self.surface.link(previous) = core::mem::replace(self.surface.link(point), head);
                self.surface.triangle(triangle).label = point;
            }
            self.expand(triangle);
            triangle = 0;
        }
    }

    /// Adds the farthest point outside a triangle, which must have one.
    pub fn expand(&mut self, first: u32) {
        let surface = &mut self.surface;
        let apex = surface.triangle(first).label;
        surface.triangle(first).label = *surface.link(apex);
        surface.triangle(first).link = END;

        // Lists the triangles that the apex sees. Each corner of the horizon links to the half-edge
        // that comes into it from beyond.
        let (mut seen, mut last, mut on_horizon, eye) = (first, first, NONE, surface.at(apex));
        while seen != END {
            let Triangle { corners, twins, .. } = *surface.triangle(seen);
            for (corner, twin) in corners.into_iter().zip(twins) {
                let neighbor = twin >> 2;
                if surface.triangle(neighbor).link != NONE {
                    continue;
                }
                let [a, b, c] = surface.corners(neighbor);
                if orient3d(a, b, c, eye).is_gt() {
                    surface.triangle(neighbor).link = END;
                    surface.triangle(last).link = neighbor;
                    last = neighbor;
                } else {
                    (*surface.link(corner), on_horizon) = (twin, corner);
                }
            }
            seen = surface.triangle(seen).link;
        }

        let (mut seen, mut waiting) = (first, NONE);
        while seen != END {
            let triangle = surface.triangle(seen);
            let mut point = core::mem::replace(&mut triangle.label, NONE);
            (triangle.corners[0], seen) = (NONE, triangle.link);
            while point != NONE {
                (point, waiting) = (core::mem::replace(surface.link(point), waiting), point);
            }
            self.count -= 1;
        }
        (surface.triangle(last).link, self.free) = (self.free, first);

        let cone = self.raise_cone(on_horizon, apex);
        self.distribute(waiting, cone, apex);
    }

    fn allocate(&mut self, corners: [u32; 3]) -> u32 {
        let mut slot = self.free;
        if slot == END {
            (slot, self.slots) = (self.slots, self.slots + 1);
        } else {
            self.free = self.surface.triangle(slot).link;
        }
        self.count += 1;
        *self.surface.triangle(slot) = Triangle { corners, twins: [0; 3], label: NONE, link: END };
        slot
    }

    /// Joins the horizon through `start` to the apex, and returns the list of new triangles.
    fn raise_cone(&mut self, start: u32, apex: u32) -> u32 {
        let (mut from, mut first, mut previous) = (start, END, END);
        while from != start || first == END {
            let beyond = *self.surface.link(from);
            let to = self.surface.origin(beyond);
            let new = self.allocate([from, to, apex]);
            self.join(half_edge(new, 0), beyond);
            if first == END {
                first = new;
            } else {
                self.join(half_edge(new, 2), half_edge(previous, 1));
                self.surface.triangle(previous).link = new;
            }
            (from, previous) = (to, new);
        }
        self.join(half_edge(first, 2), half_edge(previous, 1));
        first
    }

    #[inline]
    fn join(&mut self, a: u32, b: u32) {
        self.surface.triangle(a >> 2).twins[(a & 3) as usize] = b;
        self.surface.triangle(b >> 2).twins[(b & 3) as usize] = a;
    }

    /// Gives each waiting point to a listed triangle that it is outside, and returns the rest. All
    /// the triangles have the corner `apex`.
    fn distribute(&mut self, mut waiting: u32, mut list: u32, apex: u32) -> u32 {
        let origin = widen(self.surface.at(apex));
        while list != END {
            let (normal, error, height) = (origin, 0.0, f64::NEG_INFINITY);
            let empty = Bin { normal, error, triangle: 0, farthest: NONE, height, others: NONE };
            let (mut bins, mut count) = ([empty; BATCH], 0);
            while list != END && count < BATCH {
                let triangle = list;
                list = core::mem::replace(&mut self.surface.triangle(triangle).link, NONE);
                if waiting != NONE {
                    let [a, b, c] = self.surface.corners(triangle);
                    let (u, v) = (widen(a) - widen(c), widen(b) - widen(c));
                    // Each of the determinant's six terms is at most this, and has eight roundings.
                    let term = u.largest_magnitude() * v.largest_magnitude() * self.extent;
                    let error = term * (32.0 * f64::EPSILON);
                    bins[count] = Bin { normal: u.cross(v), error, triangle, ..empty };
                    count += 1;
                }
            }
            waiting = self.fill(&mut bins[..count], waiting, origin);
            for bin in bins[..count].iter().filter(|bin| bin.farthest != NONE) {
                *self.surface.link(bin.farthest) = bin.others;
                self.surface.triangle(bin.triangle).label = bin.farthest;
            }
        }
        waiting
    }

    #[inline]
    fn fill(&mut self, bins: &mut [Bin], mut waiting: u32, origin: Vector) -> u32 {
        let (surface, mut rest) = (&mut self.surface, NONE);
        'points: while waiting != NONE {
            let (mut point, Point { at, link }) = (waiting, surface.points[waiting as usize]);
            let offset = widen(at) - origin;
            waiting = link;
            for bin in &mut *bins {
                let height = bin.normal.dot(offset);
                if height < -bin.error || (height <= bin.error && !sees(surface, bin.triangle, at))
                {
                    continue;
                }
                if height > bin.height {
                    (bin.height, bin.farthest, point) = (height, point, bin.farthest);
                }
                if point != NONE {
                    (*surface.link(point), bin.others) = (bin.others, point);
                }
                continue 'points;
            }
            (*surface.link(point), rest) = (rest, point);
        }
        rest
    }

    /// The finished surface, with no free slot and only its corners for points, still in order.
    ///
    /// # Errors
    /// If a corner lies within a face or an edge. The true corners have then been moved to the front of
    /// the points, and the error is their count.
    pub fn into_surface(self) -> Result<Surface<'a>, usize> {
        let Quickhull { mut surface, count, mut slots, .. } = self;
        for slot in 0..count as u32 {
            while surface.triangle(slot).corners[0] == NONE {
                slots -= 1;
                let moved = *surface.triangle(slots);
                if moved.corners[0] != NONE {
                    *surface.triangle(slot) = moved;
                    for (side, twin) in (0..).zip(moved.twins) {
                        surface.triangle(twin >> 2).twins[(twin & 3) as usize] =
                            half_edge(slot, side);
                    }
                }
            }
        }

        // The surface folds along at least three edges of a true corner.
        surface.points.iter_mut().for_each(|point| point.link = 0);
        for triangle in 0..count as u32 {
            let [a, b, c] = surface.corners(triangle);
            for edge in (0..3).map(|side| half_edge(triangle, side)) {
                let twin = surface.twin(edge);
                if edge < twin && orient3d(a, b, c, surface.at(surface.opposite(twin))).is_ne() {
                    *surface.link(surface.origin(edge)) += 1;
                    *surface.link(surface.origin(next(edge))) += 1;
                }
            }
        }

        // Links become new numbers. Moving a point leaves them alone.
        let (Surface { points, triangles }, mut corners) = (surface, 0);
        for point in 0..points.len() {
            if points[point].link >= 3 {
                (points[corners].at, points[point].link) = (points[point].at, corners as u32);
                corners += 1;
            }
        }
        if 2 * corners != count + 4 {
            return Err(corners);
        }
        for corner in triangles[..count].iter_mut().flat_map(|triangle| &mut triangle.corners) {
            *corner = points[*corner as usize].link;
        }
        Ok(Surface { points: &mut points[..corners], triangles: &mut triangles[..count] })
    }
}

#[cold]
fn sees(surface: &Surface, triangle: u32, point: [f32; 3]) -> bool {
    let [a, b, c] = surface.corners(triangle);
    orient3d(a, b, c, point).is_gt()
}

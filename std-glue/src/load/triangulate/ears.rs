//! Ear clipping of an anticlockwise polygon, which may touch itself, as one with a bridged hole does.

use std::collections::VecDeque;

use super::point::{Point, turn};
use super::point_tree::PointTree;

/// A polygon that crosses itself can run out of ears again and again, and each time all its
/// corners are tried anew. Once this many have been, the rest becomes a fan.
const RETRIED_CORNERS: usize = 1 << 16;

/// The corners that are left, as a doubly linked ring.
struct Ring<'a> {
    points: &'a [Point],
    tree: PointTree,
    /// The previous and the next corner of each, or `None` once it is clipped.
    links: Vec<Option<[usize; 2]>>,
    left: usize,
    /// Any corner that is left.
    anchor: usize,
    /// Corners to try, each with the links it had when it joined, which void it if they change.
    /// Taking turns halves the ring with each lap, which keeps the triangles small.
    queue: VecDeque<(usize, [usize; 2])>,
}

/// Appends `points.len() - 2` triangles.
pub(super) fn clip(points: &[Point], out: &mut Vec<[usize; 3]>) {
    let count = points.len();
    let links = (0..count).map(|at| Some([(at + count - 1) % count, (at + 1) % count])).collect();
    let tree = PointTree::new(points);
    let mut ring = Ring { points, tree, links, left: count, anchor: 0, queue: VecDeque::new() };
    // Triangles without area go first, while the spikes that they remove are still whole.
    ring.lap(Ring::is_empty_corner, out);
    let mut retried = 0;
    while ring.left > 3 && retried <= RETRIED_CORNERS + 4 * count {
        retried += ring.left;
        if !ring.lap(Ring::is_ear, out) {
            let area = |corner| ring.area(corner).abs();
            let flattest = ring.corners().min_by(|&a, &b| area(a).total_cmp(&area(b)));
            ring.remove(flattest.unwrap_or(ring.anchor), out);
        }
    }
    let rest: Vec<usize> = ring.corners().collect();
    out.extend(rest[1..].windows(2).map(|pair| [rest[0], pair[0], pair[1]]));
}

impl Ring<'_> {
    /// A corner that is left, between its neighbours.
    fn triangle(&self, corner: usize) -> [usize; 3] {
        let [previous, next] = self.links[corner].unwrap_or([corner; 2]);
        [previous, corner, next]
    }

    fn positions(&self, corner: usize) -> [Point; 3] {
        self.triangle(corner).map(|corner| self.points[corner])
    }

    fn area(&self, corner: usize) -> f64 {
        let [a, b, c] = self.positions(corner);
        turn(a, b, c)
    }

    fn corners(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.anchor), |&at| Some(self.triangle(at)[2])).take(self.left)
    }

    /// Clips corners that pass `test` until none is left to try, and says whether there were any.
    fn lap(&mut self, test: fn(&Self, usize) -> bool, out: &mut Vec<[usize; 3]>) -> bool {
        let before = self.left;
        self.queue = self.corners().filter_map(|at| Some((at, self.links[at]?))).collect();
        while self.left > 3
            && let Some((corner, links)) = self.queue.pop_front()
        {
            if self.links[corner] == Some(links) && test(self, corner) {
                self.remove(corner, out);
            }
        }
        self.left < before
    }

    fn remove(&mut self, corner: usize, out: &mut Vec<[usize; 3]>) {
        let [previous, _, next] = self.triangle(corner);
        out.push([previous, corner, next]);
        let around_previous = [self.triangle(previous)[0], next];
        let around_next = [previous, self.triangle(next)[2]];
        for (neighbour, links) in [(previous, around_previous), (next, around_next)] {
            self.links[neighbour] = Some(links);
            // A spike goes at once: the corners at its base would pass for ears, though outside.
            match self.is_empty_corner(neighbour) {
                true => self.queue.push_front((neighbour, links)),
                false => self.queue.push_back((neighbour, links)),
            }
        }
        self.links[corner] = None;
        self.left -= 1;
        self.anchor = next;
    }

    /// Whether a corner repeats a neighbour or is the tip of a spike without width, so that
    /// clipping it leaves the outline's area as it is.
    fn is_empty_corner(&self, corner: usize) -> bool {
        let [a, b, c] = self.positions(corner);
        let onward = (b[0] - a[0]) * (c[0] - b[0]) + (b[1] - a[1]) * (c[1] - b[1]);
        turn(a, b, c) == 0.0 && onward <= 0.0
    }

    /// Whether a corner's triangle lies within the polygon. Another corner on its new edge rules it
    /// out, so a straight run of corners never ends up as triangles without area.
    fn is_ear(&self, corner: usize) -> bool {
        let [a, b, c] = self.positions(corner);
        let intrudes = |other: usize| {
            if self.links[other].is_none() {
                return false;
            }
            let [before, point, after] = self.positions(other);
            if point == b {
                // The outline passes here twice, and its other pass may head into the triangle.
                [before, after].iter().any(|&end| turn(a, b, end) > 0.0 && turn(b, c, end) > 0.0)
            } else {
                let sides = [turn(a, b, point), turn(b, c, point), turn(c, a, point)];
                point != a && point != c && sides.iter().all(|&side| side >= 0.0)
            }
        };
        self.is_empty_corner(corner)
            || (turn(a, b, c) > 0.0 && !self.tree.any_near([a, b, c], &intrudes))
    }
}

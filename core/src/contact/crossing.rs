//! Whether two triangles share a point, decided exactly (Guigue and Devillers, 2003), and where.

use super::vector::Vector;
use crate::geometry::{orient2d, orient3d, signed_volume};
use core::cmp::Ordering::{self, Equal};

pub(crate) type Corners = [Vector; 3];

#[inline(never)]
fn orient(a: Vector, b: Vector, c: Vector, d: Vector) -> Ordering {
    orient3d(a.to_array(), b.to_array(), c.to_array(), d.to_array())
}

/// On which side of a triangle's plane each of another's corners is. One with no area has no sides.
#[inline(never)]
fn sides([a, b, c]: &Corners, [p, q, r]: &Corners) -> [Ordering; 3] {
    let (a, b, c) = (a.to_array(), b.to_array(), c.to_array());
    [
        orient3d(a, b, c, p.to_array()),
        orient3d(a, b, c, q.to_array()),
        orient3d(a, b, c, r.to_array()),
    ]
}

/// The corners, starting at the one that is alone on its side of the other triangle's plane, and
/// whether that is the back side.
#[inline]
fn from_apex(corners: &Corners, [a, b, c]: [Ordering; 3]) -> (Corners, bool) {
    let (apex, is_behind) = match () {
        () if b == c => (0, a < b),
        () if c == a => (1, b < c),
        () if a == b => (2, c < a),
        () => (usize::from(b.is_gt()) + 2 * usize::from(c.is_gt()), false),
    };
    ([corners[apex], corners[(apex + 1) % 3], corners[(apex + 2) % 3]], is_behind)
}

/// How two triangles meet.
pub(crate) enum Crossing {
    /// Their planes differ. Each starts at a corner that is alone in front of the other, and the flag
    /// says whether just one had to be turned over for that.
    Transverse([Corners; 2], bool),
    /// They lie in one plane, or one has no area.
    Flat,
}

impl Crossing {
    /// `None` if they share no point.
    pub fn of(a: &Corners, b: &Corners) -> Option<Crossing> {
        let is_level = |[a, b, c]: [Ordering; 3]| a == b && b == c;
        let of_a = sides(b, a);
        if is_level(of_a) && of_a[0] != Equal {
            return None;
        }
        let of_b = sides(a, b);
        if is_level(of_b) && of_b[0] != Equal {
            return None;
        } else if is_level(of_a) || is_level(of_b) {
            let meets = |edges: &Corners, triangle| {
                (0..3).any(|i| segment_touches([edges[i], edges[(i + 1) % 3]], triangle))
            };
            return (meets(a, b) || meets(b, a)).then_some(Crossing::Flat);
        }
        let ((mut a, flips_b), (mut b, flips_a)) = (from_apex(a, of_a), from_apex(b, of_b));
        for (corners, flips) in [(&mut a, flips_a), (&mut b, flips_b)] {
            if flips {
                corners.swap(1, 2);
            }
        }
        // Each cuts an interval from the line that the planes share.
        let overlap =
            orient(a[0], a[1], b[0], b[1]).is_le() && orient(a[0], a[2], b[2], b[0]).is_le();
        overlap.then_some(Crossing::Transverse([a, b], flips_a != flips_b))
    }

    /// What they share, running along the second's normal crossed with the first's.
    pub fn segment(&self) -> Option<[Vector; 2]> {
        let Crossing::Transverse([a, b], is_reversed) = self else { return None };
        let cut = |edges: &Corners, end: usize, &[p, q, r]: &Corners| {
            let [from, to] = [edges[0], edges[end]];
            let (above, below) = (signed_volume([p, q, r, from]), signed_volume([p, q, r, to]));
            if below == 0.0 { to } else { from + (to - from) * (above / (above - below)) }
        };
        let first = match orient(a[0], a[1], b[0], b[2]).is_ge() {
            true => cut(a, 1, b),
            false => cut(b, 2, a),
        };
        let second = match orient(a[0], a[2], b[0], b[1]).is_le() {
            true => cut(a, 2, b),
            false => cut(b, 1, a),
        };
        Some(if *is_reversed { [second, first] } else { [first, second] })
    }
}

/// Whether a segment touches a triangle. Either may be degenerate.
fn segment_touches([p, q]: [Vector; 2], triangle: &Corners) -> bool {
    let &[a, b, c] = triangle;
    let side = orient(a, b, c, p);
    if side == orient(a, b, c, q) {
        // Coplanar sets meet if their projections along all three axes do, since at least one
        // projection is one-to-one.
        let projections_meet = |axis| {
            let [p, q, a, b, c] = [p, q, a, b, c].map(|point| project(point, axis));
            touches_in_plane([p, q], [a, b, c])
        };
        if side != Equal || !(0..3).all(projections_meet) {
            return false;
        }
    }
    let turns = [orient(p, q, a, b), orient(p, q, b, c), orient(p, q, c, a)];
    !(turns.contains(&Ordering::Less) && turns.contains(&Ordering::Greater))
}

fn project(point: Vector, axis: usize) -> [f64; 2] {
    [point.to_array()[(axis + 1) % 3], point.to_array()[(axis + 2) % 3]]
}

/// By separating axes: those of the coordinates, and one across each edge.
fn touches_in_plane([p, q]: [[f64; 2]; 2], corners: [[f64; 2]; 3]) -> bool {
    let is_beside = |axis: usize| {
        corners.iter().all(|corner| corner[axis] < p[axis] && corner[axis] < q[axis])
            || corners.iter().all(|corner| corner[axis] > p[axis] && corner[axis] > q[axis])
    };
    let is_outside = |edge: usize| {
        let side = |point| orient2d(corners[edge], corners[(edge + 1) % 3], point);
        let of_p = side(p);
        of_p != Equal && of_p == side(q) && of_p != side(corners[(edge + 2) % 3])
    };
    if (0..2).any(is_beside) || (0..3).any(is_outside) {
        return false;
    }
    let [a, b, c] = corners.map(|corner| orient2d(p, q, corner));
    a == Equal || a != b || a != c
}

/// Whether two triangles with some area touch anywhere but at the corners, or the edge, that they share.
pub(crate) fn touch_beyond_shared(a: &Corners, b: &Corners) -> bool {
    let turns = |[a, b, c]: Corners| {
        [0, 1, 2].map(|axis| orient2d(project(a, axis), project(b, axis), project(c, axis)))
    };
    // Each with the corners that it shares first.
    let (mut own, mut other, mut shared) = (*a, *b, 0);
    for corner in 0..3 {
        if let Some(twin) = other[shared..].iter().position(|&twin| twin == own[corner]) {
            other.swap(shared, shared + twin);
            own.swap(shared, corner);
            shared += 1;
        }
    }
    let touch = match shared {
        0 => Crossing::of(a, b).is_some(),
        1 => segment_touches([own[1], own[2]], b) || segment_touches([other[1], other[2]], a),
        _ => turns(own) == turns(other) && orient(own[0], own[1], own[2], other[2]) == Equal,
    };
    touch && turns(own) != [Equal; 3] && turns(other) != [Equal; 3]
}

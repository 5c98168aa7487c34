//! Contacts that a game can respond to.
//!
//! The shortest way to part two primitives often leads along a surface, through the seam to the next
//! triangle. So two pieces are walked twice: first for the direction that separates them as a whole,
//! and then for contacts, whose normals follow that direction where they can.

use super::hit::PairHit;
use super::pair::Pair;
use super::placed::Body;
use super::touching::for_each_close_pair;
use super::walk::for_each_piece_pair;
use crate::contact::{PairContact, PairPrimitive, SeparatingAxes, Vector, highest, overlap_along};
use crate::geometry::MotionBounds;
use crate::search::{Piece, Written};
use crate::tree::Measure;
use core::cell::{Cell, RefCell};
use core::cmp::Ordering;
use hitscan_kernels::{Real, Vec3};

/// Writes contacts between two bodies that touch, as many as fit in `buffer`, deepest first. Moving `a` by
/// `depth` along `b.normal` undoes the overlap at that contact.
///
/// For each two parts, and each way that their normals point, there are at most five: the deepest, and
/// the outermost. They are local. Between meshes they lie where the surfaces cross, and a depth reaches no
/// farther than the two triangles there, so a deep overlap takes several pushes. Fronts must face out.
/// Voxels that are buried give none.
pub fn contacts(a: &Body, b: &Body, buffer: &mut [PairHit]) -> Written {
    let deepest = RefCell::new(Deepest { buffer, written: Written::default() });
    for_each_piece_pair([a, b], (Measure::Touch, 0.0), &Cell::new(0.0), &|pieces| {
        if let Some(way) = PushDirection::of(pieces) {
            // If no pair gives a contact along the shared direction, each keeps its own normal.
            let deepest = &mut deepest.borrow_mut();
            let _ = gather(pieces, &way, deepest)
                || way.area_normal.is_some()
                    && gather(pieces, &PushDirection { area_normal: None, ..way }, deepest);
        }
    });
    let Deepest { buffer, written } = deepest.into_inner();
    buffer[..written.count].sort_unstable_by(deeper_first);
    written
}

fn deeper_first(a: &PairHit, b: &PairHit) -> Ordering {
    b.depth.total_cmp(&a.depth).then_with(|| a.order(b))
}

/// The direction in which to push the first of two pieces out of the second.
struct PushDirection {
    /// For triangles, the normal of the area that their intersection curves enclose: the direction in
    /// which the volume that they share falls fastest.
    area_normal: Option<Vector>,
    /// For solids, the deepest contact.
    deepest: Option<(PairHit, PairContact)>,
}

impl PushDirection {
    /// `None` if they do not touch.
    fn of(pieces: [&Piece; 2]) -> Option<PushDirection> {
        let (mut curves, mut deepest, mut touch) = (None, None::<(PairHit, PairContact)>, false);
        for_each_close_pair(pieces, &Cell::new(0.0), &mut |pair| {
            let Some(contact) = rough_contact(pair) else { return };
            if pair.are_triangles() {
                if !pair.is_filtered() || pair.hit(&contact, 0.0).is_some() {
                    touch = true;
                    contact.segment.into_iter().for_each(|ends| {
                        curves.get_or_insert_with(|| IntersectionCurves::new(pieces)).add(ends)
                    });
                }
            } else if let Some((hit, contact)) = through_open_face(pair, contact) {
                touch = true;
                deepest = deepest
                    .filter(|(best, _)| deeper_first(best, &hit).is_lt())
                    .or(Some((hit, contact)));
            }
        });
        touch.then(|| PushDirection {
            area_normal: curves.and_then(|curves| curves.normal()),
            deepest,
        })
    }

    /// A pair's contact, with its normal changed to this direction where that is valid.
    fn follow(&self, pair: &Pair, contact: PairContact) -> Option<PairContact> {
        if let [a @ PairPrimitive::Triangle(own, _), b @ PairPrimitive::Triangle(other, _)] =
            &pair.placed
        {
            let (triangles, fronts) = ([own, other], [a.front(), b.front()]);
            if !a.goes_second(b) {
                return separate_triangles(triangles, fronts, self.area_normal, contact);
            }
            let back = self.area_normal.map(|way| -way);
            return separate_triangles(
                [other, own],
                [fronts[1], fronts[0]],
                back,
                contact.swapped(),
            )
            .map(PairContact::swapped);
        }
        // A pair that the deepest contact's push would also separate takes that contact's normal.
        if let Some((_, deepest)) = &self.deepest
            && let Some(turned) = pushed_along(pair, &contact, deepest.normal)
            && turned.depth <= deepest.depth * DEPTH_TIE
        {
            return Some(turned);
        }
        through_open_face(pair, contact).map(|(_, contact)| contact)
    }
}

/// A depth that is within this factor of another ties with it.
const DEPTH_TIE: f64 = 1.0 + 1.0 / 1024.0;

/// Where two primitives touch. Triangles have yet to be given a normal and a depth.
fn rough_contact(pair: &Pair) -> Option<PairContact> {
    if pair.are_triangles() { pair.placed[0].crossing(&pair.placed[1]) } else { pair.contact() }
}

/// Chooses the normal and depth of two crossing triangles. If either face is within 60° of the
/// direction `way`, it is that face's normal or `way`, whichever is less deep. Otherwise it is their
/// own minimum translation, or `None` if they barely touch.
fn separate_triangles(
    [a, b]: [&[Vector; 3]; 2],
    [own, other]: [Option<Vector>; 2],
    way: Option<Vector>,
    contact: PairContact,
) -> Option<PairContact> {
    /// The cosine of 60°.
    const MIN_COSINE: f64 = 0.5;

    let (axes, fronts) = (SeparatingAxes::new(a, b), [other, own.map(|front| -front)]);
    let facing = fronts
        .into_iter()
        .flatten()
        .filter(|front| way.is_some_and(|way| front.dot(way) >= MIN_COSINE));
    let face =
        facing.map(|front| (front, axes.along(front))).reduce(|a, b| if b.1 < a.1 { b } else { a });
    let (normal, depth) = match (face, way) {
        (Some(face), Some(way)) => {
            let direct = axes.along(way);
            if direct * DEPTH_TIE < face.1 { (way, direct) } else { face }
        }
        (_, Some(_)) if axes.is_bare_touch() => return None,
        _ => axes.shortest(&fronts),
    };
    Some(PairContact { normal, depth, ..contact })
}

/// The contact of two bounded primitives, with its depth measured along another `normal`.
fn pushed_along(pair: &Pair, contact: &PairContact, normal: Vector) -> Option<PairContact> {
    let (a, b) = (pair.placed[0].polytope()?, pair.placed[1].polytope()?);
    let depth = (overlap_along(&b, &a, normal) + (a.radius + b.radius)).larger(0.0);
    Some(PairContact { normal, depth, ..*contact })
}

/// A contact with its hit. If its normal leads into a neighbouring solid voxel, this gives the
/// shallowest contact through an exposed face instead.
fn through_open_face(pair: &Pair, contact: PairContact) -> Option<(PairHit, PairContact)> {
    let hit = pair.hit(&contact, 0.0)?;
    if !hit.is_covered() {
        return Some((hit, contact));
    }
    let cells = pair.placed.iter().zip([hit.a, hit.b]).filter(|(_, hit)| !hit.front_face);
    let axes = cells.filter_map(|(cell, _)| cell.polytope()).flat_map(|cell| cell.axes.0);
    let turned = axes
        .flat_map(|axis| [axis, -axis])
        .filter_map(|normal| pushed_along(pair, &contact, normal));
    let open = turned.filter_map(|contact| {
        Some((pair.hit(&contact, 0.0).filter(|hit| !hit.is_covered())?, contact))
    });
    open.max_by(|(a, _), (b, _)| deeper_first(a, b))
}

/// Sums over the segments where two pieces cross. They are in fixed point, so their order is immaterial.
struct IntersectionCurves {
    origin: Vector,
    scale: f64,
    area: [i128; 3],
    /// Zero if the curves are closed.
    chord: [i128; 3],
    ends: [i128; 3],
    length: i128,
    count: f64,
}

impl IntersectionCurves {
    fn new([a, b]: [&Piece; 2]) -> IntersectionCurves {
        let reach = |piece: &Piece| {
            piece.to_world.stretch() * MotionBounds::of_box(piece.tree.root.bounds).reach
        };
        let (own, other) = (a.to_world.translation, b.to_world.translation);
        let scale = (1u64 << 44) as f64 / ((own - other).length() + (reach(a) + reach(b)));
        IntersectionCurves {
            origin: (own + other) * 0.5,
            scale,
            area: [0; 3],
            chord: [0; 3],
            ends: [0; 3],
            length: 0,
            count: 0.0,
        }
    }

    fn add(&mut self, ends: [Vector; 2]) {
        let [from, to] = ends
            .map(|end| ((end - self.origin) * self.scale).to_array().map(|x| i128::from(x as i64)));
        for (i, j, k) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
            self.area[i] += from[j] * to[k] - from[k] * to[j];
            self.chord[i] += to[i] - from[i];
            self.ends[i] += to[i] + from[i];
            self.length += (to[i] - from[i]).abs();
        }
        self.count += 2.0;
    }

    /// Open curves are closed through their mean. `None` if they enclose next to nothing.
    fn normal(&self) -> Option<Vector> {
        let [area, chord, ends] =
            [self.area, self.chord, self.ends].map(|sum| Vec3::from(sum.map(|x| x as f64)));
        let (area, length) = (area - (ends / self.count).cross(chord), self.length as f64);
        area.normalized().filter(|_| area.length() * 65536.0 > length * length)
    }
}

/// Keeps the deepest and the outermost contacts of two pieces, and tells whether there were any.
#[inline(never)]
fn gather(pieces: [&Piece; 2], way: &PushDirection, deepest: &mut Deepest) -> bool {
    // Five contacts for each of the six signed axes that a normal can be nearest to.
    let mut kept = [[None::<(f64, PairHit)>; 5]; 6];
    for_each_close_pair(pieces, &Cell::new(0.0), &mut |pair| {
        let Some(contact) = rough_contact(pair).and_then(|contact| way.follow(pair, contact))
        else {
            return;
        };
        let axis = highest(contact.normal.abs().to_array().into_iter());
        let kept = &mut kept[2 * axis + usize::from(contact.normal.to_array()[axis] > 0.0)];
        let places = contact.segment.map(|ends| ends.map(|end| [end; 2]));
        for &points in places.as_ref().map_or(&[contact.points][..], |places| places) {
            let middle = ((points[0] + points[1]) * 0.5).to_array();
            // These directions are skewed so that points along an axis-aligned or diagonal edge do not
            // tie.
            let (x, y) = (middle[(axis + 1) % 3], middle[(axis + 2) % 3]);
            let scores = [contact.depth, 2.0 * x + y, 2.0 * y - x, -2.0 * x - y, x - 2.0 * y];
            if kept
                .iter()
                .zip(scores)
                .any(|(best, score)| best.as_ref().is_none_or(|best| score >= best.0))
                && let Some(hit) = pair
                    .hit(&PairContact { points, ..contact }, 0.0)
                    .filter(|hit| !hit.is_covered())
            {
                for (best, score) in kept.iter_mut().zip(scores) {
                    if best.as_ref().is_none_or(|best| {
                        score > best.0 || score == best.0 && deeper_first(&hit, &best.1).is_lt()
                    }) {
                        *best = Some((score, hit));
                    }
                }
            }
        }
    });
    for kept in &kept {
        let hits = || kept.iter().flatten().map(|(_, hit)| hit);
        let is_new = |&(at, hit): &(usize, &PairHit)| {
            hits()
                .take(at)
                .all(|other| [other.a.point, other.b.point] != [hit.a.point, hit.b.point])
        };
        hits().enumerate().filter(is_new).for_each(|(_, hit)| deepest.take(hit));
    }
    kept.iter().any(|kept| kept[0].is_some())
}

/// The deepest contacts that fit in a buffer, which is in order once it has overflowed.
struct Deepest<'a> {
    buffer: &'a mut [PairHit],
    written: Written,
}

impl Deepest<'_> {
    fn take(&mut self, hit: &PairHit) {
        if let Some(place) = self.buffer.get_mut(self.written.count) {
            (*place, self.written.count) = (*hit, self.written.count + 1);
            return;
        }
        if !core::mem::replace(&mut self.written.more, true) {
            self.buffer.sort_unstable_by(deeper_first);
        }
        let place = self.buffer.partition_point(|other| deeper_first(other, hit).is_le());
        if place < self.buffer.len() {
            self.buffer.copy_within(place..self.written.count - 1, place + 1);
            self.buffer[place] = *hit;
        }
    }
}

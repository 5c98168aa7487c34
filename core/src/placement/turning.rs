//! A sweep at a member that turns.
//!
//! For a slice of the step the member is held where it is at the middle, and the sweep takes on the
//! velocity that the member has there. The shape is grown by the most that this can be wrong by, so a
//! slice with no hit has none in truth. After a hit the slices shorten, until they are within the
//! tolerance; after a miss they lengthen.

use super::swept::TOLERANCE;
use super::trajectory::{Trajectory, rounded, vectors_of};
use crate::contact::Vector;
use crate::geometry::{Affine, Frame, Matrix};
use crate::search::{
    Collector, Course, Hit, Moving, Options, Predicate, Redirection, SLIDING, SearchAt,
};
use hitscan_kernels::{Real, Vec3, padding};

/// No slice is shorter. Only a scale that changes by thousands needs that.
const SHORTEST: f32 = 1.0 / (1 << 16) as f32;

/// Offers `collector` the first contact that passes the filters.
pub(super) fn cast_at_turning(
    (member, way): (&Moving, &Trajectory),
    course: &Course,
    search: SearchAt,
    options: &Options,
    collector: &mut dyn Collector,
) {
    let cast = Cast::new(member, way, course, options.affine);
    let (mut from, end) = (course.path.t_min, course.path.t_max.smaller(1.0));
    let mut length = end - from;
    while from <= end.smaller(collector.limit()) {
        let Some(slice) = &cast.slice([from, (from + length).smaller(end)]) else { return };
        let Slice { frame, to, error, speed, .. } = slice;
        let (taken, mut first) = (to.span[1] - from, None::<Hit>);
        if *error <= 0.25 * cast.tolerance || length <= SHORTEST {
            let filter = Filter { cast: &cast, slice, outer: options.predicate };
            let is_filtered = options.predicate.is_some() || course.path.leaving.is_some();
            let predicate = is_filtered.then_some(&filter as &dyn Predicate);
            search(frame, Some(to), &Options { predicate, ..*options }, &mut first);
            if let Some(hit) = first {
                if hit.t <= collector.limit() {
                    collector.take(&cast.in_truth(slice, &hit));
                }
                return;
            }
        } else if error.is_finite() {
            let options = Options { predicate: None, cull_back_faces: false, ..*options };
            search(frame, Some(&Redirection { allowance: None, ..*to }), &options, &mut first);
        } else {
            length = 0.5 * taken;
            continue;
        }
        if let Some(hit) = first {
            // Short enough for the tolerance, unless the surface itself is likely to lie beyond that.
            let fine = 0.9 * f64::from(taken) * (0.25 * cast.tolerance / error).square_root();
            let likely = fine.larger(2.0 * to.growth / speed) as f32;
            (from, length) = (hit.t, likely.smaller(0.5 * taken).larger(SHORTEST));
        } else if to.span[1] < end {
            (from, length) = (to.span[1], 2.0 * length);
        } else {
            return;
        }
    }
}

/// What stays the same from slice to slice. Vectors and lengths are in the frame of the query.
struct Cast<'a> {
    way: &'a Trajectory<'a>,
    course: &'a Course,
    /// From the frame of the member's group to that of the query, if they differ.
    outer: Option<&'a Affine>,
    origin: Vector,
    direction: Vector,
    /// The greatest of any point of the member.
    acceleration: f64,
    /// What rounding the member's axes and the course may move a point by.
    rounding: f64,
    /// The widest gap at which a contact may be reported.
    tolerance: f64,
}

/// A straight sweep that stands for part of the step.
struct Slice {
    /// Where the member is held, in its group and in the frame of the query.
    frame: Frame,
    held: Affine,
    to: Redirection,
    /// The most by which a point of the member is out of place beside the shape. It may be infinite.
    error: f64,
    /// Of the redirected sweep.
    speed: f64,
}

impl<'a> Cast<'a> {
    fn new(
        member: &Moving,
        way: &'a Trajectory,
        course: &'a Course,
        outer: Option<&'a Affine>,
    ) -> Self {
        let [origin, direction] =
            [course.path.origin, course.path.direction].map(|v| Vec3::from(v).widen());
        let end = Affine::new(member.end, outer);
        let shrink = end.linear.inverse().stretch();
        let mut reach = f64::from(member.reach);
        if !reach.is_finite() {
            // Only so much of an unbounded solid can come near the shape.
            let start = way.state(0.0).0;
            let start = outer.map_or(start, |outer| outer.after(&start));
            let apart = (origin - start.translation).length() + (origin - end.translation).length();
            let far = apart + direction.length() + f64::from(course.size);
            reach = 2.0 * far * shrink.larger(start.linear.inverse().stretch());
        }
        let acceleration = way.acceleration(reach) * outer.map_or(1.0, Affine::stretch);
        let rounding = 0.25 * padding(reach * end.stretch() + direction.length());
        let tolerance = TOLERANCE * reach / shrink + f64::from(course.tolerance());
        Self { way, course, outer, origin, direction, acceleration, rounding, tolerance }
    }

    /// `None` if the member cannot be placed then.
    fn slice(&self, span: [f32; 2]) -> Option<Slice> {
        let [from, to] = span.map(f64::from);
        let (middle, half) = (0.5 * (from + to), 0.5 * (to - from));
        let (place, rate) = self.way.state(middle);
        let frame = Frame::of(&rounded(&place)).ok()?;
        let (held, rate) = match self.outer {
            Some(outer) => (outer.after(&place), vectors_of(outer).after(&rate)),
            None => (place, rate),
        };
        // How the member's velocity changes from place to place, and what it is at the shape.
        let gradient = Matrix(held.linear.inverse().0.map(|column| rate.linear.times(column)));
        let center = self.origin + self.direction * middle;
        let velocity = rate.translation + gradient.times(center - held.translation);
        let speed = (self.direction - velocity).length();

        // A point that touches the shape is held no farther from its centre than its size, its travel and
        // this very error, and there the velocity differs by no more than the gradient allows.
        let turn = gradient.stretch() * half;
        let size = f64::from(
            self.course.size + padding(Vec3::from(self.course.path.origin).largest_magnitude()),
        );
        let error = turn * (size + speed * half) + 0.5 * self.acceleration * half * half;
        let error = if turn < 0.5 { error / (1.0 - turn) } else { f64::INFINITY };
        // With half the tolerance to spare, the next slice starts on the right side of every surface.
        let growth = error.smaller(f32::MAX.into()) + (0.5 * self.tolerance).larger(self.rounding);
        let allowance = Some(self.tolerance.smaller(0.25 * f64::from(self.course.size)));
        let to =
            Redirection { offset: velocity * middle, velocity: -velocity, span, growth, allowance };
        Some(Slice { frame, held, to, error, speed })
    }

    /// A hit of a slice, where the member truly is at its `t`.
    fn in_truth(&self, slice: &Slice, hit: &Hit) -> Hit {
        let place = self.way.state(hit.t.into()).0;
        let place = self.outer.map_or(place, |outer| outer.after(&place));
        let (local, inverse) = (hit.to_local(&slice.held), place.linear.inverse());
        let is_start = hit.t == self.course.path.t_min;
        Hit {
            point: place.point(Vec3::from(local.point).widen()).to_result(),
            normal: inverse.normal_to_local(local.normal),
            face_normal: inverse.normal_to_local(local.face_normal),
            depth: if is_start { (hit.depth - slice.to.growth as f32).larger(0.0) } else { 0.0 },
            ..*hit
        }
    }
}

/// The query's filters, for the hits of a slice.
struct Filter<'a> {
    cast: &'a Cast<'a>,
    slice: &'a Slice,
    outer: Option<&'a dyn Predicate>,
}

impl Filter<'_> {
    /// Whether only its growth makes a path that leaves a surface touch that.
    fn is_left(&self, hit: &Hit) -> bool {
        let (cast, Slice { to, speed, .. }) = (self.cast, self.slice);
        let (motion, start) = (cast.direction + to.velocity, f64::from(cast.course.path.t_min));
        let recedes = Vec3::from(hit.normal).widen().dot(motion) >= -SLIDING * speed;
        // At first, a ray may seem to be behind the surface.
        let is_first =
            cast.course.size == 0.0 && (f64::from(hit.t) - start) * speed <= cast.tolerance;
        is_first || hit.t == to.span[0] && recedes
    }
}

impl Predicate for Filter<'_> {
    fn accepts(&self, hit: &Hit) -> bool {
        !(self.cast.course.path.leaving.is_some() && self.is_left(hit))
            && self.outer.is_none_or(|outer| outer.accepts(&self.cast.in_truth(self.slice, hit)))
    }
}

//! Any sweep at any member that turns.
//!
//! For a [slice](super::slices) of the step the member is held where it is at the middle, and the sweep
//! takes on the velocity that the member has there.

use super::slices::{Slice, Slicing, cast_in_slices, span_within};
use super::swept::TOLERANCE;
use super::trajectory::{Trajectory, rounded, vectors_of};
use crate::contact::Vector;
use crate::geometry::{Affine, Frame, Matrix};
use crate::search::{Collector, Course, Hit, Moving, Options, Redirection, SLIDING, SearchAt};
use hitscan_kernels::{Real, Vec3, padding};

/// Offers `collector` the first contact that passes the filters.
pub(super) fn cast_at_turning(
    (member, trajectory): (&Moving, &Trajectory),
    course: &Course,
    search: SearchAt,
    options: &Options,
    collector: &mut dyn Collector,
) {
    let cast = TurningCast::new((member, trajectory), course, search, options.affine);
    if let Some(span) = cast.span_near(member.reach.into()) {
        cast_in_slices(&cast, span, course.path.leaving.is_some(), options, collector);
    }
}

/// What stays the same from slice to slice. Vectors and lengths are in the frame of the query.
struct TurningCast<'a> {
    trajectory: &'a Trajectory<'a>,
    course: &'a Course,
    search: SearchAt<'a>,
    /// From the frame of the member's group to that of the query, if they differ.
    outer: Option<&'a Affine>,
    origin: Vector,
    direction: Vector,
    /// The greatest acceleration of any point of the member.
    acceleration: f64,
    /// What rounding the member's axes and the course may move a point by.
    rounding: f64,
    /// The widest gap at which a contact may be reported.
    tolerance: f64,
}

impl<'a> TurningCast<'a> {
    fn new(
        (member, trajectory): (&Moving, &'a Trajectory),
        course: &'a Course,
        search: SearchAt<'a>,
        outer: Option<&'a Affine>,
    ) -> Self {
        let [origin, direction] =
            [course.path.origin, course.path.direction].map(|v| Vec3::from(v).widen());
        let end = Affine::new(member.end, outer);
        let shrink = end.linear.inverse().stretch();
        let mut reach = f64::from(member.reach);
        if !reach.is_finite() {
            // Only so much of an unbounded solid can come near the shape.
            let start = trajectory.state(0.0).0;
            let start = outer.map_or(start, |outer| outer.after(&start));
            let apart = (origin - start.translation).length() + (origin - end.translation).length();
            let far = apart + direction.length() + f64::from(course.size);
            reach = 2.0 * far * shrink.larger(start.linear.inverse().stretch());
        }
        let acceleration = trajectory.acceleration(reach) * outer.map_or(1.0, Affine::stretch);
        let rounding = 0.25 * padding(reach * end.stretch() + direction.length());
        let tolerance = TOLERANCE * reach / shrink + f64::from(course.tolerance());
        Self {
            trajectory,
            course,
            search,
            outer,
            origin,
            direction,
            acceleration,
            rounding,
            tolerance,
        }
    }

    /// The part of the step in which the shape may be within the member's `reach`, if any.
    fn span_near(&self, reach: f64) -> Option<[f32; 2]> {
        let span = [self.course.path.t_min, self.course.path.t_max.smaller(1.0)];
        let Slice { held, to, .. } = self.slice(span)?;
        let held = Affine::new(&held, self.outer);
        let line = (self.origin + to.offset - held.translation, self.direction + to.velocity);
        span_within(line, reach * held.stretch() + self.size() + to.growth, span)
    }

    /// How far the shape reaches from the path, which has been rounded.
    fn size(&self) -> f64 {
        let Course { path, size } = self.course;
        f64::from(size + padding(Vec3::from(path.origin).largest_magnitude()))
    }
}

impl Slicing for TurningCast<'_> {
    /// The member's frame, relative to its group.
    type Held = Frame;

    fn allowed_error(&self) -> f64 {
        0.25 * self.tolerance
    }

    fn slice(&self, span: [f32; 2]) -> Option<Slice<Frame>> {
        let [from, to] = span.map(f64::from);
        let (middle, half) = (0.5 * (from + to), 0.5 * (to - from));
        let (place, rate) = self.trajectory.state(middle);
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

        // A contact point is no farther from the shape's centre than its size plus its travel plus this
        // error itself. The gradient bounds the error in velocity over that distance.
        let turn = gradient.stretch() * half;
        let error = turn * (self.size() + speed * half) + 0.5 * self.acceleration * half * half;
        let error = if turn < 0.5 { error / (1.0 - turn) } else { f64::INFINITY };
        // With half the tolerance to spare, the next slice starts on the right side of every surface.
        let growth = error.smaller(f32::MAX.into()) + (0.5 * self.tolerance).larger(self.rounding);
        let allowance = Some(self.tolerance.smaller(0.25 * f64::from(self.course.size)));
        let to =
            Redirection { offset: velocity * middle, velocity: -velocity, span, growth, allowance };
        Some(Slice { held: frame, to, error, speed })
    }

    fn search(&self, held: &Frame, to: &Redirection, options: &Options, first: &mut Option<Hit>) {
        (self.search)(held, Some(to), options, first);
    }

    fn actual_hit(&self, slice: &Slice<Frame>, hit: &Hit) -> Hit {
        let place = self.trajectory.state(hit.t.into()).0;
        let place = self.outer.map_or(place, |outer| outer.after(&place));
        let (local, inverse) =
            (hit.to_local(&Affine::new(&slice.held, self.outer)), place.linear.inverse());
        let is_start = hit.t == self.course.path.t_min;
        Hit {
            point: place.point(Vec3::from(local.point).widen()).to_result(),
            normal: inverse.normal_to_local(local.normal),
            face_normal: inverse.normal_to_local(local.face_normal),
            depth: if is_start { (hit.depth - slice.to.growth as f32).larger(0.0) } else { 0.0 },
            ..*hit
        }
    }

    fn is_left(&self, Slice { to, speed, .. }: &Slice<Frame>, hit: &Hit) -> bool {
        let Course { path, size } = self.course;
        let recedes =
            Vec3::from(hit.normal).widen().dot(self.direction + to.velocity) >= -SLIDING * speed;
        // At first, a ray may seem to be behind the surface.
        let is_first =
            *size == 0.0 && (f64::from(hit.t) - f64::from(path.t_min)) * speed <= self.tolerance;
        path.leaving.is_some() && (is_first || hit.t == to.span[0] && recedes)
    }
}

//! The search of a part or an instance that moves: at one moment, or through the step.

use super::trajectory::{Trajectory, rounded};
use super::turning::cast_at_turning;
use crate::geometry::Frame;
use crate::search::{Collector, Hit, Moving, Options, Predicate, Redirection, SearchAt, Time};
use hitscan_kernels::{Real, Vec3};

/// A moment of the step, or with none the whole of it.
#[inline]
pub(super) fn time_at(moment: Option<f32>) -> Time {
    Time { moment: moment.map(|time| if time < 0.0 { 0.0 } else { time }), search: search_moving }
}

fn search_moving(
    member: &Moving,
    moment: Option<f32>,
    search: SearchAt,
    options: &Options,
    collector: &mut dyn Collector,
) {
    let trajectory = Trajectory::new(member.joints);
    match (moment, &member.course) {
        (Some(time), _) => {
            let place = trajectory.state(time.into()).0;
            let frame = match trajectory.turns() {
                true => Frame::of(&rounded(&place)),
                false => Ok(member.end.at(place.translation)),
            };
            if let Ok(frame) = &frame {
                search(frame, None, options, collector);
            }
        }
        (None, None) => search(member.end, None, options, collector),
        (None, Some(course)) if trajectory.turns() => {
            cast_at_turning((member, &trajectory), course, search, options, collector);
        }
        (None, Some(course)) => {
            // The member stays at its start, and the query takes on its motion.
            let (place, rate) = trajectory.state(0.0);
            let travel =
                options.affine.map_or(rate.translation, |to| to.linear.times(rate.translation));
            let span = [course.path.t_min, course.path.t_max.smaller(1.0)];
            let relative = Redirection { velocity: -travel, ..Redirection::to_span(span) };
            let carried = &mut Carried { travel, predicate: options.predicate, collector };
            let options = &Options { predicate: None, ..*options };
            search(&member.end.at(place.translation), Some(&relative), options, carried);
        }
    }
}

/// Translates each hit by the distance that the member has travelled at the hit's `t`.
struct Carried<'a> {
    travel: Vec3<f64>,
    predicate: Option<&'a dyn Predicate>,
    collector: &'a mut dyn Collector,
}

impl Collector for Carried<'_> {
    fn limit(&self) -> f32 {
        self.collector.limit()
    }

    fn take(&mut self, hit: &Hit) {
        let point = (Vec3::from(hit.point).widen() + self.travel * f64::from(hit.t)).to_result();
        let hit = Hit { point, ..*hit };
        if self.predicate.is_none_or(|predicate| predicate.accepts(&hit)) {
            self.collector.take(&hit);
        }
    }

    fn take_without_details(&mut self) -> bool {
        self.predicate.is_none() && self.collector.take_without_details()
    }
}

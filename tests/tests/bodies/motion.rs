//! The way between two placements.

use crate::seeds;
use glam::{DAffine3, DQuat};
use hitscan::{Aabb, Motion, Transform};
use hitscan_tests::{Rng, fleet, wide};

fn affine(transform: Transform) -> DAffine3 {
    DAffine3::from_cols_array_2d(&transform.columns().map(|column| column.map(f64::from)))
}

#[test]
fn a_rigid_motion_turns_steadily_while_its_origin_goes_straight() {
    for mut rng in seeds().flat_map(|seed| (0..200).map(move |round| Rng::new(seed << 16 | round)))
    {
        let (start, axis, angle) = (
            fleet::turn(&mut rng).translated(rng.point(9.0)),
            rng.direction(),
            rng.range(0.0, 3.1),
        );
        let (velocity, t) = (rng.point(9.0), rng.range(0.0, 1.0));
        let spun = Motion::from_velocity(start, velocity, axis.map(|x| x * angle));
        let mut expected =
            DAffine3::from_quat(DQuat::from_scaled_axis(wide(axis) * f64::from(angle * t)))
                * affine(start);
        expected.translation = wide(start.translation()) + wide(velocity) * f64::from(t);
        for motion in [spun, Motion::between(start, spun.end())] {
            assert!(affine(motion.at(t)).abs_diff_eq(expected, 4e-6), "{motion:?}");
            assert_eq!([motion.at(0.0), motion.at(1.0)], [start, spun.end()]);
            assert!(!motion.is_translation());
        }
        assert!(Motion::between(start, start.translated(velocity)).is_translation());
        assert!(Motion::from_velocity(start, velocity, [0.0; 3]).is_translation());
    }
}

#[test]
fn speeds_and_bounds_hold_all_through_a_step() {
    for mut rng in seeds().flat_map(|seed| (0..200).map(move |round| Rng::new(seed << 16 | round)))
    {
        let [start, end] = [(); 2].map(|()| {
            let scale = Transform::from_scale([rng.range(0.5, 2.0), -1.0, rng.range(0.5, 2.0)]);
            (fleet::turn(&mut rng) * scale * fleet::turn(&mut rng)).translated(rng.point(3.0))
        });
        let (motion, bounds) =
            (Motion::between(start, end), Aabb::around([rng.point(2.0), rng.point(2.0)]));
        assert!(affine(motion.at(1f32.next_down())).abs_diff_eq(affine(end), 1e-5));
        for t in (0..64).map(|step| step as f32 / 64.0) {
            let point = [0, 1, 2].map(|axis| [bounds.min, bounds.max][rng.below(2)][axis]);
            let [from, to] = [t, t + 1.0 / 64.0].map(|t| wide(motion.at(t).point(point)));
            let velocity = wide(motion.velocity_at(t + 1.0 / 128.0, point));
            assert!(velocity.distance((to - from) * 64.0) < 0.01);
            assert!(velocity.length() <= f64::from(motion.max_speed(bounds)));
            assert!(motion.bounds(bounds).contains(motion.at(t).point(point)));
        }
    }
}

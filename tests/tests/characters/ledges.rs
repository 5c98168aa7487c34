//! Whether a ledge is climbed depends on its height alone.

use crate::support::{Person, Place, between, one_of, play, profile};
use hitscan_tests::{Rng, V};

/// One way of coming at a ledge whose foot runs along x = 0.
#[derive(Clone, Copy, Debug)]
struct Approach {
    person: Person,
    place: Place,
    speed: f64,
    rate: f64,
    /// From the line of the ledge.
    degrees: f64,
}

impl Approach {
    fn any(rng: &mut Rng) -> Approach {
        Approach {
            person: Person::any(rng),
            place: Place::any(rng, 1000.0),
            speed: one_of(rng, &[0.5, 1.4, 4.0, 12.0]),
            rate: one_of(rng, &[10.0, 30.0, 60.0, 144.0, 240.0]),
            degrees: one_of(rng, &[10.0, 25.0, 45.0, 70.0, 90.0]),
        }
    }

    /// Where its feet are once it has had time to reach x = `goal`, and whether it never left the ground.
    fn walk(&self, outline: &[[f64; 2]], start: [f64; 2], goal: f64) -> (V, bool) {
        let Approach { person, place, speed, rate, degrees } = *self;
        let (across, along) = degrees.to_radians().sin_cos();
        let frames = ((goal - start[0]) / (speed * across) * rate).ceil() as usize;
        let (level, waist) = (place.mesh(&profile(outline)), V::Y * person.waist());
        let (start, velocity) =
            (V::new(start[0], start[1], -9.0), V::new(across, 0.0, along) * speed);
        let character = person.at(&place);
        let start = play(&level, &character, &place, start + waist, V::ZERO, (5.0, 2))[1].0;
        let trail = play(&level, &character, &place, start, velocity, (rate, frames));
        (trail[frames - 1].0 - waist, trail.iter().all(|(_, moved)| moved.ground.is_some()))
    }

    /// Holds it to climbing a ledge, with a face so many degrees from level, just if that is low enough.
    fn check(&self, height: f64, slant: f64) {
        let (radius, run) = (self.person.radius, height / slant.to_radians().tan());
        let outline = [[-9.0, 0.0], [0.0, 0.0], [run, height], [9.0, height]];
        let goal = run.max(0.0) + 0.05;
        let (end, kept_ground) = self.walk(&outline, [run.min(0.0) - radius - 0.03, 0.0], goal);
        let is_right = match height <= self.person.step {
            true => (end.y - height).abs() < 0.01 && end.x > goal - 0.04,
            false => end.y.abs() < 0.01 && end.x < 0.0,
        };
        assert!(is_right && kept_ground, "{height} at {slant}°: {end}, {kept_ground}, {self:?}");
    }
}

#[test]
fn kerb_far_from_the_origin_is_climbed_at_a_stroll_and_a_glance() {
    for x in [0.0, 1000.0, 4000.0] {
        let place = Place { origin: V::X * x, ..Place::HOME };
        let approach =
            Approach { person: Person::USUAL, place, speed: 1.4, rate: 144.0, degrees: 10.0 };
        let (end, _) =
            approach.walk(&[[-9.0, 0.0], [0.0, 0.0], [0.0, 0.25], [9.0, 0.25]], [-0.5, 0.0], 0.5);
        assert!((end.y - 0.25).abs() < 0.02 && end.x > 0.4, "{end} at {x}");
    }
}

#[test]
fn ledge_is_climbed_just_if_it_is_no_higher_than_a_step() {
    let rng = &mut Rng::new(1);
    for _ in 0..400 {
        let approach = Approach::any(rng);
        let share = one_of(rng, &[0.2, 0.6, 0.9, 0.99, 1.0, 1.02, 1.1, 2.0]);
        approach.check(
            approach.person.step * share,
            one_of(rng, &[47.0, 60.0, 75.0, 88.0, 90.0, 110.0]),
        );
    }
}

#[test]
fn stairs_are_climbed_however_many_fall_in_one_frame() {
    let rng = &mut Rng::new(2);
    for _ in 0..100 {
        let approach = Approach { degrees: between(rng, 30.0, 90.0), ..Approach::any(rng) };
        let Person { radius, step, .. } = approach.person;
        let (rise, tread) = (step * between(rng, 0.3, 0.99), radius * between(rng, 0.6, 1.5));
        let run = rise * one_of(rng, &[0.0, 0.0, 0.3]);
        let stair = |i: usize| {
            let (x, y) = (i as f64 * (run + tread), i as f64 * rise);
            [[x, y], [x + run, y + rise]]
        };
        let mut outline = vec![[-9.0, 0.0]];
        outline.extend((0..5).flat_map(stair).chain([[29.0, 5.0 * rise]]));
        let goal = 5.0 * (run + tread);
        let (end, kept_ground) = approach.walk(&outline, [-radius - 0.03, 0.0], goal);
        let is_up = (end.y - 5.0 * rise).abs() < 0.01 && end.x > goal - 0.1;
        assert!(is_up && kept_ground, "{rise} by {run} and {tread}: {end}, {approach:?}");
    }
}

#[test]
fn ledge_at_the_top_of_a_ramp_is_measured_from_its_own_foot() {
    let rng = &mut Rng::new(3);
    for _ in 0..150 {
        let approach = Approach { degrees: between(rng, 30.0, 90.0), ..Approach::any(rng) };
        let Person { radius, step, .. } = approach.person;
        let (slope, height) = (between(rng, 0.05, 0.5), step * one_of(rng, &[0.7, 0.98, 1.03]));
        let outline = [[-9.0, -9.0 * slope], [0.0, 0.0], [0.0, height], [9.0, height]];
        let (end, _) = approach.walk(&outline, [-radius - 0.1, 0.0], 0.1);
        assert_eq!(end.x > 0.0, height < step, "{height} after {slope}: {end}, {approach:?}");
    }
}

#[test]
fn bump_before_a_high_ledge_does_not_launch_a_fast_walker_onto_it() {
    let rng = &mut Rng::new(4);
    for _ in 0..100 {
        let approach = Approach { degrees: between(rng, 45.0, 90.0), ..Approach::any(rng) };
        let Person { radius, step, .. } = approach.person;
        let (bump, gap) = (step * between(rng, 0.1, 0.9), radius * between(rng, 1.2, 3.0));
        let top = bump + 1.1 * step;
        let outline = [[-9.0, 0.0], [0.0, 0.0], [0.0, bump], [gap, bump], [gap, top], [9.0, top]];
        let (end, _) = approach.walk(&outline, [-radius - 0.03, 0.0], gap + 1.0);
        assert!((end.y - bump).abs() < 0.01, "{bump}, {gap}: {end}, {approach:?}");
    }
}

#[test]
fn low_fence_or_ridge_with_no_top_is_stepped_over() {
    let rng = &mut Rng::new(5);
    for _ in 0..100 {
        let approach = Approach { degrees: between(rng, 30.0, 90.0), ..Approach::any(rng) };
        let Person { radius, step, .. } = approach.person;
        let height = step * one_of(rng, &[0.5, 0.95, 1.1]);
        let run = height * one_of(rng, &[0.0, 0.3, 0.7]);
        let outline = [[-9.0, 0.0], [0.0, 0.0], [run, height], [2.0 * run, 0.0], [9.0, 0.0]];
        let (end, _) = approach.walk(&outline, [-radius - 0.03, 0.0], 2.0 * (run + radius));
        assert_eq!(end.x > run, height < step, "{height} by {run}: {end}, {approach:?}");
    }
}

//! Every kind of query against every kind of solid, held to the oracle.

use crate::ask::{Ask, with};
use crate::oracle::{Hull, Obstacle};
use crate::set_of;
use hitscan::solid::{Form, Solid};
use hitscan::{Capsule, Collider, Hit, OrientedBox, Plane, Ray, Sphere};
use hitscan_tests::heap::{KINDS, Piece};
use hitscan_tests::{Rng, V, narrow, wide};
use std::collections::BTreeMap;

/// How often a pair missed, met from clear, and started in contact.
#[derive(Clone, Copy, Debug, Default)]
struct Outcomes([usize; 3]);

impl Outcomes {
    fn note(&mut self, ask: Ask, hit: Option<Hit>) {
        let start = match ask {
            Ask::Ray(path) | Ask::SweptSphere(path, _) | Ask::SweptCapsule(path, ..) => {
                path.t_min()
            }
            _ => 0.0,
        };
        self.0[hit.map_or(0, |hit| if hit.t > start { 1 } else { 2 })] += 1;
    }
}

/// Fails with one fault of each sort, so that one run shows which pairs are wrong.
pub fn report(faults: &[String]) {
    let sort_of = |fault: &String| -> Vec<String> {
        let is_word = |c: &char| c.is_alphabetic() || *c == ' ';
        fault.lines().map(|line| line.chars().take_while(is_word).collect()).collect()
    };
    let sorts: BTreeMap<_, _> = faults.iter().map(|fault| (sort_of(fault), &**fault)).collect();
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        Vec::from_iter(sorts.into_values()).join("\n")
    );
}

fn at_random(rounds: usize, scale: f32, offset: f32, seed: u64) -> [[Outcomes; Ask::KINDS]; KINDS] {
    let (rng, mut faults) = (&mut Rng::new(seed), Vec::new());
    let mut outcomes = [[Outcomes::default(); Ask::KINDS]; KINDS];
    for kind in (0..KINDS).cycle().take(KINDS * rounds) {
        let center = rng.point(offset * scale);
        let piece = Piece::of_kind(kind, center, scale * rng.range(1.0, 4.0), rng);
        let (set, obstacle) = (set_of(&[piece.solid()]), Obstacle::new(piece.solid().form));
        for (query, outcomes) in outcomes[kind].iter_mut().enumerate() {
            let range = [0.5, 1.5, 3.0, 40.0][rng.below(4)];
            let mut near = |range: f32| narrow(wide(center) + wide(rng.point(range * scale)));
            let ask = Ask::of_kind(query, near(range), near(1.2), scale * 0.8, rng);
            let hit = ask.on(&set);
            outcomes.note(ask, hit);
            if let Err(fault) = obstacle.check(ask, hit.as_ref(), false) {
                faults.push(format!("{fault}\n  {ask:?}\n  {:?}\n  {hit:?}", piece.solid().form));
            }
        }
    }
    report(&faults);
    outcomes
}

#[test]
fn every_pair_agrees_with_the_oracle() {
    for (kind, row) in at_random(400, 1.0, 3.0, 1).into_iter().enumerate() {
        for (query, Outcomes([missed, met, started])) in row.into_iter().enumerate() {
            // A point is never in a triangle or polygon, and an overlap never starts clear.
            let (is_point, is_flat) = (matches!(query, 0 | 1 | 4), matches!(kind, 3 | 4));
            let can_miss = query != 4 && (kind, query) != (6, 0);
            let is_covered = (missed >= 5 || !can_miss)
                && (met >= 5 || query > 4)
                && (started >= 5 || is_point && is_flat);
            assert!(is_covered, "solid {kind}, query {query}: {missed}, {met}, {started}");
        }
    }
}

#[test]
fn every_pair_agrees_when_tiny_huge_or_far_away() {
    at_random(60, 1.0 / 4096.0, 3.0, 2);
    at_random(60, 1024.0, 3.0, 3);
    at_random(60, 1.0, 4000.0, 4);
}

#[test]
#[ignore = "a soak"]
fn every_pair_agrees_at_length() {
    at_random(4000, 1.0, 3.0, 5);
}

/// The oracle's check, and what else must hold where nothing has been rounded.
pub fn check_exactly(
    obstacle: &Obstacle,
    form: Form,
    ask: Ask,
    hit: Option<Hit>,
) -> Result<(), String> {
    let checked = obstacle.check(ask, hit.as_ref(), true);
    let (path, half_axis, radius) = match ask {
        Ask::Ray(path) => (path, V::ZERO, 0.0),
        Ask::SweptSphere(path, radius) => (path, V::ZERO, radius),
        Ask::SweptCapsule(path, half_axis, radius) => (path, wide(half_axis), radius),
        _ => return checked,
    };
    let Some(hit) = hit else { return checked };
    let shape = Hull::ball(wide(path.origin()), radius).swept(-half_axis, half_axis);
    let (motion, normal, t) = (wide(path.direction()), wide(hit.normal), f64::from(hit.t));
    if t > 0.0 && obstacle.gap(&shape.swept(V::ZERO, motion * (0.99 * t))) < 1e-11 {
        return Err("it touched earlier".into());
    }
    let is_flat = matches!(form, Form::Triangle(_) | Form::Polygon(_));
    if is_flat
        && radius == 0.0
        && half_axis == V::ZERO
        && normal.distance(-motion.normalize()) < 1e-6
    {
        // A triangle with no area has no face's normal to give to a point.
        return checked
            .or_else(|fault| if fault.contains("along the normal") { Ok(()) } else { Err(fault) });
    }
    if t == 0.0 || matches!(form, Form::InverseSphere(_)) {
        return checked;
    }
    // Only along a true normal does the gap open as fast as the shape moves.
    let away = motion * t + normal;
    let gap = obstacle.gap(&shape.swept(away, away));
    if (gap - 1.0).abs() > 1e-5 || normal.dot(motion) > 1e-5 {
        return Err(format!("a step along the normal opens a gap of {gap}"));
    }
    checked
}

/// On a coarse lattice, shapes touch exactly, lie parallel, share centres and have no size.
#[test]
fn every_pair_agrees_on_a_lattice() {
    let (mut rng, mut faults) = (Rng::new(6), Vec::new());
    let mut whole =
        move |low: i32, high: i32| (low + rng.below((high - low + 1) as usize) as i32) as f32;
    for kind in (0..KINDS).cycle().take(KINDS * 500) {
        let mut point = |reach: i32| [(); 3].map(|()| whole(-reach, reach));
        let [a, b, c, size] = [point(1), point(1), point(2), point(2).map(f32::abs)];
        let [x, y, z] = a;
        // A pentagon with three corners in a row.
        let corners = [[0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [2.0, 1.0], [0.0, 2.0]]
            .map(|[u, v]| [x + u - 1.0, y + v - 1.0, z + u * b[0]]);
        let solid: Solid = match kind {
            0 => Sphere::new(a, size[0]).into(),
            1 => Capsule::new(a, b, size[0]).into(),
            2 => OrientedBox::new(a, size).into(),
            3 => Solid::triangle([a, b, c]),
            4 => Solid::polygon(&corners),
            5 => Plane::new(a, if b == [0.0; 3] { crate::UP } else { b }).into(),
            _ => Solid::inverse_sphere(a, 2.0 + size[0]),
        };
        let (set, obstacle) = (set_of(&[solid]), Obstacle::new(solid.form));
        let [from, step, axis, size] = [point(3), point(2), point(1), point(2).map(f32::abs)];
        let path = Ray::new(from, if step == [0.0; 3] { crate::DOWN } else { step }).up_to(2.0);
        let asks = [
            Ask::Ray(path),
            Ask::SweptSphere(path, size[0]),
            Ask::SweptCapsule(path, axis, size[0]),
            Ask::Nearest(from),
            Ask::Sphere(Sphere::new(from, size[0])),
            Ask::Capsule(Capsule::new(from, narrow(wide(from) + 2.0 * wide(axis)), size[0])),
            Ask::Box(OrientedBox::new(from, size)),
        ];
        for ask in asks {
            let hit = ask.on(&set);
            if let Err(fault) = check_exactly(&obstacle, solid.form, ask, hit) {
                faults.push(format!("{fault}\n  {ask:?}\n  {:?}\n  {hit:?}", solid.form));
            }
        }
    }
    report(&faults);
}

#[test]
fn containment_and_signed_distance_agree_with_the_oracle() {
    let rng = &mut Rng::new(7);
    let mut contained = 0;
    for kind in (0..KINDS).cycle().take(KINDS * 100) {
        let (piece, point) = (Piece::of_kind(kind, rng.point(1.0), 3.0, rng), rng.point(1.5));
        let gap = Obstacle::new(piece.solid().form).gap(&Hull::ball(wide(point), 0.0));
        with(&set_of(&[piece.solid()]), |query| {
            assert_eq!(query.contains_point(point), gap <= 0.0, "{piece:?} {point:?}");
            let distance = query.signed_distance(point, 10.0).unwrap();
            assert!((f64::from(distance) - gap).abs() < 1e-5, "{piece:?} {point:?}: {distance}");
        });
        contained += usize::from(gap < 0.0);
    }
    assert!(contained > 80, "{contained}");
}

#[test]
fn a_bounce_leaves_its_surface_and_still_meets_the_far_side_of_a_hollow() {
    let (rng, mut bounces) = (&mut Rng::new(8), 0);
    for kind in (0..KINDS).cycle().take(KINDS * 400) {
        let piece = Piece::of_kind(kind, rng.point(100.0), 3.0, rng);
        let (set, center) = (set_of(&[piece.solid()]), wide(piece.center));
        let origin = center + wide(rng.direction()) * if kind == 6 { 1.0 } else { 50.0 };
        let shot = Ray::new(narrow(origin), narrow(center + wide(rng.point(0.5)) - origin));
        let Some(hit) = Ask::Ray(shot).on(&set).filter(|hit| hit.t > 0.0) else { continue };
        let away = (wide(hit.normal) + wide(rng.direction()) * 0.99).normalize();
        let again = Ask::Ray(Ray::new(hit.point, narrow(away)).leaving_surface()).on(&set);
        if let Form::InverseSphere(ball) = piece.solid.form {
            let chord = 2.0 * f64::from(ball.radius) * away.dot(wide(hit.normal));
            assert!((f64::from(again.unwrap().t) - chord).abs() < 1e-3, "{again:?}, not {chord}");
        } else {
            assert_eq!(again, None, "{piece:?}");
        }
        bounces += 1;
    }
    assert!(bounces > 2000, "{bounces}");
}

//! Area, volume, centre of mass and inertia.

use super::{box_corners, rounded};
use glam::DMat3;
use hitscan::ConvexHull;
use hitscan_tests::clouds::cloud;
use hitscan_tests::{Rng, V, fleet, narrow, wide};
use std::f64::consts::PI;

/// Area, volume, centre of mass and inertia.
type Mass = (f64, f64, V, DMat3);

fn matrix([x, y, z]: [[f32; 3]; 3]) -> DMat3 {
    DMat3::from_cols(wide(x), wide(y), wide(z))
}

fn mass_of(hull: &ConvexHull) -> Mass {
    (hull.area().into(), hull.volume().into(), wide(hull.center_of_mass()), matrix(hull.inertia()))
}

#[track_caller]
fn assert_mass(hull: &ConvexHull, expected @ (area, volume, center, inertia): Mass, error: f64) {
    let found = mass_of(hull);
    let trace = inertia.x_axis.x + inertia.y_axis.y + inertia.z_axis.z;
    let is_near = (found.0 - area).abs() <= error * area
        && (found.1 - volume).abs() <= error * volume
        && found.2.distance(center) <= error * (1.0 + center.length())
        && found.3.abs_diff_eq(inertia, error * trace);
    assert!(is_near, "{found:?} is not {expected:?}");
}

#[test]
fn simple_shapes_have_their_textbook_mass_wherever_they_lie() {
    let diagonal = |x, y, z| DMat3::from_diagonal(V::new(x, y, z));
    let ball = 4.0 / 3.0 * PI;
    let across = 4.0 * PI * (1.0 / 4.0 + 16.0 / 12.0) + ball * (0.4 + 4.0 + 1.5);
    let mut pyramid = box_corners([1.0, 1.0, 0.0]);
    pyramid.push([0.0, 0.0, 3.0]);
    let cases = [
        (box_corners([1.0, 2.0, 3.0]), 0.0, (88.0, 48.0, V::ZERO, diagonal(208.0, 160.0, 80.0))),
        (pyramid, 0.0, (4.0 + 4.0 * 10f64.sqrt(), 4.0, V::Z * 0.75, diagonal(2.15, 2.15, 1.6))),
        (vec![[0.0; 3]], 1.0, (4.0 * PI, ball, V::ZERO, DMat3::IDENTITY * (0.4 * ball))),
        (
            vec![[-2.0, 0.0, 0.0], [2.0, 0.0, 0.0]],
            1.0,
            (12.0 * PI, 4.0 * PI + ball, V::ZERO, diagonal(2.0 * PI + 0.4 * ball, across, across)),
        ),
        (
            vec![[0.0; 3], [3.0, 0.0, 0.0], [0.0, 3.0, 0.0]],
            0.0,
            (9.0, 0.0, V::X + V::Y, DMat3::ZERO),
        ),
    ];
    let rng = &mut Rng::new(1);
    for (points, radius, (area, volume, center, inertia)) in cases {
        for _ in 0..50 {
            let place = fleet::turn(rng).translated(rng.point(10.0));
            let hull = rounded(&Vec::from_iter(points.iter().map(|&at| place.point(at))), radius);
            let [x, y, z, _] = place.columns();
            let (turn, center) = (matrix([x, y, z]), wide(place.point(narrow(center))));
            assert_mass(&hull, (area, volume, center, turn * inertia * turn.transpose()), 1e-5);
        }
    }
}

#[test]
fn rounded_hull_has_the_mass_of_the_hull_of_a_ball_of_points_at_each_corner() {
    const COUNT: usize = 2000;
    let on_spiral = |place: usize| {
        let z = (2 * place + 1) as f64 / COUNT as f64 - 1.0;
        let (sin, cos) = libm::sincos(place as f64 * PI * (3.0 - 5f64.sqrt()));
        V::new(cos, sin, 0.0) * (1.0 - z * z).sqrt() + V::Z * z
    };
    let (ball, rng) = (Vec::from_iter((0..COUNT).map(on_spiral)), &mut Rng::new(2));
    for round in 0..30 {
        let (mut points, radius) = (cloud("cube", 1 + round % 10, rng), rng.range(0.1, 1.0));
        // Flat, and flat but for rounding.
        if round >= 10 && round % 10 >= 5 {
            let turn = if round < 20 { hitscan::Transform::IDENTITY } else { fleet::turn(rng) };
            points.iter_mut().for_each(|at| *at = turn.point([at[0], at[1], 0.0]));
        }
        let around = |at| ball.iter().map(move |&out| narrow(wide(at) + out * f64::from(radius)));
        let dense = rounded(&Vec::from_iter(points.iter().copied().flat_map(around)), 0.0);
        assert_mass(&rounded(&points, radius), mass_of(&dense), 0.006);
    }
}

//! A split is right if no triangle is turned over and their areas add up to the outline's: then
//! they cover it once.

use hitscan_tests::files::Surface;
use hitscan_tests::{Rng, wide};

use crate::world;

/// Checks the split of an anticlockwise outline in each axis plane, from both sides, and returns the
/// most triangles without area.
#[track_caller]
fn check(outline: &[[f32; 2]]) -> usize {
    let cross = |[a, b]: [f32; 2], [c, d]: [f32; 2]| {
        f64::from(a) * f64::from(d) - f64::from(b) * f64::from(c)
    };
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    let area = edges.map(|(&from, &to)| cross(from, to)).sum::<f64>() / 2.0;
    let mut most_flat = 0;
    for (turns, side) in [(0, 1.0), (1, -1.0), (2, 1.0)] {
        let mut surface = Surface::polygon(outline);
        surface.vertices.iter_mut().for_each(|vertex| vertex.rotate_right(turns));
        if side < 0.0 {
            surface.faces[0].reverse();
        }
        let mesh = world(surface.obj());
        assert_eq!(mesh.triangles.len(), outline.len() - 2);
        assert!(
            (mesh.area() - area).abs() <= 1e-9 * area,
            "{} for {area}: {outline:?}",
            mesh.area()
        );
        for [a, b, c] in mesh.soup().map(|triangle| triangle.map(wide)) {
            assert!(side * (b - a).cross(c - a)[(2 + turns) % 3] >= 0.0, "{outline:?}");
        }
        most_flat = most_flat.max(mesh.survey().zero_area_triangles);
    }
    most_flat
}

/// As [`check`], from every first corner.
#[track_caller]
fn check_from_each_corner(outline: &[[i8; 2]]) -> usize {
    let mut outline: Vec<_> = outline.iter().map(|corner| corner.map(f32::from)).collect();
    let rotations = (0..outline.len()).map(|_| {
        outline.rotate_left(1);
        check(&outline)
    });
    rotations.max().unwrap()
}

#[test]
fn concave_outlines_keep_their_area() {
    assert_eq!(check_from_each_corner(&[[0, 0], [2, 1], [4, 0], [2, 4]]), 0);
    assert_eq!(check_from_each_corner(&[[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]), 0);
}

#[test]
fn collinear_corners_are_kept_and_make_no_flat_triangle() {
    let square = [[0, 0], [1, 0], [2, 0], [3, 0], [3, 1], [3, 3], [2, 3], [0, 3], [0, 1]];
    assert_eq!(check_from_each_corner(&square), 0);
    assert_eq!(check_from_each_corner(&[[0, 0], [1, 0], [2, 0], [3, 0], [1, 5]]), 0);
}

#[test]
fn outlines_may_touch_themselves() {
    let bridged_hole =
        [[0, 0], [6, 0], [6, 6], [0, 6], [0, 0], [2, 2], [2, 4], [4, 4], [4, 2], [2, 2]];
    let bridged_island = [[0, 0], [2, 0], [2, 2], [3, 3], [5, 3], [5, 5], [3, 3], [2, 2], [0, 2]];
    let pinched = [[0, 0], [2, 0], [2, 2], [4, 2], [4, 4], [2, 4], [2, 2], [0, 2]];
    let spikes = [[0, 0], [4, 0], [6, 0], [4, 0], [4, 4], [2, 2], [4, 4], [0, 4], [0, 4]];
    for outline in [&bridged_hole[..], &bridged_island, &pinched, &spikes] {
        check_from_each_corner(outline);
    }
}

#[test]
fn random_stars_are_covered_once() {
    let mut rng = Rng::new(1);
    for _ in 0..100 {
        let corners = 4 + rng.below(60);
        let corner = |i: usize| {
            let (sine, cosine) = (std::f32::consts::TAU * i as f32 / corners as f32).sin_cos();
            let radius = rng.range(0.1, 10.0);
            [radius * cosine, radius * sine]
        };
        check(&(0..corners).map(corner).collect::<Vec<_>>());
    }
}

/// Columns of random extent on a lattice, so that many corners are collinear.
fn skyline(columns: usize, rng: &mut Rng) -> Vec<[f32; 2]> {
    let mut side = |sign: f32| {
        let heights: Vec<f32> = (0..columns).map(|_| sign * (1 + rng.below(4)) as f32).collect();
        let tops =
            heights.iter().zip(0_u16..).flat_map(|(&y, x)| [x, x + 1].map(|x| [x.into(), y]));
        let mut corners: Vec<[f32; 2]> = tops.collect();
        corners.dedup();
        corners
    };
    [side(-1.0), side(1.0).into_iter().rev().collect()].concat()
}

#[test]
fn random_lattice_outlines_are_covered_once() {
    let mut rng = Rng::new(2);
    for columns in (1..30).chain([2000]) {
        assert_eq!(check(&skyline(columns, &mut rng)), 0);
    }
}

#[test]
fn tangled_and_flat_outlines_keep_every_edge() {
    let mut rng = Rng::new(3);
    for (corners, height) in [(4, 1.0), (9, 1.0), (50, 1.0), (3000, 1.0), (3000, 0.0)] {
        let outline = (0..corners).map(|_| [rng.range(0.0, 1e3), rng.range(0.0, height)]);
        let mut outline: Vec<_> = outline.collect();
        outline
            .iter_mut()
            .zip(0_u16..)
            .for_each(|(corner, i)| corner[0] = corner[0].round() + f32::from(i) / 4096.0);
        let mesh = world(Surface::polygon(&outline).obj());
        assert_eq!((mesh.triangles.len(), mesh.survey().open_edges), (corners - 2, corners));
    }
}

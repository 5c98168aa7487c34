//! Clouds of points to build hulls from.

use crate::{Rng, narrow, wide};
use std::f64::consts::TAU;

/// The kinds of [`cloud`]. In all but the first two, nearly every point is a corner.
pub const KINDS: [&str; 8] =
    ["ball", "cube", "sphere", "cylinder", "cone", "helix", "two arcs", "paraboloid"];

/// So many points of one of the [`KINDS`], within about 1 of the origin.
///
/// # Panics
/// If the kind is not one of them.
pub fn cloud(kind: &str, count: usize, rng: &mut Rng) -> Vec<[f32; 3]> {
    let point = |place: usize| {
        let (along, side) = (place as f64 / count as f64, [1.0, -1.0][place % 2]);
        let round = |turns: f64| libm::sincos(TAU * turns * along);
        let (sin, cos) = round(1.0);
        match kind {
            "ball" => narrow(wide(rng.direction()) * libm::cbrt(rng.range(0.0, 1.0).into())),
            "cube" => rng.point(1.0),
            "sphere" => rng.direction(),
            "cylinder" => narrow([cos, sin, side].into()),
            "cone" if place == 0 => [0.0, 0.0, 1.0],
            "cone" => narrow([cos, sin, 0.0].into()),
            "helix" => narrow([cos, sin, along].into()),
            "two arcs" => {
                let (out, across) = round(0.5);
                narrow([[across, 0.0, out], [0.0, across, -out]][place % 2].into())
            }
            "paraboloid" => {
                let (sin, cos) = round(100.0);
                narrow([along * cos, along * sin, along * along].into())
            }
            _ => panic!("there is no cloud called {kind}"),
        }
    };
    (0..count).map(point).collect()
}

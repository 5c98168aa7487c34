//! The manifolds serve a solver: that of the `rocks` example.

#[path = "../../../std-glue/examples/rocks/hill.rs"]
mod hill;
#[path = "../../../std-glue/examples/rocks/solver.rs"]
mod solver;

use glam::{Quat, Vec3};
use hitscan::{Collider, Mesh, convex};
use solver::{Body, FRAME, FRICTION, GRAVITY, Solver};

#[test]
fn boxes_and_rocks_come_to_rest_without_sinking() {
    let ground = Mesh::from_soup(&hill::triangles()).unwrap();
    let (mut solver, mut warm) = (Solver::new(hill::bodies().unwrap()), 0.0);
    for frame in 0..hill::FRAMES {
        warm = solver.step(&ground);
        for body in &solver.bodies {
            let depth = ground.deepest_overlap(body.hull()).map_or(0.0, |hit| hit.depth);
            assert!(depth < 0.03, "{depth} deep at {} in frame {frame}", body.center);
        }
    }
    assert_eq!(warm, 1.0, "every contact at rest has last frame's id");
    let mut touching = 0;
    for (index, body) in solver.bodies.iter().enumerate() {
        assert!(body.velocity.length() < 0.01 && body.spin.length() < 0.02, "{index} moves");
        assert!(
            body.center.x > hill::FOOT - 3.0 && body.center.y > 0.1,
            "{index} at {}",
            body.center
        );
        assert!(ground.deepest_overlap(body.hull()).is_none_or(|hit| hit.depth < 0.01));
        for other in &solver.bodies[..index] {
            let hit = convex::closest(body.hull(), other.hull(), 0.01);
            assert!(hit.is_none_or(|hit| hit.depth < 0.01), "{index}: {hit:?}");
            touching += usize::from(hit.is_some());
        }
    }
    assert!(touching > 0);
}

#[test]
fn a_box_slides_over_the_seams_as_it_would_on_a_plane() {
    let ground = Mesh::from_soup(&hill::triangles()).unwrap();
    let tilt = Quat::from_rotation_z(-hill::SLOPE.atan());
    for turn in [0.0, 0.4, std::f32::consts::FRAC_PI_4] {
        let start = Vec3::new(-8.0, hill::height(-8.0), 0.1) + tilt * Vec3::Y * 0.25;
        let body = Body::cuboid([0.4, 0.25, 0.4], start, tilt * Quat::from_rotation_y(turn));
        let mut solver = Solver::new(vec![body.unwrap()]);
        let (sine, cosine) = hill::SLOPE.atan().sin_cos();
        for frame in 1..=120 {
            solver.step(&ground);
            let speed = GRAVITY * (sine - FRICTION * cosine) * FRAME * frame as f32;
            let Body { velocity, spin, .. } = solver.bodies[0];
            let error = velocity.distance(tilt * Vec3::X * speed);
            assert!(error < 0.02 && spin.length() < 0.02, "frame {frame}: {velocity} {spin}");
        }
    }
}

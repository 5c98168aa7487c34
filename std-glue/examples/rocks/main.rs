//! Boxes and rocks slide down a finely cut slope and come to rest, moved by a toy solver that is
//! built on manifolds. It draws where they start, their paths, and where they end.
//!
//!     cargo run --release --example rocks -- [OUT.png]

mod hill;
#[path = "../picture/mod.rs"]
mod picture;
mod solver;

use std::error::Error;

use hitscan::solid::Solid;
use hitscan::{Mesh, Scene, Shape, SolidSet, Transform};
use picture::Picture;
use solver::{Body, Solver};

fn main() -> Result<(), Box<dyn Error>> {
    let out = std::env::args().nth(1).unwrap_or("rocks.png".into());
    let ground = Mesh::from_soup(&hill::triangles())?;
    let mut solver = Solver::new(hill::bodies()?);
    let (start, mut trail) = (solids(&solver.bodies)?, Vec::new());
    for frame in 1..=hill::FRAMES {
        let known = solver.step(&ground);
        trail.extend(solver.bodies.iter().map(|body| body.center));
        if frame % 60 == 0 {
            let speed = solver.bodies.iter().map(|it| it.velocity.length()).fold(0.0, f32::max);
            println!(
                "frame {frame:3}: the fastest moves at {speed:.3} m/s, and {:.0}% of contacts persist",
                100.0 * known
            );
        }
    }

    let mut scene = Scene::<Shape>::new();
    for member in [Shape::from(ground), start.into(), solids(&solver.bodies)?.into()] {
        scene.edit().insert(member, Transform::IDENTITY)?;
    }
    let mut picture = Picture::of(&scene, |hit| match hit.instance {
        0 => [[250, 220, 170], [238, 206, 156]][hit.primitive as usize % 2],
        1 => [235; 3],
        _ if solver.bodies[hit.primitive as usize].half_size.is_some() => [70, 130, 240],
        _ => [200, 90, 70],
    });
    trail.iter().for_each(|&center| picture.ball(center.into(), 0.03, [40, 170, 70]));
    picture.save(&out)?;
    println!("drew {out}: the bodies are white where they start, and their paths are green");
    Ok(())
}

fn solids(bodies: &[Body]) -> Result<SolidSet, Box<dyn Error>> {
    Ok(SolidSet::build(&bodies.iter().map(|body| Solid::from(body.hull())).collect::<Vec<_>>())?)
}

//! Soft balls settle in a box, with every contact found afresh at each step.
//!
//!     cargo run --release --example particles -- [BALLS] [STEPS]

use std::error::Error;
use std::time::{Duration, Instant};

use hitscan::broad::{Found, Options, Tree};
use hitscan::{Sphere, Threads};

const RADIUS: f32 = 0.5;
const STEP: f32 = 0.005;
const GRAVITY: f32 = 10.0;
const STIFFNESS: f32 = 5000.0;
const DAMPING: f32 = 10.0;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1).map(|text| text.parse::<usize>());
    let count = arguments.next().transpose()?.unwrap_or(50_000);
    let steps = arguments.next().transpose()?.unwrap_or(600);

    // A lattice, twice as wide as high, with each ball a little out of line so that it topples.
    let row = (2.0 * count as f32).cbrt().ceil() as usize;
    let side = 1.2 * row as f32;
    let mut balls: Vec<_> = (0..count)
        .map(|ball| {
            let place = |cell: usize, phase: f32| 1.2 * cell as f32 + 0.6 + 0.09 * phase.sin();
            let cells = [ball % row, ball / row / row, ball / row % row];
            Sphere::new([0, 1, 2].map(|axis| place(cells[axis], (3 * ball + axis) as f32)), RADIUS)
        })
        .collect();
    let mut velocities = vec![[0.0; 3]; count];

    let mut tree: Tree = Tree::new(Options::new().workers(&Threads));
    let mut contacts = Found::new();
    let mut searching = Duration::ZERO;
    for step in 1..=steps {
        let start = Instant::now();
        tree.rebuild(&balls)?;
        contacts.par_fill(tree.pairs());
        searching += start.elapsed();

        for &(a, b) in &contacts {
            push_apart(&balls, &mut velocities, a as usize, b as usize);
        }
        for (ball, velocity) in balls.iter_mut().zip(&mut velocities) {
            advance(ball, velocity, side);
        }
        if step % 100 == 0 || step == steps {
            let height = balls.iter().map(|ball| ball.center[1]).fold(0.0, f32::max);
            let each = searching.div_f64(step as f64);
            println!(
                "step {step}: {} contacts, {height:.1} high, {each:.2?} a search",
                contacts.len()
            );
        }
    }
    Ok(())
}

/// A damped spring between two balls that touch.
fn push_apart(balls: &[Sphere], velocities: &mut [[f32; 3]], a: usize, b: usize) {
    let offset = [0, 1, 2].map(|axis| balls[b].center[axis] - balls[a].center[axis]);
    let distance = offset.iter().map(|x| x * x).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
    let normal = offset.map(|x| x / distance);
    let closing: f32 =
        (0..3).map(|axis| (velocities[a][axis] - velocities[b][axis]) * normal[axis]).sum();
    let impulse = STEP * (STIFFNESS * (2.0 * RADIUS - distance) + DAMPING * closing).max(0.0);
    for axis in 0..3 {
        velocities[a][axis] -= impulse * normal[axis];
        velocities[b][axis] += impulse * normal[axis];
    }
}

/// Moves a ball under gravity, and stops it at the walls.
fn advance(ball: &mut Sphere, velocity: &mut [f32; 3], side: f32) {
    velocity[1] -= STEP * GRAVITY;
    for (position, speed) in ball.center.iter_mut().zip(velocity) {
        let free = *position + STEP * *speed;
        *position = free.clamp(RADIUS, side - RADIUS);
        if *position != free {
            *speed = 0.0;
        }
    }
}

//! What both games are made of, and their clock.

use std::time::Instant;

pub const FRAMES: usize = 100;
pub const SHIPS: usize = 20;
const SHOTS: usize = 200;

/// Rolling ground, `side` across and about the origin, in 8,192 triangles.
pub fn ground(side: f32) -> (Vec<[f32; 3]>, Vec<[u32; 3]>) {
    let point = |i: u32| {
        let (x, z) = ((i % 65) as f32 / 64.0 - 0.5, (i / 65) as f32 / 64.0 - 0.5);
        [x * side, (20.0 * x).sin() * (16.0 * z).cos() * side / 50.0, z * side]
    };
    let cells = (0..64 * 65).filter(|i| i % 65 < 64);
    let triangles = cells.flat_map(|i| [[i, i + 65, i + 1], [i + 1, i + 65, i + 66]]);
    ((0..65 * 65).map(point).collect(), triangles.collect())
}

/// Where a ship is in a frame.
pub fn orbit(ship: usize, frame: usize) -> [f32; 3] {
    let (angle, radius) = (ship as f32 + frame as f32 / 100.0, 10.0 + 2.0 * ship as f32);
    [radius * angle.cos(), 8.0, radius * angle.sin()]
}

/// The origin and direction of each shot of a frame.
pub fn shots(frame: usize) -> Vec<([f32; 3], [f32; 3])> {
    let aim = |shot: usize| {
        let angle = (frame * SHOTS + shot) as f32;
        ([0.0, 30.0, 0.0], [angle.cos(), -0.5 - shot as f32 / SHOTS as f32, angle.sin()])
    };
    (0..SHOTS).map(aim).collect()
}

/// Keeps the least time that a frame's shots have taken.
pub struct Stopwatch(f64);

impl Stopwatch {
    pub const NEW: Self = Self(f64::INFINITY);

    pub fn time(&mut self, shots: impl FnOnce()) {
        let start = Instant::now();
        shots();
        self.0 = self.0.min(start.elapsed().as_secs_f64());
    }

    pub fn nanoseconds_a_shot(&self) -> f64 {
        self.0 * 1e9 / SHOTS as f64
    }
}

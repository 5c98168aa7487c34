//! Digs a tunnel through a hill, and walks a capsule through it.
//!
//! `cargo run --release --example tunnel`

use hitscan::contour::{Budget, Edit, Field, Grid, Noise, Terrain};
use hitscan::slide::{Character, Walk};
use hitscan::{Capsule, Collider, Plane, Ray, Sphere};
use std::error::Error;
use std::time::{Duration, Instant};

const UP: [f32; 3] = [0.0, 1.0, 0.0];
/// The walk runs along x, from one side of the hill to the other, this far a frame.
const STRIDE: f32 = 0.1;
const GOAL: f32 = 30.0;

fn main() -> Result<(), Box<dyn Error>> {
    let meadow = Plane::GROUND.displaced(Noise::new(1, 12.0, 0.3).octaves(2));
    let hill = Sphere::new([0.0, -2.0, 0.0], 20.0).displaced(Noise::new(2, 9.0, 1.5).octaves(3));
    let mut terrain = Terrain::new(meadow.union(hill.with_material(1)), Grid::new(0.25, 4)?);

    let walk = Walk::new(UP).step_height(0.4).snap_distance(0.5);
    let miner = Character::capsule([0.0, 0.5, 0.0], 0.4).walking(walk);
    let mut position = [-GOAL, 1.5, 0.0];
    terrain.set_camera(position)?;
    let start = Instant::now();
    terrain.update()?;
    println!("{} pieces are ready after {:.0?}", terrain.meshes().len(), start.elapsed());

    let (mut underground, mut waiting) = (false, 0);
    for frame in 0..5000 {
        let from = position;
        position = terrain.move_and_slide(&miner, from, [STRIDE, -0.1, 0.0], &mut [])?.position;
        let [x, y, _] = position;
        if x >= GOAL {
            println!("across after {frame} frames and {} strokes", terrain.edits().count());
            return Ok(());
        }

        // A wall within reach is dug away, down to the meadow, unless the last stroke is yet to show.
        let ahead = Ray::new(position, [1.0, 0.0, 0.0]).up_to(1.0);
        if waiting == 0 && terrain.cast_sphere(ahead, 0.4).is_some() {
            terrain.apply(Edit::subtract(Capsule::new([x, 1.7, 0.0], [x + 4.0, 1.7, 0.0], 1.7))?);
        }
        terrain.set_camera(position)?;
        let start = Instant::now();
        let changes = terrain.update_within(Budget::new().time(Duration::from_millis(8)))?;
        waiting = changes.waiting;
        if !changes.added.is_empty() {
            // A renderer would drop `changes.removed` here, and upload `terrain.mesh(piece)`.
            let (added, removed) = (changes.added.len(), changes.removed.len());
            println!("x = {x:5.1}: {added} pieces in, {removed} out, {:.1?}", start.elapsed());
        }

        if terrain.blocks(Ray::new(position, UP)) != underground {
            underground = !underground;
            let place = if underground { "into the hill" } else { "out into daylight" };
            println!("x = {x:5.1}: {place}, at a height of {y:.1}");
        }
    }
    Err("the miner is stuck".into())
}

#[test]
fn the_miner_gets_across() {
    main().unwrap();
}

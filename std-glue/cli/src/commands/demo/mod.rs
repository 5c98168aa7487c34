//! `hitscan demo`: a generated battle, timed and drawn.

mod battle;
mod flight;
mod painting;
mod ship;
mod terrain;
mod timings;

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use hitscan::Isa;
use hitscan::scene::PartState;

use self::battle::Battle;
use crate::error::Result;
use crate::picture::Picture;
use crate::save::Outputs;
use crate::{flags, output, progress};

#[derive(clap::Args)]
pub struct Args {
    /// The picture to write
    #[arg(short, long, value_name = "OUT.png", default_value = "hitscan-demo.png")]
    output: PathBuf,

    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = flags::picture_size)]
    size: [u32; 2],

    /// How many ships fight
    #[arg(long, value_name = "N", default_value_t = 200,
          value_parser = clap::value_parser!(u32).range(2..=20_000))]
    ships: u32,

    /// How many frames they fight for
    #[arg(long, value_name = "N", default_value_t = 60,
          value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: u32,
}

pub fn run(args: &Args) -> Result {
    let outputs = Outputs::new(&[&args.output])?;
    let mut picture = Picture::for_file(&args.output, args.size)?;
    let mut battle = Battle::new(args.ships as usize)?;
    let (ships, parts) = (battle.vessels.len(), battle.ship.model.parts().len());
    let triangles = battle.ship.triangles;
    output::print(|out| {
        writeln!(out, "backend: {}, timed on one thread", Isa::detect())?;
        writeln!(out, "fleet:   {ships} ships, each of {parts} parts and {triangles} triangles")?;
        writeln!(out, "terrain: {} voxels", battle.voxels)
    })?;
    fight(&mut battle, args.frames)?;
    timings::print(&battle)?;
    painting::paint(&battle, &mut picture);
    outputs.write(&[&|out| picture.write_png(out)])?;
    output::print(|out| {
        writeln!(out, "\nwrote {}", output::printable(&args.output.to_string_lossy()))
    })
}

fn fight(battle: &mut Battle, frames: u32) -> Result {
    let [mut rebuild, mut contacts, mut queries] = [Duration::ZERO; 3];
    let (mut shots, mut hits, mut collisions) = (0, 0, 0);
    for frame in progress::bar("fighting", frames.into()).wrap_iter(0..frames) {
        let start = Instant::now();
        battle.advance(frame)?;
        rebuild += start.elapsed();
        let start = Instant::now();
        collisions += battle.collide();
        contacts += start.elapsed();
        battle.aim();
        let start = Instant::now();
        battle.fire();
        queries += start.elapsed();
        shots += battle.shots.len();
        hits += battle.shots.iter().filter(|shot| shot.hit.is_some()).count();
    }

    let (shields, turrets) = (battle.count(PartState::Off), battle.count(PartState::Destroyed));
    let each_frame = |total: Duration| total.as_secs_f64() * 1e3 / f64::from(frames);
    output::print(|out| {
        writeln!(
            out,
            "battle:  {shots} shots, {hits} hits, {shields} shields down, {turrets} turrets wrecked"
        )?;
        writeln!(out, "ramming: {collisions} collisions")?;
        writeln!(out, "\ntime per frame, over {frames} frames")?;
        writeln!(out, "  {:<24}{:8.3} ms", "pose and rebuild", each_frame(rebuild))?;
        writeln!(out, "  {:<24}{:8.3} ms", "ship against ship", each_frame(contacts))?;
        let label = format!("queries ({} shots)", shots / frames as usize);
        writeln!(out, "  {label:<24}{:8.3} ms", each_frame(queries))
    })
}

//! The throughput of each kind of query, on the battle as it ended.

use std::io::Write;
use std::time::Instant;

use hitscan::{Collider, Hit, Ray, Sphere};

use super::battle::Battle;
use crate::error::Result;
use crate::output;

/// Runs each kind of query along the paths of the last frame's shots.
pub fn print(battle: &Battle) -> Result {
    let scene = &battle.scene;
    // From well clear of the shooter.
    let clear = |ray: Ray| Ray::new(ray.at(0.3), ray.direction()).up_to(1.5);
    let rays: Vec<Ray> = battle.shots.iter().map(|shot| clear(shot.ray)).collect();
    let each = |finds: &dyn Fn(Ray) -> bool| rays.iter().filter(|&&ray| finds(ray)).count();
    let mut hits = vec![None; rays.len()];
    let mut crossings = [Hit::default(); 8];

    output::print(|out| {
        writeln!(out, "\n{:<26}{:>11}{:>8}", "queries at the hulls", "per second", "hit")
    })?;
    let row = |name, round: &mut dyn FnMut() -> usize| time(name, rays.len(), round);
    row("closest hit", &mut || each(&|ray| scene.cast_ray(ray).is_some()))?;
    row("closest hit, batched", &mut || {
        scene.cast_rays(&rays, &mut hits).map_or(0, |()| hits.iter().flatten().count())
    })?;
    row("any hit", &mut || each(&|ray| scene.blocks(ray)))?;
    row("all crossings", &mut || {
        rays.iter().filter(|&&ray| scene.crossings(ray, &mut crossings).count > 0).count()
    })?;
    row("sphere sweep", &mut || each(&|path| scene.cast_sphere(path, 0.5).is_some()))?;
    row("capsule sweep", &mut || {
        each(&|path| scene.cast_capsule(path, [0.0, 1.0, 0.0], 0.5).is_some())
    })?;
    row("box sweep", &mut || {
        each(&|path| scene.cast_box(path, [0.5; 3], [0.0, 0.0, 0.0, 1.0]).is_some())
    })?;
    row("sphere overlap", &mut || each(&|path| scene.overlaps(Sphere::new(path.at(0.7), 3.0))))?;
    row("nearest point", &mut || each(&|path| scene.closest_point(path.at(0.5), 30.0).is_some()))
}

/// Repeats a `round` of `queries` queries, which returns how many hit, and prints its best speed.
fn time(name: &str, queries: usize, round: &mut dyn FnMut() -> usize) -> Result {
    let (mut seconds, mut hits) = (f64::INFINITY, 0);
    for _ in 0..3 {
        let start = Instant::now();
        hits = round();
        seconds = seconds.min(start.elapsed().as_secs_f64());
    }
    let millions = queries as f64 / seconds.max(1e-9) / 1e6;
    let percent = 100 * hits / queries.max(1);
    output::print(|out| writeln!(out, "  {name:<24}{millions:9.2} M{percent:7}%"))
}

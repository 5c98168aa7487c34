//! The picture of the battle: ships, shields, tracers and hits.

use hitscan::scene::Selection;
use hitscan::{Collider, Hit, Ray};
use hitscan_kernels::Vec3;

use super::battle::{Battle, Shot};
use super::terrain;
use crate::draw::{self, Camera};
use crate::picture::Picture;

const HULLS: [Vec3<f64>; 2] = [Vec3::new(0.55, 0.66, 0.82), Vec3::new(0.82, 0.6, 0.48)];
const TURRET: Vec3<f64> = Vec3::new(0.95, 0.92, 0.8);
const WRECK: Vec3<f64> = Vec3::new(0.5, 0.07, 0.02);
const SHIELD: Vec3<f64> = Vec3::new(0.1, 0.5, 0.9);
const SHIELD_HIT: Vec3<f64> = Vec3::new(0.5, 1.0, 1.2);
const HULL_HIT: Vec3<f64> = Vec3::new(2.0, 0.6, 0.08);
const TRACERS: [Vec3<f64>; 2] = [Vec3::new(0.3, 1.0, 0.35), Vec3::new(1.0, 0.3, 0.15)];

pub fn paint(battle: &Battle, picture: &mut Picture) {
    let (eye, target) = (Vec3::new(62.0, 44.0, -72.0), Vec3::new(-42.0, -26.0, 8.0));
    let camera = Camera::looking(eye, target, Vec3::new(0.0, 1.0, 0.0), picture.aspect());
    let mut hits = vec![Vec::new(); battle.vessels.len()];
    for hit in battle.shots.iter().flat_map(|shot| shot.hit).chain(battle.contacts.iter().copied())
    {
        hits.get_mut(hit.instance as usize).into_iter().for_each(|hits| hits.push(hit));
    }
    let painter = Painter { battle, camera, hits };
    draw::paint(picture, &|x, y| painter.color(camera.ray(x, y), y));
    // Every shot would be a wall of light.
    for shot in battle.shots.iter().step_by(battle.shots.len() / 150 + 1) {
        painter.tracer(picture, shot);
    }
}

struct Painter<'a> {
    battle: &'a Battle,
    camera: Camera,
    /// The latest frame's, by vessel.
    hits: Vec<Vec<Hit>>,
}

impl Painter<'_> {
    fn color(&self, ray: Ray, y: f64) -> Vec3<f64> {
        let scene = &self.battle.scene;
        let solid = scene.cast_ray(ray);
        let mut color = solid.map_or(draw::background(y), |hit| {
            self.paintwork(&hit) * draw::shade(scene, &self.camera, &hit)
                + HULL_HIT * self.glow(&hit, 0.9)
        });

        let shields = Selection::new().shield();
        let in_front = ray.up_to(solid.map_or(f32::INFINITY, |hit| hit.t));
        if let Some(hit) = scene.select(&shields).query().cull_back_faces().cast_ray(in_front) {
            let facing =
                Vec3::from(hit.normal).widen().dot(draw::unit(Vec3::from(ray.direction()).widen()));
            let rim = 0.02 + 0.3 * (1.0 - facing.abs()).powi(4);
            color = color + SHIELD * rim + SHIELD_HIT * self.glow(&hit, 1.4);
        }
        color
    }

    fn paintwork(&self, hit: &Hit) -> Vec3<f64> {
        let Some(vessel) = self.battle.vessels.get(hit.instance as usize) else {
            return terrain::COLORS[hit.primitive as usize % terrain::COLORS.len()];
        };
        let part = self.battle.ship.model.parts()[hit.part as usize];
        match (part.parent(), part.replaces()) {
            (None, _) => HULLS[vessel.side],
            (_, None) => TURRET,
            _ => WRECK,
        }
    }

    /// How brightly a point shines from the shots and ships that struck its part within about `radius`.
    fn glow(&self, at: &Hit, radius: f64) -> f64 {
        let hits = self.hits.get(at.instance as usize).into_iter().flatten();
        let shine = |hit: &Hit| {
            let distance =
                (Vec3::from(hit.point).widen() - Vec3::from(at.point).widen()).length() / radius;
            (1.0 - distance).max(0.0).powi(2)
        };
        hits.filter(|hit| hit.part == at.part).map(shine).sum()
    }

    /// Draws a shot's path wherever no hull hides it.
    fn tracer(&self, picture: &mut Picture, shot: &Shot) {
        let start = Vec3::from(shot.ray.origin()).widen();
        let end =
            Vec3::from(shot.hit.map_or(shot.ray.at(shot.ray.t_max()), |hit| hit.point)).widen();
        let color = TRACERS[self.battle.vessels[shot.shooter.index() as usize].side];
        let eye = self.camera.eye().narrow().to_array();
        let (steps, mut last) = (4 * picture.width.max(picture.height), None);
        for step in 0..steps {
            let share = f64::from(step) / f64::from(steps);
            let point = draw::lerp(start, end, share);
            let Some([x, y]) = self.camera.project(point) else { continue };
            let Some(pixel) = picture.index_at(x, y).filter(|&at| last.replace(at) != Some(at))
            else {
                continue;
            };
            if !self.battle.scene.blocks(Ray::between(eye, point.narrow().to_array())) {
                let light = draw::pixel(color * (0.02 + 0.3 * share * share));
                let pixel = &mut picture.pixels[pixel];
                *pixel = [0, 1, 2].map(|channel| pixel[channel].max(light[channel]));
            }
        }
    }
}

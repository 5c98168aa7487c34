//! Two fleets that close on each other, aim their turrets and fire.

use hitscan::scene::{Handle, PartState, Selection};
use hitscan::{Collider, Hit, Pose, Ray, Scene, Shape, Transform};
use hitscan_kernels::Vec3;

use super::ship::Ship;
use super::terrain;
use crate::error::Result;

/// How many shots a turret fires each frame.
const BURST: usize = 4;

/// The hits that bring a shield down, for each class of ship, and those that wreck a turret.
const SHIELD_STRENGTHS: [u32; 3] = [20_000, 1000, 4000];
const TURRET_STRENGTH: u32 = 30;

/// One ship of the battle.
pub struct Vessel {
    pub handle: Handle,
    /// 0 or 1.
    pub side: usize,
    station: Vec3<f64>,
    /// The vessel that it fires at.
    enemy: usize,
    /// The hits that each of its parts has taken.
    damage: Vec<u32>,
}

pub struct Shot {
    pub shooter: Handle,
    pub ray: Ray,
    pub hit: Option<Hit>,
}

pub struct Battle {
    pub ship: Ship,
    pub scene: Scene,
    /// In the order of their instances' numbers, which start at 0.
    pub vessels: Vec<Vessel>,
    /// Those of the latest frame.
    pub shots: Vec<Shot>,
    /// How many solid cells the terrain has.
    pub voxels: u64,
    random: Random,
}

impl Battle {
    pub fn new(ships: usize) -> Result<Self> {
        let ship = Ship::generate()?;
        let mut random = Random(1);
        let mut scene = Scene::new();
        let mut edit = scene.edit();
        let mut vessels = Vec::new();
        // Each side is a wall of ships, several ranks deep.
        let row = (ships as f64 / 2.0).cbrt().ceil() as usize;
        for number in 0..ships {
            let (side, place) = (number % 2, number / 2);
            let [across, down, rank] = [place % row, place / row % row, place / row / row];
            let depth = (75.0 + 110.0 * rank as f64) * if side == 0 { -1.0 } else { 1.0 };
            let station = Vec3::new(-70.0 * across as f64, -55.0 * down as f64, depth);
            let pose = Shape::from(Pose::new(ship.model.clone())?);
            // Only the front ranks are fired at.
            let enemy = 2 * random.below((row * row).min(ships / 2)) + 1 - side;
            vessels.push(Vessel {
                handle: edit.insert(pose, Transform::IDENTITY)?,
                side,
                station: station + random.vector() * 14.0,
                enemy,
                damage: vec![0; ship.model.parts().len()],
            });
        }
        let moon = terrain::generate(-55.0 * row as f32)?;
        let voxels = moon.view().census().voxels;
        edit.insert(Shape::from(moon), Transform::IDENTITY)?;
        edit.commit()?;
        Ok(Self { ship, scene, vessels, shots: Vec::new(), voxels, random })
    }

    /// Moves every ship and turret to where it is at `time`, takes off what has been destroyed, and
    /// rebuilds every tree.
    pub fn advance(&mut self, time: f32) -> Result {
        let mut edit = self.scene.edit();
        for vessel in &self.vessels {
            let sway = (0.7 * time + vessel.handle.index() as f32).sin();
            let heading = std::f32::consts::PI * vessel.side as f32 + 0.3 * sway;
            let attitude = turn(Y, heading) * turn(Z, 0.15 * sway);
            edit.set_transform(
                vessel.handle,
                attitude.translated(vessel.station.narrow().to_array()),
            )?;

            let Vec3 { x, y, z } = self.vessels[vessel.enemy].station - vessel.station;
            let (bearing, elevation) = (x.atan2(z) as f32 - heading, y.atan2(x.hypot(z)) as f32);
            let Some(mut parts) = edit.get_mut(vessel.handle)?.edit_parts() else { continue };
            let damage = |part: u32| vessel.damage[part as usize];
            parts.set_rotation(self.ship.radar, turn(Y, 3.0 * time))?;
            for turret in &self.ship.turrets {
                parts.set_rotation(turret.base, turn(Y, bearing))?;
                parts.set_rotation(turret.guns, turn(X, -elevation))?;
                if damage(turret.base) + damage(turret.guns) >= TURRET_STRENGTH {
                    parts.set_state(turret.base, PartState::Destroyed)?;
                }
            }
            let class = vessel.handle.index() as usize % SHIELD_STRENGTHS.len();
            if damage(self.ship.shield) >= SHIELD_STRENGTHS[class] {
                parts.set_state(self.ship.shield, PartState::Off)?;
            }
            parts.commit()?;
        }
        Ok(edit.commit()?)
    }

    /// Loads a burst of shots from the muzzle of each turret that is left.
    pub fn aim(&mut self) {
        self.shots.clear();
        for vessel in &self.vessels {
            let pose = self.scene.get(vessel.handle).and_then(Shape::as_pose);
            let Some((pose, to_world)) = pose.zip(self.scene.transform(vessel.handle)) else {
                continue;
            };
            let guns = self.ship.turrets.iter().map(|turret| turret.guns);
            for to_model in
                guns.filter(|&guns| pose.collides(guns)).flat_map(|guns| pose.part_to_model(guns))
            {
                let muzzle = (to_world * to_model).point([0.0, 0.0, 6.0]);
                for _ in 0..BURST {
                    let mark = self.vessels[vessel.enemy].station + self.random.vector() * 12.0;
                    let ray = Ray::between(muzzle, mark.narrow().to_array()).up_to(2.0);
                    self.shots.push(Shot { shooter: vessel.handle, ray, hit: None });
                }
            }
        }
    }

    /// Finds what each shot strikes first, shield or hull, on any ship but its own.
    pub fn fire(&mut self) {
        for shot in &mut self.shots {
            let shooter = [shot.shooter];
            let others = Selection::new().hull_and_shield().skip_instances(&shooter);
            shot.hit = self.scene.select(&others).cast_ray(shot.ray);
            if let Some(hit) = shot.hit
                && let Some(vessel) = self.vessels.get_mut(hit.instance as usize)
            {
                vessel.damage[hit.part as usize] += 1;
            }
        }
    }

    /// How many of all the ships' parts are in this state.
    pub fn count(&self, state: PartState) -> usize {
        let parts = 0..self.ship.model.parts().len() as u32;
        let poses = self.scene.iter().filter_map(|(_, shape)| shape.as_pose());
        poses
            .map(|pose| parts.clone().filter(|&part| pose.state(part) == Some(state)).count())
            .sum()
    }
}

const X: [f32; 3] = [1.0, 0.0, 0.0];
const Y: [f32; 3] = [0.0, 1.0, 0.0];
const Z: [f32; 3] = [0.0, 0.0, 1.0];

fn turn(axis: [f32; 3], radians: f32) -> Transform {
    Transform::from_axis_angle(axis, radians)
}

/// A linear congruential generator, so that every run is the same battle.
struct Random(u64);

impl Random {
    /// From 0 up to 1.
    fn fraction(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 40) as f64 / f64::from(1 << 24)
    }

    fn below(&mut self, bound: usize) -> usize {
        (self.fraction() * bound as f64) as usize
    }

    /// In the cube from −1 to 1.
    fn vector(&mut self) -> Vec3<f64> {
        [(); 3].map(|()| 2.0 * self.fraction() - 1.0).into()
    }
}

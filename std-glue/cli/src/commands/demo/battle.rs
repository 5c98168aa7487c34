//! Two fleets that close on each other, collide, aim their turrets and fire.

use hitscan::body::{self, Body, PairHit};
use hitscan::scene::{Handle, PartState, Selection};
use hitscan::{Collider, Hit, Pose, Ray, Scene, Shape, Transform};
use hitscan_kernels::Vec3;

use super::flight::{self, Flight};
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
    flight: Flight,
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
    /// Where ships touched in that frame, on each of the two.
    pub contacts: Vec<Hit>,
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
                flight: Flight::new(station + random.vector() * 14.0),
                enemy,
                damage: vec![0; ship.model.parts().len()],
            });
        }
        let moon = terrain::generate(-55.0 * row as f32)?;
        let voxels = moon.view().census().voxels;
        edit.insert(Shape::from(moon), Transform::IDENTITY)?;
        edit.commit()?;
        Ok(Self { ship, scene, vessels, shots: Vec::new(), contacts: Vec::new(), voxels, random })
    }

    /// Moves every ship and turret on to this `frame`, takes off what has been destroyed, and
    /// rebuilds every tree.
    pub fn advance(&mut self, frame: u32) -> Result {
        let time = frame as f32 * flight::STEP as f32;
        self.vessels.iter_mut().for_each(|vessel| vessel.flight.fly(time.into()));
        let mut edit = self.scene.edit();
        for vessel in &self.vessels {
            let sway = (0.7 * time + vessel.handle.index() as f32).sin();
            let heading = std::f32::consts::PI * vessel.side as f32 + 0.3 * sway;
            let attitude = turn(Y, heading) * turn(Z, 0.15 * sway);
            edit.set_transform(
                vessel.handle,
                attitude.translated(vessel.flight.position.narrow().to_array()),
            )?;

            let Vec3 { x, y, z } =
                self.vessels[vessel.enemy].flight.position - vessel.flight.position;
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

    /// Makes the ships that touch bounce apart, and returns how many pairs they are. Shields stop
    /// only shots.
    pub fn collide(&mut self) -> usize {
        let Self { scene, vessels, contacts, .. } = self;
        let (mut found, mut pairs) = ([PairHit::default(); 32], 0);
        let hull = |ship| Body::new(scene.get(ship)?.as_pose()?, scene.transform(ship)?).ok();
        contacts.clear();
        scene.for_each_touching_pair(|first, second| {
            let Some((a, b)) = hull(first).zip(hull(second)) else { return };
            let count = body::contacts(&a, &b, &mut found).count;
            let ships = [first, second].map(|ship| ship.index() as usize);
            let [a, b] = vessels.get_disjoint_mut(ships).expect("a pair is two ships");
            for contact in &mut found[..count] {
                let normal = Vec3::from(contact.b.normal).widen();
                a.flight.bounce(&mut b.flight, normal, contact.depth.into());
                (contact.a.instance, contact.b.instance) = (first.index(), second.index());
                contacts.extend([contact.a, contact.b]);
            }
            pairs += usize::from(count > 0);
        });
        pairs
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
                    let mark =
                        self.vessels[vessel.enemy].flight.position + self.random.vector() * 12.0;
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

#[cfg(test)]
mod tests {
    use super::*;

    /// For two ships whose courses are `aside` apart, how many frames they touch in, and how near
    /// their keels come. Each hull is at least 2 thick all round its keel.
    fn joust(battle: &mut Battle, aside: [f64; 2], collides: bool) -> (usize, f32) {
        battle.vessels[0].flight = Flight::new(Vec3::new(0.0, 0.0, -66.0));
        battle.vessels[1].flight = Flight::new(Vec3::new(aside[0], aside[1], 66.0));
        let (mut touching, mut least) = (0, f32::INFINITY);
        for frame in 0..100 {
            battle.advance(frame).unwrap();
            touching += if collides { battle.collide() } else { 0 };
            let [a, b] = [0, 1].map(|ship| {
                let place = battle.scene.transform(battle.vessels[ship].handle).unwrap();
                let [a, b] = [-20.0, 20.0].map(|z| place.point([0.0, 0.0, z]));
                hitscan::Capsule::new(a, b, 0.0)
            });
            least = hitscan::convex::closest(a, b, least).map_or(least, |hit| hit.t);
        }
        (touching, least)
    }

    #[test]
    fn ships_on_a_collision_course_do_not_sink_into_each_other() {
        let battle = &mut Battle::new(2).unwrap();
        for aside in [[0.0, 0.0], [1.0, 0.5], [1.5, -1.5]] {
            assert!(joust(battle, aside, false).1 < 2.5, "{aside:?} is no collision course");
            let (touching, least) = joust(battle, aside, true);
            assert!(touching > 0 && least > 4.0, "{aside:?}: {touching}, {least}");
        }
        assert_eq!(joust(battle, [0.0, 20.0], true), joust(battle, [0.0, 20.0], false));
    }
}

//! Fifty people who wander for a long time among lifts and doors.

use crate::stage::{Stage, slab};
use crate::support::{Place, between, mesh, one_of};
use glam::DQuat;
use hitscan::scene::Handle;
use hitscan::slide::Member;
use hitscan::{Capsule, Collider, Mesh, Ray, Transform64};
use hitscan_tests::wander::{self, FRAME, HALF_AXIS, RADIUS, STEP, Wanderer};
use hitscan_tests::{Rng, Triangle, V, data, narrow, wide};

const PEOPLE: usize = 50;
/// How long each crowd wanders before the next starts somewhere else.
const FRAMES: usize = 500;

/// A box that goes to and fro or turns.
struct Machine {
    handle: Handle,
    half: V,
    home: V,
    swing: V,
    /// In radians for each unit of `phase`.
    spin: f64,
    phase: f64,
    pace: f64,
    /// Whether it turns back when it crushes someone.
    is_kind: bool,
}

impl Machine {
    /// A lift, a platform or a door, on the floor at `foot`.
    fn new(stage: &mut Stage, foot: V, rng: &mut Rng) -> Machine {
        let (half, rise, swing, spin) = match rng.below(3) {
            0 => (V::new(1.5, 0.1, 1.5), 1.3, V::Y * 1.4, 0.0),
            1 => (V::new(1.2, 0.1, 1.2), 0.15, V::new(2.0, 0.0, 1.0), 0.5),
            _ => (V::new(1.5, 1.1, 0.05), 1.1, V::ZERO, 1.0),
        };
        let home = foot + V::Y * rise;
        let handle = stage.add(slab(half, rng.below(2) == 0), DQuat::IDENTITY, home);
        let (pace, is_kind) = (between(rng, 0.5, 2.5) * f64::from(FRAME), rng.below(4) != 0);
        Machine { handle, half, home, swing, spin, phase: 0.0, pace, is_kind }
    }

    fn pose(&self, phase: f64) -> (Handle, DQuat, V) {
        (
            self.handle,
            DQuat::from_rotation_y(self.spin * phase),
            self.home + self.swing * phase.sin(),
        )
    }

    /// The farthest that any of it goes in a frame.
    fn speed(&self) -> f64 {
        (self.swing.length() + self.spin * self.half.length()) * self.pace.abs()
    }

    /// Whether a centre that went from one place to another in the last frame met its surface.
    fn is_crossed(&self, from: V, to: V) -> bool {
        let [from, to] =
            [(self.phase - self.pace, from), (self.phase, to)].map(|(phase, point)| {
                let (_, turn, origin) = self.pose(phase);
                turn.inverse() * (point - origin)
            });
        let [low, high] = [-self.half, self.half].map(|side| (side - from) / (to - from));
        low.min(high).max_element().max(0.0) <= low.max(high).min_element().min(1.0)
    }
}

/// How often the things that a soak is about came to pass.
#[derive(Debug, Default)]
struct Tally {
    moves: usize,
    carried: usize,
    pushed: usize,
    jostled: usize,
    crushed: usize,
}

/// The gap between two people.
fn gap(offset: V) -> f64 {
    let apart = offset.with_y((offset.y.abs() - 2.0 * f64::from(HALF_AXIS)).max(0.0));
    apart.length() - 2.0 * f64::from(RADIUS)
}

/// One crowd, which starts close together so that it meets itself and the machines.
fn wander(
    triangles: &[Triangle],
    level: &Mesh,
    stage: &mut Stage,
    rng: &mut Rng,
    tally: &mut Tally,
) {
    let mut places: Vec<_> =
        wander::places(triangles, level, 6 * PEOPLE, rng).into_iter().map(wide).collect();
    let middle = places[0];
    places.sort_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
    let foot = |i: usize| places[6 * i] - V::Y * f64::from(HALF_AXIS + RADIUS + 0.1);
    let mut machines: Vec<_> = (0..12).map(|i| Machine::new(stage, foot(i), rng)).collect();
    places.retain(|&place| {
        machines.iter().all(|machine| {
            (machine.home - place).abs().cmpgt(machine.half + V::new(0.4, 1.0, 0.4)).any()
        })
    });
    let mut members: Vec<Member> =
        places[..PEOPLE].iter().map(|&place| stage.join(wander::person(), place)).collect();
    let mut minds: Vec<_> = (0..PEOPLE).map(|_| Wanderer::new(rng.bits())).collect();
    let mut centers = places[..PEOPLE].to_vec();

    for _ in 0..FRAMES {
        machines.iter_mut().for_each(|machine| machine.phase += machine.pace);
        stage.step(&machines.iter().map(|machine| machine.pose(machine.phase)).collect::<Vec<_>>());
        let depth = |member: &Member| member.moved.crushed.map_or(0.0, |hit| f64::from(hit.depth));
        let depths: Vec<_> = members.iter().map(depth).collect();
        for (member, mind) in members.iter_mut().zip(&mut minds) {
            member.motion = mind.velocity(member.moved.ground.is_some()).map(|x| x * FRAME);
        }
        let is_machine =
            |instance| machines.iter().any(|machine| machine.handle.index() == instance);
        let note = |_, contact: &hitscan::slide::Collision| match contact.hit.instance {
            instance if is_machine(instance) => {
                tally.pushed += usize::from(contact.hit.depth > 0.0)
            }
            instance => tally.jostled += usize::from(instance != 0),
        };
        stage.scene.move_crowd(&mut members, note).unwrap();

        for (i, member) in members.iter().enumerate() {
            let (from, to) = (centers[i], stage.position(member));
            centers[i] = to;
            let context = || format!("move {} from {from} to {to}: {member:?}", tally.moves);
            assert!(
                !level.blocks(Ray::between(narrow(from), narrow(to))),
                "through the level in {}",
                context()
            );
            let [low, high] = [-HALF_AXIS, HALF_AXIS].map(|y| narrow(to + V::Y * f64::from(y)));
            assert!(
                !level.overlaps(Capsule::new(low, high, RADIUS)),
                "in the level after {}",
                context()
            );

            // A push may come through a few others, and what was not pushed out before may be now.
            let mut pushed = 0.0;
            for machine in machines.iter().filter(|machine| machine.home.distance(from) < 7.0) {
                let is_excused = depths[i] > 0.0 || member.moved.crushed.is_some();
                assert!(
                    is_excused || !machine.is_crossed(from, to),
                    "through a machine in {}",
                    context()
                );
                pushed = machine.speed().max(pushed);
            }
            let most = 2f64.sqrt() * wide(member.motion).length()
                + 2.0 * (pushed + depths[i])
                + f64::from(STEP);
            // A step moves it sideways only down a steep face. The way out of a wedge may be longer than
            // its depth, by three quarters of a radius.
            let most_level =
                most - f64::from(STEP) + (from.y - to.y).max(0.0) + 0.75 * f64::from(RADIUS);
            assert!(
                from.distance(to) <= most && (to - from).with_y(0.0).length() <= most_level,
                "over {most} in {}, {} deep before",
                context(),
                depths[i]
            );
            for (other, center) in members.iter().zip(&centers).take(i) {
                let is_reported = member.moved.crushed.is_some() && other.moved.crushed.is_some();
                assert!(
                    is_reported || gap(to - center) > -1e-5,
                    "in {other:?} after {}",
                    context()
                );
            }
            tally.moves += 1;
            tally.carried += usize::from(member.moved.ground_velocity != [0.0; 3]);
            tally.crushed += usize::from(member.moved.crushed.is_some());
        }

        for machine in machines.iter_mut().filter(|machine| machine.is_kind) {
            let by_it = |hit: &hitscan::Hit| hit.instance == machine.handle.index();
            let is_worse = |(member, before): (&Member, &f64)| {
                *before == 0.0 && member.moved.crushed.as_ref().is_some_and(by_it)
            };
            machine.pace *= if members.iter().zip(&depths).any(is_worse) { -1.0 } else { 1.0 };
        }
        // Whoever has fallen off the level starts again from above it.
        for (i, member) in members.iter().enumerate() {
            if centers[i].y < f64::from(level.bounds().min[1]) - 5.0 {
                (centers[i], minds[i]) = (
                    places[i].with_y(
                        f64::from(level.bounds().max[1]) + 2.0 * one_of(rng, &[2.0, 3.0, 4.0]),
                    ),
                    Wanderer::new(rng.bits()),
                );
                stage
                    .scene
                    .edit()
                    .set_transform64(
                        member.handle,
                        Transform64::from_position(centers[i].to_array()),
                    )
                    .unwrap();
            }
        }
    }
    let mut edit = stage.scene.edit();
    let handles = members
        .iter()
        .map(|member| member.handle)
        .chain(machines.iter().map(|machine| machine.handle));
    handles.for_each(|handle| drop(edit.remove(handle).unwrap()));
}

fn soak(triangles: &[Triangle], moves: usize, seed: u64) {
    let (level, rng, mut tally) = (mesh(triangles), &mut Rng::new(seed), Tally::default());
    let mut stage = Stage::new(Place::HOME, triangles);
    while tally.moves < moves {
        wander(triangles, &level, &mut stage, rng, &mut tally);
    }
    println!("{tally:?}");
    let Tally { carried, pushed, jostled, crushed, .. } = tally;
    assert!(
        [carried, pushed, jostled, crushed].iter().all(|&count| count > moves / 20_000),
        "{tally:?}"
    );
}

#[test]
fn crowd_wanders_through_a_yard_of_blocks_ramps_and_stairs() {
    soak(&wander::yard(), 50_000, 51);
}

#[test]
#[ignore = "needs HITSCAN_DATA"]
fn real_crowd_wanders_through_the_dungeon() {
    soak(&data::triangles("meshes/dungeon.obj"), 500_000, 52);
}

#[test]
#[ignore = "needs HITSCAN_DATA"]
fn real_crowd_wanders_through_zdm2() {
    soak(&data::triangles("meshes/zdm2.glb"), 525_000, 53);
}

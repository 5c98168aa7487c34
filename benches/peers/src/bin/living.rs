//! A scene that changes a little in each frame, against parry's `Bvh` and Jolt's broad phase.
//!
//! Words on the command line choose tables: `frames`, `commit`, `step`, and `wear`, which takes a minute.

use glam::{Quat, Vec3};
use hitscan::scene::Handle;
use hitscan::{Collider, Isa, Mesh, OrientedBox, Primitive, Ray, Scene, Transform};
use hitscan_tests::{Rng, Triangle, shapes};
use jolt_broad_peer::{Place, Segment};
use peers::models;
use peers::parry_living::{self, Upkeep};
use peers::table::Column::{Figure, Ratio};
use peers::table::Table;
use peers::timing::race;
use std::hint::black_box;
use std::time::Instant;

const MOVING: u32 = 1000;
const ALL: u32 = 100_000 + MOVING;
const REPLACED: usize = 20;
const RAYS: usize = 1000;

/// Of a box, and about that of the rock.
const HALF_SIZE: [f32; 3] = [1.0; 3];

/// Of the cube that the instances fill a tenth of.
const HALF_SIDE: f32 = 100.0;

fn main() {
    println!("backend: {}", Isa::detect());
    let triangles = shapes::blob(2, 1);
    let rock = Mesh::from_soup(&triangles).expect("the rock is sound");
    let cube = &Primitive::new(OrientedBox::new([0.0; 3], HALF_SIZE)).expect("the box is sound");
    for table in models::chosen(&["frames", "commit", "wear", "step"]) {
        match table {
            "frames" => {
                let names =
                    ["parry, reinserting, µs", "parry, refitting, µs", "Jolt, µs", "hitscan, µs"];
                let [a, b, c, d] = names.map(|name| Figure(name, 0));
                let mut table = Table::new("A frame", &[a, b, c, d, Ratio("Speed")]);
                frames(&mut table, "rocks", &rock, &triangles);
                frames(&mut table, "boxes", cube, &[]);
            }
            "commit" => commit(&rock),
            "wear" => wear(&rock),
            _ => step(&rock),
        }
    }
}

/// What happens in the world, whoever keeps it.
struct Script {
    rng: Rng,
    places: Vec<Place>,
    /// Each frame's move and turn, for those that move.
    paces: Vec<(Vec3, Quat)>,
}

impl Script {
    fn new() -> Script {
        let mut rng = Rng::new(1);
        let places = (0..ALL).map(|number| anywhere(number, &mut rng)).collect();
        // At 60 Hz, 3 m/s and 1.2 rad/s.
        let mut vector = |length: f32| Vec3::from(rng.direction()) * length;
        let paces =
            (0..MOVING).map(|_| (vector(0.05), Quat::from_scaled_axis(vector(0.02)))).collect();
        Script { rng, places, paces }
    }

    /// Those that move in the next frame, and those that are replaced. The second stand still.
    fn frame(&mut self) -> [Vec<Place>; 2] {
        for (place, (velocity, spin)) in self.places.iter_mut().zip(&mut self.paces) {
            let position = Vec3::from(place.position) + *velocity;
            *velocity =
                Vec3::select(position.abs().cmpgt(Vec3::splat(HALF_SIDE)), -*velocity, *velocity);
            let rotation = (*spin * Quat::from_array(place.rotation)).normalize();
            (place.position, place.rotation) = (position.into(), rotation.into());
        }
        let share = (ALL - MOVING) as usize / REPLACED;
        let replaced = (0..REPLACED).map(|i| {
            let number = MOVING as usize + i * share + self.rng.below(share);
            self.places[number] = anywhere(number as u32, &mut self.rng);
            self.places[number]
        });
        let replaced = replaced.collect();
        [self.places[..MOVING as usize].to_vec(), replaced]
    }

    /// Shots from anywhere in the world, as long as half its side.
    fn segments(&mut self, count: usize) -> Vec<Segment> {
        let rng = &mut self.rng;
        (0..count).map(|_| [rng.point(HALF_SIDE), rng.direction().map(|x| x * HALF_SIDE)]).collect()
    }
}

fn anywhere(number: u32, rng: &mut Rng) -> Place {
    let rotation = Quat::from_axis_angle(rng.direction().into(), rng.range(0.0, 6.0)).into();
    Place { number, position: rng.point(HALF_SIDE), rotation }
}

fn transform(place: &Place) -> Transform {
    Transform::from_quaternion(place.rotation).translated(place.position)
}

/// hitscan's side.
struct World<T> {
    item: T,
    scene: Scene<T>,
    handles: Vec<Handle>,
}

impl<T: Collider + Copy> World<T> {
    fn new(item: T, places: &[Place]) -> Self {
        let mut scene = Scene::new();
        let mut edit = scene.edit();
        let handles =
            places.iter().map(|place| edit.insert(item, transform(place)).expect("it is sound"));
        let handles = handles.collect();
        edit.commit().expect("nothing was changed in place");
        World { item, scene, handles }
    }

    fn update(&mut self, moved: &[Place], replaced: &[Place]) {
        let mut edit = self.scene.edit();
        for place in moved {
            edit.set_transform(self.handles[place.number as usize], transform(place))
                .expect("it is sound");
        }
        for place in replaced {
            let handle = &mut self.handles[place.number as usize];
            edit.remove(*handle).expect("it is there");
            *handle = edit.insert(self.item, transform(place)).expect("it is sound");
        }
        edit.commit().expect("nothing was changed in place");
    }
}

fn cast(world: &impl Collider, segments: &[Segment], fractions: &mut [f32]) {
    for (&[origin, motion], fraction) in segments.iter().zip(fractions) {
        let hit = world.cast_ray(Ray::new(origin, motion).up_to(1.0));
        *fraction = black_box(&hit).as_ref().map_or(f32::INFINITY, |hit| hit.t);
    }
}

/// Each side plays the same frames, a round at a time. Updates and rays alternate, as in a game, so they are
/// told apart by the wall clock.
fn frames(table: &mut Table, name: &str, item: impl Collider + Copy, triangles: &[Triangle]) {
    const FRAMES: usize = 40;
    let mut script = Script::new();
    let places = &script.places;
    let mut ours = World::new(item, places);
    let mut jolt = jolt_broad_peer::World::new(triangles, HALF_SIZE, places, MOVING);
    let mut parry = [Upkeep::Reinsert, Upkeep::Refit]
        .map(|upkeep| parry_living::World::new(triangles, HALF_SIZE, places, upkeep));

    let mut best = [[f64::INFINITY; 4]; 2];
    for round in 0..9 {
        let frames: Vec<_> = (0..FRAMES).map(|_| (script.frame(), script.segments(RAYS))).collect();
        let mut fractions = [[0.0; RAYS]; 4];
        for (side, fractions) in fractions.iter_mut().enumerate() {
            let mut totals = [0.0; 2];
            for ([moved, replaced], segments) in &frames {
                let start = Instant::now();
                match side {
                    0 | 1 => parry[side].update(moved, replaced),
                    2 => jolt.update(moved, replaced),
                    _ => ours.update(moved, replaced),
                }
                totals[0] += start.elapsed().as_secs_f64();
                match side {
                    0 | 1 => parry[side].cast(segments, fractions),
                    2 => jolt.cast(segments, fractions),
                    _ => cast(&ours.scene, segments, fractions),
                }
                totals[1] += start.elapsed().as_secs_f64();
            }
            // In the first rounds no side has yet had to mend its tree.
            for (best, total) in best.iter_mut().zip(totals).filter(|_| round >= 2) {
                best[side] = best[side].min(total * 1e6 / FRAMES as f64);
            }
        }
        for theirs in &fractions[..3] {
            let differ = |(a, b): &(&f32, &f32)| a != b && (*a - *b).abs() > 1e-4;
            assert!(theirs.iter().zip(&fractions[3]).filter(differ).count() <= RAYS / 200);
        }
    }
    for (work, [a, b, c, ours]) in ["update", "update and rays"].into_iter().zip(best) {
        table.row(&format!("{name}: {work}"), &[a, b, c, ours, a.min(b).min(c) / ours]);
    }
}

/// Moving one instance, anywhere in the scene, against building the tree over boxes that are ready.
fn commit(rock: &Mesh) {
    const COMMITS: usize = 2000;
    let Script { mut places, mut rng, .. } = Script::new();
    let mut world = World::new(rock, &places);
    let mut best = [f64::INFINITY; 2];
    for _ in 0..7 {
        let mut edit = world.scene.edit();
        for &handle in &world.handles {
            edit.set_user_data(handle, 1).expect("it is there");
        }
        let start = Instant::now();
        edit.commit().expect("nothing was changed in place");
        best[0] = best[0].min(start.elapsed().as_secs_f64());

        let moves = [(); COMMITS].map(|()| {
            let place = &mut places[rng.below(ALL as usize)];
            place.position =
                (Vec3::from(place.position) + Vec3::from(rng.direction()) * 0.05).into();
            *place
        });
        let start = Instant::now();
        moves.iter().for_each(|&place| world.update(&[place], &[]));
        best[1] = best[1].min(start.elapsed().as_secs_f64() / COMMITS as f64);
    }
    let columns = [
        Figure("Whole rebuild, µs", 0),
        Figure("Moving one and committing, µs", 2),
        Ratio("Speed"),
    ];
    Table::new("A commit", &columns)
        .row("rocks", &[best[0] * 1e6, best[1] * 1e6, best[0] / best[1]]);
}

/// The best time of a ray at each, in nanoseconds.
fn ray_times(first: &impl Collider, second: &impl Collider, segments: &[Segment]) -> [f64; 2] {
    let [a, b] = &mut [(); 2].map(|()| vec![0.0; segments.len()]);
    let times = race([&mut || cast(first, segments, a), &mut || cast(second, segments, b)]);
    times.map(|time| time * 1e9 / segments.len() as f64)
}

/// Rays after many frames, against those at the same scene built afresh.
fn wear(rock: &Mesh) {
    let mut script = Script::new();
    let mut world = World::new(rock, &script.places);
    let mut slowest: f64 = 0.0;
    for _ in 0..100_000 {
        let ([moved, replaced], start) = (script.frame(), Instant::now());
        world.update(&moved, &replaced);
        slowest = slowest.max(start.elapsed().as_secs_f64());
    }
    let fresh = World::new(rock, &script.places);
    let [fresh, worn] = ray_times(&fresh.scene, &world.scene, &script.segments(50_000));
    let columns = [
        Figure("Fresh, ns", 0),
        Figure("Worn, ns", 0),
        Ratio("Speed"),
        Figure("Slowest update, µs", 0),
    ];
    Table::new("Rays after 100,000 frames", &columns)
        .row("rocks", &[fresh, worn, fresh / worn, slowest * 1e6]);
}

/// Rays through the step, against the same rays at its end.
fn step(rock: &Mesh) {
    let columns = [
        Figure("At the end, ns", 0),
        Figure("Through the step, ns", 0),
        Figure("Times as long", 2),
    ];
    let mut table = Table::new("Rays through a step", &columns);
    for (name, count, turns) in [
        ("1,000 turn and slide", MOVING, true),
        ("all slide", ALL, false),
        ("all turn and slide", ALL, true),
    ] {
        let mut script = Script::new();
        let mut world = World::new(rock, &script.places);
        let mut edit = world.scene.edit();
        for (place, (velocity, spin)) in
            script.places[..count as usize].iter().zip(script.paces.iter().cycle())
        {
            let turn = if turns { Transform::from_quaternion(*spin) } else { Transform::IDENTITY };
            let [x, y, z, _] = (turn * transform(place)).columns();
            let end = Transform::from_columns([x, y, z, place.position]).translated(*velocity);
            edit.move_to(world.handles[place.number as usize], end).expect("it is sound");
        }
        edit.commit().expect("nothing was changed in place");
        let [end, through] =
            ray_times(&world.scene, &world.scene.through_step(), &script.segments(20_000));
        table.row(name, &[end, through, through / end]);
    }
}

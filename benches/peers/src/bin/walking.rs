//! Capsules that wander through a level with steps and snapping, against Jolt's `CharacterVirtual`.
//!
//! Words on the command line choose tables (`alone`, `crowd`) and models.

use hitscan::slide::Member;
use hitscan::{Collider, Isa, Mesh, Primitive, Scene, Shape, Transform};
use hitscan_tests::wander::{self, FRAME, HALF_AXIS, RADIUS, STEP, Wanderer};
use hitscan_tests::{Rng, data, wide};
use jolt_character_peer::{Build, Level};
use peers::models::{self, Model};
use peers::table::Column::{Figure, Ratio};
use peers::table::Table;
use peers::timing::race;

const PEOPLE: usize = 50;
const FRAMES: usize = 600;

/// One side's people.
trait Walkers {
    /// Puts them all at their places.
    fn reset(&mut self, places: &[[f32; 3]]);

    fn place(&mut self, index: usize, center: [f32; 3]);

    /// Moves them all, and writes where each is and whether on the ground.
    fn step(&mut self, velocities: &[[f32; 3]], centers: &mut [[f32; 3]], on_ground: &mut [bool]);
}

struct Jolt {
    level: Level,
    is_crowd: bool,
}

impl Walkers for Jolt {
    fn reset(&mut self, places: &[[f32; 3]]) {
        let build =
            Build { half_axis: HALF_AXIS, radius: RADIUS, step_height: STEP, snap_distance: STEP };
        self.level.populate(&build, places, self.is_crowd);
    }

    fn place(&mut self, index: usize, center: [f32; 3]) {
        self.level.place(index, center);
    }

    fn step(&mut self, velocities: &[[f32; 3]], centers: &mut [[f32; 3]], on_ground: &mut [bool]) {
        self.level.step(FRAME, velocities, centers, on_ground);
    }
}

/// People who pass through each other.
struct Alone<'a>(&'a Mesh);

impl Walkers for Alone<'_> {
    fn reset(&mut self, _: &[[f32; 3]]) {}

    fn place(&mut self, _: usize, _: [f32; 3]) {}

    fn step(&mut self, velocities: &[[f32; 3]], centers: &mut [[f32; 3]], on_ground: &mut [bool]) {
        let (person, contacts) = (wander::person(), &mut [Default::default(); 8]);
        for ((velocity, center), on_ground) in velocities.iter().zip(centers).zip(on_ground) {
            let moved =
                self.0.move_and_slide(&person, *center, velocity.map(|x| x * FRAME), contacts);
            let moved = moved.expect("the numbers are sound");
            (*center, *on_ground) = (moved.position, moved.ground.is_some());
        }
    }
}

/// People who are instances of a scene, and block each other.
struct Crowd {
    scene: Scene,
    members: Vec<Member>,
}

impl Crowd {
    fn new(level: Shape) -> Crowd {
        let (mut scene, person) = (Scene::new(), wander::person());
        let body = Primitive::new(person.to_solid()).expect("the capsule is sound");
        let mut insert =
            |shape| scene.edit().insert(shape, Transform::IDENTITY).expect("it is in range");
        insert(level);
        let members = (0..PEOPLE).map(|_| Member::new(insert(body.into()), person)).collect();
        Crowd { scene, members }
    }
}

impl Walkers for Crowd {
    fn reset(&mut self, places: &[[f32; 3]]) {
        places.iter().enumerate().for_each(|(index, &center)| self.place(index, center));
    }

    fn place(&mut self, index: usize, center: [f32; 3]) {
        let (handle, place) = (self.members[index].handle, Transform::from_translation(center));
        self.scene.edit().set_transform(handle, place).expect("it is in range");
    }

    fn step(&mut self, velocities: &[[f32; 3]], centers: &mut [[f32; 3]], on_ground: &mut [bool]) {
        self.scene.edit().begin_step();
        for (member, velocity) in self.members.iter_mut().zip(velocities) {
            member.motion = velocity.map(|x| x * FRAME);
        }
        self.scene.move_crowd(&mut self.members, |_, _| {}).expect("the numbers are sound");
        for ((member, center), on_ground) in self.members.iter().zip(centers).zip(on_ground) {
            (*center, *on_ground) = (member.moved.position, member.moved.ground.is_some());
        }
    }
}

/// Plays every frame, and gives the level distance walked and the share of moves that ended on the ground.
/// Whoever falls below `bottom` starts again.
fn play(walkers: &mut dyn Walkers, places: &[[f32; 3]], bottom: f32) -> [f64; 2] {
    let mut minds: Vec<_> = (0..PEOPLE as u64).map(Wanderer::new).collect();
    let (mut centers, mut on_ground) = (places.to_vec(), [false; PEOPLE]);
    let (mut distance, mut grounded) = (0.0, 0);
    walkers.reset(places);
    for _ in 0..FRAMES {
        let velocities: [_; PEOPLE] = std::array::from_fn(|i| minds[i].velocity(on_ground[i]));
        let before: [_; PEOPLE] = std::array::from_fn(|i| centers[i]);
        walkers.step(&velocities, &mut centers, &mut on_ground);
        for i in 0..PEOPLE {
            distance += (wide(centers[i]) - wide(before[i])).with_y(0.0).length();
            grounded += usize::from(on_ground[i]);
            if centers[i][1] < bottom {
                (centers[i], on_ground[i]) = (places[i], true);
                walkers.place(i, places[i]);
            }
        }
    }
    [distance, grounded as f64 / (PEOPLE * FRAMES) as f64]
}

fn main() {
    println!("backend: {}", Isa::detect());
    let load = |name: &'static str| {
        let file = if name == "zdm2" { "meshes/zdm2.glb" } else { "meshes/dungeon.obj" };
        Model::new(name, data::triangles(file))
    };
    let levels: Vec<_> = models::chosen(&["dungeon", "zdm2"]).into_iter().map(load).collect();
    for kind in models::chosen(&["alone", "crowd"]) {
        let columns = [
            Figure("Jolt, µs", 1),
            Figure("hitscan, µs", 2),
            Ratio("Speed"),
            Figure("Distance walked, of Jolt's", 2),
            Figure("On the ground, Jolt", 2),
            Figure("hitscan", 2),
        ];
        let mut table = Table::new(&format!("A move, {kind}"), &columns);
        for Model { name, soup, vertices, triangles, bounds } in &levels {
            let mesh = Mesh::build(vertices, triangles).expect("the model is sound");
            let (places, bottom) =
                (wander::places(soup, &mesh, PEOPLE, &mut Rng::new(1)), bounds.min[1] - 2.0);
            let jolt = |leaf| Jolt {
                level: Level::new(vertices, triangles, leaf),
                is_crowd: kind == "crowd",
            };
            let (mut wide, mut narrow) = (jolt(8), jolt(2));
            let (mut alone, mut crowd) = (Alone(&mesh), Crowd::new(mesh.clone().into()));
            let ours: &mut dyn Walkers = if kind == "crowd" { &mut crowd } else { &mut alone };
            let (mut theirs, mut own) = ([0.0; 2], [0.0; 2]);
            let [first, second, time] = race([
                &mut || theirs = play(&mut wide, &places, bottom),
                &mut || _ = play(&mut narrow, &places, bottom),
                &mut || own = play(ours, &places, bottom),
            ])
            .map(|seconds| seconds * 1e6 / (PEOPLE * FRAMES) as f64);
            let (best, walked) = (first.min(second), own[0] / theirs[0]);
            assert!(
                (0.85..1.15).contains(&walked),
                "the two did different work: {own:?}, {theirs:?}"
            );
            table.row(name, &[best, time, best / time, walked, theirs[1], own[1]]);
        }
        table.finish();
    }
}

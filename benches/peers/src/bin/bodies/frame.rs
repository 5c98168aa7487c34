//! Frames of 60 ships that drift through each other with their parts turning, and all their contacts.
//!
//! hitscan's time includes posing the parts. parry has no hierarchy, and is handed each part's place.

use hitscan::body::{self, Body, PairHit};
use hitscan::{Pose, Scene, Transform};
use hitscan_tests::{Rng, fleet};
use peers::parry_bodies::Fleet;
use peers::ships;
use peers::table::Column::{Figure, Ratio};
use peers::table::Table;
use peers::timing::race;
use std::collections::BTreeSet;

const SHIPS: usize = 60;
const FRAMES: usize = 10;
/// Half the side of the cube that the ships start in. About three pairs of them then touch.
const SPREAD: f32 = 230.0;

/// Where a ship is, and how each of its parts but the root is turned.
struct State {
    place: Transform,
    turns: Vec<Transform>,
}

/// A ship's state in each frame. It moves by 0.5% of its size, and each part turns by 0.01.
fn course(parts: usize, rng: &mut Rng) -> Vec<State> {
    let (start, velocity) = (fleet::turn(rng).translated(rng.point(SPREAD)), rng.direction());
    let hinges: Vec<_> = (1..parts).map(|_| (rng.direction(), rng.range(-0.7, 0.7))).collect();
    let state = |time: f32| {
        let turn =
            |&(axis, angle): &(_, f32)| Transform::from_axis_angle(axis, angle + 0.01 * time);
        let place = start.translated(velocity.map(|x| 0.5 * time * x));
        State { place, turns: hinges.iter().map(turn).collect() }
    };
    (0..FRAMES).map(|frame| state(frame as f32)).collect()
}

fn advance(scene: &mut Scene<Pose>, courses: &[Vec<State>], frame: usize) {
    let handles: Vec<_> = scene.iter().map(|(handle, _)| handle).collect();
    let mut edit = scene.edit();
    for (handle, State { place, turns }) in
        handles.into_iter().zip(courses.iter().map(|it| &it[frame]))
    {
        edit.set_transform(handle, *place).expect("it is rigid");
        let mut parts = edit.get_mut(handle).expect("it exists").edit();
        for (part, &turn) in (1..).zip(turns) {
            parts.set_rotation(part, turn).expect("it exists");
        }
        parts.commit().expect("the pose is sound");
    }
    edit.commit().expect("the scene is sound");
}

pub fn against_parry() {
    let assets = ships::NAMES.map(|name| ships::load(name, 100.0));
    let poses = assets.each_ref().map(ships::posed);
    let pieces: Vec<_> =
        assets.iter().zip(&poses).map(|(it, pose)| ships::pieces(it, pose, false)).collect();
    let (mut scene, mut rng) = (Scene::new(), Rng::new(1));
    let (mut edit, mut courses, mut parts) = (scene.edit(), Vec::new(), Vec::new());
    for class in (0..SHIPS).map(|ship| ship % assets.len()) {
        let handle = edit.insert(poses[class].clone(), Transform::IDENTITY).expect("it is rigid");
        courses.push(course(assets[class].parts.len(), &mut rng));
        parts.extend(pieces[class].iter().map(|(part, mesh)| (handle, *part, mesh)));
    }
    edit.commit().expect("the scene is sound");
    let places_in = |frame| {
        advance(&mut scene, &courses, frame);
        let place = |&(ship, part, _): &_| {
            Some(scene.transform(ship)? * scene.get(ship)?.part_to_model(part)?)
        };
        parts.iter().map(place).collect::<Option<Vec<_>>>().expect("each part exists")
    };
    let places: Vec<_> = (0..FRAMES).map(places_in).collect();
    let mut parry =
        Fleet::new(&Vec::from_iter(parts.iter().map(|&(ship, _, mesh)| (ship.index(), mesh))));

    // Each side's pairs of ships that touch, with their frames.
    let (mut ours, mut theirs) = (BTreeSet::new(), BTreeSet::new());
    let (mut boxes, mut our_points, mut their_points) = (0, 0, 0);
    let mut contacts = vec![PairHit::default(); 1024];
    let [by_parry, by_hitscan] = race([
        &mut || {
            their_points = 0;
            for (frame, places) in places.iter().enumerate() {
                parry.step(places);
                theirs.extend(parry.touching.iter().map(|&ships| (frame, ships)));
                their_points += parry.points;
            }
        },
        &mut || {
            (boxes, our_points) = (0, 0);
            for frame in 0..FRAMES {
                advance(&mut scene, &courses, frame);
                let body = |ship| Body::new(scene.get(ship)?, scene.transform(ship)?).ok();
                scene.for_each_touching_pair(|a, b| {
                    let [first, second] = [a, b].map(|ship| body(ship).expect("it exists"));
                    let written = body::contacts(&first, &second, &mut contacts);
                    assert!(!written.more, "there is room for every contact");
                    let (a, b) = (a.index(), b.index());
                    ours.extend((written.count > 0).then_some((frame, (a.min(b), a.max(b)))));
                    (boxes, our_points) = (boxes + 1, our_points + written.count);
                });
            }
        },
    ]);
    let differ = ours.symmetric_difference(&theirs).count();
    assert!(
        !ours.is_empty() && differ * 20 <= ours.len(),
        "parry disagrees on {differ} of {}",
        ours.len()
    );

    let columns = [
        Figure("Pairs of boxes", 1),
        Figure("Pairs that touch", 1),
        Figure("parry's points", 0),
        Figure("hitscan's points", 0),
        Figure("parry, ms", 2),
        Figure("hitscan, ms", 2),
        Ratio("Speed"),
    ];
    let counts =
        [boxes, ours.len(), their_points, our_points].map(|count| count as f64 / FRAMES as f64);
    let times = [by_parry, by_hitscan].map(|time| time * 1e3 / FRAMES as f64);
    let row = [&counts[..], &times, &[by_parry / by_hitscan]].concat();
    Table::new("A frame", &columns).row(&format!("{SHIPS} ships, {} parts", parts.len()), &row);
}

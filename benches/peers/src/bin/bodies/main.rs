//! Two bodies against parry and FCL, and a frame of posed ships against parry.
//!
//! Words on the command line choose tables (`touch`, `distance`, `impact`, `frame`) and rows (the
//! models, and `ships`). `long` gives each peer ten times as long. `parry` adds parry's distances,
//! which take it up to seconds each.

mod frame;
mod pair;

use hitscan::body::{self, Body};
use hitscan::{Isa, Ray};
use pair::{Case, Pair};
use peers::models;
use peers::table::Column::{self, Figure, Ratio};
use peers::table::Table;
use peers::timing::race;
use std::hint::black_box;
use std::time::{Duration, Instant};

/// How long a peer's round should take.
const ROUND: Duration = Duration::from_millis(250);

/// A query, whose answer is a length. Two bodies that touch are 0 apart, and a miss is infinity.
type Query<'a> = &'a dyn Fn(&Pair, &Case) -> f32;

fn main() {
    println!("backend: {}", Isa::detect());
    let tables = models::chosen(&["touch", "distance", "impact", "frame"]);
    let rows = models::chosen(&[&models::names()[..], &["ships"]].concat());
    let pairs: Vec<_> =
        if tables == ["frame"] { vec![] } else { rows.into_iter().map(Pair::new).collect() };
    for name in tables {
        match name {
            "touch" => touch(&pairs),
            "distance" => distance(&pairs),
            "impact" => impact(&pairs),
            _ => frame::against_parry(),
        }
    }
}

fn touch(pairs: &[Pair]) {
    let gap = |touching: bool| if touching { 0.0 } else { f32::INFINITY };
    let ours = |pair: &Pair, case: &Case| {
        gap(body::touches(&Body::from(&pair.shapes[0]), &pair.placed(case)))
    };
    let fcl = |Pair { fcl: [a, b], .. }: &Pair, case: &Case| gap(a.touches(b, &case.pose));
    let parry = |Pair { parry: [a, b], .. }: &Pair, Case { pose, .. }: &Case| {
        gap(a.touches(b, pose.origin, pose.rotation))
    };
    table("Do they touch?", pairs, |pair| &pair.all, &ours, [Some(&fcl), Some(&parry)]);
}

/// hitscan and FCL find the closest points too.
fn distance(pairs: &[Pair]) {
    let ours = |pair: &Pair, case: &Case| {
        let hit = body::closest(&Body::from(&pair.shapes[0]), &pair.placed(case), f32::INFINITY);
        black_box(&hit).as_ref().map_or(f32::INFINITY, |hit| hit.t)
    };
    let fcl = |Pair { fcl: [a, b], .. }: &Pair, case: &Case| a.distance(b, &case.pose);
    let parry = |Pair { parry: [a, b], .. }: &Pair, Case { pose, .. }: &Case| {
        a.distance(b, pose.origin, pose.rotation)
    };
    let parry = models::asked_for("parry").then_some(&parry as Query);
    table("Distance", pairs, |pair| &pair.apart, &ours, [Some(&fcl), parry]);
}

fn impact(pairs: &[Pair]) {
    let length = |case: &Case| glam::Vec3::from(case.motion).length();
    let ours = |pair: &Pair, case: &Case| {
        let path = Ray::new([0.0; 3], case.motion).up_to(1.0);
        let hit = body::cast(&pair.placed(case), path, &Body::from(&pair.shapes[0]));
        black_box(&hit).as_ref().map_or(f32::INFINITY, |hit| hit.t * length(case))
    };
    let parry = |Pair { parry: [a, b], .. }: &Pair, case: &Case| {
        a.time_of_impact(b, case.pose.origin, case.pose.rotation, case.motion) * length(case)
    };
    // parry has time for only a few poses, so FCL checks on all of them that no impact is late.
    for pair @ Pair { name, fcl: [a, b], .. } in pairs {
        let is_late = |case: &&Case| {
            let share = (ours(pair, case) / length(case)).min(1.0) - 0.002 / length(case);
            let origin = Ray::new(case.pose.origin, case.motion).at(share.max(0.0));
            a.touches(b, &fcl_peer::Pose { origin, ..case.pose })
        };
        assert_eq!(pair.apart.iter().filter(is_late).count(), 0, "impacts are late on {name}");
    }
    table("Time of impact", pairs, |pair| &pair.apart, &ours, [None, Some(&parry)]);
}

/// `peers` are FCL and parry, where they take part.
fn table(
    title: &str,
    pairs: &[Pair],
    cases: fn(&Pair) -> &[Case],
    ours: Query,
    peers: [Option<Query>; 2],
) {
    const PEERS: [(&str, [Column; 3]); 2] = [
        ("FCL", [Figure("FCL's poses", 0), Figure("FCL, µs", 1), Ratio("Against FCL")]),
        ("parry", [Figure("parry's poses", 0), Figure("parry, µs", 0), Ratio("Against parry")]),
    ];
    let (mut columns, mut rivals) = (vec![Figure("hitscan, µs", 1)], Vec::new());
    for ((name, its_columns), query) in PEERS.into_iter().zip(peers) {
        if let Some(query) = query {
            columns.extend(its_columns);
            rivals.push((name, query));
        }
    }
    columns.extend((rivals.len() > 1).then_some(Ratio("Against the faster")));
    let mut table = Table::new(title, &columns);
    for pair in pairs {
        let cases = cases(pair);
        let [alone] = race([&mut || cases.iter().for_each(|case| _ = black_box(ours(pair, case)))]);
        let races = rivals.iter().map(|&(name, theirs)| versus(name, pair, cases, ours, theirs));
        let races: Vec<_> = races.collect();
        let least = races.iter().map(|&[.., ratio]| ratio).reduce(f64::min);
        let row = [&[alone * 1e6 / cases.len() as f64], races.as_flattened(), least.as_slice()];
        table.row(pair.name, &row.concat()[..columns.len()]);
    }
    table.finish();
}

/// Races both sides on as many of the first cases as the peer answers in a [`ROUND`], since it may
/// take a second for one. Returns their number, the peer's microseconds for each, and the ratio.
fn versus(name: &str, pair: &Pair, cases: &[Case], ours: Query, theirs: Query) -> [f64; 3] {
    let end = Instant::now() + ROUND * if models::asked_for("long") { 10 } else { 1 };
    let in_time = cases.iter().take_while(|_| Instant::now() < end);
    let expected: Vec<_> = in_time.map(|case| theirs(pair, case)).collect();
    let cases = &cases[..expected.len()];
    // The peers work in single precision, and parry iterates to a tolerance, so a graze may differ.
    let answers = cases.iter().map(|case| ours(pair, case)).zip(expected);
    let differ: Vec<_> = answers.filter(|&(a, b)| !(a == b || (a - b).abs() <= 0.02)).collect();
    assert!(differ.len() * 200 <= cases.len(), "hitscan and {name} disagree: {differ:?}");

    let round = |query: Query| cases.iter().for_each(|case| _ = black_box(query(pair, case)));
    let [peer, hitscan] = race([&mut || round(theirs), &mut || round(ours)]);
    [cases.len() as f64, peer * 1e6 / cases.len() as f64, peer / hitscan]
}

//! A heap of 50,000 solids against parry's `Compound`, and against a loop over them all.
//!
//! Words on the command line choose tables: `parry`, `loop`, `overlap`.

use hitscan::solid::{Builder, Node};
use hitscan::{Aabb, Collider, Counters, Hit, Isa, Line, Ray, SolidSet, Sphere};
use hitscan_tests::heap::{self, Piece};
use hitscan_tests::workloads::{inside_rays, outside_rays};
use peers::compound::Shapes;
use peers::models::chosen;
use peers::table::Column::{Figure, Ratio};
use peers::table::Table;
use peers::timing::race;
use std::cell::Cell;
use std::hint::black_box;

const COUNT: usize = 50_000;
const QUERIES: usize = 20_000;
const RADIUS: f32 = 0.5;

fn main() {
    let level = heap::cube(COUNT);
    let pieces = heap::scattered(COUNT, level, 1);
    println!("backend: {}", Isa::detect());
    for table in chosen(&["parry", "loop", "overlap"]) {
        match table {
            "parry" => against_parry(&pieces, level),
            "loop" => against_loop(&pieces, level),
            _ => heavy_overlap(&pieces),
        }
    }
}

fn t_of(hit: &Option<Hit>) -> f32 {
    hit.as_ref().map_or(f32::INFINITY, |hit| hit.t)
}

/// parry finds most contacts by iterating, and so differs on a few grazes in a thousand.
fn check_agreement(what: &str, ours: &[f32], theirs: &[f32]) {
    let differ = ours.iter().zip(theirs).filter(|(a, b)| a != b && (*a - *b).abs() > 0.05).count();
    assert!(differ * 200 <= ours.len(), "parry disagrees on {differ} {what}");
}

fn steps(set: &SolidSet, queries: usize, run: impl Fn(&Counted)) -> f64 {
    let counters = Counters::new();
    run(&set.query().count(&counters));
    (counters.nodes() + counters.primitives()) as f64 / queries as f64
}

type Counted<'a> = hitscan::Query<hitscan::solid::SetRef<'a>, fn(&Hit) -> bool, &'a Counters>;

fn against_parry(pieces: &[Piece], level: Aabb) {
    let solids = heap::solids(pieces);
    let (set, parry) = (heap::set(pieces), Shapes::new(&solids, false).build());
    let columns =
        [Figure("parry, ns", 0), Figure("hitscan, ns", 0), Ratio("Speed"), Figure("Steps", 1)];
    let mut table = Table::new("Against parry", &columns);
    let inside = inside_rays(level, QUERIES, 2);
    let short = inside.iter().map(|ray| ray.up_to(10.0)).collect();
    let workloads: [(&str, Vec<Ray>); 3] =
        [("from outside", outside_rays(level, QUERIES, 3)), ("inside", inside), ("10 long", short)];
    let ns = 1e9 / QUERIES as f64;
    for (name, rays) in &workloads {
        let [mut ours, mut theirs] = [(); 2].map(|()| vec![0.0; QUERIES]);
        let mut hits = vec![None; QUERIES];
        let [peer, single, batch] = race([
            &mut || parry.cast_rays(rays, &mut theirs),
            &mut || {
                let cast = |(&ray, t): (&Ray, &mut f32)| *t = t_of(black_box(&set.cast_ray(ray)));
                rays.iter().zip(&mut ours).for_each(cast);
            },
            &mut || set.cast_rays(rays, &mut hits).expect("there is room"),
        ]);
        check_agreement("rays", &ours, &theirs);
        assert!(hits.iter().map(t_of).eq(ours.iter().copied()));
        let count = steps(&set, QUERIES, |set| rays.iter().for_each(|&ray| _ = set.cast_ray(ray)));
        table.row(&format!("Rays, {name}"), &[peer * ns, single * ns, peer / single, count]);
        table.row("The same, batched", &[peer * ns, batch * ns, peer / batch, count]);

        let [peer, own] =
            race([&mut || parry.cast_spheres(rays, RADIUS, &mut theirs), &mut || {
                for (&ray, t) in rays.iter().zip(&mut ours) {
                    *t = t_of(black_box(&set.cast_sphere(ray, RADIUS)));
                }
            }]);
        check_agreement("sweeps", &ours, &theirs);
        let sweep = |set: &Counted| rays.iter().for_each(|&ray| _ = set.cast_sphere(ray, RADIUS));
        let count = steps(&set, QUERIES, sweep);
        table.row(&format!("Sphere sweeps, {name}"), &[peer * ns, own * ns, peer / own, count]);
    }

    // Each side starts from ready shapes. The last rival clears up, so that no other frees anything.
    let shapes = Shapes::new(&solids, true);
    let node =
        |piece: &Piece| Node::new("piece").with_tag("kind", "prop").with_solid(piece.solid());
    let root = Node::new("level").with_children(pieces.iter().map(node));
    let mut scratch = vec![Line::ZERO; Builder::scratch_for(COUNT)];
    let mut storage = vec![Line::ZERO; Builder::storage_for(COUNT, 6 * COUNT)];
    let (ready, heap) = (Cell::new(Some(shapes.clone())), Cell::new(None));
    let (built, optimized) = (Cell::new(None), Cell::new(None));
    let [peer, in_place, own, from_nodes, _] = race([
        &mut || heap.set(ready.take().map(Shapes::build)),
        &mut || {
            let set = Builder::new().build(&solids, &mut storage[..], &mut scratch);
            black_box(set.expect("there is room"));
        },
        &mut || built.set(SolidSet::build(&solids).ok()),
        &mut || optimized.set(SolidSet::optimize(&root).ok()),
        &mut || {
            assert!(heap.take().is_some() && built.take().is_some() && optimized.take().is_some());
            ready.set(Some(shapes.clone()));
        },
    ]);
    let named = SolidSet::optimize(&root).expect("the solids are sound");
    let columns = [
        Figure("parry, ms", 1),
        Figure("hitscan, ms", 1),
        Ratio("Speed"),
        Figure("Bytes a solid", 0),
    ];
    let mut table = Table::new("Build", &columns);
    let rows = [
        ("In the caller's memory", in_place, &set),
        ("On the heap", own, &set),
        ("From named nodes", from_nodes, &named),
    ];
    for (name, time, set) in rows {
        let bytes = set.size_in_bytes() as f64 / COUNT as f64;
        table.row(name, &[peer * 1e3, time * 1e3, peer / time, bytes]);
    }
}

/// How many solids the spheres touch in all.
fn touches(set: &impl Collider, spheres: &[Sphere]) -> usize {
    let mut count = 0;
    for &sphere in spheres {
        set.for_each_overlap(sphere, |hit| count += usize::from(black_box(hit).t == 0.0));
    }
    count
}

/// Prints a row for each set with its spheres, and returns the nanoseconds of one query.
fn time_spheres<const N: usize>(title: &str, rows: [(&str, &SolidSet, &[Sphere]); N]) -> [f64; N] {
    let mut rivals = rows.map(|(_, set, spheres)| move || _ = black_box(touches(set, spheres)));
    let seconds = race(rivals.each_mut().map(|rival| rival as &mut dyn FnMut()));
    let mut table = Table::new(title, &[Figure("ns", 0), Figure("Steps", 1), Figure("Hits", 1)]);
    std::array::from_fn(|row| {
        let (name, set, spheres) = rows[row];
        let hits = touches(set, spheres) as f64 / spheres.len() as f64;
        let ns = seconds[row] * 1e9 / spheres.len() as f64;
        table.row(name, &[ns, steps(set, spheres.len(), |set| _ = touches(set, spheres)), hits]);
        ns
    })
}

fn against_loop(pieces: &[Piece], level: Aabb) {
    let (set, giants) = (heap::set(pieces), heap::ground_and_giants(level, 3));
    let (both, looped) = (heap::set(&[pieces, &giants].concat()), heap::without_trees(&set));
    let eleven = heap::without_trees(&heap::set(&giants));
    let spheres = heap::probes(pieces, 100_000, 2);
    assert_eq!(touches(&set, &spheres[..20]), touches(&looped, &spheres[..20]));
    assert_eq!(touches(&both, &spheres), touches(&set, &spheres) + touches(&eleven, &spheres));
    let [plain, each, with_giants, only_giants] = time_spheres(
        "Spheres on solids",
        [
            ("The set", &set, &spheres),
            ("A loop over its solids", &looped, &spheres[..20]),
            ("The set, a ground plane and ten level-sized boxes", &both, &spheres),
            ("A loop over those eleven", &eleven, &spheres),
        ],
    );
    println!("\nThe set is {:.0}× as fast as the loop.", each / plain);
    println!("The eleven add {:.2} of their own cost.", (with_giants - plain) / only_giants);
}

fn heavy_overlap(pieces: &[Piece]) {
    let crowd = |side: f32| heap::scattered(COUNT, Aabb::new([0.0; 3], [side; 3]), 1);
    let (dense, stacked) = (crowd(20.0), crowd(0.0));
    let sized = |radius, count| -> Vec<_> {
        heap::probes(pieces, count, 2).into_iter().map(|ball| Sphere { radius, ..ball }).collect()
    };
    let set = heap::set(pieces);
    time_spheres(
        "Overlap and size",
        [
            ("Solids in a cube of side 20", &heap::set(&dense), &heap::probes(&dense, 2000, 2)),
            ("Solids all at one point", &heap::set(&stacked), &heap::probes(&stacked, 4, 2)),
            ("Query of radius 20", &set, &sized(20.0, 500)),
            ("Query that holds the level", &set, &sized(400.0, 4)),
        ],
    );
}

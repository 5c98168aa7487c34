//! The broad phase against parry and a uniform grid: a rebuild over moved spheres, and all the pairs that touch.
//!
//! Words on the command line choose tables: `small`, `large`, `grid`, `threads` and `traversals`.

use hitscan::broad::{Found, Options, Tree};
use hitscan::{Isa, Sphere, Threads};
use hitscan_tests::particles::{Spread, jostle};
use hitscan_tests::{Rng, allocations};
use peers::models;
use peers::parry_pairs::ParryPairs;
use peers::table::Column::{Figure, Ratio};
use peers::table::Table;
use peers::timing::{race, race_wall};
use peers::uniform_grid::UniformGrid;

#[global_allocator]
static ALLOCATOR: allocations::Counting = allocations::Counting;

fn main() {
    println!("backend: {}", Isa::detect());
    for table in models::chosen(&["small", "large", "grid", "threads", "traversals"]) {
        match table {
            "small" => against_parry(100_000, &Spread::ALL),
            "large" => against_parry(1_000_000, &[Spread::Uniform]),
            "grid" => against_grid(),
            "threads" => threads(1_000_000),
            _ => traversals(100_000),
        }
    }
}

/// Three frames of moving spheres.
fn frames(spread: Spread, count: usize) -> [Vec<Sphere>; 3] {
    let mut rng = Rng::new(1);
    let mut spheres = spread.spheres(count, &mut rng);
    [(); 3].map(|()| {
        jostle(&mut spheres, &mut rng);
        spheres.clone()
    })
}

/// A rival that takes the next frame each time.
fn stepping(frames: &[Vec<Sphere>], mut step: impl FnMut(&[Sphere])) -> impl FnMut() {
    let mut frames = frames.iter().cycle();
    move || step(frames.next().expect("there are frames"))
}

fn against_parry(count: usize, spreads: &[Spread]) {
    let columns = [
        Figure("pairs", 0),
        Figure("hitscan, ms", 1),
        Figure("parry binned", 1),
        Figure("parry PLOC", 1),
        Ratio("against the faster"),
        Figure("allocations", 0),
    ];
    let mut table = Table::new(&format!("Rebuild and all pairs, {count} spheres"), &columns);
    for &spread in spreads {
        let frames = frames(spread, count);
        let (mut tree, mut found): (Tree, _) = (Tree::default(), Found::new());
        let mut step = |spheres: &[Sphere]| {
            tree.rebuild(spheres).expect("the spheres are sound");
            found.fill(tree.pairs());
        };
        step(&frames[0]);
        let allocated = allocations::during(|| frames.iter().for_each(|frame| step(frame)));
        let [mut binned, mut ploc] = ParryPairs::both(&frames[0]);
        let [ours, by_bins, by_ploc] = race([
            &mut stepping(&frames, step),
            &mut stepping(&frames, |spheres| binned.step(spheres)),
            &mut stepping(&frames, |spheres| ploc.step(spheres)),
        ])
        .map(|seconds| seconds * 1e3);

        found.sort_unstable();
        for mut theirs in [binned.pairs, ploc.pairs] {
            theirs.sort_unstable();
            assert!(*found == theirs, "{} pairs against parry's {}", found.len(), theirs.len());
        }
        let ratio = by_bins.min(by_ploc) / ours;
        let row = [found.len() as f64, ours, by_bins, by_ploc, ratio, allocated as f64];
        table.row(&format!("{spread:?}"), &row);
    }
}

/// The grid takes only spheres of one radius.
fn against_grid() {
    let columns = [
        Figure("hitscan, ms", 2),
        Ratio("against the plain grid"),
        Ratio("against the grid in lanes"),
    ];
    let mut table = Table::new("Rebuild and all pairs of equal spheres", &columns);
    for (spread, count) in
        [(Spread::Uniform, 100_000), (Spread::Clustered, 100_000), (Spread::Uniform, 1_000_000)]
    {
        let frames = frames(spread, count);
        let (mut tree, mut found): (Tree, _) = (Tree::default(), Found::new());
        let [mut plain, mut in_lanes] = [(); 2].map(|()| UniformGrid::default());
        let [ours, by_plain, by_lanes] = race([
            &mut stepping(&frames, |spheres| {
                tree.rebuild(spheres).expect("the spheres are sound");
                found.fill(tree.pairs());
            }),
            &mut stepping(&frames, |spheres| plain.step_plain(spheres)),
            &mut stepping(&frames, |spheres| in_lanes.step_in_lanes(spheres)),
        ]);
        found.sort_unstable();
        for mut theirs in [plain.pairs, in_lanes.pairs] {
            theirs.sort_unstable();
            assert!(*found == theirs, "{} pairs against the grid's {}", found.len(), theirs.len());
        }
        table.row(&format!("{count} {spread:?}"), &[ours * 1e3, by_plain / ours, by_lanes / ours]);
    }
}

fn threads(count: usize) {
    let columns = [Figure("1 thread, ms", 1), Figure("2 threads", 1), Ratio("gain")];
    let mut table = Table::new(&format!("Rebuild and all pairs, {count} spheres"), &columns);
    let frames = frames(Spread::Uniform, count);
    let rival = |threads| {
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads start");
        let (mut tree, mut found): (Tree, _) =
            (Tree::new(Options::new().workers(&Threads)), Found::new());
        stepping(&frames, move |spheres| {
            pool.install(|| {
                tree.rebuild(spheres).expect("the spheres are sound");
                found.par_fill(tree.pairs());
            });
        })
    };
    let [one, two] = race_wall([&mut rival(1), &mut rival(2)]);
    table.row("Uniform", &[one * 1e3, two * 1e3, one / two]);
}

fn traversals(count: usize) {
    let columns = [Figure("ms", 2), Figure("checks a sphere", 1)];
    let mut table = Table::new(&format!("Each step apart, {count} uniform spheres"), &columns);
    let frames = frames(Spread::Uniform, count);
    let [tree, mut rebuilt, mut refitted] =
        [(); 3].map(|()| Tree::build(&frames[0]).expect("the spheres are sound"));
    let [mut a, mut b, mut c] = [(); 3].map(|()| Found::new());
    let (mut scratch, mut checks) = (vec![0; 1 << 16], [0; 5]);
    let [.., by_depth, by_breadth, by_leaf] = &mut checks;
    let times = race([
        &mut stepping(&frames, |spheres| rebuilt.rebuild(spheres).expect("the spheres are sound")),
        &mut stepping(&frames, |spheres| refitted.refit(spheres).expect("the spheres are sound")),
        &mut || *by_depth = a.fill(tree.pairs()).checks,
        &mut || {
            *by_breadth =
                b.fill(tree.pairs().breadth_first(&mut scratch).expect("there is room")).checks
        },
        &mut || *by_leaf = c.fill(tree.pairs().leaf_against_tree()).checks,
    ]);
    assert!(a.len() == b.len() && a.len() == c.len());
    let names = [
        "rebuild",
        "refit",
        "pairs, depth first",
        "pairs, breadth first",
        "pairs, leaf against tree",
    ];
    for ((name, seconds), checks) in names.into_iter().zip(times).zip(checks) {
        table.row(name, &[seconds * 1e3, checks as f64 / count as f64]);
    }
}

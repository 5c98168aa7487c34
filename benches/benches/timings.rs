//! Times every job: `cargo bench -p hitscan-benches --features timings --bench timings -- [FILTER]`.

use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for job in hitscan_benches::jobs() {
        let mut work = None;
        criterion.bench_function(&job.name, |bencher| {
            bencher.iter(work.get_or_insert_with(&job.prepare))
        });
    }
    criterion.final_summary();
}

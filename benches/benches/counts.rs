//! Counts the instructions of the job that `HITSCAN_JOB` names, or else of the first.

#![allow(missing_docs, reason = "the harness generates public items")]

use hitscan_benches::{Work, jobs};
use iai_callgrind::{LibraryBenchmarkConfig, library_benchmark, library_benchmark_group, main};

fn prepare() -> Work {
    let name = std::env::var("HITSCAN_JOB").ok();
    let job = jobs().into_iter().find(|job| name.as_ref().is_none_or(|name| *name == job.name));
    (job.expect("HITSCAN_JOB names a job").prepare)()
}

// The work is returned so that freeing it is not counted.
#[library_benchmark]
#[bench::job(prepare())]
fn count(mut work: Work) -> Work {
    work();
    work
}

library_benchmark_group!(name = job; benchmarks = count);
main!(
    config = LibraryBenchmarkConfig::default().pass_through_env("HITSCAN_JOB");
    library_benchmark_groups = job
);

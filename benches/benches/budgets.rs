//! Holds every job's instruction count to its budget:
//! `cargo bench -p hitscan-benches --features counts --bench budgets -- [--update] [FILTER]`.
//!
//! It fails on a rise above 2%, on a job with no budget and on a budget with no job. `--update` makes
//! the counts the budgets. iai-callgrind's own baselines would not do: a missing one passes, and their
//! files hold absolute paths.

use std::collections::BTreeMap;
use std::process::{Command, ExitCode};
use std::{env, fs, thread};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/budgets.tsv");
const ALLOWED_RISE: f64 = 0.02;

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn count(job: &str) -> u64 {
    let report = output(
        Command::new(env!("CARGO"))
            .args([
                "bench",
                "-q",
                "-p",
                "hitscan-benches",
                "--features",
                "counts",
                "--bench",
                "counts",
            ])
            .args(["--", "--callgrind-args=--cache-sim=no"])
            .env("HITSCAN_JOB", job)
            .env("IAI_CALLGRIND_COLOR", "never")
            .env("IAI_CALLGRIND_HOME", format!("{}/counts/{job}", env!("CARGO_TARGET_TMPDIR"))),
    );
    let count = report
        .split_once("Instructions:")
        .and_then(|(_, rest)| rest.split('|').next()?.trim().parse().ok());
    count.filter(|&count| count > 0).unwrap_or_else(|| panic!("{job} has no count in:\n{report}"))
}

fn count_all(jobs: &[&str]) -> BTreeMap<String, u64> {
    let threads = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        let share = |first| {
            let jobs = jobs.iter().skip(first).step_by(threads);
            scope.spawn(move || jobs.map(|&job| (job.to_owned(), count(job))).collect::<Vec<_>>())
        };
        let workers: Vec<_> = (0..threads).map(share).collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().expect("every count succeeds"))
            .collect()
    })
}

fn main() -> ExitCode {
    let update = env::args().any(|argument| argument == "--update");
    let filter =
        env::args().skip(1).find(|argument| !argument.starts_with("--")).unwrap_or_default();
    let jobs = hitscan_benches::jobs();
    let names: Vec<_> =
        jobs.iter().map(|job| &*job.name).filter(|name| name.contains(&filter)).collect();
    assert!(!names.is_empty(), "no job's name contains {filter:?}");
    let counts = count_all(&names);

    let text = fs::read_to_string(FILE).unwrap_or_default();
    let rows =
        text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('\t'));
    let mut budgets: BTreeMap<_, u64> = rows
        .map(|(job, budget)| (job.to_owned(), budget.parse().expect("a budget is a number")))
        .collect();
    let heading =
        format!("# Instructions on x86-64 with {}", output(Command::new("rustc").arg("-V")));
    if update {
        budgets.retain(|job, _| !job.contains(&filter));
        budgets.extend(counts.clone());
        let rows: String =
            budgets.iter().map(|(job, budget)| format!("{job}\t{budget}\n")).collect();
        fs::write(FILE, heading + &rows).expect("the budgets can be written");
    } else if !text.starts_with(&heading) {
        println!("note: the budgets were counted with another compiler");
    }

    let mut failures = 0;
    for (job, &count) in &counts {
        let rise = budgets.remove(job).map(|budget| count as f64 / budget as f64 - 1.0);
        let verdict = match rise {
            Some(rise) if rise <= ALLOWED_RISE => "",
            Some(_) => "  OVER BUDGET",
            None => "  NO BUDGET",
        };
        failures += usize::from(!verdict.is_empty());
        println!("{job:<36}{count:>12}{:>+8.1}%{verdict}", rise.unwrap_or(0.0) * 100.0);
    }
    for job in budgets.keys().filter(|job| job.contains(&filter)) {
        failures += 1;
        println!("{job:<36}  NO SUCH JOB on this CPU");
    }
    if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

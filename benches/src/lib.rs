//! What the benchmarks share: the jobs, each of which is both timed and counted.
//!
//! `benches/timings.rs` times them with criterion. `benches/counts.rs` counts their instructions with
//! iai-callgrind, and `benches/budgets.rs` holds the counts to `budgets.tsv`.

mod bodies;
mod broad;
mod characters;
mod compact;
mod contour;
mod convex;
mod files;
mod heights;
mod hulls;
mod rays;
mod scenes;
mod solids;
mod sweeps;
mod voxel;
mod winding;

use hitscan::Isa;

/// Work that is ready to run, again and again.
pub type Work = Box<dyn FnMut()>;

/// A named piece of work.
pub struct Job {
    /// `area/job`, and `/backend` if it runs on each.
    pub name: String,
    /// Does the set-up, which is not measured.
    pub prepare: Box<dyn Fn() -> Work>,
}

impl Job {
    fn new(name: &str, prepare: impl Fn() -> Work + 'static) -> Job {
        Job { name: name.to_owned(), prepare: Box::new(prepare) }
    }

    /// One job for each backend of this CPU.
    fn on_each_isa(name: &str, prepare: impl Fn(Isa) -> Work + Copy + 'static) -> Vec<Job> {
        Isa::available()
            .map(|isa| Job::new(&format!("{name}/{isa}"), move || prepare(isa)))
            .collect()
    }
}

impl std::fmt::Debug for Job {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}

/// Every job.
pub fn jobs() -> Vec<Job> {
    let mut jobs = Vec::new();
    jobs.extend(bodies::jobs());
    jobs.extend(broad::jobs());
    jobs.extend(characters::jobs());
    jobs.extend(files::jobs());
    jobs.extend(rays::jobs());
    jobs.extend(compact::jobs());
    jobs.extend(scenes::jobs());
    jobs.extend(solids::jobs());
    jobs.extend(hulls::jobs());
    jobs.extend(voxel::jobs());
    jobs.extend(heights::jobs());
    jobs.extend(contour::jobs());
    jobs.extend(sweeps::jobs());
    jobs.extend(winding::jobs());
    jobs.extend(convex::jobs());
    jobs
}

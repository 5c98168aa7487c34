//! Ten million triangles and ten million volumes. Each is built at three sizes, to show how time and
//! memory grow, and a sample of the answers at each size is checked against brute force.
//!
//! Words on the command line choose tables: `meshes` and `volumes`. It needs about 3 GB.

mod meshes;
mod peak;
mod volumes;

use std::time::Instant;

#[global_allocator]
static ALLOCATOR: peak::Tracking = peak::Tracking;

const SIZES: [usize; 3] = [100_000, 1_000_000, 10_000_000];

fn main() {
    for table in peers::models::chosen(&["meshes", "volumes"]) {
        match table {
            "meshes" => meshes::run(),
            _ => volumes::run(),
        }
    }
}

/// What `work` on `count` items gives, and its cost: milliseconds, nanoseconds over n log₂ n, and the
/// most bytes an item that it held at once.
fn measure<T>(count: usize, work: impl FnOnce() -> T) -> (T, [f64; 3]) {
    let (start, count) = (Instant::now(), count as f64);
    let (result, bytes) = peak::during(work);
    let seconds = start.elapsed().as_secs_f64();
    (result, [seconds * 1e3, seconds * 1e9 / (count * count.log2()), bytes as f64 / count])
}

//! Times rivals in interleaved rounds, so that a noisy moment does not favour one of them.

use std::time::Instant;

const ROUNDS: usize = 7;

fn thread_seconds() -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a live `timespec`.
    let status = unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    assert_eq!(status, 0, "the thread's clock cannot be read");
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}

fn best<const N: usize>(mut rivals: [&mut dyn FnMut(); N], clock: impl Fn() -> f64) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..ROUNDS {
        for (rival, best) in rivals.iter_mut().zip(&mut best) {
            let start = clock();
            rival();
            *best = best.min(clock() - start);
        }
    }
    best
}

/// Each rival's best time, in seconds of this thread's CPU time.
pub fn race<const N: usize>(rivals: [&mut dyn FnMut(); N]) -> [f64; N] {
    best(rivals, thread_seconds)
}

/// Each rival's best time by the wall clock, for work on several threads.
pub fn race_wall<const N: usize>(rivals: [&mut dyn FnMut(); N]) -> [f64; N] {
    let start = Instant::now();
    best(rivals, || start.elapsed().as_secs_f64())
}

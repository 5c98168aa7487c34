//! Holds back Ctrl-C and the other signals that end the command while it has temporary files.

use std::ffi::c_int;
use std::io;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

#[cfg(unix)]
const SIGNALS: [c_int; 5] =
    [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT, libc::SIGXFSZ];
#[cfg(not(unix))]
const SIGNALS: [c_int; 2] = [libc::SIGINT, libc::SIGTERM];

/// The signal that is being held back, or 0.
static PENDING: AtomicI32 = AtomicI32::new(0);

extern "C" fn hold(signal: c_int) {
    PENDING.store(signal, Relaxed);
}

/// Runs `work`, and only then lets a signal end the process. Long work must [`check`] often.
pub fn defer<T>(work: impl FnOnce() -> T) -> T {
    let set = |signal, handler| {
        // SAFETY: the handler is `hold`, which only stores to an atomic, or the one from before.
        unsafe { libc::signal(signal, handler) }
    };
    let previous = SIGNALS.map(|signal| {
        // One that is ignored, as under `nohup`, stays so.
        let previous = set(signal, hold as *const () as libc::sighandler_t);
        if previous == libc::SIG_IGN {
            set(signal, previous);
        }
        (signal, previous)
    });
    let result = work();
    for (signal, handler) in previous {
        set(signal, handler);
    }
    if let signal @ 1.. = PENDING.swap(0, Relaxed) {
        // SAFETY: `raise` takes no pointers, and the signal is one of `SIGNALS`.
        unsafe { libc::raise(signal) };
    }
    result
}

/// Fails if a signal is being held back.
pub fn check() -> io::Result<()> {
    // Not `ErrorKind::Interrupted`, which tells a writer to try again.
    if PENDING.load(Relaxed) == 0 { Ok(()) } else { Err(io::Error::other("interrupted")) }
}

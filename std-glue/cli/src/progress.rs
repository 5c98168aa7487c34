//! Progress bars, drawn only where standard error is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar of `steps` steps, which clears itself when dropped.
pub fn bar(task: &'static str, steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(steps)
        .with_style(style)
        .with_message(task)
        .with_finish(ProgressFinish::AndClear)
}

/// Runs work that cannot say how far it is, behind a spinner with the time so far.
pub fn during<T>(task: &'static str, work: impl FnOnce() -> T) -> T {
    let style = ProgressStyle::with_template("{msg} {spinner} {elapsed}")
        .unwrap_or_else(|_| ProgressStyle::default_spinner());
    let spinner = bar(task, 0).with_style(style);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(100));
    }
    work()
}

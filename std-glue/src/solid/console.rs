//! A ready progress bar.

use std::ops::ControlFlow;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A callback for [`Optimizer::progress`](super::Optimizer::progress) that draws a bar on standard
/// error, if that is a terminal. The bar goes when the work is done or the callback is dropped.
///
/// ```
/// use hitscan::solid::{Node, Optimizer, console_bar};
///
/// let set = Optimizer::new().progress(&console_bar("colliders")).optimize(&Node::new("level"))?;
/// # Ok::<(), hitscan::solid::OptimizeError>(())
/// ```
pub fn console_bar(task: &str) -> impl Fn(f32) -> ControlFlow<()> + use<> {
    const STEPS: u64 = 1000;
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(STEPS)
        .with_style(style)
        .with_message(task.to_owned())
        .with_finish(ProgressFinish::AndClear);
    move |done| {
        bar.set_position((done * STEPS as f32) as u64);
        if done >= 1.0 {
            bar.finish_and_clear();
        }
        ControlFlow::Continue(())
    }
}

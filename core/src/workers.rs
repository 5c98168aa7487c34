//! How a build borrows threads that this crate cannot start.

use core::fmt;

/// A pool of threads. Implement it to run builds on an engine's own job system.
pub trait Workers: Sync {
    /// How many tasks can run at once.
    fn count(&self) -> usize;

    /// Calls each of the two once, side by side if it can, and returns when both are done. They may
    /// call this in turn.
    fn join(&self, left: &mut (dyn FnMut() + Send), right: &mut (dyn FnMut() + Send));
}

/// The most pieces into which a step of the build is cut.
pub(crate) const MAX_TASKS: usize = 32;

/// The threads for one step of a build, or none.
#[derive(Clone, Copy)]
pub struct Scheduler(Option<&'static dyn Workers>);

impl Scheduler {
    pub const SERIAL: Self = Self(None);

    pub const fn of(workers: &'static dyn Workers) -> Self {
        Self(Some(workers))
    }

    /// The same threads, if a pass over this many items repays waking them.
    #[inline]
    pub fn for_pass(self, items: usize) -> Self {
        Self(self.0.filter(|workers| items >= 1 << 13 && workers.count() > 1))
    }

    /// The same threads, which are awake already, if this many items repay a task of their own. Small
    /// tasks let all the threads finish together.
    #[inline]
    pub fn for_items(self, items: usize) -> Self {
        Self(self.0.filter(|_| items >= 1 << 9))
    }

    /// The same threads, for a small step whose shared form is not worth a microcontroller's flash.
    #[cfg_attr(optimized, inline(always))]
    pub fn unless_microcontroller(self) -> Self {
        if cfg!(microcontroller) { Self::SERIAL } else { self }
    }

    pub fn is_serial(self) -> bool {
        self.0.is_none()
    }

    /// How many tasks can run at once.
    pub fn threads(self) -> usize {
        self.0.map_or(1, Workers::count)
    }

    /// The length, never zero, of the pieces into which to cut this many items.
    pub fn piece(self, items: usize) -> usize {
        items.div_ceil(if self.is_serial() { 1 } else { MAX_TASKS }).max(1)
    }

    /// Calls both, side by side if it can.
    #[cfg_attr(optimized, inline(always))]
    pub fn join<R: Send>(
        self,
        mut left: impl FnMut() -> R + Send,
        mut right: impl FnMut() -> R + Send,
    ) -> [R; 2] {
        let Some(workers) = self.0 else { return [left(), right()] };
        let (mut first, mut second) = (None, None);
        workers.join(&mut || first = Some(left()), &mut || second = Some(right()));
        [first.unwrap_or_else(left), second.unwrap_or_else(right)]
    }

    /// Does `work` on each of at most [`MAX_TASKS`] tasks.
    pub fn each<T: Send>(self, tasks: impl Iterator<Item = T>, work: impl Fn(T) + Sync) {
        self.reduce(tasks, work, |(), ()| ());
    }

    /// Does `work` on each of at most [`MAX_TASKS`] tasks, and merges the results in order.
    pub fn reduce<T: Send, R: Send>(
        self,
        tasks: impl Iterator<Item = T>,
        work: impl Fn(T) -> R + Sync,
        merge: fn(R, R) -> R,
    ) -> Option<R> {
        match self.0 {
            None => tasks.map(work).reduce(merge),
            Some(_) => share(self, tasks, &work, merge),
        }
    }
}

impl fmt::Debug for Scheduler {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Scheduler").field(&self.threads()).finish()
    }
}

/// Not inlined, so that a build without threads does not keep the list of tasks on its stack.
#[inline(never)]
fn share<T: Send, R: Send>(
    scheduler: Scheduler,
    mut tasks: impl Iterator<Item = T>,
    work: &(dyn Fn(T) -> R + Sync),
    merge: fn(R, R) -> R,
) -> Option<R> {
    let mut list: [_; MAX_TASKS] = core::array::from_fn(|_| tasks.next());
    debug_assert!(tasks.next().is_none());
    halve(scheduler, &mut list, work, merge)
}

fn halve<T: Send, R: Send>(
    scheduler: Scheduler,
    tasks: &mut [Option<T>],
    work: &(dyn Fn(T) -> R + Sync),
    merge: fn(R, R) -> R,
) -> Option<R> {
    if let [task] = tasks {
        return task.take().map(work);
    }
    let (left, right) = tasks.split_at_mut(tasks.len() / 2);
    let halves = scheduler
        .join(|| halve(scheduler, left, work, merge), || halve(scheduler, right, work, merge));
    halves.into_iter().flatten().reduce(merge)
}

//! How a build borrows threads that this crate cannot start.

/// A pool of threads. Implement it to run builds on an engine's own job system.
pub trait Workers: Sync {
    /// How many tasks can run at once.
    fn count(&self) -> usize;

    /// Calls each of the two once, side by side if it can, and returns when both are done. They may
    /// call this in turn.
    fn join(&self, left: &mut (dyn FnMut() + Send), right: &mut (dyn FnMut() + Send));
}

/// The most pieces into which a step of the build is cut.
pub(super) const MAX_TASKS: usize = 32;

/// The threads for one build, if it is large enough to repay them.
#[derive(Clone, Copy)]
pub(super) struct Crew(Option<&'static dyn Workers>);

impl Crew {
    pub fn new(workers: Option<&'static dyn Workers>, items: usize) -> Self {
        Self(workers).for_items(items)
    }

    /// The same threads, if they are worth using on this many items.
    pub fn for_items(self, items: usize) -> Self {
        /// With fewer, waking a thread costs more than it saves.
        const MIN_ITEMS: usize = 1 << 14;
        Self(self.0.filter(|workers| items >= MIN_ITEMS && workers.count() > 1))
    }

    pub fn is_alone(self) -> bool {
        self.0.is_none()
    }

    /// The length, never zero, of the pieces into which to cut this many items.
    pub fn piece(self, items: usize) -> usize {
        items.div_ceil(if self.is_alone() { 1 } else { MAX_TASKS }).max(1)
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
            Some(workers) => share(workers, tasks, &work, merge),
        }
    }
}

/// Apart from its caller, so that a build without threads does not pay for the list in stack.
#[inline(never)]
fn share<T: Send, R: Send>(
    workers: &dyn Workers,
    mut tasks: impl Iterator<Item = T>,
    work: &(dyn Fn(T) -> R + Sync),
    merge: fn(R, R) -> R,
) -> Option<R> {
    let mut list: [_; MAX_TASKS] = core::array::from_fn(|_| tasks.next());
    debug_assert!(tasks.next().is_none());
    halve(workers, &mut list, work, merge)
}

fn halve<T: Send, R: Send>(
    workers: &dyn Workers,
    tasks: &mut [Option<T>],
    work: &(dyn Fn(T) -> R + Sync),
    merge: fn(R, R) -> R,
) -> Option<R> {
    if let [task] = tasks {
        return task.take().map(work);
    }
    let (left, right) = tasks.split_at_mut(tasks.len() / 2);
    let (mut first, mut second) = (None, None);
    workers.join(&mut || first = halve(workers, left, work, merge), &mut || {
        second = halve(workers, right, work, merge);
    });
    first.into_iter().chain(second).reduce(merge)
}

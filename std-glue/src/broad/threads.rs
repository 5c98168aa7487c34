//! Queries on rayon's threads.

use hitscan_core::broad::{Filter, Query, Question, Report};

use super::found::{Found, collect};

impl<T: Copy + Default + Send + Sync> Found<T> {
    /// [`Found::fill`] on the current rayon pool, with the same results in the same order.
    pub fn par_fill<Q, F>(&mut self, query: Query<Q, F>) -> Report
    where
        Q: Question<Item = T> + Send,
        F: Filter<T> + Clone + Send,
    {
        /// Enough that threads which finish early find more to do.
        const TASKS_PER_THREAD: usize = 16;
        let threads = rayon::current_num_threads();
        if threads == 1 {
            return self.fill(query);
        }
        self.pieces.resize_with(threads * TASKS_PER_THREAD, Vec::new);
        let report = answer(query, &mut self.pieces);
        let total = length(&self.pieces);
        if total > self.items.capacity() {
            self.items = Vec::with_capacity(2 * total);
        }
        self.items.resize(total, T::default());
        concatenate(&self.pieces, &mut self.items);
        report
    }
}

/// Shares `query` out among `pieces`, in order.
fn answer<Q, F>(mut query: Query<Q, F>, pieces: &mut [Vec<Q::Item>]) -> Report
where
    Q: Question<Item: Send> + Send,
    F: Filter<Q::Item> + Clone + Send,
{
    if pieces.len() > 1
        && let Some(later) = query.split()
    {
        let (left, right) = pieces.split_at_mut(pieces.len() / 2);
        let (first, second) = rayon::join(|| answer(query, left), || answer(later, right));
        return first + second;
    }
    pieces.iter_mut().for_each(Vec::clear);
    // Neighbouring vectors share a cache line, so the one being pushed to is moved out of it.
    let mut piece = std::mem::take(&mut pieces[0]);
    let report = collect(query, &mut piece);
    pieces[0] = piece;
    report
}

fn length<T>(pieces: &[Vec<T>]) -> usize {
    pieces.iter().map(Vec::len).sum()
}

fn concatenate<T: Copy + Send + Sync>(pieces: &[Vec<T>], whole: &mut [T]) {
    if let [piece] = pieces {
        return whole.copy_from_slice(piece);
    }
    let (left, right) = pieces.split_at(pieces.len() / 2);
    let (front, back) = whole.split_at_mut(length(left));
    rayon::join(|| concatenate(left, front), || concatenate(right, back));
}

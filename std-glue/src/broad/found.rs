//! A buffer for results that is kept from one step to the next.

use std::ops::{Deref, DerefMut};

use hitscan_core::broad::{Filter, Query, Question, Report};

/// The results of the last query that filled it, as a slice.
///
/// Whenever it has to grow it leaves room for as many results again, so a number that varies from
/// step to step causes no further allocation.
#[derive(Clone, Debug)]
pub struct Found<T> {
    pub(super) items: Vec<T>,
    /// The results of each task of a threaded query, before they are joined.
    #[cfg(feature = "rayon")]
    pub(super) pieces: Vec<Vec<T>>,
}

impl<T> Found<T> {
    /// An empty buffer.
    pub const fn new() -> Self {
        Self {
            items: Vec::new(),
            #[cfg(feature = "rayon")]
            pieces: Vec::new(),
        }
    }

    /// Replaces the contents with the results of `query`.
    pub fn fill<Q: Question<Item = T>>(&mut self, query: Query<Q, impl Filter<T>>) -> Report {
        collect(query, &mut self.items)
    }
}

pub(super) fn collect<Q: Question>(
    query: Query<Q, impl Filter<Q::Item>>,
    items: &mut Vec<Q::Item>,
) -> Report {
    /// Small counts vary by more than their own size.
    const SPARE: usize = 64;
    let capacity = items.capacity();
    items.clear();
    let report = query.for_each(|item| items.push(item));
    if items.len() > capacity || capacity == 0 {
        items.reserve_exact(items.len() + SPARE);
    }
    report
}

impl<T> Default for Found<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Deref for Found<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Found<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<T> From<Found<T>> for Vec<T> {
    fn from(found: Found<T>) -> Self {
        found.items
    }
}

impl<'a, T> IntoIterator for &'a Found<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.iter()
    }
}

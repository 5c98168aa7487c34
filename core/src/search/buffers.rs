//! Collectors that keep the first hits in a caller's buffer.

use super::collector::{Collector, DONE};
use super::hit::Hit;

/// What a query wrote to a buffer of hits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Written {
    /// How many hits are at the start of the buffer.
    pub count: usize,
    /// Whether there were later ones that did not fit.
    pub more: bool,
}

/// Keeps the nearest crossings of a ray that fit in a buffer, with one for each shared edge or vertex.
///
/// They are held as a sorted run. Hits arrive roughly in order, so an insertion moves few of them.
pub(crate) struct Crossings<'a> {
    hits: &'a mut [Hit],
    pub(crate) written: Written,
}

impl<'a> Crossings<'a> {
    #[inline]
    pub(crate) fn new(hits: &'a mut [Hit]) -> Self {
        Crossings { hits, written: Written::default() }
    }
}

impl Collector for Crossings<'_> {
    fn limit(&self) -> f32 {
        // Until one hit has overflowed the buffer, a farther one could still set `more`.
        match self.written.more {
            true => self.hits.last().map_or(DONE, |last| last.t),
            false => f32::INFINITY,
        }
    }

    fn take(&mut self, hit: &Hit) {
        let kept = &self.hits[..self.written.count];
        let place = kept.partition_point(|other| other.order(hit).is_le());
        let mut end = kept.len();

        let same_t = |other: &&Hit| hit.site != 0 && other.t == hit.t;
        let same_crossing = |other: &Hit| other.site == hit.site && other.point == hit.point;
        if kept[..place].iter().rev().take_while(same_t).any(same_crossing) {
            return;
        }
        if let Some(twin) = kept[place..].iter().take_while(same_t).position(same_crossing) {
            end = place + twin;
        } else if end < self.hits.len() {
            self.written.count += 1;
        } else {
            self.written.more = true;
            if place == end {
                return;
            }
            end -= 1;
        }
        self.hits.copy_within(place..end, place + 1);
        self.hits[place] = *hit;
    }
}

/// Keeps the least hits by the tie rule that fit in a buffer.
///
/// All of an overlap's hits share a `t` and arrive in the tree's order, so a sorted run would take
/// quadratic time. Once the buffer overflows it is a heap, with the greatest first.
pub(crate) struct FirstHits<'a> {
    hits: &'a mut [Hit],
    written: Written,
}

impl<'a> FirstHits<'a> {
    #[inline]
    pub(crate) fn new(hits: &'a mut [Hit]) -> Self {
        FirstHits { hits, written: Written::default() }
    }

    /// Puts the hits in order.
    pub(crate) fn finish(self) -> Written {
        self.hits[..self.written.count].sort_unstable_by(Hit::order);
        self.written
    }

    fn sift_down(&mut self, mut parent: usize) {
        let hits = &mut *self.hits;
        let children = |parent| 2 * parent + 1..(2 * parent + 3);
        while let Some(child) = children(parent)
            .take_while(|&child| child < hits.len())
            .max_by(|&a, &b| Hit::order(&hits[a], &hits[b]))
            .filter(|&child| Hit::order(&hits[child], &hits[parent]).is_gt())
        {
            hits.swap(parent, child);
            parent = child;
        }
    }
}

impl Collector for FirstHits<'_> {
    fn limit(&self) -> f32 {
        match self.written.more {
            true => self.hits.first().map_or(DONE, |greatest| greatest.t),
            false => f32::INFINITY,
        }
    }

    fn take(&mut self, hit: &Hit) {
        if let Some(place) = self.hits.get_mut(self.written.count) {
            (*place, self.written.count) = (*hit, self.written.count + 1);
            return;
        }
        if !core::mem::replace(&mut self.written.more, true) {
            (0..self.hits.len() / 2).rev().for_each(|parent| self.sift_down(parent));
        }
        if self.hits.first().is_some_and(|greatest| Hit::order(hit, greatest).is_lt()) {
            self.hits[0] = *hit;
            self.sift_down(0);
        }
    }
}

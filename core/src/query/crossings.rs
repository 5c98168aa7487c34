//! All hits along a ray, sorted, with one for each shared edge or vertex.

use super::{Hit, Sink};

/// What a query wrote to a buffer of hits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Crossings {
    /// How many hits are at the start of the buffer.
    pub count: usize,
    /// Whether there were farther ones that did not fit.
    pub more: bool,
}

/// Keeps the nearest hits that fit in a buffer.
///
/// They are held as a sorted run. Hits arrive roughly in order, so an insertion moves few of them,
/// except among equal `t`, where the order is the tree's.
pub(crate) struct Sorted<'a> {
    hits: &'a mut [Hit],
    pub(crate) written: Crossings,
}

impl<'a> Sorted<'a> {
    #[inline]
    pub(crate) fn new(hits: &'a mut [Hit]) -> Self {
        Sorted { hits, written: Crossings::default() }
    }
}

impl Sink for Sorted<'_> {
    fn limit(&self) -> f32 {
        // Until one hit has been turned away, a farther one could still set the flag.
        match self.written.more {
            true => self.hits.last().map_or(super::DONE, |last| last.t),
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

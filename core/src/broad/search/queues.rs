//! Breadth-first descent through a chain of queues.
//!
//! Whether two nodes overlap is unpredictable, and a branch on it would cost more than the test. So
//! each step runs as a loop without branches, from one queue into the next. Queue `s` holds the
//! pairs that are `s` steps from the leaves. Pairs leave in the order in which they came, so the
//! order of results does not depend on the length of the queues.

use core::ops::ControlFlow::Continue;

use hitscan_kernels::{Backend, Job, Lanes};

use crate::broad::layout::LANES;
use crate::broad::leaf::{pack, unpack};
use crate::broad::traversal::{Collector, Flow, MAX_QUEUES};

/// The queues of one search.
///
/// Each step opens one node of each pair. With `SWAP` that is the first, and its children come
/// second in the next queue, so two trees descend by turns. Otherwise it is always the second.
pub(super) struct Queues<'a, 's, T, const SWAP: bool> {
    /// Given a queue's number and its pairs, sets for each a mask of the children that pass.
    test: T,
    scratch: &'a mut [u64],
    /// For each place in `scratch`, what its pair's test gave.
    masks: &'a mut [u8],
    /// How many queues there are, and the capacity of each.
    count: usize,
    capacity: usize,
    read: [u32; MAX_QUEUES],
    written: [u32; MAX_QUEUES],
    collector: &'a mut Collector<'s>,
    checks: &'a mut u64,
}

impl<'a, 's, T: Fn(usize, &[u64], &mut [u8]), const SWAP: bool> Queues<'a, 's, T, SWAP> {
    #[cfg_attr(optimized, inline(always))]
    pub fn new(
        count: usize,
        scratch: &'a mut [u64],
        collector: &'a mut Collector<'s>,
        checks: &'a mut u64,
        test: T,
    ) -> Self {
        let (masks, scratch) = scratch.split_at_mut(scratch.len().div_ceil(9));
        let masks = bytemuck::cast_slice_mut(masks);
        let capacity = (scratch.len() / count).min(i32::MAX as usize);
        Self {
            test,
            scratch,
            masks,
            count,
            capacity,
            read: [0; _],
            written: [0; _],
            collector,
            checks,
        }
    }

    /// Counts tests of whole groups.
    #[cfg_attr(optimized, inline(always))]
    pub fn count_tests(&mut self, tests: usize) {
        *self.checks += (tests * LANES) as u64;
    }

    /// Adds `first + lane` to a queue for each lane in `mask`.
    #[cfg_attr(optimized, inline(always))]
    pub fn push<B: Backend>(&mut self, backend: B, queue: usize, first: u64, mask: u32) -> Flow {
        let written = self.written[queue] as usize;
        let places = &mut self.scratch[queue * self.capacity + written..][..LANES];
        let written = written + expand::<B>(places, first, mask);
        self.written[queue] = written as u32;
        if written + LANES > self.capacity {
            backend.call(Drain { queues: self, queue })?;
        }
        Continue(())
    }

    /// Empties every queue.
    #[cfg_attr(optimized, inline(always))]
    pub fn flush<B: Backend>(&mut self, backend: B) -> Flow {
        for queue in (0..self.count).rev() {
            if self.written[queue] > 0 {
                backend.call(Drain { queues: self, queue })?;
            }
        }
        Continue(())
    }

    /// Tests all the pairs of a queue. In a separate loop no address depends on a test's result, so the
    /// CPU overlaps many tests.
    #[cfg_attr(optimized, inline(always))]
    fn test(&mut self, queue: usize) {
        let places = queue * self.capacity..queue * self.capacity + self.written[queue] as usize;
        self.count_tests(places.len());
        (self.test)(queue, &self.scratch[places.clone()], &mut self.masks[places]);
    }

    /// Moves tested pairs' children to the next queue, until that is full or this one is empty.
    #[cfg_attr(optimized, inline(always))]
    fn advance<B: Backend>(&mut self, queue: usize) {
        let (next, own) = self.scratch[(queue - 1) * self.capacity..].split_at_mut(self.capacity);
        let (mut read, end) = (self.read[queue] as usize, self.written[queue] as usize);
        let (own, masks) = (&own[..end], &self.masks[queue * self.capacity..][..end]);
        let mut written = self.written[queue - 1] as usize;
        while read < end
            && let Some(places) = next.get_mut(written..written + LANES)
        {
            let (first, second) = unpack(own[read]);
            let (kept, opened) = if SWAP { (second, first) } else { (first, second) };
            written += expand::<B>(places, pack(kept, opened * LANES), masks[read].into());
            read += 1;
        }
        (self.read[queue], self.written[queue - 1]) = (read as u32, written as u32);
    }
}

/// Empties one queue, and those below it whenever they fill.
struct Drain<'q, 'a, 's, T, const SWAP: bool> {
    queues: &'q mut Queues<'a, 's, T, SWAP>,
    queue: usize,
}

impl<T: Fn(usize, &[u64], &mut [u8]), const SWAP: bool> Job for Drain<'_, '_, '_, T, SWAP> {
    type Output = Flow;

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, _: B) -> Flow {
        let Self { queues, queue: mut current } = self;
        loop {
            if current == 0 {
                (queues.collector)(&mut queues.scratch[..queues.written[0] as usize])?;
            } else {
                if queues.read[current] == 0 {
                    queues.test(current);
                }
                queues.advance::<B>(current);
                if queues.written[current - 1] as usize + LANES > queues.capacity {
                    current -= 1;
                    continue;
                }
            }
            (queues.read[current], queues.written[current]) = (0, 0);
            if current == self.queue {
                return Continue(());
            }
            current += 1;
        }
    }
}

/// For each set of lanes, their numbers in rising order.
static SET_LANES: [[u8; LANES]; 256] = {
    let mut table = [[0; LANES]; 256];
    let mut mask = 1;
    while mask < 256 {
        let later = u64::from_le_bytes(table[mask & (mask - 1)]);
        table[mask] = (later << 8 | mask.trailing_zeros() as u64).to_le_bytes();
        mask += 1;
    }
    table
};

/// Writes `first + lane` for each lane in `mask` to the front of eight places, and says how many.
#[cfg_attr(optimized, inline(always))]
fn expand<B: Backend>(places: &mut [u64], first: u64, mask: u32) -> usize {
    let mut mask = mask as u8;
    if B::Lanes::WIDTH == 1 {
        let mut count = 0;
        while mask != 0 {
            places[count] = first + u64::from(mask.trailing_zeros());
            (mask, count) = (mask & (mask - 1), count + 1);
        }
        return count;
    }
    // Every place is written, wanted or not, which makes two vector additions and no branch.
    let lanes = &SET_LANES[usize::from(mask)];
    for place in 0..LANES {
        places[place] = first + u64::from(lanes[place]);
    }
    mask.count_ones() as usize
}

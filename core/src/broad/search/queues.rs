//! Breadth-first descent through a chain of queues.
//!
//! Whether two nodes overlap is a coin toss, and a branch on it would cost more than the test. So
//! each step runs as a loop without branches, from one queue into the next. Queue `s` holds the
//! pairs that are `s` steps from the leaves. Pairs leave in the order in which they came, so the
//! order of results does not depend on the length of the queues.

use core::ops::ControlFlow::Continue;

use hitscan_kernels::{Backend, Job, Lanes};

use super::{Flow, Sink};
use crate::broad::MIN_SCRATCH;
use crate::broad::levels::{LANES, MAX_TIERS};

/// Enough for two trees, which take turns to descend.
pub(super) const MAX_QUEUES: usize = 2 * MAX_TIERS - 1;
const _: () = assert!(MIN_SCRATCH / MAX_QUEUES >= 2 * LANES);

/// Two indices in one word, so that adding a lane's number to it moves the second.
#[inline(always)]
pub(super) fn pack(first: usize, second: usize) -> u64 {
    (first as u64) << 32 | second as u64
}

#[inline(always)]
pub(super) fn unpack(pair: u64) -> (usize, usize) {
    ((pair >> 32) as usize, pair as u32 as usize)
}

/// What the pairs in the queues mean.
pub(super) trait Descent: Copy {
    /// What one step reads.
    type Step: Copy;

    /// The step out of `queue`, which is not 0.
    fn step(self, queue: usize) -> Self::Step;

    /// Tests one side of `pair` against the children of the other, and gives the lanes that pass.
    fn test<B: Backend>(backend: B, step: Self::Step, pair: u64) -> u32;

    /// What `pair` becomes in the next queue, for the first of those children.
    fn first_child(pair: u64) -> u64;
}

/// The queues of one search.
pub(super) struct Queues<'a, 's, D> {
    descent: D,
    scratch: &'a mut [u64],
    /// For each place in `scratch`, what its pair's test gave.
    masks: &'a mut [u8],
    /// How many queues there are, and the room in each.
    count: usize,
    room: usize,
    read: [u32; MAX_QUEUES],
    written: [u32; MAX_QUEUES],
    sink: &'a mut Sink<'s>,
    checks: &'a mut u64,
}

impl<'a, 's, D: Descent> Queues<'a, 's, D> {
    #[inline(always)]
    pub fn new(
        descent: D,
        count: usize,
        scratch: &'a mut [u64],
        sink: &'a mut Sink<'s>,
        checks: &'a mut u64,
    ) -> Self {
        let (masks, scratch) = scratch.split_at_mut(scratch.len().div_ceil(9));
        let masks = bytemuck::cast_slice_mut(masks);
        let room = (scratch.len() / count).min(i32::MAX as usize);
        Self { descent, scratch, masks, count, room, read: [0; _], written: [0; _], sink, checks }
    }

    /// Counts tests of whole groups.
    #[inline(always)]
    pub fn count_tests(&mut self, tests: usize) {
        *self.checks += (tests * LANES) as u64;
    }

    /// Adds `first + lane` to a queue for each lane in `mask`.
    #[inline(always)]
    pub fn push<B: Backend>(&mut self, backend: B, queue: usize, first: u64, mask: u32) -> Flow {
        let written = self.written[queue] as usize;
        let places = &mut self.scratch[queue * self.room + written..][..LANES];
        let written = written + expand::<B>(places, first, mask);
        self.written[queue] = written as u32;
        if written + LANES > self.room {
            backend.call(Drain { queues: self, queue })?;
        }
        Continue(())
    }

    /// Empties every queue.
    #[inline(always)]
    pub fn flush<B: Backend>(&mut self, backend: B) -> Flow {
        for queue in (0..self.count).rev() {
            if self.written[queue] > 0 {
                backend.call(Drain { queues: self, queue })?;
            }
        }
        Continue(())
    }

    /// Tests all the pairs of a queue. This is a loop of its own because no address in it waits for
    /// a test, so that many tests are in flight at once.
    #[inline(always)]
    fn test<B: Backend>(&mut self, backend: B, queue: usize) {
        let step = self.descent.step(queue);
        let places = queue * self.room..queue * self.room + self.written[queue] as usize;
        self.count_tests(places.len());
        for (mask, &pair) in self.masks[places.clone()].iter_mut().zip(&self.scratch[places]) {
            *mask = D::test(backend, step, pair) as u8;
        }
    }

    /// Moves tested pairs' children to the next queue, until that is full or this one is spent.
    #[inline(always)]
    fn advance<B: Backend>(&mut self, queue: usize) {
        let (next, own) = self.scratch[(queue - 1) * self.room..].split_at_mut(self.room);
        let (mut read, end) = (self.read[queue] as usize, self.written[queue] as usize);
        let (own, masks) = (&own[..end], &self.masks[queue * self.room..][..end]);
        let mut written = self.written[queue - 1] as usize;
        while read < end
            && let Some(places) = next.get_mut(written..written + LANES)
        {
            written += expand::<B>(places, D::first_child(own[read]), masks[read].into());
            read += 1;
        }
        (self.read[queue], self.written[queue - 1]) = (read as u32, written as u32);
    }
}

/// Empties one queue, and those below it whenever they fill.
struct Drain<'q, 'a, 's, D> {
    queues: &'q mut Queues<'a, 's, D>,
    queue: usize,
}

impl<D: Descent> Job for Drain<'_, '_, '_, D> {
    type Output = Flow;

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) -> Flow {
        let Self { queues, queue: mut current } = self;
        loop {
            if current == 0 {
                (queues.sink)(&mut queues.scratch[..queues.written[0] as usize])?;
            } else {
                if queues.read[current] == 0 {
                    queues.test(backend, current);
                }
                queues.advance::<B>(current);
                if queues.written[current - 1] as usize + LANES > queues.room {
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

/// For each set of four lanes, their numbers in rising order.
const SET_LANES: [[u64; 4]; 16] = {
    let mut table = [[0; 4]; 16];
    let mut mask = 1;
    while mask < 16 {
        let [a, b, c, _] = table[mask & (mask - 1)];
        table[mask] = [mask.trailing_zeros() as u64, a, b, c];
        mask += 1;
    }
    table
};

/// Writes `first + lane` for each lane in `mask` to the front of eight places, and says how many.
#[inline(always)]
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
    let (low, high) = (usize::from(mask & 15), usize::from(mask >> 4));
    let middle = low.count_ones() as usize;
    for place in 0..4 {
        places[place] = first + SET_LANES[low][place];
    }
    for place in 0..4 {
        places[middle + place] = first + 4 + SET_LANES[high][place];
    }
    mask.count_ones() as usize
}

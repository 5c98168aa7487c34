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

    /// Tests one side of `pair` against the children of the other. Gives the pair for the first
    /// child, and the lanes that pass.
    fn open<B: Backend>(backend: B, step: Self::Step, pair: u64) -> (u64, u32);
}

/// The queues of one search.
pub(super) struct Queues<'a, 's, D> {
    descent: D,
    scratch: &'a mut [u64],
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
        let room = (scratch.len() / count).min(i32::MAX as usize);
        Self { descent, scratch, count, room, read: [0; _], written: [0; _], sink, checks }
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

    /// Moves pairs from `queue` to the next, until that is full or this one is spent.
    #[inline(always)]
    fn advance<B: Backend>(&mut self, backend: B, queue: usize) {
        let step = self.descent.step(queue);
        let (next, own) = self.scratch[(queue - 1) * self.room..].split_at_mut(self.room);
        let waiting = &own[self.read[queue] as usize..self.written[queue] as usize];
        let (mut pairs, mut written) = (waiting.iter(), self.written[queue - 1] as usize);
        while let Some(places) = next.get_mut(written..written + LANES)
            && let Some(&pair) = pairs.next()
        {
            let (first, mask) = D::open(backend, step, pair);
            written += expand::<B>(places, first, mask);
        }
        let taken = waiting.len() - pairs.len();
        self.read[queue] += taken as u32;
        self.written[queue - 1] = written as u32;
        self.count_tests(taken);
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
                queues.advance(backend, current);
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

/// For each set of lanes, their numbers in rising order.
static SET_LANES: [[u8; LANES]; 256] = {
    let mut table = [0u64; 256];
    let mut bytes = [[0; LANES]; 256];
    let mut mask = 1;
    while mask < 256 {
        table[mask] = table[mask & (mask - 1)] << 8 | mask.trailing_zeros() as u64;
        bytes[mask] = table[mask].to_le_bytes();
        mask += 1;
    }
    bytes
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
    let lanes = SET_LANES[usize::from(mask)];
    for place in 0..LANES {
        places[place] = first + u64::from(lanes[place]);
    }
    mask.count_ones() as usize
}

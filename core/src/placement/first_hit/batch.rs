//! Many rays in flight through a group and its meshes.
//!
//! As in a mesh's own batch, each ray waits in the queue of its next step, and each queue is a loop with
//! next to no branch on what a ray finds. A ray keeps its place in the group's tree while it is in a mesh.

use super::best::{Best, FirstHit};
use super::group::{FirstHitTarget, RayGroup};
use super::mesh::InMesh;
use crate::geometry::Ray;
use crate::placement::prefetch::Prefetching;
use crate::placement::ray::{MaskedSlabs, slabs_in};
use crate::placement::top::TopTree;
use crate::search::{Options, Traversal};
use crate::tree::BoxTest;
use core::hint::select_unpredictable;
use hitscan_kernels::{Backend, Block, Child, Job, Lanes, Node, Slabs, Stack};

/// One bit for each ray in flight.
type Queue = u32;
const IN_FLIGHT: usize = Queue::BITS as usize;

/// Fewer rays than this are faster one after another.
const FEW: usize = 12;

/// Empties a queue, and gives the numbers of its flights.
#[cfg_attr(optimized, inline(always))]
fn drain(queue: &mut Queue) -> impl Iterator<Item = usize> + use<> {
    let mut queue = core::mem::take(queue);
    core::iter::from_fn(
        #[cfg_attr(optimized, inline(always))]
        move || {
            let number = core::num::NonZero::new(queue)?.trailing_zeros();
            queue &= queue - 1;
            Some(number as usize)
        },
    )
}

/// A ray's place in one tree. [`Child::NONE`] lies at the bottom of its stack.
struct Level {
    slabs: Slabs,
    /// The ray's limit, as `slabs` measure it.
    distance: f32,
    at: Child,
    stack: Stack,
}

impl Level {
    #[cfg_attr(optimized, inline(always))]
    fn new() -> Self {
        Level { slabs: Slabs::default(), distance: 0.0, at: Child::NONE, stack: Stack::new() }
    }

    #[cfg_attr(optimized, inline(always))]
    fn begin(&mut self, slabs: Slabs, limit: f32) {
        (self.slabs, self.distance, self.at) = (slabs, slabs.distance(limit), Child::node(0));
        self.stack.clear();
        self.stack.push(Child::NONE, f32::NEG_INFINITY);
    }

    /// Drops what lies beyond `limit`.
    #[cfg_attr(optimized, inline(always))]
    fn clip(&mut self, backend: impl Backend, limit: f32) {
        self.distance = self.slabs.distance(limit);
        backend.cull(&mut self.stack, self.distance);
    }
}

/// The flights that wait in one level: at a node, at a leaf, or with nothing left there.
#[derive(Default)]
struct Queues {
    nodes: Queue,
    leaves: Queue,
    done: Queue,
}

impl Queues {
    /// Pops a flight's next child, and puts the flight in the queue for that.
    #[cfg_attr(optimized, inline(always))]
    fn advance(&mut self, number: usize, level: &mut Level) {
        level.at = level.stack.pop().unwrap_or(Child::NONE);
        let (is_done, is_leaf) = (level.at == Child::NONE, level.at.is_leaf());
        self.nodes |= Queue::from(!is_leaf) << number;
        self.leaves |= Queue::from(is_leaf ^ is_done) << number;
        self.done |= Queue::from(is_done) << number;
    }
}

struct Flight<'a> {
    /// The ray's place in the batch.
    index: usize,
    best: Best,
    mesh: InMesh<'a>,
    /// The triangles that wait for the exact test.
    candidates: (&'a Block, u32),
    inner: Level,
    outer: Level,
}

impl Flight<'_> {
    /// Starts to fetch the node or the leaf of its mesh that it has come to.
    #[cfg_attr(optimized, inline(always))]
    fn prefetch(&self, backend: impl Backend) {
        let (at, mesh) = (self.inner.at, &self.mesh.mesh);
        let at = select_unpredictable(at == Child::NONE, Child::node(0), at);
        let node = mesh.nodes.as_ptr().wrapping_add(at.index()).cast();
        let address = select_unpredictable(at.is_leaf(), mesh.address(at.value()), node);
        for line in 0..size_of::<Block>() / 64 {
            backend.prefetch(address.wrapping_add(64 * line));
        }
    }
}

impl<G: RayGroup, C: FirstHit> Job for Traversal<'_, FirstHitTarget<'_, G>, [Ray], [C], false> {
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) {
        let Traversal { target, query: rays, options, collector: firsts } = self;
        let trees = (0..G::TREES).filter_map(|index| target.group.tree(index));
        let mut trees = trees.filter(|(_, nodes)| !nodes.is_empty());
        if let (Some(tree), None) = (trees.next(), trees.next())
            && B::Lanes::WIDTH > 1
            && rays.len() >= FEW
        {
            return walk_interleaved(backend, (target, tree), rays, options, firsts);
        }
        for (query, collector) in rays.iter().zip(firsts) {
            *collector = C::default();
            backend.call(Traversal::<_, _, _, false> { target, query, options, collector });
        }
    }
}

#[cfg_attr(optimized, inline(always))]
fn walk_interleaved<'a, C: FirstHit>(
    backend: impl Backend,
    (target, (top, nodes)): (&'a FirstHitTarget<impl RayGroup>, (&TopTree, &[Node<8>])),
    rays: &[Ray],
    options: &Options,
    firsts: &mut [C],
) {
    let (group, mask) = (&target.group, top.mask_to_test(options.mask));
    let (tolerance, largest) = (group.tolerance(), top.largest.filter(|_| mask.is_none()));
    let mut flights: [Flight<'a>; IN_FLIGHT] = core::array::from_fn(|_| Flight {
        index: 0,
        best: Best::within(0.0),
        mesh: InMesh::new(),
        candidates: (&Block::ZERO, 0),
        inner: Level::new(),
        outer: Level::new(),
    });
    let (mut outer, mut inner) = (Queues::default(), Queues::default());
    let mut waiting = rays.iter().enumerate();
    outer.done = Queue::MAX;
    loop {
        'idle: for number in drain(&mut { outer.done }) {
            let (index, ray) = loop {
                let Some((index, ray)) = waiting.next() else { break 'idle };
                firsts[index] = C::default();
                if ray.is_castable() {
                    break (index, ray);
                }
            };
            let Flight { index: place, best, outer: level, .. } = &mut flights[number];
            (*place, *best) = (index, Best::within(ray.t_max));
            outer.done ^= 1 << number;
            level.begin(slabs_in(ray, tolerance, mask).slabs, best.limit);
            if let Some(largest) = largest {
                level.at = largest.start(&mut level.stack);
                outer.leaves |= 1 << number;
            } else {
                outer.nodes |= 1 << number;
            }
        }
        if outer.done == Queue::MAX {
            return;
        }

        for number in drain(&mut outer.nodes) {
            let level = &mut flights[number].outer;
            let node = &nodes[level.at.index()];
            let boxes = Prefetching(MaskedSlabs { slabs: &level.slabs, mask }, group.addresses());
            let entered = boxes.enter(backend, node, level.distance);
            backend.push_sorted(&mut level.stack, node, &entered, true);
            outer.advance(number, level);
        }

        for number in drain(&mut outer.leaves) {
            let Flight { index, best, mesh, inner: level, outer, .. } = &mut flights[number];
            let (ray, first) = (&rays[*index], &mut firsts[*index]);
            match mesh.enter((target, outer.at.value()), (ray, options), (best, first)) {
                Some(slabs) => {
                    level.begin(slabs, best.limit);
                    inner.nodes |= 1 << number;
                }
                None => inner.done |= 1 << number,
            }
        }

        for number in drain(&mut inner.nodes) {
            let flight = &mut flights[number];
            let (node, level) =
                (&flight.mesh.mesh.nodes[flight.inner.at.index()], &mut flight.inner);
            let entered = backend.enter(&level.slabs, node, level.distance);
            match C::ENDS_AT_FIRST {
                true => backend.push_in_order(&mut level.stack, node, entered.slots),
                false => backend.push_sorted(&mut level.stack, node, &entered, true),
            }
            inner.advance(number, level);
            flight.prefetch(backend);
        }

        let (at_leaves, mut unsure) = (inner.leaves, 0);
        for number in drain(&mut inner.leaves) {
            let flight = &mut flights[number];
            flight.candidates = flight.mesh.candidates(backend, flight.inner.at.value());
            unsure |= Queue::from(flight.candidates.1 != 0) << number;
        }
        for number in drain(&mut { unsure }) {
            let Flight { index, best, mesh, candidates, .. } = &mut flights[number];
            mesh.exact_tests(backend, *candidates, options, (best, &mut firsts[*index]));
        }
        for number in drain(&mut unsure) {
            let flight = &mut flights[number];
            flight.inner.clip(backend, flight.best.limit);
        }
        for number in drain(&mut { at_leaves }) {
            inner.advance(number, &mut flights[number].inner);
            flights[number].prefetch(backend);
        }

        for number in drain(&mut inner.done) {
            let Flight { best, outer: level, .. } = &mut flights[number];
            level.clip(backend, best.limit);
            outer.advance(number, level);
        }
    }
}

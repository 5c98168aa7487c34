//! A question put to a tree, with its options, and the ways to collect its results.

use core::ops::{Add, ControlFlow, Range};

use hitscan_kernels::Isa;

use super::error::BroadError;
use super::traversal::{Context, Flow, MIN_SCRATCH, Traversal};

/// What a [`Query`] asks. It cannot be implemented outside this crate.
pub trait Question: Copy {
    /// One result.
    type Item: Copy;

    /// What [`Query::filter_volumes`] is shown with a result: the two volumes, or the leaf's and the ray.
    type Volumes: Copy;

    /// Into how many tasks the work can be split.
    #[doc(hidden)]
    fn tasks(self) -> usize;

    /// Calls `each` with the results of some of those tasks, in order.
    #[doc(hidden)]
    fn run(
        self,
        tasks: Range<usize>,
        context: &mut Context,
        each: impl FnMut(Self::Item, Self::Volumes) -> Flow,
    ) -> Flow;
}

/// The question of [`Query::filter_volumes`].
#[derive(Clone, Copy, Debug)]
pub struct VolumeFiltered<Q, P>(Q, P);

impl<Q: Question, P: Copy + Fn(Q::Item, Q::Volumes) -> bool> Question for VolumeFiltered<Q, P> {
    type Item = Q::Item;
    type Volumes = Q::Volumes;

    fn tasks(self) -> usize {
        self.0.tasks()
    }

    fn run(
        self,
        tasks: Range<usize>,
        context: &mut Context,
        mut each: impl FnMut(Q::Item, Q::Volumes) -> Flow,
    ) -> Flow {
        let mut rejected = 0;
        let flow = self.0.run(tasks, context, |item, volumes| {
            if self.1(item, volumes) {
                return each(item, volumes);
            }
            rejected += 1;
            ControlFlow::Continue(())
        });
        context.rejected += rejected;
        flow
    }
}

/// What a query did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// How many results it gave.
    pub found: u64,
    /// How many candidates touched, and so were put to the filter.
    pub candidates: u64,
    /// How many times it checked a volume or ray against a node. A test of a group counts as eight.
    pub checks: u64,
}

impl Add for Report {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            found: self.found + other.found,
            candidates: self.candidates + other.candidates,
            checks: self.checks + other.checks,
        }
    }
}

/// A narrow phase: any `FnMut(T) -> bool`, or [`Unfiltered`].
pub trait Filter<T> {
    /// Whether this candidate is a result.
    fn accepts(&mut self, candidate: T) -> bool;
}

impl<T, F: FnMut(T) -> bool> Filter<T> for F {
    #[cfg_attr(optimized, inline(always))]
    fn accepts(&mut self, candidate: T) -> bool {
        self(candidate)
    }
}

/// The filter that accepts every candidate.
#[derive(Clone, Copy, Debug)]
pub struct Unfiltered;

impl<T> Filter<T> for Unfiltered {
    #[cfg_attr(optimized, inline(always))]
    fn accepts(&mut self, _: T) -> bool {
        true
    }
}

/// A question that is ready to be answered.
///
/// By default it walks tree against tree, depth first. Every traversal finds the same set, each in
/// an order of its own that does not depend on the CPU or on how the query is [split](Self::split).
#[derive(Debug)]
#[must_use = "a query does nothing until its results are asked for"]
pub struct Query<'a, Q, F = Unfiltered> {
    question: Q,
    filter: F,
    tasks: Range<usize>,
    traversal: Traversal<'a>,
    isa: Isa,
}

impl<'a, Q: Question> Query<'a, Q> {
    pub(super) fn new(question: Q) -> Self {
        let (tasks, traversal) = (0..question.tasks(), Traversal::DepthFirst);
        Self { question, filter: Unfiltered, tasks, traversal, isa: Isa::detect() }
    }

    /// Keeps only the candidates that `predicate` accepts, given their ids and their
    /// [volumes](Question::Volumes) in the same order. It is called once for each.
    pub fn filter_volumes<P>(self, predicate: P) -> Query<'a, VolumeFiltered<Q, P>>
    where
        P: Copy + Fn(Q::Item, Q::Volumes) -> bool,
    {
        let Self { question, filter, tasks, traversal, isa } = self;
        Query { question: VolumeFiltered(question, predicate), filter, tasks, traversal, isa }
    }

    /// Keeps only the candidates that `predicate` accepts. It is called once for each.
    pub fn filter<F: FnMut(Q::Item) -> bool>(self, predicate: F) -> Query<'a, Q, F> {
        let Self { question, tasks, traversal, isa, .. } = self;
        Query { question, filter: predicate, tasks, traversal, isa }
    }
}

impl<'a, Q: Question, F: Filter<Q::Item>> Query<'a, Q, F> {
    /// Walks the tree for one leaf or ray at a time, which takes the least memory.
    pub fn leaf_against_tree(self) -> Self {
        Self { traversal: Traversal::LeafAgainstTree, ..self }
    }

    /// Walks a level at a time, which makes the fewest checks. The pairs that wait are kept in
    /// `scratch`; a level that does not fit is taken in several pieces, so no result is lost.
    ///
    /// # Errors
    /// If `scratch` is shorter than [`MIN_SCRATCH`].
    pub fn breadth_first(self, scratch: &'a mut [u64]) -> Result<Self, BroadError> {
        BroadError::check_room("scratch", MIN_SCRATCH, scratch.len())?;
        Ok(Self { traversal: Traversal::BreadthFirst(scratch), ..self })
    }

    /// Runs on this instruction set, instead of the fastest.
    pub fn isa(self, isa: Isa) -> Self {
        Self { isa, ..self }
    }

    /// Cuts off the later half of the work, for another thread, unless there is too little work or
    /// scratch to share. The results of this query followed by the other's are those of the whole.
    pub fn split(&mut self) -> Option<Self>
    where
        F: Clone,
    {
        if self.tasks.len() < 2 {
            return None;
        }
        let traversal = self.traversal.split()?;
        let tasks = self.tasks.start.midpoint(self.tasks.end)..self.tasks.end;
        self.tasks.end = tasks.start;
        Some(Self { filter: self.filter.clone(), tasks, traversal, ..*self })
    }

    /// Calls `each` with every result, until it breaks.
    pub fn try_for_each(mut self, mut each: impl FnMut(Q::Item) -> ControlFlow<()>) -> Report {
        let mut report = Report::default();
        let offer = |candidate, _| {
            report.candidates += 1;
            if !self.filter.accepts(candidate) {
                return ControlFlow::Continue(());
            }
            report.found += 1;
            each(candidate)
        };
        let mut context =
            Context { traversal: self.traversal, isa: self.isa, checks: 0, rejected: 0 };
        // Only the caller's callback can break, so the result tells it nothing new.
        let _ = self.question.run(self.tasks, &mut context, offer);
        Report {
            candidates: report.candidates + context.rejected,
            checks: context.checks,
            ..report
        }
    }

    /// Calls `each` with every result.
    pub fn for_each(self, mut each: impl FnMut(Q::Item)) -> Report {
        self.try_for_each(|item| {
            each(item);
            ControlFlow::Continue(())
        })
    }

    /// Writes the results to the first [`Report::found`] places of `buffer`.
    ///
    /// # Errors
    /// If they do not all fit. The buffer is then full, and the error says how many there are.
    pub fn write_to(self, buffer: &mut [Q::Item]) -> Result<Report, BroadError> {
        let given = buffer.len();
        let mut places = buffer.iter_mut();
        let report = self.for_each(|item| {
            if let Some(place) = places.next() {
                *place = item;
            }
        });
        let needed = usize::try_from(report.found).unwrap_or(usize::MAX);
        BroadError::check_room("results", needed, given).map(|()| report)
    }
}

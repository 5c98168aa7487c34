//! Finds the pairs of spheres that touch a batch at a time, so that any number of them fits in memory.

use std::ops::ControlFlow;
use std::sync::Mutex;

use hitscan::broad::{self, Aabb64, BroadError, Options, Query, Question, Sphere64};
use hitscan::{Isa, Threads};

use crate::error::Result;

/// How many pairs a batch holds, unless one sphere has more.
pub const BUDGET: usize = 1 << 22;

/// Double precision throughout, so that surveyed coordinates lose neither digits nor speed.
pub type Tree = broad::Tree<Sphere64, u32, Aabb64>;

type Pair = (u32, u32);

pub struct Spheres {
    list: Vec<Sphere64>,
    pub tree: Tree,
}

impl Spheres {
    pub fn new(list: Vec<Sphere64>) -> std::result::Result<Self, BroadError> {
        let mut tree = Tree::new(Options::new().workers(&Threads));
        tree.rebuild(&list).map(|()| Self { list, tree })
    }

    /// Gives `each` the pairs `(a, b)` with `b` in `other`, or else here and above `a`. A batch is
    /// unsorted, and has all the pairs of the next range of `a`. Returns the number of checks.
    pub fn for_each_batch(
        self,
        other: Option<&Tree>,
        isa: Isa,
        budget: usize,
        each: &mut dyn FnMut(&mut [Pair]) -> Result,
    ) -> Result<u64> {
        let mut range_tree = Tree::new(Options::new().workers(&Threads));
        let (mut first, mut length, mut checks) = (0, self.list.len(), 0);
        while first < self.list.len() {
            let range = &self.list[first..self.list.len().min(first + length)];
            let batch = Batch {
                pairs: Mutex::default(),
                budget: if range.len() > 1 { budget } else { usize::MAX },
                first: first as u32,
                is_one_set: other.is_none(),
            };
            let outcome = match other {
                None if range.len() == self.list.len() => batch.fill(self.tree.pairs().isa(isa)),
                Some(other) if range.len() == self.list.len() => {
                    batch.fill(self.tree.pairs_with(other).isa(isa))
                }
                _ => {
                    range_tree.rebuild(range)?;
                    batch.fill(range_tree.pairs_with(other.unwrap_or(&self.tree)).isa(isa))
                }
            };
            let Some(batch_checks) = outcome else {
                length = range.len().div_ceil(4);
                continue;
            };
            let mut pairs = batch.pairs.into_inner().expect("no thread panicked");
            each(&mut pairs)?;
            (first, checks) = (first + range.len(), checks + batch_checks);
            if pairs.len() < budget / 3 {
                length = 2 * range.len();
            }
        }
        Ok(checks)
    }
}

struct Batch {
    pairs: Mutex<Vec<Pair>>,
    budget: usize,
    /// The number of the sphere that the query calls 0, on the side of `a`.
    first: u32,
    /// Whether `a` and `b` are in one set, where only pairs with `a < b` count.
    is_one_set: bool,
}

impl Batch {
    /// Adds what `query` finds, on every core. Returns its checks, or `None` if it is over budget.
    fn fill<Q: Question<Item = Pair> + Send>(&self, query: Query<Q>) -> Option<u64> {
        self.fill_in_tasks(query, 16 * rayon::current_num_threads())
    }

    fn fill_in_tasks<Q>(&self, mut query: Query<Q>, tasks: usize) -> Option<u64>
    where
        Q: Question<Item = Pair> + Send,
    {
        if tasks > 1
            && let Some(later) = query.split()
        {
            let half = |query| self.fill_in_tasks(query, tasks / 2);
            let (earlier, later) = rayon::join(|| half(query), || half(later));
            return Some(earlier? + later?);
        }
        let mut found = Vec::new();
        let report = query.try_for_each(|(a, b)| {
            if !self.is_one_set || self.first + a < b {
                found.push((self.first + a, b));
            }
            // Taking the lock for each pair would cost more than finding it.
            if found.len() < 4096 { ControlFlow::Continue(()) } else { self.add(&mut found) }
        });
        self.add(&mut found).is_continue().then_some(report.checks)
    }

    /// Moves `found` into the batch. If it does not fit, leaves it and breaks.
    fn add(&self, found: &mut Vec<Pair>) -> ControlFlow<()> {
        let mut pairs = self.pairs.lock().expect("no thread panicked");
        if pairs.len() + found.len() > self.budget {
            return ControlFlow::Break(());
        }
        pairs.append(found);
        ControlFlow::Continue(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Spheres of radius `radius` at whole numbers along a line, in a shuffled order.
    fn row(count: u32, radius: f64) -> (Vec<u32>, Spheres) {
        let places: Vec<u32> = (0..count).map(|i| i * 7919 % count).collect();
        let list = places.iter().map(|&x| Sphere64::new([x.into(), 0.0, 0.0], radius));
        let spheres = Spheres::new(list.collect()).unwrap();
        (places, spheres)
    }

    #[test]
    fn batches_are_in_order_and_within_any_budget() {
        for (is_one_set, budget) in
            [true, false].into_iter().flat_map(|it| [1, 90, 5000, BUDGET].map(|n| (it, n)))
        {
            let ((left, spheres), (right, other)) = (row(400, 20.0), row(300, 20.0));
            let right = if is_one_set { &left } else { &right };
            let all = (0..400).flat_map(|a| (0..right.len() as u32).map(move |b| (a, b)));
            let touch = |&(a, b): &Pair| left[a as usize].abs_diff(right[b as usize]) <= 40;
            let expected: Vec<Pair> =
                all.filter(touch).filter(|(a, b)| !is_one_set || a < b).collect();

            let mut found = Vec::new();
            let mut keep = |pairs: &mut [Pair]| {
                assert!(pairs.len() <= budget || pairs.iter().all(|pair| pair.0 == pairs[0].0));
                pairs.sort_unstable();
                found.extend_from_slice(pairs);
                Ok(())
            };
            let other = Some(&other.tree).filter(|_| !is_one_set);
            spheres.for_each_batch(other, Isa::detect(), budget, &mut keep).unwrap();
            assert!(found == expected, "one set: {is_one_set}, budget {budget}");
        }
    }
}

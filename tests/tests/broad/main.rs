//! The broad phase, against brute force and geometry.

mod cases;
mod errors;
mod levels;
mod memory;
mod oracle;
mod properties;
mod results;
mod threads;

use hitscan::Isa;
use hitscan::broad::{Found, MIN_SCRATCH, Query, Question};
use hitscan_tests::allocations::Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The results of a query, sorted.
fn sorted<Q: Question<Item: Ord>>(query: Query<Q>) -> Vec<Q::Item> {
    let mut found = Found::new();
    let report = found.fill(query);
    assert_eq!(report.found, found.len() as u64);
    found.sort_unstable();
    found.into()
}

/// The sorted results of a query, on which every traversal on every backend must agree.
fn agreed<'a, Q: Question<Item: Ord + std::fmt::Debug>>(
    query: impl Fn() -> Query<'a, Q>,
) -> Vec<Q::Item> {
    let expected = sorted(query());
    for isa in Isa::available() {
        assert_eq!(sorted(query().isa(isa)), expected, "depth first on {isa}");
        assert_eq!(sorted(query().isa(isa).leaf_against_tree()), expected, "leaf by leaf on {isa}");
        let mut scratch = [0; MIN_SCRATCH];
        let breadth_first = query().isa(isa).breadth_first(&mut scratch).unwrap();
        assert_eq!(sorted(breadth_first), expected, "breadth first on {isa}");
    }
    expected
}

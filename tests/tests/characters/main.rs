//! Characters: ledges, tight places, moving ground and crowds. y is up unless a test turns it.

mod crowds;
mod ledges;
mod moving;
mod rules;
mod soak;
mod stage;
mod support;
mod tight;

use hitscan_tests::allocations;

#[global_allocator]
static ALLOCATOR: allocations::Counting = allocations::Counting;

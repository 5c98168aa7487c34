//! Voxel grids, against a plain list of their cells.

mod cases;
mod edits;
mod oracle;
mod rays;
mod steps;
mod vox;
mod world;

#[global_allocator]
static ALLOCATOR: hitscan_tests::allocations::Counting = hitscan_tests::allocations::Counting;

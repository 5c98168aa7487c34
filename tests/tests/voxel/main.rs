//! Voxel grids, against a plain list of their cells.

mod baked;
mod cases;
mod edits;
mod meshes;
mod oracle;
mod rays;
mod shapes;
mod sliding;
mod steps;
mod vox;
mod world;

#[global_allocator]
static ALLOCATOR: hitscan_tests::allocations::Counting = hitscan_tests::allocations::Counting;

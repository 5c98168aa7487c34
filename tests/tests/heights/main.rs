//! Height fields, against the meshes of their triangles.

mod cases;
mod edits;
mod files;
mod ground;
mod properties;

#[global_allocator]
static ALLOCATOR: hitscan_tests::allocations::Counting = hitscan_tests::allocations::Counting;

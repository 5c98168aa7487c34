//! Sets of solids.

mod ask;
mod baked;
mod building;
mod cases;
mod hulls;
mod optimizer;
mod oracle;
mod pairs;
mod scenes;
mod sets;
mod sliding;
mod steps;

use hitscan::Plane;
use hitscan::SolidSet;
use hitscan::solid::Solid;
use hitscan_tests::allocations::Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const UP: [f32; 3] = [0.0, 0.0, 1.0];
const DOWN: [f32; 3] = [0.0, 0.0, -1.0];
const SQUARE: [[f32; 3]; 4] = [[0.0; 3], [4.0, 0.0, 0.0], [4.0, 4.0, 0.0], [0.0, 4.0, 0.0]];

fn ground() -> Solid<'static> {
    Plane::new([0.0; 3], UP).into()
}

fn set_of(solids: &[Solid]) -> SolidSet {
    SolidSet::build(solids).unwrap()
}

#[track_caller]
fn assert_near(found: [f32; 3], expected: [f32; 3], within: f32) {
    let error = hitscan_tests::wide(found).distance(hitscan_tests::wide(expected));
    assert!(error <= within.into(), "{found:?} is not {expected:?}");
}

//! Convex hulls: building them, their mass, and as solids.

mod baked;
mod building;
mod mass;
mod solid;

use hitscan::ConvexHull;
use hitscan::hull::Builder;

fn rounded(points: &[[f32; 3]], radius: f32) -> ConvexHull {
    ConvexHull::build_with(Builder::new().radius(radius), points).unwrap()
}

/// The corners of a box about the origin.
fn box_corners([x, y, z]: [f32; 3]) -> Vec<[f32; 3]> {
    [-x, x].into_iter().flat_map(|x| [[x, -y, -z], [x, y, -z], [x, -y, z], [x, y, z]]).collect()
}

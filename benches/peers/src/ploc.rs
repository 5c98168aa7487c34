//! obvhs's PLOC builder at its fastest settings, with every buffer reused.

use hitscan::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};
use std::hint::black_box;

/// A tree, and the boxes of each frame.
pub struct Ploc {
    builder: PlocBuilder,
    tree: Bvh2,
    frames: Vec<Vec<obvhs::aabb::Aabb>>,
}

impl Ploc {
    /// Takes the boxes of every frame.
    #[inline(never)]
    pub fn new(frames: &[Vec<Aabb>]) -> Ploc {
        let convert = |bounds: &Aabb| obvhs::aabb::Aabb::new(bounds.min.into(), bounds.max.into());
        let frames = frames.iter().map(|boxes| boxes.iter().map(convert).collect()).collect();
        Ploc { builder: PlocBuilder::new(), tree: Bvh2::default(), frames }
    }

    /// Brings one frame's boxes into the cache, as computing them would have.
    #[inline(never)]
    pub fn touch(&self, frame: usize) {
        self.frames[frame].iter().for_each(|&bounds| _ = black_box(bounds));
    }

    /// Rebuilds the tree over one frame's boxes, and returns how many it holds.
    #[inline(never)]
    pub fn rebuild(&mut self, frame: usize) -> usize {
        let boxes = &self.frames[frame];
        let mut indices = std::mem::take(&mut self.tree.primitive_indices);
        indices.clear();
        indices.extend(0..boxes.len() as u32);
        let (distance, precision) = (PlocSearchDistance::Minimum, SortPrecision::U64);
        self.builder.build_with_bvh(&mut self.tree, distance, boxes, indices, precision, 0);
        black_box(&self.tree).nodes.len().div_ceil(2)
    }
}

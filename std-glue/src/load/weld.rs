//! Gives one index to all vertices at the same position, in order of first use.

use std::hash::{BuildHasher, RandomState};

/// Marks a free slot, and a source vertex that has not been used yet.
pub(super) const NONE: u32 = u32::MAX;

/// A set of positions: an open-addressed table of indices, at most half full, which takes a
/// fraction of the memory and time of a map with the positions as keys.
pub(super) struct Welder {
    vertices: Vec<[f32; 3]>,
    slots: Vec<u32>,
    /// Random, so that no file can be made to collide. The indices do not depend on it.
    keys: [u64; 2],
}

impl Default for Welder {
    fn default() -> Self {
        let random = RandomState::new();
        let keys = [0_u8, 1].map(|index| random.hash_one(index));
        Self { vertices: Vec::new(), slots: vec![NONE; 16], keys }
    }
}

impl Welder {
    /// The index of `position`, which is added if it is new.
    pub fn index(&mut self, position: [f32; 3]) -> u32 {
        // Adding zero turns -0 into +0, so that equal positions have equal bits.
        let position = position.map(|coordinate| coordinate + 0.0);
        let slot = self.slot(position);
        if self.slots[slot] != NONE {
            return self.slots[slot];
        }
        let index = self.vertices.len() as u32;
        self.slots[slot] = index;
        self.vertices.push(position);
        if self.vertices.len() > self.slots.len() / 2 {
            self.grow();
        }
        index
    }

    pub fn vertices(&self) -> &[[f32; 3]] {
        &self.vertices
    }

    pub fn into_vertices(self) -> Vec<[f32; 3]> {
        self.vertices
    }

    /// The slot that holds `position`, or the free one where it belongs.
    fn slot(&self, position: [f32; 3]) -> usize {
        let bits = position.map(f32::to_bits);
        let [x, y, z] = bits.map(u64::from);
        let hash = fold(fold((x << 32 | y) ^ self.keys[0], z ^ self.keys[1]), GOLDEN_RATIO);
        let mask = self.slots.len() - 1;
        let mut slot = hash as usize & mask;
        while self.slots[slot] != NONE
            && self.vertices[self.slots[slot] as usize].map(f32::to_bits) != bits
        {
            slot = (slot + 1) & mask;
        }
        slot
    }

    fn grow(&mut self) {
        self.slots = vec![NONE; self.slots.len() * 2];
        for index in 0..self.vertices.len() {
            let slot = self.slot(self.vertices[index]);
            self.slots[slot] = index as u32;
        }
    }
}

const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// Multiplies, and folds the high half of the product into the low, so that every bit counts.
fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    (product >> 64) as u64 ^ product as u64
}

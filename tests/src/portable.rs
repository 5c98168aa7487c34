//! Seeded numbers and digests of results that are the same on every target. The firmware includes
//! this file, so it needs no std.

use hitscan_core::{Aabb, Hit};

/// The SplitMix64 generator.
#[derive(Clone, Debug)]
pub struct Rng(u64);

impl Rng {
    /// A generator that always gives the same numbers for the same seed.
    pub fn new(seed: u64) -> Rng {
        Rng(seed)
    }

    /// 64 random bits.
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ z >> 31
    }

    /// A whole number less than `bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        (((self.bits() >> 32) * bound as u64) >> 32) as usize
    }

    /// A number from `low` up to `high`.
    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.bits() >> 40) as f32 / (1 << 24) as f32)
    }

    /// A point in a box.
    pub fn point_in(&mut self, bounds: Aabb) -> [f32; 3] {
        [0, 1, 2].map(|axis| self.range(bounds.min[axis], bounds.max[axis]))
    }

    /// A point in the cube from −`half` to `half`.
    pub fn point(&mut self, half: f32) -> [f32; 3] {
        self.point_in(Aabb::new([-half; 3], [half; 3]))
    }

    /// A unit vector, any direction being as likely as any other.
    pub fn direction(&mut self) -> [f32; 3] {
        loop {
            let [x, y, z] = self.point(1.0);
            let squared = x * x + y * y + z * z;
            if (0.01..=1.0).contains(&squared) {
                return [x, y, z].map(|part| part / libm::sqrtf(squared));
            }
        }
    }
}

/// A running FNV-1a hash of results, one word at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digest(pub u64);

impl Default for Digest {
    fn default() -> Digest {
        Digest(0xCBF2_9CE4_8422_2325)
    }
}

impl Digest {
    /// Adds a word.
    pub fn word(&mut self, word: u32) {
        self.0 = (self.0 ^ u64::from(word)).wrapping_mul(0x100_0000_01B3).rotate_left(5);
    }

    /// Adds the bits of some numbers.
    pub fn floats(&mut self, values: &[f32]) {
        values.iter().for_each(|value| self.word(value.to_bits()));
    }

    /// Adds a miss, or every public field of a hit.
    pub fn hit(&mut self, hit: Option<&Hit>) {
        let Some(hit) = hit else { return self.word(u32::MAX) };
        self.floats(&[hit.t, hit.depth]);
        self.floats([hit.point, hit.normal, hit.face_normal, hit.barycentrics].as_flattened());
        let feature = match hit.feature {
            hitscan_core::Feature::Face => 0,
            hitscan_core::Feature::Edge(edge) => 0x100 + u32::from(edge),
            hitscan_core::Feature::Vertex(vertex) => 0x200 + u32::from(vertex),
            _ => 0x300,
        };
        let words = [hit.primitive, hit.part, hit.instance, feature, hit.front_face.into()];
        words.into_iter().chain(hit.cell.map(|cell| cell as u32)).for_each(|word| self.word(word));
    }

    /// The digest of one result. Unlike `==`, comparing these tells −0 from 0.
    pub fn of(hit: Option<&Hit>) -> Digest {
        let mut digest = Digest::default();
        digest.hit(hit);
        digest
    }
}

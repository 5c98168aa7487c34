//! Seeded numbers that are the same on every target.

use hitscan_core::Aabb;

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

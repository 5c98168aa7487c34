//! Digests of results, for comparing them bit for bit.

use hitscan_core::Hit;
use hitscan_core::convex::Manifold;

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

    /// Adds every public field of some manifolds.
    pub fn manifolds(&mut self, manifolds: &[Manifold]) {
        for manifold in manifolds {
            self.floats(&manifold.normal);
            [manifold.instance, manifold.part].into_iter().for_each(|word| self.word(word));
            for point in manifold.points() {
                self.floats(&point.point);
                self.floats(&[point.depth]);
                let words = [point.id as u32, (point.id >> 32) as u32, point.primitive];
                words.into_iter().for_each(|word| self.word(word));
            }
        }
        self.word(manifolds.len() as u32);
    }

    /// The digest of one result. Unlike `==`, comparing these tells −0 from 0.
    pub fn of(hit: Option<&Hit>) -> Digest {
        let mut digest = Digest::default();
        digest.hit(hit);
        digest
    }
}

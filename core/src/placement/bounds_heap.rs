//! The bounds of all that a scene holds, kept exact as instances come, move and go.
//!
//! Each of their ten numbers is a maximum over the instances. A binary heap holds an upper bound for each
//! block of slots, which a change only raises. A block is rescanned only when it holds the overall
//! maximum and no instance is known to attain that.

use crate::geometry::Aabb;
use crate::search::InstanceBounds;
use hitscan_kernels::Real;

/// How many slots share an entry of the heap.
pub(super) const BLOCK: usize = 32;

const COUNT: usize = 10;

/// An [`InstanceBounds`] with its low corner negated, and 1 for `may_be_open`.
pub(super) type Maxima = [f32; COUNT];

/// For each maximum, a slot that was last seen to reach it.
pub(super) type Witnesses = [u32; COUNT];

/// The heap. Entry 1 is the root, and the second half has one entry for each block.
pub(super) struct BoundsHeap<'a>(pub &'a mut [Maxima]);

impl BoundsHeap<'_> {
    /// How many entries serve this many slots.
    pub const fn entries_for(slots: usize) -> usize {
        2 * (slots / BLOCK + 1)
    }

    /// Fills the heap from the bounds of each block in turn.
    pub fn fill(&mut self, mut block: impl FnMut(usize) -> InstanceBounds) {
        let blocks = self.0.len() / 2;
        for (index, entry) in self.0[blocks..].iter_mut().enumerate() {
            *entry = maxima(&block(index));
        }
        (1..blocks).rev().for_each(|entry| self.merge(entry));
    }

    /// Raises the upper bounds to cover a slot's new bounds.
    #[inline]
    pub fn raise(&mut self, slot: u32, bounds: &InstanceBounds) {
        let (new, mut entry) = (maxima(bounds), self.0.len() / 2 + slot as usize / BLOCK);
        while entry > 0 && (0..COUNT).fold(false, |any, i| any | (self.0[entry][i] < new[i])) {
            self.0[entry] = greater(&self.0[entry], &new);
            entry /= 2;
        }
    }

    /// Makes the root exact. `bounds` gives those of any slot.
    pub fn tighten(&mut self, witnesses: &mut Witnesses, bounds: &dyn Fn(u32) -> InstanceBounds) {
        let blocks = self.0.len() / 2;
        for (i, witness) in witnesses.iter_mut().enumerate() {
            while maxima(&bounds(*witness))[i] < self.0[1][i] {
                let mut entry = 1;
                while entry < blocks {
                    entry = 2 * entry + usize::from(self.0[2 * entry][i] < self.0[entry][i]);
                }
                let mut exact = maxima(&InstanceBounds::NOTHING);
                for slot in ((entry - blocks) * BLOCK..).take(BLOCK) {
                    let own = maxima(&bounds(slot as u32));
                    *witness = if own[i] > exact[i] { slot as u32 } else { *witness };
                    exact = greater(&exact, &own);
                }
                self.0[entry] = exact;
                while entry > 1 {
                    entry /= 2;
                    self.merge(entry);
                }
            }
        }
    }

    /// The bounds of the whole scene, from the root.
    pub fn all(&self) -> InstanceBounds {
        let [x, y, z, max @ .., margin, slack, radius, open] = self.0[1];
        let bounds = Aabb { min: [-x, -y, -z], max };
        InstanceBounds {
            bounds,
            margin,
            slack,
            radius,
            may_be_open: open > 0.0,
            ..InstanceBounds::NOTHING
        }
    }

    fn merge(&mut self, entry: usize) {
        self.0[entry] = greater(&self.0[2 * entry], &self.0[2 * entry + 1]);
    }
}

#[cfg_attr(optimized, inline(always))]
fn maxima(of: &InstanceBounds) -> Maxima {
    let Aabb { min: [a, b, c], max: [x, y, z] } = of.bounds;
    [-a, -b, -c, x, y, z, of.margin, of.slack, of.radius, f32::from(of.may_be_open)]
}

#[cfg_attr(optimized, inline(always))]
fn greater(a: &Maxima, b: &Maxima) -> Maxima {
    core::array::from_fn(|i| a[i].larger(b[i]))
}

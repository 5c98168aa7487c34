//! Locational codes: the names of an octree's nodes.

/// A cube of the octree, named by its path from the root.
///
/// The root's code is 1. A child's code is its parent's shifted left by 3, with x, y and z of its
/// octant in bits 0, 1 and 2. Keys sort by depth, and within a depth in Morton order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChunkKey(u64);

impl ChunkKey {
    /// The cube that holds the whole grid.
    pub const ROOT: Self = Self(1);

    /// The most steps below the root that a code has bits for.
    const MAX_DEPTH: u32 = 21;

    /// The cube `depth` steps below the root that is at `coordinates`, counted from the grid's
    /// lowest corner. `None` unless each is below 2^`depth`, and `depth` is at most 21.
    pub fn new(depth: u32, coordinates: [u32; 3]) -> Option<Self> {
        if depth > Self::MAX_DEPTH || coordinates.iter().any(|c| c >> depth != 0) {
            return None;
        }
        Some((0..depth).rev().fold(Self::ROOT, |key, bit| {
            let [x, y, z] = coordinates.map(|c| u64::from(c >> bit & 1));
            Self(key.0 << 3 | z << 2 | y << 1 | x)
        }))
    }

    /// The key with this locational code, if it is one.
    pub const fn from_code(code: u64) -> Option<Self> {
        if code != 0 && code.ilog2().is_multiple_of(3) { Some(Self(code)) } else { None }
    }

    /// The locational code.
    pub const fn code(self) -> u64 {
        self.0
    }

    /// The number of steps below the root.
    pub const fn depth(self) -> u32 {
        self.0.ilog2() / 3
    }

    /// The position among the cubes of the same depth, counted from the grid's lowest corner.
    pub fn coordinates(self) -> [u32; 3] {
        [0, 1, 2].map(|axis| {
            (0..self.depth()).map(|bit| ((self.0 >> (3 * bit + axis) & 1) as u32) << bit).sum()
        })
    }

    /// The cube of twice the size that holds this one. The root has none.
    pub const fn parent(self) -> Option<Self> {
        if self.0 > 1 { Some(Self(self.0 >> 3)) } else { None }
    }

    /// The eight octants in order, or nothing at depth 21.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let count = if self.depth() < Self::MAX_DEPTH { 8 } else { 0 };
        (0..count).map(move |octant| Self(self.0 << 3 | octant))
    }

    /// The cube of the same size that is `offset` (−1, 0 or 1 on each axis) away, if in the grid.
    pub(super) fn neighbour(self, offset: [i32; 3]) -> Option<Self> {
        let path = (1 << (3 * self.depth())) - 1;
        let mut code = self.0;
        for (axis, step) in offset.into_iter().enumerate() {
            // Carries and borrows run through the other axes' bits, so nothing is unpacked.
            let bits = 0x1249_2492_4924_9249 << axis & path;
            let moved = match step {
                0 => continue,
                1 if code & bits != bits => (code | !bits) + 1,
                -1 if code & bits != 0 => (code & bits) - 1,
                _ => return None,
            };
            code = code & !bits | moved & bits;
        }
        Some(Self(code))
    }
}

impl Default for ChunkKey {
    fn default() -> Self {
        Self::ROOT
    }
}

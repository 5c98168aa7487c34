//! What a compact mesh's lines hold. Each section starts on a line, and is filled up with zeros.
//!
//! | Section | Holds |
//! |---|---|
//! | nodes | 128 bytes each |
//! | vertices | three floats each, in the order of first use, and then one more float |
//! | triples | 8 bytes a triangle, in the order of the leaves, and then seven more |
//! | bases | for each 1,024 triples, the vertex from which the leaves that start there count |
//! | high ids | the top half of each triple's id, only if there are over 65,536 triangles |
//!
//! The bases keep every index within 16 bits, however many vertices there are.

use crate::memory::{Line, lines_for, take, take_mut};
use crate::mesh::layout::Header;
use core::ops::Range;
use hitscan_kernels::{Block, Node, Pool, Triple};

/// The most triangles in a leaf.
pub(super) const MAX_LEAF: usize = 16;

/// The numbers of a leaf's triples.
#[cfg_attr(optimized, inline(always))]
pub(super) fn span(leaf: u32) -> Range<usize> {
    let first = leaf as usize / MAX_LEAF;
    first..first + leaf as usize % MAX_LEAF + 1
}

/// How many triples have one base.
pub(super) const GROUP: usize = 1024;

/// How far behind the newest vertex a triangle may reach. The rest of the 16 bits is for the
/// vertices that the leaves of one group can add.
pub(super) const LOOK_BACK: u32 = (1 << 16) - 3 * (GROUP + MAX_LEAF) as u32;

/// How many values each section has.
pub(super) struct Counts {
    nodes: usize,
    floats: usize,
    triples: usize,
    bases: usize,
    high_ids: usize,
}

impl Counts {
    #[cfg_attr(for_speed, inline(always))]
    pub(super) const fn new(triangles: usize, nodes: usize, vertices: usize) -> Counts {
        let (floats, triples) = match triangles {
            0 => (0, 0),
            _ => (
                vertices.saturating_mul(3).saturating_add(1),
                triangles.saturating_add(Block::LANES - 1),
            ),
        };
        let high_ids = if triangles > 1 << 16 { triples } else { 0 };
        Counts { nodes, floats, triples, bases: triangles.div_ceil(GROUP), high_ids }
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn of(header: &Header) -> Counts {
        Counts::new(header.triangles as usize, header.nodes as usize, header.elements as usize)
    }

    #[inline]
    pub(super) const fn lines(&self) -> usize {
        lines_for::<Node<4>>(self.nodes)
            .saturating_add(lines_for::<f32>(self.floats))
            .saturating_add(lines_for::<Triple>(self.triples))
            .saturating_add(lines_for::<u32>(self.bases))
            .saturating_add(lines_for::<u16>(self.high_ids))
    }
}

/// A compact mesh's lines.
#[derive(Clone, Copy, Debug)]
pub struct Data<'a> {
    pub(super) nodes: &'a [Node<4>],
    pool: Pool<'a>,
    pub(super) triples: &'a [Triple],
    bases: &'a [u32],
    pub(super) high_ids: &'a [u16],
}

impl<'a> Data<'a> {
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn new(header: &Header, mut lines: &'a [Line]) -> Self {
        let counts = Counts::of(header);
        Data {
            nodes: take(&mut lines, counts.nodes),
            pool: Pool::new(take(&mut lines, counts.floats)),
            triples: take(&mut lines, counts.triples),
            bases: take(&mut lines, counts.bases),
            high_ids: take(&mut lines, counts.high_ids),
        }
    }

    /// The vertices as the leaf whose first triple is at `place` numbers them.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn pool_of(&self, place: usize) -> Option<Pool<'a>> {
        self.pool.starting_at(*self.bases.get(place / GROUP)? as usize)
    }
}

/// The same, for writing.
pub(super) struct DataMut<'a> {
    pub(super) nodes: &'a mut [Node<4>],
    pub(super) vertices: &'a mut [[f32; 3]],
    pub(super) triples: &'a mut [Triple],
    pub(super) bases: &'a mut [u32],
    pub(super) high_ids: &'a mut [u16],
}

impl<'a> DataMut<'a> {
    pub(super) fn new(header: &Header, mut lines: &'a mut [Line]) -> Self {
        let counts = Counts::of(header);
        DataMut {
            nodes: take_mut(&mut lines, counts.nodes),
            vertices: take_mut::<f32>(&mut lines, counts.floats).as_chunks_mut().0,
            triples: take_mut(&mut lines, counts.triples),
            bases: take_mut(&mut lines, counts.bases),
            high_ids: take_mut(&mut lines, counts.high_ids),
        }
    }
}

/// The caller's index of the triangle whose triple is at `place`.
#[inline]
pub(super) fn id(triples: &[Triple], high_ids: &[u16], place: usize) -> u32 {
    u32::from(triples[place].id) | high_ids.get(place).map_or(0, |&high| u32::from(high) << 16)
}

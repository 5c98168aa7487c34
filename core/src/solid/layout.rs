//! How a set lies in its lines: the nodes of two trees, the solids in the caller's order, and the
//! list of those that are in neither tree.
//!
//! A leaf, like an entry of the list, is the line at which a solid starts.

use super::record::Record;
use crate::geometry::Aabb;
use crate::memory::{Line, lines_for, take, take_mut};
use bytemuck::{Pod, Zeroable};
use hitscan_kernels::Node;

/// What a set keeps outside its lines. All zeros is an empty set.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Header {
    /// Around the bounded solids, if there are any.
    pub(super) bounds: Aabb,
    pub(super) solids: u32,
    /// How many of them are planes or inverse spheres.
    pub(super) unbounded: u32,
    /// Of the tree of oversized solids, and of the main one.
    pub(super) nodes: [u32; 2],
    pub(super) records: u32,
    pub(super) listed: u32,
}

/// The sections of a set's lines.
pub(super) struct Sections<N, R, L> {
    pub trees: [N; 2],
    pub records: R,
    pub listed: L,
}

impl Header {
    pub(super) const EMPTY: Header = Header {
        bounds: Aabb { min: [0.0; 3], max: [0.0; 3] },
        solids: 0,
        unbounded: 0,
        nodes: [0; 2],
        records: 0,
        listed: 0,
    };

    /// How many lines the set takes. An impossible number saturates.
    pub(crate) fn lines(&self) -> usize {
        let [oversized, main] = self.nodes.map(|nodes| lines_for::<Node<8>>(nodes as usize));
        let rest = [main, self.records as usize, lines_for::<u32>(self.listed as usize)];
        rest.into_iter().fold(oversized, usize::saturating_add)
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn sections<'a>(
        &self,
        mut lines: &'a [Line],
    ) -> Sections<&'a [Node<8>], &'a [Record], &'a [u32]> {
        let lines = &mut lines;
        Sections {
            trees: [take(lines, self.nodes[0] as usize), take(lines, self.nodes[1] as usize)],
            records: take(lines, self.records as usize),
            listed: take(lines, self.listed as usize),
        }
    }

    pub(super) fn sections_mut<'a>(
        &self,
        mut lines: &'a mut [Line],
    ) -> Sections<&'a mut [Node<8>], &'a mut [Record], &'a mut [u32]> {
        let lines = &mut lines;
        Sections {
            trees: self.nodes.map(|nodes| take_mut(lines, nodes as usize)),
            records: take_mut(lines, self.records as usize),
            listed: take_mut(lines, self.listed as usize),
        }
    }
}

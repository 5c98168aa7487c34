//! The curves that the surface draws on the boundary of a cell. Each gets one vertex.
//!
//! On every face, the crossed edges are paired into segments by a rule that looks at that face
//! alone, so the cells on its two sides agree. Segments link up into closed cycles, and the mesh
//! is their dual, as in Nielson's dual marching cubes: a segment is a mesh edge, used once in each
//! direction, and a cycle is a fan. A cell beside finer ones also traces through their samples on
//! its boundary, which is all that it takes to join two levels.
//!
//! A cell's boundary points are those of a 3×3×3 lattice, numbered x + 3y + 9z. Its faces are
//! numbered 2 × axis, plus 1 for the upper side.

/// A set of boundary points, one bit each.
pub(super) type PointSet = u32;
/// A set of boundary edges, one bit for each [`edge_id`].
pub(super) type EdgeSet = u128;

/// The step in a point's number along each axis.
const STRIDES: [u32; 3] = [1, 3, 9];
/// The eight corners.
pub(super) const CORNERS: PointSet = corners_of(0xff);

/// The coordinates of a boundary point, in half cells.
pub(super) const fn point_at(point: u32) -> [i32; 3] {
    [(point % 3) as i32, (point / 3 % 3) as i32, (point / 9) as i32]
}

/// The number of the edge that leaves `start` (in half cells) along `axis`. The numbers rise in
/// the order in which a chunk's edges are scanned, so sums over them round alike in every piece.
pub(super) const fn edge_id([x, y, z]: [i32; 3], axis: usize) -> u32 {
    (((z * 3 + y) * 3 + axis as i32) * 3 + x) as u32
}

/// The start (in half cells), axis and length (in half cells) of an edge, given which points are
/// `sampled`.
pub(super) const fn edge_at(id: u32, sampled: PointSet) -> ([i32; 3], usize, i32) {
    let (start, axis) = (id % 3 + id / 9 * 3, (id / 3 % 3) as usize);
    let halved = sampled >> (start + STRIDES[axis]) & 1 != 0;
    (point_at(start), axis, if halved { 1 } else { 2 })
}

/// The corners named by a case, whose bit x + 2y + 4z is set for each.
const fn corners_of(case: u8) -> PointSet {
    let (mut points, mut corner) = (0, 0);
    while corner < 8 {
        points |= (case as u32 >> corner & 1) << corner_point(corner);
        corner += 1;
    }
    points
}

const fn corner_point(corner: u32) -> u32 {
    2 * (corner & 1) + 6 * (corner >> 1 & 1) + 18 * (corner >> 2)
}

/// The case of a cell: bit x + 2y + 4z is set for each corner that is in `solid`.
pub(super) fn case_of(solid: PointSet) -> u8 {
    (0..8).map(|corner| ((solid >> corner_point(corner) & 1) as u8) << corner).sum()
}

/// The cycles of one cell, each as the edges that it crosses.
pub(super) struct Cycles {
    /// A boundary has 48 edges at most, and even an unfinished cycle has two.
    edges: [EdgeSet; 24],
    len: usize,
}

impl Cycles {
    /// Traces a cell of which the points `sampled` are known, and `solid` of those are solid.
    ///
    /// Where a face leaves a choice its solid points are joined, so that thin walls stay whole.
    /// On the face `parted`, unless it has samples besides its corners, they are kept apart.
    pub const fn trace(sampled: PointSet, solid: PointSet, parted: Option<u8>) -> Self {
        let mut cycles = Self { edges: [0; 24], len: 0 };
        let mut face = 0;
        while face < 6 {
            let axis = face as usize / 2;
            let (u, v) = (STRIDES[(axis + 1) % 3], STRIDES[(axis + 2) % 3]);
            let low = (face as u32 & 1) * 2 * STRIDES[axis];
            if sampled >> (low + u + v) & 1 != 0 {
                let mut quarter = 0;
                while quarter < 4 {
                    let at = low + (quarter & 1) * u + (quarter >> 1) * v;
                    cycles.cut_off_runs(&[at, at + u, at + u + v, at + v], !solid);
                    quarter += 1;
                }
            } else {
                let rim = [0, u, 2 * u, 2 * u + v, 2 * u + 2 * v, u + 2 * v, 2 * v, v];
                let (mut ring, mut len, mut i) = ([0; 8], 0, 0);
                while i < 8 {
                    ring[len] = low + rim[i];
                    len += (sampled >> ring[len] & 1) as usize;
                    i += 1;
                }
                let part = len == 4 && matches!(parted, Some(parted) if parted == face);
                cycles.cut_off_runs(ring.split_at(len).0, if part { solid } else { !solid });
            }
            face += 1;
        }
        cycles
    }

    pub const fn as_slice(&self) -> &[EdgeSet] {
        self.edges.split_at(self.len).0
    }

    /// Adds a segment round each run of the points `cut` in the outline of a face.
    const fn cut_off_runs(&mut self, ring: &[u32], cut: PointSet) {
        let (mut first_exit, mut entry) = (0, 0);
        let (mut from, mut i) = (ring[ring.len() - 1], 0);
        while i < ring.len() {
            let to = ring[i];
            match (cut >> from & 1, cut >> to & 1) {
                (0, 1) => entry = edge_between(from, to),
                (1, 0) if entry == 0 => first_exit = edge_between(from, to),
                (1, 0) => self.link(entry | edge_between(from, to)),
                _ => {}
            }
            (from, i) = (to, i + 1);
        }
        if first_exit != 0 {
            self.link(entry | first_exit);
        }
    }

    /// Merges a segment with the unfinished cycles that share an edge with it.
    const fn link(&mut self, mut edges: EdgeSet) {
        let (mut kept, mut i) = (0, 0);
        while i < self.len {
            if self.edges[i] & edges != 0 {
                edges |= self.edges[i];
            } else {
                self.edges[kept] = self.edges[i];
                kept += 1;
            }
            i += 1;
        }
        self.edges[kept] = edges;
        self.len = kept + 1;
    }
}

const fn edge_between(a: u32, b: u32) -> EdgeSet {
    let axis = match a.abs_diff(b) {
        1 | 2 => 0,
        3 | 6 => 1,
        _ => 2,
    };
    1 << edge_id(point_at(if a < b { a } else { b }), axis)
}

/// The cycles of a cell that is sampled only at its corners: two bits of cycle number for each of
/// the twelve edges, then three of count, then three for the tunnel.
#[derive(Clone, Copy)]
pub(super) struct Pattern(pub u32);

impl Pattern {
    const NO_TUNNEL: u32 = 7;

    /// The pattern of a case, as it is or with its [`tunnel`](Self::tunnel) parted.
    #[cfg_attr(optimized, inline(always))]
    pub fn of(case: u8, parted: bool) -> Self {
        PATTERNS[usize::from(parted)][usize::from(case)]
    }

    #[cfg_attr(optimized, inline(always))]
    pub const fn cycles(self) -> u32 {
        self.0 >> 24 & 7
    }

    /// The cycle that crosses the edge along `axis` at `across`, whose bits 0 and 1 are its
    /// coordinates on the next axis and the one after.
    #[cfg_attr(optimized, inline(always))]
    pub const fn cycle(self, axis: usize, across: usize) -> u32 {
        self.0 >> (8 * axis + 2 * across) & 3
    }

    /// The face that one cycle passes twice, if any.
    ///
    /// If the cell beyond it did so too, their two vertices would be joined by two mesh edges,
    /// which is four faces on one. Both cells then part the solid on that face. Such a cell has
    /// no other face with a choice, so this never spreads.
    #[cfg_attr(optimized, inline(always))]
    pub const fn tunnel(self) -> Option<u8> {
        if self.0 >> 27 == Self::NO_TUNNEL { None } else { Some((self.0 >> 27) as u8) }
    }

    const fn pack(cycles: &Cycles, tunnel: u32) -> Self {
        let (mut bits, mut edge) = ((cycles.len as u32) << 24 | tunnel << 27, 0);
        while edge < 12 {
            let (axis, mut start, mut cycle) = (edge / 4, [0; 3], 0);
            start[(axis + 1) % 3] = (edge as i32 & 1) * 2;
            start[(axis + 2) % 3] = edge as i32 & 2;
            while cycle < cycles.len {
                if cycles.edges[cycle] >> edge_id(start, axis) & 1 != 0 {
                    bits |= (cycle as u32) << (2 * edge);
                }
                cycle += 1;
            }
            edge += 1;
        }
        Self(bits)
    }
}

static PATTERNS: [[Pattern; 256]; 2] = {
    /// The two ways for each face's corners to alternate, as bits of a case.
    const DIAGONALS: [[u8; 2]; 6] =
        [[0x41, 0x14], [0x82, 0x28], [0x21, 0x12], [0x84, 0x48], [0x09, 0x06], [0x90, 0x60]];
    let mut patterns = [[Pattern(0); 256]; 2];
    let mut case = 0;
    while case < 256 {
        let solid = corners_of(case as u8);
        let joined = Cycles::trace(CORNERS, solid, None);
        patterns[0][case] = Pattern::pack(&joined, Pattern::NO_TUNNEL);
        let mut face = 0;
        while face < 6 {
            let [one, other] = DIAGONALS[face as usize];
            let on_face = case as u8 & (one | other);
            if on_face == one || on_face == other {
                // Re-pairing two segments splits a cycle only if both were in it.
                let parted = Cycles::trace(CORNERS, solid, Some(face));
                if parted.len > joined.len {
                    patterns[0][case] = Pattern::pack(&joined, face as u32);
                    patterns[1][case] = Pattern::pack(&parted, face as u32);
                }
            }
            face += 1;
        }
        case += 1;
    }
    patterns
};

//! The transforms of a `.vox` scene graph.

/// A turn by right angles or a mirror, then a move by whole cells.
#[derive(Clone, Copy)]
pub(super) struct Transform {
    /// For each row of the matrix, the column of its one entry and that entry's sign.
    pub rows: [(usize, i64); 3],
    pub shift: [i64; 3],
}

impl Default for Transform {
    fn default() -> Self {
        Self { rows: [(0, 1), (1, 1), (2, 1)], shift: [0; 3] }
    }
}

impl Transform {
    /// The file gives two bits each for the columns of the first two rows, then three sign bits.
    pub fn rows_from_bits(bits: i64) -> Option<[(usize, i64); 3]> {
        let (first, second) = (bits as usize & 3, (bits >> 2) as usize & 3);
        let sign = |row: u32| if bits >> (4 + row) & 1 == 0 { 1 } else { -1 };
        ((0..256).contains(&bits) && first < 3 && second < 3 && first != second)
            .then(|| [(first, sign(0)), (second, sign(1)), (3 - first - second, sign(2))])
    }

    pub fn apply(&self, point: [i64; 3]) -> [i64; 3] {
        [0, 1, 2].map(|row| {
            self.shift[row].saturating_add(self.rows[row].1.saturating_mul(point[self.rows[row].0]))
        })
    }

    pub fn after(&self, inner: &Self) -> Self {
        let rows =
            self.rows.map(|(column, sign)| (inner.rows[column].0, sign * inner.rows[column].1));
        Self { rows, shift: self.apply(inner.shift) }
    }
}

//! The ranges of heights under a height field's lowest nodes, which are not stored.

/// The samples of 8 × 4 cells, row by row.
pub type Window<'a, T> = [&'a [T; 9]; 5];

/// The least and then the greatest sample of each 2 × 2 cells, row by row.
#[cfg_attr(optimized, inline(always))]
pub fn leaf_ranges<T: Copy + PartialOrd + Into<f32>>(rows: Window<T>) -> [[f32; 8]; 2] {
    [extremes(rows, |a, b| a < b), extremes(rows, |a, b| a > b)]
}

#[cfg_attr(optimized, inline(always))]
fn extremes<T: Copy + Into<f32>>(rows: Window<T>, beats: impl Fn(T, T) -> bool) -> [f32; 8] {
    let (best, mut leaves) = (|a: T, b: T| if beats(a, b) { a } else { b }, [0.0; 8]);
    for half in 0..2 {
        let (a, b, c) = (rows[2 * half], rows[2 * half + 1], rows[2 * half + 2]);
        let mut columns = *a;
        for x in 0..9 {
            columns[x] = best(best(a[x], b[x]), c[x]);
        }
        for x in 0..4 {
            leaves[4 * half + x] =
                best(best(columns[2 * x], columns[2 * x + 1]), columns[2 * x + 2]).into();
        }
    }
    leaves
}

//! Why a height field cannot be made or edited.

use core::fmt;

/// The most samples along a side of one field. Larger worlds are made of tiles.
pub const MAX_SIDE: usize = (1 << 15) + 1;

/// The greatest magnitude of a tile's first column or row, which keeps every index exact in `f32`.
pub(super) const MAX_FIRST: u32 = 1 << 23;

/// Why a height field cannot be made or edited. A failed edit changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum HeightError {
    /// There are more `columns` or `rows` than [`MAX_SIDE`].
    #[non_exhaustive]
    TooLarge { columns: usize, rows: usize },
    /// A side of a cell is not a positive, normal number.
    CellSize,
    /// The height scale is not a positive, normal number.
    HeightScale,
    /// The grid starts beyond sample ±2²³, or reaches beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    TooFar,
    /// There are `found` of `what`, where exactly `needed` are needed.
    #[non_exhaustive]
    Count { what: &'static str, found: usize, needed: usize },
    /// The sample at this `column` and `row` gives a height that is not a number, or is beyond
    /// [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    #[non_exhaustive]
    Height { column: usize, row: usize },
    /// The storage has `capacity` lines, and `needed` are needed.
    #[non_exhaustive]
    Full { needed: usize, capacity: usize },
    /// An edit's rectangle is not within the `columns` and `rows` of samples or cells that there are.
    #[non_exhaustive]
    Outside { columns: usize, rows: usize },
    /// Materials were edited in a field that has none.
    NoMaterials,
}

impl fmt::Display for HeightError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::TooLarge { columns, rows } => write!(
                f,
                "the height field has {columns} x {rows} samples, but a side can have at most \
                 {MAX_SIDE}: split it into tiles"
            ),
            Self::CellSize => f.write_str("the cell size must be finite and above zero"),
            Self::HeightScale => f.write_str("the height scale must be finite and above zero"),
            Self::TooFar => f.write_str(
                "the height field must lie within ±2^40, and start within 2^23 cells of the origin",
            ),
            Self::Count { what, found, needed } => {
                write!(f, "there are {found} {what}, but the rows and columns need {needed}")
            }
            Self::Height { column, row } => {
                write!(f, "the height at column {column}, row {row} is not a number within ±2^40")
            }
            Self::Full { needed, capacity } => {
                write!(f, "the height field needs {needed} lines of storage, but has {capacity}")
            }
            Self::Outside { columns, rows } => {
                write!(f, "the rectangle is not within the {columns} columns and {rows} rows")
            }
            Self::NoMaterials => f.write_str("the field has no materials: use `with_materials`"),
        }
    }
}

impl core::error::Error for HeightError {}

//! Height fields: ground as a grid of heights, at little more than the size of its samples.
//!
//! ```
//! use hitscan::height::Grid;
//! use hitscan::{Collider, HeightField, Ray};
//!
//! let mut ground = HeightField::new(Grid::new(65, 65).with_height_scale(0.5), &[20u16; 65 * 65])?;
//! let down = Ray::new([8.0, 50.0, 8.0], [0.0, -1.0, 0.0]);
//! assert_eq!(ground.cast_ray(down).map(|hit| hit.t), Some(40.0));
//!
//! ground.set_samples(7..10, 7..10, &[0; 9])?;
//! assert_eq!(ground.cast_ray(down).map(|hit| hit.t), Some(50.0));
//! # Ok::<(), hitscan::height::HeightError>(())
//! ```

use std::ops::Range;

use hitscan_core::baked::{BakedError, File};
pub use hitscan_core::height::*;
use hitscan_core::{Collider, Line};

use crate::baked::{Buffer, with_file};
use crate::memory::{room_for, zeroed_lines};

/// A height field that owns its samples, of type `u16` or `f32`. A [`StoredHeightField`] borrows them.
#[derive(Clone, Debug)]
pub struct HeightField<T: Sample = u16>(StoredHeightField<Vec<T>, Box<[Line]>, Vec<u8>>);

impl<T: Sample> HeightField<T> {
    /// From a copy of samples that go row by row.
    ///
    /// # Errors
    /// If the grid is unsound, the samples do not fit it, or a height is out of range.
    pub fn new(grid: Grid, samples: &[T]) -> Result<Self, HeightError> {
        Self::collect(grid, samples.iter().copied())
    }

    pub(crate) fn collect(
        grid: Grid,
        values: impl ExactSizeIterator<Item = T>,
    ) -> Result<Self, HeightError> {
        grid.check()?;
        let mut samples = room_for(values.len());
        samples.extend(values);
        // Only a grid that the samples fill is worth its storage.
        let fits = samples.len() == grid.columns() * grid.rows();
        let lines = zeroed_lines(if fits { grid.storage_for::<T>() } else { 0 });
        StoredHeightField::new(grid, samples, lines)?.with_materials(Vec::new()).map(Self)
    }

    /// A copy of a view, if its samples are of type `T`.
    pub fn from_view(view: HeightFieldRef) -> Option<Self> {
        Self::new(view.grid(), view.samples()?).ok()?.with_materials(view.materials()).ok()
    }

    /// The same field with a material for each cell, row by row, or with none. A cell of the material
    /// [`HOLE`] has no triangles.
    ///
    /// # Errors
    /// If there are some, but not one for each cell.
    pub fn with_materials(self, materials: &[u8]) -> Result<Self, HeightError> {
        self.0.with_materials(materials.to_vec()).map(Self)
    }

    /// Where its samples lie.
    pub fn grid(&self) -> Grid {
        self.0.grid()
    }

    /// The samples, row by row.
    pub fn samples(&self) -> &[T] {
        self.0.samples()
    }

    /// Each cell's material row by row, or nothing if it has none.
    pub fn materials(&self) -> &[u8] {
        self.0.materials()
    }

    /// The y of the ground at `x` and `z`. `None` over a hole or beyond the grid.
    pub fn height_at(&self, x: f32, z: f32) -> Option<f32> {
        self.view().height_at(x, z)
    }

    /// The bytes that the samples, the materials and the pyramid take.
    pub fn size_in_bytes(&self) -> usize {
        self.view().size_in_bytes()
    }

    /// Replaces a rectangle of samples with `values`, which go row by row. The cost is in proportion to
    /// the rectangle.
    ///
    /// # Errors
    /// If the rectangle is not within the grid, the values do not fit it, or a height is out of range.
    pub fn set_samples(
        &mut self,
        columns: Range<usize>,
        rows: Range<usize>,
        values: &[T],
    ) -> Result<(), HeightError> {
        self.0.set_samples(columns, rows, values)
    }

    /// Replaces the materials of a rectangle of cells with `values`, which go row by row. That also
    /// opens and closes holes. The cost is in proportion to the rectangle.
    ///
    /// # Errors
    /// If the field was not given [materials](Self::with_materials), the rectangle is not within its
    /// cells, or the values do not fit it.
    pub fn set_materials(
        &mut self,
        columns: Range<usize>,
        rows: Range<usize>,
        values: &[u8],
    ) -> Result<(), HeightError> {
        self.0.set_materials(columns, rows, values)
    }

    /// The baked file of the samples, the materials and the pyramid.
    ///
    /// # Errors
    /// If the CPU is big-endian.
    pub fn bake(&self) -> Result<Buffer, BakedError> {
        Buffer::bake(&self.view())
    }

    /// A copy of a baked field, from bytes of any alignment. [`HeightFieldRef::from_bytes`] copies
    /// nothing.
    ///
    /// # Errors
    /// If the bytes are damaged, or hold something else or samples of the other type.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BakedError> {
        with_file(bytes, |file: &File| {
            Self::from_view(file.height_field()?).ok_or(BakedError::SampleType)
        })
    }
}

impl<T: Sample> Collider for HeightField<T> {
    type View<'a> = HeightFieldRef<'a>;

    #[inline]
    fn view(&self) -> HeightFieldRef<'_> {
        self.0.view()
    }
}

//! A height field together with its memory, and its edits.

use super::error::HeightError;
use super::grid::Grid;
use super::pyramid::{Header, Rectangle, Source, check_count, check_samples};
use super::sample::Sample;
use super::view::HeightFieldRef;
use crate::memory::Line;
use core::fmt;
use core::ops::{Deref, DerefMut, Range};

/// A height field over the caller's own samples `H` and materials `M`, with its pyramid in the lines `S`.
///
/// `H` and `M` are pointers to slices: `&[u16]` for samples in flash, or `&mut [u16]` or `Vec<u16>` for
/// some that can be edited. They are never copied.
#[derive(Clone)]
pub struct StoredHeightField<H, S, M = &'static [u8]> {
    header: Header,
    samples: H,
    storage: S,
    materials: M,
}

impl<T: Sample, H: Deref<Target = [T]>, S: AsRef<[Line]> + AsMut<[Line]>> StoredHeightField<H, S> {
    /// From samples that go row by row, and [`Grid::storage_for`] lines of storage.
    ///
    /// # Errors
    /// If the grid is unsound, the samples do not fit it, a height is out of range, or the storage is
    /// too small.
    pub fn new(grid: Grid, samples: H, mut storage: S) -> Result<Self, HeightError> {
        let header = Header::new(grid, T::erased(&samples), storage.as_mut().len())?;
        storage.as_mut()[..grid.storage_for::<T>()].fill(Line::ZERO);
        let mut field = Self { header, samples, storage, materials: &[] };
        field.refresh(header.all());
        Ok(field)
    }
}

impl<T: Sample, H: Deref<Target = [T]>, S: AsRef<[Line]>, M: Deref<Target = [u8]>>
    StoredHeightField<H, S, M>
{
    /// Where its samples lie.
    pub fn grid(&self) -> Grid {
        self.header.grid
    }

    /// The samples, row by row.
    pub fn samples(&self) -> &[T] {
        &self.samples
    }

    /// Each cell's material row by row, or nothing if it has none.
    pub fn materials(&self) -> &[u8] {
        &self.materials
    }

    /// Gives back the samples, the storage and the materials.
    pub fn into_parts(self) -> (H, S, M) {
        (self.samples, self.storage, self.materials)
    }

    #[inline]
    pub(crate) fn as_view(&self) -> HeightFieldRef<'_> {
        let (samples, lines) = (T::erased(&self.samples), self.storage.as_ref());
        HeightFieldRef { header: &self.header, samples, materials: &self.materials, lines }
    }
}

impl<T: Sample, H: Deref<Target = [T]>, S: AsRef<[Line]> + AsMut<[Line]>, M: Deref<Target = [u8]>>
    StoredHeightField<H, S, M>
{
    /// The same field with a material for each cell, row by row, or with none. A cell of the material
    /// [`HOLE`](super::HOLE) has no triangles.
    ///
    /// # Errors
    /// If there are some, but not one for each cell.
    pub fn with_materials<N: Deref<Target = [u8]>>(
        self,
        materials: N,
    ) -> Result<StoredHeightField<H, S, N>, HeightError> {
        let Self { header, samples, storage, materials: before } = self;
        if !materials.is_empty() {
            check_count("materials", materials.len(), header.grid.cell_count())?;
        }
        let mut field = StoredHeightField { header, samples, storage, materials };
        if !(before.is_empty() && field.materials.is_empty()) {
            field.refresh(header.all());
        }
        Ok(field)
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
    ) -> Result<(), HeightError>
    where
        H: DerefMut,
    {
        let grid = self.header.grid;
        let rectangle = within([columns, rows], grid.samples)?;
        check_samples(&grid, T::erased(values), &rectangle)?;
        paste(values, &rectangle, &mut self.samples, grid.samples[0]);
        self.refresh(rectangle);
        Ok(())
    }

    /// Replaces the materials of a rectangle of cells with `values`, which go row by row. That also
    /// opens and closes holes. The cost is in proportion to the rectangle.
    ///
    /// # Errors
    /// If the field has no materials, the rectangle is not within its cells, or the values do not fit.
    pub fn set_materials(
        &mut self,
        columns: Range<usize>,
        rows: Range<usize>,
        values: &[u8],
    ) -> Result<(), HeightError>
    where
        M: DerefMut,
    {
        let grid = self.header.grid;
        let rectangle = within([columns, rows], grid.cells())?;
        check_count("materials", values.len(), rectangle[0].len() * rectangle[1].len())?;
        if self.materials.len() != grid.cell_count() {
            return Err(HeightError::NoMaterials);
        }
        paste(values, &rectangle, &mut self.materials, grid.cells()[0]);
        self.refresh(rectangle);
        Ok(())
    }

    /// Updates the pyramid for a rectangle, grown by one cell each way: a sample is also a corner of
    /// the cells before it, and a hole makes a rim in those after it.
    fn refresh(&mut self, [x, z]: Rectangle) {
        let grown =
            |range: Range<u32>, count: u32| range.start.saturating_sub(1)..count.min(range.end + 1);
        let (header, [columns, rows]) = (&self.header, self.header.grid.cells());
        let source =
            Source { header, samples: T::erased(&self.samples), materials: &self.materials };
        self.header.bounds =
            source.refresh(&[grown(x, columns), grown(z, rows)], self.storage.as_mut());
    }
}

fn within([x, z]: [Range<usize>; 2], [columns, rows]: [u32; 2]) -> Result<Rectangle, HeightError> {
    let (columns, rows) = (columns as usize, rows as usize);
    if x.start > x.end || x.end > columns || z.start > z.end || z.end > rows {
        return Err(HeightError::Outside { columns, rows });
    }
    Ok([x, z].map(|range| range.start as u32..range.end as u32))
}

fn paste<T: Copy>(values: &[T], [x, z]: &Rectangle, all: &mut [T], columns: u32) {
    for (row, values) in z.clone().zip(values.chunks(x.len().max(1))) {
        all[(row * columns + x.start) as usize..][..values.len()].copy_from_slice(values);
    }
}

impl<H, S, M> fmt::Debug for StoredHeightField<H, S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StoredHeightField").field("grid", &self.header.grid).finish_non_exhaustive()
    }
}

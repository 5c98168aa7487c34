//! Height fields: building, editing and reading them.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr::null;
use std::sync::Arc;

use hitscan::height::{Diagonal, Grid, Sample};
use hitscan::scene::AnyRef;
use hitscan::{Collider, HeightField, HeightFieldRef};

use crate::collider::{Content, hs_collider, wrong_kind};
use crate::item::{Geometry, Item, Owned};
use crate::raw::{self, Growable, check_flags, non_null, or_default, output};
use crate::status::{Result, guard, hs_status};
use crate::values::hs_instance;

/// In `hs_heights_desc.flags`: the samples are floats, and not `uint16_t`.
pub const HS_HEIGHTS_FLOAT: u32 = 1;
/// In `hs_heights_desc.flags`: cut each cell along the diagonal that avoids its first sample.
pub const HS_HEIGHTS_ANTI_DIAGONAL: u32 = 2;

/// The material of a height field's cell that has no triangles.
pub const HS_HOLE: u8 = 255;
const _: () = assert!(HS_HOLE == hitscan::height::HOLE);

/// Ground as a grid of heights, with columns along x, rows along z, and y up. Cells are numbered row by
/// row, and cell n has the triangles 2n and 2n + 1.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_heights_desc {
    pub size: usize,
    /// `columns * rows` of them, row by row.
    pub samples: *const c_void,
    pub columns: usize,
    pub rows: usize,
    /// Null, or a material for each of the `(columns - 1) * (rows - 1)` cells.
    pub materials: *const u8,
    /// How far apart the samples are along x and z. Zero means 1.
    pub cell_size: [f32; 2],
    /// How high one unit of a sample is. Zero means 1.
    pub height_scale: f32,
    /// For a tile, the column and row of its first sample in the whole ground.
    pub start: [i32; 2],
    /// `HS_HEIGHTS_` bits.
    pub flags: u32,
}

// SAFETY: it starts with its size, holds only numbers and raw pointers, and ends with six 32-bit numbers.
unsafe impl Growable for hs_heights_desc {}

impl<T: Sample + Send + Sync + 'static> Owned for HeightField<T> {
    fn geometry(&'static self) -> Geometry {
        Geometry::Rigid(AnyRef::Heights(self.view()))
    }
}

impl hs_heights_desc {
    /// # Safety
    /// The header's rules, for its pointers.
    unsafe fn build<T: Sample + Send + Sync + 'static>(&self) -> Result<Item> {
        let is_anti = self.flags & HS_HEIGHTS_ANTI_DIAGONAL != 0;
        let grid = Grid::new(self.columns, self.rows)
            .with_cell_sides(self.cell_size.map(|side| or_default(side, 1.0)))
            .with_height_scale(or_default(self.height_scale, 1.0))
            .with_diagonal(if is_anti { Diagonal::Anti } else { Diagonal::Main })
            .starting_at(self.start);
        grid.check()?;
        let cells = if self.materials.is_null() { 0 } else { grid.cell_count() };
        // SAFETY: the caller's promise.
        let (samples, materials) = unsafe {
            (
                raw::array(self.samples.cast::<T>(), self.columns * self.rows, "samples")?,
                raw::array(self.materials, cells, "materials")?,
            )
        };
        Ok(Item::sharing(Arc::new(HeightField::new(grid, samples)?.with_materials(materials)?)))
    }
}

/// Builds a height field from a copy of the samples. It answers as the mesh of the same triangles would.
/// Free it with `hs_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_heights_build(
    desc: *const hs_heights_desc,
    out: Option<&mut MaybeUninit<*mut hs_collider>>,
) -> hs_status {
    // SAFETY: the header's rules.
    hs_collider::create(out, || unsafe {
        let desc = raw::read(desc, "desc")?;
        check_flags(desc.flags, HS_HEIGHTS_FLOAT | HS_HEIGHTS_ANTI_DIAGONAL, "desc")?;
        let is_float = desc.flags & HS_HEIGHTS_FLOAT != 0;
        Ok(Content::Item(if is_float { desc.build::<f32>() } else { desc.build::<u16>() }?))
    })
}

fn as_heights(item: &Item) -> Result<HeightFieldRef<'static>> {
    match item.geometry {
        Geometry::Rigid(AnyRef::Heights(view)) => Ok(view),
        _ => Err(wrong_kind("a height field")),
    }
}

/// Describes a height field. Set `size` before the call. The arrays last until it is edited or freed.
///
/// This and the other `hs_heights_` functions take a height field and a null `instance`, or a scene and
/// an instance that holds one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_heights_get_desc(
    collider: Option<&hs_collider>,
    instance: Option<&hs_instance>,
    desc: *mut hs_heights_desc,
) -> hs_status {
    guard(|| {
        let view = as_heights(non_null(collider, "collider")?.content.item(instance)?)?;
        let (grid, materials) = (view.grid(), view.materials());
        let (samples, float) = match view.samples::<f32>() {
            Some(floats) => (floats.as_ptr().cast(), HS_HEIGHTS_FLOAT),
            None => (view.samples::<u16>().unwrap_or_default().as_ptr().cast(), 0),
        };
        let found = hs_heights_desc {
            size: 0,
            samples,
            columns: grid.columns(),
            rows: grid.rows(),
            materials: if materials.is_empty() { null() } else { materials.as_ptr() },
            cell_size: grid.cell_sides(),
            height_scale: grid.height_scale(),
            start: grid.start(),
            flags: float
                | if grid.diagonal() == Diagonal::Anti { HS_HEIGHTS_ANTI_DIAGONAL } else { 0 },
        };
        // SAFETY: the header's rules.
        unsafe { raw::write(desc, "desc", &found) }
    })
}

/// The y of the ground at `x` and `z`, in the field's own frame. It is NaN over a hole or beyond the grid.
#[unsafe(no_mangle)]
pub extern "C" fn hs_heights_at(
    collider: Option<&hs_collider>,
    instance: Option<&hs_instance>,
    x: f32,
    z: f32,
    y: Option<&mut MaybeUninit<f32>>,
) -> hs_status {
    guard(|| {
        let y = output(y, "y", f32::NAN)?;
        let view = as_heights(non_null(collider, "collider")?.content.item(instance)?)?;
        *y = view.height_at(x, z).unwrap_or(f32::NAN);
        Ok(())
    })
}

/// So many `columns` and `rows` of samples or cells, from a first `column` and `row`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_rectangle {
    pub column: usize,
    pub row: usize,
    pub columns: usize,
    pub rows: usize,
}

impl hs_rectangle {
    /// Its columns, its rows, and its values.
    ///
    /// # Safety
    /// The header's rules, for an array that fills it.
    unsafe fn with<'a, T>(self, values: *const T) -> Result<(Range<usize>, Range<usize>, &'a [T])> {
        let Self { column, row, columns, rows } = self;
        // SAFETY: the caller's promise.
        let values = unsafe { raw::array(values, columns.saturating_mul(rows), "values") }?;
        Ok((column..column.saturating_add(columns), row..row.saturating_add(rows), values))
    }
}

/// Runs `$body` on `$field`, the height field of either type of sample that a collider or instance holds.
macro_rules! change {
    ($collider:ident, $instance:ident, |$field:ident| $body:expr) => {
        guard(|| {
            hs_collider::change_item($collider, $instance, |item| {
                let view = as_heights(item)?;
                match view.samples::<f32>() {
                    Some(_) => item.change(|| copy_of::<f32>(view), |$field| $body),
                    None => item.change(|| copy_of::<u16>(view), |$field| $body),
                }
            })
        })
    };
}

fn copy_of<T: Sample>(view: HeightFieldRef) -> Result<HeightField<T>> {
    HeightField::from_view(view).ok_or_else(|| wrong_kind("a height field of these samples"))
}

/// Replaces a rectangle of samples with `values` of the field's own type, row by row, at a cost in
/// proportion to it. A field that is shared or baked is copied first. An edit that fails changes nothing,
/// and one of an instance needs `hs_commit` either way. `values` must not lie in the field's own arrays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_heights_set_samples(
    collider: Option<&mut hs_collider>,
    instance: Option<&hs_instance>,
    samples: hs_rectangle,
    values: *const c_void,
) -> hs_status {
    change!(collider, instance, |field| {
        // SAFETY: the header's rules.
        let (columns, rows, values) = unsafe { samples.with(values.cast()) }?;
        Ok(field.set_samples(columns, rows, values)?)
    })
}

/// As `hs_heights_set_samples`, for the materials of a rectangle of cells. That also opens and closes
/// holes. The field must have been built with materials.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_heights_set_materials(
    collider: Option<&mut hs_collider>,
    instance: Option<&hs_instance>,
    cells: hs_rectangle,
    values: *const u8,
) -> hs_status {
    change!(collider, instance, |field| {
        // SAFETY: the header's rules.
        let (columns, rows, values) = unsafe { cells.with(values) }?;
        Ok(field.set_materials(columns, rows, values)?)
    })
}

//! Voxel grids: making one, and what can be asked of its cells.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::Arc;

use hitscan::scene::AnyRef;
use hitscan::voxel::{CellBox, GridRef, Lattice};
use hitscan::{Collider, VoxelGrid};

use crate::collider::{Content, hs_collider, wrong_kind};
use crate::float_mode::in_host_mode;
use crate::item::{Geometry, Item, Owned};
use crate::raw::{self, Growable, non_null, output};
use crate::status::{Result, guard, hs_status};
use crate::values::{HS_NONE, hs_instance, hs_vec3};

/// A grid, and the mask of each material.
#[derive(Clone)]
pub(crate) struct Voxels {
    pub grid: VoxelGrid,
    pub masks: Vec<u32>,
}

impl Voxels {
    pub fn new(lattice: Lattice) -> Self {
        Self { grid: VoxelGrid::new(lattice), masks: Vec::new() }
    }
}

impl Owned for Voxels {
    fn geometry(&'static self) -> Geometry {
        Geometry::Rigid(AnyRef::Voxels(self.grid.view().with_masks(&self.masks)))
    }
}

pub(crate) fn as_voxels(item: &Item) -> Result<GridRef<'static>> {
    match item.geometry {
        Geometry::Rigid(AnyRef::Voxels(view)) => Ok(view),
        _ => Err(wrong_kind("a voxel grid")),
    }
}

fn grid_of<'a>(
    collider: Option<&'a hs_collider>,
    instance: Option<&hs_instance>,
) -> Result<GridRef<'a>> {
    as_voxels(non_null(collider, "collider")?.content.item(instance)?)
}

/// The cells from `min` to `max`, both included. It is empty if `min` exceeds `max`. An array for it goes
/// along x, then y, then z.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_cells {
    pub min: [i32; 3],
    pub max: [i32; 3],
}

impl hs_cells {
    /// How many cells it has along each axis.
    pub(crate) fn sides(self) -> [usize; 3] {
        let side = |axis: usize| i64::from(self.max[axis]) - i64::from(self.min[axis]) + 1;
        [0, 1, 2].map(|axis| side(axis).max(0).try_into().unwrap_or(usize::MAX))
    }

    pub(crate) fn count(self) -> usize {
        self.sides().into_iter().fold(1, usize::saturating_mul)
    }
}

impl From<hs_cells> for CellBox {
    fn from(hs_cells { min, max }: hs_cells) -> Self {
        CellBox::new(min, max)
    }
}

impl From<CellBox> for hs_cells {
    fn from(CellBox { min, max }: CellBox) -> Self {
        Self { min, max }
    }
}

/// Makes an empty voxel grid, in which cell i spans `origin + i * cell_size` to the next. Cells run from
/// -2^20 to 2^20 - 1, and materials from 0 to 65535. Free it with `hs_free`.
///
/// The other `hs_voxels_` functions take a grid and a null `instance`, or a scene and an instance that
/// holds a grid. They work in the grid's own frame.
#[unsafe(no_mangle)]
pub extern "C" fn hs_voxels_new(
    origin: hs_vec3,
    cell_size: hs_vec3,
    out: Option<&mut MaybeUninit<*mut hs_collider>>,
) -> hs_status {
    hs_collider::create(out, || {
        let lattice = Lattice::with_sides(origin.into(), cell_size.into())?;
        Ok(Content::Item(Item::sharing(Arc::new(Voxels::new(lattice)))))
    })
}

/// Where a grid's cells lie, and exact figures for its contents. Set `size` before the call.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_voxels_info {
    pub size: usize,
    pub origin: hs_vec3,
    pub cell_size: hs_vec3,
    /// The least box that holds every solid cell.
    pub cells: hs_cells,
    /// How many cells are solid.
    pub voxel_count: u64,
    /// How many faces lie between a solid cell and an empty one.
    pub face_count: u64,
    /// The area of those faces.
    pub area: f64,
}

// SAFETY: it starts with its size, holds only numbers, and ends with an `f64`.
unsafe impl Growable for hs_voxels_info {}

/// Describes a grid, in a time that follows its surface.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_voxels_get_info(
    collider: Option<&hs_collider>,
    instance: Option<&hs_instance>,
    info: *mut hs_voxels_info,
) -> hs_status {
    guard(|| {
        let grid = grid_of(collider, instance)?;
        let (lattice, census) = (grid.lattice(), grid.census());
        let found = hs_voxels_info {
            size: 0,
            origin: lattice.origin().into(),
            cell_size: lattice.cell_size().into(),
            cells: census.cells.into(),
            voxel_count: census.voxels,
            face_count: census.faces,
            area: census.area,
        };
        // SAFETY: the header's rules.
        unsafe { raw::write(info, "info", &found) }
    })
}

/// Writes the material of each of some cells to `materials`, or `HS_NONE` where one is empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_voxels_read(
    collider: Option<&hs_collider>,
    instance: Option<&hs_instance>,
    cells: hs_cells,
    materials: *mut u32,
) -> hs_status {
    guard(|| {
        let (grid, [width, height, _]) = (grid_of(collider, instance)?, cells.sides());
        // SAFETY: the header's rules.
        let materials = unsafe { raw::output_array(materials, cells.count(), "materials") }?;
        for (index, material) in materials.iter_mut().enumerate() {
            let offset = [index % width, index / width % height, index / width / height];
            let cell = [0, 1, 2].map(|axis| cells.min[axis].wrapping_add(offset[axis] as i32));
            material.write(grid.get(cell).map_or(HS_NONE, u32::from));
        }
        Ok(())
    })
}

/// Calls back with all the contents, as cubes of one material that do not overlap, in no promised order.
#[unsafe(no_mangle)]
pub extern "C" fn hs_voxels_each_cube(
    collider: Option<&hs_collider>,
    instance: Option<&hs_instance>,
    callback: Option<extern "C" fn(user: *mut c_void, cube: hs_cells, material: u32)>,
    user: *mut c_void,
) -> hs_status {
    guard(|| {
        let callback = non_null(callback, "callback")?;
        grid_of(collider, instance)?.for_each_cube(|cube, material| {
            in_host_mode(|| callback(user, cube.into(), material.into()));
        });
        Ok(())
    })
}

/// Whether no solid cell touches the segment between two points, other than at an end alone. The answer
/// is the same from either end. Cells of the few `ignored` materials count as empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_voxels_line_of_sight(
    collider: Option<&hs_collider>,
    instance: Option<&hs_instance>,
    a: hs_vec3,
    b: hs_vec3,
    ignored: *const u16,
    ignored_count: usize,
    visible: Option<&mut MaybeUninit<bool>>,
) -> hs_status {
    guard(|| {
        let visible = output(visible, "visible", false)?;
        // SAFETY: the header's rules.
        let ignored = unsafe { raw::array(ignored, ignored_count, "ignored") }?;
        *visible = grid_of(collider, instance)?.ignoring(ignored).line_of_sight(a, b);
        Ok(())
    })
}

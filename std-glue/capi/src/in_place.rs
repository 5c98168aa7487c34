//! Meshes that lie wholly in the caller's memory.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr::null_mut;

use hitscan::mesh::{Attributes, Compact, Fast, StoredMesh};
use hitscan::{Collider, Line};

use crate::collider::{Content, hs_collider};
use crate::item::{Item, ItemLayout};
use crate::mesh::{hs_mesh_desc, is_compact};
use crate::raw::{self, output};
use crate::status::hs_status::HS_ERROR_ROOM;
use crate::status::{Result, guard, hs_status};

const LINE: usize = size_of::<Line>();

/// The caller's memory, handed out in whole lines.
struct Arena(&'static mut [MaybeUninit<u8>]);

impl Arena {
    /// The bytes that hold pieces of these sizes, wherever they start.
    fn bytes_for(pieces: &[usize]) -> usize {
        let lines =
            pieces.iter().fold(0, |sum: usize, bytes| sum.saturating_add(bytes.div_ceil(LINE)));
        lines.saturating_mul(LINE).saturating_add(LINE - 1)
    }

    /// # Safety
    /// As for [`raw::output_array`], for as long as anything that was taken from it is in use.
    unsafe fn new(start: *mut c_void, size: usize, needed: usize, name: &str) -> Result<Self> {
        if size < needed {
            return Err(HS_ERROR_ROOM
                .because(format_args!("`{name}` needs {needed} bytes, but has {size}")));
        }
        // SAFETY: the caller's promise.
        let bytes = unsafe { raw::output_array(start.cast::<u8>(), needed, name) }?;
        Ok(Self(&mut bytes[start.addr().wrapping_neg() % LINE..]))
    }

    /// Moves values into the next piece.
    fn take<T>(&mut self, values: impl ExactSizeIterator<Item = T>) -> &'static mut [T] {
        const { assert!(align_of::<T>() <= LINE) };
        let (room, mut count) = (values.len(), 0);
        let (piece, rest) = std::mem::take(&mut self.0)
            .split_at_mut((room * size_of::<T>()).next_multiple_of(LINE));
        self.0 = rest;
        let start = piece.as_mut_ptr().cast::<T>();
        // SAFETY: the piece starts on a line and has the room, and the slice covers what was written.
        unsafe {
            for value in values.take(room) {
                start.add(count).write(value);
                count += 1;
            }
            std::slice::from_raw_parts_mut(start, count)
        }
    }

    fn lines(&mut self, count: usize) -> &'static mut [Line] {
        self.take(std::iter::repeat_n(Line::ZERO, count))
    }
}

impl hs_mesh_desc {
    /// The bytes of the handle, the attributes and a tree of so many lines.
    fn storage_size<L: ItemLayout>(&self, lines: usize) -> usize {
        let column = |is_null: bool, width: usize| {
            if is_null { 0 } else { width.saturating_mul(self.triangle_count) }
        };
        Arena::bytes_for(&[
            size_of::<hs_collider>(),
            size_of::<StoredMesh<&mut [Line], L>>(),
            lines.saturating_mul(LINE),
            column(self.masks.is_null(), 4),
            column(self.materials.is_null(), 4),
            column(self.polygons.is_null(), 4),
            column(self.uvs.is_null(), 24),
        ])
    }

    /// The storage and the scratch that are enough for any triangles.
    fn sizes<L: ItemLayout>(&self) -> (usize, usize) {
        let scratch = self.builder::<L>().scratch_for(self.triangle_count).saturating_mul(LINE);
        (
            self.storage_size::<L>(L::storage_lines(self.triangle_count)),
            Arena::bytes_for(&[scratch]),
        )
    }

    /// # Safety
    /// The header's rules, for its pointers and both pieces of memory.
    unsafe fn build_in<L: ItemLayout>(
        &self,
        storage: (*mut c_void, usize),
        scratch: (*mut c_void, usize),
        used: &mut usize,
    ) -> Result<*mut hs_collider> {
        // SAFETY: the caller's promise.
        let ((triangles, given), mut scratch) = unsafe {
            (self.contents()?, Arena::new(scratch.0, scratch.1, self.sizes::<L>().1, "scratch")?)
        };
        let builder = self.builder::<L>();
        let plan =
            builder.plan(&triangles, scratch.lines(builder.scratch_for(self.triangle_count)))?;
        *used = self.storage_size::<L>(plan.lines());
        // SAFETY: the caller's promise, by which the storage outlives every use of the mesh.
        let mut storage = unsafe { Arena::new(storage.0, storage.1, *used, "storage") }?;
        let stored = plan.write(storage.lines(plan.lines()))?;
        let stored: &'static [_] = storage.take([stored].into_iter());
        let attributes = Attributes::new()
            .with_masks(storage.take(given.masks().iter().copied()))
            .with_materials(storage.take(given.materials().iter().copied()))
            .with_polygons(storage.take(given.polygons().iter().copied()))
            .with_uvs(storage.take(given.uvs().iter().copied()));
        let item = Item::new(L::from_mesh(stored[0].view().with_attributes(attributes)?), None);
        let handle =
            hs_collider { content: Content::Item(item), is_committed: true, is_boxed: false };
        Ok(storage.take([handle].into_iter()).as_mut_ptr())
    }
}

/// The bytes of storage and of scratch with which `hs_mesh_build_in` can build any triangles of this
/// number, layout and attributes. The buffers are not read. Real meshes use under half of the storage.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_mesh_sizes(
    desc: *const hs_mesh_desc,
    storage_size: Option<&mut MaybeUninit<usize>>,
    scratch_size: Option<&mut MaybeUninit<usize>>,
) -> hs_status {
    guard(|| {
        let (storage, scratch) =
            (output(storage_size, "storage_size", 0)?, output(scratch_size, "scratch_size", 0)?);
        // SAFETY: the header's rules.
        let desc = unsafe { hs_mesh_desc::read(desc) }?;
        (*storage, *scratch) =
            if is_compact(desc.layout)? { desc.sizes::<Compact>() } else { desc.sizes::<Fast>() };
        Ok(())
    })
}

/// Builds a mesh in `storage`, handle and all, without touching the heap. Neither buffer need be
/// aligned. The scratch is free after the call. The storage must stay where and as it is while the
/// mesh, or a model or scene that took it, is in use.
///
/// `used` may be null. It gets the bytes of storage that these triangles take, even if there were
/// too few, which is `HS_ERROR_ROOM`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_mesh_build_in(
    desc: *const hs_mesh_desc,
    storage: *mut c_void,
    storage_size: usize,
    scratch: *mut c_void,
    scratch_size: usize,
    used: Option<&mut MaybeUninit<usize>>,
    out: Option<&mut MaybeUninit<*mut hs_collider>>,
) -> hs_status {
    guard(|| {
        let (out, unwanted) = (output(out, "out", null_mut())?, &mut MaybeUninit::uninit());
        let used = used.unwrap_or(unwanted).write(0);
        let (storage, scratch) = ((storage, storage_size), (scratch, scratch_size));
        // SAFETY: the header's rules.
        *out = unsafe {
            let desc = hs_mesh_desc::read(desc)?;
            match is_compact(desc.layout)? {
                true => desc.build_in::<Compact>(storage, scratch, used)?,
                false => desc.build_in::<Fast>(storage, scratch, used)?,
            }
        };
        Ok(())
    })
}

//! Terrain. Its pieces become instances of the caller's own scene, so every query, character and trigger
//! meets them with no code of its own.

use std::collections::{BTreeMap, HashMap};
use std::mem::MaybeUninit;
use std::time::Duration;

use hitscan::contour::{Brush, Budget, Changes, Detail, Edit, Grid, Piece, Terrain, Vertex};
use hitscan::scene::{Handle, InstanceOptions};
use hitscan::solid::Form;
use hitscan::{Hit, Shape, Transform, Transform64};

use crate::collider::hs_collider;
use crate::field::hs_field;
use crate::item::Item;
use crate::raw::{self, Growable, check_flags, check_reserved, non_null, or_default};
use crate::scene::change;
use crate::status::hs_status::{HS_ERROR_ARGUMENT, HS_ERROR_NOT_FOUND};
use crate::status::{Result, guard, hs_status};
use crate::values::{HS_NONE, hs_instance, hs_transform64, hs_vec3};
use crate::volume::hs_volume;

/// A signed distance field that is meshed finely near a camera and coarsely far from it, with no cracks,
/// and can be dug and built on.
pub struct hs_terrain {
    terrain: Terrain,
    options: InstanceOptions,
    /// Once it has been updated, the scene's address and the terrain's place in it.
    placed: Option<(usize, Transform64)>,
    instances: BTreeMap<Piece, Handle>,
    pieces: HashMap<Handle, Piece>,
    /// What the last update lent to the caller.
    added: Vec<hs_instance>,
    removed: Vec<hs_instance>,
}

/// What a terrain is made of. Only the fields' callbacks and their `user`s are used after the call.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_terrain_desc {
    pub size: usize,
    /// From 1 to 200, each applied to all those before it.
    pub fields: *const hs_field,
    pub field_count: usize,
    /// The side of a finest cell. Zero means 1.
    pub cell_size: f32,
    /// The cells across a chunk: 8, 16, 32 or 64. Zero means 64.
    pub chunk_cells: u32,
    /// The terrain is 2^depth finest chunks across, and centred on its origin.
    pub depth: u32,
    /// The mask of its instances. Zero means all bits.
    pub mask: u32,
    /// Their user data.
    pub user_data: u64,
}

// SAFETY: it starts with its size, holds only numbers and a raw pointer, and ends with a `u64`.
unsafe impl Growable for hs_terrain_desc {}

/// Makes a terrain, which has no pieces until it is updated. Free it with `hs_terrain_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_terrain_new(
    desc: *const hs_terrain_desc,
    out: Option<&mut MaybeUninit<*mut hs_terrain>>,
) -> hs_status {
    raw::create(out, || {
        // SAFETY: the header's rules.
        let desc = unsafe { raw::read(desc, "desc") }?;
        // SAFETY: likewise.
        let field = unsafe { hs_field::combined(desc.fields, desc.field_count) }?;
        let (cell_size, cells) =
            (or_default(desc.cell_size, 1.0), or_default(desc.chunk_cells, 64));
        let terrain = Terrain::new(field, Grid::with_chunk_cells(cell_size, desc.depth, cells)?);
        let options =
            InstanceOptions::new().mask(or_default(desc.mask, u32::MAX)).user_data(desc.user_data);
        let (placed, instances, pieces, added, removed) = Default::default();
        Ok(hs_terrain { terrain, options, placed, instances, pieces, added, removed })
    })
}

/// Frees a terrain. Its scene keeps the pieces that it has. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn hs_terrain_free(terrain: Option<Box<hs_terrain>>) {
    drop(terrain);
}

/// Fills a sphere, capsule or box in the terrain's frame with a material, or digs it out with `HS_NONE`.
/// Edits apply in order, from the next update on.
#[unsafe(no_mangle)]
pub extern "C" fn hs_terrain_edit(
    terrain: Option<&mut hs_terrain>,
    brush: Option<&hs_volume>,
    material: u32,
) -> hs_status {
    guard(|| {
        let brush: Brush = match non_null(brush, "brush")?.form()? {
            Form::Sphere(own) => own.into(),
            Form::Capsule(own) => own.into(),
            Form::Box(own) => own.into(),
            _ => return Err(HS_ERROR_ARGUMENT.because("`brush` must be a sphere, capsule or box")),
        };
        let edit =
            if material == HS_NONE { Edit::subtract(brush) } else { Edit::add(brush, material) };
        non_null(terrain, "terrain")?.terrain.apply(edit?);
        Ok(())
    })
}

/// Takes back the last edit, from the next update on.
#[unsafe(no_mangle)]
pub extern "C" fn hs_terrain_undo(terrain: Option<&mut hs_terrain>) -> hs_status {
    guard(|| {
        let undone = non_null(terrain, "terrain")?.terrain.undo();
        undone
            .map(drop)
            .ok_or_else(|| HS_ERROR_NOT_FOUND.because("the terrain has no edit to undo"))
    })
}

/// In `hs_update_desc.flags`: mesh on every core, in threads that the library starts once and keeps. The
/// fields' callbacks then run on all of them at once.
pub const HS_UPDATE_EVERY_CORE: u32 = 1;

/// Where a terrain and its camera are, how finely to mesh it, and how much one update may do.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_update_desc {
    pub size: usize,
    /// From the terrain's frame to the scene's. Null means the identity.
    pub transform: *const hs_transform64,
    /// In the terrain's frame.
    pub camera: hs_vec3,
    /// Each level, or a finer one, reaches this many of its own chunks from the camera. Zero means 2.
    pub range: f32,
    /// Detail stays until the camera is this fraction farther off than where it appeared. Zero means a
    /// quarter.
    pub hysteresis: f32,
    /// Only this many of the finest levels are used. Zero means all.
    pub levels: u32,
    /// No piece is begun after so long. Zero means no limit.
    pub max_microseconds: u32,
    /// The most pieces with triangles to mesh. Zero means no limit.
    pub max_pieces: u32,
    /// `HS_UPDATE_` bits.
    pub flags: u32,
    /// Zero.
    pub reserved: u32,
}

// SAFETY: it starts with its size and a raw pointer, and then holds an even number of 32-bit numbers.
unsafe impl Growable for hs_update_desc {}

impl hs_update_desc {
    fn detail(&self) -> Detail {
        let mut detail = Detail::new();
        detail = if self.range == 0.0 { detail } else { detail.range(self.range) };
        detail = if self.hysteresis == 0.0 { detail } else { detail.hysteresis(self.hysteresis) };
        if self.levels == 0 { detail } else { detail.levels(self.levels) }
    }

    fn budget(&self) -> Budget {
        let (mut budget, time) =
            (Budget::new(), Duration::from_micros(self.max_microseconds.into()));
        budget = if time.is_zero() { budget } else { budget.time(time) };
        budget =
            if self.max_pieces == 0 { budget } else { budget.pieces(self.max_pieces as usize) };
        if self.flags & HS_UPDATE_EVERY_CORE == 0 { budget.on_this_thread() } else { budget }
    }
}

/// What an update did. Set `size` before the call. The arrays last until the next update.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_changes {
    pub size: usize,
    /// The instances that it took out of the scene.
    pub removed: *const hs_instance,
    pub removed_count: usize,
    /// Those that it put in.
    pub added: *const hs_instance,
    pub added_count: usize,
    /// How many pieces were meshed, counting those that are empty or not yet shown.
    pub meshed: usize,
    /// How many are known to be waiting. If none is, the terrain is up to date.
    pub waiting: usize,
}

// SAFETY: it starts with its size, holds only numbers and raw pointers, and ends with a `usize`.
unsafe impl Growable for hs_changes {}

impl hs_terrain {
    /// Gives the scene the pieces that the terrain shows. The caller may have removed any of them.
    fn show(
        &mut self,
        scene: &mut hs_collider,
        transform: Transform64,
        changes: &Changes,
    ) -> Result<()> {
        let place = Some((std::ptr::from_ref(scene).addr(), transform));
        let has_moved = std::mem::replace(&mut self.placed, place) != place;
        self.added.clear();
        self.removed.clear();
        change(Some(scene), |edit| {
            for handle in changes.removed.iter().filter_map(|piece| self.instances.remove(piece)) {
                _ = edit.remove(handle);
                self.pieces.remove(&handle);
                self.removed.push(handle.into());
            }
            for &handle in self.instances.values().filter(|_| has_moved) {
                _ = edit.set_transform64(handle, transform);
            }
            if changes.added.is_empty() {
                return Ok(());
            }
            for (own, shape) in self.terrain.scene().iter() {
                let mut hit = Hit::default();
                hit.instance = own.index();
                if let (Some(piece), Shape::Mesh(mesh)) = (self.terrain.piece(&hit), shape)
                    && changes.added.binary_search(&piece).is_ok()
                {
                    let handle =
                        edit.insert_with(Item::sharing(mesh.clone()), transform, self.options)?;
                    self.instances.insert(piece, handle);
                    self.pieces.insert(handle, piece);
                    self.added.push(handle.into());
                }
            }
            Ok(())
        })
    }
}

/// Meshes what has changed, edits first, and keeps an instance for each piece in `scene`, which then needs
/// `hs_commit`. It must be the same scene each time, and may hold anything else too. Old pieces stay
/// until all their replacements are ready, so whatever the limits, the surface is whole.
///
/// A field that gives a NaN is `HS_ERROR_GEOMETRY`. The scene then stays as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_terrain_update(
    terrain: Option<&mut hs_terrain>,
    scene: Option<&mut hs_collider>,
    desc: *const hs_update_desc,
    changes: *mut hs_changes,
) -> hs_status {
    // SAFETY: the header's rules.
    guard(|| unsafe {
        let (own, scene) = (non_null(terrain, "terrain")?, non_null(scene, "scene")?);
        let desc = raw::read(desc, "desc")?;
        raw::write(changes, "changes", &hs_changes::ZERO)?;
        check_flags(desc.flags, HS_UPDATE_EVERY_CORE, "desc")?;
        check_reserved(desc.reserved, "desc")?;
        scene.content.scene()?;
        if own.placed.is_some_and(|(address, _)| address != std::ptr::from_ref(scene).addr()) {
            return Err(HS_ERROR_ARGUMENT.because("the terrain's pieces are in another scene"));
        }
        let transform =
            desc.transform.as_ref().map_or(Transform::IDENTITY.into(), Transform64::from);
        if own.placed.is_none_or(|(_, old)| old != transform) {
            // This fails unless it can place every piece that there will ever be.
            own.terrain.set_transform(transform.relative_to([0.0; 3]))?;
        }
        own.terrain.set_detail(desc.detail())?;
        own.terrain.set_camera(desc.camera)?;
        let done @ Changes { meshed, waiting, .. } = &own.terrain.update_within(desc.budget())?;
        own.show(scene, transform, done)?;
        let found = hs_changes {
            size: 0,
            removed: own.removed.as_ptr(),
            removed_count: own.removed.len(),
            added: own.added.as_ptr(),
            added_count: own.added.len(),
            meshed: *meshed,
            waiting: *waiting,
        };
        raw::write(changes, "changes", &found)
    })
}

/// A vertex of a terrain, in its own frame.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_vertex {
    pub position: hs_vec3,
    /// A unit vector out of the solid.
    pub normal: hs_vec3,
    pub material: u32,
}
const _: () = assert!(size_of::<hs_vertex>() == size_of::<Vertex>());

/// The mesh of a piece, to draw. Set `size` before the call. The arrays last until the next update.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_piece {
    pub size: usize,
    pub vertices: *const hs_vertex,
    pub vertex_count: usize,
    /// Three for each triangle, anticlockwise from outside. A hit's `primitive` is a triangle.
    pub indices: *const u32,
    pub triangle_count: usize,
    /// Whether it joins its chunk to the neighbours.
    pub is_seam: bool,
    /// Its cells are 2^level finest cells wide.
    pub level: u32,
}

// SAFETY: it starts with its size, is valid as zeros, is never read from the caller, and ends with two
// 32-bit words.
unsafe impl Growable for hs_piece {}

/// The piece that an instance holds. For any other instance it is `HS_ERROR_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_terrain_piece(
    terrain: Option<&hs_terrain>,
    instance: hs_instance,
    piece: *mut hs_piece,
) -> hs_status {
    guard(|| {
        let hs_terrain { terrain, pieces, .. } = non_null(terrain, "terrain")?;
        let shown = pieces.get(&instance.handle()).and_then(|&own| Some((own, terrain.mesh(own)?)));
        let (own, mesh) = shown.ok_or_else(|| {
            HS_ERROR_NOT_FOUND.because("the instance is no piece of this terrain")
        })?;
        let found = hs_piece {
            size: 0,
            vertices: mesh.vertices.as_ptr().cast(),
            vertex_count: mesh.vertices.len(),
            indices: mesh.triangles.as_ptr().cast(),
            triangle_count: mesh.triangles.len(),
            is_seam: own.is_seam(),
            level: terrain.grid().level(own.chunk()),
        };
        // SAFETY: the header's rules.
        unsafe { raw::write(piece, "piece", &found) }
    })
}

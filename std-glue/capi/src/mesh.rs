//! Meshes from the caller's buffers.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::Arc;

use hitscan::mesh::{
    Attributes, BuildError, Builder, Compact, Fast, MAX_TRIANGLES, Strided, Triangle,
    TriangleSource,
};
use hitscan::{Collider, Flow, Mesh, Ray};

use crate::collider::{Content, hs_collider, wrong_kind};
use crate::float_mode::in_host_mode;
use crate::item::{Geometry, Item, ItemLayout, Owned};
use crate::raw::{self, Growable, check_flags, non_null};
use crate::status::hs_status::HS_ERROR_ARGUMENT;
use crate::status::{Result, guard, hs_status};
use crate::values::{hs_ray, hs_vec3};

/// The layout that is quickest to query.
pub const HS_LAYOUT_FAST: u32 = 0;
/// The layout that takes least memory. It gives the same results.
pub const HS_LAYOUT_COMPACT: u32 = 1;

/// In `hs_mesh_desc.flags`: build several times as fast, for somewhat slower queries.
pub const HS_MESH_MORTON: u32 = 1;

/// Triangles in the caller's buffers, and how to build them. Nothing here is used after the call.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_mesh_desc {
    pub size: usize,
    /// The first position: three floats, which need not be aligned.
    pub vertices: *const c_void,
    pub vertex_count: usize,
    /// The bytes from one position to the next. Zero means 12.
    pub vertex_stride: usize,
    /// Three for each triangle. Null means that each three vertices are a triangle.
    pub indices: *const c_void,
    /// The bytes of one index: 2 or 4. Zero means 4.
    pub index_size: usize,
    pub triangle_count: usize,
    /// Null, or each triangle's mask, which filters test.
    pub masks: *const u32,
    /// Null, or each triangle's material.
    pub materials: *const u32,
    /// Null, or the polygon that each triangle was cut from.
    pub polygons: *const u32,
    /// Null, or six floats for each triangle: u and v at each corner.
    pub uvs: *const f32,
    /// An `HS_LAYOUT_` value.
    pub layout: u32,
    /// `HS_MESH_` bits.
    pub flags: u32,
}

// SAFETY: it starts with its size, holds only numbers and raw pointers, and ends with two `u32`.
unsafe impl Growable for hs_mesh_desc {}

pub(crate) fn is_compact(layout: u32) -> Result<bool> {
    match layout {
        HS_LAYOUT_FAST | HS_LAYOUT_COMPACT => Ok(layout == HS_LAYOUT_COMPACT),
        _ => Err(HS_ERROR_ARGUMENT.because(format_args!("there is no layout {layout}"))),
    }
}

const POSITION: usize = size_of::<[f32; 3]>();

pub(crate) enum Triangles<'a> {
    Short(Strided<'a, u16>),
    Long(Strided<'a, u32>),
    Soup { bytes: &'a [u8], stride: usize, count: usize },
}

impl TriangleSource for Triangles<'_> {
    fn triangle_count(&self) -> usize {
        match self {
            Self::Short(source) => source.triangle_count(),
            Self::Long(source) => source.triangle_count(),
            Self::Soup { count, .. } => *count,
        }
    }

    fn corners(&self, triangle: usize) -> std::result::Result<[[f32; 3]; 3], BuildError> {
        match *self {
            Self::Short(source) => source.corners(triangle),
            Self::Long(source) => source.corners(triangle),
            Self::Soup { bytes, stride, .. } => {
                Strided::new(&bytes[3 * triangle * stride..], stride, &[[0_u16, 1, 2]])?.corners(0)
            }
        }
    }
}

impl hs_mesh_desc {
    /// # Safety
    /// The header's rules, for `desc`.
    pub(crate) unsafe fn read(desc: *const Self) -> Result<Self> {
        // SAFETY: the caller's promise.
        let desc = unsafe { raw::read(desc, "desc") }?;
        check_flags(desc.flags, HS_MESH_MORTON, "desc")?;
        match desc.triangle_count {
            ..=MAX_TRIANGLES => Ok(desc),
            count => Err(HS_ERROR_ARGUMENT.because(format_args!(
                "there are {count} triangles, but a mesh holds {MAX_TRIANGLES}; split it"
            ))),
        }
    }

    pub(crate) fn builder<L: ItemLayout>(&self) -> Builder<L> {
        if self.flags & HS_MESH_MORTON == 0 {
            Builder::default()
        } else {
            Builder::default().morton()
        }
    }

    /// # Safety
    /// The header's rules, for its pointers.
    pub(crate) unsafe fn contents(&self) -> Result<(Triangles<'_>, Attributes<'_>)> {
        let stride = if self.vertex_stride == 0 { POSITION } else { self.vertex_stride };
        let (vertices, count) = (self.vertex_count, self.triangle_count);
        // Nothing need follow the last position.
        let length = vertices
            .checked_sub(1)
            .map_or(0, |last| last.saturating_mul(stride).saturating_add(POSITION));
        let each = |is_null: bool| if is_null { 0 } else { count };
        // SAFETY: each array is as long as the struct's fields say that it is.
        unsafe {
            let bytes = raw::array(self.vertices.cast::<u8>(), length, "vertices")?;
            let triangles = match (self.indices.is_null(), self.index_size) {
                (true, _) if vertices / 3 >= count => Triangles::Soup { bytes, stride, count },
                (true, _) => return Err(HS_ERROR_ARGUMENT.because(format_args!("without indices, {count} triangles need three vertices each, but there are {vertices}"))),
                (_, 2) => Triangles::Short(Strided::new(bytes, stride, raw::array(self.indices.cast(), count, "indices")?)?),
                (_, 0 | 4) => Triangles::Long(Strided::new(bytes, stride, raw::array(self.indices.cast(), count, "indices")?)?),
                (_, size) => return Err(HS_ERROR_ARGUMENT.because(format_args!("`index_size` is {size}, but must be 2 or 4"))),
            };
            let words = |start: *const u32, name| raw::array(start, each(start.is_null()), name);
            let attributes = Attributes::new()
                .with_masks(words(self.masks, "masks")?)
                .with_materials(words(self.materials, "materials")?)
                .with_polygons(words(self.polygons, "polygons")?)
                .with_uvs(raw::array(self.uvs.cast(), each(self.uvs.is_null()), "uvs")?);
            Ok((triangles, attributes))
        }
    }
}

impl<L: ItemLayout> Owned for Mesh<L> {
    fn geometry(&'static self) -> Geometry {
        L::from_mesh(self.view())
    }
}

fn build<L: ItemLayout>(
    builder: Builder<L>,
    triangles: &Triangles,
    attributes: Attributes,
) -> Result<Item> {
    let mut mesh = Mesh::build_with(builder, triangles)?;
    mesh.set_attributes(attributes)?;
    Ok(Item::sharing(Arc::new(mesh)))
}

/// Builds a mesh on the heap. Free it with `hs_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_mesh_build(
    desc: *const hs_mesh_desc,
    out: Option<&mut MaybeUninit<*mut hs_collider>>,
) -> hs_status {
    hs_collider::create(out, || {
        // SAFETY: the header's rules.
        let desc = unsafe { hs_mesh_desc::read(desc) }?;
        // SAFETY: likewise.
        let (triangles, attributes) = unsafe { desc.contents() }?;
        Ok(Content::Item(match is_compact(desc.layout)? {
            true => build(desc.builder::<Compact>(), &triangles, attributes)?,
            false => build(desc.builder::<Fast>(), &triangles, attributes)?,
        }))
    })
}

/// Refits the item, if it is a mesh of this layout.
fn refit<L: ItemLayout>(item: &mut Item, triangles: &Triangles) -> Option<Result<()>> {
    let view = L::as_mesh(&item.geometry)?;
    let outcome = item.change(|| Ok(Mesh::from(view)), |mesh| mesh.refit(triangles));
    Some(outcome.map_err(Into::into))
}

/// Moves a mesh's triangles to where `desc` has them, and keeps its tree, layout and attributes.
/// That is much faster than a build. Models and scenes that took the mesh keep it as it was. A mesh
/// from `hs_mesh_build_in` cannot be refitted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_mesh_refit(
    mesh: Option<&mut hs_collider>,
    desc: *const hs_mesh_desc,
) -> hs_status {
    guard(|| {
        // SAFETY: the header's rules.
        let desc = unsafe { hs_mesh_desc::read(desc) }?;
        // SAFETY: likewise.
        let (triangles, _) = unsafe { desc.contents() }?;
        let refitted = match non_null(mesh, "mesh")? {
            hs_collider { content: Content::Item(item), is_boxed: true, .. } => {
                refit::<Fast>(item, &triangles).or_else(|| refit::<Compact>(item, &triangles))
            }
            _ => None,
        };
        refitted.unwrap_or_else(|| Err(wrong_kind("a mesh on the heap")))
    })
}

/// Shows the item's triangles, if it is a mesh of this layout.
fn show_triangles<L: ItemLayout>(
    item: &Item,
    near: Option<(Ray, f32)>,
    show: &dyn Fn(&Triangle) -> bool,
) -> Option<()> {
    let mesh = L::as_mesh(&item.geometry)?;
    match near {
        Some((ray, reach)) => {
            mesh.visit(ray, reach, |one| if show(one) { Flow::Continue } else { Flow::Stop });
        }
        None => _ = mesh.triangles().all(|one| show(&one)),
    }
    Some(())
}

/// Calls back with the index and the three corners of every triangle of a mesh that is within `reach` of
/// a ray, and maybe of others near them, for a test of your own. A null `ray` means every triangle. The
/// callback returns whether to go on.
#[unsafe(no_mangle)]
pub extern "C" fn hs_mesh_each_triangle(
    mesh: Option<&hs_collider>,
    ray: Option<&hs_ray>,
    reach: f32,
    callback: Option<
        extern "C" fn(user: *mut c_void, primitive: u32, corners: *const hs_vec3) -> bool,
    >,
    user: *mut c_void,
) -> hs_status {
    guard(|| {
        let item = non_null(mesh, "mesh")?.content.item(None)?;
        let near = ray.map(hs_ray::checked).transpose()?.map(|ray| (ray, reach));
        let callback = non_null(callback, "callback")?;
        let show = &|triangle: &Triangle| {
            let corners = triangle.corners.map(hs_vec3::from);
            in_host_mode(|| callback(user, triangle.primitive, corners.as_ptr()))
        };
        show_triangles::<Fast>(item, near, show)
            .or_else(|| show_triangles::<Compact>(item, near, show))
            .ok_or_else(|| wrong_kind("a mesh"))
    })
}

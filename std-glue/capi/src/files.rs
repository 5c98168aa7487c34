//! Loading model files, and baking. Whatever is loaded is baked and then opened in place, so that
//! one piece of code makes views of every kind and layout.

use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;
use std::path::Path;
use std::sync::Arc;

use hitscan::baked::{Bake, BakedError, Buffer, File, Kind, Named};
use hitscan::load::{self, Format, Limits, Loader};
use hitscan::mesh::{Builder, Compact, Fast};
use hitscan::scene::{AnyRef, AsModel};
use hitscan::solid::Labels;
use hitscan::{Collider, Line, MeshRef, SolidSet, Workers};

use crate::collider::{Content, hs_collider, wrong_kind};
use crate::float_mode::in_host_mode;
use crate::item::{Geometry, Item, ItemLayout, Model, Names};
use crate::mesh::is_compact;
use crate::raw::{self, Growable, non_null, or_default, output};
use crate::status::hs_status::HS_ERROR_ROOM;
use crate::status::{Result, guard, hs_status};

/// How to load a file. A limit of zero is the default, which is far above real models; lower them
/// for files from strangers. `max_polygon_corners`, `max_depth` and `max_voxels` do not apply to a
/// baked file, and only `max_bytes` to a set of solids.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_load_options {
    pub size: usize,
    /// An `HS_LAYOUT_` value. A baked file keeps its own.
    pub layout: u32,
    /// Triangles stored, counting a shared mesh once.
    pub max_triangles: u32,
    /// Triangles after instancing.
    pub max_placed_triangles: u32,
    pub max_polygon_corners: u32,
    pub max_parts: u32,
    /// Parts on a path from a root.
    pub max_depth: u32,
    /// Bytes in the file and those that it refers to.
    pub max_bytes: usize,
    /// Voxels after instancing.
    pub max_voxels: usize,
    /// Bytes of the grid that holds them.
    pub max_grid_bytes: usize,
    /// Null, or a folder from which a glTF file may read buffers, besides its own.
    pub allow_folder: *const c_char,
    /// Null, or told what fraction of the parsing is done.
    pub progress: Option<extern "C" fn(user: *mut c_void, fraction: f32)>,
    pub user: *mut c_void,
    /// How many samples each row of a raw height map has. Zero means that it is square.
    pub columns: usize,
    /// How far apart a height map's samples are. Zero means 1.
    pub cell_size: f32,
    /// How high one unit of them is. Zero means 1.
    pub height_scale: f32,
}

// SAFETY: it starts with its size, holds only numbers and nullable pointers, and ends with two floats.
unsafe impl Growable for hs_load_options {}

impl hs_load_options {
    fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        for (limit, given) in [
            (&mut limits.triangles, self.max_triangles),
            (&mut limits.placed_triangles, self.max_placed_triangles),
            (&mut limits.polygon_corners, self.max_polygon_corners),
            (&mut limits.parts, self.max_parts),
            (&mut limits.depth, self.max_depth),
        ] {
            *limit = or_default(given, *limit);
        }
        for (limit, given) in [
            (&mut limits.bytes, self.max_bytes),
            (&mut limits.voxels, self.max_voxels),
            (&mut limits.grid_bytes, self.max_grid_bytes),
        ] {
            *limit = or_default(given as u64, *limit);
        }
        limits
    }
}

/// A path as the system takes it: any bytes on Unix, and UTF-8 elsewhere.
fn as_path(text: &CStr) -> Result<&Path> {
    #[cfg(unix)]
    return Ok(Path::new(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(
        text.to_bytes(),
    )));
    #[cfg(not(unix))]
    text.to_str()
        .map(Path::new)
        .map_err(|_| hs_status::HS_ERROR_ARGUMENT.because("a path must be UTF-8"))
}

fn meshes_in<L: ItemLayout>(file: &File<'static>) -> std::result::Result<Geometry, BakedError> {
    if file.kind() != Kind::Model {
        return file.mesh().map(L::from_mesh);
    }
    let mut meshes = vec![MeshRef::<L>::EMPTY; file.mesh_count()];
    let model = file.model(&mut meshes)?;
    Model::at_rest(model.parts(), model.meshes(), model.invisible_materials())
        .map_err(BakedError::Model)
}

/// An item with no owner, which views `bytes`.
fn open(bytes: &'static [u8]) -> std::result::Result<Item, BakedError> {
    let file = File::open(bytes)?;
    let geometry = match file.kind() {
        Kind::SolidSet => Geometry::Rigid(AnyRef::Solids(file.solid_set()?)),
        Kind::VoxelGrid => Geometry::Rigid(AnyRef::Voxels(file.voxel_grid()?)),
        Kind::ConvexHull => Geometry::Rigid(AnyRef::Primitive(file.convex_hull()?.into())),
        Kind::HeightField => Geometry::Rigid(AnyRef::Heights(file.height_field()?)),
        _ if file.has_layout::<Compact>() => meshes_in::<Compact>(&file)?,
        _ => meshes_in::<Fast>(&file)?,
    };
    Ok(Item {
        part_names: Names::new(file.part_names()?.iter()),
        material_names: Names::new(file.material_names()?.iter()),
        // They borrow the bytes, which a mesh lets go of when it is refitted.
        labels: if file.kind() == Kind::SolidSet { file.labels()? } else { Labels::default() },
        ..Item::new(geometry, None)
    })
}

fn open_owned(buffer: Buffer) -> std::result::Result<Item, BakedError> {
    let buffer = Arc::new(buffer);
    // SAFETY: the item and its clones keep the buffer alive, and nothing changes it.
    let item = open(unsafe { &*Arc::as_ptr(&buffer) })?;
    Ok(Item { owner: Some(buffer), ..item })
}

/// Keeps a loader from starting threads of its own.
struct ThisThread;

impl Workers for ThisThread {
    fn count(&self) -> usize {
        1
    }

    fn join(&self, left: &mut (dyn FnMut() + Send), right: &mut (dyn FnMut() + Send)) {
        left();
        right();
    }
}

fn parse(
    loader: &Loader,
    is_compact: bool,
    bytes: &[u8],
    path: Option<&Path>,
) -> std::result::Result<Item, load::LoadError> {
    let loader = path.into_iter().fold(loader.clone(), Loader::path);
    match Format::detect(bytes, path) {
        Some(format @ (Format::Baked | Format::Vox | Format::Png | Format::R16)) => {
            // The loader applies its limits and names the file. A mesh's names are only in its bytes.
            let shape = loader.parse_shape(bytes)?;
            Ok(open_owned(if format == Format::Baked { bytes.into() } else { shape.bake()? })?)
        }
        _ => {
            let asset = loader.parse(bytes)?;
            let builder = Builder::new().workers(&ThisThread);
            let shape = if is_compact {
                asset.to_shape_with(builder.compact())
            } else {
                asset.to_shape_with(builder)
            };
            let material_names = Names::new(asset.materials.iter().map(|material| &material.name));
            drop(asset);
            Ok(Item { material_names, ..open_owned(shape?.bake()?)? })
        }
    }
}

/// Runs `load` with the loader that `options` describe, and whether they ask for the compact layout.
///
/// # Safety
/// The header's rules, for `options`.
unsafe fn with_loader(
    options: *const hs_load_options,
    load: impl FnOnce(&Loader, bool) -> std::result::Result<Item, load::LoadError>,
) -> Result<Content> {
    // SAFETY: the caller's promise.
    let options = unsafe { raw::read_or_zero(options, "options") }?;
    // SAFETY: likewise.
    let folder = unsafe { raw::string(options.allow_folder) }.map(as_path).transpose()?;
    let progress = |fraction| {
        if let Some(callback) = options.progress {
            in_host_mode(|| callback(options.user, fraction));
        }
    };
    let loader = Loader::new().limits(options.limits()).progress(&progress);
    let mut loader = folder.into_iter().fold(loader, Loader::allow_folder);
    if options.columns != 0 {
        loader = loader.columns(options.columns);
    }
    if options.cell_size != 0.0 {
        loader = loader.cell_size(options.cell_size);
    }
    if options.height_scale != 0.0 {
        loader = loader.height_scale(options.height_scale);
    }
    Ok(Content::Item(load(&loader, is_compact(options.layout)?)?))
}

/// Loads a file. OBJ, STL, PLY, glTF, GLB and POF give a mesh if that is all there is, and otherwise a
/// model at rest. MagicaVoxel gives a voxel grid, and a PNG or `.r16` height map a height field. A baked
/// file gives what was baked. `hs_get_info` says which. `options` may be null. Free it with `hs_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_load_file(
    path: *const c_char,
    options: *const hs_load_options,
    out: Option<&mut MaybeUninit<*mut hs_collider>>,
) -> hs_status {
    // SAFETY: the header's rules.
    hs_collider::create(out, || unsafe {
        let path = as_path(non_null(raw::string(path), "path")?)?;
        with_loader(options, |loader, is_compact| {
            parse(loader, is_compact, &loader.read(path)?, Some(path))
        })
    })
}

/// As `hs_load_file`, from a file's contents. They need no alignment, and are not used after the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_load_bytes(
    bytes: *const c_void,
    size: usize,
    options: *const hs_load_options,
    out: Option<&mut MaybeUninit<*mut hs_collider>>,
) -> hs_status {
    // SAFETY: the header's rules.
    hs_collider::create(out, || unsafe {
        let bytes = raw::array(bytes.cast::<u8>(), size, "bytes")?;
        with_loader(options, |loader, is_compact| parse(loader, is_compact, bytes, None))
    })
}

/// Checks a baked file, which is then queried where it lies. The bytes must be aligned to 64, and
/// stay where and as they are while the collider, or a model or scene that took it, is in use. Free
/// the collider with `hs_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_open_baked(
    bytes: *const c_void,
    size: usize,
    out: Option<&mut MaybeUninit<*mut hs_collider>>,
) -> hs_status {
    hs_collider::create(out, || {
        // SAFETY: the header's rules, by which the bytes outlive every use of the collider.
        let bytes = unsafe { raw::array(bytes.cast::<u8>(), size, "bytes") }?;
        Ok(Content::Item(open(bytes)?))
    })
}

fn bake(view: &impl Bake, buffer: Option<&mut [MaybeUninit<u8>]>, size: &mut usize) -> Result<()> {
    *size = view.baked_lines() * size_of::<Line>();
    let Some(buffer) = buffer else { return Ok(()) };
    let capacity = buffer.len();
    let buffer = buffer.get_mut(..*size).ok_or_else(|| {
        HS_ERROR_ROOM.because(format_args!("`buffer` needs {size} bytes, but has {capacity}"))
    })?;
    buffer.write_copy_of_slice(&Buffer::bake(view)?);
    Ok(())
}

/// Writes the baked file of anything but a scene to `buffer`, which need not be aligned. A model is
/// baked at rest, and a primitive as a set of one solid. `size` gets the file's length, even if it does
/// not fit, which is `HS_ERROR_ROOM`. With a null `buffer`, that is all that happens.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_bake(
    collider: Option<&hs_collider>,
    buffer: *mut c_void,
    capacity: usize,
    size: Option<&mut MaybeUninit<usize>>,
) -> hs_status {
    guard(|| {
        let size = output(size, "size", 0)?;
        let item = non_null(collider, "collider")?.content.item(None)?;
        // SAFETY: the header's rules.
        let buffer = (!buffer.is_null())
            .then(|| unsafe { raw::output_array(buffer.cast::<u8>(), capacity, "buffer") })
            .transpose()?;
        let [parts, materials] =
            [&item.part_names, &item.material_names].map(|names| Vec::from_iter(names.iter()));
        macro_rules! bake {
            ($view:expr) => {
                bake(&Named::new($view, &parts, &materials), buffer, size)
            };
        }
        match &item.geometry {
            Geometry::Pose(pose) => bake!(pose.model().as_model()),
            Geometry::CompactPose(pose) => bake!(pose.model().as_model()),
            Geometry::Rigid(AnyRef::Mesh(view)) => bake!(*view),
            Geometry::Rigid(AnyRef::CompactMesh(view)) => bake!(*view),
            Geometry::Rigid(AnyRef::Voxels(view)) => bake!(*view),
            Geometry::Rigid(AnyRef::Heights(view)) => bake!(*view),
            Geometry::Rigid(AnyRef::Solids(view)) => bake(&(*view, item.labels), buffer, size),
            Geometry::Rigid(AnyRef::Primitive(view)) => match item.as_hull() {
                Some(hull) => bake(&hull, buffer, size),
                None => bake(&SolidSet::build(&[view.solid()])?.view(), buffer, size),
            },
            Geometry::Rigid(_) => Err(wrong_kind("one that can be baked")),
        }
    })
}

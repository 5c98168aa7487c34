//! The options of a load, and the steps that all formats share.

use std::fmt;
use std::path::{Path, PathBuf};

use super::asset::Asset;
use super::context::Context;
use super::error::{LoadError, LoadErrorKind};
use super::files::{References, Resolver, read_within};
use super::format::Format;
use super::limits::{Limits, check};

/// Loads model files, with options.
#[derive(Clone, Default)]
pub struct Loader<'a> {
    pub(super) limits: Limits,
    format: Option<Format>,
    pub(super) progress: Option<&'a dyn Fn(f32)>,
    pub(super) compact: bool,
    pub(super) cell_size: Option<f32>,
    pub(super) height_scale: Option<f32>,
    pub(super) columns: Option<usize>,
    path: Option<PathBuf>,
    folders: Vec<PathBuf>,
    resolver: Option<Resolver<'a>>,
}

impl<'a> Loader<'a> {
    /// A loader with the default limits, which recognises each file's format.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the default limits.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Reads every file as `format`, whatever it looks like.
    #[must_use]
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Says where the bytes given to [`parse`](Self::parse) and its kin came from. That gives the
    /// extension, the name in errors and the folder of any file that they refer to.
    #[must_use]
    pub fn path(self, path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    /// Calls `progress` with the fraction done: rising, a few hundred times at most, and last
    /// with 1 if the load succeeds.
    #[must_use]
    pub fn progress(self, progress: &'a dyn Fn(f32)) -> Self {
        Self { progress: Some(progress), ..self }
    }

    /// Makes [`open_shape`](Self::open_shape) build meshes in the [compact](crate::mesh::Compact)
    /// layout. A baked file keeps the layout that it has.
    #[must_use]
    pub fn compact(self) -> Self {
        Self { compact: true, ..self }
    }

    /// Lets a glTF file read buffers from within `folder` too.
    ///
    /// By default it may read only from within its own folder, with links followed, so that a file
    /// from a stranger cannot turn private files into geometry.
    #[must_use]
    pub fn allow_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folders.push(folder.into());
        self
    }

    /// Gets each glTF buffer that is not embedded from `resolver` instead of from the file system,
    /// as when the model lies in an archive. It is given the URI, unescaped and otherwise unchecked.
    #[must_use]
    pub fn resolver(self, resolver: &'a dyn Fn(&str) -> std::io::Result<Vec<u8>>) -> Self {
        Self { resolver: Some(resolver), ..self }
    }

    /// Loads the file at `path`.
    ///
    /// # Errors
    /// If it cannot be read, is damaged, has no triangles or exceeds a limit: see [`LoadErrorKind`].
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Asset, LoadError> {
        self.clone().path(path.as_ref()).parse(&self.read(path)?)
    }

    /// Loads a file's contents.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn parse(&self, bytes: &[u8]) -> Result<Asset, LoadError> {
        self.load(bytes).map_err(|error| self.with_path(error))
    }

    /// Reads a file's contents within the limit on bytes, for a caller that wants to
    /// [detect](Format::detect) the format before it loads them.
    #[doc(hidden)]
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Vec<u8>, LoadError> {
        let path = path.as_ref();
        read_within(path, self.limits.bytes).map_err(|error| error.in_file(path))
    }

    pub(super) fn with_path(&self, error: LoadError) -> LoadError {
        self.path.iter().fold(error, |error, path| error.in_file(path))
    }

    /// Checks that some bytes are worth parsing, and says as what.
    pub(super) fn format_of(&self, bytes: &[u8]) -> Result<Format, LoadError> {
        check("bytes", bytes.len() as u64, self.limits.bytes)?;
        if bytes.is_empty() {
            return Err(LoadError::new(
                LoadErrorKind::Empty,
                "the file is empty, so it has no triangles",
            ));
        }
        let format = self.format.or_else(|| Format::detect(bytes, self.path.as_deref()));
        // Two raw samples can be gzip's magic number, and an archive seldom has a height map's size.
        if !(format == Some(Format::R16) && bytes[0] == 0x1f && self.raw_size(bytes).is_ok()) {
            refuse_wrapper(bytes)?;
        }
        format.ok_or_else(|| {
            let cause = "unknown format: export the model as OBJ, STL, PLY, glTF, GLB, POF or .vox, or a height map as PNG or .r16";
            LoadError::new(LoadErrorKind::UnknownFormat, cause)
        })
    }

    /// The columns and rows of a raw height map.
    pub(super) fn raw_size(&self, bytes: &[u8]) -> Result<[usize; 2], LoadError> {
        let (size, samples) = (bytes.len(), bytes.len() / 2);
        let columns = self.columns.unwrap_or(samples.isqrt());
        let rows = self.columns.map_or(columns, |columns| samples / columns.max(1));
        if 2 * (columns * rows) == size {
            return Ok([columns, rows]);
        }
        Err(LoadError::damaged(match self.columns {
            Some(_) => {
                format!("wrong size: {size} bytes are not whole rows of {columns} 16-bit samples")
            }
            None => format!(
                "wrong size: {size} bytes are not a square of 16-bit samples; \
                 if the map is not square, give its number of columns"
            ),
        }))
    }

    fn load(&self, bytes: &[u8]) -> Result<Asset, LoadError> {
        let format = self.format_of(bytes)?;
        let mut context = Context::new(self.limits, self.progress);
        let references = References {
            model: self.path.as_deref(),
            folders: &self.folders,
            resolver: self.resolver,
        };
        let mut asset = parse_as(format, bytes, references, &mut context)?;
        asset.check(&self.limits)?;
        asset.warnings = context.finish();
        asset.warnings.iter_mut().for_each(|warning| warning.path = self.path.clone());
        Ok(asset)
    }
}

impl fmt::Debug for Loader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Loader");
        fields.field("limits", &self.limits).field("format", &self.format).finish_non_exhaustive()
    }
}

fn parse_as(
    format: Format,
    bytes: &[u8],
    references: References,
    context: &mut Context,
) -> Result<Asset, LoadError> {
    match format {
        #[cfg(feature = "obj")]
        Format::Obj => super::obj::parse(bytes, context),
        #[cfg(feature = "stl")]
        Format::Stl => super::stl::parse(bytes, context),
        #[cfg(feature = "ply")]
        Format::Ply => super::ply::parse(bytes, context),
        #[cfg(feature = "gltf")]
        Format::Gltf => super::gltf::parse(bytes, references, context),
        #[cfg(feature = "pof")]
        Format::Pof => super::pof::parse(bytes, context),
        #[cfg(feature = "vox")]
        Format::Vox => Err(LoadError::unsupported(
            "this file holds voxels: load it with `open_voxels` or `open_shape`",
        )),
        Format::Png | Format::R16 => Err(LoadError::unsupported(
            "this file is a height map: load it with `open_heights` or `open_shape`",
        )),
        Format::Baked => super::unbake::parse(bytes, context),
        #[allow(unreachable_patterns, reason = "reachable when a format's feature is off")]
        _ => {
            let feature = format.to_string().to_lowercase();
            Err(LoadError::unsupported(format!(
                "reading {format} needs hitscan's `{feature}` feature"
            )))
        }
    }
}

/// Names what people often have in place of the model that they meant to load.
fn refuse_wrapper(bytes: &[u8]) -> Result<(), LoadError> {
    const WRAPPERS: [(&[u8], &str); 5] = [
        (b"\x1f\x8b\x08", "this is a gzip archive: unpack it first"),
        (b"PK\x03\x04", "this is a zip archive: unpack it first"),
        (b"version https://git-lfs", "this is a Git LFS pointer: run `git lfs pull` for the model"),
        (b"Kaydara FBX Binary", "FBX cannot be read: export the model as glTF or OBJ"),
        (b"BLENDER-v", "a Blender project cannot be read: export the model as glTF or OBJ"),
    ];
    match WRAPPERS.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        Some(&(_, cause)) => Err(LoadError::unsupported(cause)),
        None => Ok(()),
    }
}

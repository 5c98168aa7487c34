//! The bytes behind a glTF document's buffer views. Each is fetched and decompressed once, and only
//! when geometry needs it.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::path::PathBuf;

use super::json::Json;
use super::uri;
use crate::load::error::LoadError;
use crate::load::files::References;
use crate::load::limits::{Limits, check};

pub(super) struct Buffers<'a> {
    root: Json<'a>,
    binary: Option<&'a [u8]>,
    references: References<'a>,
    fetched: Vec<OnceCell<Cow<'a, [u8]>>>,
    /// The contents of the views that meshopt has compressed.
    #[cfg(feature = "meshopt")]
    decoded: Vec<OnceCell<Vec<u8>>>,
    /// The files that buffers were read from.
    pub files: RefCell<Vec<PathBuf>>,
    /// The bytes read and decompressed so far.
    pub bytes: Cell<u64>,
    pub limits: Limits,
}

impl<'a> Buffers<'a> {
    pub fn new(
        root: Json<'a>,
        binary: Option<&'a [u8]>,
        references: References<'a>,
        file_bytes: usize,
        limits: Limits,
    ) -> Result<Self, LoadError> {
        Ok(Self {
            root,
            binary,
            references,
            fetched: vec![OnceCell::new(); root.list("buffers")?.len()],
            #[cfg(feature = "meshopt")]
            decoded: vec![OnceCell::new(); root.list("bufferViews")?.len()],
            files: RefCell::default(),
            bytes: Cell::new(file_bytes as u64),
            limits,
        })
    }

    /// Counts bytes that are about to be read or decompressed.
    pub fn add_bytes(&self, count: usize) -> Result<(), LoadError> {
        self.bytes.set(self.bytes.get().saturating_add(count as u64));
        check("bytes", self.bytes.get(), self.limits.bytes)
    }

    /// The contents of a buffer view.
    pub fn view(&self, view: &Json<'a>) -> Result<&[u8], LoadError> {
        #[cfg(feature = "meshopt")]
        if let Some(json) = super::meshopt::extension(view)? {
            let decode = || {
                let (count, stride) =
                    (json.needed_whole("count")?, json.needed_whole("byteStride")?);
                self.add_bytes(count.saturating_mul(stride))?;
                super::meshopt::decode(&json, self.range(&json)?, count, stride)
            };
            return once(&self.decoded[view.index], decode).map(Vec::as_slice);
        }
        self.range(view)
    }

    /// The bytes that the `buffer`, `byteOffset` and `byteLength` of `json` name.
    fn range(&self, json: &Json<'a>) -> Result<&[u8], LoadError> {
        let buffer = json.need("buffer", self.root.follow(json, "buffer", "buffers")?)?;
        let buffer = once(&self.fetched[buffer.index], || self.fetch(&buffer))?;
        slice(json, buffer, json.needed_whole("byteLength")?, "buffer")
    }

    fn fetch(&self, buffer: &Json) -> Result<Cow<'a, [u8]>, LoadError> {
        let length = buffer.needed_whole("byteLength")?;
        let external = |uri| {
            self.add_bytes(length)?;
            uri::external(uri, length, &self.references, &mut self.files.borrow_mut())
        };
        let bytes = match buffer.text("uri").filter(|uri| !uri.is_empty()) {
            Some(uri) => {
                let bytes = uri::embedded(uri).unwrap_or_else(|| external(uri));
                Cow::Owned(bytes.map_err(|error| buffer.blame(error))?)
            }
            None => Cow::Borrowed(buffer.need("uri", self.binary.filter(|_| buffer.index == 0))?),
        };
        let found = bytes.len();
        if found < length {
            return Err(buffer.fault(format_args!("cut short: it has {found} of {length} bytes")));
        }
        Ok(bytes)
    }
}

/// The `length` bytes from the `byteOffset` of `json`, within the `container` that is `bytes`.
pub(super) fn slice<'a>(
    json: &Json,
    bytes: &'a [u8],
    length: usize,
    container: &str,
) -> Result<&'a [u8], LoadError> {
    let offset = json.whole("byteOffset")?.unwrap_or(0);
    bytes.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
        let found = bytes.len();
        json.fault(format_args!(
            "it needs {length} bytes at offset {offset}, but its {container} has {found}"
        ))
    })
}

/// What `cell` holds, made now if it is empty.
pub(super) fn once<T>(
    cell: &OnceCell<T>,
    make: impl FnOnce() -> Result<T, LoadError>,
) -> Result<&T, LoadError> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}

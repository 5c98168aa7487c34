//! Fetches a glTF buffer by its URI, from no place but those that the caller allows.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use crate::load::error::{LoadError, LoadErrorKind};
use crate::load::files::{References, read_start};
use crate::load::text;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// The contents of a data URI, if that is what `uri` is.
pub(super) fn embedded(uri: &str) -> Option<Result<Vec<u8>, LoadError>> {
    uri.get(..5).filter(|scheme| scheme.eq_ignore_ascii_case("data:"))?;
    let Some((media_type, data)) = uri.split_once(',') else {
        return Some(Err(LoadError::damaged("its data URI has no comma")));
    };
    let mut data = Cow::from(percent_decode_str(data)).into_owned();
    if !media_type.to_ascii_lowercase().ends_with(";base64") {
        return Some(Ok(data));
    }
    data.retain(|byte| !byte.is_ascii_whitespace());
    Some(
        BASE64.decode(data).map_err(|error| LoadError::damaged(format!("invalid base64: {error}"))),
    )
}

/// The buffer that another file holds, of which no more than `length` bytes are read. Its
/// path is added to `files`.
pub(super) fn external(
    uri: &str,
    length: usize,
    from: &References,
    files: &mut Vec<PathBuf>,
) -> Result<Vec<u8>, LoadError> {
    let decoded = percent_decode_str(uri).decode_utf8().unwrap_or(Cow::Borrowed(uri));
    let bytes = match from.resolver {
        Some(resolver) => resolver(&decoded).map_err(|error| LoadError::io(&error)),
        // Not every exporter escapes the `%` in a file's name.
        None => locate(&decoded, from)
            .or_else(|error| locate(uri, from).map_err(|_| error))
            .and_then(|path| read_start(&path, length as u64).inspect(|_| files.push(path))),
    };
    bytes.map_err(|error| error.about(&text::quote(uri.as_bytes())))
}

/// The real path of a regular file within an allowed folder.
fn locate(uri: &str, from: &References) -> Result<PathBuf, LoadError> {
    let forbidden = |cause| LoadError::new(LoadErrorKind::Forbidden, cause);
    let io = |error| LoadError::io(&error);
    let model = from.model.ok_or_else(|| {
        forbidden("a model given as bytes has no folder: load it from its path, or give a resolver")
    })?;
    let uri = uri.replace('\\', "/");
    if uri.contains("://") || uri.starts_with("//") {
        return Err(forbidden("a URL is never fetched: put the buffer beside the model"));
    }
    let folder = model.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new(".")).canonicalize().map_err(io)?;
    let allowed = from.folders.iter().filter_map(|folder| folder.canonicalize().ok());
    let allowed: Vec<PathBuf> = allowed.chain([folder.clone()]).collect();
    let confine = |path: PathBuf| {
        let outside = "it lies outside the model's folder: move it there, or allow its folder";
        let is_inside = allowed.iter().any(|folder| path.starts_with(folder));
        if is_inside { Ok(path) } else { Err(forbidden(outside)) }
    };
    // The first check touches no file, so that an error tells nothing about those outside. The
    // second sees through links.
    let path = confine(without_dots(&folder.join(uri)))?;
    let path = confine(path.canonicalize().map_err(io)?)?;
    if path.is_file() { Ok(path) } else { Err(forbidden("it is not a regular file")) }
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(plain.pop()),
            other => plain.push(other),
        }
    }
    plain
}

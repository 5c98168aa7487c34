//! Tells the formats apart. The contents decide; the extension only breaks a tie.

use std::fmt;
use std::path::Path;

use super::text;

/// A kind of model file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Wavefront OBJ.
    Obj,
    /// STL, ASCII or binary.
    Stl,
    /// Stanford PLY, ASCII or binary.
    Ply,
    /// glTF 2, as JSON or as GLB.
    Gltf,
    /// FreeSpace POF.
    Pof,
    /// MagicaVoxel, which holds voxels and no triangles.
    Vox,
    /// hitscan's own baked structures.
    Baked,
    /// A height map as a grey PNG image.
    Png,
    /// A height map as raw, little-endian, 16-bit samples.
    R16,
}

/// How much of a file's start is searched for its first keyword.
const SNIFFED_BYTES: usize = 1 << 20;

impl Format {
    /// Recognises a file by its contents or, failing that, by its extension in any letter case.
    pub fn detect(bytes: &[u8], path: Option<&Path>) -> Option<Self> {
        let named = path.and_then(|path| Self::from_extension(path.extension()?.to_str()?));
        // Raw samples may happen to look like any format that has no magic number.
        Self::from_magic(bytes)
            .or(named.filter(|&format| format == Self::R16))
            .or_else(|| is_binary_stl(bytes).then_some(Self::Stl))
            .or_else(|| Self::from_text(&bytes[..bytes.len().min(SNIFFED_BYTES)]))
            .or(named)
    }

    fn from_magic(bytes: &[u8]) -> Option<Self> {
        // The eighth byte is the top of a version number, which tells these from text and from the
        // free header of a binary STL.
        match bytes {
            [b'g', b'l', b'T', b'F', _, _, _, 0, ..] => Some(Self::Gltf),
            [b'P', b'S', b'P', b'O', _, _, _, 0, ..] => Some(Self::Pof),
            [b'V', b'O', b'X', b' ', _, _, _, 0, ..] => Some(Self::Vox),
            [0x89, b'H', b'S', b'B', ..] => Some(Self::Baked),
            [0x89, b'P', b'N', b'G', b'\r', b'\n', 0x1a, b'\n', ..] => Some(Self::Png),
            _ => None,
        }
    }

    fn from_text(bytes: &[u8]) -> Option<Self> {
        #[cfg(feature = "encoding")]
        let bytes = &super::encoding::ascii_compatible(bytes);
        let mut lines = text::Lines::new(bytes)
            .map(text::Words::new)
            .filter_map(|mut words| Some((words.next()?, words)))
            .filter(|(keyword, _)| keyword[0] != b'#')
            .peekable();
        match lines.peek()?.0 {
            word if word.eq_ignore_ascii_case(b"ply") => Some(Self::Ply),
            word if word.eq_ignore_ascii_case(b"solid") => Some(Self::Stl),
            word if word[0] == b'{' => Some(Self::Gltf),
            _ => lines.find_map(|(keyword, words)| match keyword {
                b"v" | b"V" if words.clone().take(3).filter_map(text::number).count() == 3 => {
                    Some(Self::Obj)
                }
                _ if keyword.eq_ignore_ascii_case(b"endfacet") => Some(Self::Stl),
                _ => None,
            }),
        }
    }

    fn from_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "obj" => Some(Self::Obj),
            "stl" => Some(Self::Stl),
            "ply" => Some(Self::Ply),
            "gltf" | "glb" => Some(Self::Gltf),
            "pof" => Some(Self::Pof),
            "vox" => Some(Self::Vox),
            "hsb" => Some(Self::Baked),
            "png" => Some(Self::Png),
            "r16" => Some(Self::R16),
            _ => None,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Obj => "OBJ",
            Self::Stl => "STL",
            Self::Ply => "PLY",
            Self::Gltf => "glTF",
            Self::Pof => "POF",
            Self::Vox => "MagicaVoxel",
            Self::Baked => "baked",
            Self::Png => "PNG",
            Self::R16 => "R16",
        })
    }
}

/// The bytes of a binary STL before its records, the last four being their count.
pub(super) const STL_HEADER: usize = 84;
/// The bytes of one triangle in a binary STL.
pub(super) const STL_RECORD: usize = 50;

/// A binary STL has no magic number, and its header often starts with `solid` as the ASCII form
/// does. What gives it away is a count that fits its size, give or take some padding at the end.
pub(super) fn is_binary_stl(bytes: &[u8]) -> bool {
    let Some((&[.., a, b, c, d], records)) = bytes.split_first_chunk::<STL_HEADER>() else {
        return false;
    };
    let count = u32::from_le_bytes([a, b, c, d]);
    let fits = (records.len() / STL_RECORD) as u64 == u64::from(count);
    // A binary PLY with a short header could fit by chance.
    fits && !bytes.starts_with(b"ply\n") && !bytes.starts_with(b"ply\r")
}

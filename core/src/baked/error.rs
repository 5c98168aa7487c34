//! Why bytes cannot be opened or baked.

use super::frame::{Kind, VERSION};
use crate::placement::ModelError;
use crate::tree::TreeError;
use core::fmt;

/// Why bytes cannot be opened as a baked structure, or a structure baked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum BakedError {
    /// The bytes do not start as a baked file does.
    NotBaked,
    /// The bytes start `offset` past a multiple of 64.
    #[non_exhaustive]
    Misaligned { offset: usize },
    /// There are `found` bytes of the `needed`.
    #[non_exhaustive]
    CutShort { found: usize, needed: u64 },
    /// The file has the `version` of a newer library.
    #[non_exhaustive]
    Version { version: u32 },
    /// The file has a kind of structure or of section that this library does not know, by this `tag`.
    #[non_exhaustive]
    Unknown { tag: [u8; 4] },
    /// The bytes have changed since they were baked.
    Checksum,
    /// The file holds one kind of structure, `found`, and was opened as another, `expected`.
    #[non_exhaustive]
    Kind { found: Kind, expected: Kind },
    /// The file's meshes do not have the `expected` layout.
    #[non_exhaustive]
    Layout { expected: &'static str },
    /// The section with this `tag`, at this `offset` in the file, is invalid for this `cause`.
    #[non_exhaustive]
    Section { tag: [u8; 4], offset: usize, cause: &'static str },
    /// The tree in the section at this `offset` in the file is invalid for this `cause`.
    #[non_exhaustive]
    Tree { offset: usize, cause: TreeError },
    /// The parts do not make a model.
    Model(ModelError),
    /// There is room for `capacity` of `what`, and `needed` are needed.
    #[non_exhaustive]
    Full { what: &'static str, needed: usize, capacity: usize },
    /// Baked data is used in place, which takes a little-endian CPU.
    BigEndian,
    /// The file's height field has the other type of sample.
    SampleType,
}

impl fmt::Display for BakedError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NotBaked => f.write_str("offset 0: this is not the start of a baked file"),
            Self::Misaligned { offset } => write!(
                f,
                "baked bytes must be aligned to 64, but these are off by {offset}: include them \
                 with `include_baked!`, map the file, or copy them into a `baked::Buffer` or `Line`s"
            ),
            Self::CutShort { found, needed } => {
                write!(f, "offset {found}: cut short: the file should have {needed} bytes")
            }
            Self::Version { version } => write!(
                f,
                "the file has version {version}, and this hitscan reads up to {VERSION}: \
                 upgrade hitscan, or bake the model again"
            ),
            Self::Unknown { tag } => {
                write!(f, "the file holds `{}`, which needs a newer hitscan", tag.escape_ascii())
            }
            Self::Checksum => {
                f.write_str("the checksum does not match: the file is damaged, so bake it again")
            }
            Self::Kind { found, expected } => {
                write!(f, "the file holds a {found}, but was opened as a {expected}")
            }
            Self::Layout { expected } => {
                write!(
                    f,
                    "the file's layout is not `{expected}`: bake it with `--layout {expected}`"
                )
            }
            Self::Section { tag, offset, cause } => {
                write!(f, "offset {offset}: section `{}`: {cause}", tag.escape_ascii())
            }
            Self::Tree { offset, cause } => write!(f, "offset {offset}: {cause}"),
            Self::Model(cause) => cause.fmt(f),
            Self::Full { what, needed, capacity } => {
                write!(f, "room for {needed} {what} is needed, but there is room for {capacity}")
            }
            Self::BigEndian => f.write_str("baked files need a little-endian CPU"),
            Self::SampleType => f.write_str("the height field was opened with the wrong type of sample: try the other of u16 and f32"),
        }
    }
}

impl core::error::Error for BakedError {}

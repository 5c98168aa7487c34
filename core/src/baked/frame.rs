//! What every baked file has: a preamble of one line, a table of sections, and the sections, each
//! starting on a line of its own in the table's order.

use crate::memory::Line;
use bytemuck::{Pod, Zeroable};
use core::fmt;

pub(super) const LINE: usize = size_of::<Line>();

/// The top bit and the line endings show a transfer that took the file for text.
pub(super) const MAGIC: [u8; 8] = *b"\x89HSB\r\n\x1a\n";

/// Names a section. One that starts with a lower-case letter can be passed over by a reader that
/// does not know it; any other cannot.
pub(crate) type Tag = [u8; 4];

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Preamble {
    pub magic: [u8; 8],
    pub version: u32,
    pub kind: Tag,
    /// Of the whole file: a whole number of lines.
    pub length: u64,
    /// Of the whole file, with this field as zeros.
    pub checksum: [u32; 2],
    /// The name of the meshes' layout, padded with zeros.
    pub layout: [u8; 8],
    pub sections: u32,
    pub reserved: [u32; 5],
}
const _: () = assert!(size_of::<Preamble>() == LINE);

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    pub tag: Tag,
    pub reserved: u32,
    /// In bytes, without the zeros that fill its last line.
    pub length: u64,
}
const _: () = assert!(size_of::<Entry>() == 16);

pub(super) const fn layout_field(name: &str) -> [u8; 8] {
    let mut field = [0; 8];
    field.split_at_mut(name.len()).0.copy_from_slice(name.as_bytes());
    field
}

/// What a baked file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// One mesh.
    Mesh,
    /// A hierarchy of parts and their meshes.
    Model,
    /// A set of solids.
    SolidSet,
    /// A voxel grid.
    VoxelGrid,
    /// A convex hull.
    ConvexHull,
    /// A height field.
    HeightField,
}

impl Kind {
    pub(super) fn tag(self) -> Tag {
        *match self {
            Self::Mesh => b"MESH",
            Self::Model => b"MODL",
            Self::SolidSet => b"SOLS",
            Self::VoxelGrid => b"VOXL",
            Self::ConvexHull => b"HULL",
            Self::HeightField => b"HGHT",
        }
    }

    pub(super) fn from_tag(tag: Tag) -> Option<Self> {
        let all = [
            Self::Mesh,
            Self::Model,
            Self::SolidSet,
            Self::VoxelGrid,
            Self::ConvexHull,
            Self::HeightField,
        ];
        all.into_iter().find(|kind| kind.tag() == tag)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Mesh => "mesh",
            Self::Model => "model",
            Self::SolidSet => "solid set",
            Self::VoxelGrid => "voxel grid",
            Self::ConvexHull => "convex hull",
            Self::HeightField => "height field",
        })
    }
}

/// The version of the format that is written, and the newest that can be read.
pub const VERSION: u32 = 1;

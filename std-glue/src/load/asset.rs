//! What a model file holds, whatever its format.

use std::path::PathBuf;

use hitscan_core::Transform;

use super::error::{LoadError, LoadErrorKind, Warning};
use super::format::Format;
use super::limits::{Limits, check};
use super::mesh_data::MeshData;
use super::movement::{Movement, Turret};

/// Meshes, and a hierarchy of parts that places them, in the file's own axes and units.
///
/// The methods panic if an index has been changed to one that is out of range. Two assets are
/// equal if their models are, whatever their `warnings` and `referenced_files`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Asset {
    /// The format that it was read from.
    pub format: Format,
    /// The meshes, each in the frame of the parts that use it.
    pub meshes: Vec<MeshData>,
    /// The parts, parents first. OBJ, STL and PLY have one.
    pub parts: Vec<PartData>,
    /// The materials of all the meshes.
    pub materials: Vec<Material>,
    /// The shield, as an index into `meshes`. It is in the frame of the whole model.
    pub shield: Option<u32>,
    /// The turrets. A baked file keeps neither these nor the parts' movements.
    pub turrets: Vec<Turret>,
    /// The flaws that the load passed over.
    pub warnings: Vec<Warning>,
    /// The canonical path of each file that the load read besides the model's own.
    pub referenced_files: Vec<PathBuf>,
}

impl PartialEq for Asset {
    fn eq(&self, other: &Self) -> bool {
        let Self {
            format,
            meshes,
            parts,
            materials,
            shield,
            turrets,
            warnings: _,
            referenced_files: _,
        } = self;
        (format, meshes, parts) == (&other.format, &other.meshes, &other.parts)
            && (materials, shield, turrets) == (&other.materials, &other.shield, &other.turrets)
    }
}

/// A rigid piece of an [`Asset`]: a glTF node or a POF submodel.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PartData {
    /// The name, which may be empty and need not be unique.
    pub name: String,
    /// The number of the node or submodel in the file.
    pub source: u32,
    /// The part that carries this one, which comes earlier.
    pub parent: Option<u32>,
    /// From the part's frame to its parent's. It may mirror or shear, but is never flat.
    pub transform: Transform,
    /// The full-detail mesh, as an index into [`Asset::meshes`].
    pub mesh: Option<u32>,
    /// The meshes of detail levels 1, 2 and so on. One may be empty, and the part is then absent at
    /// that level.
    pub coarser: Vec<u32>,
    /// The part that this one replaces when that is destroyed. Until then this one and its
    /// descendants are absent.
    pub wreck_of: Option<u32>,
    /// Whether the part's own mesh collides. Its descendants say so for themselves.
    pub collides: bool,
    /// Whether its triangles collide even if their material is invisible.
    pub collide_invisible: bool,
    /// How the file says that it turns. The parts of a [`Turret`] turn even if this is `None`.
    pub rotation: Option<Movement>,
    /// How the file says that it slides.
    pub translation: Option<Movement>,
}

/// A material, or in POF a texture. Triangles without one, in a file where others have one, share
/// a material with an empty name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Material {
    /// The name.
    pub name: String,
    /// Whether its triangles are left out of collisions by default.
    pub invisible: bool,
}

impl Material {
    pub(super) fn named(name: String) -> Self {
        Self { name, invisible: false }
    }
}

impl PartData {
    /// A root that collides, and is neither named nor moved.
    pub(super) fn new(mesh: Option<u32>) -> Self {
        Self {
            name: String::new(),
            source: 0,
            parent: None,
            transform: Transform::IDENTITY,
            mesh,
            coarser: Vec::new(),
            wreck_of: None,
            collides: true,
            collide_invisible: false,
            rotation: None,
            translation: None,
        }
    }
}

impl Asset {
    pub(super) fn new(
        format: Format,
        meshes: Vec<MeshData>,
        parts: Vec<PartData>,
        materials: Vec<Material>,
    ) -> Self {
        let (turrets, warnings, referenced_files) = Default::default();
        Self { format, meshes, parts, materials, shield: None, turrets, warnings, referenced_files }
    }

    pub(super) fn from_mesh(format: Format, mesh: MeshData, materials: Vec<Material>) -> Self {
        Self::new(format, vec![mesh], vec![PartData::new(Some(0))], materials)
    }

    /// The one mesh, if the asset is no more than that: unmoved, and all of it colliding.
    pub fn single_mesh(&self) -> Option<&MeshData> {
        let ([mesh], [part]) = (&self.meshes[..], &self.parts[..]) else { return None };
        let plain = part.mesh.is_some()
            && part.collides
            && part.transform == Transform::IDENTITY
            && !self.materials.iter().any(|material| material.invisible);
        plain.then_some(mesh)
    }

    /// Checks what holds for every format: there are triangles, and not too many once placed.
    pub(super) fn check(&self, limits: &Limits) -> Result<(), LoadError> {
        if self.meshes.iter().all(|mesh| mesh.triangles.is_empty()) {
            let cause = "the file has no triangles; points and lines cannot be collided with";
            return Err(LoadError::new(LoadErrorKind::Empty, cause));
        }
        let meshes = self.parts.iter().filter_map(|part| part.mesh);
        let placed = meshes.map(|mesh| self.meshes[mesh as usize].triangles.len() as u64).sum();
        check("placed_triangles", placed, limits.placed_triangles)
    }
}

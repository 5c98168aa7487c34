//! The intact model at full detail, moved into the world.

use super::assemble::{Assembler, Polygon};
use super::asset::{Asset, Material, PartData};
use super::mesh_data::MeshData;
use super::placement::{Placement, widen};

/// A part that collides by default.
pub(super) struct Piece<'a> {
    pub part: &'a PartData,
    pub mesh: &'a MeshData,
    pub mesh_index: usize,
    /// Its place in the world.
    pub placement: Placement,
    is_mirrored: bool,
    materials: &'a [Material],
}

impl Piece<'_> {
    /// The indices of the triangles that collide.
    pub fn triangles(&self) -> impl Iterator<Item = usize> {
        (0..self.mesh.triangles.len()).filter(|&index| {
            let material = self.mesh.materials.get(index).map(|&id| &self.materials[id as usize]);
            self.part.collide_invisible || !material.is_some_and(|material| material.invisible)
        })
    }

    /// A triangle's corners in the order that keeps its outside outside.
    pub fn orient<T>(&self, [a, b, c]: [T; 3]) -> [T; 3] {
        if self.is_mirrored { [a, c, b] } else { [a, b, c] }
    }
}

impl Asset {
    /// All that collides by default, as one mesh in world space.
    ///
    /// That is the intact model at full detail, without its shield, wrecks and invisible triangles.
    /// Triangles come part by part, and keep the number that their polygon has in that part. Those
    /// of a mirrored part have two corners swapped, so that their outside stays outside.
    pub fn flatten(&self) -> MeshData {
        if let Some(mesh) = self.single_mesh() {
            return mesh.clone();
        }
        let mut world = Assembler::default();
        let mut polygons = Vec::new();
        for piece in self.pieces() {
            let (mesh, start) = (piece.mesh, world.triangle_count());
            for index in piece.triangles() {
                let corners = piece.orient(mesh.triangles[index]).map(|vertex| {
                    world.vertex(
                        piece
                            .placement
                            .point(widen(mesh.vertices[vertex as usize]))
                            .narrow()
                            .to_array(),
                    )
                });
                let uvs = mesh.uvs.get(index).map(|&uvs| piece.orient(uvs));
                let uvs = uvs.as_ref().map_or(&[][..], |uvs| uvs);
                let material = mesh.materials.get(index).copied();
                world.add(Polygon { corners: &corners, uvs, material });
                polygons.push(mesh.polygon(index));
            }
            world.add_group(piece.part.name.clone(), start);
        }
        MeshData { polygons, ..world.finish() }
    }

    pub(super) fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        // Each part's place in the world, or `None` if the intact model lacks it.
        let mut placements: Vec<Option<Placement>> = Vec::with_capacity(self.parts.len());
        self.parts.iter().filter_map(move |part| {
            let parent = part.parent.map_or(Some(Placement::IDENTITY), |p| placements[p as usize]);
            let parent = parent.filter(|_| part.wreck_of.is_none());
            let placement =
                parent.map(|p| p.after(&Placement::from_columns(part.transform.columns())));
            placements.push(placement);
            let placement = placement.filter(|_| part.collides)?;
            let mesh_index = part.mesh? as usize;
            let (mesh, is_mirrored) = (&self.meshes[mesh_index], placement.determinant() < 0.0);
            Some(Piece {
                part,
                mesh,
                mesh_index,
                placement,
                is_mirrored,
                materials: &self.materials,
            })
        })
    }
}
